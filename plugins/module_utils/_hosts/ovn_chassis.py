# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Makes this host's Open vSwitch a chassis of OVN, with a bridge for each provider network."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .host import Host, HostError

_SOCKET = Path("/run/openvswitch/db.sock")
# The master of each interface that the kernel's datapath has.
_DATAPATH = "ovs-system"
# Nova and the metadata agent plug their ports through it.
_MANAGER = "ptcp:6640:127.0.0.1"


def converge(
    host: Host, settings: Mapping[str, Any], providers: Mapping[str, str | None], datapath: str, tls_directory: str
) -> None:
    plugged = {network: interface for network, interface in providers.items() if interface}
    is_running = _SOCKET.exists()
    bridges = _ask(host, "list-br").split() if is_running else []
    check_providers(plugged, bridges, json.loads(host.run("ip", "-json", "address")))
    if not is_running and host.check_mode:
        host.change("set up the chassis")
        return
    mappings = {
        network: interface if interface in bridges else _bridge(host, f"br-{network}", interface, datapath, bridges)
        for network, interface in sorted(plugged.items())
    }
    if _MANAGER not in (managers := _ask(host, "get-manager").split()) and host.change(f"listen at {_MANAGER}"):
        _ask(host, "set-manager", *managers, _MANAGER)
    tls = [f"{tls_directory}/{name}" for name in ("host.key", "host.pem", "ca.pem")]
    if re.findall(r": (/.*)", _ask(host, "get-ssl")) != tls and host.change(f"use the certificate in {tls_directory}"):
        _ask(host, "set-ssl", *tls)
    own = {
        "ovn-bridge-datapath-type": datapath,
        "ovn-bridge-mappings": ",".join(f"{network}:{bridge}" for network, bridge in mappings.items()),
    }
    _set_external_ids(host, {name: str(value) for name, value in {**settings, **own}.items()})


def check_providers(providers: Mapping[str, str], bridges: list[str], links: Sequence[Mapping[str, Any]]) -> None:
    """`links` is the output of `ip -json address`."""
    if len(set(providers.values())) < len(providers):
        raise HostError("Two provider networks have the same interface.")
    for network, interface in providers.items():
        if interface in bridges:
            continue
        if not (link := next((link for link in links if link["ifname"] == interface), None)):
            raise HostError(f"The provider network {network} needs the interface {interface}, which this host lacks.")
        if (master := link.get("master", _DATAPATH)) != _DATAPATH:
            raise HostError(f"{interface} is a port of {master}, so the provider network {network} cannot have it.")
        if held := [one["local"] for one in link["addr_info"] if _is_configured(one)]:
            raise HostError(
                f"{interface} has the address {held[0]}, which would stop working on the provider network {network}. "
                "Name an interface without addresses, or an Open vSwitch bridge that you have made."
            )


def _is_configured(address: Mapping[str, Any]) -> bool:
    """Not one of those that the kernel gives any link that is up, or that hears an IPv6 router."""
    is_automatic = address["scope"] == "link" or address.get("mngtmpaddr") or address.get("temporary")
    return address["family"] == "inet" or not is_automatic


def _bridge(host: Host, bridge: str, interface: str, datapath: str, bridges: list[str]) -> str:
    if bridge not in bridges and host.change(f"add the bridge {bridge}"):
        _ask(host, "add-br", bridge, "--", "set", "bridge", bridge, f"datapath_type={datapath}")
    ports = _ask(host, "list-ports", bridge).split() if bridge in bridges else []
    # Two links to one network would make a loop. OVN's own ports start with patch-.
    for port in (port for port in ports if port != interface and not port.startswith("patch-")):
        if host.change(f"take {port} out of {bridge}"):
            _ask(host, "del-port", bridge, port)
    if interface not in ports and host.change(f"plug {interface} into {bridge}"):
        _ask(host, "add-port", bridge, interface)
    # ovs-vsctl succeeds even if the switch cannot open the interface.
    if not host.check_mode and (
        error := _ask(host, "--bare", "--columns=error", "list", "Interface", interface).strip()
    ):
        raise HostError(f"Open vSwitch cannot use {interface}: {error}")
    return bridge


def _set_external_ids(host: Host, wanted: Mapping[str, str]) -> None:
    listed = json.loads(_ask(host, "--format=json", "--columns=external_ids", "list", "Open_vSwitch"))
    found, assignments = dict(listed["data"][0][0][1]), []
    for name, value in wanted.items():
        if found.get(name, "") != value and host.change(f"set {name} to {value!r}, from {found.get(name, '')!r}"):
            assignments.append(f"external_ids:{name}={json.dumps(value)}")
    if assignments:
        _ask(host, "set", "Open_vSwitch", ".", *assignments)


def _ask(host: Host, *arguments: str) -> str:
    return host.run("ovs-vsctl", "--timeout=60", *arguments)
