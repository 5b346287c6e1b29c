"""The process that makes Cinder's backups. Their API is part of Cinder, and answers without it."""

from typing import Any, ClassVar

from ..admin import Admin
from ..configuration import write_ini
from ..layout import ETC
from ..service import Command, Project, Service, config_file, configured
from ..steps import wait_for


class CinderBackup(Service):
    name = "cinder_backup"
    ports: ClassVar = {}
    optional = True
    uses = ("cinder",)

    def configure(self) -> None:
        settings = {
            "backup_manager": "lab_cinder_backup.Manager",
            "backup_driver": "lab_cinder_backup.Driver",
            "report_interval": 10,  # After a restart it counts as down until its first report.
            "periodic_interval": 600,
        }
        write_ini(ETC / "cinder-backup.conf", {"DEFAULT": settings})

    def processes(self) -> dict[str, Command]:
        return {"cinder-backup": [*configured("cinder-backup", "cinder"), *config_file("cinder-backup")]}

    def can_work(self, admin: Admin) -> bool:
        services = admin.get("cinder", "/v3/os-services?binary=cinder-backup")["services"]
        return any(service["state"] == "up" for service in services)

    def empty(self, project: Project, admin: Any) -> None:
        storage = project.sdk.block_storage

        def delete_the_last_of_each_chain() -> bool:
            backups = list(storage.backups())
            for backup in backups:
                if backup.status in ("available", "error") and not backup.has_dependent_backups:
                    storage.delete(f"/backups/{backup.id}")
            return not backups

        wait_for("each backup to go", delete_the_last_of_each_chain)
