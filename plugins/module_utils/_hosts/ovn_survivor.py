# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Has OVN's clusters forget lost members, or makes new clusters where too few are left for that."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from . import files, ovn_databases, sql, systemd
from . import schema as schemas
from .host import Host, HostError, wait_until

_FORGET_SECONDS = 120
# It outlasts an interrupted run, until Neutron's database is up and can take the note.
_REBUILD_IS_DUE = Path("/var/lib/ovn/plumbline-is-stale")


def converge(host: Host, state: str, lost: Sequence[str], address: str | None, database: str | None) -> None:
    if state == "reported":
        _report(host, str(database))
        return
    if state == "forgotten":
        for short in ovn_databases.DATABASES:
            _forget(host, short, lost)
        return
    if state == "alone":
        files.converge(host, files.File(str(_REBUILD_IS_DUE), ""))
    # Or the role neutron would skip its steps, the rebuild among them.
    files.converge(host, files.File(str(schemas.RECORDS / "python3-neutron"), state="absent"))
    for short, (schema, port) in ovn_databases.DATABASES.items():
        unit, file = f"ovn-ovsdb-server-{short}", ovn_databases.file_of(short)
        # A survivor may have missed changes, and Neutron's repair would not correct a port that exists.
        if file.exists() and host.change(f"set {file} aside"):
            host.run("systemctl", "stop", unit)
            file.rename(files.aside(file))
        if state == "alone" and host.change(f"make a new, empty cluster of {schema}"):
            ovn_databases.create_cluster(host, short, f"ssl:{address}:{port}")
            systemd.start(host, [systemd.status(host, unit)])


def members_at(status: str, addresses: Sequence[str]) -> list[str]:
    """The ids in the text of cluster/status. A reinstalled host that has tried to join has a second one."""
    members = re.findall(r"(?m)^ +\w+ \((\w+) at \w+:([\d.]+):\d+\)", status)
    if not members:
        raise HostError(f"OVN does not list its members: {status}")
    return [member for member, address in members if address in addresses]


def _report(host: Host, database: str) -> None:
    host.module.no_log_values.update(sql.passwords([database]))
    if _REBUILD_IS_DUE.exists() and host.change("have Neutron rebuild OVN from its database"):
        sql.column(database, f"CREATE TABLE IF NOT EXISTS {ovn_databases.STALE_TABLE} (id INT PRIMARY KEY)")
        _REBUILD_IS_DUE.unlink()


def _forget(host: Host, short: str, lost: Sequence[str]) -> None:
    schema = ovn_databases.DATABASES[short][0]
    ask = ("ovs-appctl", "-T10", "-t", f"/run/ovn/ovn{short}_db.ctl")

    def are_gone() -> bool:
        # The leader removes one at a time, and forgets the request if it loses an election meanwhile.
        left = members_at(host.run(*ask, "cluster/status", schema), lost)
        if left:
            host.attempt(*ask, "cluster/kick", schema, left[0])
        return not left

    is_due = members_at(host.run(*ask, "cluster/status", schema), lost)
    if is_due and host.change(f"forget {', '.join(lost)} in {schema}") and not wait_until(are_gone, _FORGET_SECONDS, 1):
        raise HostError(f"{schema} still counts {', '.join(lost)} in. See `journalctl -u ovn-ovsdb-server-{short}`.")
