# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Starts systemd units, and finds those that run with older files.

A handler is lost when a run is interrupted. Comparing a unit's start with the age of its files is not.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from ipaddress import IPv4Address
from pathlib import Path
from typing import Any

from .host import Host, HostError, wait_until

_OWN_UNITS = Path("/etc/systemd/system")
_RELOADS = Path("/run/plumbline/reloads")
_PROPERTIES = "ActiveState,SubState,UnitFileState,ExecMainStartTimestamp,ActiveEnterTimestamp,NRestarts,Triggers"


@dataclass(frozen=True)
class Status:
    name: str
    properties: Mapping[str, str]

    @property
    def state(self) -> str:
        return self.properties["ActiveState"]

    @property
    def is_active(self) -> bool:
        return self.state in ("active", "reloading")

    @property
    def is_enabled(self) -> bool:
        return self.properties["UnitFileState"] in ("enabled", "static")

    def is_older_than(self, files: Iterable[str]) -> bool:
        text = self.properties.get("ExecMainStartTimestamp") or self.properties["ActiveEnterTimestamp"]
        started = datetime.strptime(text, "%a %Y-%m-%d %H:%M:%S.%f UTC").replace(tzinfo=timezone.utc).timestamp()
        read = max(started, _modified(_RELOADS / self.name))
        return any(_modified(Path(file)) > read for file in files)


@dataclass(frozen=True)
class Unit:
    name: str
    files: Sequence[str] = ()
    reloads: bool = False
    check: Sequence[str] | None = None
    ready: Sequence[str] | None = None
    listens_at: str | None = None
    idle: Sequence[str] | None = None


def status(host: Host, name: str) -> Status:
    shown = host.run("systemctl", "show", "--timestamp=us+utc", f"--property={_PROPERTIES}", "--", name)
    return Status(name, dict(line.partition("=")[::2] for line in shown.splitlines()))


def converge(
    host: Host,
    units: Sequence[Mapping[str, Any]],
    state: str,
    absent: Sequence[str],
    refresh: bool,
    timeout: int,
    idle_timeout: int,
) -> dict[str, Any]:
    for name in absent:
        _remove(host, name)
    wanted = [Unit(**unit) for unit in units]
    found = {unit.name: status(host, unit.name) for unit in wanted}
    if state == "stopped":
        _stop(host, [unit for unit in wanted if found[unit.name].state not in ("inactive", "failed")], idle_timeout)
        return {"stale": []}
    enable(host, found.values())
    stopped = [unit for unit in wanted if not found[unit.name].is_active]
    stale = [unit for unit in wanted if unit not in stopped and _is_stale(host, unit, found[unit.name])]
    if stopped and host.change(f"start {_names(stopped)}"):
        start(host, [found[unit.name] for unit in stopped])
    if stale and refresh and host.change(f"restart or reload {_names(stale)}"):
        _refresh(host, stale, idle_timeout)
    if not host.check_mode:
        for unit in stopped + (stale if refresh else []):
            _await_ready(host, unit, timeout)
    return {"stale": [] if refresh else [unit.name for unit in stale]}


def enable(host: Host, units: Iterable[Status]) -> None:
    disabled = [unit.name for unit in units if not unit.is_enabled]
    if disabled and host.change(f"enable {', '.join(disabled)}"):
        host.run("systemctl", "enable", "--", *disabled)


def start(host: Host, units: Sequence[Status]) -> None:
    """In one call, so that the units start side by side."""
    host.run("systemctl", "daemon-reload")
    # A unit that is still starting has read its older files, and a socket cannot start while its service runs.
    in_the_way = [unit.name for unit in units if unit.state == "activating"]
    in_the_way += [
        name for unit in units if unit.name.endswith(".socket") for name in unit.properties["Triggers"].split()
    ]
    if in_the_way:
        host.run("systemctl", "stop", "--", *in_the_way)
    _systemctl(host, "start", [unit.name for unit in units])


