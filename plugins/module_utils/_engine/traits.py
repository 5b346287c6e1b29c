# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Optional parts of a kind's contract. A kind that needs one adds it to its bases."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, Protocol

from .kind import Kind, Proposal
from .marks import Marks
from .schema.facets import C
from .schema.fields import Field
from .schema.references import Link, Target
from .schema.values import Resource, Values


class WithCandidates(Generic[C]):
    """The user can name resources that `everything` does not list, such as a public image or a flavor."""

    suggests_names: ClassVar[bool] = True  # false where there may be too many to list for that, as in a directory

    def candidates(self, cloud: C) -> list[Resource]:
        """What a mistyped reference may have meant, and where a prune looks for what a topology recorded."""
        raise NotImplementedError


class Explaining(Generic[C]):
    """The kind can tell why a reference finds nothing."""

    def why_missing(self, cloud: C, text: str) -> str:
        """A sentence, or empty text. Raises Unresolved if no earlier task could create such a resource either."""
        raise NotImplementedError


class Selecting(Generic[C]):
    """Namesakes may exist on purpose, and an option tells which one is meant, as a checksum does of an image."""

    def select(self, cloud: C, namesakes: list[Resource], values: Values) -> list[Resource]:
        """Those that the declared values may mean. With none, a new resource is created beside the others."""
        raise NotImplementedError

    def keeps_namesakes(self, values: Values) -> bool:
        """Whether a new one goes beside even those that a topology has made, or that `allow_replace` would replace."""
        return False


class Enclosing(Generic[C]):
    """A declaration also accounts for other resources, such as a server's floating IP."""

    def encloses(self, cloud: C, resource: Resource, values: Values, kind: str | None = None) -> Iterable[Target]:
        """They are not pruned, reported as unmanaged or exported on their own. See also `Ref.exact_list`.

        With `kind`, only those of that kind, so that no other service is read.
        """
        raise NotImplementedError


class Orchestrating(Generic[C]):
    """The cloud builds other resources for it, as it does for a Heat stack, and only it may change those."""

    def built_ids(self, cloud: C, resource: Resource) -> Iterable[str]:
        """They are never unmanaged or exported, and are strays only where nothing accounts for this resource."""
        raise NotImplementedError


class Resettable(Generic[C]):
    """`state: absent` may leave the resource in place: a quota is reset, and a floating IP may only be detached."""

    def reset_values(self, cloud: C, resource: Resource, values: Values) -> Values | None:
        """The values that undo the declaration, or None to delete. Of `values`, only the identity is resolved."""
        raise NotImplementedError


class Resumable:
    """Creating takes several calls, so an interrupted run can leave an empty shell, such as an image without data."""

    def is_unfinished(self, resource: Resource, values: Values) -> bool:
        """Such a resource holds nothing yet, so it is replaced without `allow_replace` if it is stuck or wrong."""
        raise NotImplementedError

    def takes_up(self, cloud: Any, values: Values) -> list[Resource]:
        """What an interrupted run began under another name, and a creation would finish. A prune leaves it."""
        return []


class Recoverable(Generic[C]):
    """Any write makes the cloud try a failed resource again, so having failed is no reason to replace it."""

    def can_recover(self, resource: Resource) -> bool:
        """False after a failure that the cloud never tries again, which only a replacement mends."""
        return True

    def recover(self, cloud: C, resource: Resource) -> None:
        """Send a write that changes nothing. It is needed only where no field differs."""
        raise NotImplementedError


class PartlyComparable(Generic[C]):
    """On some clouds a declared value says nothing about the resource."""

    def incomparable(self, cloud: C, values: Values, observed: Values) -> Mapping[str, str]:
        """The fields to report as unchecked, each with the reason."""
        raise NotImplementedError


class Lingering(Generic[C]):
    """The cloud may keep a deleted resource, with all that it holds, so that it can be restored."""

    def purge(self, cloud: C, resource: Resource) -> bool:
        """Make the deletion that was just asked for final. Returns whether there was anything to do."""
        raise NotImplementedError


class Beside(NamedTuple):
    """How a replacement is built while the old resource still exists."""

    values: Values  # without what only one resource can have at a time, such as a floating IP
    is_trial: bool = False  # it cannot get the rest later, so it only proves that the cloud accepts it, and goes again


class Coexisting(Generic[C]):
    """A replacement can be built before the old resource is deleted, so that a refusal by the cloud loses nothing."""

    def beside(self, cloud: C, creation: Proposal) -> Beside | None:
        """None if the two cannot exist at once after all, as with overlapping subnets."""
        raise NotImplementedError


class Succeeding:
    """Others keep using the old resource until they have moved to its replacement, as a listener does a certificate.

    So the replacement is built first, then its users change, and the old one goes last. A run that is cut short is
    never taken back: the replacement counts from the moment it is whole. The kind must carry marks.
    """


class Pinning:
    """The resource keeps others from being deleted, and cannot simply drop its reference to them."""

    def interim_values(self, resource: Resource, changing: Collection[str]) -> dict[Target, Values]:
        """For each resource that it keeps in use, the values to set first so that this other one can be deleted."""
        raise NotImplementedError


