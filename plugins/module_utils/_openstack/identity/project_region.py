# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a project holds in the services of one region."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

from ..._engine.errors import concerning, quoted
from ..._engine.kind import Kind
from ..._engine.plan import Blocker
from ..._engine.planning.composite import Composite
from ..._engine.planning.survey import Found, inventory, marked_kinds_outside_projects, surveyed_kinds
from ..._engine.schema.fields import Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.project_login import Holding, NeedsProjectLogin
from ..api.rest import RestKind, rest_kind
from ..network.service import NEUTRON
from .project_access import reseller_view
from .project_leftovers import Leftovers, leftovers, security_groups
from .sessions import in_region


class Held(NamedTuple):
    holding: Holding
    region: str  # empty for the task's own

    @property
    def blocker(self) -> Blocker:
        resource, advice, can_be_entry = self.holding
        place = f" in region {quoted(self.region)}" if self.region else ""
        lifted_by = frozenset([resource.target] if can_be_entry else [])
        return Blocker(f"it still holds {resource}{place}. {advice}", lifted_by)


class RegionContents:
    """Its failures name the region, unless that is the task's own."""

    def __init__(self, cloud: OpenStack, project: Resource, name: str = "") -> None:
        """Without a name, the region is the task's own."""
        cloud = _region_view(cloud, name) if name else cloud
        self._cloud, self._project, self._name = cloud, project, name
        self.kinds = [kind for kind in surveyed_kinds(cloud) if can_be_orphaned(kind) and _is_offered(cloud, kind)]
        self._resold: dict[NeedsProjectLogin, OpenStack] = {}  # each with the view in which a reseller lists it
        self.inside: dict[str, NeedsProjectLogin] = {}  # by name, the kinds that this user must log in to list
        for kind in (*self.kinds, *marked_kinds_outside_projects(cloud)):
            if isinstance(kind, NeedsProjectLogin):
                if view := reseller_view(cloud, kind, project):
                    self._resold[kind] = view
                else:
                    self.inside[kind.name] = kind

    def leftovers(self) -> Leftovers:
        with self._named_in_failures():
            return leftovers(self._cloud, self._project["id"])

    def remove_leftovers(self) -> None:
        found = self.leftovers()
        with self._named_in_failures():
            found.remove(self._cloud)

    def seen_from_outside(self, gaps: list[str]) -> Iterator[Held]:
        """Adds to `gaps` the reason for each listing that failed or was refused."""
        with self._named_in_failures():
            yield from self._held(map(_holding, self._listed_for_admins(gaps)))
            for kind, view in self._resold.items():
                yield from self._held(kind.holdings(view, self._project["id"]))
        self.leftovers()  # what cannot be read cannot be removed either

    def seen_from_inside(self, login: OpenStack) -> Iterator[Held]:
        """`login` is a view of the task's region that is logged in to the project."""
        with self._named_in_failures():
            cloud = in_region(login, self._name) if self._name else login
            for kind in self.inside.values():
                yield from self._held(kind.holdings(cloud, self._project["id"]))

    def _listed_for_admins(self, gaps: list[str]) -> Iterable[Found]:
        cloud, project_id = self._cloud.within(Ref("project").link(self._project)), self._project["id"]
        # Listing security groups in the usual way would create the project's default one.
        kinds = [kind for kind in self.kinds if is_listed_from_outside(kind) and kind.name != "security_group"]
        held, reasons = _inventory(cloud, kinds)
        gaps += (f"{self._title}: {reason}" if self._name else reason for reason in reasons)
        if cloud.offers(NEUTRON.type):
            groups, networks = rest_kind(cloud, "security_group"), rest_kind(cloud, "network")
            held += [Found(groups, one) for one in security_groups(cloud, project_id) if one["name"] != "default"]
            held += [Found(networks, one) for one in cloud.where(networks.listing(cloud))]  # a cluster pool's too
        return {one.target: one for one in held}.values()

    def _held(self, holdings: Iterable[Holding]) -> Iterator[Held]:
        return (Held(holding, self._name) for holding in holdings)

    def _named_in_failures(self) -> AbstractContextManager[None]:
        return concerning(self._title) if self._name else nullcontext()

    @property
    def _title(self) -> str:
        return f"In region {quoted(self._name)}, which `skip_regions` can leave out"


def _region_view(cloud: OpenStack, name: str) -> OpenStack:
    """Its reads are kept for as long as the task's own are."""
    shared = cloud.derived(in_region, name)
    return shared.view(writable=cloud.writable, store=shared.store)


def _inventory(cloud: OpenStack, kinds: Sequence[Kind[Any]]) -> tuple[list[Found], list[str]]:
    cloud, errors = cloud.within(None), list[Exception]()
    cloud.refused_kinds, cloud.warnings = {}, []  # the run's own are about the project that it logs in to
    held = inventory(cloud, kinds, errors.append)
    return held, sorted({*map(str, errors), *cloud.refused_kinds.values()})


def _holding(found: Found) -> Holding:
    return Holding(found.loss(found.resource.get("name") or found.resource.get("floating_ip_address", "")))


def can_be_orphaned(kind: Kind[Any]) -> bool:
    """A child is covered by its parent, unless it can be in another project than that, as a subnet can."""
    is_child = any(ref.cascades for field, ref in kind.single_refs)
    has_own_project = any(field.role is Role.SCOPE for field in kind.fields) and bool(kind.mark_store)
    return not kind.is_link and not isinstance(kind, Composite) and (has_own_project or not is_child)


def _is_offered(cloud: OpenStack, kind: Kind[Any]) -> bool:
    return not isinstance(kind, RestKind) or cloud.offers(kind.service.type)


def is_listed_from_outside(kind: Kind[Any]) -> bool:
    return isinstance(kind, RestKind) and kind.service.project_query is not None
