# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""DNS zones."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from ..._engine.errors import Conflict, InvalidInput, quoted
from ..._engine.kind import Health, Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Blocker
from ..._engine.schema.containers import ListOf
from ..._engine.schema.facets import Facet
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Integer, Resource, Text, Values, without
from ..._engine.store import Keys
from ..._engine.traits import Implying, StackView
from ..api.cloud import OpenStack
from ..api.info import NAME_PATTERN, KindQuery
from ..api.rest import NAME, UUID, rest_kind
from .base import FOLDED_NAME, DesignateKind
from .marks import DESCRIPTION
from .names import absolute, checked
from .service import DESIGNATE

PRIMARY, SECONDARY = "PRIMARY", "SECONDARY"
_UPDATED_SECONDARY = (SECONDARY, "UPDATE", "PENDING")
_NOT_FOR = {PRIMARY: ("masters",), SECONDARY: ("email", "ttl")}


class _ZoneName(Text):
    def parse(self, given: Any) -> str:
        text = super().parse(given)
        if UUID.fullmatch(text):
            return text
        if "." not in text.strip(". "):
            raise InvalidInput(f"{quoted(text)} must have at least two labels, as 'example.org.' has.")
        return checked(text)

    def load(self, observed: Any) -> str:
        return absolute(observed)


class _Email(Text):
    def parse(self, given: Any) -> str:
        text = super().parse(given)
        if not re.fullmatch(r"[^@\s]+@[^@\s]+", text):
            raise InvalidInput(f"{quoted(text)} is not an address such as 'hostmaster@example.org'.")
        return text


class _Master(Text):
    """Designate leaves the default port out of its answers."""

    def parse(self, given: Any) -> str:
        text = super().parse(given).strip()
        return text.removesuffix(":53") if text.count(":") == 1 else text


class _Nesting(Facet[OpenStack]):
    """Designate does not show a zone's parent, but refuses to delete the parent first."""

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        parents = _neighbours(cloud, resource, _own_name, _names_above(resource))
        return {"parent": max(parents, key=lambda zone: len(zone["name"]))["id"] if parents else None}


def _own_name(zone: Resource) -> list[str]:
    return [zone[FOLDED_NAME]]


def _names_above(zone: Resource) -> list[str]:
    labels = zone[FOLDED_NAME].split(".")
    return [".".join(labels[start:]) for start in range(1, len(labels))]


def _neighbours(cloud: OpenStack, zone: Resource, keys: Keys, names: list[str]) -> list[Resource]:
    """The project's zones on the same pool of name servers that have any of these names as a key."""
    zones = cloud.having(rest_kind(cloud, "dns_zone").listing(cloud), keys, names)
    return [one for one in zones if one.get("pool_id") == zone.get("pool_id")]


def subzones(cloud: OpenStack, zone: Resource) -> list[Resource]:
    return _neighbours(cloud, zone, _names_above, _own_name(zone))


_TYPE = Field(
    "type",
    Text((PRIMARY, SECONDARY)),
    "A primary zone holds its own records, and a secondary one copies them from O(masters).",
    Role.FIXED,
    aliases=("zone_type",),
    cloud_default=PRIMARY,
)


