# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds each host's address and the virtual IP in each network."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, ip_address
from typing import Any

from ...module_utils._hosts.addresses import own_address, place_virtual_ips
from .problems import Problems

INTERFACES = ("public", "internal", "admin")
CONTROLLER_PURPOSES = (*INTERFACES, "database", "memcache")
PURPOSES = (*CONTROLLER_PURPOSES, "tunnel")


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
    with problems.collecting():
        placed = place_virtual_ips(vips, (networks[interface] for interface in INTERFACES))
        for network in (networks[interface] for interface in INTERFACES if networks[interface] not in placed):
            problems.add(f"nova_ha_vips needs exactly one address in {network}, and has none.")
    problems.refuse()
    return {interface: placed[networks[interface]] for interface in INTERFACES}


def own_addresses(
    host: str,
    held: Sequence[str],
    networks: Mapping[str, IPv4Network],
    vips: Sequence[IPv4Address],
    problems: Problems,
) -> dict[str, str]:
    addresses = {}
    for purpose, network in networks.items():
        with problems.collecting():
            addresses[purpose] = str(own_address(host, held, network, vips).ip)
    return addresses


def choose_dns_servers(given: Sequence[str], controllers: Mapping[str, Any], problems: Problems) -> list[str]:
    """The unspecified address announces none. Without any of a family, Neutron would announce /etc/resolv.conf."""
    if refused := [text for text in given if not _reachable_resolver(text)]:
        problems.add(f"nova_ha_dns_servers takes IP addresses that a guest can reach, not {refused[0]!r}.")
    servers = [
        found for text in given or controllers[min(controllers)]["resolvers"] if (found := _reachable_resolver(text))
    ]
    families = {server.version for server in servers}
    return [*map(str, servers), *(text for family, text in {4: "0.0.0.0", 6: "::"}.items() if family not in families)]


def _reachable_resolver(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(str(text).strip())
    except ValueError:
        return None
    return None if address.is_loopback or address.is_link_local else address
