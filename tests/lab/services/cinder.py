"""Cinder, with a back end that stores nothing."""

from typing import Any, ClassVar

from ..admin import Admin
from ..configuration import (
    RARE_HEARTBEATS,
    UNLIMITED,
    client,
    common,
    database,
    of_profile,
    service_user,
    write_ini,
)
from ..layout import (
    ETC,
    SHIPPED,
    url,
)
from ..profiles import PROFILE, Sections
from ..service import Command, Project, Service, config_file, configured, delete_all
from ..steps import wait_for

_BUSY = ("creating", "downloading", "uploading", "deleting")
_VOLUME_TYPES = {PROFILE.default_volume_type: {}, "fast": {}, "multiattach": {"multiattach": "<is> True"}}


class Cinder(Service):
    name = "cinder"
    ports: ClassVar = {"cinder": 6}
    catalog: ClassVar = {"block-storage": "/v3", "volumev3": "/v3"}  # Terraform asks for the older type.
    databases = ("cinder",)
    uses = ("glance",)

    def configure(self) -> None:
        cinder: Sections = {
            "DEFAULT": {
                **RARE_HEARTBEATS,
                "api_paste_config": SHIPPED / "cinder/api-paste.ini",
                "auth_strategy": "keystone",
                "resource_query_filters_file": SHIPPED / "cinder/resource_filters.json",
                "enabled_backends": "null",
                "default_volume_type": PROFILE.default_volume_type,
                "glance_api_servers": url("glance"),
                "allow_availability_zone_fallback": True,
                # A scheduler that misses the back end's first report would otherwise wait a minute for the next.
                "scheduler_driver_init_wait_time": 1,
                "backend_stats_polling_interval": 10,
                "periodic_interval": 10,
                "periodic_fuzzy_delay": 0,
                **{f"quota_{resource}": UNLIMITED for resource in ("volumes", "snapshots", "gigabytes")},
            },
            "null": {"volume_driver": "lab_cinder.NullDriver", "target_helper": "fake"},
            "nova": {**client(), "interface": "public"},
            "service_user": service_user(),
        }
        write_ini(ETC / "cinder.conf", common("cinder"), database("cinder"), cinder, of_profile("cinder"))

    def setup(self) -> list[Command]:
        return [[*configured("cinder-manage", "cinder"), "db", "sync"]]

    def processes(self) -> dict[str, Command]:
        return {
            "cinder": [*self.api("cinder.wsgi.api"), *config_file("cinder")],
            "cinder-scheduler": configured("cinder-scheduler", "cinder"),
            "cinder-volume": configured("cinder-volume", "cinder"),
        }

    def can_work(self, admin: Admin) -> bool:
        return bool(admin.get("cinder", "/v3/scheduler-stats/get_pools")["pools"])

    def seed(self, admin: Admin) -> None:
        for name, extra_specs in _VOLUME_TYPES.items():
            admin.ensure("cinder", "/v3/types", "volume_type", {"name": name, "extra_specs": extra_specs})

    def empty(self, project: Project, admin: Any) -> None:
        storage = project.sdk.block_storage
        # Cinder refuses to delete what it is working on, such as the boot volume of a server that has just gone.
        wait_for(f"the volumes of {project.name}", lambda: not any(one.status in _BUSY for one in storage.volumes()))
        delete_all(storage.volumes, lambda found: storage.delete_volume(found, cascade=True))
