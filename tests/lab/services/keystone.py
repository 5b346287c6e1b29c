"""Keystone. Its bootstrap command creates the admin and its own catalog entry."""

import os
from typing import ClassVar

from ..configuration import (
    database,
    of_profile,
    write_ini,
)
from ..layout import (
    DATA,
    ETC,
    PASSWORD,
    REGION,
    url,
)
from ..profiles import Sections
from ..service import Command, Service, configured

_DOMAINS = ETC / "keystone-domains"  # Stays empty, so every domain has the SQL driver.


class Keystone(Service):
    name = "keystone"
    ports: ClassVar = {"keystone": 0}
    databases = ("keystone",)

    def configure(self) -> None:
        keystone: Sections = {
            "DEFAULT": {"use_stderr": True},
            "cache": {"enabled": True, "backend": "oslo_cache.dict"},  # Sound only because Keystone is one process.
            "oslo_messaging_notifications": {"driver": "noop"},
            "identity": {"domain_config_dir": _DOMAINS},
            "fernet_tokens": {"key_repository": DATA / "keystone/fernet"},
            "fernet_receipts": {"key_repository": DATA / "keystone/fernet"},
            "credential": {"key_repository": DATA / "keystone/credential"},
        }
        write_ini(ETC / "keystone.conf", database("keystone"), keystone, of_profile("keystone"))
        _DOMAINS.mkdir(exist_ok=True)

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
