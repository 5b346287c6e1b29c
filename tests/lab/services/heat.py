"""Heat, whose API and engine share one process. It has no stand-in, as it drives the lab's own services."""

from typing import Any, ClassVar

from ..admin import Admin
from ..configuration import client, common, database, write_ini
from ..layout import ETC, PASSWORD, REGION, SHIPPED, url
from ..profiles import Sections
from ..service import Command, Project, Service, config_file, configured
from ..steps import wait_for

_DOMAIN = "heat"  # Holds the users that Heat makes for a stack's servers.


class Heat(Service):
    name = "heat"
    ports: ClassVar = {"heat": 20}
    optional = True
    catalog: ClassVar = {"orchestration": "/v1/%(project_id)s"}
    databases = ("heat",)
    uses = ("nova", "neutron", "cinder", "glance", "octavia", "swift", "designate", "barbican")

    def configure(self) -> None:
        trustee = {name: value for name, value in client().items() if not name.startswith(("project", "region"))}
        heat: Sections = {
            "DEFAULT": {
                "auth_encryption_key": PASSWORD.ljust(32, "-"),
                "environment_dir": ETC / "heat-environments",
                "max_stacks_per_tenant": 1000,
                "periodic_interval": 600,
                "region_name_for_services": REGION,
                "stack_user_domain_name": _DOMAIN,
                "stack_domain_admin": "service",
                "stack_domain_admin_password": PASSWORD,
            },
            "paste_deploy": {"api_paste_config": SHIPPED / "heat/api-paste.ini"},
            "trustee": trustee,
            "clients_keystone": {"auth_uri": url("keystone")},
            "volumes": {"backups_enabled": False},
        }
        write_ini(ETC / "heat.conf", common("heat"), database("heat"), heat)
        (ETC / "heat-environments").mkdir(exist_ok=True)

    def setup(self) -> list[Command]:
        return [[*configured("heat-manage", "heat"), "db_sync"]]

    def processes(self) -> dict[str, Command]:
        return {"heat": [*self.api("lab_heat"), *config_file("heat")]}

    def seed(self, admin: Admin) -> None:
        domain = admin.ensure_identity("domain", name=_DOMAIN)
        # Where each domain has a driver of its own, Keystone lists only the users of the domain that is asked for.
        account = {"name": "service", "domain_id": domain, "password": PASSWORD}
        user = admin.ensure("keystone", f"/v3/users?domain_id={domain}", "user", account)["id"]
        role = admin.ensure_identity("role", name="admin")
        admin.send("PUT", "keystone", f"/v3/domains/{domain}/users/{user}/roles/{role}")
        admin.ensure_identity("role", name="heat_stack_user")

    def empty(self, project: Project, admin: Any) -> None:
        asked = set()

        def are_gone() -> bool:
            stacks = call_heat(project.sdk, "GET", f"/stacks?tenant={project.id}")["stacks"]
            for stack in (one for one in stacks if one["id"] not in asked):
                asked.add(stack["id"])
                project.sdk.session.delete(stack["links"][0]["href"], raise_exc=False)
            return all(stack["stack_status"] == "DELETE_FAILED" for stack in stacks)

        wait_for(f"the stacks of {project.name} to go", are_gone)


def call_heat(sdk: Any, method: str, path: str, **body: Any) -> Any:
    """A request as the connection's user, whose catalog lacks Heat if it logged in before that started."""
    answer = sdk.session.request(f"{url('heat')}/v1/{sdk.current_project_id}{path}", method, json=body or None)
    return answer.json() if answer.status_code in (200, 201) else None


def finished_stack(sdk: Any, name: str) -> Any:
    """The stack, once Heat has stopped working on it."""

    def stack() -> Any:
        return call_heat(sdk, "GET", f"/stacks/{name}")["stack"]

    wait_for(f"stack {name}", lambda: not stack()["stack_status"].endswith("IN_PROGRESS"))
    return stack()
