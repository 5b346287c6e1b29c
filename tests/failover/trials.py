"""The trials: crashing one host, and restarting all of them in turn."""

import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from ..hosts import machine
from ..hosts.commands import HostsError, say, wait_for
from ..hosts.layout import Host
from . import cluster
from .api import Api, ServerState
from .report import Crash, Restart
from .traffic import Traffic

INTERVAL = 0.1
# Longer than clients keep a database connection, so that all are on the writer when it crashes.
SETTLE_SECONDS = 15
LEAD_SECONDS = 3
WATCH_SECONDS = 30
SERVERS, SERVER_INTERVAL = 8, 2


@dataclass(frozen=True)
class Trials:
    api: Api
    hosts: list[Host]
    direct_interval: float

    def crash_each_host(self) -> Iterator[Crash]:
        """The worst case comes first: the holder of the virtual IP is made the writer too."""
        self._await_health()
        (worst,) = filter(self._holds_virtual_ip, self.hosts)
        cluster.make_writer(worst)
        for victim in sorted(self.hosts, key=lambda host: host != worst):
            time.sleep(SETTLE_SECONDS)
            try:
                yield self._crash(victim)
            finally:
                machine.boot(victim)
            self._await_health()
            wait_for("the benchmark's servers to be deleted", self._delete_servers)

    def restart(self, command: str) -> Restart:
        self._await_health()
        say(f"running {command}")
        traffic = Traffic(self.api.lists_servers, INTERVAL)
        with _ending(traffic):
            status = subprocess.call(command, shell=True, stdin=subprocess.DEVNULL, stdout=sys.stderr)
            time.sleep(LEAD_SECONDS)
        return Restart(traffic.sent, traffic.failed, traffic.gap, status)

    def _crash(self, victim: Host) -> Crash:
        held = {"virtual IP": self._holds_virtual_ip(victim), "writer": cluster.is_writer(victim)}
        say(f"crashing {victim.name}")
        balanced = Traffic(self.api.lists_servers, INTERVAL)
        direct = {
            host.name: Traffic(self.api.behind_the_balancer(host).lists_servers, self.direct_interval)
            for host in self.hosts
            if host != victim
        }
        creates = Traffic(self.api.create_server, SERVER_INTERVAL, SERVERS)
        with _ending(balanced, creates, *direct.values()):
            time.sleep(LEAD_SECONDS)
            machine.crash(victim)
            time.sleep(WATCH_SECONDS)
        statuses = self._settled_statuses()
        return Crash(
            host=victim.name,
            held=[role for role, holds in held.items() if holds],
            gap=balanced.gap,
            sent=balanced.sent,
            failed=balanced.failed,
            survivor_gaps={name: traffic.gap for name, traffic in direct.items()},
            servers=Counter(statuses.get(server, "lost") for _moment, server in creates.answers if server),
        )

    def _settled_statuses(self) -> dict[str, str]:
        servers: dict[str, ServerState] = {}

        def settled() -> bool:
            time.sleep(2)
            found = self.api.probe_servers()
            servers.update(found or {})
            return found is not None and all(server.status != "BUILD" for server in found.values())

        with suppress(HostsError):  # A server that is still building is reported as such.
            wait_for("the servers to be built", settled, 90)
        for server in servers.values():
            if server.fault:
                say(f"a server is in {server.status}: {server.fault}")
        return {identifier: server.status for identifier, server in servers.items()}

    def _delete_servers(self) -> bool:
        found = self.api.probe_servers()
        for server in found or ():
            self.api.call("DELETE", f"/servers/{server}")
        time.sleep(2)
        return found == {}

    def _holds_virtual_ip(self, host: Host) -> bool:
        return cluster.holds_address(host, socket.gethostbyname(str(urlsplit(self.api.url).hostname)))

    def _await_health(self) -> None:
        for host in self.hosts:
            self._await_host(host)
        wait_for("the virtual IP to answer", self.api.lists_servers)

    def _await_host(self, host: Host) -> None:
        wait_for(f"the API on {host.name}", self.api.behind_the_balancer(host).lists_servers, 600)
        wait_for(f"{host.name} to rejoin", lambda: cluster.has_rejoined(host, len(self.hosts)), 600)


@contextmanager
def _ending(*streams: Traffic[Any]) -> Iterator[None]:
    try:
        yield
    finally:
        for traffic in streams:
            traffic.stop()
    for traffic in streams:
        traffic.await_answers()
