"""Ironic in one process. Only `fake-hardware` and its fake interfaces are enabled, so nothing talks to a BMC."""

from functools import cache
from typing import Any, ClassVar

import openstack
import yaml

from ..configuration import cloud_entry, common, database, write_ini
from ..layout import DATA, ETC, url
from ..profiles import Sections
from ..service import Command, Project, Service, config_file, configured
from ..steps import wait_for, write

_FAKED = ("bios", "boot", "console", "deploy", "firmware", "inspect", "management", "power", "raid", "rescue", "vendor")
_PERIODIC_TASKS = (
    *("cache_clean_up", "check_allocations", "check_provision_state", "check_rescue_state", "conductor_cleanup"),
    *("node_history_cleanup", "power_failure_recovery", "sync_local_state", "sync_power_state"),
)
VERSION = {"X-OpenStack-Ironic-API-Version": "1.88"}


class Ironic(Service):
    name = "ironic"
    ports: ClassVar = {"ironic": 22}
    optional = True
    catalog: ClassVar = {"baremetal": ""}
    databases = ("ironic",)

    def access(self) -> Sections:
        """By default, deploy templates take a system-scoped token, and the suites log in to a project."""
        policy = ETC / "ironic-policy.yaml"
        rules = {f"baremetal:deploy_template:{verb}": "role:admin" for verb in ("get", "create", "update", "delete")}
        write(policy, yaml.safe_dump(rules))
        return {"oslo_policy": {"policy_file": policy}}

    def configure(self) -> None:
        ironic: Sections = {
            "DEFAULT": {
                "rpc_transport": "none",
                "tempdir": DATA / self.name,
                "enabled_hardware_types": "fake-hardware",
                **{f"enabled_{name}_interfaces": "fake" for name in _FAKED},
                "enabled_network_interfaces": "noop",
                "enabled_storage_interfaces": "noop",
                "enabled_raid_interfaces": "fake,no-raid",
            },
            "conductor": {
                "heartbeat_interval": 60,
                "heartbeat_timeout": 600,
                **{f"{task}_interval": 3600 for task in _PERIODIC_TASKS},
            },
            "dhcp": {"dhcp_provider": "none"},
            "fake": {"deploy_delay": 1},  # Ironic stamps changes of state to the second.
        }
        write_ini(ETC / f"{self.name}.conf", common(self.name), database(self.databases[0]), ironic, self.access())

    def setup(self) -> list[Command]:
        return [[*configured("ironic-dbsync", self.name), "create_schema"]]

    def processes(self) -> dict[str, Command]:
        return {self.name: [*self.api("lab_ironic"), *config_file(self.name)]}

    def empty(self, project: Project, admin: Any) -> None:
        session, nodes = system_admin().session, f"{url(self.name)}/v1/nodes"

        def are_gone() -> bool:
            owned = session.get(nodes, params={"owner": project.id}, headers=VERSION).json()["nodes"]
            for node in (f"{nodes}/{one['uuid']}" for one in owned):
                session.put(f"{node}/maintenance", json={}, headers=VERSION, raise_exc=False)
                session.delete(node, headers=VERSION, raise_exc=False)
            return not owned

        wait_for(f"the nodes of {project.name} to go", are_gone, seconds=60)


def system_cloud() -> dict[str, Any]:
    """The clouds.yaml entry of the lab's admin with the system's scope. A project's admin sees only its own nodes."""
    entry: dict[str, Any] = cloud_entry("admin")
    auth = {key: value for key, value in entry["auth"].items() if not key.startswith("project")}
    return entry | {"auth": auth | {"system_scope": "all"}}


@cache
def system_admin() -> Any:
    connection = openstack.connect(load_yaml_config=False, load_envvars=False, **system_cloud())
    connection.session.session.trust_env = False  # Loopback traffic must not go to the user's HTTP proxy.
    return connection


def call_ironic(method: str, path: str, body: Any = None) -> Any:
    """A request as the system's admin."""
    answer = system_admin().session.request(f"{url('ironic')}/v1{path}", method, json=body, headers=VERSION)
    return answer.json() if answer.content else None
