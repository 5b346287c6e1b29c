# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A volume's zone. Cinder may be set to fall back on its own zone for one that it lacks, and no API tells that."""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.errors import joined, quoted
from ..._engine.plan import Blocker
from ..._engine.schema.pending import is_pending
from ..._engine.schema.values import Values
from ..api.cloud import OpenStack
from ..api.zones import Zones
from ..compute.service import NOVA
from .service import CINDER

ZONE = "availability_zone"
_ZONES = Zones(CINDER)


def is_lacking(cloud: OpenStack, values: Values) -> bool:
    return ZONE in values and not is_pending(values[ZONE]) and _ZONES.lacks(cloud, values[ZONE])


def incomparable(cloud: OpenStack, values: Values, observed: Values) -> dict[str, str]:
    if values.get(ZONE) == observed.get(ZONE) or not is_lacking(cloud, values):
        return {}
    return {ZONE: f"{no_such_zone(cloud, values)} It may have fallen back on {quoted(observed.get(ZONE))}."}


def no_such_zone(cloud: OpenStack, values: Values) -> str:
    return f"Cinder has no zone {quoted(values[ZONE])}. Known: {joined(_ZONES.usable(cloud))}."


def blockers(cloud: OpenStack, values: Values) -> Iterator[Blocker]:
    """The fallback is meant for the zones of servers, so only those get the benefit of the doubt."""
    if not is_lacking(cloud, values):
        return
    if not cloud.offers(NOVA.type) or Zones(NOVA).lacks(cloud, values[ZONE]):
        yield Blocker(f"{ZONE}: {no_such_zone(cloud, values)}")
    elif cloud.check_mode:
        cloud.warn(
            f"{no_such_zone(cloud, values)} It refuses the volume, unless it is set to fall back on its own zone."
        )
