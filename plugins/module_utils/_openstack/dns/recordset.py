# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The record sets of a DNS zone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..._engine.errors import Ambiguous, InvalidInput, concerning, joined, quoted
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker
from ..._engine.schema.containers import ListOf
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.pending import has_pending, is_pending
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Integer, Resource, Text, Values, without
from ..api.cloud import OpenStack, path
from ..api.rest import NAME, UUID, Listing, rest_kind
from .base import FOLDED_NAME, DesignateKind
from .marks import DESCRIPTION
from .names import absolute, is_within, qualified
from .published import is_published_by_neutron
from .records import TYPES, load_records, parse_records
from .zone import SECONDARY, subzones


class _ZoneRef(Ref):
    """Spells a name as a zone's own entry does, so that a topology sees that one refers to the other."""

    def parse(self, given: Any) -> str:
        text = super().parse(given)
        return absolute(text) if "." in text else text


class _Records(ListOf):
    shape = "raw"  # or Ansible would split text at its commas, which a DMARC policy has

    def parse(self, given: Any) -> list[Any]:
        return super().parse([given] if isinstance(given, str) and given.strip(", ") else given)


def _zone_name(values: Values) -> str:
    """The zone's name as Designate spells it, or empty text while only its id is known."""
    zone = values.get("zone", "")
    name = str(zone.resource.get("name", "") if isinstance(zone, Link) else zone)
    return name if name.endswith(".") else ""


def _with_full_name(values: Values) -> Values:
    zone, name = _zone_name(values).lower(), values["name"]
    if not zone or UUID.fullmatch(name) or is_pending(name):
        return values
    with concerning("name"):
        return values | {"name": qualified(name, zone)}


def _with_parsed_records(values: Values, record_type: str | None) -> Values:
    if not record_type or "records" not in values or has_pending(values["records"]):
        return values
    with concerning("records"):
        records = values["records"]
        if record_type in ("A", "AAAA"):
            records = [address.strip() for record in records for address in record.split(",")]
        return values | {"records": parse_records(record_type, records)}


def _is_by_product(recordset: Resource) -> bool:
    """Whether it is the SOA or the zone's own NS set, which Designate makes and lets no user change."""
    return recordset["type"] in ("SOA", "NS") and recordset[FOLDED_NAME] == recordset.get("zone_name", "").lower()


