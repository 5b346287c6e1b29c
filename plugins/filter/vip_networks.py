# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Lays out the networks of a cluster around its virtual IPs."""

from __future__ import annotations

from ipaddress import IPv4Address, IPv4Network
from itertools import combinations
from typing import Any

from ansible.errors import AnsibleFilterError

from ..module_utils._hosts.addresses import place_virtual_ips
from ..plugin_utils._nova_ha.networks import parse_cidrs, parse_vips
from ..plugin_utils._nova_ha.problems import Problems, on_plain_values

_LONGEST_PREFIX = 28  # room for a gateway, DHCP servers, the virtual IP and the hosts


def vip_networks(networks: Any, vips: Any) -> list[dict[str, Any]]:
    problems = Problems()
    cidrs, addresses = parse_cidrs(networks, problems), parse_vips(vips, problems)
    problems.refuse()
    if not addresses:
        raise AnsibleFilterError("nova_ha_vips needs at least one address.")
    names: dict[IPv4Network, str] = {}
    for purpose in filter(cidrs.get, ("public", "internal", *sorted(cidrs))):
        names.setdefault(cidrs[purpose], purpose)
    for one, other in combinations(names, 2):
        if one.overlaps(other):
            raise AnsibleFilterError(f"The networks {one} and {other} overlap.")
    with problems.collecting():
        placed = place_virtual_ips(addresses, names)
    problems.refuse()
    return [_layout(name, network, placed.get(network)) for network, name in names.items()]


def _layout(name: str, network: IPv4Network, vip: IPv4Address | None) -> dict[str, Any]:
    if network.prefixlen > _LONGEST_PREFIX:
        raise AnsibleFilterError(f"The network {network} is too small. It must be a /{_LONGEST_PREFIX} or larger.")
    first, last = network[2], network[-2]
    if vip and not first <= vip <= last:
        raise AnsibleFilterError(f"The virtual IP {vip} must be from {first} to {last}. The others are reserved.")
    ranges = [(first, vip - 1), (vip + 1, last)] if vip else [(first, last)]
    return {
        "name": name,
        "cidr": str(network),
        "vip": str(vip) if vip else None,
        "allocation_pools": [{"start": str(start), "end": str(end)} for start, end in ranges if start <= end],
    }


class FilterModule:
    def filters(self) -> dict[str, Any]:
        return {"vip_networks": on_plain_values(vip_networks)}
