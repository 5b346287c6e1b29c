# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a run asks for, and the working state of one resource while it is being planned."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..kind import Kind, Proposal
from ..marks import Marks, mark_value
from ..plan import Action, Blocker, Difference, Loss, SideEffect, UndeclaredDrift
from ..schema.declaration import Declaration
from ..schema.references import Link, Target
from ..schema.values import Resource, Values
from ..traits import Beside

if TYPE_CHECKING:
    from ..approval import Approval
    from .selection import Selection


@dataclass(frozen=True)
class Goal:
    """Everything that one task asks for."""

    declarations: Sequence[Declaration]
    check_mode: bool = False
    owner: str | None = None  # a topology's name. It marks what it creates, and its references must all resolve.
    prune: bool = False
    destroy: bool = False
    allow_data_loss: bool = False
    concurrency: int = 8
    # In check mode: an entry that cannot be planned is a finding, and the others are still compared.
    audit: bool = False
    exact: bool = False
    ignored: Sequence[str] = ()  # patterns of what is never undeclared
    only: Selection | None = None  # where the declarations are only some of the topology's
    approval: Approval | None = None  # the run is refused if it would do anything else

    @property
    def mark(self) -> str | None:
        return self.owner and mark_value(self.owner)

    @property
    def is_thorough(self) -> bool:
        """Whether the run looks at every kind, and not only at those of its entries and their strays."""
        return self.prune or self.audit or self.exact


@dataclass(eq=False, slots=True)
class Item:
    """A resource that is being planned. When planning ends it is frozen into a `Change`."""

    declaration: Declaration
    values: Values  # as declared, with references resolved
    declared: bool = True  # false for what the plan adds by itself, such as a pruned resource
    scope: Link | None = None
    action: Action = Action.NONE
    resource: Resource | None = None  # as found, by the inspection or already by a composite
    draft: Resource | None = None  # as it would be created
    marks: Marks = field(default_factory=dict)  # to put on it when it is created
    new_marks: dict[str, str | None] = field(default_factory=dict)  # to set on it, or remove, if it stays
    is_recorded: bool = False
    is_claimed: bool = False
    observed: Values = field(default_factory=dict)
    inherited: set[str] = field(default_factory=set)  # the values that a replacement takes from the old resource
    namesakes: frozenset[str] = frozenset()
    predecessor: Resource | None = None
    beside: Beside | None = None  # how its replacement is built before it goes
    former_switches: Values = field(default_factory=dict)  # as they were before a run began to delete the resource
    rebuilt_with: Item | None = None  # the declared replacement that takes it along
    leftovers: list[Resource] = field(default_factory=list)  # replacements that an interrupted run had begun
    is_leftover: bool = False
    may_linger: bool = False  # nothing in the plan needs what this deleted resource holds
    differences: dict[str, Difference] = field(default_factory=dict)
    problem: str = ""
    is_set_aside: bool = False  # an audit could not compare it, and plans nothing more for it
    unchecked: dict[str | None, str] = field(default_factory=dict)
    reset: Values | None = None  # what a deletion writes, where the resource itself lives on
    side_effects: list[SideEffect] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    blockers: list[Blocker] = field(default_factory=list)
    is_impossible: bool = False  # its kind rules the replacement out, so other blockers would only give useless advice
    owner: str | None = None  # the name of the topology that it belongs to
    forcing: Collection[str] = ()  # the fields that force its replacement
    is_renamed: bool = False  # it was found by its former name
    reads: list[Item] = field(default_factory=list)  # the entries that decide the attributes which it refers to
    is_postponed: bool = False  # one of those is known only after apply, so it waits for a further plan
    repairs: UndeclaredDrift | None = None  # for what `exact` adds to the plan
    # What a composite says about its parts.
    parts: list[Item] = field(default_factory=list)
    needs: list[Stage] = field(default_factory=list)  # it is changed only once these have succeeded
    successor: Item | None = None
    drain_time: float | None = None  # a `Serving` resource is drained, and then left this long, before it is deleted
    required_marks: Marks = field(default_factory=dict)  # to set on a resource that stays, whoever owns it
    unasked: str = ""  # advice for an audit, if the part stays only because the composite omits an option
    best_effort: bool = False

    @property
    def kind(self) -> Kind[Any]:
        return self.declaration.kind

    @property
    def removes(self) -> bool:
        """Whether the resource that was found goes, or is reset."""
        return self.action in (Action.DELETE, Action.REPLACE)

    @property
    def builds(self) -> bool:
        return self.action in (Action.CREATE, Action.UPDATE, Action.REPLACE)

    @property
    def found(self) -> Target | None:
        return (self.kind.name, self.resource["id"]) if self.resource else None

    @property
    def target(self) -> Target | None:
        """What links to this item point at."""
        return (self.kind.name, self.draft["id"]) if self.draft else self.found

    def proposal(self, action: Action) -> Proposal:
        """The item's change, or one half of its replacement, as its kind is asked about it."""
        resource = {} if action is Action.CREATE else self.resource or {}
        replaced = self.resource if self.action is Action.REPLACE else None
        may_replace = self.declaration.allow_replace
        return Proposal(action, self.values, resource, self.differences.keys(), replaced, self.owner, may_replace)

    def with_parts(self) -> list[Item]:
        return [self, *(one for part in self.parts for one in part.with_parts())]

    def __str__(self) -> str:
        return str(self.declaration)


class Stage:
    """Items that others wait for as a whole. Sharing one stage keeps the graph linear where many wait for many."""

    def __init__(self, items: Iterable[Item], *, must_serve: bool = False) -> None:
        self.items = tuple(items)
        self.must_serve = must_serve  # its `Serving` resources must also be fit to serve, even those that are unchanged


def cannot_change(differences: Mapping[str, Difference], advice: str) -> Blocker:
    reasons = (one.in_words(name) for name, one in differences.items())
    return Blocker(f"it cannot be changed in place: {'; '.join(reasons)}. {advice}")
