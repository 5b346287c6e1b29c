# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs the steps of a plan."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic, sleep
from typing import Any, cast

from ..board import REFUSALS
from ..cloud import Cloud
from ..errors import Blocked, Failure, Postponed, ServiceError, Uncertain, joined, quoted
from ..kind import Kind
from ..marks import BORN, KEY, OWNER, PROTECT, SUCCEEDS, TRIAL, Marks
from ..plan import STATUS, Action, Change, Operation, Plan, Step
from ..planning.asked import asked_mark
from ..planning.baseline import chosen_marks
from ..planning.identity import succession_mark
from ..planning.resolver import namesakes
from ..scheduler import Job, State, run_jobs
from ..schema.fields import Role
from ..schema.pending import is_pending
from ..schema.references import Link, Ref, Target
from ..schema.values import Resource, Values, without
from ..traits import Bundle, Bundled, Draft, Serving, Succeeding
from ..waiting import ready, refreshed
from . import operations
from .guards import check_deletion, check_delta, check_owner, check_update
from .outcome import Outcome

_DID_NOTHING = (*REFUSALS, 409)  # the statuses of a deletion that has certainly not begun


def apply_plan(
    cloud: Cloud, plan: Plan, concurrency: int, finished: Callable[[Outcome], None], is_exclusive: Callable[[], bool]
) -> list[Outcome]:
    """The outcome of each of the plan's changes, in their order. `is_exclusive` tells whether a lease is held."""
    run = _Run(cloud, plan, is_exclusive)
    last_jobs = {outcome.jobs[-1]: outcome for outcome in run.outcomes if outcome.jobs}

    postpones = any(change.is_postponed for change in plan.changes)

    def report(job: Job) -> None:
        is_waiting = job.state is State.SKIPPED and postpones
        if (outcome := last_jobs.get(job)) and outcome.change.action is not Action.NONE and not is_waiting:
            finished(outcome)

    run_jobs(run.jobs, concurrency, report)
    run.discard_unused()
    return run.outcomes


