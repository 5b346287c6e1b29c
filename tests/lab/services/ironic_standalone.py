"""A second Ironic, as Bifrost sets it up: without Keystone, and with HTTP basic authentication."""

from typing import Any, ClassVar

from ..layout import DATA, PASSWORD
from ..profiles import Sections
from ..service import Project
from .ironic import Ironic


class StandaloneIronic(Ironic):
    name = "ironic_standalone"
    ports: ClassVar = {"ironic_standalone": 23}
    catalog: ClassVar = {}
    databases = ("ironic_standalone",)
    variables: ClassVar = {"LAB_IRONIC_PASSWORD": PASSWORD}

    def access(self) -> Sections:
        return {"DEFAULT": {"auth_strategy": "http_basic", "http_basic_auth_user_file": DATA / self.name / "users"}}

    def empty(self, project: Project, admin: Any) -> None:
        """It knows no projects."""
