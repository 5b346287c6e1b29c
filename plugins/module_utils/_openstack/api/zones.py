# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The availability zones of Nova or Cinder, which both list them alike."""

from __future__ import annotations

from dataclasses import dataclass

from ..._engine.errors import unless_refused
from ..._engine.schema.values import Resource
from ..._engine.store import Filters
from .cloud import OpenStack
from .service import Service


@dataclass(frozen=True)
class Zones:
    service: Service
    kind = "availability_zone"

    def reads_whole(self, many_wanted: bool) -> bool:
        return True

    def read(self, cloud: OpenStack, filters: Filters) -> list[Resource]:
        zones = cloud.get(self.service, "/os-availability-zone")["availabilityZoneInfo"]
        return [{"id": zone["zoneName"], "state": zone["zoneState"]} for zone in zones]

    def usable(self, cloud: OpenStack) -> list[str]:
        """Empty where this user may not list them."""
        with unless_refused():
            return sorted(zone["id"] for zone in cloud.where(self) if zone["state"]["available"])
        return []

    def lacks(self, cloud: OpenStack, name: str) -> bool:
        known = self.usable(cloud)
        return bool(known) and name not in known
