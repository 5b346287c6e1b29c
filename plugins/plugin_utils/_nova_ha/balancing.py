# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks the services of the role virtual_ip, whose values go into HAProxy's configuration."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from ipaddress import IPv4Address
from typing import Any

from .problems import Problems
from .services import BACKEND_PORT_OFFSET

_NAME = r"[A-Za-z0-9_.-]+"
_TEXTS = {"name": _NAME, "check_path": r"/[A-Za-z0-9_.~/?=&-]*", "check_status": r"\d{3}([,-]\d{3})*"}
_DEFAULTS: dict[str, Any] = {
    "active_backup": False,
    "backend_limits": {},
    "buffer_requests": False,
    "check": "http",
    "check_path": "/",
    "check_seconds": 1,
    "check_status": "200-399",
    "retry_errors": False,
    "timeout": 120,
}


def balanced_services(
    services: Sequence[Mapping[str, Any]], addresses: Sequence[str], members: Mapping[str, str], tls: bool = False
) -> list[dict[str, Any]]:
    """The services with their defaults. With `tls`, one whose backends are the members gets a `tls_port`."""
    problems, claimed, completed = Problems(), set[str](), []
    if not addresses:
        problems.add("virtual_ip_addresses needs at least one address.")
    for given in services:
        implied: dict[str, Any] = {"addresses": addresses, "backends": members, "backend_port": given["port"]}
        service = _DEFAULTS | implied | {key: value for key, value in given.items() if value not in (None, [], {})}
        has_tls = tls and not given.get("backends")
        service["tls_port"] = int(service["backend_port"]) + BACKEND_PORT_OFFSET if has_tls else None
        _check(service, addresses, problems)
        claims = {service["name"], *(f"{address}:{service['port']}" for address in service["addresses"])}
        if claims & claimed:
            problems.add(f"Two of virtual_ip_services share {min(claims & claimed)}.")
        claimed |= claims
        completed.append(service)
    problems.refuse()
    return completed


def _check(service: Mapping[str, Any], addresses: Sequence[str], problems: Problems) -> None:
    where = f"The service {service['name']}"
    for option, pattern in _TEXTS.items():
        if not re.fullmatch(pattern, str(service[option])):
            problems.add(f"{where} needs a {option} that matches {pattern}.")
    for option, room in {"port": 0, "backend_port": BACKEND_PORT_OFFSET if service["tls_port"] else 0}.items():
        if not 0 < int(service[option]) < 65536 - room:
            problems.add(f"{where} needs a {option} from 1 to {65535 - room}.")
    if unknown := set(service["addresses"]) - set(addresses):
        problems.add(f"{where} listens on {', '.join(sorted(unknown))}, which virtual_ip_addresses lacks.")
    for name, limit in service["backend_limits"].items():
        if name not in service["backends"] or not re.fullmatch(r"[1-9][0-9]*", str(limit)):
            problems.add(f"{where} needs backend_limits that map its backends to numbers above 0, not {name}: {limit}.")
    for name, address in service["backends"].items():
        try:
            IPv4Address(str(address) if re.fullmatch(_NAME, name) else "")
        except ValueError:
            problems.add(f"{where} needs backends that map host names to IPv4 addresses, not {name}: {address}.")
