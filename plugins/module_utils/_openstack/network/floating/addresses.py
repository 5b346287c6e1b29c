# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds the project's floating IPs, and what uses them."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterable, Sequence
from typing import Any

from ...._engine.errors import InvalidInput, joined, quoted
from ...._engine.plan import Blocker, SideEffect
from ...._engine.schema.fields import Note
from ...._engine.schema.references import Link, Ref
from ...._engine.schema.values import Address, Resource
from ...api.cloud import OpenStack
from ...api.rest import RestKind, rest_kind
from ..extensions import lacks, needs
from ..port_holders import Holder, holder_of
from ..router_gateway import gateway_of

ALLOCATED_FOR = "port"  # a mark: the port that an address was allocated for, and is released with
MEANT_FOR = "for"  # a mark: the target of a topology's nameless entry, which is all that tells whose address it is
REUSED_FOR = "reused"  # a mark: the port for which an option took a free address
JOINED_NETWORKS = Note[Sequence[str | None]]("joined networks", ())  # on the draft of a router, which has no ports yet
ROUTING_KINDS = ("router", "router_interface")  # a floating IP can lead only where these have made a way
_NETWORK = Ref("network")


def is_address(text: str) -> bool:
    try:
        return bool(Address().parse(text))
    except InvalidInput:
        return False


def floating_kind(cloud: OpenStack) -> RestKind:
    return rest_kind(cloud, "floating_ip")


def require_floating_ips(cloud: OpenStack) -> None:
    if lacks(cloud, "router"):
        raise InvalidInput(needs("a floating IP", "router"))


def floating_ips(cloud: OpenStack, **filters: Any) -> list[Resource]:
    return cloud.where(floating_kind(cloud).listing(cloud), **filters)


def address_of(cloud: OpenStack, port_id: str, wanted: str = "") -> Resource | None:
    """The port's floating IP. Of several, the wanted one, or else the oldest."""
    held = sorted(floating_ips(cloud, port_id=port_id), key=lambda address: address.get("created_at", ""))
    return next((address for address in held if is_wanted(address, wanted)), next(iter(held), None))


def addresses_of(cloud: OpenStack, ports: Sequence[Resource]) -> tuple[list[str], list[str]]:
    """The public addresses of these ports, which are floating or else globally routed, and their other ones."""
    fixed = [one["ip_address"] for port in ports for one in port["fixed_ips"]]
    floating = [one["floating_ip_address"] for port in ports for one in floating_ips(cloud, port_id=port["id"])]
    is_global = {address: ipaddress.ip_address(address).is_global for address in fixed}
    return [*floating, *(one for one in fixed if is_global[one])], [one for one in fixed if not is_global[one]]


def is_wanted(address: Resource, wanted: str) -> bool:
    return wanted in (address.get("floating_ip_address"), address.get("floating_network_id"))


def was_assigned(cloud: OpenStack, address: Resource) -> bool:
    """Whether an option of its holder allocated or reused it, and not a `floating_ip` task."""
    return not floating_kind(cloud).marks(address).keys().isdisjoint((ALLOCATED_FOR, REUSED_FOR))


def holder_of_address(cloud: OpenStack, address: Resource) -> Holder | None:
    if port_id := address.get("port_id"):
        ports = rest_kind(cloud, "port")
        found = cloud.where(ports.listing(cloud), id=port_id)
        return holder_of(found[0]) if found else Holder("port", port_id)
    # Without a port, a router means that it forwards single TCP or UDP ports.
    return Holder("router", address["router_id"]) if address.get("router_id") else None


def in_use(cloud: OpenStack, address: Resource, holder: Holder) -> Blocker:
    return Blocker(
        f"floating IP {address['floating_ip_address']} is in use by {holder.described(cloud)}. "
        "Set `allow_move: true` to take it from there.",
        frozenset({holder, ("port", address["port_id"])}),
    )


def detaching(address: Resource) -> SideEffect:
    return SideEffect(f"Floating IP {address['floating_ip_address']} is detached, and stays in the project.")


def default_network(cloud: OpenStack, inner_networks: Iterable[str | None]) -> Link:
    """The external network, for users who name none, for a floating IP that leads into one of these networks."""
    require_floating_ips(cloud)
    networks = cloud.where(rest_kind(cloud, "network").visible(), **{"router:external": True})
    if len(networks) > 1:
        routers, inner = cloud.kinds["router"].everything(cloud), set(filter(None, inner_networks))
        ports = (one for each in inner for one in cloud.where(rest_kind(cloud, "port").listing(cloud), network_id=each))
        devices = {port["device_id"] for port in ports}
        serving = [one for one in routers if one["id"] in devices or not inner.isdisjoint(JOINED_NETWORKS.of(one))]
        preferred = [network for network in networks if network.get("is_default")]
        networks = _reached(networks, serving) or _reached(networks, routers) or preferred or networks
    if len(networks) != 1:
        choices = joined(sorted(quoted(network["name"] or network["id"]) for network in networks)) or "none"
        raise InvalidInput(f"name the external network for the floating IP. This project can use: {choices}.")
    return _NETWORK.link(networks[0])


def _reached(networks: list[Resource], routers: list[Resource]) -> list[Resource]:
    gateways = {gateway_of(router).get("network_id") for router in routers}
    return [network for network in networks if network["id"] in gateways]
