# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a project holds in the services of one region."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

from ..._engine.errors import concerning, quoted
from ..._engine.kind import Kind
from ..._engine.plan import Blocker, Loss
from ..._engine.planning.composite import Composite
from ..._engine.planning.survey import Found, inventory, surveyed_kinds
from ..._engine.schema.fields import Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.rest import RestKind, rest_kind
from ..baremetal.service import IRONIC
from ..network.service import NEUTRON
from ..object_store.account import listing
from ..object_store.service import SWIFT
from .project_access import reseller_view
from .project_leftovers import Leftovers, leftovers, security_groups
from .sessions import in_region

_NODE = "baremetal_node"


class Held(NamedTuple):
    resource: Loss
    region: str  # empty for the task's own
    advice: str = "Delete that first."
    can_be_entry: bool = True  # false where an entry with the same id would mean a resource of the task's own project

    @property
    def blocker(self) -> Blocker:
        place = f" in region {quoted(self.region)}" if self.region else ""
        lifted_by = frozenset([self.resource.target] if self.can_be_entry else [])
        return Blocker(f"it still holds {self.resource}{place}. {self.advice}", lifted_by)


class RegionContents:
    def __init__(self, cloud: OpenStack, project: Resource, name: str = "") -> None:
        """Without a name, the region is the task's own."""
        cloud = _region_view(cloud, name) if name else cloud
        self._cloud, self._project, self._name = cloud, project, name
        self.kinds = [kind for kind in surveyed_kinds(cloud) if _can_be_orphaned(kind) and _is_offered(cloud, kind)]
        self._reseller = reseller_view(cloud, project) if any(map(_is_in_swift, self.kinds)) else None
        self._outside = list(filter(_is_listed_from_outside, self.kinds))
        # The services of these kinds show a project only to a login to that project.
        self.inside = [
            kind for kind in self.kinds if kind not in self._outside and not (self._reseller and _is_in_swift(kind))
        ]
        # Nodes belong to the cloud, so no survey has them, but each may name a project as its owner or lessee.
        self.inside += [cloud.kinds[_NODE]] if cloud.offers(IRONIC.type) else []

    def named_in_failures(self) -> AbstractContextManager[None]:
        return concerning(self._title) if self._name else nullcontext()

    @property
    def _title(self) -> str:
        return f"In region {quoted(self._name)}, which `skip_regions` can leave out"

    def leftovers(self) -> Leftovers:
        with self.named_in_failures():
            return leftovers(self._cloud, self._project["id"])

    def remove_leftovers(self) -> None:
        found = self.leftovers()
        with self.named_in_failures():
            found.remove(self._cloud)

    def seen_from_outside(self, gaps: list[str]) -> Iterator[Held]:
        """Adds to `gaps` the reason for each listing that failed or was refused."""
        cloud, project_id = self._cloud.within(Ref("project").link(self._project)), self._project["id"]
        # Listing security groups in the usual way would create the project's default one.
        held, reasons = _inventory(cloud, [kind for kind in self._outside if kind.name != "security_group"])
        gaps += (f"{self._title}: {reason}" if self._name else reason for reason in reasons)
        if cloud.offers(NEUTRON.type):
            groups, networks = rest_kind(cloud, "security_group"), rest_kind(cloud, "network")
            held += [Found(groups, one) for one in security_groups(cloud, project_id) if one["name"] != "default"]
            held += [Found(networks, one) for one in cloud.where(networks.listing(cloud))]  # a cluster pool's too
        yield from (Held(_named(found), self._name) for found in {one.target: one for one in held}.values())
        if self._reseller:
            yield from self._containers(self._reseller)
        leftovers(self._cloud, project_id)  # what cannot be read cannot be removed either

    def seen_from_inside(self, login: OpenStack) -> Iterator[Held]:
        """`login` is a view of the task's region that is logged in to the project."""
        cloud = in_region(login, self._name) if self._name else login
        if any(map(_is_in_swift, self.inside)):
            yield from self._containers(cloud)
        for kind in (kind for kind in self.inside if not _is_in_swift(kind)):
            if kind.name == _NODE:
                yield from self._nodes(cloud)
                continue
            # An inventory would pass over what has no name, and a secret needs none.
            for resource in rest_kind(cloud, kind.name).candidates(cloud):
                yield Held(_named(Found(kind, resource)), self._name, can_be_entry=False)

    def _containers(self, cloud: OpenStack) -> Iterator[Held]:
        """With those for segments, which the kind's own listing hides."""
        for row in listing(cloud):
            yield Held(Loss("object_container", row["name"], row["name"]), self._name, can_be_entry=False)

    def _nodes(self, cloud: OpenStack) -> Iterator[Held]:
        kind = rest_kind(cloud, _NODE)
        for node in cloud.where(kind.visible()):
            if roles := [role for role in ("owner", "lessee") if node.get(role) == self._project["id"]]:
                advice = f"Delete that first, or give it another {' and '.join(roles)}."
                yield Held(_named(Found(kind, node)), self._name, advice)


def _region_view(cloud: OpenStack, name: str) -> OpenStack:
    """Its reads are kept for as long as the task's own are."""
    shared = cloud.derived(in_region, name)
    return shared.view(writable=cloud.writable, store=shared.store)


def _inventory(cloud: OpenStack, kinds: Sequence[Kind[Any]]) -> tuple[list[Found], list[str]]:
    cloud, errors = cloud.within(None), list[Exception]()
    cloud.refused_kinds, cloud.warnings = {}, []  # the run's own are about the project that it logs in to
    held = inventory(cloud, kinds, errors.append)
    return held, sorted({*map(str, errors), *cloud.refused_kinds.values()})


def _named(found: Found) -> Loss:
    return found.loss(found.resource.get("name") or found.resource.get("floating_ip_address", ""))


def _can_be_orphaned(kind: Kind[Any]) -> bool:
    """A child is covered by its parent, unless it can be in another project than that, as a subnet can."""
    is_child = any(ref.cascades for field, ref in kind.single_refs)
    has_own_project = any(field.role is Role.SCOPE for field in kind.fields) and bool(kind.mark_store)
    return not kind.is_link and not isinstance(kind, Composite) and (has_own_project or not is_child)


def _is_offered(cloud: OpenStack, kind: Kind[Any]) -> bool:
    return not isinstance(kind, RestKind) or cloud.offers(kind.service.type)


def _is_listed_from_outside(kind: Kind[Any]) -> bool:
    return isinstance(kind, RestKind) and kind.service.project_query is not None


def _is_in_swift(kind: Kind[Any]) -> bool:
    return kind.optional_service == SWIFT.type
