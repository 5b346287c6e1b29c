# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Drains or restores one host's backends in the local HAProxy, and prints the ones it changed."""

from __future__ import annotations

import argparse
import csv
import socket
import sys
import time
from collections.abc import Callable

# How long to wait for another backend, which may only have missed a check.
PEER_SECONDS = 20


def ask(command: str) -> str:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(30)
        connection.connect("/run/haproxy/admin.sock")
        connection.sendall(f"{command}\n".encode())
        return connection.makefile().read()


def all_backends() -> list[dict[str, str]]:
    return list(csv.DictReader(ask("show stat -1 4 -1").splitlines()))


def can_be_spared(backend: dict[str, str]) -> bool:
    """A service with one backend cannot be restarted without an outage, so it is not refused."""
    peers = [row for row in all_backends() if row["# pxname"] == backend["# pxname"]]
    serving = [row["svname"] for row in peers if row["status"].startswith("UP")]
    return len(peers) == 1 or serving != [backend["svname"]]


def backends(host: str, services: list[str]) -> dict[str, dict[str, str]]:
    found = {row["# pxname"]: row for row in all_backends() if row["svname"] == host}
    if unknown := set(services) - set(found):
        sys.exit(f"{host} is no backend of {', '.join(sorted(unknown))}.")
    return {service: row for service, row in found.items() if not services or service in services}


def is_drained(service: str, host: str) -> bool:
    """The statistics hide this for a backend that is also down."""
    forced_drain = 0x08
    rows = [line.split() for line in ask(f"show servers state {service}").splitlines()]
    return any(row[3:4] == [host] and int(row[6]) & forced_drain for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("state", choices=("drain", "ready"))
    parser.add_argument("timeout", type=int)
    parser.add_argument("host")
    parser.add_argument("services", nargs="*")
    given = parser.parse_args()

    def still_failing(test: Callable[[dict[str, str]], bool], seconds: int = given.timeout) -> list[str]:
        deadline, waiting = time.monotonic() + seconds, given.services
        while True:
            waiting = [service for service, row in backends(given.host, waiting).items() if not test(row)]
            if not waiting or time.monotonic() >= deadline:
                return waiting
            time.sleep(0.2)

    draining = given.state == "drain"
    if draining and (needed := still_failing(can_be_spared, PEER_SECONDS)):
        sys.exit(
            f"{given.host} is the last host that serves {', '.join(needed)}, so it is not drained. "
            "Mend the others, or stop that service there so that the next run starts it anew."
        )
    # A check in progress shows the result before it, after an asterisk.
    if not draining and (failing := still_failing(lambda row: row["check_status"] in ("L4OK", "L7OK"))):
        sys.exit(f"{given.host} fails the checks of {', '.join(failing)}.")
    for service in backends(given.host, given.services):
        if is_drained(service, given.host) != draining:
            ask(f"set server {service}/{given.host} state {given.state}")
            print(service)
    if draining:
        # A console can stay open for hours, so a drain goes on without it.
        still_failing(lambda row: row["scur"] == "0")


if __name__ == "__main__":
    main()
