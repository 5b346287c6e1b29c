# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A plan: frozen data that says what differs and what will be done about it.

Check mode, diffs, audits and results are views of it, and applying it writes only what it holds.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from .errors import quoted
from .schema.references import Link, Target
from .schema.values import Resource, Values

if TYPE_CHECKING:
    from .journal import Inheritance
    from .records import Made
    from .roster import Roster

STATUS = "status"  # the name under which a failed or stuck resource differs
HIDDEN = "(secret)"  # what views show in place of a secret value


class Action(Enum):
    NONE = "none"
    CREATE = "create"
    UPDATE = "update"
    REPLACE = "replace"
    DELETE = "delete"


class Difference(NamedTuple):
    """One field before and after, as users read it: references by name, secrets hidden."""

    before: Any
    after: Any

    def in_words(self, name: str) -> str:
        if self.after == HIDDEN:
            return f"{name} differs (its value is secret)"
        return f"{name} is {quoted(self.before)} but should be {quoted(self.after)}"


class SideEffect(NamedTuple):
    """Something that a change does besides setting its fields, such as waking a shelved server."""

    text: str
    restores: tuple[str, ...] = ()  # declared fields that it disturbs, and that the change then writes again


class Loss(NamedTuple):
    """A resource that is gone for good after a change."""

    kind: str
    id: str
    name: str
    holds_data: bool = False
    is_intended: bool = False  # an option says that it goes with the changed resource, as `terminate_volume` does
    is_protected: bool = False
    listed_by: str | None = None  # the mark of a topology that has it as an entry
    # Where one loss stands for too many resources to name, a fingerprint of each. No view shows them.
    members: frozenset[int] = frozenset()
    advice: str = ""  # how to keep its data or let it go, where detaching or deleting it is not the way

    @property
    def target(self) -> Target:
        return self.kind, self.id

    def __str__(self) -> str:
        return f"{self.kind} {quoted(self.name)} ({self.id})" if self.name else f"{self.kind} {self.id}"


class Blocker(NamedTuple):
    """Why a change must not run, unless the same plan removes the cause."""

    message: str  # names the cause, and what the user can do
    lifted_by: frozenset[Target] = frozenset()  # deleting any one of these removes the cause
    or_updating: tuple[str, ...] = ()  # and so does updating one of them in one of these fields
    or_clearing: tuple[str, ...] = ()  # or emptying one of these, in an update that then runs first
    or_becoming: Callable[[Values], bool] | None = None  # or, likewise, an update to values that pass this test


@dataclass(frozen=True)
class Inputs:
    """What applying a change starts from. It may hold secrets, so no view shows it."""

    values: Mapping[str, Any]  # canonical, with references resolved
    declared: Values  # as the user wrote them, with those under `ignore_changes`
    written: Values  # the same, with a placeholder for each text that refers to an attribute
    entry: str  # a digest of the key in those, which is the same in every plan
    observed: Mapping[str, Any]  # the fields as the plan read them
    resource: Resource | None  # as the plan found it
    draft: Resource | None  # the forecast of the resource that is created
    marks: Mapping[str, str]  # those that a new resource gets
    reset: Mapping[str, Any] | None  # what a deletion writes, where the resource itself lives on
    scope: Link | None  # the project, if it is not that of the credentials
    twin_id: str | None
    namesakes: frozenset[str]  # the ids of other resources with its name, which a replacement must not take for itself
    predecessor: Resource | None  # for a leftover, the resource that stays in its place
    may_linger: bool  # the cloud may keep the deleted resource, so that it can be restored
    timeout: float
    warm_up: float


