# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A router's interfaces and routes. They are one facet because a route needs the interface that it leaves by."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._engine.errors import Failure
from ..._engine.schema.containers import ListOf, Record
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Address, Resource, Values
from ..api.cloud import OpenStack, path
from ..api.rest import rest_kind
from .base import ROUTE, route_key
from .port import ports_of
from .service import NEUTRON

_INTERFACE_OWNERS = (
    "network:router_interface",
    "network:router_interface_distributed",
    "network:ha_router_replicated_interface",
)

INTERFACES = ListOf(
    Record(
        (
            Field("net", Ref("network"), "Narrows the subnet's name.", Role.SETTING),
            Field("subnet", Ref("subnet", within=(("network", "net"),)), "The subnet.", required=True),
            Field("portip", Address(), "The router's address there, if not the subnet's gateway address."),
        ),
        shorthand=lambda subnet: {"subnet": subnet},
    ),
    key=lambda interface: (
        interface["subnet"],
        None if isinstance(interface["subnet"], Link) else interface.get("net"),
    ),
)
ROUTES = ListOf(ROUTE, route_key)


def interfaces_of(cloud: OpenStack, router: Resource) -> list[Values]:
    return [
        {"subnet": address["subnet_id"], "portip": address["ip_address"]}
        for port in ports_of(cloud, router)
        if port["device_owner"] in _INTERFACE_OWNERS
        for address in port["fixed_ips"]
    ]


def detach(cloud: OpenStack, router: Resource, subnet_id: str) -> None:
    _act(cloud, router, "remove_router_interface", {"subnet_id": subnet_id})


def _act(cloud: OpenStack, router: Resource, action: str, body: Any) -> None:
    cloud.request(NEUTRON, "PUT", path("routers", router["id"], action), body, repeatable=False)


class RouterLinks(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        observed = super().observe(cloud, resource, fields)
        if any(field.name == "interfaces" for field in fields):
            observed["interfaces"] = interfaces_of(cloud, resource)
        return observed

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        routes, interfaces = (
            list_type.pair(delta.changed[name], delta.current[name])
            if name in delta.changed
            else list_type.pair([], [])
            for name, list_type in (("routes", ROUTES), ("interfaces", INTERFACES))
        )
        moved = [wanted for wanted, current in interfaces.kept if not INTERFACES.item.matches(wanted, current)]
        if routes.extra:
            _act(cloud, resource, "remove_extraroutes", {"router": {"routes": routes.extra}})
        for interface in interfaces.extra + moved:
            detach(cloud, resource, interface["subnet"])
        for interface in interfaces.missing + moved:
            _act(cloud, resource, "add_router_interface", self._attachment(cloud, resource, interface))
        if routes.missing:
            _act(cloud, resource, "add_extraroutes", {"router": {"routes": routes.missing}})

    @staticmethod
    def _attachment(cloud: OpenStack, router: Resource, interface: Values) -> dict[str, str]:
        subnet = rest_kind(cloud, "subnet").refresh(cloud, {"id": interface["subnet"]})
        if subnet is None:
            raise Failure(f"subnet {interface['subnet']} no longer exists.")
        if interface.get("portip", subnet["gateway_ip"]) == subnet["gateway_ip"]:
            return {"subnet_id": subnet["id"]}
        # Any other address takes a port of our own. Its description lets a rerun find one that a kill left behind.
        ports = rest_kind(cloud, "port")
        wanted = {
            "network_id": subnet["network_id"],
            "description": f"for router {router['id']} at {interface['portip']}",
        }
        if left := cloud.where(ports.listing(cloud), device_id="", **wanted):
            return {"port_id": left[0]["id"]}
        address = {"subnet_id": subnet["id"], "ip_address": interface["portip"]}
        port = wanted | {"fixed_ips": [address], "project_id": router["project_id"]}
        return {"port_id": cloud.post(NEUTRON, "/ports", {"port": port})["port"]["id"]}
