# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One interface of a router, for those who do not own the router's whole list."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from ..._engine.applying.operations import retry_uncertain
from ..._engine.errors import InvalidInput
from ..._engine.kind import Kind, Order, Proposal
from ..._engine.marks import OWNER, Marks
from ..._engine.plan import Action, Blocker, Loss, SideEffect
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.pending import PENDING, has_pending
from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Address, Resource, Values, without
from ..._engine.traits import Implying, StackView, WithCandidates
from ..api.cloud import OpenStack
from ..api.info import FILTERS, KindQuery
from ..api.rest import PROJECT
from . import ranges
from .port_holders import holder_of, interface_id
from .router_dependants import routes_by, served_through, stranded_by_leaving
from .router_joining import address_blockers, joined_subnets, overlap_blockers
from .router_links import attach, attach_port, detach, interface_rows, lost_ports, move, moves_in_place, remove_routes

_SEVERAL_SUBNETS = "port: it has addresses in several subnets. Give `subnet` too, in a task or entry for each."


def _subnet(cloud: OpenStack, interface: Resource) -> Resource:
    return ranges.subnet_of(cloud, Ref("subnet").link({"id": interface["subnet_id"]}))


def _router(cloud: OpenStack, interface: Resource) -> Resource:
    found = cloud.kinds["router"].lookup(cloud, interface["router_id"], {})
    return found[0] if found else {"id": interface["router_id"]}


def _comes_off(proposal: Proposal) -> bool:
    """If only for a moment, to get another address."""
    is_moving = proposal.action is Action.UPDATE and not moves_in_place(proposal.resource["ip_address"])
    return proposal.deletes or is_moving


def _address(port: Resource, values: Values) -> Resource:
    """The address of the declared port that the interface has."""
    addresses = port.get("fixed_ips", [{"subnet_id": PENDING, "ip_address": PENDING}])  # check mode may assume the port
    if "subnet" in values and not has_pending([values["subnet"], *(one["subnet_id"] for one in addresses)]):
        addresses = [one for one in addresses if one["subnet_id"] == values["subnet"]]
    if not addresses:
        raise InvalidInput(f"port: it has no address{' in that subnet' if 'subnet' in values else ''}.")
    if len(addresses) > 1 and "subnet" not in values:
        raise InvalidInput(_SEVERAL_SUBNETS)
    return dict(addresses[0], **({"subnet_id": values["subnet"]} if "subnet" in values else {}))


def _overlaps(cloud: OpenStack, router: Link, subnet: Link) -> Iterator[Blocker]:
    if others := cloud.derived(joined_subnets, router.id):
        yield from overlap_blockers(router.resource, ranges.subnet_of(cloud, subnet), others)


