# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Places virtual IPs and a host's own addresses in their networks."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from ipaddress import IPv4Address, IPv4Interface, IPv4Network

from .host import HostError


def place_virtual_ips(vips: Iterable[IPv4Address], networks: Iterable[IPv4Network]) -> dict[IPv4Network, IPv4Address]:
    """The virtual IP of each network that has one."""
    inside: dict[IPv4Network, list[IPv4Address]] = {network: [] for network in networks}
    for vip in vips:
        if not (homes := [network for network in inside if vip in network]):
            raise HostError(f"The virtual IP {vip} is in none of {', '.join(map(str, inside))}.")
        for network in homes:
            if vip in (network.network_address, network.broadcast_address):
                raise HostError(f"The virtual IP {vip} is the network or broadcast address of {network}.")
            inside[network].append(vip)
    for network, found in inside.items():
        if len(found) > 1:
            raise HostError(f"The network {network} has {len(found)} virtual IPs. Keep one.")
    return {network: found[0] for network, found in inside.items() if found}


def own_address(host: str, held: Collection[str], network: IPv4Network, vips: Collection[IPv4Address]) -> IPv4Interface:
    """A host's first address in the network. A virtual IP that it holds just now does not count."""
    inside = [address for address in map(IPv4Interface, held) if address.ip in network]
    if own := [address for address in inside if address.ip not in vips]:
        return own[0]
    check_not_virtual(host, [str(address.ip) for address in inside], vips)
    raise HostError(f"{host} has no address in {network}. It has {', '.join(held) or 'none'}.")


def check_not_virtual(host: str, own: Collection[str], vips: Iterable[IPv4Address]) -> None:
    """Refuses a virtual IP that is among the host's own addresses."""
    if taken := [vip for vip in vips if str(vip) in own]:
        raise HostError(f"The virtual IP {taken[0]} is {host}'s own address. Choose a free one.")