class _Run:
    def __init__(self, cloud: Cloud, plan: Plan, is_exclusive: Callable[[], bool]) -> None:
        self._cloud, self._plan, self._is_exclusive = cloud, plan, is_exclusive
        self._prepared: list[Outcome] = []
        self._latest: dict[Target, Resource] = {}  # what the run has built, by the target of links to it
        self._bundled: dict[Outcome, Cloud] = {}  # where to look for what a bundle made
        self.outcomes = [replace(Outcome.expected(one), resource=one.inputs.resource) for one in plan.changes]
        self.jobs = [self._job(step) for step in plan.steps]
        for step, job in zip(plan.steps, self.jobs, strict=True):
            job.needs.update(self.jobs[position] for position in step.needs)
            job.after.update(self.jobs[position] for position in step.after)

    def _job(self, step: Step) -> Job:
        if step.change is None:
            run = partial(self._bundle, step) if step.operation is Operation.BUNDLE else None
            return Job(step.operation.name, run, lock=step.lock)
        outcome = self.outcomes[step.change]
        work = {
            Operation.PREPARE: self._prepare,
            Operation.TRY: self._prepare,
            Operation.DELETE: self._delete,
            Operation.CREATE: self._create,
            Operation.UPDATE: self._update,
            Operation.MARK: self._mark,
            Operation.CONFIRM: _confirm,
            Operation.DRAIN: _drain,
            Operation.PAUSE: _pause,
        }

        def run_step() -> None:
            if outcome.change.is_postponed:
                raise Postponed
            if blockers := outcome.change.blockers:  # of a change that is only attempted at best effort
                raise Blocked(joined([one.removeprefix(f"{outcome.change}: ") for one in blockers], " "))
            work[step.operation](self._view(outcome), step, outcome)

        outcome.jobs.append(Job(str(outcome.change), run_step, lock=step.lock))
        return outcome.jobs[-1]

    def _view(self, outcome: Outcome) -> Cloud:
        if outcome.scope and (project := self._latest.get(outcome.scope.target)):  # this run has made the project
            outcome.scope = Ref(outcome.scope.kind).link(project)
        return self._cloud.view(timeout=outcome.change.inputs.timeout, writable=True).within(outcome.scope)

    def _values(
        self, cloud: Cloud, outcome: Outcome, resource: Resource | None, values: Values | None = None
    ) -> Values:
        """The change's values, with what was pending in the plan filled in."""
        kind = cloud.kinds[outcome.change.kind]
        return kind.complete(cloud, self._bound(kind, values or outcome.values), resource)

    def _bound(self, kind: Kind[Any], values: Values) -> Values:
        def bind(ref: Ref, link: Link, siblings: Mapping[str, Any]) -> Link:
            return ref.link(self._latest[link.target]) if link.target in self._latest else link

        return kind.rewrite(values, bind)

    def _delete(self, cloud: Cloud, step: Step, outcome: Outcome) -> None:
        change, resource = outcome.change, outcome.resource
        if resource and is_pending(resource["id"]):  # the same plan first creates it, as it does a hold on a cluster
            resource = next(iter(_find(cloud, change, outcome.values)), None)

        def check(latest: Resource) -> None:
            check_deletion(cloud, self._plan, change, latest)
            outcome.is_going = True

        if change.inputs.reset is not None:
            self._write(cloud, step, outcome, change.inputs.reset)
        elif resource:
            kind = cloud.kinds[change.kind]
            try:
                operations.delete(
                    cloud,
                    kind,
                    resource,
                    outcome.values,
                    wait=step.wait,
                    check=check,
                    may_linger=change.inputs.may_linger,
                )
            except ServiceError as error:
                outcome.is_going &= error.status not in _DID_NOTHING
                raise
        outcome.resource = None

    def _write(self, cloud: Cloud, step: Step, outcome: Outcome, passing: Mapping[str, Any]) -> None:
        """Write values that are not the declared ones: a reset, or those that let go of or keep a doomed resource."""
        change, kind = outcome.change, cloud.kinds[outcome.change.kind]
        values = self._bound(kind, outcome.values | dict(passing))
        resource = refreshed(cloud, kind, outcome.resource or {})
        check_update(cloud, self._plan, change, resource, outcome.values)
        operations.converge(cloud, kind, resource, values, step.fields, check=partial(check_delta, cloud, change))

    def _prepare(self, cloud: Cloud, step: Step, outcome: Outcome) -> None:
        """Build the replacement beside the old resource. Its mark tells a rerun which of the two is which."""
        change, kind, is_trial = outcome.change, cloud.kinds[outcome.change.kind], step.operation is Operation.TRY
        values = self._values(cloud, outcome, None, dict(step.interim))
        succeeds = TRIAL if is_trial else succession_mark(outcome.resource or {})
        marks = without(dict(change.inputs.marks), *([PROTECT, KEY] if is_trial else [])) | {SUCCEEDS: succeeds}

        def find() -> list[Resource]:
            return [one for one in kind.find(cloud, kind.identity(values)) if kind.marks(one).get(SUCCEEDS) == succeeds]

        try:
            made = outcome.prepared = operations.create(cloud, kind, values, marks, find)
            if not isinstance(kind, Succeeding):  # others may come to use that one, so it is never discarded
                self._prepared.append(outcome)
            made = ready(cloud, kind, made, advice="")
            if is_trial:
                operations.delete(cloud, kind, made, values, wait=True)
                outcome.prepared = None
            else:
                outcome.prepared = self._finish(cloud, change, made, values, wait=True)
        except Failure as error:
            raise Failure(f"{error} The old {kind.name} is as it was.") from error

    def discard_unused(self) -> None:
        """Delete each replacement whose old resource has stayed, so that this is again the only one of its name."""
        for outcome in reversed(self._prepared):
            if outcome.prepared and outcome.old_one_stays:
                cloud = self._view(outcome)
                try:
                    operations.delete(cloud, cloud.kinds[outcome.change.kind], outcome.prepared, {}, wait=True)
                except Failure as error:
                    cloud.warn(f"{outcome.change}: its unused replacement stays until the next run. {error}")

    def _create(self, cloud: Cloud, step: Step, outcome: Outcome) -> None:
        change, kind = outcome.change, cloud.kinds[outcome.change.kind]
        values = outcome.values = self._values(cloud, outcome, None)
        if outcome.prepared:
            made = [outcome.prepared]
        elif outcome in self._bundled:
            made = _find(cloud.view(store=self._bundled[outcome].store), change, values)
        else:  # a link's parent may have been replaced by one that was born with it
            made = _find(cloud, change, values) if kind.is_link and change.action is Action.REPLACE else []
        find, marks = partial(_find, cloud, change, values), dict(change.inputs.marks)
        has_rivals = not kind.is_link and not self._is_exclusive()
        resource = made[0] if made else operations.create(cloud, kind, values, marks, find, has_rivals=has_rivals)
        outcome.resource = resource
        resource = refreshed(cloud, kind, resource) if outcome.prepared or not step.wait else resource
        resource = ready(cloud, kind, resource) if step.wait else resource
        _warm_up(cloud, change)
        outcome.resource = self._finish(cloud, change, resource, values, wait=step.wait)

    def _finish(self, cloud: Cloud, change: Change, resource: Resource, values: Values, *, wait: bool) -> Resource:
        """Give a new resource the values that its creation could not set."""
        kind = cloud.kinds[change.kind]
        chosen = chosen_marks(cloud, kind, resource, values) if BORN in change.inputs.marks else {}
        seal = operations.seal(kind, resource, kind.marks(resource))
        resource = operations.finish_marking(cloud, kind, resource, chosen | seal)
        overridden = _overridden(cloud, kind, resource, values)
        names = [f.name for f in kind.fields if f.role is Role.UPDATABLE and not f.late and f.name not in overridden]
        resource = operations.converge(cloud, kind, resource, values, names, wait=wait)
        if wait:
            resource = _accept_overrides(cloud, change, ready(cloud, kind, resource), values)
        self._latest[change.kind, (change.inputs.draft or {})["id"]] = resource
        return resource

    def _mark(self, cloud: Cloud, step: Step, outcome: Outcome) -> None:
        change, kind = outcome.change, cloud.kinds[outcome.change.kind]
        resource = operations.writable(cloud, kind, refreshed(cloud, kind, outcome.resource or {}))
        check_owner(kind, change, resource)
        outcome.resource = ready(cloud, kind, operations.change_marks(cloud, kind, resource, change.new_marks))

    def _update(self, cloud: Cloud, step: Step, outcome: Outcome) -> None:
        if step.interim:
            self._write(cloud, step, outcome, step.interim)
            return
        change, kind = outcome.change, cloud.kinds[outcome.change.kind]
        _warm_up(cloud, change)
        resource = refreshed(cloud, kind, outcome.resource or {})
        outcome.values = self._values(cloud, outcome, resource)
        check_update(cloud, self._plan, change, resource, outcome.values)
        resource = operations.finish_marking(cloud, kind, resource)
        check = partial(check_delta, cloud, change)
        resource = operations.converge(cloud, kind, resource, outcome.values, step.fields, wait=step.wait, check=check)
        if change.action is Action.UPDATE and STATUS in change.fields:
            resource = operations.recover(cloud, kind, resource)
        outcome.resource = ready(cloud, kind, resource) if step.wait else resource
        self._latest[change.kind, (change.inputs.draft or resource)["id"]] = outcome.resource

    def _bundle(self, step: Step) -> None:
        """Each member's own step comes next. It adopts what this call made, or meets the refusal under its own name."""
        steps = self._plan.steps
        members = {self.jobs[position]: self.outcomes[steps[position].change or 0] for position in step.members}

        def can_run(job: Job) -> bool:
            return all(can_run(need) if need in members else need.state is State.DONE for need in job.needs)

        outcomes = [outcome for job, outcome in members.items() if can_run(job)]
        outcomes = [one for one in outcomes if not (one.change.blockers or one.change.is_postponed)]
        if len(outcomes) < 2:
            return
        first, cloud = outcomes[0].change, self._view(outcomes[0])
        self._bundled.update(dict.fromkeys(outcomes, cloud.reading_many()))
        drafts = [self._draft(cloud, outcome) for outcome in outcomes]
        bundle = cast(Bundled, drafts[0].kind).bundle(dict(first.inputs.values), first.inputs.draft or {})
        with suppress(ServiceError):
            try:
                cast(Bundle, bundle).create(cloud, drafts)
            except Uncertain as error:
                operations.took_effect(cloud, error, lambda: _find(cloud.view(), first, drafts[0].values))

    def _draft(self, cloud: Cloud, outcome: Outcome) -> Draft:
        change = outcome.change
        draft_id, marks = (change.inputs.draft or {})["id"], dict(change.inputs.marks)
        return Draft(cloud.kinds[change.kind], draft_id, self._values(cloud, outcome, None), marks)


