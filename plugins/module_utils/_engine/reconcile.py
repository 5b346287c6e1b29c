# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The engine's front door: observe, plan and, unless in check mode, apply."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from .applying.execution import apply_plan
from .applying.lease import Lease, is_or_was_taken
from .applying.locks import locked
from .applying.notices import has_notices, post_before, tidy_after
from .applying.outcome import Outcome
from .approval import Approval
from .board import Reading
from .cloud import Cloud
from .errors import Blocked, Conflict, Failure, explain, joined, quoted
from .objections import Judge
from .plan import Action, Plan
from .planning.composite import Composite, Part
from .planning.item import Goal
from .planning.planner import make_plan, reading_view
from .polling import Deadline
from .scheduler import State
from .schema.declaration import Declaration
from .schema.values import Text
from .traits import Resumable

_NOT_APPROVED = "The run would do what its plan did not show. Review a new plan."
Finished = Callable[[Outcome], None]


@dataclass(frozen=True)
class Report:
    plan: Plan
    outcomes: list[Outcome]  # one for each change of the plan; in check mode, the forecast
    cloud: Cloud  # a view that reads the cloud as the outcomes describe it
    earlier: Sequence[Outcome] = ()  # what was changed before another run forced a new plan


def reconcile(cloud: Cloud, goal: Goal, finished: Finished = lambda outcome: None) -> Report:
    keys = (f"{cloud.account} {_lock_key(declaration)}" for declaration in goal.declarations)
    with locked(() if goal.check_mode else keys, Deadline(cloud.deadline.seconds)):
        report = _attempt(cloud, goal, finished)
        seen: set[str] = set()
        while causes := (_lost_races(report) | _to_verify(report) | _postponed(report)) - seen:
            seen |= causes
            if _postponed(report) and not goal.approval:  # what the first plan showed binds the further ones
                goal = replace(goal, approval=Approval.of(report.cloud, report.plan, b""))
            done = [outcome for outcome in report.outcomes if outcome.jobs and outcome.state is State.DONE]
            try:
                report = replace(_attempt(cloud, goal, finished), earlier=[*report.earlier, *done])
            except Failure as error:
                if not _postponed(report):
                    raise
                return replace(report, plan=replace(report.plan, errors=(explain(error),)))  # it tells what is done
    _assemble(report)
    return report


def _lock_key(declaration: Declaration) -> str:
    """Without references, which one task may give as a name, another as an id and a third not at all."""
    kind, identity = declaration.kind, declaration.kind.identity(declaration.values)
    texts = [value for name, value in identity.items() if isinstance(kind.field[name].type, Text)]
    return f"{kind.name} {declaration.label} {texts}"


def _attempt(cloud: Cloud, goal: Goal, finished: Finished) -> Report:
    """A run takes a lease only if it has something to write, and plans again if another run came in between."""
    subject = _lease_subject(goal)
    may_replace = any(declaration.allow_replace for declaration in goal.declarations)
    board = cloud.read_board() if goal.owner or may_replace or (subject and not goal.check_mode) else None
    forecast = None
    try:
        forecast = _forecast(cloud, goal, board)
    except Failure:
        # The plan may have stumbled over the half-done work of another run.
        if goal.check_mode or not (subject and board and is_or_was_taken(cloud, subject, board)):
            raise
    if forecast and (goal.check_mode or not _has_work(forecast.plan)):
        return forecast
    if forecast and not subject and _is_fragile(cloud, forecast.plan):
        subject, board = _names(goal.declarations), board or cloud.read_board()
    with Lease(cloud, subject, board if subject else None) as lease:
        if not forecast or lease.was_contested:
            forecast = _forecast(cloud, goal, lease.reading)
        plan, writer = forecast.plan, partial(cloud.view, timeout=cloud.deadline.seconds, writable=True)
        if not _has_work(plan):
            return forecast
        board = lease.reading if subject else board
        post_before(writer(), plan, goal.mark, board)
        outcomes = apply_plan(cloud, plan, goal.concurrency, finished, lambda: lease.is_exclusive)
        try:
            tidy_after(writer(), plan, goal.mark, outcomes, board)
        except Failure as error:  # it must not hide what the run has done
            cloud.warn(f"The run could not tidy its notices, which the next one does. {error}")
    return Report(plan, outcomes, reading_view(cloud, goal))


