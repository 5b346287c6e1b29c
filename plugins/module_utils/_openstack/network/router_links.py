# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A router's interfaces and routes. With its gateway they are one facet, as a route needs the link it leaves by."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ..._engine.errors import Failure, NotFound, ServiceError
from ..._engine.plan import Loss
from ..._engine.planning.survey import Found
from ..._engine.schema.containers import ListOf, Pairing, Struct
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Address, Resource, Values
from ..api.cloud import OpenStack, path
from ..api.rest import rest_kind
from . import ranges, router_gateway
from .base import ROUTE, route_key
from .extensions import lacks
from .port_holders import ROUTER_INTERFACE, interface_id, ports_of
from .service import NEUTRON

INTERFACE_OWNERS = (
    ROUTER_INTERFACE,
    "network:router_interface_distributed",
    "network:ha_router_replicated_interface",
)

INTERFACES = ListOf(
    Struct(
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
_MADE_FOR = re.compile(r"for router (\S+) at \S+")  # the description of a port that is made to become an interface


def interface_ports(cloud: OpenStack, router: Resource) -> list[Resource]:
    return [port for port in ports_of(cloud, router) if port["device_owner"] in INTERFACE_OWNERS]


def interface_rows(cloud: OpenStack, router: Resource) -> list[Resource]:
    """The router's resources of the kind `router_interface`."""
    return [
        {
            "id": interface_id(router["id"], address["subnet_id"]),
            "router_id": port["device_id"],
            "subnet_id": address["subnet_id"],
            "network_id": port["network_id"],
            "port_id": port["id"],
            "ip_address": address["ip_address"],
        }
        for port in interface_ports(cloud, router)
        for address in port["fixed_ips"]
    ]


def as_item(interface: Resource) -> Values:
    return {"subnet": interface["subnet_id"], "portip": interface["ip_address"]}


def interfaces_of(cloud: OpenStack, router: Resource) -> list[Values]:
    return list(map(as_item, interface_rows(cloud, router)))


def awaited_router(port: Resource) -> str:
    """The id of the router that an interrupted run made this port for, if it did."""
    match = None if port["device_id"] else _MADE_FOR.fullmatch(port.get("description") or "")
    return match[1] if match else ""


def moves_in_place(address: str) -> bool:
    """Neutron refuses to change the IPv4 address of a router's port."""
    return ":" in address


def leaving_subnets(cloud: OpenStack, router: Resource, wanted: list[Values]) -> list[Resource]:
    """The subnets that the router has to leave to get the wanted interfaces, if only for a moment."""
    leaving = _leaving(INTERFACES.pair(wanted, INTERFACES.load(interfaces_of(cloud, router))))
    return [ranges.subnet_of(cloud, interface["subnet"]) for interface in leaving]


def arriving(cloud: OpenStack, router: Resource, wanted: list[Values]) -> list[Values]:
    """Those of the wanted interfaces for which the router takes an address."""
    pairing = INTERFACES.pair(wanted, INTERFACES.load(interfaces_of(cloud, router)))
    return [*pairing.missing, *(one for one, current in _moving(pairing))]


def _moving(interfaces: Pairing) -> list[tuple[Values, Values]]:
    return [(wanted, current) for wanted, current in interfaces.kept if not INTERFACES.item.matches(wanted, current)]


def _leaving(interfaces: Pairing) -> list[Values]:
    moving = (current for wanted, current in _moving(interfaces))
    return [*interfaces.extra, *(one for one in moving if not moves_in_place(one["portip"]))]


def attach(cloud: OpenStack, router: Resource, interface: Values) -> None:
    _attach(cloud, router, interface, _attachment(cloud, router, interface))


def attach_port(cloud: OpenStack, router: Resource, port_id: str, address: Resource) -> None:
    """`address` is one of the port's. The router joins the subnets of them all."""
    _attach(cloud, router, {"subnet": address["subnet_id"], "portip": address["ip_address"]}, {"port_id": port_id})


def lost_ports(cloud: OpenStack, router: Resource, subnet_ids: Collection[str]) -> Iterator[Loss]:
    """Neutron deletes the port of an interface that comes off, even one that a user has made and named."""
    for port in interface_ports(cloud, router):
        if port["name"] and any(one["subnet_id"] in subnet_ids for one in port["fixed_ips"]):
            loss = Found(cloud.kinds["port"], port).loss(port["name"])
            yield loss._replace(advice="Neutron deletes a port that comes off a router, so take out its entry too.")


def detach(cloud: OpenStack, router: Resource, subnet_id: str) -> None:
    try:
        _act(cloud, router, "remove_router_interface", {"subnet_id": subnet_id})
    except NotFound as error:
        if error.code != "RouterInterfaceNotFoundForSubnet":  # which means that a rival was quicker
            raise


def move(cloud: OpenStack, router: Resource, subnet_id: str, address: str) -> None:
    """Give the router another address in a subnet."""
    interface = {"subnet": subnet_id, "portip": address}
    if not moves_in_place(address):
        attachment = _attachment(cloud, router, interface)  # first, so that an address in use costs no interface
        detach(cloud, router, subnet_id)
        _attach(cloud, router, interface, attachment)
        return
    # A router has one port for all IPv6 subnets of a network, so it could not come back with a new one.
    for port in interface_ports(cloud, router):
        others = [one for one in port["fixed_ips"] if one["subnet_id"] != subnet_id]
        if others != port["fixed_ips"]:
            addresses = [*others, {"subnet_id": subnet_id, "ip_address": address}]
            cloud.put(NEUTRON, path("ports", port["id"]), {"port": {"fixed_ips": addresses}})
    # The L3 agent is told of changes to the router, but not of those to its ports.
    cloud.put(NEUTRON, path("routers", router["id"]), {"router": {}})


def _attach(cloud: OpenStack, router: Resource, interface: Values, attachment: dict[str, str]) -> None:
    try:
        _act(cloud, router, "add_router_interface", attachment)
    except ServiceError as error:
        joined = INTERFACES.load(interfaces_of(cloud, router)) if error.status in (400, 409) else []
        if not any(INTERFACES.item.matches(interface, one) for one in joined):  # or else a rival was quicker
            raise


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
    # With any other owner, the port would also get an address in each autoconfigured subnet, and join that too.
    port = wanted | {"fixed_ips": [address], "project_id": router["project_id"], "device_owner": ROUTER_INTERFACE}
    return {"port_id": cloud.post(NEUTRON, "/ports", {"port": port})["port"]["id"]}


def _act(cloud: OpenStack, router: Resource, action: str, body: Any) -> None:
    cloud.request(NEUTRON, "PUT", path("routers", router["id"], action), body, repeatable=False)


def _change_routes(cloud: OpenStack, router: Resource, action: str, routes: list[Values], after: list[Values]) -> None:
    """The action touches only these routes. Without it, the whole list is set to what it is to be afterwards."""
    if routes and lacks(cloud, "extraroute-atomic"):
        cloud.put(NEUTRON, path("routers", router["id"]), {"router": {"routes": after}})
    elif routes:
        _act(cloud, router, action, {"router": {"routes": routes}})


def remove_routes(cloud: OpenStack, router: Resource, routes: list[Values]) -> None:
    staying = ROUTES.pair(routes, ROUTES.load(router.get("routes"))).extra
    _change_routes(cloud, router, "remove_extraroutes", routes, staying)


class RouterLinks(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        observed = super().observe(cloud, resource, fields) | router_gateway.observe(resource)
        if any(field.name == "interfaces" for field in fields):
            observed["interfaces"] = interfaces_of(cloud, resource)
        return observed

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        interfaces = INTERFACES.pair(
            *(side["interfaces"] if "interfaces" in delta.changed else [] for side in (delta.changed, delta.current))
        )
        routes = ROUTES.load(resource.get("routes"))
        staying = self._staying_routes(cloud, routes, _leaving(interfaces), delta)
        remove_routes(cloud, resource, ROUTES.pair(staying, routes).extra)
        for interface in interfaces.extra:
            detach(cloud, resource, interface["subnet"])
        router_gateway.update(cloud, resource, delta)
        for wanted, current in _moving(interfaces):
            move(cloud, resource, current["subnet"], wanted["portip"])
        for interface in interfaces.missing:
            attach(cloud, resource, interface)
        if "routes" in delta.current:
            wanted = delta.wanted["routes"]
            _change_routes(cloud, resource, "add_extraroutes", ROUTES.pair(wanted, staying).missing, wanted)

    @staticmethod
    def _staying_routes(cloud: OpenStack, routes: list[Values], leaving: list[Values], delta: Delta) -> list[Values]:
        """A route has to come off before its interface. Only a declared one may, as a rerun can restore that."""
        if "routes" not in delta.wanted:
            return routes
        if "routes" in delta.changed:
            routes = [current for wanted, current in ROUTES.pair(delta.changed["routes"], routes).kept]
        subnets = [ranges.subnet_of(cloud, interface["subnet"]) for interface in leaving] if routes else []
        return [route for route in routes if not any(ranges.holds(subnet, route["nexthop"]) for subnet in subnets)]