class Zone(DesignateKind, Implying[OpenStack]):
    name = "dns_zone"
    summary = "Manage a DNS zone"
    details = (
        "Deleting a zone deletes its record sets.",
        "A zone in ERROR is sent to the name servers again, and is never replaced for that.",
    )
    returned_as = "zone"
    service = replace(DESIGNATE, update_method="PATCH")
    collection, plural = "/zones", "zones"
    sdk_class = "dns.v2.zone.Zone"
    holds_data = True
    fields = (
        replace(NAME, type=_ZoneName(), doc="The domain name, or the id. Letter case and the final dot do not matter."),
        _TYPE,
        Field("email", _Email(), "The address of whoever runs the zone. Creating a primary zone requires it."),
        Field(
            "ttl",
            Integer(),
            "Seconds for which resolvers may cache a primary zone's records.",
            unwatched="The cloud's configuration chooses it.",
        ),
        Field("masters", ListOf(_Master()), "The exact servers of a secondary zone, as C(address[:port])."),
        DESCRIPTION,
        Field("parent", Ref("dns_zone"), "The zone above it.", Role.FIXED, facet=_Nesting(), option=False),
        Field(
            "is_shared",
            Boolean(),
            "Whether other projects may add record sets.",
            Role.FIXED,
            cloud_default=False,
            read=lambda zone: zone.get("shared"),
            described=False,
            option=False,
        ),
    )

    def lookup_shared(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        return self.named(cloud, self.visible(), text)

    def health(self, resource: Resource) -> Health:
        """An update sends nothing to the name servers for a secondary zone, which so stays PENDING for many minutes."""
        is_idle = (resource.get("type"), resource.get("action"), resource.get("status")) == _UPDATED_SECONDARY
        return Health.READY if is_idle else super().health(resource)

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        return without(super().export(cloud, resource), *_NOT_FOR.get(resource["type"], ()))

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        zone_type = values.get("type") or (resource["type"] if resource else PRIMARY)
        for name in _NOT_FOR.get(zone_type, ()):
            if values.get(name, []) != []:
                raise InvalidInput(f"a {zone_type.lower()} zone has no {name}. Leave that out, or give another `type`.")
        if zone_type == SECONDARY and not values.get("masters", resource and resource["masters"]):
            raise InvalidInput("a secondary zone requires at least one of masters.")
        if resource is None and UUID.fullmatch(values["name"]):
            raise InvalidInput("there is no zone with this id. To create one, give its domain name.")
        if resource is None and zone_type == PRIMARY and "email" not in values:
            raise InvalidInput("creating a primary zone requires: email.")
        return values

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        """Creating a zone requires one of the first two, and the other is not for its type."""
        return without(usual, "email", "masters", *_NOT_FOR.get(resource["type"], ()))

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        zone_type = replacement.values.get("type") or replacement.resource["type"]
        return without(self.export(cloud, replacement.resource), *_NOT_FOR[zone_type]) | replacement.values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        zone = proposal.resource
        if proposal.builds and zone.get("action") == "DELETE":
            yield Blocker("its deletion has begun and cannot be undone. Finish that with `state: absent` first.")
        if proposal.deletes:
            if zone.get("shared"):
                yield Blocker("it is shared with other projects. Remove its shares first.")
            for subzone in subzones(cloud, zone):
                message = f"it has the subzone {quoted(subzone['name'])}. Delete that first."
                yield Blocker(message, frozenset({(self.name, subzone["id"])}))

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        try:
            return super().create(cloud, values, marks)
        except Conflict as error:
            message = f"{error} A zone's name is unique across projects, so another project may have this one."
            raise Conflict(message, status=error.status, code=error.code, words=error.words) from None

    def recover(self, cloud: OpenStack, resource: Resource) -> None:
        if resource["type"] == SECONDARY:  # setting the masters starts a transfer
            self.send_update(cloud, resource, {"masters": resource["masters"]})
            cloud.warn(f"Zone {resource['name']} is being transferred again. Designate shows only later if that works.")
        else:
            super().recover(cloud, resource)


class ZoneInfo(KindQuery):
    name = "dns_zone_info"
    summary = "List DNS zones"
    details = ("Zones that other projects share with this one are listed too.",)
    kind, returned_as = "dns_zone", "zones"
    fields = (
        replace(NAME_PATTERN, doc="A name, id or shell pattern. Letter case and the final dot do not matter."),
        Field("type", _TYPE.type, "Only zones of this type.", Role.KEY),
        Field("email", Text(), "Only zones with this address.", Role.KEY),
        Field("ttl", Integer(), "Only zones with this TTL.", Role.KEY),
        Field("description", Text(free=True), "Only zones with this description.", Role.KEY),
    )

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        kind, name = rest_kind(cloud, self.kind), values.get("name", "*")
        exact = {field.name: values[field.name] for field in self.fields[1:] if field.name in values}
        if not set(name) & set("*?["):
            return kind.named(cloud, kind.visible(), name if UUID.fullmatch(name) else absolute(name), **exact)
        return [zone for zone in cloud.where(kind.visible(), **exact) if fnmatchcase(zone[FOLDED_NAME], absolute(name))]