def _confirm(cloud: Cloud, step: Step, outcome: Outcome) -> None:
    cast(Serving[Cloud], cloud.kinds[outcome.change.kind]).await_service(cloud, outcome.resource or {})


def _drain(cloud: Cloud, step: Step, outcome: Outcome) -> None:
    change, kind = outcome.change, cloud.kinds[outcome.change.kind]
    if resource := kind.refresh(cloud, outcome.resource or {}):
        check_owner(kind, change, resource)
        values = kind.complete(cloud, kind.identity(dict(change.inputs.observed)) | dict(step.interim), resource)
        names = [field.name for field in kind.fields if field.role is Role.UPDATABLE]
        ready(cloud, kind, operations.converge(cloud, kind, resource, values, names), advice="")
        outcome.drained_at = monotonic()


def _pause(cloud: Cloud, step: Step, outcome: Outcome) -> None:
    if outcome.drained_at is not None:
        sleep(max(outcome.drained_at + step.seconds - monotonic(), 0))


def _warm_up(cloud: Cloud, change: Change) -> None:
    if change.inputs.warm_up:
        sleep(change.inputs.warm_up)
        cloud.deadline.restart()


def _find(cloud: Cloud, change: Change, values: Values) -> list[Resource]:
    """What may be the change's new resource: no namesake that the plan saw, or that has another's marks."""
    kind, inputs = cloud.kinds[change.kind], change.inputs
    own = {name: inputs.marks[name] for name in (OWNER, KEY) if name in inputs.marks}
    found = [
        one
        for one in namesakes(cloud, kind, kind.identity(values), inputs.twin_id)
        if one["id"] not in inputs.namesakes and kind.marks(one).get(SUCCEEDS) != TRIAL
    ]
    return [one for one in found if all(kind.marks(one).get(name, mark) == mark for name, mark in own.items())]


def _overridden(cloud: Cloud, kind: Kind[Any], resource: Resource, values: Values) -> Values:
    unasked = (field.name for field in kind.fields if field.may_be_forced and not values.get(field.name))
    plain = without(values, *unasked, *(field.name for field, ref, link in kind.references(values)))
    return operations.fixed_differences(cloud, kind, resource, plain) if kind.mark_store else {}


def _accept_overrides(cloud: Cloud, change: Change, resource: Resource, values: Values) -> Resource:
    """Remember where the cloud built something else than it was asked to, or every run would replace the resource."""
    kind = cloud.kinds[change.kind]
    # One that another run made, or that was there to be reused, lacks the protection.
    marks: Marks = {PROTECT: "true"} if PROTECT in change.inputs.marks.keys() - kind.marks(resource).keys() else {}
    for name, actual in _overridden(cloud, kind, resource, values).items():
        marks |= asked_mark(kind.field[name], values[name], actual)
        cloud.warn(f"{change}: {name} is {quoted(actual)}, as the cloud overrode {quoted(values[name])}.")
    is_new = not marks.items() <= kind.marks(resource).items()
    return operations.change_marks(cloud, kind, resource, marks) if is_new else resource
