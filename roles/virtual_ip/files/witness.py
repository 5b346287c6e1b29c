# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Tells the manager of the virtual IPs whether this host is unfit to hold them.

It is unfit if its HAProxy does not answer, or if it reaches fewer than half of the members, itself included, in any
network. A host that is cut off learns that before it has missed enough adverts to claim the addresses.
"""

from __future__ import annotations

import argparse
import os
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
ECHO_REQUEST, ECHO_REPLY = 8, 0
# Pacemaker forgets the attribute when it restarts.
REPEAT_SECONDS = 10


def reaches_enough(peers: Collection[str], heard: Collection[str]) -> bool:
    """Half is enough, so that one of two members can go on alone."""
    return 2 * (1 + sum(peer in heard for peer in peers)) >= 1 + len(peers)


class Pings:
    """The peers' kernels answer, however busy their hosts are."""

    def __init__(self, peers: Iterable[str]) -> None:
        self._silence = dict.fromkeys(peers, SILENT_ROUNDS)
        self._identifier = os.getpid() & 0xFFFF
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_RAW, socket.IPPROTO_ICMP)
        self._socket.setblocking(False)

    def round(self) -> set[str]:
        """Return the peers that have answered lately."""
        total = (ECHO_REQUEST << 8) + self._identifier
        checksum = ~((total & 0xFFFF) + (total >> 16)) & 0xFFFF
        for peer in self._silence:
            self._silence[peer] += 1
            with suppress(OSError):  # as without a route
                self._socket.sendto(struct.pack("!BBHHH", ECHO_REQUEST, 0, checksum, self._identifier, 0), (peer, 0))
        time.sleep(ROUND_SECONDS)
        with suppress(OSError):  # until nothing is left to read
            while True:
                packet, (sender, _port) = self._socket.recvfrom(128)
                message = packet[(packet[0] & 0x0F) * 4 :]
                is_ours = message[:1] == bytes([ECHO_REPLY]) and message[4:6] == self._identifier.to_bytes(2, "big")
                if is_ours and sender in self._silence:
                    self._silence[sender] = 0
        return {peer for peer, rounds in self._silence.items() if rounds < SILENT_ROUNDS}


class HAProxy(threading.Thread):
    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.answers = False

    def run(self) -> None:
        failures = 0
        while True:
            failures = 0 if self._ask() else failures + 1
            self.answers = failures == 0 or (self.answers and failures < 3)
            time.sleep(0.5)

    @staticmethod
    def _ask() -> bool:
        with suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(2)
            connection.connect("/run/haproxy/health.sock")
            connection.sendall(b"GET / HTTP/1.0\r\n\r\n")
            return b" 200 " in connection.recv(1024)
        return False


def tell(verdict: Path, manager: str, is_unfit: bool) -> None:
    draft = verdict.with_suffix(".draft")
    draft.write_text(f"{is_unfit:d}\n")
    draft.replace(verdict)
    if manager == "pacemaker":
        with suppress(subprocess.TimeoutExpired):
            command = ["attrd_updater", "--name=virtual-ip-unfit", f"--update={is_unfit:d}"]
            subprocess.run(command, capture_output=True, timeout=2, check=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verdict", type=Path, required=True, help="The file that holds 1 while the host is unfit.")
    parser.add_argument("--peers", action="append", required=True, help="The other members in one network.")
    parser.add_argument("--manager", choices=("keepalived", "pacemaker"), required=True)
    given = parser.parse_args()
    networks = [peers.split(",") for peers in given.peers if peers]
    pings, haproxy = Pings(peer for peers in networks for peer in peers), HAProxy()
    haproxy.start()
    reported, due = None, 0.0
    while True:
        heard = pings.round()
        faults = [
            f"too few of {', '.join(peers)} answer a ping" for peers in networks if not reaches_enough(peers, heard)
        ]
        faults += [] if haproxy.answers else ["HAProxy does not answer"]
        if faults != reported:
            print(f"Unfit: {'; '.join(faults)}" if faults else "Fit")
        if faults != reported or time.monotonic() > due:
            tell(given.verdict, given.manager, bool(faults))
            reported, due = faults, time.monotonic() + REPEAT_SECONDS


if __name__ == "__main__":
    main()
