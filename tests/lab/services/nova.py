"""Nova, with its fake hypervisor on every compute host."""

import shutil
from datetime import datetime, timezone
from functools import partial
from typing import Any, ClassVar

from .. import processes
from ..admin import Admin
from ..configuration import (
    RARE_HEARTBEATS,
    UNLIMITED,
    client,
    common,
    database,
    database_url,
    of_profile,
    service_user,
    write_ini,
)
from ..layout import (
    COMPUTES,
    DEFAULT_ZONE,
    ETC,
    REGION,
    SHIPPED,
    ZONES,
)
from ..profiles import Sections
from ..service import Command, Project, Service, configured, delete_all

_FLAVORS = (
    {"id": "1", "name": "m1.tiny", "ram": 512, "disk": 1, "vcpus": 1},
    {"id": "2", "name": "m1.small", "ram": 2048, "disk": 20, "vcpus": 1},
)
_MANAGE = configured("nova-manage", "nova")


def _has_reported(service: dict[str, Any]) -> bool:
    """Since its process started. Nova gives the time in UTC, without a zone."""
    reported = datetime.fromisoformat(service["updated_at"] or "1970-01-01").replace(tzinfo=timezone.utc)
    return reported.timestamp() > processes.started_at(f"nova-{service['host']}")


class Nova(Service):
    name = "nova"
    ports: ClassVar = {"nova": 3}
    catalog: ClassVar = {"compute": "/v2.1"}
    databases = ("nova_api", "nova_cell0", "nova")
    needs_running = ("placement",)
    uses = ("neutron", "cinder", "glance")
    variables: ClassVar = {"OS_NOVA_CONFIG_FILES": "api-paste.ini;nova.conf"}

    def configure(self) -> None:
        quotas = ("instances", "cores", "ram", "key_pairs", "server_groups", "server_group_members")
        nova: Sections = {
            "DEFAULT": {**RARE_HEARTBEATS, "default_schedule_zone": DEFAULT_ZONE},
            "wsgi": {"api_paste_config": SHIPPED / "nova/api-paste.ini"},
            "placement": client(),
            "neutron": client(),
            "cinder": {**client(), "os_region_name": REGION, "catalog_info": "block-storage::publicURL"},
            "service_user": service_user(),
            "conductor": {"workers": 1},
            "scheduler": {"workers": 1},
            "vnc": {"enabled": False},
            "quota": dict.fromkeys(quotas, UNLIMITED),
        }
        databases = database("nova"), database("nova_api", "api_database")
        write_ini(ETC / "nova.conf", common("nova"), nova, *databases, of_profile("nova"))
        shutil.copy(SHIPPED / "nova/api-paste.ini", ETC)  # The WSGI application looks for it beside nova.conf.
        hypervisor = {
            "compute_driver": "fake.FakeDriverWithoutFakeNodes",
            "vif_plugging_is_fatal": False,
            "vif_plugging_timeout": 0,
            "block_device_allocate_retries_interval": 1,
            "sync_power_state_interval": -1,
            "heal_instance_info_cache_interval": -1,
            "update_resources_interval": 600,
        }
        for host in COMPUTES:
            own = {"DEFAULT": {**hypervisor, "host": host}}
            write_ini(ETC / f"nova-{host}.conf", common(host), nova, own, of_profile("nova"))

    def setup(self) -> list[Command]:
        return [
            [*_MANAGE, "api_db", "sync"],
            [*_MANAGE, "cell_v2", "map_cell0", "--database_connection", database_url("nova_cell0")],
            [*_MANAGE, "db", "sync"],
            [*_MANAGE, "cell_v2", "create_cell", "--name", "cell1"],
        ]

    def processes(self) -> dict[str, Command]:
        return {
            "nova": self.api("nova.wsgi.osapi_compute"),
            "nova-conductor": configured("nova-conductor", "nova"),
            "nova-scheduler": configured("nova-scheduler", "nova"),
            **{f"nova-{host}": configured("nova-compute", f"nova-{host}") for host in COMPUTES},
        }

    def can_work(self, admin: Admin) -> bool:
        if len(admin.get("placement", "/resource_providers")["resource_providers"]) < len(COMPUTES):
            return False
        # Until its first report a hypervisor may count as dead, or still be starting, which fails any server in BUILD.
        headers = {"X-OpenStack-Nova-API-Version": "2.11"}
        services = admin.send("GET", "nova", "/v2.1/os-services", headers=headers).json()["services"]
        return all(_has_reported(one) or one["forced_down"] for one in services if one["host"] in COMPUTES)

    def seed(self, admin: Admin) -> None:
        processes.run(self, [*_MANAGE, "cell_v2", "discover_hosts"])
        for flavor in _FLAVORS:
            admin.ensure("nova", "/v2.1/flavors", "flavor", flavor)
        # The default zone needs an aggregate too: without one the scheduler takes it to mean any host.
        path = "/v2.1/os-aggregates"
        for zone, hosts in ZONES.items():
            aggregate = admin.ensure("nova", path, "aggregate", {"name": zone, "availability_zone": zone})
            for host in hosts:
                if host not in aggregate.get("hosts", ()):
                    admin.send("POST", "nova", f"{path}/{aggregate['id']}/action", json={"add_host": {"host": host}})

    def empty(self, project: Project, admin: Any) -> None:
        compute = project.sdk.compute
        delete_all(lambda: compute.servers(details=False), compute.delete_server)
        if "reclaim_instance_interval" in of_profile("nova").get("DEFAULT", {}):
            # These keep their ports and volumes, and only an admin can list them.
            lingering = {"all_projects": True, "project_id": project.id, "deleted": True, "status": "SOFT_DELETED"}
            delete_all(lambda: admin.compute.servers(**lingering), partial(admin.compute.delete_server, force=True))
        while groups := list(compute.server_groups()):  # Their listing has no link to the next page.
            for group in groups:
                compute.delete_server_group(group)
        delete_all(compute.keypairs, compute.delete_keypair)
