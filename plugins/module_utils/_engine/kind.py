# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The contract between the engine and a kind of resource. What only a few kinds need is in `traits.py`."""

from __future__ import annotations

import re
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple, final

from .marks import Marks, MarkStore
from .plan import Action, Blocker, Loss, SideEffect
from .quotas import Usage
from .schema.facets import C, FacetedTable
from .schema.fields import Field, Role
from .schema.references import Link, Ref
from .schema.values import Resource, Values
from .store import Source


class Health(Enum):
    READY = auto()
    OCCUPIED = auto()  # It works and shows its true fields, but takes no write for now, as during a backup.
    BUSY = auto()
    FAILED = auto()


class Tenancy(Enum):
    """Whom a kind's resources belong to. Prunes, audits and exports list only the project's."""

    PROJECT = auto()
    USER = auto()
    CLOUD = auto()


class Order(NamedTuple):
    """Kinds that a resource depends on, or that depend on it, though no field refers to them."""

    follows: tuple[str, ...] = ()  # they are built earlier and deleted later
    outlasts: tuple[str, ...] = ()  # they may keep the resource in use, so they are deleted first
    follows_on_update: bool = True  # false where only a new resource needs those that it follows to be built
    precedes: tuple[str, ...] = ()  # they could take by chance what it asks for, so they are built later if they can be


@dataclass(frozen=True)
class Proposal:
    """A change that the engine has in mind, and asks a kind about.

    A replacement is asked about three times: as REPLACE, whether it is possible at all, and as its two halves.
    """

    action: Action
    values: Values  # the declaration, with references resolved
    resource: Resource  # empty for a creation
    changing: Collection[str] = ()  # the fields that differ
    replaced: Resource | None = None  # the old resource, for each half of a replacement
    owner: str | None = None  # the topology that asks for it, or None for a lone task
    may_replace: bool = False  # `allow_replace`, for an update that has the cloud replace parts. Only plans tell it.

    @property
    def builds(self) -> bool:
        return self.action in (Action.CREATE, Action.UPDATE)

    @property
    def deletes(self) -> bool:
        return self.action is Action.DELETE


