# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A server's `network` and `nics` options."""

from __future__ import annotations

import ipaddress
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, cast

from ...._engine.errors import InvalidInput, concerning, joined, quoted
from ...._engine.kind import Proposal
from ...._engine.plan import Action, Blocker
from ...._engine.planning.resolver import Resolver, created_at, name_of
from ...._engine.schema.containers import ListOf, PartialMap
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field, Note, Role, Unset
from ...._engine.schema.references import Ref
from ...._engine.schema.values import Address, Boolean, Resource, Values, without
from ...._engine.traits import StackView, Unwatched
from ...api.cloud import OpenStack, path
from ...api.rest import rest_kind
from ...network.extensions import lacks, needs
from ...network.port_values import crowded_addresses
from ...network.service import NEUTRON
from . import plugging
from .access import configured_networks
from .ports import (
    ACCESS,
    NIC,
    NICS,
    PORT_SETTINGS,
    POSITION,
    as_nic,
    choosable_addresses,
    declared_nics,
    is_access,
    ordered_ports,
    paired_ports,
    set_mark,
)
from .security import common_groups
from .states import fit_to_change, is_built

_NETWORK = Ref("network")
_UNKNOWN_NETWORK = Unwatched("It is not known which network the server got. Give it to have it watched.")
_INHERITED = Note[Collection[str]](
    "inherited addresses", ()
)  # fixed IPs that only the old server had, and no option names


class _Plugging(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"nics": list(map(as_nic, ordered_ports(cloud, resource)))} if is_built(resource) else {}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        nics = delta.changed["nics"]
        server = fit_to_change(cloud, resource, delta.wanted, "nics")
        ports = {port["id"]: port for port in ordered_ports(cloud, server)}
        missing, extra = NICS.pair(nics, delta.current["nics"])[1:]
        groups = delta.wanted.get("security_groups", common_groups(ports.values()))
        # New interfaces come first, so that a refusal costs no old one. But `network` tolerates further
        # interfaces, so after a kill in between, a rerun would never remove the old one.
        needed = {nic.get("fixed_ip") for nic in missing}
        in_the_way = [old for old in extra if "network" in delta.wanted or needed.intersection(old["addresses"])]
        for old in in_the_way:
            plugging.detach(cloud, server, ports[old["port_id"]])
        for nic in missing:
            plugging.attach(cloud, server, nic, nic.get("security_groups", groups))
        _record_order(cloud, server, nics)
        for old in (old for old in extra if old not in in_the_way):
            plugging.detach(cloud, server, ports[old["port_id"]])


def _record_order(cloud: OpenStack, server: Resource, nics: Sequence[Values]) -> None:
    declared = [port for nic, port in paired_ports(cloud, server, nics) if nic]
    if declared != [port for port in ordered_ports(cloud, server) if port in declared]:
        for position, port in enumerate(declared):
            set_mark(cloud, port, POSITION, str(position))


class _Access(Facet[OpenStack]):
    """Records the flag on the port, where the inventory can see it."""

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"access": [as_nic(port) for port in ordered_ports(cloud, resource) if is_access(port)]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        for nic, port in paired_ports(cloud, resource, delta.wanted["nics"]):
            set_mark(cloud, port, ACCESS, "yes" if nic.get("access") else None)


