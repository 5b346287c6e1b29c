"""Barbican, which keeps its secrets encrypted in its database. Octavia reads certificates from it."""

import base64
from typing import Any, ClassVar

from ..configuration import common, database, write_ini
from ..layout import BIN, ETC, PASSWORD, SHIPPED, url
from ..profiles import Sections
from ..service import Command, Project, Service

_CONFIGURATION = ETC / "barbican"


class Barbican(Service):
    name = "barbican"
    ports: ClassVar = {"barbican": 16}
    optional = True
    catalog: ClassVar = {"key-manager": ""}
    databases = ("barbican",)
    # It takes no --config-file, but looks in the home folder.
    variables: ClassVar = {"HOME": _CONFIGURATION, "LAB_PASTE_FILE": SHIPPED / "barbican/barbican-api-paste.ini"}

    def configure(self) -> None:
        barbican: Sections = {
            "DEFAULT": {"host_href": url("barbican")},
            "simple_crypto_plugin": {"kek": base64.urlsafe_b64encode(PASSWORD.ljust(32).encode()).decode()},
        }
        write_ini(_CONFIGURATION / "barbican.conf", common("barbican"), database("barbican"), barbican)

    def setup(self) -> list[Command]:
        return [[BIN / "barbican-manage", "db", "upgrade"]]

    def processes(self) -> dict[str, Command]:
        return {"barbican": self.api("lab_barbican")}

    def empty(self, project: Project, admin: Any) -> None:
        # The project may have logged in before Barbican started, so its catalog cannot be relied on.
        session = project.sdk.session
        for kind in ("container", "secret"):
            while rows := session.get(f"{url('barbican')}/v1/{kind}s?limit=100").json()[f"{kind}s"]:
                for row in rows:
                    session.delete(row[f"{kind}_ref"])


def store_secret(sdk: Any, content: bytes) -> str:
    """The URL of a new secret of the connection's project."""
    encoded = {"payload_content_type": "application/octet-stream", "payload_content_encoding": "base64"}
    secret = {"payload": base64.b64encode(content).decode(), **encoded}
    return str(sdk.session.post(f"{url('barbican')}/v1/secrets", json=secret).json()["secret_ref"])
