"""Keystone. Its bootstrap command creates the admin and its own catalog entry."""

import os
from typing import ClassVar

from ..configuration import (
    Sections,
    database,
    write_ini,
)
from ..layout import (
    DATA,
    ETC,
    PASSWORD,
    REGION,
    url,
)
from ..service import Command, Service, configured


class Keystone(Service):
    name = "keystone"
    ports: ClassVar = {"keystone": 0}
    databases = ("keystone",)

    def configure(self) -> None:
        keystone: Sections = {
            "DEFAULT": {"use_stderr": True},
            "cache": {"enabled": True, "backend": "oslo_cache.dict"},  # Sound only because Keystone is one process.
            "oslo_messaging_notifications": {"driver": "noop"},
            "fernet_tokens": {"key_repository": DATA / "keystone/fernet"},
            "fernet_receipts": {"key_repository": DATA / "keystone/fernet"},
            "credential": {"key_repository": DATA / "keystone/credential"},
        }
        write_ini(ETC / "keystone.conf", database("keystone"), keystone)

    def setup(self) -> list[Command]:
        manage = configured("keystone-manage", "keystone")
        key_owner: Command = ["--keystone-user", os.getuid(), "--keystone-group", os.getgid()]
        bootstrap = [
            f"--bootstrap-password={PASSWORD}",
            f"--bootstrap-region-id={REGION}",
            f"--bootstrap-public-url={url('keystone')}/v3",
            f"--bootstrap-internal-url={url('keystone')}/v3",
        ]
        return [
            [*manage, "db_sync"],
            [*manage, "fernet_setup", *key_owner],
            [*manage, "credential_setup", *key_owner],
            [*manage, "bootstrap", *bootstrap],
        ]

    def processes(self) -> dict[str, Command]:
        return {"keystone": self.api("lab_keystone")}
