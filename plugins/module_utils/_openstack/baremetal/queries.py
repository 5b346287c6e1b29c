# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The queries for nodes and ports, whose lists openstack.cloud returns under two keys each."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.provider import KeyedQuery
from ..._engine.schema.containers import ListOf, MapOf
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.info import FILTERS, NAME_PATTERN, KindQuery
from .node import ports
from .values import Mac


def _twice(key: str) -> tuple[Field, ...]:
    entries = ListOf(MapOf())
    return Field(key, entries, KindQuery.returns), Field(f"baremetal_{key}", entries, f"The same as RV({key}).")


class _IronicQuery(KindQuery, KeyedQuery[OpenStack]):
    def result(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return dict.fromkeys((field.name for field in self.result_fields), self.answer(cloud, values))


class NodeInfo(_IronicQuery):
    name = "baremetal_node_info"
    summary = "List bare-metal nodes"
    kind, returned_as = "baremetal_node", "nodes"
    result_fields = _twice(returned_as)
    fields = (
        replace(NAME_PATTERN, aliases=("node",)),
        Field("mac", Mac(), "Only the node that has a port with this address.", Role.SETTING),
        FILTERS,
    )

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        if "mac" not in values:
            return super().resources(cloud, values)
        if "name" in values:
            raise InvalidInput("give only one of name and mac.")
        owners = (port["node_uuid"] for port in ports(cloud, address=values["mac"]))
        return [node for owner in owners for node in cloud.kinds[self.kind].lookup(cloud, owner, {})]


class PortInfo(_IronicQuery):
    name = "baremetal_port_info"
    summary = "List the ports of bare-metal nodes"
    kind, returned_as = "baremetal_port", "ports"
    result_fields = _twice(returned_as)
    fields = (
        replace(NAME_PATTERN, aliases=("uuid",)),
        Field("address", Mac(), "Only the port with this MAC address.", Role.KEY),
        Field("node", Text(), "Only the ports of the node with this name or id.", Role.SETTING),
        FILTERS,
    )

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        if "node" not in values:
            return super().resources(cloud, values)
        nodes = cloud.kinds["baremetal_node"].lookup(cloud, values["node"], {})
        held = [port for node in nodes for port in ports(cloud, node_uuid=node["id"])]
        is_narrowed = values.keys() & {"name", "address"}
        return [port for port in super().resources(cloud, values) if port in held] if is_narrowed else held
