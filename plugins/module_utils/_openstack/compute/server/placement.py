# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where a server runs: its zone, its server group and other hints for the scheduler."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...._engine.errors import InvalidInput, joined, quoted, unless_refused
from ...._engine.plan import Blocker
from ...._engine.schema.containers import MapOf
from ...._engine.schema.facets import Facet
from ...._engine.schema.fields import Field, Role
from ...._engine.schema.pending import is_pending
from ...._engine.schema.references import OnDelete, Ref
from ...._engine.schema.values import Resource, Text, Value, Values
from ...api.cloud import OpenStack
from ...api.rest import rest_kind
from ...api.zones import Zones
from ..service import NOVA

_ZONES = Zones(NOVA)


class _Zone(Text):
    def matches(self, wanted: Any, current: Any) -> bool:
        return wanted.partition(":")[0] in ("", current)  # admins may write zone:host


def _members(group: Resource) -> list[str]:
    return list(group.get("members", ()))


class _Placement(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        zone = resource.get("OS-EXT-AZ:availability_zone")
        observed = {"availability_zone": zone} if zone else {}
        if any(field.name == "server_group" for field in fields):
            groups = cloud.having(rest_kind(cloud, "server_group").listing(cloud), _members, [resource["id"]])
            observed["server_group"] = next((one["id"] for one in groups), "")
        return observed


_PLACEMENT = _Placement()

FIELDS = (
    Field(
        "availability_zone",
        _Zone(),
        "The zone to run in.",
        Role.FIXED,
        facet=_PLACEMENT,
        unwatched="The scheduler chooses it.",
    ),
    Field(
        "server_group",
        Ref("server_group", on_delete=OnDelete.KEEP),
        "The server group to join.",
        Role.FIXED,
        facet=_PLACEMENT,
    ),
    Field("scheduler_hints", MapOf(Value()), "Hints for the scheduler. C(group) is O(server_group).", Role.CREATE_ONLY),
)


def prepare(values: Values) -> Values:
    hints = values.pop("scheduler_hints", {})
    if (group := hints.pop("group", None)) and values.setdefault("server_group", str(group)) != str(group):
        raise InvalidInput("server_group and the group in scheduler_hints disagree.")
    return values | ({"scheduler_hints": hints} if hints else {})


def blockers(cloud: OpenStack, values: Values) -> Iterator[Blocker]:
    zone = values.get("availability_zone", "").partition(":")[0]
    if zone and not is_pending(zone) and _ZONES.lacks(cloud, zone) and not _is_being_made(cloud, zone):
        yield Blocker(f"availability_zone: there is no zone {quoted(zone)}. Known: {joined(_ZONES.usable(cloud))}.")


def _is_being_made(cloud: OpenStack, zone: str) -> bool:
    """An admin's topology may list the zone's aggregate beside its servers."""
    with unless_refused():
        aggregates = rest_kind(cloud, "host_aggregate").candidates(cloud)
        return any(one.get("availability_zone") == zone and is_pending(one["id"]) for one in aggregates)
    return False


def hints(values: Values) -> Values:
    group = {"group": values["server_group"]} if values.get("server_group") else {}
    return dict(values.get("scheduler_hints", {}) | group)