class Kind(FacetedTable[C]):
    """A kind of resource: a table of fields, and these methods. `observe` and `update` come from its base."""

    name: ClassVar[str]
    summary: ClassVar[str] = ""  # a kind without one can only be referred to, and has no module
    details: ClassVar[tuple[str, ...]] = ()
    returned_as: ClassVar[str] = ""  # the result's key, where it is not the kind's name
    tenancy: ClassVar[Tenancy] = Tenancy.PROJECT
    mark_store: ClassVar[MarkStore | None] = None
    usage: ClassVar[Usage | None] = None  # what its changes take of the project's quotas
    id_pattern: ClassVar[re.Pattern[str] | None] = None  # tells an id from a name
    optional_service: ClassVar[str] = ""  # a service that the kind needs and a cloud may lack
    reads: ClassVar[frozenset[str]] = frozenset()  # kinds that most of its tasks read, though no field refers to them
    is_seldom_used: ClassVar[bool] = False  # so other modules import it only when a run needs it
    default_timeout: ClassVar[int] = 0  # the default `timeout` of its module, where changes take longer than most
    holds_data: ClassVar[bool] = False
    is_irreplaceable: ClassVar[bool] = False  # a lookalike is not the same, so an export pins it by its id
    can_be_renamed: ClassVar[bool] = True  # false where the name is the resource's address, or no call changes it
    is_link: ClassVar[bool] = False  # it only ties other resources together, as an attachment or a grant does
    is_action: ClassVar[bool] = False  # only a task can ask for it: it is no topology entry, and gets no `state`
    polls_by_listing: ClassVar[bool] = False  # many waits may share one listing of `source`
    deletable_while_busy: ClassVar[bool] = False
    deletion_clears_failure: ClassVar[bool] = False  # so a failed state after the call means that deleting failed
    shows_deletion: ClassVar[bool] = (
        False  # it is busy once the call returns, so if it is ready again the cloud gave up
    )

    # Understanding a declaration, without the cloud.

    def prepare(self, values: Values) -> Values:
        """Check across fields, and fold other spellings into the fields that are compared."""
        return values

    def identity(self, values: Values) -> Values:
        """The natural key: the values that `find` needs."""
        return {f.name: values[f.name] for f in self.fields if f.role is Role.KEY and f.name in values}

    def label(self, values: Values) -> str:
        """What to call the resource, given values whose references are names."""
        return str(values["name"] if "name" in values else "/".join(map(str, self.identity(values).values())))

    def words(self, values: Values) -> str:
        """How a person would say what the resource is, where its label does not."""
        return ""

    def order(self, values: Values) -> Order:
        return Order()

    # Reading.

    def source(self, cloud: C, values: Values) -> Source | None:
        """The listing that holds a resource with these values, if one does."""
        return None

    def find(self, cloud: C, identity: Values) -> list[Resource]:
        raise NotImplementedError

    def lookup(self, cloud: C, text: str, within: Values) -> list[Resource]:
        """What a reference by name or id may mean."""
        return self.find(cloud, {**within, "name": text})

    def everything(self, cloud: C) -> list[Resource]:
        """All resources of this kind in the project, without the cloud's own by-products."""
        return []

    def referrers(self, cloud: C, field: Field, target: Link) -> list[Resource]:
        """The resources whose field refers to the target. Asked of fields that cascade when the target is deleted."""
        return []

    def refresh(self, cloud: C, resource: Resource) -> Resource | None:
        """The resource as it is now, or None if it is gone."""
        raise NotImplementedError

    def health(self, resource: Resource) -> Health:
        return Health.READY

    def fault(self, cloud: C, resource: Resource) -> str:
        """The cloud's reason for a resource that has failed."""
        return ""

    def export(self, cloud: C, resource: Resource) -> Values:
        """The options that build this resource again."""
        described = self.describe(cloud, resource).items()
        return {name: value for name, value in described if self.field[name].is_significant(value)}

    # Planning.

    def complete(self, cloud: C, values: Values, resource: Resource | None) -> Values:
        """Add the values that take reads to derive. Runs to plan, and again once pending references are known.

        Raises InvalidInput for a declaration that is incomplete or contradicts itself, as no plan can show that.
        """
        return values

    def inherit(self, cloud: C, replacement: Proposal) -> Values:
        """The values of a replacement: those that are declared, and the old resource's for the rest."""
        return self.export(cloud, replacement.resource) | replacement.values

    def draft(self, cloud: C, values: Values) -> Resource:
        """A forecast of the resource that `create` would give, for later lookups and check mode's result."""
        return {f.api_name: values[f.name] for f in self.fields if f.name in values and not f.secret}

    def blockers(self, cloud: C, proposal: Proposal) -> Iterable[Blocker]:
        """Why the change must not run. This is the one way to refuse. Asked again just before a deletion."""
        return ()

    def effects(self, cloud: C, proposal: Proposal) -> Iterable[SideEffect | Loss]:
        """All that the change does beyond its fields. Asked again before writing, and a new answer stops the change."""
        return ()

    def lock(self, values: Values, resource: Resource) -> Hashable | None:
        """Steps with the same lock do not run together. The resource may be a draft."""
        return None

    # Writing and reporting.

    def create(self, cloud: C, values: Values, marks: Marks) -> Resource:
        """One call, with nothing that can fail after it. Facets finish the job."""
        raise NotImplementedError

    def delete(self, cloud: C, resource: Resource, values: Values) -> None:
        """Start the deletion. The engine waits until `refresh` finds nothing."""
        raise NotImplementedError

    def present(self, cloud: C, resource: Resource, values: Values) -> dict[str, Any]:
        """The resource, or its draft, as a module returns it."""
        return resource

    # These follow from the above.

    @final
    @property
    def is_entry(self) -> bool:
        """Whether a topology can list it."""
        return bool(self.summary) and not self.is_action

    @final
    @property
    def is_renamable(self) -> bool:
        return self.can_be_renamed and "name" in self.field and not isinstance(self.field["name"].type, Ref)

    @property
    def can_be_protected(self) -> bool:
        return self.mark_store is not None

    @final
    def marks(self, resource: Resource) -> Marks:
        return self.mark_store.read(resource) if self.mark_store else {}
