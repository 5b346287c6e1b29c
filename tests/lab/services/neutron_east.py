"""The Neutron of the other region, for a profile that has one."""

from typing import Any, ClassVar

from ..layout import url
from ..paging import every_row
from ..profiles import PROFILE
from ..service import Project
from .neutron import Neutron


class NeutronEast(Neutron):
    name = "neutron-east"
    ports: ClassVar = {"neutron-east": 17}
    variables: ClassVar = {"OS_NEUTRON_CONFIG_FILES": "neutron-east.conf"}
    region = PROFILE.other_region
    databases = ("neutron_east",)

    @property
    def catalog_name(self) -> str:
        return Neutron.name

    def empty(self, project: Project, admin: Any) -> None:
        """Projects get no networks here, so security groups are all that they leave."""
        groups = f"{url(self.name)}/v2.0/security-groups"
        # Naming the project in the listing would make Neutron create its default group.
        listed = every_row(lambda page: admin.session.get(page).json(), groups, "security_groups")
        for group in [group for group in listed if group["project_id"] == project.id]:
            admin.session.delete(f"{groups}/{group['id']}")
