# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What became of one change, or in check mode what would."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..plan import Action, Change
from ..scheduler import Job, State
from ..schema.references import Link
from ..schema.values import Resource, Values


@dataclass(eq=False)
class Outcome:
    change: Change
    resource: Resource | None  # as last seen
    values: Values  # with links to what the run has created
    scope: Link | None
    prepared: Resource | None = None  # the replacement, while the old resource still exists
    is_going: bool = False  # the old resource's deletion was sent, and not refused
    drained_at: float | None = None
    jobs: list[Job] = field(default_factory=list)

    @classmethod
    def expected(cls, change: Change) -> Outcome:
        """The outcome that the plan forecasts."""
        inputs = change.inputs
        resource = None if change.action is Action.DELETE else inputs.draft or inputs.resource
        return cls(change, resource, dict(inputs.values), inputs.scope)

    @property
    def old_one_stays(self) -> bool:
        return not self.is_going and self.resource is not None and self.resource["id"] == self.change.id

    @property
    def error(self) -> Exception | None:
        return next((job.error for job in self.jobs if job.error), None)

    @property
    def state(self) -> State:
        states = {job.state for job in self.jobs}
        return next((state for state in (State.FAILED, State.WAITING, State.SKIPPED) if state in states), State.DONE)
