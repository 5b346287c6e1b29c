"""Manila with its dummy driver, once with share servers and once without. See shims/lab_manila.py."""

from typing import Any, ClassVar

from ..admin import Admin
from ..configuration import RARE_HEARTBEATS, UNLIMITED, client, common, database, write_ini
from ..layout import BIN, ETC, SHIMS, SHIPPED, url
from ..profiles import Sections
from ..service import Command, Project, Service, config_file, configured
from ..steps import wait_for

VERSION = {"X-OpenStack-Manila-API-Version": "2.88"}
_SHARE_TYPES = {"default": False, "with-servers": True}  # and whether the driver handles share servers
_QUOTAS = ("shares", "gigabytes", "share_networks")


def _back_end(name: str, handles_servers: bool) -> dict[str, object]:
    return {
        "share_driver": "lab_manila_driver.Driver",
        "share_backend_name": name,
        "driver_handles_share_servers": handles_servers,
        "admin_network_config_group": "admin_network",
        "dummy_driver_default_driver_method_delay": 0,
        "dummy_driver_driver_methods_delays": "create_share:0",
    }


class Manila(Service):
    name = "manila"
    ports: ClassVar = {"manila": 24}
    optional = True
    catalog: ClassVar = {"sharev2": "/v2"}
    databases = ("manila",)
    uses = ("neutron",)

    def configure(self) -> None:
        manila: Sections = {
            "DEFAULT": {
                **RARE_HEARTBEATS,
                "api_paste_config": SHIPPED / "manila/api-paste.ini",
                "auth_strategy": "keystone",
                "enabled_share_backends": "plain,servers",
                "default_share_type": "default",
                "periodic_interval": 300,
                "periodic_fuzzy_delay": 0,
            },
            "quota": dict.fromkeys(_QUOTAS, UNLIMITED),
            "plain": _back_end("plain", handles_servers=False),
            "servers": _back_end("servers", handles_servers=True),
            "admin_network": {
                "network_api_class": "manila.network.standalone_network_plugin.StandaloneNetworkPlugin",
                "standalone_network_plugin_gateway": "198.51.100.1",
                "standalone_network_plugin_mask": 24,
            },
            "neutron": client(),
        }
        write_ini(ETC / "manila.conf", common("manila"), database("manila"), manila)

    def setup(self) -> list[Command]:
        return [[*configured("manila-manage", "manila"), "db", "sync"]]

    def processes(self) -> dict[str, Command]:
        return {
            "manila": [*self.api("manila.wsgi.api"), *config_file("manila")],
            "manila-workers": [BIN / "python", SHIMS / "lab_manila.py", *config_file("manila")],
        }

    def can_work(self, admin: Admin) -> bool:
        return len(admin.get("manila", "/v2/scheduler-stats/pools")["pools"]) == len(_SHARE_TYPES)

    def seed(self, admin: Admin) -> None:
        for name, handles_servers in _SHARE_TYPES.items():
            specs = {"driver_handles_share_servers": str(handles_servers), "snapshot_support": "True"}
            admin.ensure("manila", "/v2/types", "share_type", {"name": name, "extra_specs": specs})

    def empty(self, project: Project, admin: Any) -> None:
        for collection in ("snapshots", "shares", "share-networks"):
            _delete_all(project, collection)
        servers = f"/share-servers?project_id={project.id}"  # they hold ports in the project's networks
        wait_for("the share servers to go", lambda: not call_manila(admin, "GET", servers)["share_servers"])


def _delete_all(project: Project, collection: str) -> None:
    def are_gone() -> bool:
        rows = call_manila(project.sdk, "GET", f"/{collection}/detail")[collection.replace("-", "_")]
        for row in (row for row in rows if row.get("status") not in ("creating", "deleting")):
            call_manila(project.sdk, "DELETE", f"/{collection}/{row['id']}")
        return not rows

    wait_for(f"the {collection} of {project.name} to go", are_gone)


def call_manila(sdk: Any, method: str, path: str, **body: Any) -> Any:
    """A request as the connection's user, whose catalog lacks Manila if it logged in before that started."""
    answer = sdk.session.request(f"{url('manila')}/v2{path}", method, json=body or None, headers=VERSION)
    return answer.json() if answer.content else None