class RecordSet(DesignateKind):
    name = "recordset"
    summary = "Manage the DNS records of one name and type"
    collection, plural = "/recordsets", "recordsets"
    sdk_class = "dns.v2.recordset.Recordset"
    fields = (
        replace(
            NAME,
            type=Text(),
            doc="The full name, a name relative to O(zone), V(@) for the zone itself, or the id of an existing one. "
            "Letter case and the final dot do not matter.",
            read=lambda recordset: recordset[FOLDED_NAME],
        ),
        Field(
            "zone",
            _ZoneRef("dns_zone", on_delete=OnDelete.PARENT),
            "The zone that it is in.",
            Role.KEY,
            required=True,
            wire="zone_id",
        ),
        Field(
            "recordset_type",
            Text(TYPES),
            "The type of its records. It may be left out for an existing record set whose name no other has.",
            Role.KEY,
            required_to_create=True,
            wire="type",
        ),
        Field(
            "records",
            _Records(Text(longest=65535)),
            "The exact records, as a list or a single one, such as V(192.0.2.1) or V(10 mail.example.org.). "
            "Host names in them are full names. "
            "TXT data is quoted and split as needed, unless it is in double quotes already.",
            required_to_create=True,
            unset=Unset.EMPTY_IS_REFUSED,
            read=lambda recordset: load_records(recordset["type"], recordset["records"]),
        ),
        Field("ttl", Integer(), "Seconds for which resolvers may cache it. A new one without this follows its zone."),
        DESCRIPTION,
    )

    def prepare(self, values: Values) -> Values:
        return _with_parsed_records(_with_full_name(values), values.get("recordset_type"))

    def identity(self, values: Values) -> Values:
        return super().identity(_with_full_name(values))

    def label(self, values: Values) -> str:
        return "/".join(values[name] for name in ("name", "recordset_type") if name in values)

    def collection_path(self, values: Mapping[str, Any]) -> str:
        return path("zones", values.get("zone_id") or values["zone"]) + self.collection

    def source(self, cloud: OpenStack, values: Values) -> Listing | None:
        return self.listing(cloud, values) if values else None

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        found = self.named(cloud, self.listing(cloud, identity), identity["name"])
        if "recordset_type" in identity:
            return [one for one in found if one["type"] == identity["recordset_type"]]
        found = [one for one in found if not _is_by_product(one)]
        if len(found) > 1:
            types = joined(sorted(one["type"] for one in found))
            raise Ambiguous(f"this name has record sets of the types {types}. Give `recordset_type`.")
        return found

    def everything(self, cloud: OpenStack) -> list[Resource]:
        zones = cloud.where(rest_kind(cloud, "dns_zone").visible())
        held = (one for zone in zones for one in self._made_by_users(cloud, zone))
        return [one for one in held if self.marks(one) or not is_published_by_neutron(cloud, one)]

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        return self._made_by_users(cloud, target.resource)

    def _made_by_users(self, cloud: OpenStack, zone: Resource) -> list[Resource]:
        if zone["type"] == SECONDARY:  # all that it holds is a copy
            return []
        listing = self.listing(cloud, {"zone": zone["id"]})
        return [one for one in cloud.where(listing) if not _is_by_product(one)]

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        return {"records": []} | super().export(cloud, resource)

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        record_type = resource["type"] if resource else values["recordset_type"]
        values = _with_parsed_records(_with_full_name(values), record_type)
        name, zone = values["name"], _zone_name(values).lower()
        if resource is None and UUID.fullmatch(name):
            raise InvalidInput("the zone has no record set with this id. To create one, give its full name.")
        if resource is None and zone and not is_pending(name):
            if name == zone and record_type == "CNAME":
                raise InvalidInput("a CNAME cannot have the name of its zone. Use A or AAAA records there.")
            if name == zone and record_type == "NS":
                raise InvalidInput("Designate manages the zone's own NS records. Leave them out.")
            if record_type == "SRV" and not re.match(r"_[^.]+\._[^.]+\.", name):
                raise InvalidInput("the name of an SRV record set starts with service and protocol, as in '_sip._tcp'.")
        return values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.action is Action.NONE:
            return
        yield from super().blockers(cloud, proposal)
        zone = proposal.values["zone"].resource if isinstance(proposal.values.get("zone"), Link) else {}
        if zone.get("type") == SECONDARY:
            yield Blocker("its zone is a secondary one, whose records can only be changed on its masters.")
        elif proposal.resource and _is_by_product(proposal.resource):
            yield Blocker("Designate manages the zone's SOA and its own NS records, and lets no user change them.")
        elif proposal.action is Action.CREATE:
            yield from self._conflicts(cloud, proposal.values, zone)

    def _conflicts(self, cloud: OpenStack, values: Values, zone: Resource) -> Iterator[Blocker]:
        name, record_type = values["name"], values["recordset_type"]
        for other in self.named(cloud, self.listing(cloud, values), name):
            if (other["type"] == "CNAME") != (record_type == "CNAME"):
                message = f"a CNAME cannot share its name, and there is a record set of type {other['type']} too."
                yield Blocker(f"{message} Remove one of them.", frozenset({(self.name, other["id"])}))
        for subzone in () if is_pending(zone["id"]) else subzones(cloud.as_found(), zone):
            if is_within(name, subzone[FOLDED_NAME]):
                message = f"its name belongs to the subzone {quoted(subzone['name'])}. Give that as `zone`."
                yield Blocker(message, frozenset({("dns_zone", subzone["id"])}))

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        """Designate wants the name to end in the zone's name in the very letter case that the zone has."""
        zone = _zone_name(values)
        return without(self.body(values), "zone_id") | {"name": values["name"].removesuffix(zone.lower()) + zone}

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return super().present(cloud, resource, values) | {"zone_id": str(resource["zone_id"])}
