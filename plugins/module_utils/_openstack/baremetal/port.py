# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The ports of bare-metal nodes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker
from ..._engine.schema.containers import Struct
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Boolean, Resource, Text, Values
from ..api.cloud import OpenStack
from .base import EXTRA, ID, IronicKind
from .states import ENROLL, MANAGEABLE
from .values import Mac

NODE = Field(
    "node", Ref("baremetal_node", on_delete=OnDelete.PARENT), "Its node.", required_to_create=True, wire="node_uuid"
)
_WIRING = ("port_group", "is_pxe_enabled", "local_link_connection", "physical_network")
_REWIRABLE = (ENROLL, MANAGEABLE, "inspecting", "inspect wait")


class _SwitchId(Text):
    """Ironic stores it in lower case, and a MAC address with colons."""

    def parse(self, given: Any) -> str:
        return super().parse(given).lower().replace("-", ":")


_LINK = Struct(
    (
        Field("switch_id", _SwitchId(), "The switch's MAC address or OpenFlow datapath id."),
        Field("port_id", Text(), "The port on the switch."),
        Field("switch_info", Text(), "Whatever else the switch's driver needs, such as its name."),
    )
)


class Port(IronicKind):
    name = "baremetal_port"
    summary = "Manage a port of a bare-metal node"
    details = ("Ironic changes a port's wiring only while its node is in enroll, manageable or maintenance.",)
    returned_as = "port"
    collection, plural = "/ports", "ports"
    sdk_class = "baremetal.v1.port.Port"
    natural_key = "address"
    fields = (
        ID,
        Field("address", Mac(), "The MAC address. Give this or O(id).", required_to_create=True),
        NODE,
        Field(
            "port_group",
            Ref("baremetal_port_group"),
            "The bond that it is in.",
            aliases=("portgroup",),
            wire="portgroup_uuid",
            clearable=True,
        ),
        Field(
            "is_pxe_enabled",
            Boolean(),
            "Whether the node may boot through it.",
            aliases=("pxe_enabled",),
            wire="pxe_enabled",
            unwatched="Inspection sets it.",
        ),
        Field(
            "local_link_connection",
            _LINK,
            "Where it is plugged in. Only the given keys are compared.",
            unwatched="Inspection sets it.",
        ),
        Field("physical_network", Text(longest=64), "The physical network.", unwatched="Inspection sets it."),
        EXTRA,
    )

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        node = values.get("node") or (resource or {}).get("node_uuid")
        if (group := values.get("port_group")) and group.resource.get("node_uuid", node) != node:
            raise InvalidInput("port_group: it belongs to another node than the port.")
        return values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        wiring = [name for name in _WIRING if name in proposal.changing] if proposal.action is Action.UPDATE else []
        is_bound = proposal.deletes and proposal.resource.get("internal_info", {}).get("tenant_vif_port_id")
        if not (wiring or is_bound):
            return
        for node in cloud.kinds["baremetal_node"].lookup(cloud, proposal.resource["node_uuid"], {}):
            if is_bound and not node["maintenance"]:
                yield Blocker("an instance uses it. Undeploy its node first, or put that into maintenance.")
            elif node["status"] not in _REWIRABLE and not node["maintenance"]:
                yield Blocker(
                    f"{', '.join(wiring)} cannot change while its node is {node['status']}. "
                    "First make that manageable, or put it into maintenance."
                )

    def update_body(self, resource: Resource, delta: Delta) -> dict[str, Any]:
        body = super().update_body(resource, delta)
        if "local_link_connection" in body:
            body["local_link_connection"] = (resource["local_link_connection"] or {}) | body["local_link_connection"]
        return body
