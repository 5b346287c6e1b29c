# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Port forwardings, as the changes of floating IPs, ports and routers meet them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...._engine.plan import Blocker, SideEffect
from ...._engine.schema.values import Resource
from ...api.cloud import OpenStack
from ...api.rest import rest_kind
from .addresses import floating_ips

KIND = "port_forwarding"
EXTENSION = "floating-ip-port-forwarding"


def of_address(cloud: OpenStack, address: Resource) -> list[Resource]:
    """Only an address with a router and no port forwards. Its own copy of the list lacks ranges and descriptions."""
    if address.get("port_id") or not address.get("router_id") or address.get("port_forwardings") == []:
        return []
    rows = cloud.where(rest_kind(cloud, KIND).listing(cloud, {"floatingip_id": address["id"]}))
    return [row | {"floating_ip": address} for row in rows]


def of_project(cloud: OpenStack) -> list[Resource]:
    return [one for address in floating_ips(cloud) for one in of_address(cloud, address)]


def into(cloud: OpenStack, ports: Iterable[Resource]) -> list[Resource]:
    ids = {port["id"] for port in ports}
    return [one for one in cloud.derived(of_project) if one["internal_port_id"] in ids] if ids else []


def _words(forwarding: Resource) -> str:
    outer = forwarding.get("external_port") or forwarding["external_port_range"]
    address = forwarding["floating_ip"]["floating_ip_address"]
    return f"{forwarding['protocol']}/{outer} of {address} to {forwarding['internal_ip_address']}"


def in_the_way(forwarding: Resource, subject: str = "it", how: str = "") -> Blocker:
    message = f"{subject} forwards {_words(forwarding)}{how}. Remove that port_forwarding first."
    return Blocker(message, frozenset({(KIND, forwarding["id"])}))


def lost_with(cloud: OpenStack, unplugged: Iterable[Resource]) -> Iterator[SideEffect]:
    """Nova deletes the ports that it made, which have no name, and Neutron then deletes their forwardings."""
    for forwarding in into(cloud, (port for port in unplugged if not port.get("name"))):
        yield SideEffect(f"The forwarding of {_words(forwarding)} goes with the interface.")
