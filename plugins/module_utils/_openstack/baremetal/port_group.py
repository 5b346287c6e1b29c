# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Bonds of a bare-metal node's ports."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._engine.kind import Proposal
from ..._engine.plan import Blocker
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Boolean, Resource, Text, Values
from ..api.cloud import OpenStack
from .base import EXTRA, ID, IronicKind
from .node import ports
from .port import NODE
from .values import Document, Mac, Name


class PortGroup(IronicKind):
    name = "baremetal_port_group"
    summary = "Manage a bond of a bare-metal node's ports"
    returned_as = "port_group"
    collection, plural = "/portgroups", "portgroups"
    sdk_class = "baremetal.v1.port_group.PortGroup"
    fields = (
        ID,
        Field("name", Name(), "The name, or the id. Give this or O(id).", unwatched="The group is found by its id."),
        NODE,
        Field("address", Mac(), "The MAC address."),
        Field("mode", Text(), "The bonding mode, such as V(802.3ad).", unwatched="The cloud chooses it."),
        Field("properties", Document(), "The exact settings of the bond, such as C(miimon)."),
        Field("standalone_ports_supported", Boolean(), "Whether its ports also work alone.", cloud_default=True),
        EXTRA,
    )

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.deletes or (proposal.resource and "node" in proposal.changing):
            for port in ports(cloud, portgroup_uuid=proposal.resource["id"]):
                message = f"it has the port {port['address']}. Delete that first, or give it `port_group: false`."
                yield Blocker(message, frozenset({("baremetal_port", port["id"])}), or_clearing=("port_group",))

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        shown = super().present(cloud, resource, values)
        return shown | {"standalone_ports_supported": shown["is_standalone_ports_supported"]}
