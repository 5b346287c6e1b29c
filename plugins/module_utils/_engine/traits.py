# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Optional parts of a kind's contract. A kind that needs one adds it to its bases."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, Protocol

from .kind import Kind, Proposal
from .marks import Marks
from .schema.facets import C
from .schema.fields import Field
from .schema.references import Target
from .schema.values import Resource, Values


class WithCandidates(Generic[C]):
    """The user can name resources that `everything` does not list, such as a public image or a flavor."""

    def candidates(self, cloud: C) -> list[Resource]:
        """What a mistyped reference may have meant, and where a prune looks for what a topology recorded."""
        raise NotImplementedError


class Enclosing(Generic[C]):
    """A declaration also accounts for other resources, such as a server's floating IP."""

    def encloses(self, cloud: C, resource: Resource, values: Values) -> Iterable[Target]:
        """They are not pruned, reported as unmanaged or exported on their own. See also `Ref.exact_list`."""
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


class Recoverable(Generic[C]):
    """Any write makes the cloud try a failed resource again, so having failed is no reason to replace it."""

    def recover(self, cloud: C, resource: Resource) -> None:
        """Send a write that changes nothing. It is needed only where no field differs."""
        raise NotImplementedError


class Need(NamedTuple):
    """What a replacement takes of one quota."""

    what: str  # such as "cores"
    new: int
    old: int
    used: int
    limit: int  # negative for none


class Beside(NamedTuple):
    """How a replacement is built while the old resource still exists."""

    values: Values  # without what only one resource can have at a time, such as a floating IP
    is_trial: bool = False  # it cannot get the rest later, so it only proves that the cloud accepts it, and goes again
    needs: Sequence[Need] = ()  # it is built first only if there is room for all that the plan builds first


class Coexisting(Generic[C]):
    """A replacement can be built before the old resource is deleted, so that a refusal by the cloud loses nothing."""

    def beside(self, cloud: C, creation: Proposal) -> Beside | None:
        """None if the two cannot exist at once after all, as with overlapping subnets."""
        raise NotImplementedError


class Pinning:
    """The resource keeps others from being deleted, and cannot simply drop its reference to them."""

    def interim_values(self, resource: Resource, changing: Collection[str]) -> dict[Target, Values]:
        """For each resource that it keeps in use, the values to set first so that this other one can be deleted."""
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