@dataclass(frozen=True, eq=False)
class Change:
    """One resource in a plan. Its action is NONE if it is already as it should be."""

    kind: str
    name: str
    key: Mapping[str, Any]  # the options that find it, as the user wrote them
    id: str | None
    action: Action
    fields: Mapping[str, Difference]
    forcing: frozenset[str]  # the fields that force its replacement
    side_effects: tuple[str, ...]
    losses: tuple[Loss, ...]
    blockers: tuple[str, ...]  # each is a whole message
    problem: str  # why an audit could not plan it
    unchecked: Mapping[str | None, str]  # for each field that was not compared, or None for all, the reason
    new_marks: Mapping[str, str | None]  # to set on a resource that stays, or with None to remove
    owner: str | None  # the owner's mark that the plan saw on it
    is_recorded: bool  # the topology keeps a record that it made the resource, which can carry no mark
    is_claimed: bool  # the run makes the topology its heir, or records it as the topology's own, which is no drift
    origin: str  # where the user wrote it, such as "entry 3"
    declared: bool  # false for what the plan adds by itself, such as a pruned resource
    present: bool  # whether it is to exist
    is_leftover: bool  # an interrupted run began it, and it was never put to use
    is_postponed: bool  # it needs an attribute that is known only after apply, so a further plan makes the change
    best_effort: bool  # its blockers stop only the changes that need it, and not the whole run
    refers_to: tuple[tuple[str, str], ...]  # the kinds and names in its options
    # Other changes, by their positions in the plan.
    depends_on: tuple[int, ...]
    parts: tuple[int, ...]  # those that a composite stands for
    successor: int | None  # a new machine in place of this one; the two are shown as one replacement
    inputs: Inputs = field(repr=False)

    def __str__(self) -> str:
        return self.subject + (f" ({self.origin})" if self.origin else "")

    @property
    def subject(self) -> str:
        return f"{self.kind} {quoted(self.name) if self.name or not self.id else self.id}"

    @property
    def verb(self) -> str:
        """A deletion that leaves the resource in place only takes it off others, or resets it."""
        if self.action is not Action.DELETE or self.inputs.reset is None:
            return self.action.value
        return "detach" if all(value == "" for value in self.inputs.reset.values()) else "reset"


class UndeclaredDrift(NamedTuple):
    """Where a topology's stack differs from what its file would build, in something that the file leaves out."""

    kind: str
    name: str
    id: str
    action: Action  # UPDATE for omitted options, and DELETE for a resource that the file would not build
    fields: Mapping[str, Difference]
    attachment: str = ""  # a sentence on which of the topology's resources it hangs on
    advice: str = ""  # why `exact` leaves it, and what does not


class Operation(Enum):
    PREPARE = auto()  # builds a replacement beside the old resource
    TRY = auto()  # builds and deletes a stand-in for a replacement, to learn whether the cloud accepts it
    DELETE = auto()
    CREATE = auto()
    UPDATE = auto()
    MARK = auto()
    CONFIRM = auto()  # waits until a resource is fit to serve, and writes nothing
    DRAIN = auto()  # keeps new work from a resource that is about to be deleted
    PAUSE = auto()  # gives the work that it still has time to end
    BUNDLE = auto()  # creates its members' resources in one call
    JOIN = auto()  # does nothing; many steps wait for it in place of each waiting for many


class Step(NamedTuple):
    """One unit of work. It refers to other steps by their positions in the plan."""

    operation: Operation
    change: int | None
    needs: tuple[int, ...]  # the step is skipped unless these succeed
    after: tuple[int, ...]  # these only come first
    lock: Hashable | None  # steps with the same lock do not run together
    fields: frozenset[str]  # the only fields that it may write to a resource that exists
    interim: Mapping[str, Any]  # values that it writes in place of the change's own, for the time being
    wait: bool
    members: tuple[int, ...]  # of a bundle
    seconds: float = 0  # of a pause


class JournalEntry(NamedTuple):
    inheritance: Inheritance | None  # to write before the run; None if the board has it already
    changes: tuple[int, ...]  # it is erased once these are done, of which the first is the replacement itself


@dataclass(frozen=True)
class Plan:
    changes: tuple[Change, ...]
    steps: tuple[Step, ...]
    removed: frozenset[Target]  # every resource that goes, by a change of its own or along with another
    # A topology's records of what it made, which are described in `records.py`.
    records: frozenset[Made]  # while the run lasts
    spent_records: frozenset[Made]  # those that are of no more use after a run without failures
    has_new_records: bool
    lacks_records: bool  # the run looks for what is no longer listed, and the cloud has no place for them
    roster: Roster | None  # to write after a run without failures, unless it is None
    journal: Mapping[str, JournalEntry]
    undeclared: tuple[UndeclaredDrift, ...]  # those that the plan leaves as they are
    errors: tuple[str, ...]  # what kept an audit from comparing everything, or a run from planning what it postponed
    unapproved: tuple[str, ...] = ()  # how it goes beyond the plan that was approved

    @property
    def blockers(self) -> list[str]:
        """What stops the run before its first write."""
        blockers = (message for change in self.changes if not change.best_effort for message in change.blockers)
        return [*self.unapproved, *blockers]