def stop_member(host: Host, name: str) -> None:
    """For a cluster's member. While it waits for the others at its start, it ignores a request to stop."""
    is_starting = status(host, name).state == "activating"
    host.run("systemctl", "stop", "--no-block", name)
    if is_starting:
        host.attempt("systemctl", "kill", "--signal=KILL", name)
    host.run("systemctl", "stop", name)


def journal(host: Host, names: Iterable[str]) -> str:
    return host.attempt("journalctl", "--lines=30", "--output=cat", *(f"--unit={name}" for name in names)).output


def has_connections(table: str, listener: str) -> bool:
    """Whether the text of /proc/net/tcp shows an established connection to the local ADDRESS:PORT."""
    address, port = listener.split(":")
    local = f"{int.from_bytes(IPv4Address(address).packed, sys.byteorder):08X}:{int(port):04X}"
    return any(row[1] == local and row[3] == "01" for row in map(str.split, table.splitlines()[1:]))


def _remove(host: Host, name: str) -> None:
    found, file = status(host, name), _OWN_UNITS / f"{name}.service"
    in_use = found.state not in ("inactive", "failed") or found.properties["UnitFileState"] == "enabled"
    if (in_use or file.exists()) and host.change(f"stop and remove {name}"):
        host.run("systemctl", "disable", "--now", "--", name)
        file.unlink(missing_ok=True)


def _stop(host: Host, units: Sequence[Unit], idle_timeout: int) -> None:
    if units and host.change(f"stop {_names(units)}"):
        for unit in units:
            _await_idle(host, unit, idle_timeout)
        _systemctl(host, "stop", [unit.name for unit in units])


def _is_stale(host: Host, unit: Unit, found: Status) -> bool:
    own = [str(_OWN_UNITS / f"{unit.name}.service"), str(_OWN_UNITS / f"{unit.name}.service.d/plumbline.conf")]
    return found.is_older_than([*own, *unit.files]) or bool(unit.check and host.attempt(*unit.check).code)


def _refresh(host: Host, units: Sequence[Unit], idle_timeout: int) -> None:
    for unit in units:
        _await_idle(host, unit, idle_timeout)
    host.run("systemctl", "daemon-reload")
    if restarted := [unit.name for unit in units if not unit.reloads]:
        _systemctl(host, "restart", restarted)
    for unit in (unit for unit in units if unit.reloads):
        _systemctl(host, "reload", [unit.name])
        _RELOADS.mkdir(parents=True, exist_ok=True)
        (_RELOADS / unit.name).touch()


def _systemctl(host: Host, verb: str, names: Sequence[str]) -> None:
    # Twice, as an OpenStack service ends if a single request fails while it starts.
    if host.attempt("systemctl", verb, "--", *names).code and host.attempt("systemctl", verb, "--", *names).code:
        raise HostError(f"Could not {verb} {', '.join(names)}:\n{journal(host, names)}")


def _await_idle(host: Host, unit: Unit, seconds: int) -> None:
    def is_idle() -> bool:
        if unit.listens_at and has_connections(Path("/proc/net/tcp").read_text(), unit.listens_at):
            return False
        return not (unit.idle and host.attempt(*unit.idle).code)

    if not wait_until(is_idle, seconds, 1 if unit.idle else 0.2):
        raise HostError(
            f"{unit.name} still has work under way after {seconds} s, which a restart would cut off. "
            "Run this again later, or stop the unit."
        )


def _await_ready(host: Host, unit: Unit, seconds: int) -> None:
    ready = unit.ready
    if ready and not wait_until(lambda: not host.attempt(*ready).code, seconds):
        raise HostError(f"{unit.name} is not ready after {seconds} s:\n{journal(host, [unit.name])}")


def _modified(file: Path) -> float:
    return file.stat().st_mtime if file.exists() else 0


def _names(units: Iterable[Unit]) -> str:
    return ", ".join(unit.name for unit in units)