def _lease_subject(goal: Goal) -> str:
    """A lone resource mostly needs no lease: if two runs create it at once, one of them deletes its own again."""
    if goal.owner:
        return f"topology {quoted(goal.mark)}"
    return _names(one for one in goal.declarations if isinstance(one.kind, Composite))


def _names(declarations: Iterable[Declaration]) -> str:
    return " ".join(f"{one.kind.name} {quoted('/'.join(map(str, one.key.values())))}" for one in declarations)


def _is_fragile(cloud: Cloud, plan: Plan) -> bool:
    """Whether another run could take this one's unfinished work for what a killed run left, or the other way round."""
    return any(
        change.action is Action.REPLACE
        or change.inputs.predecessor is not None
        or (change.action is Action.CREATE and isinstance(cloud.kinds[change.kind], Resumable))
        for change in plan.changes
    )


def _forecast(cloud: Cloud, goal: Goal, board: Reading | None) -> Report:
    reader = reading_view(cloud, goal)
    plan = make_plan(reader, goal, board)
    if goal.approval and (objections := Judge(goal.approval).objections(reader, plan, goal.mark)):
        plan = replace(plan, unapproved=(_NOT_APPROVED, *objections))
    if goal.check_mode:
        blockers = (blocker for change in plan.changes if not change.problem for blocker in change.blockers)
        for blocker in (*plan.unapproved, *blockers):
            cloud.warn(f"As things stand, a real run is refused: {blocker}")
    elif plan.blockers:
        raise Blocked(joined(plan.blockers, "\n"))
    return Report(plan, list(map(Outcome.expected, plan.changes)), reader)


def _has_work(plan: Plan) -> bool:
    return has_notices(plan) or any(step.change is not None for step in plan.steps)


def _lost_races(report: Report) -> set[str]:
    """The parts of composites that another run created first."""
    parts = (report.outcomes[position] for change in report.plan.changes for position in change.parts)
    return {str(one.change) for one in parts if one.change.action is Action.CREATE and isinstance(one.error, Conflict)}


def _postponed(report: Report) -> set[str]:
    """The changes that waited for attributes which the run has now produced. Nothing, if any has failed."""
    waiting = [str(one.change) for one in report.outcomes if one.change.is_postponed and one.state is State.SKIPPED]
    return {" ".join(waiting)} if waiting and not any(one.error for one in report.outcomes) else set()


def _to_verify(report: Report) -> set[str]:
    """What the run has created for a composite that plans again after that. Nothing, if any change has failed."""
    if any(outcome.state is not State.DONE for outcome in report.outcomes):
        return set()
    kinds = ((change, report.cloud.kinds[change.kind]) for change in report.plan.changes)
    wholes = (change for change, kind in kinds if isinstance(kind, Composite) and kind.plans_again_after_creating)
    parts = (report.outcomes[position] for change in wholes for position in change.parts)
    return {f"created {one.change}" for one in parts if one.jobs and one.change.action is Action.CREATE}


def _assemble(report: Report) -> None:
    outcomes = report.outcomes

    def is_whole(outcome: Outcome) -> bool:
        return outcome.state is State.DONE and all(is_whole(outcomes[part]) for part in outcome.change.parts)

    for outcome in outcomes:
        kind = report.cloud.kinds[outcome.change.kind]
        if isinstance(kind, Composite) and outcome.change.present and is_whole(outcome):
            parts = (outcomes[position] for position in outcome.change.parts)
            existing = [Part(one.change.kind, one.resource, one.values) for one in parts if one.resource]
            outcome.resource = kind.assemble(report.cloud, outcome.values, existing)
