# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Gives the virtual IPs up at a moment when they carry no request.

A connection does not move with an address. So new ones are kept waiting for a few seconds, by dropping their first
packet, while the requests under way finish. The clients send that packet again, and it then reaches the next holder.
"""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path

from . import facts, haproxy
from .host import Host, wait_until

_TABLE = "inet plumbline_handover"
_CLEAR = f"table {_TABLE}\ndelete table {_TABLE}\n"
# A connection that was accepted just before the hold needs this long to show as a request.
_SETTLE_SECONDS = 0.5
_CLIENT_SECONDS, _MEMBER_SECONDS, _LAST_SECONDS, _PAUSE_SECONDS = 4, 1, 3, 10
# The kernel then ends the hold by itself, should this module be killed.
_HOLD_SECONDS = 20


def converge(
    host: Host,
    addresses: Sequence[str],
    members: Sequence[str],
    manager: str,
    slow: Sequence[str],
    lasting: Sequence[str],
    timeout: int,
) -> None:
    held = sorted({address.partition("/")[0] for address in facts.addresses(host)}.intersection(addresses))
    if not held or not host.change(f"hand over {', '.join(held)}"):
        return

    main = 0

    def busy() -> set[str]:
        return {one["service"] for one in haproxy.inspect(host)["backends"] if one["sessions"]} - set(lasting)

    def becomes_idle(exempt: Sequence[str], seconds: float) -> bool:
        nonlocal main  # Asked for beforehand, so that no request can begin between the silence and the signal.
        main = int(host.run("systemctl", "show", "--value", "--property=MainPID", "haproxy"))
        _load(host, hold_rules(held, exempt))
        time.sleep(_SETTLE_SECONDS)
        return wait_until(lambda: not busy(), seconds, 0.05)

    def falls_silent() -> bool:
        if busy().intersection(slow):  # Clients would be kept waiting in vain.
            return False
        # The members come last, as their services call each other to finish a client's request.
        if becomes_idle(members, _CLIENT_SECONDS) and becomes_idle((), _MEMBER_SECONDS):
            return True
        _load(host, _CLEAR)
        return False

    try:
        if not wait_until(falls_silent, timeout, _PAUSE_SECONDS):
            host.module.warn(f"The virtual IPs were never idle within {timeout} s, so requests may have been cut off.")
            becomes_idle((), 0)
        # First, so that its clients' idle connections are closed while the addresses are still here.
        _stop_softly(host, main)
        host.run("systemctl", "stop", manager)
    finally:
        _load(host, _CLEAR)


def hold_rules(addresses: Sequence[str], exempt: Sequence[str]) -> str:
    held = ", ".join(f"{IPv4Address(address)} timeout {_HOLD_SECONDS}s" for address in addresses)
    others = "".join(f"ip saddr != {IPv4Address(address)} " for address in exempt)
    return f"""{_CLEAR}table {_TABLE} {{
    set held {{ type ipv4_addr; flags timeout; elements = {{ {held} }}; }}
    chain input {{
        type filter hook input priority filter; policy accept;
        ip daddr @held {others}tcp flags & (syn | ack) == syn drop
    }}
}}
"""


def _stop_softly(host: Host, main: int) -> None:
    """A connection that is kept alive can still bring a request, which systemd's signal would cut off."""
    if main:
        with suppress(ProcessLookupError):
            os.kill(main, signal.SIGUSR1)
            # HAProxy has told systemd that it is stopping, which then sends no signal. A console would keep it running.
            if not wait_until(lambda: not Path(f"/proc/{main}").exists(), _LAST_SECONDS, 0.05):
                os.kill(main, signal.SIGTERM)
    host.run("systemctl", "stop", "haproxy")


def _load(host: Host, rules: str) -> None:
    host.run("nft", "--file", "-", stdin=rules)
