# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron floating IPs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...._engine.errors import InvalidInput, ServiceError, Unresolved, quoted
from ...._engine.kind import Order, Proposal
from ...._engine.marks import OWNER, Marks, mark_value
from ...._engine.plan import Blocker
from ...._engine.planning.resolver import Resolver, all_shown
from ...._engine.schema.facets import Facet
from ...._engine.schema.fields import Field, Role, Unset
from ...._engine.schema.pending import PENDING, has_pending, is_pending
from ...._engine.schema.references import Link, Ref
from ...._engine.schema.values import Address, Boolean, Resource, Text, Values, without
from ...._engine.store import Filters
from ...._engine.traits import Reachable, Resettable, StackView
from ...api.cloud import OpenStack
from ...api.info import ALL_PROJECTS, KindQuery
from ...api.rest import PROJECT, UUID, Listing, rest_kind
from .. import ranges
from ..base import QOS_POLICY, NeutronKind, tags_field
from . import forwardings
from .addresses import (
    MEANT_FOR,
    ROUTING_KINDS,
    default_network,
    floating_ips,
    holder_of_address,
    in_use,
    is_address,
    require_floating_ips,
)
from .assignment import Assignment
from .options import ALLOW_MOVE
from .targets import (
    NOWHERE,
    TARGET_FIELDS,
    Target,
    fewest_options,
    has_target,
    may_take,
    no_target,
    only_target,
    required_target,
    targets,
)
from .usage import AddressUsage

ADDRESS = "floating_ip_address"
_TARGET = tuple(field.name for field in TARGET_FIELDS)
_LONGEST_NAME = 140  # leaves room in the description for provisional marks


class _Subnet(Facet[OpenStack]):
    """Neutron does not say which subnet an address is from, but the ranges do, unless the user cannot see them."""

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        subnets = cloud.where(rest_kind(cloud, "subnet").visible(), network_id=resource["floating_network_id"])
        return next(({"subnet": one["id"]} for one in subnets if ranges.holds(one, resource[ADDRESS])), {})


