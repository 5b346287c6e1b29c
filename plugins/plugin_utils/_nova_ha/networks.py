# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds each host's address and the virtual IP in each network."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from ipaddress import IPv4Address, IPv4Network

from .problems import Problems

INTERFACES = ("public", "internal", "admin")
PURPOSES = (*INTERFACES, "database", "memcache")


def parse_networks(given: Mapping[str, str | None], problems: Problems) -> dict[str, IPv4Network]:
    """A network that is left out is the internal one."""
    problems.unknown_keys("nova_ha_networks", given, PURPOSES)
    named = parse_cidrs(given, problems)
    return {purpose: named.get(purpose, named["internal"]) for purpose in PURPOSES} if "internal" in named else {}


def parse_cidrs(given: object, problems: Problems) -> dict[str, IPv4Network]:
    """The networks that are given, by purpose."""
    if not isinstance(given, Mapping) or not given.get("internal"):
        problems.add("nova_ha_networks needs internal, a network such as 192.0.2.0/24.")
        return {}
    networks = {}
    for purpose in filter(given.get, given):
        try:
            networks[purpose] = IPv4Network(str(given[purpose]).strip())
        except ValueError as error:
            problems.add(f"nova_ha_networks.{purpose} is not an IPv4 network such as 192.0.2.0/24: {error}.")
    return networks


def parse_vips(given: object, problems: Problems) -> list[IPv4Address]:
    vips = []
    for text in given if isinstance(given, list) else str(given or "").replace(",", " ").split():
        try:
            vips.append(IPv4Address(str(text).strip()))
        except ValueError:
            problems.add(f"nova_ha_vips: {text!r} is not an IPv4 address without a prefix length.")
    return list(dict.fromkeys(vips))


def assign_vips(
    vips: Sequence[IPv4Address], networks: Mapping[str, IPv4Network], problems: Problems
) -> dict[str, IPv4Address]:
    """The virtual IP of each endpoint interface."""
    served = ", ".join(f"{interface} {networks[interface]}" for interface in INTERFACES)
    for vip in vips:
        if not any(vip in networks[interface] for interface in INTERFACES):
            problems.add(f"The virtual IP {vip} is outside its network ({served}).")
    assigned = {}
    for interface in INTERFACES:
        network = networks[interface]
        inside = [vip for vip in vips if vip in network]
        if len(inside) != 1:
            problems.add(f"nova_ha_vips needs exactly one address in {network}, and has {len(inside)}.")
        elif inside[0] in (network.network_address, network.broadcast_address):
            problems.add(f"The virtual IP {inside[0]} is the network or broadcast address of {network}.")
        else:
            assigned[interface] = inside[0]
    return assigned


def own_addresses(
    host: str,
    held: Sequence[str],
    networks: Mapping[str, IPv4Network],
    vips: Sequence[IPv4Address],
    problems: Problems,
) -> dict[str, str]:
    """A host's first address in each network. The virtual IP that it may hold just now does not count."""
    addresses = {}
    for purpose, network in networks.items():
        inside = [address for address in map(IPv4Address, held) if address in network]
        own = [address for address in inside if address not in vips]
        if own:
            addresses[purpose] = str(own[0])
        elif inside:
            problems.add(f"The virtual IP {inside[0]} is {host}'s own address. Choose a free one.")
        else:
            problems.add(f"{host} has no address in {network}. It has {', '.join(held) or 'none'}.")
    return addresses
