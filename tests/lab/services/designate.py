"""Designate, whose API, central, worker and producer share one process. See shims/lab_designate.py."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from ..configuration import common, database, write_ini
from ..layout import DNS_FAULTS, ETC, SHIPPED, url
from ..profiles import Sections
from ..service import Command, Project, Service, configured
from ..steps import wait_for, write

_CONFIGURATION = ETC / "designate"  # A folder of its own, because Nova has an api-paste.ini too.


class Designate(Service):
    name = "designate"
    ports: ClassVar = {"designate": 11}
    optional = True
    catalog: ClassVar = {"dns": ""}
    databases = ("designate",)
    drivers: ClassVar = {"designate.backend": "lab_designate_backend:NameServer"}
    variables: ClassVar = {"OS_DESIGNATE_CONFIG_DIR": _CONFIGURATION}

    def configure(self) -> None:
        quotas = ("zones", "zone_recordsets", "zone_records", "recordset_records", "api_export_size")
        designate: Sections = {
            "DEFAULT": {"network_api": "fake", **{f"quota_{resource}": 100_000 for resource in quotas}},
            "service:api": {"api_base_uri": url("designate")},
            "service:worker": {"poll_delay": 0, "poll_retry_interval": 0, "poll_max_retries": 1},
            # This task carries every change to the worker. The recovery task stays off, so that ERROR lasts.
            "service:producer": {"enabled_tasks": "increment_serial"},
            "producer_task:increment_serial": {"interval": 1},
            "heartbeat_emitter": {"emitter_type": "noop"},
        }
        schema = database("designate", "storage:sqlalchemy")
        write_ini(_CONFIGURATION / "designate.conf", common("designate"), schema, designate)
        shutil.copy(SHIPPED / "designate/api-paste.ini", _CONFIGURATION)

    def setup(self) -> list[Command]:
        return [[*configured("designate-manage", "designate/designate"), "database", "sync"]]

    def processes(self) -> dict[str, Command]:
        return {"designate": self.api("lab_designate")}

    def empty(self, project: Project, admin: Any) -> None:
        # The project may have logged in before Designate started, so its catalog cannot be relied on.
        session, zones = project.sdk.session, f"{url('designate')}/v2/zones"

        def are_gone() -> bool:
            listed = session.get(zones, params={"limit": "max"}).json()["zones"]
            owned = [zone for zone in listed if zone["project_id"] == project.id]
            for zone in owned:
                # Designate refuses to delete a zone until its subzones are gone.
                has_subzones = any(other["name"].endswith(f".{zone['name']}") for other in owned)
                if zone["action"] != "DELETE" and not has_subzones:
                    session.delete(f"{zones}/{zone['id']}", headers={"X-Designate-Delete-Shares": "true"})
            return not owned

        wait_for(f"the zones of {project.name} to go", are_gone)


@contextmanager
def zone_changes(zone_name: str, *, take: float = 0, fail: bool = False) -> Iterator[None]:
    """Hold each change to this zone in PENDING for some seconds, or end it in ERROR. The zone need not exist yet."""
    order = DNS_FAULTS / f"{zone_name.lower().rstrip('.')}."
    write(order, "fail" if fail else str(take))
    try:
        yield
    finally:
        order.unlink()


def call_designate(sdk: Any, method: str, path: str, **body: Any) -> Any:
    """A request as the connection's user, whose catalog lacks Designate if it logged in before that started."""
    return sdk.session.request(f"{url('designate')}/v2{path}", method, json=body or None).json()
