# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron routers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..._engine.errors import InvalidInput, joined, quoted
from ..._engine.kind import Order, Proposal
from ..._engine.marks import OWNER
from ..._engine.plan import Blocker, SideEffect
from ..._engine.schema.containers import ListOf, Record
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Address, Boolean, Resource, Values
from ..api.cloud import OpenStack, path
from ..api.info import KindQuery
from ..api.rest import DESCRIPTION, NAME, PROJECT, to_api
from .base import NeutronKind, tags_field
from .floating.addresses import floating_ips, holder_of_address
from .router_links import INTERFACES, ROUTES, RouterLinks, detach, interfaces_of
from .service import NEUTRON

_EXTERNAL_ADDRESS = Record(
    (
        Field("subnet_id", Ref("subnet"), "A subnet of the external network.", aliases=("subnet",), required=True),
        Field("ip_address", Address(), "The address there.", aliases=("ip",)),
    )
)


class _Gateway(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        gateway = resource.get("external_gateway_info") or {}
        return {field.name: gateway.get(field.api_name) for field in fields}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        current = resource.get("external_gateway_info") or {}
        # Neutron turns SNAT back on unless told otherwise, but only admins may mention it at all.
        kept = {"network": current.get("network_id")} | (
            {} if current.get("enable_snat", True) else {"enable_snat": False}
        )
        values = kept | (delta.wanted if "network" in delta.changed else delta.changed)
        cloud.put(NEUTRON, path("routers", resource["id"]), {"router": {"external_gateway_info": _gateway(values)}})


_GATEWAY, _LINKS = _Gateway(), RouterLinks()
_GATEWAY_FIELDS = (
    Field(
        "network",
        Ref("network"),
        "The external network of its gateway.",
        wire="network_id",
        facet=_GATEWAY,
        clearable=True,
    ),
    Field(
        "enable_snat", Boolean(), "Whether the gateway translates source addresses.", cloud_default=True, facet=_GATEWAY
    ),
    Field(
        "external_fixed_ips",
        ListOf(_EXTERNAL_ADDRESS),
        "The gateway's exact addresses.",
        facet=_GATEWAY,
        described=False,
    ),
)


def _gateway(values: Values) -> dict[str, Any]:
    given = (field for field in _GATEWAY_FIELDS if field.name in values)
    return {field.api_name: to_api(field.type, values[field.name]) for field in given} if values.get("network") else {}


class Router(NeutronKind):
    name = "router"
    summary = "Manage a router with its gateway, interfaces and routes"
    details = ("Only the interfaces and routes that differ are touched, so traffic on the others goes on.",)
    collection, singular, plural = "/routers", "router", "routers"
    sdk_class = "network.v2.router.Router"
    fields = (
        NAME,
        PROJECT,
        DESCRIPTION,
        Field(
            "is_admin_state_up",
            Boolean(),
            "Whether it forwards.",
            aliases=("admin_state_up",),
            cloud_default=True,
            wire="admin_state_up",
        ),
        *_GATEWAY_FIELDS,
        Field("external_gateway_info", Record(_GATEWAY_FIELDS), "The gateway's options as one mapping.", Role.SETTING),
        Field(
            "interfaces", INTERFACES, "The exact subnets that it joins, each a name, an id or a mapping.", facet=_LINKS
        ),
        Field("routes", ROUTES, "The exact static routes.", facet=_LINKS),
        tags_field(collection),
    )

    def prepare(self, values: Values) -> Values:
        gateway = values.pop("external_gateway_info", None)
        if clash := sorted(values.keys() & (gateway or {})):
            raise InvalidInput(f"{joined(clash)} is given both on its own and in external_gateway_info.")
        return values | ({"network": ""} if gateway == {} else gateway or {})

    def order(self, values: Values) -> Order:
        return Order(outlasts=("server", "port", "loadbalancer"))  # a floating IP that leads to one keeps it in use

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        has_gateway = values.get("network", (resource or {}).get("external_gateway_info"))
        if not has_gateway and (values.get("enable_snat") or values.get("external_fixed_ips")):
            raise InvalidInput("enable_snat and external_fixed_ips need a gateway: give network.")
        return values

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        values = super().export(cloud, resource)
        if "network" not in values:
            values.pop("enable_snat", None)
        for interface in values.get("interfaces", ()):
            subnets = cloud.kinds["subnet"].lookup(cloud, interface["subnet"], {})
            if any(subnet["gateway_ip"] == interface["portip"] for subnet in subnets):
                del interface["portip"]
        return values

    def body(self, values: Values) -> dict[str, Any]:
        return super().body(values) | ({"external_gateway_info": _gateway(values)} if values.get("network") else {})

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        if proposal.deletes:
            yield from _serving_addresses(cloud, proposal.resource)
            yield from self._foreign_subnets(cloud, proposal)

    def _foreign_subnets(self, cloud: OpenStack, deletion: Proposal) -> Iterator[Blocker]:
        """Someone may have joined their own subnet to a topology's router, and would be cut off."""
        owner, subnets = self.marks(deletion.resource).get(OWNER), cloud.kinds["subnet"]
        named = {interface["subnet"] for interface in deletion.values.get("interfaces", ())}
        for interface in interfaces_of(cloud, deletion.resource) if owner and not deletion.replaced else ():
            subnet = next(iter(subnets.lookup(cloud, interface["subnet"], {})), {"id": interface["subnet"], "name": ""})
            if subnets.marks(subnet).get(OWNER) != owner and named.isdisjoint((subnet["id"], subnet["name"])):
                yield Blocker(
                    f"it also serves subnet {quoted(subnet['name'])} ({subnet['id']}), which its topology did not "
                    "make. Detach that first, or name it in the `interfaces` of the router that is to be deleted."
                )

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        for interface in interfaces_of(cloud, proposal.resource) if proposal.deletes else ():
            yield SideEffect(f"Subnet {interface['subnet']} is detached.")

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        if resource.get("routes"):
            cloud.put(NEUTRON, self.url(resource), {"router": {"routes": []}})
        for interface in interfaces_of(cloud, resource):
            detach(cloud, resource, interface["subnet"])
        super().delete(cloud, resource, values)


def _serving_addresses(cloud: OpenStack, router: Resource) -> Iterator[Blocker]:
    """Neutron would refuse only halfway through, with routes and some interfaces already gone."""
    for address in floating_ips(cloud, router_id=router["id"]):
        ties = (("floating_ip", address["id"]), ("port", address["port_id"]), holder_of_address(cloud, address))
        message = f"it serves the floating IP {address['floating_ip_address']}. Release or detach that first."
        yield Blocker(message, frozenset(filter(None, ties)))


class RoutersInfo(KindQuery):
    name = "routers_info"
    summary = "List routers"
    kind, returned_as = "router", "routers"
