# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Waits until hypervisors are mapped to a cell and report to Nova."""

from __future__ import annotations

from collections.abc import Sequence

from . import sql
from .host import Host, HostError, wait_until

# Evacuations from a hypervisor that was removed, and whose name a newer one has.
_INHERITED_EVACUATIONS = (
    "migration_type = 'evacuation' AND status = 'done' AND EXISTS (SELECT 1 FROM services WHERE services.deleted = 0 "
    "AND topic = 'compute' AND host = migrations.source_compute AND services.created_at > migrations.created_at)"
)


def converge(host: Host, names: Sequence[str], api_database: str, cell_database: str, timeout: int) -> None:
    def unmapped() -> list[str]:
        return sorted(set(names) - set(sql.column(api_database, "SELECT host FROM host_mappings")))

    def discover() -> bool:
        host.run("runuser", "--user", "nova", "--", "nova-manage", "cell_v2", "discover_hosts")
        return not unmapped()

    def hosts_with(table: str, condition: str = "TRUE") -> set[str]:
        return set(sql.column(cell_database, f"SELECT host FROM {table} WHERE deleted = 0 AND {condition}"))

    host.module.no_log_values.update(sql.passwords([api_database, cell_database]))
    (now,) = sql.column(cell_database, "SELECT UTC_TIMESTAMP()")
    if (new := unmapped()) and host.change(f"map {', '.join(new)} to a cell"):
        # Asking the database is cheap, and nova-manage is not. A hypervisor in another cell does not show here.
        wait_until(lambda: set(new) <= hosts_with("compute_nodes"), min(timeout, 60))
        if not wait_until(discover, timeout, pause=5):
            raise HostError(f"Nova does not know {', '.join(unmapped())}. See `journalctl -u nova-compute` there.")
    _close_inherited_evacuations(host, cell_database)

    def silent() -> list[str]:
        # nova-compute tells systemd that it is ready before it has reached anything.
        condition = f"topic = 'compute' AND (last_seen_up IS NULL OR last_seen_up < '{now}')"
        return sorted(hosts_with("services", condition).intersection(names))

    if not host.check_mode and not wait_until(lambda: not silent(), timeout, pause=1):
        raise HostError(
            f"{', '.join(silent())} does not report to Nova. See `journalctl -u nova-compute` there. A host that was "
            "reinstalled needs plumbline.cloud.nova_controller_replace, and needs it again after a forced start."
        )


def _close_inherited_evacuations(host: Host, cell_database: str) -> None:
    """At each start, nova-compute destroys any guest that was evacuated from its host name, and closes the record.

    At its first start it has no compute node yet, and leaves the record open. Its second start would then take a guest
    that has migrated back for a leftover, and delete it with its disks.
    """
    names = sql.column(cell_database, f"SELECT DISTINCT source_compute FROM migrations WHERE {_INHERITED_EVACUATIONS}")
    if names and host.change(f"close the evacuations from the former {', '.join(sorted(names))}"):
        sql.column(cell_database, f"UPDATE migrations SET status = 'completed' WHERE {_INHERITED_EVACUATIONS}")
