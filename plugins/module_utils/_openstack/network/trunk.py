# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Trunks, which carry further ports as VLANs over one port of a server."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.planning.resolver import name_of
from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Integer, Resource, Text, Values, without
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN, KindQuery
from ..api.quotas import Counted
from ..api.rest import DESCRIPTION, NAME, PROJECT, rest_kind, to_api
from .base import ExtensionKind, tags_field
from .port_holders import holder_of, trunks_on
from .service import NEUTRON

_ENABLED = "is_admin_state_up"


class _SegmentationType(Text):
    def matches(self, wanted: Any, current: Any) -> bool:
        """Neutron puts the type and id of the port's network in place of `inherit`."""
        return wanted in ("inherit", current)


def _checked(sub_port: Values) -> Values:
    if sub_port.get("segmentation_type") == "inherit":
        return without(sub_port, "segmentation_id")
    if not sub_port.get("segmentation_id"):
        raise InvalidInput("a VLAN requires a segmentation_id from 1 to 4094.")
    return {"segmentation_type": "vlan"} | sub_port


_SUB_PORT = Struct(
    (
        Field("port", Ref("port"), "A port that nothing else uses.", required=True, wire="port_id"),
        Field(
            "segmentation_type",
            _SegmentationType(("vlan", "inherit")),
            "Without it, V(vlan). V(inherit) takes the VLAN of the port's network.",
        ),
        Field("segmentation_id", Integer(0, 4094), "The VLAN id that the server sees."),
    ),
    canonical=_checked,
)
_SUB_PORTS = ListOf(_SUB_PORT, key=lambda sub_port: sub_port["port"])


def _is_locked(update: Proposal) -> bool:
    """Neutron changes no subport of a disabled trunk."""
    return update.action is Action.UPDATE and "sub_ports" in update.changing and not update.resource["admin_state_up"]


class Trunk(ExtensionKind):
    name = "trunk"
    summary = "Manage a trunk with its subports"
    details = (
        "With Open vSwitch, a trunk can be created or deleted only while no server has its port. "
        "A topology keeps to that order.",
    )
    collection, singular, plural = "/trunks", "trunk", "trunks"
    usage = Counted(NEUTRON, "trunk")
    extension = "trunk"
    sdk_class = "network.v2.trunk.Trunk"
    is_seldom_used = True
    fields = (
        NAME,
        PROJECT,
        DESCRIPTION,
        Field(
            "port",
            Ref("port", completes=True),
            "The parent port, which the server gets.",
            Role.FIXED,
            required_to_create=True,
            wire="port_id",
        ),
        Field("sub_ports", _SUB_PORTS, "The exact subports. Only those that differ are touched."),
        Field(
            _ENABLED,
            Boolean(),
            "V(false) locks its subports against changes, and stops no traffic.",
            aliases=("admin_state_up",),
            cloud_default=True,
            wire="admin_state_up",
        ),
        tags_field(collection),
    )

    def prepare(self, values: Values) -> Values:
        sub_ports = values.get("sub_ports", ())
        for vlan, count in Counter(one.get("segmentation_id") for one in sub_ports).items():
            if vlan and count > 1:
                raise InvalidInput(f"sub_ports: {count} ports have the segmentation_id {vlan}.")
        if any(one["port"] == values.get("port") for one in sub_ports):
            raise InvalidInput(f"sub_ports: {quoted(values['port'])} is the parent port.")
        return values

    def everything(self, cloud: OpenStack) -> list[Resource]:
        """A parent port shows its trunk, so most projects need no listing."""
        ports = cloud.where(rest_kind(cloud, "port").listing(cloud))
        return super().everything(cloud) if any(port.get("trunk_details") for port in ports) else []

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        if _is_locked(proposal) and _ENABLED not in proposal.values:
            yield Blocker(f"sub_ports: the trunk is disabled, which locks them. Give `{_ENABLED}` to get past that.")
        if proposal.builds:
            yield from self._taken_ports(cloud.as_found(), proposal)

    def _taken_ports(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        itself, values = proposal.replaced or proposal.resource, proposal.values
        sub_ports = [one["port"] for one in values.get("sub_ports", ())]
        for port in (one for one in (values.get("port"), *sub_ports) if one and not one.pending):
            trunks, words = trunks_on(cloud, port.id), f"port {quoted(name_of(cloud, port))}"
            for other in (one for one in trunks if one["id"] != itself.get("id")):
                message = f"{words} is in trunk {quoted(other['name'])} ({other['id']}). Take it out of that first."
                yield Blocker(message, frozenset({(self.name, other["id"])}))
            if port in sub_ports and not trunks and port.resource.get("device_id"):
                holder = holder_of(port.resource)
                user = port.resource["device_id"] if holder.kind == "port" else holder.described(cloud)
                yield Blocker(f"sub_ports: {words} is in use by {user}. Detach it first.", frozenset({holder}))

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        if _is_locked(proposal) and proposal.values.get(_ENABLED) is False:
            yield SideEffect("It is enabled while its subports change.", (_ENABLED,))

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        changed = without(delta.changed, "sub_ports")
        if "sub_ports" in delta.changed:
            if not resource["admin_state_up"]:
                self.send_update(cloud, resource, {"admin_state_up": True})
                changed[_ENABLED] = delta.wanted.get(_ENABLED, False)
            self._change_sub_ports(cloud, resource, delta)
        if changed:
            super().update(cloud, resource, replace(delta, changed=changed))

    def _change_sub_ports(self, cloud: OpenStack, trunk: Resource, delta: Delta) -> None:
        """A subport cannot be edited, so one with another VLAN comes off and goes on again."""
        kept, missing, extra = _SUB_PORTS.pair(delta.changed["sub_ports"], delta.current["sub_ports"])
        retagged = [wanted for wanted, current in kept if not _SUB_PORT.matches(wanted, current)]
        leaving = [{"port_id": one["port"]} for one in extra + retagged]
        for action, sub_ports in (
            ("remove_subports", leaving),
            ("add_subports", to_api(_SUB_PORTS, missing + retagged)),
        ):
            if sub_ports:
                cloud.request(NEUTRON, "PUT", self.url(trunk, action), {"sub_ports": sub_ports}, repeatable=False)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        if not resource["admin_state_up"]:  # Neutron deletes no disabled trunk
            self.send_update(cloud, resource, {"admin_state_up": True})
        super().delete(cloud, resource, values)

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        """The SDK's class lacks these attributes, and so would a forecast."""
        return dict.fromkeys(("created_at", "updated_at", "revision_number")) | super().draft(cloud, values)


class TrunkInfo(KindQuery):
    name = "trunk_info"
    summary = "List trunks"
    kind, returned_as = "trunk", "trunks"
    fields = (NAME_PATTERN, FILTERS, ALL_PROJECTS)