class RouterInterface(Kind[OpenStack], Implying[OpenStack], WithCandidates[OpenStack]):
    """Surveys list none, since a router's `interfaces` already shows them to audits and exports."""

    name = "router_interface"
    summary = "Join one subnet to a router, and leave its other interfaces as they are"
    details = (
        "Leave C(interfaces) out of the router's own task or entry, as that list is exact. "
        "An audit of the router then expects the interfaces that some topology lists.",
    )
    is_link = True
    fields = (
        PROJECT,
        Field(
            "router", Ref("router", exact_list="interfaces"), "The router.", Role.KEY, required=True, wire="router_id"
        ),
        Field("network", Ref("network"), "Narrows O(subnet) and O(port).", Role.KEY, aliases=("net",), described=False),
        Field(
            "subnet",
            Ref("subnet", within=(("network", "network"),)),
            "The subnet. With O(port), it is needed only if that has addresses in several.",
            Role.KEY,
            wire="subnet_id",
        ),
        Field(
            "port",
            Ref("port", within=(("network", "network"),)),
            "An existing port to become the interface. Neutron deletes it when the interface is removed.",
            Role.KEY,
            wire="port_id",
            described=False,
        ),
        Field(
            "portip",
            Address(),
            "The router's address there, if not the subnet's gateway address.",
            aliases=("ip_address",),
            wire="ip_address",
        ),
    )

    def prepare(self, values: Values) -> Values:
        if not values.keys() & {"subnet", "port"}:
            raise InvalidInput("give subnet or port.")
        if "port" in values and "portip" in values:
            raise InvalidInput("give port or portip, not both. A port brings its own address.")
        return values

    def label(self, values: Values) -> str:
        return f"{values['router']}/{values.get('subnet') or values['port']}"

    def order(self, values: Values) -> Order:
        """A floating IP that leads to one of these keeps it in use. But its own port cannot go before it."""
        return Order(outlasts=("server", "loadbalancer", *(() if "port" in values else ("port",))))

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        wanted = {self.field[name].api_name: identity[name] for name in ("subnet", "port") if name in identity}
        found = [one for one in interface_rows(cloud, {"id": identity["router"]}) if wanted.items() <= one.items()]
        if len(found) > 1 and "subnet" not in identity:
            raise InvalidInput(_SEVERAL_SUBNETS)
        return found

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        routers = cloud.kinds["router"].everything(cloud)
        return [one for router in routers for one in interface_rows(cloud, router)]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        identity = {"router": resource["router_id"], "subnet": resource["subnet_id"]}
        return next(iter(self.find(cloud.view(), identity)), None)

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        gateway = None if "port" in values else _subnet(cloud, resource).get("gateway_ip")
        return usual | {"portip": gateway} if gateway and "portip" in usual else without(usual, "portip")

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        values = super().export(cloud, resource)
        return without(values, "portip") if values["portip"] == _subnet(cloud, resource).get("gateway_ip") else values

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        return replacement.values if "port" in replacement.values else super().inherit(cloud, replacement)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        values, interface = proposal.values, proposal.resource
        if proposal.builds and "port" in values:
            yield from self._cannot_take_port(cloud, values)
            return
        if proposal.builds:
            yield from ranges.outside(cloud, "portip:", values.get("portip"), None, values["subnet"])
        if proposal.action is Action.CREATE or (proposal.builds and "portip" in proposal.changing):
            yield from address_blockers(cloud, values["router"].resource, values)
        if proposal.action is Action.CREATE:
            yield from _overlaps(cloud, values["router"], values["subnet"])
        if _comes_off(proposal):
            router, subnet = _router(cloud, interface), _subnet(cloud, interface)
            yield from served_through(cloud, router, subnet, "the router")
            # A topology's plan may delete the router too, but only after this. So its routes then go from here.
            if proposal.owner or not self._takes_routes_along(cloud, proposal):
                yield from stranded_by_leaving(router, subnet, "the router")

    def _cannot_take_port(self, cloud: OpenStack, values: Values) -> Iterator[Blocker]:
        port, router = values["port"].resource, values["router"]
        if port.get("device_id") and port["device_id"] != router:
            holder = holder_of(port)
            user = port["device_id"] if holder.kind == "port" else holder.described(cloud)
            yield Blocker(f"port: it is in use by {user}. Give one that nothing uses.")
        subnet_id = _address(port, values)["subnet_id"]
        yield from _overlaps(cloud, router, values.get("subnet") or Ref("subnet").link({"id": subnet_id}))
        for other in self.find(cloud.as_found(), {"router": router, "subnet": subnet_id}):
            if other["port_id"] != port["id"]:
                message = (
                    f"the router joins that subnet already, at {other['ip_address']}. Remove that interface first."
                )
                yield Blocker(message, frozenset({(self.name, other["id"])}))

    @staticmethod
    def _takes_routes_along(cloud: OpenStack, proposal: Proposal) -> bool:
        """Only those of a topology's router, whose entry still holds them."""
        return proposal.deletes and OWNER in cloud.kinds["router"].marks(_router(cloud, proposal.resource))

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        interface, values = proposal.resource, proposal.values
        if _comes_off(proposal):
            yield from lost_ports(cloud, {"id": interface["router_id"]}, [interface["subnet_id"]])
        if proposal.builds and "port" in values and len(values["port"].resource.get("fixed_ips", ())) > 1:
            yield SideEffect("The router joins the other subnets of the port too.")
        if self._takes_routes_along(cloud, proposal):
            for route in routes_by(_router(cloud, proposal.resource), _subnet(cloud, proposal.resource)):
                yield SideEffect(f"The router's route to {route['destination']} via {route['nexthop']} goes too.")

    def lock(self, values: Values, resource: Resource) -> Hashable:
        return "router", str(resource["router_id"])

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        if "port" in values:
            port = values["port"].resource
            place = {
                "router_id": values["router"],
                "network_id": port.get("network_id", PENDING),
                "port_id": port["id"],
            }
            return place | _address(port, values)
        subnet = values["subnet"].resource
        return {
            "router_id": values["router"],
            "subnet_id": values["subnet"],
            "network_id": subnet.get("network_id", PENDING),
            "port_id": PENDING,
            "ip_address": values.get("portip") or subnet.get("gateway_ip") or PENDING,
        }

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        router = {"project_id": cloud.project_id} | values["router"].resource
        made = self.draft(cloud, values)
        if "port" in values:
            attach_port(cloud, router, values["port"], made)
        else:
            attach(cloud, router, {name: values[name] for name in ("subnet", "portip") if name in values})
        made["id"] = interface_id(values["router"], made["subnet_id"])
        return self.refresh(cloud, made) or made

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        """Halfway through a move the interface is gone, which the engine's own retry would take for a deletion."""
        router, wanted = _router(cloud, resource), delta.changed["portip"]

        def address() -> str | None:
            latest = self.refresh(cloud, resource)
            return latest["ip_address"] if latest else None

        before = resource["ip_address"]

        def attempt() -> None:
            nonlocal before
            before = address()
            if before is None or not self.field["portip"].type.matches(wanted, before):
                move(cloud, router, resource["subnet_id"], wanted)

        retry_uncertain(cloud, attempt, lambda: address() != before)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        router = _router(cloud, resource)
        remove_routes(cloud, router, routes_by(router, _subnet(cloud, resource)))
        detach(cloud, router, resource["subnet_id"])


class RouterInterfaceInfo(KindQuery):
    name = "router_interface_info"
    summary = "List the interfaces of routers"
    kind, returned_as = "router_interface", "router_interfaces"
    returns = "Each with its C(router_id), C(subnet_id), C(network_id), C(port_id) and C(ip_address)."
    fields = (PROJECT, Field("router", Ref("router"), "Only this router's.", Role.KEY), FILTERS)

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        if "router" in values:
            return interface_rows(cloud, values["router"].resource)
        return RouterInterface().candidates(cloud.reading_many())
