# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Inspects, starts and restarts this host's Galera member."""

from __future__ import annotations

import argparse
import getpass
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import pymysql

NO_HISTORY = "00000000-0000-0000-0000-000000000000"
SYSTEM_DIRECTORIES = {"mysql", "performance_schema", "sys", "lost+found"}


def run(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed: {done.stderr.strip()} See `journalctl -u mariadb`.")
    return done.stdout


def query(statement: str, *values: str) -> list[tuple[Any, ...]]:
    socket = "/run/mysqld/mysqld.sock"
    with pymysql.connect(unix_socket=socket, user=getpass.getuser(), autocommit=True, read_timeout=30) as connection:
        cursor = connection.cursor()
        cursor.execute(statement, values or None)
        return list(cursor.fetchall())


def status() -> dict[str, str]:
    try:
        return {name[len("wsrep_") :]: value for name, value in query("SHOW GLOBAL STATUS LIKE 'wsrep%'")}
    except pymysql.MySQLError as error:
        # Taken for a stopped member, a working one would be stopped.
        if unit("ActiveState") == "active":
            sys.exit(f"MariaDB runs, but does not answer root on its socket: {error}. Mend that, or stop it.")
        return {}


def is_synced() -> bool:
    return status().get("local_state_comment") == "Synced"


def unit(name: str) -> str:
    return run("systemctl", "show", "--value", f"--property={name}", "mariadb").strip()


def data_directory() -> Path:
    found = re.findall(r"^--datadir=(.+)$", run("my_print_defaults", "--mysqld"), re.MULTILINE)
    return Path(found[-1] if found else "/var/lib/mysql")


def report() -> dict[str, Any]:
    now = status()
    if now.get("cluster_status") != "Primary":
        return {"primary": False, "view": None}
    return {
        "primary": True,
        "view": sorted(now["incoming_addresses"].split(",")),
        "history": now["cluster_state_uuid"],
        "seqno": int(now["last_committed"]),
    }


def position(cold: bool) -> dict[str, Any]:
    """In a cold start every member is stopped, so that none can move on after it has told its position."""
    if not cold:
        if (current := report())["primary"]:
            return current
        if (data_directory() / "sst_in_progress").exists() and unit("SubState") == "start":
            return {"primary": False, "history": None, "seqno": -1, "has_data": False}
    stop()
    directory = data_directory()
    if (directory / "sst_in_progress").exists():
        # Half a copy is worth nothing, but shows that there was a cluster.
        return {"primary": False, "history": None, "seqno": -1, "has_data": False, "was_member": True}
    saved = directory / "grastate.dat"
    history, seqno = NO_HISTORY, -1
    if saved.exists():
        found = re.search(r"uuid:\s*(\S+)\s+seqno:\s*(\d+)", saved.read_text())
        found = found or re.search(r"position=([0-9a-f-]{36}):(-?\d+)", run("galera_recovery"))
        if not found:
            sys.exit("galera_recovery did not tell how far this member's data goes.")
        history, seqno = found[1], int(found[2])
    databases = {path.name for path in directory.iterdir() if path.is_dir() and path.name[0] not in ".#"}
    return {
        "primary": False,
        "history": None if history == NO_HISTORY else history,
        "seqno": seqno,
        "has_data": bool(databases - SYSTEM_DIRECTORIES),
    }


def stop() -> None:
    run("systemctl", "daemon-reload")
    starting = unit("ActiveState") == "activating"
    run("systemctl", "stop", "--no-block", "mariadb")
    if starting:
        # While it waits for a cluster, MariaDB ignores a request to stop.
        subprocess.run(["systemctl", "kill", "--signal=KILL", "mariadb"], capture_output=True, check=False)
    run("systemctl", "stop", "mariadb")


def bootstrap() -> None:
    directory = data_directory()
    saved = directory / "grastate.dat"
    if saved.exists():
        saved.write_text(saved.read_text().replace("safe_to_bootstrap: 0", "safe_to_bootstrap: 1"))
    (directory / "gvwstate.dat").unlink(missing_ok=True)
    run("galera_new_cluster")


def join(timeout: int) -> None:
    run("systemctl", "start", "--no-block", "mariadb")
    deadline = time.monotonic() + timeout
    while not (is_synced() and unit("ActiveState") == "active"):
        if time.monotonic() > deadline or unit("ActiveState") == "failed" or int(unit("NRestarts")) > 3:
            sys.exit("This member did not join the cluster:\n" + run("journalctl", "-u", "mariadb", "-n30", "-ocat"))
        time.sleep(0.5)


def restart(size: int, timeout: int) -> None:
    present = int(status().get("cluster_size", 0))
    if present < size:
        sys.exit(f"Only {present} of {size} members are in the cluster, so the restart is left for a later run.")
    stop()
    if size == 1:
        bootstrap()
    join(timeout)


def hand_over(timeout: int) -> None:
    """Name another member as the writer, and give this one's clients time to move."""
    if not is_synced():
        return
    own = query("SELECT @@wsrep_node_address")[0][0]
    others = sorted({entry.rpartition(":")[0] for entry in status()["incoming_addresses"].split(",")} - {own})
    if not others:
        return
    query("UPDATE plumbline.writer SET address = %s WHERE address = %s", others[0], own)
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        time.sleep(min(3, timeout))
        if not query("SELECT 1 FROM information_schema.processlist WHERE host LIKE '%:%'"):
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=("report", "position", "bootstrap", "join", "restart", "hand-over"))
    parser.add_argument("--cold", action="store_true")
    parser.add_argument("--size", type=int)
    parser.add_argument("--timeout", type=int)
    given = parser.parse_args()
    if given.command == "report":
        print(json.dumps(report()))
    elif given.command == "position":
        print(json.dumps(position(given.cold)))
    elif given.command == "bootstrap":
        bootstrap()
    elif given.command == "join":
        join(given.timeout)
    elif given.command == "restart":
        restart(given.size, given.timeout)
    else:
        hand_over(given.timeout)


if __name__ == "__main__":
    main()