class _FurtherAddresses(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {
            "further_addresses": [one for port in ordered_ports(cloud, resource) for one in crowded_addresses(port)]
        }


class _Connection(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"has_interface": bool(ordered_ports(cloud, resource))}


class _SecondAddresses(Facet[OpenStack]):
    """Asked for one address, Nova makes a port with only that one, even on a dual-stack network."""

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        groups = map(choosable_addresses, ordered_ports(cloud, resource))
        return {"second_addresses": {one: other for both in groups for one in both for other in both if other != one}}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        for port in ordered_ports(cloud, resource):
            own = choosable_addresses(port)
            if len(own) == 1 and (second := delta.changed["second_addresses"].get(own[0])):
                fixed_ips = [*port["fixed_ips"], {"ip_address": second}]
                cloud.put(NEUTRON, path("ports", port["id"]), {"port": {"fixed_ips": fixed_ips}})


SECOND_ADDRESSES = Field(
    "second_addresses",
    PartialMap(Address()),
    "For a nic's fixed IP, the address of the other family that the server which this one replaces had beside it.",
    facet=_SecondAddresses(),
    described=False,
    option=False,
)

FURTHER_ADDRESSES = Field(
    "further_addresses",
    ListOf(Address()),
    "The addresses of a port that Nova made, where it has more than Neutron gives unasked.",
    Role.FIXED,
    cloud_default=[],
    facet=_FurtherAddresses(),
    described=False,
    option=False,
)

FIELDS = (
    Field(
        "network",
        _NETWORK,
        "A network that the server has an interface on. Further interfaces are left alone, and a sole one moves here. "
        "With neither this nor O(nics), a new server takes the C(default_interface) of clouds.yaml, or else the "
        "project's only network.",
        Role.SETTING,
        unset=Unset.REFUSED,
    ),
    Field(
        "nics",
        NICS,
        "The exact interfaces; an empty list means none. New ones are attached, dropped ones detached, and the others "
        "keep their ports. Each has a network (C(net-name) or C(net-id)), perhaps with a C(fixed_ip), or a port "
        "(C(port-name) or C(port-id)). It may have a device C(tag), which is used only on attaching. "
        "C(floating_ip) gives it an address from that external network, or that very address, or with V(false) none. "
        "C(access: true) makes it the one that gives C(access_ipv4). One with a network may also give its port "
        "C(port_security_enabled), C(security_groups), C(allowed_address_pairs), C(extra_dhcp_opts), C(description), "
        "C(admin_state_up), C(qos_policy) and C(port_tags).",
        facet=_Plugging(),
        unset=Unset.REFUSED,
    ),
    Field("access", NICS, "The interface that is flagged.", facet=_Access(), described=False, option=False),
    Field(
        "has_interface",
        Boolean(),
        "Whether it has any.",
        Role.FIXED,
        facet=_Connection(),
        described=False,
        option=False,
    ),
    SECOND_ADDRESSES,
)


def check(values: Values) -> None:
    if "network" in values and "nics" in values:
        raise InvalidInput("give network or nics, not both.")
    nics = values.get("nics", ())
    if sum(bool(nic.get("access")) for nic in nics) > 1:
        raise InvalidInput("nics: only one may have `access: true`.")
    if "security_groups" in values and any("security_groups" in nic for nic in nics):
        raise InvalidInput("give security_groups to the server or to its nics, not to both.")
    claims = [nic.get("port") or (nic["network"], nic["fixed_ip"]) for nic in nics if nic.keys() & {"port", "fixed_ip"}]
    if twice := [claim for claim in claims if claims.count(claim) > 1]:
        raise InvalidInput(f"nics: {quoted(twice[0])} is listed twice.")


def complete(cloud: OpenStack, values: Values, server: Resource | None) -> Values:
    if "nics" not in values:
        values = values | (_moved(cloud, values, server) if server else _first(cloud, values))
    if "nics" not in values:
        return values
    current = NICS.load(map(as_nic, ordered_ports(cloud, server))) if server else []
    if not server:
        values = values | {"nics": [_with_usable_address(cloud, nic, _INHERITED.of(values)) for nic in values["nics"]]}
        values = _with_usable_second_addresses(cloud, values)
    flagged = [nic for nic in values["nics"] if nic.get("access")]
    return values | ({"access": flagged} if flagged or any(nic.get("access") for nic in current) else {})


def implied(cloud: OpenStack, server: Resource, values: Values, stack: StackView) -> Values:
    """Without `nics`, a server has one interface, and those that other entries attach."""
    if "nics" in values:
        return {}
    ports = ordered_ports(cloud, server)
    others = [port for port in ports if not stack.accounts_for("server_interface", port)]
    others = [port for port in others if not (port["name"] and stack.ignores("port", port))]
    target = "server", server["id"]
    is_open = "network" not in values and not any(stack.ignores_option(target, name) for name in ("network", "nics"))
    network = _first_network(cloud, server) if is_open else values.get("network")
    if is_open and network and all(port["network_id"] != network for port in ports):
        return {"nics": [{"network": network}, *NICS.load(as_nic(port) for port in ports if port not in others)]}
    own = min(others, key=lambda port: port["network_id"] != network, default=None)
    unknown = {"network": _UNKNOWN_NETWORK, "has_interface": True} if is_open and not network else {}
    return unknown | {"nics": NICS.load(as_nic(port) for port in ports if port is own or port not in others)}


def _first_network(cloud: OpenStack, server: Resource) -> str | None:
    """The one that a server got for naming none, if the networks of that time leave no doubt."""
    if configured_networks(cloud, "default_interface"):
        return cast(str, _first(cloud, {})["nics"][0]["network"])
    for source in (_own_networks, _shared_networks):
        if older := [one for one in cloud.derived(_two_oldest, source) if created_at(one) <= created_at(server)]:
            return _NETWORK.link(older[0]) if len(older) == 1 else None
    return None


def _two_oldest(cloud: OpenStack, source: Callable[[OpenStack], list[Resource]]) -> list[Resource]:
    return sorted(source(cloud), key=created_at)[:2]


def _own_networks(cloud: OpenStack) -> list[Resource]:
    return [network for network in cloud.kinds["network"].everything(cloud) if not network.get("router:external")]


def _shared_networks(cloud: OpenStack) -> list[Resource]:
    return cloud.where(rest_kind(cloud, "network").visible(), shared=True)


def _with_usable_address(cloud: OpenStack, nic: Values, inherited: Collection[str]) -> Values:
    """An inherited address may have lost its subnet, and only a network's own project may ask for addresses on it."""
    is_lost = nic.get("fixed_ip") in inherited and not _can_ask_for(cloud, nic, nic["fixed_ip"])
    return without(nic, "fixed_ip") if is_lost else nic


def _with_usable_second_addresses(cloud: OpenStack, values: Values) -> Values:
    former = values.get(SECOND_ADDRESSES.name, {})
    seconds = ((nic, former[nic["fixed_ip"]]) for nic in values["nics"] if nic.get("fixed_ip") in former)
    usable = {nic["fixed_ip"]: second for nic, second in seconds if _can_ask_for(cloud, nic, second)}
    return without(values, SECOND_ADDRESSES.name) | ({SECOND_ADDRESSES.name: usable} if usable else {})


def _can_ask_for(cloud: OpenStack, nic: Values, text: str) -> bool:
    subnets = cloud.where(rest_kind(cloud, "subnet").listing(cloud), network_id=nic["network"])
    address, cidrs = ipaddress.ip_address(text), (one["cidr"] for one in subnets if "cidr" in one)
    return any(address in ipaddress.ip_network(cidr) for cidr in cidrs)


def inherit(cloud: OpenStack, old: Resource, declared: Values) -> Values:
    """The old server's interfaces where the declaration leaves them open, and its address on each that stays."""
    current = NICS.load(map(as_nic, ordered_ports(cloud, old)))
    moves = "network" in declared and all(nic["network"] != declared["network"] for nic in current)
    if "nics" in declared or moves:
        wanted = declared_nics(declared)
    elif is_built(old):
        wanted = [without(NIC.tidy(nic), "fixed_ip") for nic in current]
    else:
        return {}
    ports = {port["id"]: port for port in ordered_ports(cloud, old) if not crowded_addresses(port)}
    pairs = ((nic, ports.get(had["port_id"])) for nic, had in NICS.pair(wanted, current).kept if "port" not in nic)
    addresses = {id(nic): choosable_addresses(port) for nic, port in pairs if port}
    kept = {id(nic): addresses[id(nic)][0] for nic in wanted if addresses.get(id(nic)) and "fixed_ip" not in nic}
    nics = [nic | {"fixed_ip": kept[id(nic)]} if id(nic) in kept else nic for nic in wanted]
    twins = {one: other for both in addresses.values() for one in both for other in both if other != one}
    return {"nics": nics} | _INHERITED.set(set(kept.values())) | ({SECOND_ADDRESSES.name: twins} if twins else {})


def _lacking_extensions(cloud: OpenStack, nic: Values) -> Iterator[Blocker]:
    """A setting that no port can show would otherwise pass for being in place."""
    given, kind = {field.api_name: nic[field.name] for field in PORT_SETTINGS if field.name in nic}, cloud.kinds["port"]
    if values := {field.name: given[field.api_name] for field in kind.fields if field.api_name in given}:
        yield from kind.blockers(cloud, Proposal(Action.NONE, values, {}))
    if nic.get("access") and lacks(cloud, "standard-attr-tag"):
        yield Blocker(needs("access", "standard-attr-tag"))


def blockers(cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
    """What has a port or an address that a new interface needs, unless that is an interface which the server drops."""
    server = proposal.resource
    if "nics" in proposal.values and (not server or "nics" in proposal.changing):
        current = NICS.load(map(as_nic, ordered_ports(cloud, server))) if server else []
        pairing = NICS.pair(proposal.values["nics"], current)
        freed = {(old["network"], address) for old in pairing.extra for address in old["addresses"]}
        for nic in pairing.missing:
            if (nic.get("network"), nic.get("fixed_ip")) not in freed:
                yield from plugging.blockers(cloud, nic)


def lacking_extensions(cloud: OpenStack, values: Values) -> Iterator[Blocker]:
    for nic in values.get("nics", ()):
        yield from (Blocker(f"nics: {one.message}") for one in _lacking_extensions(cloud, nic))


def _moved(cloud: OpenStack, values: Values, server: Resource) -> Values:
    if "network" not in values:
        return {}
    networks = [port["network_id"] for port in ordered_ports(cloud, server)]
    if values["network"] in networks:
        return {}
    if len(networks) > 1:
        names = joined([quoted(name_of(cloud, _NETWORK.link({"id": network}))) for network in networks])
        raise InvalidInput(
            f"network: it has no interface on {quoted(name_of(cloud, values['network']))}, but several elsewhere: "
            f"{names}. List the ones that it should have in `nics`."
        )
    return {"nics": [{"network": values["network"]}]}


def _first(cloud: OpenStack, values: Values) -> Values:
    if "network" in values:
        return {"nics": [{"network": values["network"]}]}
    for name in configured_networks(cloud, "default_interface"):
        with concerning("the default_interface of clouds.yaml"):
            return Resolver().resolve(cloud, cloud.kinds["server"], {"nics": [{"network": name}]}, ["nics"])
    choices = _own_networks(cloud) or _shared_networks(cloud)
    if len(choices) > 1:
        names = joined(sorted(quoted(network["name"] or network["id"]) for network in choices))
        raise InvalidInput(f"choose among the networks {names} with `network` or `nics`.")
    if not choices:
        cloud.warn("The project has no network, so Nova is asked to allocate one. For no interface, set `nics: []`.")
        return {}
    return {"nics": [{"network": _NETWORK.link(choices[0])}]}


def for_boot(values: Values) -> list[Values] | str:
    names = {"network": "uuid", "port": "port", "fixed_ip": "fixed_ip", "tag": "tag"}
    networks = [{names[key]: nic[key] for key in names if key in nic} for nic in values.get("nics", ())]
    return networks or ("none" if "nics" in values else "auto")
