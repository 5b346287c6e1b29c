# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs the steps of a plan."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, cast

from ..cloud import Cloud
from ..errors import Blocked, ServiceError, Uncertain, joined
from ..plan import STATUS, Action, Change, Operation, Plan, Step
from ..planning.differences import early_names
from ..planning.resolver import matching
from ..scheduler import Job, State, run_jobs
from ..schema.pending import is_pending
from ..schema.references import Link, Ref, Target
from ..schema.values import Resource, Values
from ..traits import Bundle, Bundled, Draft
from ..waiting import ready, refreshed
from . import operations
from .guards import check_deletion, check_delta, check_update


@dataclass(eq=False)
class Outcome:
    """What became of one change."""

    change: Change
    resource: Resource | None  # as last seen
    values: Values  # with links to what the run has created
    scope: Link | None
    jobs: list[Job] = field(default_factory=list)

    @classmethod
    def expected(cls, change: Change) -> Outcome:
        """The outcome that the plan forecasts."""
        inputs = change.inputs
        resource = None if change.action is Action.DELETE else inputs.draft or inputs.resource
        return cls(change, resource, dict(inputs.values), inputs.scope)

    @property
    def error(self) -> Exception | None:
        return next((job.error for job in self.jobs if job.error), None)

    @property
    def state(self) -> State:
        states = {job.state for job in self.jobs}
        return next((state for state in (State.FAILED, State.WAITING, State.SKIPPED) if state in states), State.DONE)


def apply_plan(cloud: Cloud, plan: Plan, concurrency: int, finished: Callable[[Outcome], None]) -> list[Outcome]:
    """The outcome of each of the plan's changes, in their order."""
    if plan.blockers:
        raise Blocked(joined(plan.blockers, "\n"))
    run = _Run(cloud, plan)
    last_jobs = {outcome.jobs[-1]: outcome for outcome in run.outcomes if outcome.jobs}

    def report(job: Job) -> None:
        if (outcome := last_jobs.get(job)) and outcome.change.action is not Action.NONE:
            finished(outcome)

    run_jobs(run.jobs, concurrency, report)
    return run.outcomes


class _Run:
    def __init__(self, cloud: Cloud, plan: Plan) -> None:
        self._cloud, self._plan = cloud, plan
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
        work = {Operation.DELETE: self._delete, Operation.CREATE: self._create, Operation.UPDATE: self._update}

        def run_step() -> None:
            if blockers := outcome.change.blockers:  # of a change that is only attempted at best effort
                raise Blocked(joined([one.removeprefix(f"{outcome.change}: ") for one in blockers], " "))
            work[step.operation](self._view(outcome), step, outcome)

        outcome.jobs.append(Job(str(outcome.change), run_step, lock=step.lock))
        return outcome.jobs[-1]

    def _view(self, outcome: Outcome) -> Cloud:
        if outcome.scope and (project := self._latest.get(outcome.scope.target)):  # this run has made the project
            outcome.scope = Ref(outcome.scope.kind).link(project)
        return self._cloud.view(timeout=outcome.change.inputs.timeout, writable=True).within(outcome.scope)

    def _values(self, cloud: Cloud, outcome: Outcome, resource: Resource | None) -> Values:
        """The change's values, with what was pending in the plan filled in."""

        def bind(ref: Ref, link: Link, siblings: Mapping[str, Any]) -> Link:
            return ref.link(self._latest[link.target]) if link.target in self._latest else link

        kind = cloud.kinds[outcome.change.kind]
        return kind.complete(cloud, kind.rewrite(outcome.values, bind), resource)

    def _delete(self, cloud: Cloud, step: Step, outcome: Outcome) -> None:
        change, resource = outcome.change, outcome.resource
        if resource and is_pending(resource["id"]):  # the same plan first creates it, as it does a hold on a cluster
            resource = _find(cloud, change, outcome.values)
        if change.inputs.reset is not None:
            self._write(cloud, step, outcome, change.inputs.reset)
        elif resource:
            check = partial(check_deletion, cloud, self._plan, change)
            operations.delete(cloud, cloud.kinds[change.kind], resource, outcome.values, wait=step.wait, check=check)
        outcome.resource = None

    def _write(self, cloud: Cloud, step: Step, outcome: Outcome, passing: Mapping[str, Any]) -> None:
        """Write values that are not the declared ones: a reset, or those that let go of a doomed resource."""
        change, kind, values = outcome.change, cloud.kinds[outcome.change.kind], outcome.values | dict(passing)
        resource = refreshed(cloud, kind, outcome.resource or {})
        check_update(cloud, self._plan, change, resource, outcome.values)
        operations.converge(cloud, kind, resource, values, step.fields, check=partial(check_delta, cloud, change))

    def _create(self, cloud: Cloud, step: Step, outcome: Outcome) -> None:
        change, kind = outcome.change, cloud.kinds[outcome.change.kind]
        values = outcome.values = self._values(cloud, outcome, None)
        find, made = partial(_find, cloud, change, values), None
        if outcome in self._bundled:
            made = _find(cloud.view(store=self._bundled[outcome].store), change, values)
        elif kind.is_link and change.action is Action.REPLACE:  # its parent's replacement may have been born with it
            made = find()
        resource = outcome.resource = made or operations.create(cloud, kind, values, dict(change.inputs.marks), find)
        self._converge(cloud, step, outcome, (ready if step.wait else refreshed)(cloud, kind, resource))

    def _update(self, cloud: Cloud, step: Step, outcome: Outcome) -> None:
        if step.interim:
            self._write(cloud, step, outcome, step.interim)
            return
        resource = refreshed(cloud, cloud.kinds[outcome.change.kind], outcome.resource or {})
        outcome.values = self._values(cloud, outcome, resource)
        check_update(cloud, self._plan, outcome.change, resource, outcome.values)
        self._converge(cloud, step, outcome, resource)

    def _converge(self, cloud: Cloud, step: Step, outcome: Outcome, resource: Resource) -> None:
        change, kind = outcome.change, cloud.kinds[outcome.change.kind]
        # Completing a new resource's values again may have added fields, which were unknown while links were pending.
        names = step.fields if step.operation is Operation.UPDATE else early_names(kind)
        resource = operations.finish_marking(cloud, kind, resource)
        check = partial(check_delta, cloud, change)
        resource = operations.converge(cloud, kind, resource, outcome.values, names, wait=step.wait, check=check)
        if change.action is Action.UPDATE and STATUS in change.fields:
            resource = operations.recover(cloud, kind, resource)
        outcome.resource = ready(cloud, kind, resource) if step.wait else resource
        if planned := change.inputs.draft or change.inputs.resource:
            self._latest[change.kind, planned["id"]] = outcome.resource

    def _bundle(self, step: Step) -> None:
        """Each member's own step comes next. It adopts what this call made, or meets the refusal under its own name."""
        steps = self._plan.steps
        members = {self.jobs[position]: self.outcomes[steps[position].change or 0] for position in step.members}

        def can_run(job: Job) -> bool:
            return all(can_run(need) if need in members else need.state is State.DONE for need in job.needs)

        outcomes = [outcome for job, outcome in members.items() if can_run(job) and not outcome.change.blockers]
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


def _find(cloud: Cloud, change: Change, values: Values) -> Resource | None:
    kind = cloud.kinds[change.kind]
    return matching(cloud, kind, kind.identity(values), change.name, change.inputs.twin_id)
