"""Start, watch and stop the lab's processes. Each leads a session of its own, so it outlives the terminal."""

import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .layout import ADDRESS, DATA, LOG, PORTS, RUN
from .service import Command, Service
from .steps import LabError, wait_for, write


class _Process(NamedTuple):
    group: int
    born: str
    resident_bytes: int


def run(service: Service, command: Command) -> None:
    """Run a setup command to its end."""
    if _spawn(f"setup-{service.name}", command, service).wait():
        raise _failure(f"setup-{service.name}", "failed")


def names_of(*services: Service) -> list[str]:
    return [name for service in services for name in service.processes()]


def start(*services: Service) -> None:
    for service in services:
        for name, command in service.processes().items():
            if pid_of(name):
                continue
            pid = _spawn(name, command, service, detached=True).pid
            process = _inspect(pid)
            if not process:
                raise _failure(name, "has exited")
            write(_pid_file(name), f"{pid} {process.born}\n")


def wait_until_up(*names: str) -> None:
    for name in names:
        wait_for(name, partial(_up_while_all_live, name, names))


def require_alive(*names: str) -> None:
    for name in names:
        if not pid_of(name):
            raise _failure(name, "has exited")


def stop(names: Collection[str], grace_seconds: float) -> None:
    groups = {pid for pid in map(pid_of, names) if pid}
    for signal_number, seconds in ((signal.SIGTERM, grace_seconds), (signal.SIGKILL, 10)):
        for group in groups:
            with suppress(ProcessLookupError):
                os.killpg(group, signal_number)
        deadline = time.monotonic() + seconds
        while (groups := groups & {process.group for process in _all()}) and time.monotonic() < deadline:
            time.sleep(0.2)
    for name in names:
        _pid_file(name).unlink(missing_ok=True)


def recorded() -> list[str]:
    return [file.stem for file in RUN.glob("*.pid")]


def started_at(name: str) -> float:
    return _pid_file(name).stat().st_mtime


def pid_of(name: str) -> int | None:
    """The recorded pid, provided that it still belongs to the process that the lab started."""
    try:
        pid, born = _pid_file(name).read_text().split()
    except (OSError, ValueError):
        return None
    process = _inspect(int(pid))
    return int(pid) if process and process.born == born else None


def is_up(name: str) -> bool:
    return bool(pid_of(name)) and (name not in PORTS or is_listening(name))


def is_listening(name: str) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((ADDRESS, PORTS[name])) == 0


def resident_bytes(name: str) -> int:
    leader = pid_of(name)
    return sum(process.resident_bytes for process in _all() if process.group == leader)


def _up_while_all_live(name: str, names: Collection[str]) -> bool:
    require_alive(*names)
    return is_up(name)


def _spawn(name: str, command: Command, service: Service, detached: bool = False) -> subprocess.Popen[bytes]:
    # Neutron elects its first worker through a temporary file, so each start needs an empty folder.
    temporary = RUN / f"tmp-{name}"
    shutil.rmtree(temporary, ignore_errors=True)
    temporary.mkdir()
    with (LOG / f"{name}.log").open("a") as log:
        return subprocess.Popen(
            [str(word) for word in command],
            env={**service.environment(), "TMPDIR": str(temporary)},
            cwd=DATA,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=detached,
        )


def _failure(name: str, what_happened: str) -> LabError:
    log = LOG / f"{name}.log"
    ending = "\n".join(log.read_text(errors="replace").splitlines()[-15:])
    return LabError(f"{name} {what_happened}. The end of {log}:\n{ending}")


def _pid_file(name: str) -> Path:
    return RUN / f"{name}.pid"


def _inspect(pid: int) -> _Process | None:
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    if fields[0] == "Z":
        return None
    return _Process(group=int(fields[2]), born=fields[19], resident_bytes=int(fields[21]) * os.sysconf("SC_PAGESIZE"))


def _all() -> list[_Process]:
    found = (_inspect(int(entry.name)) for entry in Path("/proc").iterdir() if entry.name.isdigit())
    return [process for process in found if process]
