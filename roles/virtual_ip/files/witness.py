# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Tells the manager of the virtual IPs whether this host is unfit to hold them.

A host has lost a network if it reaches fewer than half of the members there, itself included. It is unfit if its
HAProxy does not answer, if it has lost the members' network, or if it has lost more of the other networks than a peer
has. A host that is cut off learns that before it has missed enough adverts to claim the addresses.

It also tells HAProxy of a peer that falls silent, which its checks would take several seconds to find.
"""

from __future__ import annotations

import argparse
import socket
import struct
import subprocess
import threading
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

# Silence is counted in rounds, so a witness that was kept waiting for a processor does not take that for silence.
ROUND_SECONDS, SILENT_ROUNDS = 0.15, 5
# When a network fails as a whole, the peers' reports of it come up to two rounds after this host's own.
OUTDONE_ROUNDS = 4
# The header of an ICMP echo. In place of the sequence number is the report: how many networks the sender has lost.
ECHO = struct.Struct("!BBHHH")
ECHO_REQUEST, ECHO_REPLY, IDENTIFIER = 8, 0, 0x706C
CANNOT_SERVE = 0xFFFF
# Pacemaker forgets the attribute when it restarts.
REPEAT_SECONDS = 10


def reaches_enough(peers: Collection[str], heard: Collection[str]) -> bool:
    """Half is enough, so that one of two members can go on alone."""
    return 2 * (1 + sum(peer in heard for peer in peers)) >= 1 + len(peers)


def is_outdone(lost: int, reports: Iterable[int]) -> bool:
    """Whether a peer has lost fewer networks. If all have lost one, giving the addresses up would help nobody."""
    return any(report < lost for report in reports)


class Pings:
    """The peers' kernels answer, however busy their hosts are. Each ping carries its sender's report."""

    def __init__(self, peers: Iterable[str]) -> None:
        self._silence = dict.fromkeys(peers, SILENT_ROUNDS)
        self._reports: dict[str, tuple[int, int]] = {}
        self._rounds = 0
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_RAW, socket.IPPROTO_ICMP)
        self._socket.setblocking(False)

    def round(self, report: int) -> set[str]:
        """Return the peers that have answered lately."""
        self._rounds += 1
        total = (ECHO_REQUEST << 8) + IDENTIFIER + report
        checksum = ~((total & 0xFFFF) + (total >> 16)) & 0xFFFF
        for peer in self._silence:
            self._silence[peer] += 1
            with suppress(OSError):  # as without a route
                self._socket.sendto(ECHO.pack(ECHO_REQUEST, 0, checksum, IDENTIFIER, report), (peer, 0))
        time.sleep(ROUND_SECONDS)
        with suppress(OSError):  # until nothing is left to read
            while True:
                packet, (sender, _port) = self._socket.recvfrom(128)
                if sender in self._silence and len(message := packet[(packet[0] & 0x0F) * 4 :]) == ECHO.size:
                    self._note(sender, message)
        return {peer for peer, rounds in self._silence.items() if rounds < SILENT_ROUNDS}

    def reports(self, peers: Iterable[str]) -> list[int]:
        """Those that are recent."""
        found = (self._reports[peer] for peer in peers if peer in self._reports)
        return [report for report, heard in found if self._rounds - heard < SILENT_ROUNDS]

    def _note(self, sender: str, message: bytes) -> None:
        kind, _code, _checksum, identifier, report = ECHO.unpack(message)
        if (kind, identifier) == (ECHO_REPLY, IDENTIFIER):
            self._silence[sender] = 0
        elif (kind, identifier) == (ECHO_REQUEST, IDENTIFIER):
            self._reports[sender] = report, self._rounds


class HAProxy(threading.Thread):
    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.answers = False

    def run(self) -> None:
        failures = 0
        while True:
            failures = 0 if " 200 " in ask_haproxy("health", "GET / HTTP/1.0\r\n\r\n") else failures + 1
            self.answers = failures == 0 or (self.answers and failures < 3)
            time.sleep(0.5)


def ask_haproxy(listener: str, request: str) -> str:
    with suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(2)
        connection.connect(f"/run/haproxy/{listener}.sock")
        connection.sendall(request.encode())
        return connection.makefile().read()
    return ""


def backends_at(addresses: Collection[str], states: str) -> list[str]:
    """`states` is the answer to `show servers state`."""
    rows = (line.split() for line in states.splitlines())
    return [f"{row[1]}/{row[3]}" for row in rows if len(row) > 4 and row[4] in addresses]


def mark_down(addresses: Collection[str]) -> None:
    """The next check that passes puts a backend back."""
    for backend in backends_at(addresses, ask_haproxy("admin", "show servers state\n")):
        ask_haproxy("admin", f"set server {backend} health down\n")


def write(file: Path, line: str) -> None:
    draft = file.with_suffix(".draft")
    draft.write_text(f"{line}\n")
    draft.replace(file)


def tell(verdict: Path, manager: str, is_unfit: bool) -> None:
    write(verdict, f"{is_unfit:d}")
    if manager == "pacemaker":
        with suppress(subprocess.TimeoutExpired):
            command = ["attrd_updater", "--name=virtual-ip-unfit", f"--update={is_unfit:d}"]
            subprocess.run(command, capture_output=True, timeout=2, check=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdict", type=Path, required=True, help="The file that holds 1 while the host is unfit.")
    parser.add_argument("--status", type=Path, required=True, help="The file that holds `Fit`, or names the faults.")
    parser.add_argument("--peers", action="append", required=True, help="The others in a network, the members' first.")
    parser.add_argument("--manager", choices=("keepalived", "pacemaker"), required=True)
    given = parser.parse_args()
    networks = [peers.split(",") if peers else [] for peers in given.peers]
    pings, haproxy = Pings(peer for peers in networks for peer in peers), HAProxy()
    haproxy.start()
    report, rounds_outdone, told, due = CANNOT_SERVE, 0, "", 0.0
    heard: set[str] = set()
    while True:
        heard_before, heard = heard, pings.round(report)
        if silent := heard_before - heard:
            threading.Thread(target=mark_down, args=(silent,), daemon=True).start()
        lost = [peers for peers in networks if not reaches_enough(peers, heard)]
        report = len(lost) if haproxy.answers and networks[0] not in lost else CANNOT_SERVE
        rounds_outdone = rounds_outdone + 1 if is_outdone(report, pings.reports(networks[0])) else 0
        is_unfit = report == CANNOT_SERVE or rounds_outdone >= OUTDONE_ROUNDS
        faults = [f"too few of {', '.join(peers)} answer a ping" for peers in lost]
        faults += [] if haproxy.answers else ["HAProxy does not answer"]
        status = ("Unfit" if is_unfit else "Fit") + (f": {'; '.join(faults)}" if faults else "")
        if status != told:
            print(status)
        if status != told or time.monotonic() > due:
            tell(given.verdict, given.manager, is_unfit)
            write(given.status, status)
            told, due = status, time.monotonic() + REPEAT_SECONDS


if __name__ == "__main__":
    main()
