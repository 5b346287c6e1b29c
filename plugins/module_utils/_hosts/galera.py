# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Inspects, stops, starts and restarts this host's Galera member."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import files, sql, systemd
from .host import Host, HostError, wait_until

_UNIT = "mariadb"
_HOLD = "/etc/mysql/plumbline-hold"
_CONFIG = Path("/etc/mysql/mariadb.conf.d/90-plumbline.cnf")
_NO_HISTORY = "00000000-0000-0000-0000-000000000000"
_SYSTEM_DIRECTORIES = {"mysql", "performance_schema", "sys", "lost+found"}
_WITHOUT_DATA = {"primary": False, "history": None, "seqno": -1, "has_data": False}


def inspect(host: Host) -> dict[str, Any]:
    now = _status(host)
    member: dict[str, Any] = {"configured": _CONFIG.exists(), "primary": False, "view": None}
    if now.get("cluster_status") == "Primary":
        member |= {
            "primary": True,
            "view": sorted(now["incoming_addresses"].split(",")),
            "history": now["cluster_state_uuid"],
            "seqno": int(now["last_committed"]),
            "state": now["local_state_comment"],
            "encrypted": "socket.ssl = YES" in sql.local("SELECT @@wsrep_provider_options")[0][0],
        }
    return {"member": member}


def converge(host: Host, state: str, size: int, watched: Sequence[str], timeout: int) -> dict[str, Any]:
    if state in ("held", "stopped"):
        return {"position": _position(host, keep_running=state == "held")}
    files.converge(host, files.File(_HOLD, state="absent"))
    systemd.enable(host, [systemd.status(host, _UNIT)])
    if state == "bootstrapped" and host.change("start a cluster from this member's data"):
        _bootstrap(host)
    elif state == "restarted" and host.change("restart MariaDB"):
        _restart(host, size, timeout)
    elif state == "joined" and not _serves(host) and host.change("join the cluster"):
        _join(host, timeout)
    unit = systemd.status(host, _UNIT)
    return {"stale": unit.is_active and unit.is_older_than(watched)}


def _status(host: Host) -> dict[str, str]:
    try:
        return {name.removeprefix("wsrep_"): value for name, value in sql.local("SHOW GLOBAL STATUS LIKE 'wsrep%'")}
    except HostError as error:
        # Taken for a stopped member, a working one would be stopped.
        if _CONFIG.exists() and systemd.status(host, _UNIT).state == "active":
            raise HostError(f"{error} It is running, so mend that, or stop it.") from None
        return {}


def _serves(host: Host) -> bool:
    is_synced = _status(host).get("local_state_comment") in ("Synced", "Donor/Desynced")
    return is_synced and systemd.status(host, _UNIT).is_active


def _position(host: Host, keep_running: bool) -> dict[str, Any]:
    """How far the member's data goes. It is stopped first, so that it cannot move on after it has told."""
    if keep_running and (member := inspect(host)["member"])["primary"]:
        return dict(member)
    if not host.change("stop MariaDB, and hold it until the members' data has been compared"):
        return {}
    files.converge(host, files.File(_HOLD, ""))
    directory = _data_directory(host)
    is_copying = (directory / "sst_in_progress").exists
    if keep_running and is_copying() and systemd.status(host, _UNIT).properties["SubState"] == "start":
        return _WITHOUT_DATA
    _stop(host)
    if is_copying():
        # Half a copy is worth nothing, but shows that there was a cluster.
        return _WITHOUT_DATA | {"was_member": True}
    history, seqno = _last_transaction(host, directory / "grastate.dat")
    databases = {path.name for path in directory.iterdir() if path.is_dir() and path.name[0] not in ".#"}
    return {"primary": False, "history": history, "seqno": seqno, "has_data": bool(databases - _SYSTEM_DIRECTORIES)}


def _last_transaction(host: Host, saved: Path) -> tuple[str | None, int]:
    if not saved.exists():
        return None, -1
    found = re.search(r"uuid:\s*(\S+)\s+seqno:\s*(\d+)", saved.read_text())
    found = found or re.search(r"position=([0-9a-f-]{36}):(-?\d+)", host.run("galera_recovery"))
    if not found:
        raise HostError("galera_recovery did not tell how far this member's data goes.")
    return None if found[1] == _NO_HISTORY else found[1], int(found[2])


def _data_directory(host: Host) -> Path:
    found = re.findall(r"(?m)^--datadir=(.+)$", host.run("my_print_defaults", "--mysqld"))
    return Path(found[-1] if found else "/var/lib/mysql")


def _stop(host: Host) -> None:
    host.run("systemctl", "daemon-reload")
    systemd.stop_member(host, _UNIT)


def _bootstrap(host: Host) -> None:
    directory = _data_directory(host)
    if (saved := directory / "grastate.dat").exists():
        saved.write_text(saved.read_text().replace("safe_to_bootstrap: 0", "safe_to_bootstrap: 1"))
    (directory / "gvwstate.dat").unlink(missing_ok=True)
    if host.attempt("galera_new_cluster").code:
        raise HostError(f"This member did not start the cluster:\n{systemd.journal(host, [_UNIT])}")


def _join(host: Host, timeout: int) -> None:
    def has_given_up() -> bool:
        unit = systemd.status(host, _UNIT)
        return unit.state == "failed" or int(unit.properties["NRestarts"]) > 3

    host.run("systemctl", "start", "--no-block", _UNIT)
    wait_until(lambda: _serves(host) or has_given_up(), timeout)
    if not _serves(host):
        raise HostError(f"This member did not join the cluster:\n{systemd.journal(host, [_UNIT])}")


def _restart(host: Host, size: int, timeout: int) -> None:
    if (present := int(_status(host).get("cluster_size", 0))) < size:
        raise HostError(f"Only {present} of {size} members are in the cluster, so the restart is left for a later run.")
    _stop(host)
    if size == 1:
        _bootstrap(host)
    _join(host, timeout)
