# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The routes and floating IPs that keep a router's gateway or interfaces in use.

Neutron would refuse only halfway through a change, with some routes and interfaces already gone.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.errors import quoted
from ..._engine.kind import Proposal
from ..._engine.plan import Blocker, SideEffect
from ..._engine.schema.values import Resource, Values
from ..api.cloud import OpenStack
from . import ranges
from .floating import forwardings
from .floating.addresses import floating_ips, holder_of_address
from .router_gateway import gateway_of
from .router_links import INTERFACES, ROUTES, interfaces_of, leaving_subnets


def left_by(cloud: OpenStack, update: Proposal) -> list[Resource]:
    """The subnets that an update takes the router off. As found, since one that the plan replaces is among them."""
    is_changing = "interfaces" in update.changing
    return leaving_subnets(cloud.as_found(), update.resource, update.values["interfaces"]) if is_changing else []


def served_addresses(cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
    """The floating IPs and port forwardings that a deletion or an update would cut off."""
    router = proposal.resource
    if proposal.deletes:
        yield from _served(cloud, router, None, "it", "")
        return
    if "network" in proposal.changing and gateway_of(router):
        blockers = list(_served(cloud, router, None, "it", " through the gateway that is to go"))
    else:
        how = " through an interface that has to come off"
        blockers = [one for subnet in left_by(cloud, proposal) for one in _served(cloud, router, subnet, "it", how)]
    # Deletions come before updates, so only an update can wait for the address to be detached.
    yield from (blocker._replace(or_clearing=("port", "server")) for blocker in blockers)


def keeping_interface(cloud: OpenStack, router: Resource, subnet: Resource, subject: str) -> Iterator[Blocker]:
    """What keeps the router, which the messages call `subject`, from leaving the subnet for a moment."""
    yield from served_through(cloud, router, subnet, subject)
    yield from stranded_by_leaving(router, subnet, subject)


def served_through(cloud: OpenStack, router: Resource, subnet: Resource, subject: str) -> Iterator[Blocker]:
    return _served(cloud, router, subnet, subject, " here")


def routes_by(router: Resource, subnet: Resource) -> list[Values]:
    return [route for route in ROUTES.load(router.get("routes")) if ranges.holds(subnet, route["nexthop"])]


def stranded_by_leaving(router: Resource, subnet: Resource, subject: str) -> Iterator[Blocker]:
    for route in routes_by(router, subnet):
        message = f"{subject} has a {_words(route)}. Take that out of its `routes` first."
        yield Blocker(message, frozenset({("router", router["id"])}))


def _served(cloud: OpenStack, router: Resource, subnet: Resource | None, subject: str, how: str) -> Iterator[Blocker]:
    """What leads through the router into this subnet, or into any."""
    for address in floating_ips(cloud, router_id=router["id"]):
        for forwarding in forwardings.of_address(cloud.as_found(), address):
            if not subnet or ranges.holds(subnet, forwarding["internal_ip_address"]):
                yield forwardings.in_the_way(forwarding, subject, how)
        if address["port_id"] and (not subnet or ranges.holds(subnet, address["fixed_ip_address"])):
            ties = (("floating_ip", address["id"]), ("port", address["port_id"]), holder_of_address(cloud, address))
            yield Blocker(
                f"{subject} serves the floating IP {address['floating_ip_address']}{how}. "
                "Release or detach that first.",
                frozenset(filter(None, ties)),
            )


def _words(route: Values) -> str:
    return f"route to {route['destination']} via {route['nexthop']}"


def stranded_routes(cloud: OpenStack, update: Proposal) -> Iterator[Blocker | SideEffect]:
    """What becomes of each route that is to stay, though the link that it leaves by goes."""
    router, values = update.resource, update.values
    current = ROUTES.load(router.get("routes"))
    staying = [route for wanted, route in ROUTES.pair(values.get("routes", current), current).kept]
    leaving = left_by(cloud, update) if staying else []
    loses_gateway = "network" in update.changing and not values["network"]
    if not staying or not (leaving or loses_gateway):
        return
    interfaces = values["interfaces"] if "interfaces" in values else INTERFACES.load(interfaces_of(cloud, router))
    joined = [ranges.subnet_of(cloud, interface["subnet"]) for interface in interfaces]
    for route in staying:
        words = _words(route)
        subnet = next((one for one in leaving if ranges.holds(one, route["nexthop"])), None)
        is_reachable = any(ranges.may_hold(one, route["nexthop"]) for one in joined)
        if not is_reachable and (subnet or loses_gateway):
            link = f"subnet {quoted(subnet['name'])}" if subnet else "the gateway"
            yield Blocker(f"its {words} leaves by {link}, which is to go. Give `routes` without it.")
        elif subnet and "routes" not in values:
            yield Blocker(f"its {words} has to come off while the interfaces change. List it in `routes` to keep it.")
        elif subnet:
            yield SideEffect(f"The {words} is taken off while the interfaces change, and put back.", ("routes",))
