# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Nova host aggregates."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Tenancy
from ..._engine.schema.containers import ListOf, MapOf, respelled
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Boolean, Resource, Text, Values, suggestion
from ..api.cloud import OpenStack, path
from ..api.info import NAME_PATTERN, KindQuery
from ..api.rest import NAME, Listing, rest_kind
from .base import NovaKind
from .service import NOVA

_ZONE = "availability_zone"
_METADATA_KEY = re.compile(r"[A-Za-z0-9_:. -]+")


def _act(cloud: OpenStack, aggregate: Resource, action: str, **arguments: Any) -> None:
    cloud.post(NOVA, path("os-aggregates", aggregate["id"], "action"), {action: arguments})


def _own_metadata(aggregate: Resource) -> dict[str, str]:
    """Nova keeps the zone there too."""
    return {key: item for key, item in aggregate["metadata"].items() if key != _ZONE}


class _Metadata(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        wanted, current = delta.changed["metadata"], delta.current["metadata"]
        if in_the_way := respelled(wanted, current):
            _act(cloud, resource, "set_metadata", metadata=dict.fromkeys(in_the_way))
        _act(cloud, resource, "set_metadata", metadata=dict.fromkeys(current.keys() - in_the_way) | wanted)


class _Hosts(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        wanted, current = set(delta.changed["hosts"]), set(delta.current["hosts"])
        for host in sorted(wanted - current):
            _act(cloud, resource, "add_host", host=host)
        for host in sorted(current - wanted):
            _act(cloud, resource, "remove_host", host=host)


class HostAggregate(NovaKind):
    name = "host_aggregate"
    summary = "Manage a host aggregate"
    details = ("Deleting an aggregate first takes its hosts out of it.",)
    returned_as = "aggregate"
    collection, singular, plural = "/os-aggregates", "aggregate", "aggregates"
    sdk_class = "compute.v2.aggregate.Aggregate"
    tenancy = Tenancy.CLOUD
    filterable = False
    fields = (
        replace(NAME, type=Text(), doc="The name, matched exactly, or the UUID of an existing one."),
        Field(
            _ZONE,
            Text(forbidden=":"),
            "The zone that its hosts are in. Taking a zone away takes a replacement.",
            fixed_when=lambda wanted, current: not wanted,
            clearable=True,  # Nova renames a zone, but never takes it away
        ),
        Field(
            "metadata",
            MapOf(),
            "The exact metadata, apart from the zone.",
            read=_own_metadata,
            facet=_Metadata(),
        ),
        Field(
            "hosts",
            ListOf(Text()),
            "The compute hosts, as Nova's services name them.",
            facet=_Hosts(),
        ),
        Field("purge_hosts", Boolean(), "Take out the hosts that O(hosts) leaves out.", Role.SETTING, default=True),
    )

    def prepare(self, values: Values) -> Values:
        metadata = values.get("metadata", {})
        if _ZONE in metadata and values.setdefault(_ZONE, metadata[_ZONE]) != metadata.pop(_ZONE):
            raise InvalidInput(f"metadata names another zone than {_ZONE} does; keep one.")
        if key := next((key for key in metadata if not _METADATA_KEY.fullmatch(key)), None):
            raise InvalidInput(f"metadata: key {quoted(key)} may hold only letters, digits, spaces and `-_:.`.")
        return values

    def reshape(self, row: Resource) -> Resource:
        return {"hosts": [], "metadata": {}} | row | {"id": str(row["id"])}  # a new one comes without the first two

    def named(self, cloud: OpenStack, listing: Listing, text: str, **filters: Any) -> list[Resource]:
        """Not by id, which is a small number and so may well be the name of another rack."""
        return cloud.where(listing, name=text) or cloud.where(listing, uuid=text)

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        current = resource["hosts"] if resource else []
        if joining := [host for host in values.get("hosts", ()) if host not in current]:
            known = {one["host"] for one in cloud.get(NOVA, "/os-services", {"binary": "nova-compute"})["services"]}
            if host := next((host for host in joining if host not in known), None):
                raise InvalidInput(f"hosts: there is no compute host {quoted(host)}.{suggestion(host, known)}")
        keeps_others = "hosts" in values and not values.get("purge_hosts", True)
        return values | {"hosts": [*current, *joining]} if keeps_others else values

    def lock(self, values: Values, resource: Resource) -> Hashable:
        """Aggregates share hosts, and Placement refuses two changes to one host at a time."""
        return self.name

    def body(self, values: Values) -> dict[str, Any]:
        return {key: item or None for key, item in super().body(values).items()}

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return super().draft(cloud, values) | {"hosts": values.get("hosts", []), "metadata": values.get("metadata", {})}

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        for host in resource["hosts"]:
            _act(cloud, resource, "remove_host", host=host)
        super().delete(cloud, resource, values)


class HostAggregateInfo(KindQuery):
    name = "host_aggregate_info"
    summary = "List host aggregates"
    kind, returned_as = "host_aggregate", "aggregates"
    fields = (NAME_PATTERN,)

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        return super().resources(cloud, values) or cloud.where(
            rest_kind(cloud, self.kind).listing(cloud), id=values.get("name")
        )
