# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Nova availability zones."""

from __future__ import annotations

from typing import Any

from ..._engine.provider import Query
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Text, Values
from ..api.cloud import OpenStack
from ..api.zones import Zones
from .service import NOVA


class AvailabilityZoneInfo(Query[OpenStack]):
    name = "availability_zone_info"
    summary = "List the availability zones for servers"
    fields = (Field("name", Text(), "The name of one zone.", Role.KEY),)
    returned_as = "availability_zones"
    returns = "The zones, each with C(name), C(available) and Nova's C(state)."

    def answer(self, cloud: OpenStack, values: Values) -> list[dict[str, Any]]:
        return [
            {"name": zone["id"], "available": zone["state"]["available"], "state": zone["state"]}
            for zone in cloud.where(Zones(NOVA))
            if values.get("name") in (None, zone["id"])
        ]
