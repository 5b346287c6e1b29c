"""Glance, with its images in files."""

from typing import Any, ClassVar

from ..admin import Admin
from ..configuration import (
    UNLIMITED,
    common,
    database,
    of_profile,
    write_ini,
)
from ..layout import (
    ADDRESS,
    DATA,
    ETC,
    SHIPPED,
)
from ..profiles import Sections
from ..service import Command, Project, Service, configured, delete_all


class Glance(Service):
    name = "glance"
    ports: ClassVar = {"glance": 1}
    catalog: ClassVar = {"image": ""}
    databases = ("glance",)

    def configure(self) -> None:
        glance: Sections = {
            "DEFAULT": {
                "enabled_backends": "file:file",
                **{f"image_{thing}_quota": UNLIMITED for thing in ("member", "property", "tag")},
            },
            # Imports come only from a test's own server, on whichever port it has.
            "import_filtering_opts": {"allowed_hosts": f"[{ADDRESS}]", "allowed_ports": "[]"},
            "paste_deploy": {"flavor": "keystone", "config_file": SHIPPED / "glance/glance-api-paste.ini"},
            "glance_store": {"default_backend": "file"},
            "file": {"filesystem_store_datadir": DATA / "glance/images"},
            "os_glance_staging_store": {"filesystem_store_datadir": DATA / "glance/staging"},
            "os_glance_tasks_store": {"filesystem_store_datadir": DATA / "glance/tasks"},
        }
        write_ini(ETC / "glance-api.conf", common("glance"), database("glance"), glance, of_profile("glance"))
        (DATA / "glance/images").mkdir(exist_ok=True)

    def setup(self) -> list[Command]:
        return [[*configured("glance-manage", "glance-api"), "db", "sync"]]

    def processes(self) -> dict[str, Command]:
        return {"glance": self.api("glance.wsgi.api")}

    def seed(self, admin: Admin) -> None:
        wanted = {"name": "cirros", "disk_format": "raw", "container_format": "bare", "visibility": "public"}
        found = admin.get("glance", "/v2/images?name=cirros")["images"]
        image = found[0] if found else admin.send("POST", "glance", "/v2/images", json=wanted).json()
        if image["status"] == "queued":
            headers = {"Content-Type": "application/octet-stream"}
            admin.send("PUT", "glance", f"/v2/images/{image['id']}/file", data=bytes(1 << 20), headers=headers)

    def empty(self, project: Project, admin: Any) -> None:
        def images() -> list[Any]:
            wanted = {"owner": project.id, "visibility": "all"}
            return [*admin.image.images(**wanted), *admin.image.images(**wanted, is_hidden=True)]

        delete_all(images, lambda found: admin.image.delete_image(admin.image.update_image(found, is_protected=False)))
