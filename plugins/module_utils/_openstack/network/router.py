# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron routers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput, joined, quoted
from ..._engine.kind import Order, Proposal
from ..._engine.marks import OWNER
from ..._engine.plan import Action, Blocker, Loss, SideEffect
from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.pending import PENDING
from ..._engine.schema.values import Address, Boolean, Resource, Values, without
from ..._engine.traits import StackView
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN, KindQuery
from ..api.rest import DESCRIPTION, NAME, PROJECT, rest_kind
from . import ranges, router_gateway
from .base import NeutronKind, tags_field
from .floating.addresses import JOINED_NETWORKS
from .port_holders import interface_id
from .router_dependants import left_by, served_addresses, stranded_routes
from .router_joining import address_blockers, overlap_blockers
from .router_links import (
    INTERFACES,
    ROUTES,
    RouterLinks,
    arriving,
    as_item,
    detach,
    interface_ports,
    interface_rows,
    interfaces_of,
    lost_ports,
)
from .service import NEUTRON
from .usage import WithOwnPorts

_LINKS = RouterLinks()


def _disabled_ports(cloud: OpenStack, router: Resource) -> list[Resource]:
    return [port for port in interface_ports(cloud, router) if not port.get("admin_state_up", True)]


def _listed_interfaces(cloud: OpenStack, router: Resource, stack: StackView) -> Values:
    """Those that `router_interface` entries ask for, if the router has any other."""
    held = interface_rows(cloud, router)
    listed = [one for one in held if stack.accounts_for("router_interface", one)]
    staying = (one for one in listed if not stack.is_removed(("router_interface", one["id"])))
    return {} if listed == held else {"interfaces": INTERFACES.load(map(as_item, staying))}


class _DisabledInterfaces(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        ports = _disabled_ports(cloud, resource)
        return {"disabled_interfaces": [one["ip_address"] for port in ports for one in port["fixed_ips"]]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        for port in _disabled_ports(cloud, resource):
            rest_kind(cloud, "port").send_update(cloud, port, {"admin_state_up": True})


class Router(NeutronKind):
    name = "router"
    summary = "Manage a router with its gateway, interfaces and routes"
    details = ("Only the interfaces and routes that differ are touched, so traffic on the others goes on.",)
    collection, singular, plural = "/routers", "router", "routers"
    usage = WithOwnPorts(NEUTRON, "router")
    extension = "router"
    sdk_class = "network.v2.router.Router"
    warns_of_namesakes = True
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
        *(replace(field, facet=_LINKS) for field in router_gateway.FIELDS),
        Field(
            "external_gateway_info",
            Struct(router_gateway.FIELDS),
            "The gateway's options as one mapping.",
            Role.SETTING,
        ),
        Field(
            "interfaces", INTERFACES, "The exact subnets that it joins, each a name, an id or a mapping.", facet=_LINKS
        ),
        Field("routes", ROUTES, "The exact static routes.", facet=_LINKS),
        tags_field(collection),
        Field(
            "disabled_interfaces",
            ListOf(Address()),
            "The addresses of those whose ports are turned off.",
            facet=_DisabledInterfaces(),
            cloud_default=[],
            described=False,
            option=False,
        ),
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

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        usual, gateway = super().implied(cloud, resource, values, usual, stack), resource.get("external_gateway_info")
        if "interfaces" in usual and "interfaces" not in values:
            usual = without(usual, "interfaces") | _listed_interfaces(cloud, resource, stack)
        if not gateway or "network" not in values:
            return without(usual, "enable_snat", "external_fixed_ips")
        # A router that was born without a gateway was born without SNAT, whatever the cloud's default.
        return without(usual, "enable_snat") if gateway.get("enable_snat", True) else usual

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
        return super().body(values) | (
            {"external_gateway_info": router_gateway.body(values)} if values.get("network") else {}
        )

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        if proposal.deletes or proposal.action is Action.UPDATE:
            yield from served_addresses(cloud, proposal)
        if proposal.deletes:
            yield from self._foreign_subnets(cloud, proposal)
        if proposal.action is Action.UPDATE:
            yield from (one for one in stranded_routes(cloud, proposal) if isinstance(one, Blocker))
        is_moving = proposal.action is Action.UPDATE and "network" in proposal.changing
        if (proposal.action is Action.CREATE or is_moving) and (network := proposal.values.get("network")):
            yield from router_gateway.blockers(cloud, network)
        if proposal.action is Action.CREATE or (proposal.builds and "interfaces" in proposal.changing):
            yield from self._cannot_join(cloud, proposal)

    @staticmethod
    def _cannot_join(cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        wanted = proposal.values.get("interfaces", [])
        router = proposal.resource or {"id": PENDING, "name": proposal.values["name"]}
        new = arriving(cloud.as_found(), router, wanted) if proposal.resource else wanted
        others = {one["subnet"]: ranges.subnet_of(cloud, one["subnet"]) for one in wanted} if new else {}
        for interface in new:
            yield from ranges.outside(cloud, "interfaces: portip", interface.get("portip"), None, interface["subnet"])
            yield from address_blockers(cloud, router, interface)
            if subnet := others.pop(interface["subnet"], None):
                # The list is exact, so nothing else that the plan does takes one of the two off the router.
                yield from (Blocker(one.message) for one in overlap_blockers(router, subnet, others.values()))

    def _foreign_subnets(self, cloud: OpenStack, deletion: Proposal) -> Iterator[Blocker]:
        """Someone may have joined their own subnet to a topology's router, and would be cut off."""
        owner, subnets = self.marks(deletion.resource).get(OWNER), cloud.kinds["subnet"]
        named = {interface["subnet"] for interface in deletion.values.get("interfaces", ())}
        for interface in interfaces_of(cloud, deletion.resource) if owner and not deletion.replaced else ():
            subnet = next(iter(subnets.lookup(cloud, interface["subnet"], {})), {"id": interface["subnet"], "name": ""})
            if subnets.marks(subnet).get(OWNER) != owner and named.isdisjoint((subnet["id"], subnet["name"])):
                yield Blocker(
                    f"it also serves subnet {quoted(subnet['name'])} ({subnet['id']}), which its topology did not "
                    "make. Detach that first, or name it in the `interfaces` of the router that is to be deleted.",
                    frozenset({("router_interface", interface_id(deletion.resource["id"], subnet["id"]))}),
                )

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        if proposal.deletes:
            subnet_ids = [interface["subnet"] for interface in interfaces_of(cloud, proposal.resource)]
            yield from (SideEffect(f"Subnet {one} is detached.") for one in subnet_ids)
            yield from lost_ports(cloud, proposal.resource, subnet_ids)
        if proposal.action is Action.UPDATE:
            if subnet_ids := [subnet["id"] for subnet in left_by(cloud, proposal)]:
                yield from lost_ports(cloud.as_found(), proposal.resource, subnet_ids)
            yield from (one for one in stranded_routes(cloud, proposal) if isinstance(one, SideEffect))

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        subnets = (interface["subnet"].resource for interface in values.get("interfaces", ()))
        return super().draft(cloud, values) | JOINED_NETWORKS.set([subnet.get("network_id") for subnet in subnets])

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        if resource.get("routes"):
            cloud.put(NEUTRON, self.url(resource), {"router": {"routes": []}})
        for interface in interfaces_of(cloud, resource):
            detach(cloud, resource, interface["subnet"])
        super().delete(cloud, resource, values)


class RoutersInfo(KindQuery):
    name = "routers_info"
    summary = "List routers"
    kind, returned_as = "router", "routers"
    fields = (NAME_PATTERN, FILTERS, ALL_PROJECTS)