class Serving(Generic[C]):
    """The resource is given work, as a load balancer's member is. See `Stage.must_serve` and `Item.drain_time`."""

    checked_by: ClassVar[tuple[str, ...]] = ()  # the kinds that judge its health, which a run builds before it asks
    draining: ClassVar[Mapping[str, Any]]  # the options that keep new work from it
    usual_drain_time: ClassVar[int] = 30  # seconds for its work to end, where no declaration gives them

    def await_service(self, cloud: C, resource: Resource) -> None:
        """Return once it is fit to take over another's work, or raise."""
        raise NotImplementedError

    def backers(self, cloud: C, resources: Sequence[Resource]) -> Mapping[str, Target]:
        """By the id of each of these resources, the one that does its work, where that is known."""
        raise NotImplementedError


class Ranked:
    """Resources that share a lock form an ordered list, as the layer 7 policies of a load balancer do."""

    rank_field: ClassVar[str]  # lower ranks are built first, and those without a rank last


@dataclass(frozen=True)
class Draft:
    """A resource that is about to be created."""

    kind: Kind[Any]
    id: str  # the placeholder by which other drafts refer to it
    values: Values
    marks: Marks


class Bundle(Hashable, Protocol):
    """One call that creates many resources. It only saves time: whatever it leaves out is created singly."""

    def create(self, cloud: Any, drafts: Sequence[Draft]) -> None: ...


class Bundled:
    def bundle(self, values: Values, draft: Resource) -> Bundle | None:
        """Creations with equal bundles are sent together."""
        raise NotImplementedError


class WithExtraResults(Generic[C]):
    """The kind's module returns further keys beside the resource."""

    also_returns: ClassVar[tuple[Field, ...]] = ()

    def extra_results(self, cloud: C, resource: Resource | None, values: Values) -> dict[str, Any]:
        """The resource is None if it is absent, and references in the values may then be unresolved."""
        raise NotImplementedError


class Unwatched(NamedTuple):
    """Stands for a value of which nobody can tell what creation would have given."""

    reason: str


class StackView(Protocol):
    """What is known of a topology's other resources, and of other topologies."""

    is_thorough: bool  # false in a plain deployment, which makes no request just to learn what it cannot check

    def accounts_for(self, kind: str, resource: Resource) -> bool:
        """Whether an entry or another topology asks for the resource, or the user has the audit ignore it."""

    def ignores(self, kind: str, resource: Resource) -> bool: ...

    def ignores_option(self, target: Target, name: str) -> bool:
        """Whether the resource has an entry that names the option in `ignore_changes`."""

    def is_anothers(self, kind: str, resource: Resource) -> bool:
        """Whether another topology or a cluster has made it."""

    def wanted(self, target: Target) -> Values:
        """The values of the resource's entry, and once those have been compared also what `exact` would put back."""

    def is_removed(self, target: Target) -> bool:
        """Whether the plan deletes or replaces the resource."""

    def is_enclosed(self, target: Target) -> bool:
        """Whether an entry's options ask for the resource, as a server's do for its floating IP."""

    def entries(self, kind: str, target: Target) -> Sequence[Values]:
        """The values of the entries of this kind that refer to the target."""


class Implying(Generic[C]):
    """What omitted options come to depends on the given ones, or on other resources."""

    def implied(self, cloud: C, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        """Adjust the values that the field table expects for omitted options. One that is dropped is not audited."""
        raise NotImplementedError


class Loan(NamedTuple):
    field: str  # the option that names such a resource
    lender: Link
    is_default: bool  # the cloud gives it to whatever names none


class Borrowing(Generic[C]):
    """The parts of other resources decide who can reach it, as the rules of a port's groups do."""

    def loans(self, cloud: C, resource: Resource) -> Iterable[Loan]:
        raise NotImplementedError


class Occupiable(Generic[C]):
    """The cloud deletes it even while something uses it, as it does a container's port."""

    def occupant(self, cloud: C, resource: Resource, stack: StackView) -> str:
        """In words, what would still use it after `exact`. Empty if nothing would."""
        raise NotImplementedError


class PartlyExported(Generic[C]):
    """What an export cannot copy depends on the resource."""

    def left_out(self, cloud: C, resource: Resource, names: list[str]) -> list[str]:
        """Correct `names`, the field table's word on that."""
        raise NotImplementedError


class Regrouping(Generic[C]):
    """An export lists the composite in place of its parts."""

    def regrouped(
        self, cloud: C, entries: Mapping[Target, Values], leave_out: Callable[[str], None]
    ) -> Iterable[Group]:
        """Given every exported resource's options. `leave_out` takes a sentence on what cannot be exported."""
        raise NotImplementedError


class Group(NamedTuple):
    values: Values
    parts: Sequence[Target]  # the first one gives the entry its owner and its protection


class Superseding(Generic[C]):
    """Editing an entry makes it mean another resource, as with a rule whose source is narrowed."""

    def superseded(self, cloud: C, values: Values) -> list[Resource]:
        """The resources that a new entry with these values has most likely stood for until now."""
        raise NotImplementedError


class Influences(NamedTuple):
    fields: Collection[str] = ()  # the resource's own
    kinds: Collection[str] = ()  # of the entries that refer to the resource, or to one of `through`
    through: Collection[tuple[str, str]] = ()  # kinds and names


class Deriving:
    """Some attributes of its results follow from other fields or entries, as a server's address from a floating IP."""

    def influences(self, attribute: str, values: Values) -> Influences:
        """What a reference to the attribute must wait for. References in the values are names."""
        raise NotImplementedError


class Reachable(Generic[C]):
    """The resource has addresses, which a deploy prints and publishes."""

    def reached_at(self, cloud: C, resource: Resource, values: Values) -> tuple[Sequence[str], Sequence[str]]:
        """The public ones, and the others."""
        raise NotImplementedError
