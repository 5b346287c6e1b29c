# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Cinder volume types."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..._engine.errors import quoted, unless_refused
from ..._engine.kind import Order, Proposal, Tenancy
from ..._engine.plan import Blocker
from ..._engine.schema.containers import MapOf, respelled
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Unset
from ..._engine.schema.pending import is_pending
from ..._engine.schema.values import Boolean, Resource, Values
from ..._engine.store import Filters
from ..api.cloud import OpenStack, path
from ..api.rest import DESCRIPTION, NAME, Listing, RestKind
from .base import Key, Stripped
from .service import CINDER

_IS_PUBLIC_ON_CREATION = "os-volume-type-access:is_public"
_MOST_NAMED = 20  # a type may have thousands of volumes, and one is enough for Cinder to refuse


def _volumes_of(cloud: OpenStack, volume_type: Resource) -> list[Resource]:
    """Some of its volumes, in any project. Cinder ignores the filter for a user who is no admin."""
    if is_pending(volume_type["id"]):
        return []
    query = {"all_tenants": True, "volume_type_id": volume_type["id"], "limit": _MOST_NAMED}
    volumes = cloud.get(CINDER, "/volumes/detail", query)["volumes"]
    return [one for one in volumes if one["volume_type"] in (volume_type["name"], volume_type["id"])]


def in_use(cloud: OpenStack, volume_type: Resource, action: str) -> Iterator[Blocker]:
    for volume in (one for one in _volumes_of(cloud, volume_type) if one["status"] != "deleting"):
        yield Blocker(
            f"Cinder does not {action} a type that has volumes, and volume {quoted(volume['name'] or '')} "
            f"({volume['id']}) is of this one. Give that another type first, or delete it.",
            frozenset({("volume", volume["id"])}),
        )


def _await_no_volumes(cloud: OpenStack, volume_type: Resource) -> None:
    """Those that it still has are being deleted, as a server's root disk is after the server."""
    cloud.wait(f"the volumes of type {volume_type['id']} to go", lambda: not _volumes_of(cloud, volume_type) or None)


class _ExtraSpecs(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        """Others than admins see only a few of the keys. By default the same users lack `qos_specs_id`."""
        is_whole = "extra_specs" in resource and (cloud.is_admin is not False or "qos_specs_id" in resource)
        return {"extra_specs": resource["extra_specs"]} if is_whole else {}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        wanted, current = delta.changed["extra_specs"], delta.current["extra_specs"]
        url = path("types", resource["id"], "extra_specs")
        in_the_way = respelled(wanted, current)
        for key in in_the_way:
            cloud.remove(CINDER, url + path(key))
        if new := dict(wanted.items() - current.items()):
            cloud.request(CINDER, "POST", url, {"extra_specs": new}, repeatable=True)
        for key in current.keys() - wanted.keys() - in_the_way:
            cloud.remove(CINDER, url + path(key))


class VolumeType(RestKind):
    name = "volume_type"
    summary = "Manage a volume type"
    details = ("While a type has volumes, Cinder neither deletes it nor changes its extra specs.",)
    service, collection, singular, plural = CINDER, "/types", "volume_type", "volume_types"
    sdk_class = "block_storage.v3.type.Type"
    tenancy = Tenancy.CLOUD
    mark_store = None
    filterable = False
    fields = (
        replace(NAME, type=Stripped()),
        replace(DESCRIPTION, type=Stripped(free=True)),
        Field(
            "is_public",
            Boolean(),
            "Whether every project may use it. A new type is public without this option.",
            cloud_default=True,
            unset=Unset.REFUSED,
        ),
        Field("extra_specs", MapOf(keys=Key()), "The exact extra specs.", facet=_ExtraSpecs()),
    )

    def order(self, values: Values) -> Order:
        return Order(outlasts=("volume", "server"))

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        return {"is_public": "None"}  # private types too

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.deletes:
            yield from self._is_default(cloud, proposal.resource)
            yield from in_use(cloud, proposal.resource, "delete")
        elif proposal.resource and "extra_specs" in proposal.changing:
            yield from in_use(cloud, proposal.resource, "change the extra specs of")

    def _is_default(self, cloud: OpenStack, volume_type: Resource) -> Iterator[Blocker]:
        with unless_refused():
            default = self.fetch(cloud, "/types/default")
            if default and default["id"] == volume_type["id"]:
                yield Blocker("it is the default type, which Cinder does not delete.")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return {"is_public": True} | super().draft(cloud, values) | {"extra_specs": values.get("extra_specs", {})}

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        body = self.body(values) | {"extra_specs": values.get("extra_specs", {})}
        return {_IS_PUBLIC_ON_CREATION if key == "is_public" else key: value for key, value in body.items()}

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        _await_no_volumes(cloud, resource)
        super().delete(cloud, resource, values)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return super().present(cloud, resource, values) | {"is_public": resource.get("is_public")}
