# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Inspects, starts and restarts this host's RabbitMQ member."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import files, systemd
from .host import Host, HostError, wait_until

_UNIT = "rabbitmq-server"
_PORT_MAPPER = "epmd.socket"
_COOKIE = Path("/var/lib/rabbitmq/.erlang.cookie")
_ENVIRONMENT = Path("/etc/rabbitmq/rabbitmq-env.conf")
# A running member keeps the peers that it started with, and pauses when all of those are down. After one of three has
# been replaced under another address, the restart of the second would pause the third. This gives it the present ones.
_UPDATE_PEERS = (
    "Members = rabbit_nodes:list_members(), Setting = [rabbit, cluster_partition_handling], "
    "[rpc:call(Node, application, set_env, Setting ++ [{pause_if_all_down, Members -- [Node], Recovery}]) "
    "|| Node <- Members, "
    "{ok, {pause_if_all_down, Peers, Recovery}} <- [rpc:call(Node, application, get_env, Setting)], "
    "(Peers -- Members) =/= []]."
)


def converge(
    host: Host, state: str, cookie: str | None, encrypted: bool, nodes: Sequence[str], watched: Sequence[str]
) -> dict[str, Any]:
    if state == "compatible":
        _make_compatible(host, str(cookie), encrypted)
        return {}
    unit = systemd.status(host, _UNIT)
    systemd.enable(host, [unit, systemd.status(host, _PORT_MAPPER)])
    if state == "restarted" and host.change("restart RabbitMQ"):
        if len(nodes) > 1:
            await_nodes(host, nodes)
            host.run("rabbitmqctl", "eval", _UPDATE_PEERS)
            host.run("rabbitmq-upgrade", "await_online_quorum_plus_one", "--timeout=300")
        _start(host)
    elif not unit.is_active and host.change("start RabbitMQ"):
        _start(host)
    return {"running": unit.is_active or not host.check_mode, "stale": _is_stale(host, watched)}


def inspect(host: Host) -> dict[str, Any]:
    found = json.loads(host.run("rabbitmqctl", "cluster_status", "--formatter=json"))
    return {
        "cluster": {
            "nodes": sorted(found["disk_nodes"]),
            "running": sorted(found["running_nodes"]),
            "alarms": found["alarms"],
            "partitions": found["partitions"],
        }
    }


def await_nodes(host: Host, nodes: Sequence[str]) -> None:
    def missing() -> list[str]:
        return sorted(set(nodes) - set(inspect(host)["cluster"]["running"]))

    if nodes and not wait_until(lambda: not missing(), 120, pause=2):
        raise HostError(f"{', '.join(missing())} is not running in this member's cluster.")


def _make_compatible(host: Host, cookie: str, encrypted: bool) -> None:
    """Members cannot talk if they differ in either, so all stop while they still have the former settings."""
    was_encrypted = _ENVIRONMENT.exists() and "inet_tls" in _ENVIRONMENT.read_text()
    differs = was_encrypted != encrypted or not _COOKIE.exists() or _COOKIE.read_text() != cookie
    if differs and systemd.status(host, _UNIT).state != "inactive" and host.change("stop RabbitMQ"):
        host.run("systemctl", "stop", _UNIT)
    files.converge(host, files.File(str(_COOKIE), cookie, owner="rabbitmq", group="rabbitmq", mode="400", secret=True))


def _start(host: Host) -> None:
    # The port mapper takes up its addresses only while no node is registered with it.
    host.run("systemctl", "stop", _UNIT)
    host.run("systemctl", "stop", _PORT_MAPPER)
    systemd.start(host, [systemd.status(host, name) for name in (_PORT_MAPPER, _UNIT)])


def _is_stale(host: Host, watched: Sequence[str]) -> bool:
    unit = systemd.status(host, _UNIT)
    return unit.is_active and unit.is_older_than(watched)
