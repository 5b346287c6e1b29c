# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron subnets."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.pending import is_pending
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Address, Boolean, Cidr, Integer, Resource, Text, Values, without
from ..._engine.traits import Beside, Coexisting, StackView, Unwatched
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN, KindQuery
from ..api.rest import DESCRIPTION, NAME, PROJECT, UUID, Listing, RestKind, rest_kind
from . import ranges, subnet_gateway
from .base import EXTRA_SPECS, ROUTE, NeutronKind, route_key, tags_field
from .port_holders import holder_of, in_use_by, is_users_port, share_network_blockers, subnet_ids
from .service import NEUTRON
from .usage import WithOwnPorts

_IPV6_MODE = Text(("dhcpv6-stateful", "dhcpv6-stateless", "slaac"))
_RELEASES_DIFFER = Unwatched("For such a subnet, releases of Neutron differ in what they choose.")
_POOL = Struct(
    (
        Field("start", Address(), "The first address.", required=True),
        Field("end", Address(), "The last address.", required=True),
    )
)


class _Preferences(ListOf):
    """A list whose order matters."""

    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(wanted == current)

    def tidy(self, value: Any) -> list[Any]:
        return list(value)


class Subnet(NeutronKind, Coexisting[OpenStack]):
    name = "subnet"
    summary = "Manage a subnet"
    collection, singular, plural = "/subnets", "subnet", "subnets"
    usage = WithOwnPorts(NEUTRON, "subnet")
    sdk_class = "network.v2.subnet.Subnet"
    fields = (
        NAME,
        PROJECT,
        Field(
            "network",
            Ref("network", completes=True, on_delete=OnDelete.CASCADE),
            "The network. The subnet is looked for only there.",
            Role.KEY,
            aliases=("network_name",),
            required_to_create=True,
            wire="network_id",
        ),
        DESCRIPTION,
        Field("cidr", Cidr(), "The addresses. Required to create, unless a subnet pool gives them.", Role.FIXED),
        Field("ip_version", Integer(4, 6), "V(4) or V(6). A new subnet takes it from O(cidr).", Role.FIXED),
        Field("gateway_ip", Address(), "The gateway's address. A router that has the old one moves along."),
        Field("disable_gateway_ip", Boolean(), "V(true) for no gateway.", Role.SETTING, aliases=("no_gateway_ip",)),
        Field(
            "is_dhcp_enabled",
            Boolean(),
            "Whether DHCP runs.",
            aliases=("enable_dhcp",),
            cloud_default=True,
            wire="enable_dhcp",
        ),
        Field(
            "dns_nameservers",
            _Preferences(Address()),
            "The exact DNS servers, in order.",
            cloud_default=[],
            cloud_chooses=True,
        ),
        Field("allocation_pools", ListOf(_POOL), "The exact ranges from which ports get addresses."),
        Field("allocation_pool_start", Address(), "The first address of a single allocation pool.", Role.SETTING),
        Field("allocation_pool_end", Address(), "The last address of a single allocation pool.", Role.SETTING),
        Field(
            "host_routes",
            ListOf(ROUTE, route_key),
            "The exact routes that DHCP hands out, apart from those that Neutron adds between segments.",
        ),
        Field("ipv6_ra_mode", _IPV6_MODE, "How routers advertise it.", Role.FIXED),
        Field("ipv6_address_mode", _IPV6_MODE, "How ports get IPv6 addresses.", Role.FIXED),
        Field(
            "network_segment",
            Ref("network_segment", within=(("network", "network"),)),
            "Its segment of a routed network.",
            wire="segment_id",
        ),
        Field("subnet_pool", Ref("subnet_pool"), "The pool to allocate from.", Role.FIXED, wire="subnetpool_id"),
        Field(
            "use_default_subnet_pool",
            Boolean(),
            "Allocate from the cloud's default pool.",
            Role.CREATE_ONLY,
            aliases=("use_default_subnetpool",),
            wire="use_default_subnetpool",
        ),
        Field(
            "prefix_length",
            Integer(1, 128),
            "The size to allocate from a pool.",
            Role.FIXED,
            wire="prefixlen",
            read=lambda subnet: int(subnet["cidr"].split("/")[1]),
            described=False,
        ),
        replace(EXTRA_SPECS, name="extra_attrs", aliases=(EXTRA_SPECS.name,)),
        tags_field(collection),
    )

    def prepare(self, values: Values) -> Values:
        if values.pop("disable_gateway_ip", False):
            if "gateway_ip" in values:
                raise InvalidInput("give gateway_ip or disable_gateway_ip, not both.")
            values["gateway_ip"] = None
        pool = {end: values.pop(name) for end in ("start", "end") if (name := f"allocation_pool_{end}") in values}
        if pool:
            if len(pool) == 1 or "allocation_pools" in values:
                raise InvalidInput("give both allocation_pool_start and allocation_pool_end, or allocation_pools.")
            values["allocation_pools"] = [pool]
        if values.get("ip_version") == 5:
            raise InvalidInput("ip_version: must be 4 or 6.")
        if "cidr" in values and not is_pending(values["cidr"]):
            _check_against_cidr(values)
        return values

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return self._without_peer_routes(cloud, resource, super().observe(cloud, resource, fields))

    def _without_peer_routes(self, cloud: OpenStack, subnet: Resource, values: Values) -> Values:
        """Neutron gives a subnet on a segment a route to each subnet on the network's other segments."""
        if not (subnet.get("segment_id") and values.get("host_routes")):
            return values
        siblings = cloud.where(self.visible(), network_id=subnet["network_id"])
        added = {
            (one.get("cidr"), subnet["gateway_ip"]) for one in siblings if one.get("segment_id") != subnet["segment_id"]
        }
        return values | {"host_routes": [route for route in values["host_routes"] if route_key(route) not in added]}

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if resource:
            return self._without_peer_routes(cloud, resource, values)
        if not any(values.get(source) for source in ("cidr", "subnet_pool", "use_default_subnet_pool")):
            raise InvalidInput("creating it requires cidr, subnet_pool or use_default_subnet_pool.")
        return {"ip_version": 6 if ":" in values.get("cidr", "") else 4} | values

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        usual = super().implied(cloud, resource, values, usual, stack)
        network = ipaddress.ip_network(resource["cidr"])
        if network.num_addresses < 4 or resource.get("subnetpool_id") == "prefix_delegation":
            return usual | dict.fromkeys(usual.keys() & {"gateway_ip", "allocation_pools"}, _RELEASES_DIFFER)
        # For IPv6, releases of Neutron differ in whether the gateway gets the first address or the one after it.
        is_zeroth = network.version == 6 and resource["gateway_ip"] == str(network[0])
        gateway = values.get("gateway_ip", str(network[0 if is_zeroth else 1]))
        # A pool that left out a former gateway is not widened when an entry moves or removes that.
        has_usual_pool = resource["allocation_pools"] == _pools_around(network, str(network[1]))
        pools = resource["allocation_pools"] if has_usual_pool else _pools_around(network, gateway)
        derived = {"gateway_ip": gateway, "allocation_pools": pools}
        return usual | {name: value for name, value in derived.items() if name in usual}

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        values = super().export(cloud, resource)
        network = ipaddress.ip_network(values["cidr"])
        del values["ip_version"]
        if "gateway_ip" not in values:
            return values | {"disable_gateway_ip": True}
        # For IPv6, releases of Neutron differ in the gateway that they choose.
        if network.version == 4 and network.num_addresses >= 4 and values["gateway_ip"] == str(network[1]):
            del values["gateway_ip"]
            rest = {"start": str(network[2]), "end": str(network[-2])}
            if values.get("allocation_pools") == [rest]:
                del values["allocation_pools"]
        return values

    def lookup_shared(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        filters = {"network_id": within["network"]} if within else {}
        found = [subnet for subnet in self.named(cloud, self.visible(), text, **filters) if _is_usable(cloud, subnet)]
        return found or [one for one in _of_external_network(cloud, text) if filters.items() <= one.items()]

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept, declared = self.export(cloud, replacement.resource), replacement.values
        if not {"cidr", "ip_version", "subnet_pool", "prefix_length"}.isdisjoint(replacement.changing):
            kept = without(kept, "cidr", "gateway_ip", "allocation_pools")
            if "cidr" in replacement.changing:
                kept = without(kept, "subnet_pool")
        old = replacement.resource
        if "ip_version" in replacement.changing or (":" in str(declared.get("cidr", old["cidr"]))) != (
            ":" in old["cidr"]
        ):
            kept = without(kept, "dns_nameservers", "host_routes", "ipv6_ra_mode", "ipv6_address_mode")
        return self.prepare(kept) | declared

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        yield from subnet_gateway.blockers(cloud, proposal)
        if proposal.action is Action.CREATE and (proposal.replaced or not proposal.values["network"].pending):
            yield from self._overlaps(cloud, proposal.values)
        if proposal.deletes:
            subnet = proposal.resource
            # Neutron takes autoconfigured addresses off their ports by itself, except for a router's.
            is_autoconfigured = subnet.get("ipv6_address_mode") in ("slaac", "dhcpv6-stateless")
            ports = rest_kind(cloud, "port").visible()
            for port in cloud.having(ports, subnet_ids, [subnet["id"]], network_id=subnet["network_id"]):
                if holder_of(port).kind == "router" if is_autoconfigured else is_users_port(port):
                    yield in_use_by(cloud, port, "Remove or move that first.")
            yield from share_network_blockers(cloud, "neutron_subnet_id", subnet["id"])

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        return subnet_gateway.effects(cloud, proposal)

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        update_subnet = partial(super().update, cloud, resource, delta)
        if new := delta.changed.get("gateway_ip"):
            subnet_gateway.change(cloud, resource, new, update_subnet)
        else:
            update_subnet()

    def _overlaps(self, cloud: OpenStack, values: Values) -> Iterator[Blocker]:
        if not ranges.has_range(values):
            return
        for other in ranges.overlapping(cloud.as_found(), self.listing(cloud), values["network"], values["cidr"]):
            message = (
                f"cidr {values['cidr']} overlaps {other['cidr']} of subnet {quoted(other['name'])} on that network."
            )
            yield Blocker(message, frozenset({(self.name, other["id"])}))

    def beside(self, cloud: OpenStack, creation: Proposal) -> Beside | None:
        values = creation.values
        return None if any(self._overlaps(cloud, values)) or "subnet_pool" in values else Beside(values)


def _pools_around(network: ipaddress.IPv4Network | ipaddress.IPv6Network, gateway: str | None) -> list[Values]:
    """Neutron's own choice: every address of a host but the gateway's."""
    first, last = network[1], network[-2 if network.version == 4 else -1]
    taken: Any = gateway and ipaddress.ip_address(gateway)
    is_inside = taken and taken.version == network.version and first <= taken <= last
    spans: Any = [(first, taken - 1), (taken + 1, last)] if is_inside else [(first, last)]
    return [{"start": str(start), "end": str(end)} for start, end in spans if start <= end]


def _of_external_network(cloud: OpenStack, text: str) -> list[Resource]:
    """Many clouds hide the subnets of an external network from members, who can still use them by their ids."""
    if not UUID.fullmatch(text):
        return []
    networks = cloud.where(rest_kind(cloud, "network").visible(), **{"router:external": True})
    return [{"id": text, "name": "", "network_id": one["id"]} for one in networks if text in one.get("subnets", ())]


def _is_usable(cloud: OpenStack, subnet: Resource) -> bool:
    return bool(cloud.kinds["network"].lookup(cloud, subnet["network_id"], {}))


def _usable_network_ids(cloud: OpenStack) -> set[str]:
    return {network["id"] for network in rest_kind(cloud, "network").candidates(cloud)}


def _check_against_cidr(values: Values) -> None:
    network = ipaddress.ip_network(values["cidr"])
    if values.get("ip_version", network.version) != network.version:
        raise InvalidInput(f"ip_version is {values['ip_version']}, but cidr {network} is IPv{network.version}.")
    for pool in values.get("allocation_pools", ()):
        for address in pool.values():
            if not is_pending(address) and ipaddress.ip_address(address) not in network:
                raise InvalidInput(f"the allocation pool's address {address} is outside cidr {network}.")


class SubnetsInfo(KindQuery):
    name = "subnets_info"
    summary = "List subnets"
    details = ("Lists the project's own subnets and those of shared or external networks.",)
    kind, returned_as = "subnet", "subnets"
    fields = (replace(NAME_PATTERN, aliases=("subnet",)), FILTERS, ALL_PROJECTS)

    def listings(self, cloud: OpenStack, kind: RestKind, values: Values) -> list[Listing]:
        return [kind.visible()]

    def admits(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        if values.get("all_projects"):
            return True
        if resource["project_id"] == self.project_id(cloud, values):
            return True
        if cloud.store.many_wanted:  # an admin sees the subnets of every project
            return resource["network_id"] in cloud.derived(_usable_network_ids)
        return _is_usable(cloud, resource)
