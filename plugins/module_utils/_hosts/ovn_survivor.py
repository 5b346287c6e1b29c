# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Has OVN's clusters forget lost members, or makes new clusters where too few are left for that."""

from __future__ import annotations

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from . import files, ovn_databases, sql, systemd
from . import schema as schemas
from .host import Host, HostError, wait_until

_FORGET_SECONDS = 120
# It outlasts an interrupted run, until Neutron's database is up and can take the note.
_MISSED_CHANGES = Path("/var/lib/ovn/plumbline-is-stale")


def converge(host: Host, state: str, lost: Sequence[str], address: str | None, database: str | None) -> None:
    if state == "reported":
        _report(host, str(database))
        return
    if state == "reconnected":
        # It would take a cluster whose log is shorter than the former one's for a stale member.
        if systemd.status(host, "ovn-controller").is_active and host.change("let ovn-controller accept a new cluster"):
            host.run("ovn-appctl", "-T10", "-t", "ovn-controller", "sb-cluster-state-reset")
        return
    if state == "alone":
        files.converge(host, files.File(str(_MISSED_CHANGES), ""))
    if state != "forgotten":  # or the role neutron would skip its steps, the repair among them
        files.converge(host, files.File(str(schemas.RECORDS / "python3-neutron"), state="absent"))
    for short, (schema, port) in ovn_databases.DATABASES.items():
        unit, file = f"ovn-ovsdb-server-{short}", ovn_databases.file_of(short)
        if state == "forgotten":
            _forget(host, short, lost)
        elif state == "emptied" and file.exists() and host.change(f"set {file} aside"):
            host.run("systemctl", "stop", unit)
            file.rename(files.aside(file))
        elif state == "alone" and host.change(f"make a new cluster of {schema} from this member's data"):
            host.run("systemctl", "stop", unit)
            data = file.with_suffix(".standalone")
            data.unlink(missing_ok=True)
            host.run("ovsdb-tool", "cluster-to-standalone", str(data), str(file))
            shutil.copy2(file, files.aside(file))
            ovn_databases.create_cluster(host, file, data, f"ssl:{address}:{port}")
            data.unlink()
            systemd.start(host, [systemd.status(host, unit)])


def members_at(status: str, addresses: Sequence[str]) -> list[str]:
    """The ids in the text of cluster/status. A reinstalled host that has tried to join has a second one."""
    members = re.findall(r"(?m)^ +\w+ \((\w+) at \w+:([\d.]+):\d+\)", status)
    if not members:
        raise HostError(f"OVN does not list its members: {status}")
    return [member for member, address in members if address in addresses]


def _report(host: Host, database: str) -> None:
    host.module.no_log_values.update(sql.passwords([database]))
    if _MISSED_CHANGES.exists() and host.change("have Neutron bring OVN in line with its database"):
        sql.column(database, "CREATE TABLE IF NOT EXISTS plumbline_ovn_is_stale (id INT PRIMARY KEY)")
        _MISSED_CHANGES.unlink()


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
