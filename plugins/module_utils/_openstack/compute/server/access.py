# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The addresses by which a server is reached, from what Neutron, Nova and clouds.yaml say."""

from __future__ import annotations

import ipaddress
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...._engine.schema.values import Resource, Values
from ...api.cloud import OpenStack
from .ports import fixed_addresses, floating_addresses, is_access

_TYPE, _MAC = "OS-EXT-IPS:type", "OS-EXT-IPS-MAC:mac_addr"


def configured_networks(cloud: OpenStack, flag: str) -> list[str]:
    """The names or ids in the `networks` of clouds.yaml that have this flag, such as `default_interface`."""
    return [entry["name"] for entry in cloud.region.config.get("networks", ()) if entry.get(flag)]


def is_configured(cloud: OpenStack, network_id: str, flag: str) -> bool:
    names = configured_networks(cloud, flag)
    return bool(names) and not {network_id, _network(cloud, network_id).get("name")}.isdisjoint(names)


def _network(cloud: OpenStack, network_id: str) -> Resource:
    return next(iter(cloud.kinds["network"].lookup(cloud, network_id, {})), {})


def _routes_externally(cloud: OpenStack, network_id: str, version: int) -> bool:
    """Where clouds.yaml lists the network, it has the last word."""
    if is_configured(cloud, network_id, "name"):
        return is_configured(cloud, network_id, f"routes_ipv{version}_externally")
    return bool(_network(cloud, network_id).get("router:external"))


class _Candidate(NamedTuple):
    """An address with its merits, the weightiest first."""

    is_flagged: bool = False
    is_on_default_interface: bool = False
    is_named_by_nova: bool = False
    is_floating: bool = False
    is_external: bool = False
    is_global: bool = False
    address: str = ""
    behind: str = ""  # the first fixed address of a floating one's port


def _candidates(cloud: OpenStack, ports: Sequence[Resource], version: int) -> list[_Candidate]:
    found: list[_Candidate] = []
    has_choice = len(ports) > 1  # or else its network need not be read
    for port in ports:
        fixed = [one for one in map(ipaddress.ip_address, fixed_addresses(port)) if one.version == version]
        on_port = _Candidate(
            is_access(port),
            has_choice and is_configured(cloud, port["network_id"], "default_interface"),
            is_external=has_choice and _routes_externally(cloud, port["network_id"], version),
        )
        if fixed and version == 4:
            floating = on_port._replace(is_floating=True, behind=str(fixed[0]))
            found += [floating._replace(address=one) for one in floating_addresses(cloud, port)]
        found += [on_port._replace(is_global=one.is_global, address=str(one)) for one in fixed]
    return found


def _best(candidates: Sequence[_Candidate]) -> _Candidate:
    """Of equals, the first."""
    return max(candidates, key=lambda one: one[:-2], default=_Candidate())


def access_addresses(cloud: OpenStack, server: Resource, ports: Sequence[Resource]) -> dict[str, str]:
    candidates, shown = {version: _candidates(cloud, ports, version) for version in (4, 6)}, {}
    for version, found in candidates.items():
        named = server.get(f"accessIPv{version}")
        by_nova = [_Candidate(is_named_by_nova=True, address=named)] if named else []
        shown[f"access_ipv{version}"] = _best([*found, *by_nova]).address
    best = _best(candidates[4])
    inner = (one.address for one in candidates[4] if not (one.is_floating or one.is_external or one.is_global))
    return shown | {"private_v4": best.behind or (best.address if best.is_flagged else next(inner, best.address))}


def current_addresses(server: Resource, interfaces: Sequence[Values], floating: dict[str, list[str]]) -> dict[str, Any]:
    """Nova's `addresses` as they will be once it has heard from Neutron. `floating` has those of each port's id."""
    known = server.get("addresses") or {}
    labels = {one.get(_MAC): label for label, group in known.items() for one in group}
    addresses: dict[str, Any] = {}
    for interface in interfaces:
        mac = interface["mac_address"]
        for kind, texts in (("fixed", interface["addresses"]), ("floating", floating[interface["port_id"]])):
            for text in texts:
                entry = {"version": ipaddress.ip_address(text).version, "addr": text, _TYPE: kind, _MAC: mac}
                addresses.setdefault(labels.get(mac) or interface["network"], []).append(entry)
    return addresses if interfaces else known
