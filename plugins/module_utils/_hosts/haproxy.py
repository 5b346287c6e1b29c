# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Reads the backends of this host's HAProxy, and drains or restores them."""

from __future__ import annotations

import csv
import socket
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .host import Host, HostError, wait_until

PASSED = ("L4OK", "L6OK", "L7OK")
# How long to wait for another backend, which may only have missed a check.
_PEER_SECONDS = 20
_FORCED_DRAIN = 0x08


class Backend(NamedTuple):
    service: str
    host: str
    status: str
    check: str
    sessions: int
    address: str = ""

    @property
    def passes_check(self) -> bool:
        """A check in progress shows the result before it, after an asterisk, and that does not count."""
        return self.check in PASSED


def inspect(host: Host) -> dict[str, Any]:
    return {"backends": [backend._asdict() for backend in _all_backends()]}


def converge(host: Host, state: str, hosts: Sequence[str], services: Sequence[str], timeout: int) -> None:
    def chosen() -> list[Backend]:
        return choose(_all_backends(), hosts, services)

    if state == "drained":
        if not wait_until(lambda: not left_unserved(_all_backends(), chosen()), _PEER_SECONDS, 0.2):
            unserved = left_unserved(_all_backends(), chosen())
            raise HostError(
                f"No other host than {', '.join(hosts)} serves {', '.join(unserved)}, so it "
                "is not drained. Mend the others, or stop that service there so that the next run starts it anew."
            )
    elif not host.check_mode:
        _await_checks(chosen(), timeout)
    for backend in chosen():
        name, draining = f"{backend.service}/{backend.host}", state == "drained"
        if _is_drained(backend) != draining and host.change(f"{'drain' if draining else 'restore'} {name}"):
            _ask(f"set server {name} state {'drain' if draining else 'ready'}")
    if state == "drained" and not host.check_mode:
        # A console can stay open for hours, so a drain goes on without it.
        wait_until(lambda: not any(backend.sessions for backend in chosen()), timeout, 0.2)


def parse_backends(statistics: str) -> list[Backend]:
    """Without the listeners that end TLS for the host's own services, whose names hold a colon."""
    rows: list[Mapping[str, str]] = list(csv.DictReader(statistics.splitlines()))
    return [
        Backend(
            row["# pxname"],
            row["svname"],
            row["status"],
            row["check_status"],
            int(row["scur"]),
            row.get("addr", "").partition(":")[0],
        )
        for row in rows
        if ":" not in row["# pxname"]
    ]


def choose(backends: Sequence[Backend], hosts: Sequence[str], services: Sequence[str]) -> list[Backend]:
    found = [one for one in backends if one.host in hosts and (not services or one.service in services)]
    for host in hosts:
        if unknown := set(services) - {one.service for one in found if one.host == host}:
            raise HostError(f"{host} is no backend of {', '.join(sorted(unknown))}.")
    return found


def left_unserved(backends: Sequence[Backend], leaving: Sequence[Backend]) -> list[str]:
    """The services that would stop. One with no other backend cannot restart without an outage, so it is not named."""
    going = {(one.service, one.host) for one in leaving}
    staying = [one for one in backends if (one.service, one.host) not in going]
    serving = {one.service for one in leaving if one.status.startswith("UP")}
    return sorted(
        serving & {one.service for one in staying} - {one.service for one in staying if one.status.startswith("UP")}
    )


def _await_checks(backends: Sequence[Backend], timeout: int) -> None:
    waiting = {(one.service, one.host) for one in backends}

    def all_passed() -> bool:
        waiting.difference_update((one.service, one.host) for one in _all_backends() if one.passes_check)
        return not waiting

    if not wait_until(all_passed, timeout, 0.1):
        failing = ", ".join(f"{service} on {host}" for service, host in sorted(waiting))
        raise HostError(f"HAProxy's checks fail for {failing}. Look for the cause in the journal there.")


def _is_drained(backend: Backend) -> bool:
    """The statistics hide this for a backend that is also down."""
    rows = [line.split() for line in _ask(f"show servers state {backend.service}").splitlines()]
    return any(row[3:4] == [backend.host] and int(row[6]) & _FORCED_DRAIN for row in rows)


def _all_backends() -> list[Backend]:
    return parse_backends(_ask("show stat -1 4 -1"))


def _ask(command: str) -> str:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(30)
        try:
            connection.connect("/run/haproxy/admin.sock")
        except OSError as error:
            raise HostError(f"HAProxy does not answer on this host: {error}") from None
        connection.sendall(f"{command}\n".encode())
        return connection.makefile().read()
