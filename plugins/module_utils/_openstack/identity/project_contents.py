# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a project still holds. Keystone deletes a project without asking other services, which orphans all of that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..._engine.errors import Failure, joined, quoted
from ..._engine.kind import Kind
from ..._engine.plan import Blocker, Loss, SideEffect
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
from .base import still_holding
from .project_access import can_enter, entered, is_disabled, is_left_open, reseller_view
from .project_leftovers import leftovers, security_groups
from .sessions import own_identity

_NODE = "baremetal_node"
_UNKNOWN = "it is not known to be empty."
_NO_ADMIN = "only an admin can see whether it is empty. Log in to another project with the role `admin`."


class ProjectContents:
    def __init__(self, cloud: OpenStack, project: Resource) -> None:
        self._cloud, self._project = cloud, project
        kinds = [kind for kind in surveyed_kinds(cloud) if _can_be_orphaned(kind) and _is_offered(cloud, kind)]
        self._is_visible = not kinds or _sees_other_projects(cloud)
        self._reseller = reseller_view(cloud, project) if any(map(_is_in_swift, kinds)) else None
        self._outside = list(filter(_is_listed_from_outside, kinds))
        # The services of these kinds show a project only to a login to that project.
        self._inside = [one for one in kinds if one not in self._outside and not (self._reseller and _is_in_swift(one))]
        # Nodes belong to the cloud, so no survey has them, but each may name a project as its owner or lessee.
        self._inside += [cloud.kinds[_NODE]] if cloud.offers(IRONIC.type) else []

    def blockers(self) -> Iterator[Blocker]:
        """One for each resource, so that a plan which deletes the resource lifts it."""
        if not self._is_visible:
            yield Blocker(_NO_ADMIN)
            return
        for look in (self._seen_from_outside, self._seen_from_inside):
            try:
                yield from look()
            except Failure as error:
                yield Blocker(f"{_UNKNOWN} {error}")

    def effects(self) -> Iterator[SideEffect | Loss]:
        if not self._is_visible:
            return
        try:
            yield from leftovers(self._cloud, self._project["id"]).effects()
            must_enter = self._inside and own_identity(self._cloud) and not can_enter(self._cloud, self._project)
        except Failure:
            if self._cloud.writable:
                raise
            return  # `blockers` has met the same failure, and tells of it
        if must_enter:
            names = joined([kind.name for kind in self._inside])
            enabling = "the project is enabled and " if is_disabled(self._project) else ""
            yield SideEffect(
                f"Just before the deletion, {enabling}the task's user gets the role `admin` on it for a moment, to "
                f"look for {names}. Finding any stops the deletion."
            )
            if is_left_open(self._project):
                yield SideEffect("What an interrupted deletion changed for that purpose is taken back too.")
            if self._cloud.check_mode:
                self._cloud.warn(
                    f"Check mode cannot log in to project {quoted(self._project['name'])}, so only a real run looks "
                    f"for what no other login can list: {names}."
                )

    def remove_leftovers(self) -> None:
        leftovers(self._cloud, self._project["id"]).remove(self._cloud)

    def _seen_from_outside(self) -> Iterator[Blocker]:
        cloud = self._cloud.within(Ref("project").link(self._project))
        # Listing security groups in the usual way would create the project's default one.
        held, refusals = _inventory(cloud, [kind for kind in self._outside if kind.name != "security_group"])
        if cloud.offers(NEUTRON.type):
            groups, networks = rest_kind(cloud, "security_group"), rest_kind(cloud, "network")
            held += [
                Found(groups, one) for one in security_groups(cloud, self._project["id"]) if one["name"] != "default"
            ]
            held += [Found(networks, one) for one in cloud.where(networks.listing(cloud))]  # a cluster pool's too
        yield from refusals
        yield from (still_holding(_named(found)) for found in {one.target: one for one in held}.values())
        leftovers(self._cloud, self._project["id"])  # what cannot be read cannot be removed either

    def _seen_from_inside(self) -> Iterator[Blocker]:
        if self._reseller:
            yield from _container_blockers(self._reseller)
        if not self._inside:
            return
        if not own_identity(self._cloud):
            names = joined([kind.name for kind in self._inside])
            yield Blocker(
                f"{_UNKNOWN} Only a login to it can list {names}, and these credentials are bound to another project. "
                "Log in as an admin with a password."
            )
            return
        with entered(self._cloud, self._project) as inside:
            if not inside:
                return
            if any(map(_is_in_swift, self._inside)):
                yield from _container_blockers(inside)
            for kind in (kind for kind in self._inside if not _is_in_swift(kind)):
                if kind.name == _NODE:
                    yield from _node_blockers(inside, self._project["id"])
                    continue
                # An inventory would pass over what has no name, and a secret needs none.
                for resource in rest_kind(inside, kind.name).candidates(inside):
                    yield still_holding(_named(Found(kind, resource)))._replace(lifted_by=frozenset())


def _inventory(cloud: OpenStack, kinds: Sequence[Kind[Any]]) -> tuple[list[Found], list[Blocker]]:
    """What the project holds, and a blocker for each listing that failed or was refused."""
    cloud, errors = cloud.within(None), list[Exception]()
    cloud.refused_kinds, cloud.warnings = {}, []  # the run's own are about the project that it logs in to
    held = inventory(cloud, kinds, errors.append)
    return held, [Blocker(f"{_UNKNOWN} {why}") for why in sorted({*map(str, errors), *cloud.refused_kinds.values()})]


def _container_blockers(cloud: OpenStack) -> list[Blocker]:
    """With those for segments, which the kind's own listing hides. A namesake in another account lifts none."""
    return [
        Blocker(f"it still holds object_container {quoted(row['name'])}. Delete that first.") for row in listing(cloud)
    ]


def _node_blockers(cloud: OpenStack, project_id: str) -> Iterator[Blocker]:
    kind = rest_kind(cloud, _NODE)
    for node in cloud.where(kind.visible()):
        if roles := [role for role in ("owner", "lessee") if node.get(role) == project_id]:
            advice = f"Delete that first, or give it another {' and '.join(roles)}."
            yield still_holding(_named(Found(kind, node)), advice)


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


def _sees_other_projects(cloud: OpenStack) -> bool:
    """Neutron, Cinder and Glance do not refuse anyone else. They leave out what that user may not see."""
    return cloud.is_admin is None or (cloud.is_admin and bool(cloud.token_project))
