# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Refuses a member list that cannot form a cluster, or that would cut a running member off."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from ipaddress import IPv4Address, IPv4Interface
from pathlib import Path
from typing import Any

from . import facts, systemd
from .addresses import check_not_virtual, own_address, place_virtual_ips
from .host import Host, HostError

_OURS = "Managed by the role plumbline.cloud."


def inspect(
    host: Host,
    name: str,
    members: Mapping[str, str],
    variable: str,
    odd: bool,
    identity: Mapping[str, Any] | None,
    virtual_ips: Sequence[str],
) -> dict[str, Any]:
    if problem := problem_in_members(name, members, odd):
        raise HostError(f"{variable} {problem}.")
    held = facts.addresses(host)
    interfaces = {address.partition("/")[0]: interface for address, interface in held.items()}
    if members[name] not in interfaces:
        raise HostError(f"{variable} gives {name} the address {members[name]}, which none of its interfaces has.")
    if identity:
        _check_identity(host, name, **identity)
    return {
        "interface": interfaces[members[name]],
        "virtual_ip_interfaces": interfaces_of(virtual_ips, name, members, held),
    }


def problem_in_members(name: str, members: Mapping[str, str], odd: bool) -> str | None:
    if name not in members:
        return f"lacks this host, {name}"
    if odd and len(members) % 2 == 0:
        return f"has {len(members)} members, but needs an odd number, as half of a cluster is no majority"
    if not all(re.fullmatch(r"[A-Za-z0-9_.-]+", member) for member in members):
        return "needs names made of letters, digits, dots, dashes and underscores"
    for address in members.values():
        try:
            IPv4Address(str(address))
        except ValueError:
            return f"needs IPv4 addresses, not {address}"
    return "gives two members the same address" if len(set(members.values())) < len(members) else None


def interfaces_of(
    virtual_ips: Sequence[str], name: str, members: Mapping[str, str], held: Mapping[str, str]
) -> dict[str, str]:
    parsed = []
    for text in virtual_ips:
        try:
            parsed.append(IPv4Interface(text if "/" in text else ""))
        except ValueError:
            raise HostError(
                f"The virtual IP {text} needs an IPv4 address and a prefix length: 192.0.2.10/24."
            ) from None
    vips = [vip.ip for vip in parsed]
    for member, address in members.items():
        check_not_virtual(member, [address], vips)
    place_virtual_ips(vips, (vip.network for vip in parsed))
    return {
        text: held[str(own_address(name, held, vip.network, vips))]
        for text, vip in zip(virtual_ips, parsed, strict=True)
    }


def _check_identity(host: Host, name: str, unit: str, file: str, lines: Sequence[str]) -> None:
    text = Path(file).read_text() if Path(file).exists() else ""
    moved = [line.strip() for line in lines if line not in text.splitlines()]
    if moved and _OURS in text and systemd.status(host, unit).is_active:
        raise HostError(
            f"{name} would get `{'` and `'.join(moved)}`, which cuts it off from its running cluster. Undo that, or "
            f"stop {unit} on every member first. If {file} was edited by hand, put that line back."
        )
