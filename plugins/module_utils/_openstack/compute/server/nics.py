# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A server's `network` and `nics` options."""

from __future__ import annotations

import ipaddress
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ...._engine.errors import InvalidInput, joined, quoted
from ...._engine.kind import Proposal
from ...._engine.plan import Blocker
from ...._engine.planning.resolver import name_of
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field, Note, Role, Unset
from ...._engine.schema.references import Ref
from ...._engine.schema.values import Resource, Values, without
from ...api.cloud import OpenStack
from ...api.rest import rest_kind
from . import plugging
from .ports import ACCESS, NIC, NICS, POSITION, as_nic, declared_nics, is_access, ordered_ports, paired_ports, set_mark
from .security import common_groups
from .states import fit_to_change, is_built

_NETWORK = Ref("network")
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
            plugging.attach(cloud, server, nic, groups)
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


FIELDS = (
    Field(
        "network",
        _NETWORK,
        "A network that the server has an interface on. Further interfaces are left alone, and a sole one moves here. "
        "With neither this nor O(nics), a new server takes the project's only network.",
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
        "C(access: true) makes it the one that gives C(access_ipv4).",
        facet=_Plugging(),
        unset=Unset.REFUSED,
    ),
    Field("access", NICS, "The interface that is flagged.", facet=_Access(), described=False, option=False),
)


def check(values: Values) -> None:
    if "network" in values and "nics" in values:
        raise InvalidInput("give network or nics, not both.")
    nics = values.get("nics", ())
    if sum(bool(nic.get("access")) for nic in nics) > 1:
        raise InvalidInput("nics: only one may have `access: true`.")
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
    flagged = [nic for nic in values["nics"] if nic.get("access")]
    return values | ({"access": flagged} if flagged or any(nic.get("access") for nic in current) else {})


def _with_usable_address(cloud: OpenStack, nic: Values, inherited: Collection[str]) -> Values:
    """An inherited address may have lost its subnet, and only a network's own project may ask for addresses on it."""
    if nic.get("fixed_ip") not in inherited:
        return nic
    subnets = cloud.where(rest_kind(cloud, "subnet").listing(cloud), network_id=nic["network"])
    address, cidrs = ipaddress.ip_address(nic["fixed_ip"]), (one["cidr"] for one in subnets if "cidr" in one)
    return nic if any(address in ipaddress.ip_network(cidr) for cidr in cidrs) else without(nic, "fixed_ip")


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
    # Given one address, Nova makes a port with only that one, so an interface with several gets new ones.
    addresses = {id(nic): had["fixed_ip"] for nic, had in NICS.pair(wanted, current).kept if len(had["addresses"]) == 1}
    kept = {
        id(nic): addresses[id(nic)] for nic in wanted if id(nic) in addresses and not nic.keys() & {"port", "fixed_ip"}
    }
    nics = [nic | {"fixed_ip": kept[id(nic)]} if id(nic) in kept else nic for nic in wanted]
    return {"nics": nics} | _INHERITED.set(set(kept.values()))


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
    kind = rest_kind(cloud, "network")
    own = [network for network in kind.everything(cloud) if not network.get("router:external")]
    choices = own or cloud.where(kind.visible(), shared=True)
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
