# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whether a server's addresses fit the subnets as the plan leaves them."""

from __future__ import annotations

from collections.abc import Iterator

from ...._engine.errors import quoted
from ...._engine.kind import Proposal
from ...._engine.plan import Action, Blocker
from ...._engine.schema.pending import is_pending
from ...._engine.schema.values import Resource, Values
from ...api.cloud import OpenStack
from ...network import ranges
from .ports import NICS, as_nic, ordered_ports


def blockers(cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
    nics, is_update = proposal.values.get("nics", []), proposal.action is Action.UPDATE
    if is_update and "nics" in proposal.changing:
        ports = {port["id"]: port for port in ordered_ports(cloud, proposal.resource)}
        added, dropped = NICS.pair(nics, NICS.load(map(as_nic, ports.values())))[1:]
        for nic in added:
            yield from unusable_address(cloud, nic)
        networks = {nic.get("network") for nic in added}
        for port in (ports[nic["port_id"]] for nic in dropped if nic["network"] in networks):
            yield from _renumbered(cloud, port)
    elif not is_update:
        for nic in nics:
            yield from unusable_address(cloud, nic)


def unusable_address(cloud: OpenStack, nic: Values) -> Iterator[Blocker]:
    address, network = nic.get("fixed_ip"), nic.get("network")
    yield from ranges.outside(cloud, "nics: fixed_ip", address, network)
    if address and network and not is_pending(address) and ":" in address:
        subnet = next((one for one in ranges.subnets_on(cloud, network, address) if ranges.holds(one, address)), {})
        if (mode := subnet.get("ipv6_address_mode")) in ("slaac", "dhcpv6-stateless"):
            cidr = subnet["cidr"]
            yield Blocker(f"fixed_ip {address} cannot be chosen, as {cidr} gives out its addresses by {mode}.")


def _renumbered(cloud: OpenStack, port: Resource) -> Iterator[Blocker]:
    """A run deletes before it updates, so the old subnet would still hold the interface that is to move."""
    kind = cloud.kinds["subnet"]
    for subnet_id in (one["subnet_id"] for one in port["fixed_ips"] if not kind.lookup(cloud, one["subnet_id"], {})):
        for subnet in kind.lookup(cloud.as_found(), subnet_id, {}):
            yield Blocker(
                f"it cannot leave subnet {quoted(subnet['name'])} in the run that deletes that. "
                "Add the new subnet under another name and move the server first, then remove the old one."
            )