class FloatingIp(NeutronKind, Reachable[OpenStack], Resettable[OpenStack]):
    name = "floating_ip"
    summary = "Manage a floating IP and what it leads to"
    details = (
        "A floating IP is known by O(floating_ip_address), or else by O(name), or else by what it leads to. "
        "The options that made it also remove it.",
        "An address that is in use is never taken without O(allow_move), "
        "and hosts that reuse free addresses at the same time each get their own.",
    )
    collection, singular, plural = "/floatingips", "floatingip", "floatingips"
    usage = AddressUsage()
    extension = "router"
    sdk_class = "network.v2.floating_ip.FloatingIP"
    is_irreplaceable = True
    fields = (
        PROJECT,
        Field(
            "name",
            Text(longest=_LONGEST_NAME),
            "Reserves the address under this name, which is stored as its description. Nothing else will reuse it.",
            aliases=("description",),
            wire="description",
            unset=Unset.REFUSED,
        ),
        Field(
            ADDRESS,
            Address(),
            "One of the project's addresses. With O(network), an admin can also allocate exactly this one.",
            Role.KEY,
        ),
        Field(
            "network",
            Ref("network"),
            "The external network. A new address needs it only if the project could use several.",
            Role.FIXED,
            wire="floating_network_id",
            unset=Unset.REFUSED,
        ),
        Field(
            "subnet",
            Ref("subnet", within=(("network", "network"),)),
            "The subnet of the external network to get the address from. Give its id if the cloud hides it.",
            Role.FIXED,
            facet=_Subnet(),
            described=False,
            unset=Unset.REFUSED,
        ),
        *TARGET_FIELDS,
        Field(
            "reuse",
            Boolean(),
            "Prefer a free address of the project to a new one. One with a name, or of another topology, is not free.",
            Role.SETTING,
            default=False,
        ),
        ALLOW_MOVE,
        Field(
            "purge",
            Boolean(),
            "With O(state=absent), release the address instead of only detaching it. Without this option it is "
            "released if a topology allocated it, or if the task gives its O(name) and nothing that it leads to.",
            Role.SETTING,
        ),
        tags_field(collection),
        QOS_POLICY,
    )

    def prepare(self, values: Values) -> Values:
        for name in (ADDRESS, "fixed_address"):
            if ":" in values.get(name, ""):
                raise InvalidInput(f"{name}: floating IPs are for IPv4 only.")
        if "" in (values.get("server"), values.get("port")):
            if has_target(values):
                raise InvalidInput("`false` as server or port means that it leads nowhere, so name no other target.")
            values |= NOWHERE
        if "nat_destination" in values and not values.keys() & {"server", "port", "fixed_address"}:
            raise InvalidInput("nat_destination needs server, port or fixed_address.")
        if not has_target(values) and not values.keys() & {"name", ADDRESS}:
            raise InvalidInput(
                "give server, port, fixed_address or floating_ip_address, or a name to reserve an address under. "
                "Otherwise every run would allocate another."
            )
        return values

    def identity(self, values: Values) -> Values:
        key = next(([name] for name in (ADDRESS, "name") if values.get(name)), (*_TARGET, "network"))
        return {name: values[name] for name in key if values.get(name)}

    def label(self, values: Values) -> str:
        return " ".join(str(value) for name, value in self.identity(values).items() if name != "network")

    def order(self, values: Values) -> Order:
        if not has_target(values):
            return Order()
        unnamed_holders = () if values.get("server") or values.get("port") else ("server", "port", "loadbalancer")
        return Order(follows=(*ROUTING_KINDS, "server_interface", *unnamed_holders))

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        # Neutron would miss a description that still carries provisional marks.
        return super().query(listing, {key: value for key, value in filters.items() if key != "description"})

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        if ADDRESS in identity:
            return floating_ips(cloud, floating_ip_address=identity[ADDRESS])
        if name := identity.get("name"):
            itself = "id" if UUID.fullmatch(name) else ADDRESS if is_address(name) else ""
            return floating_ips(cloud, description=name) or (floating_ips(cloud, **{itself: name}) if itself else [])
        if not identity.keys() & NOWHERE:
            only_target(cloud, identity)  # several networks may have one fixed address
        found = (address for target in targets(cloud, identity) for address in _leading_to(cloud, target))
        return [one for one in found if identity.get("network") in (None, one["floating_network_id"])]

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if resource is None:
            values = self._with_network(cloud, values)
        elif not resource["description"] and values.get("name") in (resource["id"], resource[ADDRESS]):
            values = {name: value for name, value in values.items() if name != "name"}
        return values

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        """An address that is only reserved leads nowhere, unless the options of a server or load balancer name it."""
        usual = without(super().implied(cloud, resource, values, usual, stack), *_TARGET)
        holder = holder_of_address(cloud, resource)
        if (
            has_target(values)
            or not holder
            or holder.kind == "router"
            or stack.is_enclosed((self.name, resource["id"]))
        ):
            return usual
        user = holder.resource(cloud) or {}
        is_anothers = user and cloud.kinds[holder.kind].marks(user).get(OWNER) not in (
            None,
            self.marks(resource).get(OWNER),
        )
        return usual if is_anothers else usual | {name: "" for name in NOWHERE if name not in values}

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        old, declared = replacement.resource, replacement.values
        kept = without(self.export(cloud, old), *(() if old["description"] else ["name"]))
        if "subnet" in declared:  # which tells the network
            kept = without(kept, "network")
        return (without(kept, *_TARGET) if declared.keys() & _TARGET else kept) | declared

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        address, values = proposal.resource, proposal.values
        if proposal.builds:
            yield from ranges.outside(cloud, f"{ADDRESS}:", values.get(ADDRESS), None, values.get("subnet"))
        needs_all_of_it = proposal.deletes or (proposal.builds and has_target(values))
        if forwarded := forwardings.of_address(cloud.as_found(), address) if needs_all_of_it else []:
            yield from map(forwardings.in_the_way, forwarded)
        elif proposal.builds and has_target(values):
            yield from self._taken(cloud, values)
        elif proposal.deletes and not proposal.replaced and not self._is_release_meant(cloud, address, values):
            holder = holder_of_address(cloud, address)
            yield from [in_use(cloud, address, holder)] if holder else []

    def _is_release_meant(self, cloud: OpenStack, address: Resource, values: Values) -> bool:
        """An address that leads elsewhere than the task says is in someone's use. A pruned one has no such task."""
        is_purged_as_it_is = values.get("purge") and not has_target(values)
        return (
            not values or bool(values.get("allow_move") or is_purged_as_it_is) or self._leads_to(cloud, address, values)
        )

    def _taken(self, cloud: OpenStack, values: Values) -> Iterator[Blocker]:
        itself = self.find(cloud, self.identity(values))
        existing = [address for address in itself if not is_pending(address["id"])]
        if any(self._leads_to(cloud, address, values) for address in existing):
            return
        for address in existing:
            holder = holder_of_address(cloud, address)
            if holder and not may_take(values, holder):
                yield in_use(cloud, address, holder)
        if target := self._planned_target(cloud, values):
            network_id = values.get("network") or itself[0]["floating_network_id"]
            rivals = (one for one in _leading_to(cloud, target) if one["floating_network_id"] == network_id)
            yield from (_occupied(cloud, target, rival) for rival in rivals if rival not in itself)

    @staticmethod
    def _with_network(cloud: OpenStack, values: Values) -> Values:
        require_floating_ips(cloud)
        if ADDRESS in values and "network" not in values and not is_pending(values[ADDRESS]):
            raise InvalidInput(f"this project has no floating IP {values[ADDRESS]}. To allocate it, give network.")
        subnet = ranges.subnet_of(cloud, values["subnet"]) if "subnet" in values else {}
        if ranges.has_range(subnet) and ":" in subnet["cidr"]:
            raise InvalidInput("subnet: floating IPs are for IPv4 only.")
        network = values.get("network") or _network_of(cloud, subnet)
        network = network or default_network(cloud, _inner_networks(cloud, values))
        Assignment(network).check(cloud)
        return values | {"network": network}

    @staticmethod
    def _planned_target(cloud: OpenStack, values: Values) -> Target | None:
        if has_pending([values.get(name) for name in _TARGET]):
            return None
        target = only_target(cloud, values)
        if target is None and values.keys() & NOWHERE:
            # Only a warning, because an interface may be added first. If none is, writing fails with the same words.
            cloud.warn(f"For a floating IP, {no_target(cloud, values)} The plan assumes that one is added first.")
        return target

    def reset_values(self, cloud: OpenStack, resource: Resource, values: Values) -> Values | None:
        is_as_declared = self._leads_to(cloud, resource, values)
        is_reservation = "name" in values and not has_target(values)
        if not values.get("purge", is_reservation or OWNER in self.marks(resource)):
            if not has_target(values) and "purge" not in values:
                cloud.warn(f"Floating IP {resource[ADDRESS]} stays allocated. Set `purge: true` to release it.")
            return NOWHERE if is_as_declared or not has_target(values) else {}
        return None

    def _leads_to(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        try:
            values = Resolver().resolve(cloud, self, values, _TARGET)
        except Unresolved:
            return False
        return has_target(values) and not self.differing(values, self.read(cloud, resource, _TARGET))

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return {ADDRESS: PENDING, "description": ""} | super().draft(cloud, values)

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        target = required_target(cloud, values) if has_target(values) else None
        if OWNER in marks and not values.keys() & {"name", ADDRESS}:
            purpose = mark_value(self.label(all_shown(cloud, self, self.identity(values))))
            marks = marks | {MEANT_FOR: purpose}
        assignment = Assignment(
            values["network"],
            reuse=values.get("reuse", False) and ADDRESS not in values,
            marks=marks,
            fixed_address=target.fixed_address if target else "",
            subnet=ranges.subnet_of(cloud, values["subnet"]) if "subnet" in values else None,
        )
        return assignment.obtain(cloud, target.port["id"] if target else None, values, marks)

    def send_update(self, cloud: OpenStack, resource: Resource, body: dict[str, Any]) -> None:
        """Neutron looks for the fixed address again in every update, and refuses to choose among a port's several."""
        try:
            super().send_update(cloud, resource, body)
        except ServiceError as error:
            latest = self.refresh(cloud, resource) if error.status == 400 else None
            if not (latest and latest["port_id"]):
                raise
            super().send_update(cloud, resource, {key: latest[key] for key in ("port_id", "fixed_ip_address")} | body)

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        values = super().export(cloud, resource)
        target = {name: values.pop(name) for name in _TARGET if name in values}
        address = values.pop(ADDRESS)
        return values | fewest_options(cloud, target) if target else {"name": address} | values

    def reached_at(self, cloud: OpenStack, resource: Resource, values: Values) -> tuple[Sequence[str], Sequence[str]]:
        return [resource[ADDRESS]], list(filter(None, [resource["fixed_ip_address"]]))


def _network_of(cloud: OpenStack, subnet: Resource) -> Link | None:
    network_id = subnet.get("network_id")
    if not network_id or isinstance(network_id, Link):
        return network_id
    return next(map(Ref("network").link, cloud.kinds["network"].lookup(cloud, network_id, {})), None)


def _inner_networks(cloud: OpenStack, values: Values) -> Iterator[str | None]:
    """The networks that the address may lead into, as far as they are known yet."""
    yield values.get("nat_destination")
    if port := values.get("port"):
        yield port.resource.get("network_id")
    if has_target(values) and not has_pending([values.get(name) for name in _TARGET]):
        yield from (target.port["network_id"] for target in targets(cloud, values))


def _leading_to(cloud: OpenStack, target: Target) -> list[Resource]:
    return floating_ips(cloud, port_id=target.port["id"], fixed_ip_address=target.fixed_address)


def _occupied(cloud: OpenStack, target: Target, rival: Resource) -> Blocker:
    name = f" ({quoted(rival['description'])})" if rival["description"] else ""
    return Blocker(
        f"{target.described(cloud)} already has floating IP {rival[ADDRESS]}{name}, and can have only one from that "
        "network. Remove that one first, or give it as `floating_ip_address`.",
        frozenset({("floating_ip", rival["id"])}),
    )


class FloatingIpInfo(KindQuery):
    name = "floating_ip_info"
    summary = "List floating IPs"
    kind, returned_as = "floating_ip", "floating_ips"
    fields = (
        Field("project", PROJECT.type, PROJECT.doc, Role.SCOPE, aliases=("project_id",)),
        ALL_PROJECTS,
        Field("description", Text(), "Only those reserved under this name.", Role.KEY),
        Field(ADDRESS, Address(), "Only this address.", Role.KEY),
        Field("fixed_ip_address", Address(), "Only those that lead to this address.", Role.KEY),
        Field("floating_network", Ref("network"), "Only this network's.", Role.KEY, wire="floating_network_id"),
        Field("port", Ref("port"), "Only those that lead to this port.", Role.KEY, wire="port_id"),
        Field("router", Ref("router"), "Only those that this router serves.", Role.KEY, wire="router_id"),
        Field("status", Text(("active", "down")), "Only those in this state.", Role.SETTING),
    )

    def admits(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        return values.get("status") in (None, resource["status"].lower())
