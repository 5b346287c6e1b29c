# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What Neutron's kinds share: projects, tags and extensions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._engine.errors import ServiceError
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker
from ..._engine.schema.containers import Record
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Address, Cidr, Resource, Text, Values
from ..._engine.traits import Need
from ..api import marks
from ..api.cloud import OpenStack, path
from ..api.rest import RestKind
from .service import NEUTRON

# The extension that brings each attribute, for those that clouds do without.
_EXTENSIONS = {
    "allowed_address_pairs": "allowed-address-pairs",
    "dns_domain": "dns-integration",
    "dns_name": "dns-integration",
    "extra_dhcp_opts": "extra_dhcp_opt",
    "port.dns_domain": "dns-domain-ports",
    "port_security_enabled": "port-security",
    "routes": "extraroute",
    "stateful": "stateful-security-group",
    "tags": "standard-attr-tag",
    "vlan_transparent": "vlan-transparent",
}


class NeutronKind(RestKind):
    service = NEUTRON
    failed_states = ("ERROR",)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        """An attribute that the resource shows is supported, so only the others take a look at the extensions."""
        for field in () if proposal.deletes or proposal.action is Action.REPLACE else self.fields:
            extension = _EXTENSIONS.get(f"{self.name}.{field.api_name}") or _EXTENSIONS.get(field.api_name)
            is_unseen = (
                proposal.values.get(field.name) not in (None, "", []) and field.api_name not in proposal.resource
            )
            if extension and is_unseen and extension not in cloud.client.extensions(NEUTRON, cloud.deadline):
                yield Blocker(f"{field.name} needs Neutron's extension {extension}, which this cloud lacks.")

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return self.body(values) | ({"project_id": cloud.scope} if cloud.scope else {})


def quota_needs(cloud: OpenStack, what: str) -> list[Need]:
    """For one more network or subnet. Nothing, where Neutron does not show its quotas."""
    try:
        quota = cloud.get(NEUTRON, path("quotas", cloud.project_id, "details"))["quota"][what]
    except ServiceError as error:
        if error.status not in (403, 404):
            raise
        return []
    return [Need(what, 1, 1, quota["used"] + quota["reserved"], quota["limit"])]


class _Tagging(Facet[OpenStack]):
    def __init__(self, collection: str) -> None:
        self._collection = collection

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        tags = marks.keeping_marks(delta.changed["tags"], resource["tags"])
        cloud.put(NEUTRON, f"{self._collection}/{resource['id']}/tags", {"tags": tags})


def tags_field(collection: str) -> Field:
    return Field("tags", marks.Tags(Text(), most=48), "The exact tags.", facet=_Tagging(collection))


ROUTE = Record(
    (
        Field("destination", Cidr(), "The network to reach.", required=True),
        Field("nexthop", Address(), "The address to send its traffic to.", required=True),
    )
)


def route_key(route: Values) -> tuple[str, str]:
    return route["destination"], route["nexthop"]
