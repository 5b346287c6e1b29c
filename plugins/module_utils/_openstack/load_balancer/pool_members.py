# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A member's fields, and a pool's exact list of members."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..._engine.errors import Failure, InvalidInput, joined
from ..._engine.plan import Blocker, Loss
from ..._engine.planning.survey import Found
from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Address, Boolean, Integer, Resource, Text, Values
from ..api.cloud import OpenStack
from .base import ENABLED, PORT
from .child import nested_kind
from .service import OCTAVIA
from .turns import ROOT, refuse_failed_root, resting_root


class _AddressOrNone(Address):
    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(wanted == (current or ""))


class _PortOrNone(Integer):
    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(wanted == (current or 0))


ADDRESS = Field("address", Address(), "The address that gets the traffic.", Role.FIXED)
PROTOCOL_PORT = Field("protocol_port", PORT, "The port that gets the traffic.", Role.FIXED)
MEMBER_SETTINGS = (
    Field(
        "subnet_id",
        Ref("subnet"),
        "The name or id of the subnet through which it is reached. Without it, that of the load balancer.",
        Role.FIXED,
        aliases=("subnet",),
    ),
    Field(
        "weight",
        Integer(0, 256),
        "Its share of new connections. V(0) drains it, except on the provider V(ovn).",
        cloud_default=1,
    ),
    Field("backup", Boolean(), "Whether it gets traffic only while all others are down.", cloud_default=False),
    Field("monitor_address", _AddressOrNone(), "Another address for health checks.", cloud_default="", clearable=True),
    Field("monitor_port", _PortOrNone(0, 65535), "Another port for health checks. V(0) means none.", cloud_default=0),
    ENABLED,
)


def endpoint(member: Values) -> str:
    """What Octavia knows a member by."""
    return f"{member['address']} port {member['protocol_port']}"


class Healthy(Struct):
    """An entry of an exact list. One in ERROR differs from whatever is wanted."""

    def load(self, observed: Any) -> Values:
        return super().load(observed) | ({"status": "ERROR"} if observed["status"] == "ERROR" else {})

    def matches(self, wanted: Any, current: Any) -> bool:
        return "status" not in current and super().matches(wanted, current)


_MEMBER = Healthy(
    (
        Field("name", Text(), "Its name."),
        replace(ADDRESS, required=True),
        replace(PROTOCOL_PORT, required=True),
        *MEMBER_SETTINGS,
    ),
    title=endpoint,
)


def _members(cloud: OpenStack, pool: Resource) -> list[Resource]:
    return nested_kind(cloud, "lb_member").under(cloud, pool)


def refuse_repeated_members(members: list[Values]) -> None:
    if repeated := [place for place, count in Counter(map(endpoint, members)).items() if count > 1]:
        raise InvalidInput(f"members: duplicate entries for {joined(repeated)}. List each once.")


def moved_members(cloud: OpenStack, pool: Resource, wanted: list[Values]) -> Iterator[Blocker]:
    """A batch would store another subnet without connecting the load balancer to it."""
    subnets = {endpoint(member): member["subnet_id"] or "" for member in _members(cloud, pool)}
    for member in wanted:
        if "subnet_id" in member and subnets.get(endpoint(member), member["subnet_id"]) != member["subnet_id"]:
            yield Blocker(f"members: the subnet of {endpoint(member)} cannot change. Remove it, then add it anew.")


def dropped_members(cloud: OpenStack, pool: Resource, wanted: list[Values]) -> Iterator[Loss]:
    kind, kept = nested_kind(cloud, "lb_member"), set(map(endpoint, wanted))
    return (Found(kind, one).loss(endpoint(one)) for one in _members(cloud, pool) if endpoint(one) not in kept)


class _MemberList(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"members": _members(cloud, resource)}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        kind, position = nested_kind(cloud, "lb_member"), {ROOT: resource[ROOT], "pool_id": resource["id"]}

        def send() -> None:
            # A batch resets what an entry omits, so each starts from the member as it is at this moment.
            current = {endpoint(member): _MEMBER.load(member) for member in _members(cloud, resource)}
            marks = kind.list_entry_marks(cloud, resource)
            bodies = [
                kind.create_body(cloud, current[endpoint(member)] | member)
                if endpoint(member) in current
                else kind.marked_body(cloud, member, marks)
                for member in delta.changed["members"]
            ]
            cloud.put(OCTAVIA, kind.collection_path(position), {"members": bodies})

        kind.write(cloud, position, send)
        refuse_failed_root(cloud, resting_root(cloud, resource[ROOT]))
        if failed := [endpoint(member) for member in _members(cloud, resource) if member["status"] == "ERROR"]:
            raise Failure(f"these members are in ERROR: {joined(failed)}. Octavia's log says why. A rerun tries again.")


MEMBERS = Field(
    "members",
    ListOf(_MEMBER, endpoint, repeats=True),
    "The exact members, each known by its address and port, applied in one call. What an entry omits is kept.",
    facet=_MemberList(),
)
