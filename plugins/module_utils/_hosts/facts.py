# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Reads what the control plane's layout needs to know of a host."""

from __future__ import annotations

import hashlib
import json
import os
import platform
import re
import time
from pathlib import Path
from typing import Any

from .host import Host, HostError
from .packages import installed

AUTHORITY_FILE = Path("/etc/plumbline/authority.json")
_ROSTER_FILE = Path("/etc/plumbline/controllers.json")
_CREDENTIAL_KEY = Path("/etc/keystone/credential-keys/0")
_OVN_DATABASE = Path("/var/lib/ovn/ovnnb_db.db")
# Where systemd-resolved runs, the first has only its stub on loopback.
_RESOLVER_FILES = (Path("/etc/resolv.conf"), Path("/run/systemd/resolve/resolv.conf"))
_COMPUTE_IDS = (Path("/var/lib/nova/compute_id"), Path("/etc/nova/compute_id"))
_CHASSIS = Path("/etc/openvswitch/system-id.conf")
_TIME_DAEMONS = ["chrony", "ntpsec", "openntpd", "systemd-timesyncd"]
_NEUTRON_AGENTS = ["neutron-openvswitch-agent", "neutron-linuxbridge-agent"]


def gather(host: Host) -> dict[str, Any]:
    release = platform.freedesktop_os_release()
    is_debian = release["ID"] == "debian"
    packages = installed(host, _TIME_DAEMONS + _NEUTRON_AGENTS) if is_debian else set()
    facts = {
        "addresses": addresses(host),
        "distribution": release["ID"].capitalize(),
        "version": release.get("VERSION_ID", ""),
        "nodename": platform.node(),
        "processors": len(os.sched_getaffinity(0)),
        "time": time.time(),
        "is_container": is_debian and not host.attempt("systemd-detect-virt", "--container").code,
        "time_daemons": sorted(packages.intersection(_TIME_DAEMONS)),
        "neutron_agents": sorted(packages.intersection(_NEUTRON_AGENTS)),
        "has_ovn_database": _OVN_DATABASE.exists(),
        "resolvers": _resolvers(),
        "ssh_ports": _ssh_ports(host),
        "authority": _digest(AUTHORITY_FILE),
        "credential_key": _digest(_CREDENTIAL_KEY),
        "roster": _roster(),
        "has_compute_id": any(file.exists() for file in _COMPUTE_IDS),
        "chassis": _CHASSIS.read_text().strip() if _CHASSIS.exists() else None,
    }
    return {"ansible_facts": {"cluster_host": facts}}


def addresses(host: Host) -> dict[str, str]:
    """Each IPv4 address with its prefix length, and its interface."""
    return {
        f"{entry['local']}/{entry['prefixlen']}": link["ifname"]
        for link in json.loads(host.run("ip", "-json", "-4", "address"))
        for entry in link["addr_info"]
        if entry["scope"] != "host"
    }


def _resolvers() -> list[str]:
    text = "\n".join(file.read_text(errors="replace") for file in _RESOLVER_FILES if file.exists())
    return list(dict.fromkeys(re.findall(r"(?m)^nameserver\s+(\S+)", text)))


def _ssh_ports(host: Host) -> list[int]:
    settings = host.attempt("sshd", "-G").output if host.has("sshd") else ""
    return sorted({22, *map(int, re.findall(r"(?m)^(?:port |listenaddress \S+:)(\d+)", settings))})


def _roster() -> Any:
    try:
        return json.loads(_ROSTER_FILE.read_bytes()) if _ROSTER_FILE.exists() else None
    except ValueError as error:
        raise HostError(f"{_ROSTER_FILE} is damaged ({error}). Delete it, and the next run writes it anew.") from None


def _digest(file: Path) -> str | None:
    return hashlib.sha256(file.read_bytes().strip()).hexdigest() if file.exists() else None
