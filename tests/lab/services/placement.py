"""Placement."""

from typing import ClassVar

from ..configuration import (
    common,
    database,
    write_ini,
)
from ..layout import (
    ETC,
)
from ..service import Command, Service, configured


class Placement(Service):
    name = "placement"
    ports: ClassVar = {"placement": 2}
    catalog: ClassVar = {"placement": ""}
    databases = ("placement",)

    def configure(self) -> None:
        write_ini(ETC / "placement.conf", common("placement"), database("placement", "placement_database"))

    def setup(self) -> list[Command]:
        return [[*configured("placement-manage", "placement"), "db", "sync"]]

    def processes(self) -> dict[str, Command]:
        return {"placement": self.api("placement.wsgi.api")}
