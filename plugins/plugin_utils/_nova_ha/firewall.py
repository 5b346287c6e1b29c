# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Who may connect to each port of a host, in the form of firewall_rules."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .services import BACKEND_PORT_OFFSET, INTERNAL_PORTS

Data = Mapping[str, Any]


def nova_ha_firewall(layout: Data, host: str) -> list[dict[str, Any]]:
    """Hypervisors are admitted by their network, so that adding one changes no other host."""
    controllers = sorted({address for members in layout["members"].values() for address in members.values()})
    rules = list(_of_controller(layout, host, controllers)) if host in layout["members"]["internal"] else []
    if host in layout["hypervisors"]:
        own, internal = layout["address"][host], [layout["networks"]["internal"]]
        rules += [
            _rule("guests' consoles", own, ["5900-6899"], controllers),
            _rule("migrations", own, [16514, INTERNAL_PORTS["migration"], "49152-49215"], internal),
        ]
        if layout["network_backend"] == "ovn":
            rules.append(_rule("tunnels", layout["tunnel"][host], [6081], [layout["networks"]["tunnel"]], "udp"))
    return rules


def _of_controller(layout: Data, host: str, controllers: Sequence[str]) -> Iterator[dict[str, Any]]:
    ours, ports, internal = layout["ours"], layout["ports"], [layout["networks"]["internal"]]
    own = {purpose: members[host] for purpose, members in layout["members"].items()}
    backends = [frontend["port"] + BACKEND_PORT_OFFSET for frontend in layout["frontends"]]
    yield _rule("HAProxy's backends", own["internal"], backends, controllers)
    yield _rule("Corosync", own["internal"], [5405], controllers, "udp")
    if "database" in ours:
        galera = [ports["galera"], ports["galera_health"], 4444, 4567, 4568]
        yield _rule("the database", own["database"], galera, controllers)
    if "queue" in ours:
        yield _rule("the queue", own["internal"], [ports["queue"]], internal)
        yield _rule("the queue's cluster", own["internal"], [4369, 25672, "35672-35682"], controllers)
    if "memcached" in ours:
        yield _rule("the cache", own["memcache"], [ports["memcached"]], controllers)
    if scrapers := layout["metrics"]["from"]:
        yield _rule("metrics", own["internal"], list(layout["metrics"]["ports"].values()), scrapers)
    if "glance" in ours:
        yield _rule("image replicas", own["internal"], [INTERNAL_PORTS["replicas"]], controllers)
    if layout["network_backend"] == "ovn":
        yield _rule("OVN's southbound database", own["internal"], [INTERNAL_PORTS["ovn_sb"]], internal)
        yield _rule("OVN's clusters", own["internal"], [INTERNAL_PORTS["ovn_nb"], 6643, 6644], controllers)


def _rule(
    name: str, address: str, ports: Sequence[int | str], sources: Sequence[str], protocol: str = "tcp"
) -> dict[str, Any]:
    return {"name": name, "address": address, "protocol": protocol, "ports": list(map(str, ports)), "sources": sources}
