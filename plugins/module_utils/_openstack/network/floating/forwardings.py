# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The single ports that a floating IP forwards. No option sets them, so they are only read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...._engine.schema.containers import ListOf, Record
from ...._engine.schema.facets import Facet
from ...._engine.schema.fields import Field, Role
from ...._engine.schema.references import Ref
from ...._engine.schema.values import Resource, Text
from ...api.cloud import OpenStack
from ...api.rest import rest_kind
from ..port_holders import holder_of


def _in_words(address: Resource) -> list[str]:
    return [
        f"{one['protocol']}/{one.get('external_port') or one.get('external_port_range')} "
        f"to {one['internal_ip_address']}"
        for one in address.get("port_forwardings") or ()
    ]


def _inner_ports(cloud: OpenStack, address: Resource) -> Iterator[Resource]:
    """Older releases name no port, but an address is unique among the networks of one router."""
    listing = rest_kind(cloud, "port").listing(cloud)
    inner = {one["internal_ip_address"] for one in address["port_forwardings"]}
    for network_id in sorted({one["network_id"] for one in cloud.where(listing, device_id=address["router_id"])}):
        for port in cloud.where(listing, network_id=network_id):
            if any(one["ip_address"] in inner for one in port["fixed_ips"]):
                yield port
    for port_id in filter(None, (one.get("internal_port_id") for one in address["port_forwardings"])):
        yield from cloud.where(listing, id=port_id)


class _Receivers(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        if not resource.get("port_forwardings"):
            return {}
        holders = {port["id"]: holder_of(port) for port in _inner_ports(cloud, resource)}
        return {"forwards_to": [{"port": port_id, holder.kind: holder.id} for port_id, holder in holders.items()]}


FIELDS = (
    Field(
        "port_forwardings",
        ListOf(Text()),
        "The single ports that it forwards.",
        Role.FIXED,
        cloud_default=[],
        read=_in_words,
        described=False,
        option=False,
    ),
    Field(
        "forwards_to",
        ListOf(Record(tuple(Field(kind, Ref(kind), f"The {kind}.") for kind in ("server", "loadbalancer", "port")))),
        "What it forwards single ports to.",
        Role.FIXED,
        facet=_Receivers(),
        option=False,
    ),
)
