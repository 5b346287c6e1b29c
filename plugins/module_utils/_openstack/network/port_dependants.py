# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The floating IPs and the binding that keep Neutron from changing a port."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..._engine.errors import joined
from ..._engine.kind import Proposal
from ..._engine.plan import Blocker, SideEffect
from ..._engine.schema.values import Resource, Values
from ..api.cloud import OpenStack, path
from ..api.rest import to_api
from . import ranges
from .floating import forwardings
from .floating.addresses import floating_ips
from .floating.assignment import Assignment
from .port_holders import holder_of
from .port_values import FIXED_IPS
from .service import NEUTRON

_FIXED_WHILE_BOUND = ("mac_address", "binding_vnic_type")


def binding_blockers(cloud: OpenStack, update: Proposal) -> Iterator[Blocker]:
    """Only admins see a binding. For others, an ACTIVE port is the one certain sign of it."""
    port, names = update.resource, [name for name in _FIXED_WHILE_BOUND if name in update.changing]
    is_bound = port.get("binding:vif_type", "unbound") not in ("unbound", "binding_failed")
    if names and (is_bound or port["status"] == "ACTIVE"):
        holder = holder_of(port)
        user = "a host" if holder.kind == "port" else holder.described(cloud)
        yield Blocker(
            f"{joined(names)} cannot change while the port is bound to {user}. Detach it first.",
            frozenset({holder, ("server_interface", port["id"])}),
        )


def stranded_addresses(cloud: OpenStack, update: Proposal) -> Iterator[Blocker | SideEffect]:
    """What becomes of each floating IP and port forwarding whose fixed address goes."""
    if "fixed_ips" not in update.changing:
        return
    port, wanted = update.resource, update.values["fixed_ips"]
    leaving = _leaving(port, wanted)
    for forwarding in forwardings.into(cloud, [port]) if leaving else ():
        if forwarding["internal_ip_address"] in leaving:  # Neutron would delete it without a word
            yield forwardings.in_the_way(forwarding, "fixed_ips: a router", ", which is to go")
    for address in _stranded(cloud, port, wanted):
        words = f"IP {address['floating_ip_address']}"
        if _can_follow(cloud, port, wanted):
            yield SideEffect(f"Floating {words} moves to the IPv4 address that the port is left with.")
        else:
            yield Blocker(
                f"fixed_ips: floating {words} leads to {address['fixed_ip_address']}, which is to go. "
                "Move, detach or release it first.",
                frozenset({("floating_ip", address["id"])}),
            )


def move_floating_ips(cloud: OpenStack, port: Resource, wanted: list[Values]) -> list[Values]:
    """The port has the old and the new address while they move, so that a kill leaves none detached.

    Returns the addresses that the port then has.
    """
    current: list[Values] = FIXED_IPS.load(port["fixed_ips"])
    stranded = _stranded(cloud, port, wanted)
    if not stranded or not _can_follow(cloud, port, wanted):
        return current
    if missing := FIXED_IPS.pair(wanted, current).missing:
        body = {"port": {"fixed_ips": to_api(FIXED_IPS, current + missing)}}
        current = FIXED_IPS.load(cloud.put(NEUTRON, path("ports", port["id"]), body)["port"]["fixed_ips"])
    (successor,) = (one["ip_address"] for entry, one in FIXED_IPS.pair(wanted, current).kept if _is_ipv4(cloud, one))
    for address in stranded:
        Assignment(address["floating_ip_address"], fixed_address=successor).obtain(cloud, port["id"], {}, {})
    return current


def _leaving(port: Resource, wanted: list[Values]) -> set[str]:
    return {one["ip_address"] for one in FIXED_IPS.pair(wanted, FIXED_IPS.load(port["fixed_ips"])).extra}


def _stranded(cloud: OpenStack, port: Resource, wanted: list[Values]) -> list[Resource]:
    leaving = _leaving(port, wanted)
    held = floating_ips(cloud, port_id=port["id"]) if leaving else []
    return [address for address in held if address["fixed_ip_address"] in leaving]


def _can_follow(cloud: OpenStack, port: Resource, wanted: list[Values]) -> bool:
    """There must be one address to move to, and that takes one floating IP from each external network."""
    networks = Counter(address["floating_network_id"] for address in floating_ips(cloud, port_id=port["id"]))
    return sum(_is_ipv4(cloud, entry) for entry in wanted) == 1 and max(networks.values()) == 1


def _is_ipv4(cloud: OpenStack, entry: Values) -> bool:
    return ":" not in (entry.get("ip_address") or ranges.subnet_of(cloud, entry["subnet_id"]).get("cidr") or "")
