"""Magnum, whose API and conductor share one process. Its driver, shims/lab_magnum_driver.py, builds nothing."""

from typing import Any, ClassVar

from keystoneauth1.exceptions import BadRequest

from ..configuration import common, database, write_ini
from ..layout import DATA, ETC, REGION, SHIPPED, url
from ..profiles import Sections
from ..service import Command, Project, Service, config_file, configured
from ..steps import wait_for


class Magnum(Service):
    name = "magnum"
    ports: ClassVar = {"magnum": 26}
    optional = True
    catalog: ClassVar = {"container-infra": "/v1"}
    databases = ("magnum",)
    drivers: ClassVar = {"magnum.drivers": "lab_magnum_driver:Driver"}
    uses = ("heat", "nova", "neutron", "glance")

    def configure(self) -> None:
        magnum: Sections = {
            "api": {"api_paste_config": SHIPPED / "magnum/api-paste.ini"},
            "certificates": {"cert_manager_type": "x509keypair"},
            "cluster": {"temp_cache_dir": DATA / "magnum/certificates"},
            **{f"{name}_client": {"region_name": REGION} for name in ("nova", "neutron", "glance", "cinder")},
        }
        write_ini(ETC / "magnum.conf", common("magnum"), database("magnum"), magnum)

    def setup(self) -> list[Command]:
        return [[*configured("magnum-db-manage", "magnum"), "upgrade"]]

    def processes(self) -> dict[str, Command]:
        return {"magnum": [*self.api("lab_magnum"), *config_file("magnum")]}

    def empty(self, project: Project, admin: Any) -> None:
        def own(path: str, plural: str) -> list[Any]:
            return [one for one in call_magnum(project.sdk, "GET", path)[plural] if one["project_id"] == project.id]

        def are_gone() -> bool:
            try:
                clusters = own("/clusters/detail", "clusters")
            except BadRequest:  # Magnum cannot list a cluster whose node groups have just gone
                return False
            for cluster in (one for one in clusters if one["status"] != "DELETE_IN_PROGRESS"):
                project.sdk.session.delete(f"{url('magnum')}/v1/clusters/{cluster['uuid']}", raise_exc=False)
            return not clusters

        wait_for(f"the clusters of {project.name} to go", are_gone)
        for template in own("/clustertemplates", "clustertemplates"):
            call_magnum(project.sdk, "DELETE", f"/clustertemplates/{template['uuid']}")


def call_magnum(sdk: Any, method: str, path: str, body: Any = None) -> Any:
    """A request as the connection's user, whose catalog lacks Magnum if it logged in before that started."""
    headers = {"OpenStack-API-Version": "container-infra 1.10", "Accept": "application/json"}
    # A read gets 400 while any cluster that it shows is between having node groups and being gone.
    retries = {"status_code_retries": 5, "retriable_status_codes": [400]} if method == "GET" else {}
    answer = sdk.session.request(f"{url('magnum')}/v1{path}", method, json=body, headers=headers, **retries)
    return answer.json() if answer.content else None
