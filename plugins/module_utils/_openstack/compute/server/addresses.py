# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The floating IPs that a server's own options ask for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...._engine.errors import InvalidInput, joined, quoted
from ...._engine.kind import Proposal
from ...._engine.plan import Action, Loss, SideEffect
from ...._engine.planning.resolver import created_at, name_of
from ...._engine.schema.containers import ListOf
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field, Note, Role
from ...._engine.schema.references import Ref
from ...._engine.schema.values import Address, Boolean, Resource, Values
from ...api.cloud import OpenStack
from ...api.rest import rest_kind
from ...network.floating import forwardings
from ...network.floating.addresses import address_of, default_network, detaching, floating_ips, is_wanted, was_assigned
from ...network.floating.assignment import Assignment
from ...network.floating.holder import HANDED_OVER, HolderFacet, Placement
from ...network.floating.options import ALLOW_MOVE
from .access import is_configured
from .ports import NIC, as_nic, declared_nics, ordered_ports, paired_ports

RELEASES_OWN = Note("releases own", default=False)  # deleting it releases the addresses that were allocated for it
_LISTS = {"floating_ips": "floating_ip_address", "floating_ip_pools": "floating_network_id"}
_OPTIONS = frozenset({"floating_ip", "auto_ip", *_LISTS})


class _Including(ListOf):
    """A list that may hold more than is wanted."""

    def matches(self, wanted: Any, current: Any) -> bool:
        return not self.pair(wanted, current).missing

    def removed(self, wanted: Any, current: Any) -> list[Any]:
        return []


class _AtLeast(Boolean):
    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(current or not wanted)


def held(cloud: OpenStack, ports: Iterable[Resource]) -> list[Resource]:
    return [address for port in ports for address in floating_ips(cloud, port_id=port["id"])]


def asks_for_any(values: Values) -> bool:
    flags = (nic.get("floating_ip") for nic in values.get("nics", ()))
    return any(flags) or any(values.get(name) for name in ("auto_ip", *_LISTS))


def asked_for(cloud: OpenStack, server: Resource, values: Values) -> list[Resource]:
    """Those of the server's floating IPs that its options account for. The values need not be resolved."""
    flags = [nic["floating_ip"] for nic in values.get("nics", ()) if nic.get("floating_ip")]
    wishes = [*flags, *(one for name in _LISTS for one in values.get(name, ()))]
    wishes = wishes or (["any"] if values.get("auto_ip") else [])
    if any(map(values.get, _LISTS)):  # they are exact, so whatever else it has is their difference
        return held(cloud, ordered_ports(cloud, server))

    def rank(address: Resource) -> tuple[bool, bool, str]:
        return address["floating_ip_address"] not in wishes, not was_assigned(cloud, address), created_at(address)

    return sorted(held(cloud, ordered_ports(cloud, server)), key=rank)[: len(wishes)] if wishes else []


def _is_external(cloud: OpenStack, network_ids: Iterable[str]) -> bool:
    external = {one["id"] for one in cloud.where(rest_kind(cloud, "network").visible(), **{"router:external": True})}
    return any(one in external or is_configured(cloud, one, "routes_ipv4_externally") for one in network_ids if one)


def _network_of(nic: Values) -> str:
    return str(nic.get("network") or nic["port"].resource.get("network_id", ""))


def _is_routed(cloud: OpenStack, network_id: str) -> bool:
    gateways = {one["id"] for one in cloud.kinds["router"].everything(cloud) if one.get("external_gateway_info")}
    return bool(cloud.having(rest_kind(cloud, "port").listing(cloud), _device, gateways, network_id=network_id))


def _device(port: Resource) -> list[str | None]:
    return [port.get("device_id")]


def _receiver(cloud: OpenStack, nics: Sequence[Values]) -> Values:
    """The interface that gets a floating IP which no flag places."""
    choices = [nic for nic in nics if nic.get("access")] or list(nics)
    if len(choices) > 1:
        choices = [nic for nic in choices if is_configured(cloud, _network_of(nic), "nat_destination")] or choices
    if len(choices) > 1:
        choices = [nic for nic in choices if _is_routed(cloud, _network_of(nic))] or choices
    if not choices:
        raise InvalidInput("a floating IP needs an interface, and the server has none.")
    if len(choices) > 1:
        names = joined([quoted(name_of(cloud, nic.get("port") or nic["network"])) for nic in choices])
        raise InvalidInput(f"the floating IP could go to any of {names}. Put `floating_ip:` on one of the `nics`.")
    return choices[0]


def _candidates(cloud: OpenStack, values: Values, server: Resource | None) -> list[Values]:
    if server and not values.keys() & {"network", "nics"}:
        return [NIC.load(as_nic(port)) for port in ordered_ports(cloud, server)]
    return declared_nics(values)


def _still_free(cloud: OpenStack, values: Values) -> list[Resource]:
    return [
        former
        for former in HANDED_OVER.of(values)
        if any(not now["port_id"] for now in floating_ips(cloud, id=former["id"]))
    ]


def _preferring_former(
    cloud: OpenStack, server: Resource, values: Values, placements: list[Placement]
) -> list[Placement]:
    """In place of a network, the address that the server had from it, so that the address follows the flag."""
    pairs = paired_ports(cloud, server, declared_nics(values)) if server and placements else []
    unflagged = held(cloud, (port for nic, port in pairs if not nic.get("floating_ip")))
    spare = [*_still_free(cloud, values), *(one for one in unflagged if was_assigned(cloud, one))]
    by_network = {one["floating_network_id"]: one["floating_ip_address"] for one in reversed(spare)}
    return [Placement(port_id, by_network.pop(wanted, wanted)) for port_id, wanted in placements]


class _Handover(Facet[OpenStack]):
    """Gives a replacement the floating IPs of the server that it replaces."""

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"former_ips": [one["floating_ip_address"] for one in held(cloud, ordered_ports(cloud, resource))]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        for former in _still_free(cloud, delta.wanted):
            ports = ordered_ports(cloud, resource)
            vacant = [port for port in ports if port["network_id"] == former["network_id"] and not held(cloud, [port])]
            if vacant:
                Assignment(former["floating_ip_address"], handed_over=[former]).add(cloud, vacant[0]["id"])


class _Floating(HolderFacet):
    holder_kind = "server"

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        ports = ordered_ports(cloud, resource)
        addresses = held(cloud, ports)
        observed: dict[str, Any] = {name: [one[key] for one in addresses] for name, key in _LISTS.items()}
        if any(field.name == "auto_ip" for field in fields):
            observed["auto_ip"] = bool(addresses) or _is_external(cloud, (port["network_id"] for port in ports))
        flags = [as_nic(port) | {"floating_ip": address_of(cloud, port["id"])} for port in ports]
        return observed | {"floating_ip": flags}

    def port_ids(self, cloud: OpenStack, holder: Resource) -> list[str]:
        return [port["id"] for port in ordered_ports(cloud, holder)]

    def missing(self, cloud: OpenStack, holder: Resource, values: Values) -> list[Placement]:
        if not asks_for_any(values):
            return []
        nics = _candidates(cloud, values, holder)
        ports = {id(nic): port["id"] for nic, port in paired_ports(cloud, holder, nics)} if holder else {}
        if flagged := [nic for nic in nics if nic.get("floating_ip")]:
            wishes = [Placement(ports.get(id(nic), nic.get("port")), nic["floating_ip"]) for nic in flagged]
            placements = [one for one in wishes if not _is_met(cloud, one)]
        else:
            wanted = self._unplaced(cloud, holder, values, nics)
            receiver = _receiver(cloud, nics) if wanted and (holder or "nics" in values) else None
            placements = [Placement(ports.get(id(receiver)), one) for one in wanted]
        return _preferring_former(cloud, holder, values, placements)

    def _unplaced(self, cloud: OpenStack, server: Resource, values: Values, nics: Sequence[Values]) -> list[str]:
        """What `auto_ip` and the lists ask for and the server lacks. They do not say on which interface."""
        current = self.held(cloud, server)
        if values.get("auto_ip"):
            return (
                []
                if current or _is_external(cloud, map(_network_of, nics))
                else [default_network(cloud, map(_network_of, nics))]
            )
        return [
            one
            for name, key in _LISTS.items()
            for one in values.get(name, ())
            if all(address[key] != one for address in current)
        ]

    def surplus(self, cloud: OpenStack, holder: Resource, values: Values) -> list[Resource]:
        if any("floating_ip" in nic for nic in values.get("nics", ())):
            pairs = paired_ports(cloud, holder, values["nics"])
            wishes = (Placement(port["id"], nic["floating_ip"]) for nic, port in pairs if "floating_ip" in nic)
            return [
                one for wish in wishes if not _is_met(cloud, wish) for one in floating_ips(cloud, port_id=wish.port_id)
            ]
        lists = [(key, values[name]) for name, key in _LISTS.items() if name in values]
        addresses = self.held(cloud, holder) if lists else []
        return [address for address in addresses if any(address[key] not in wanted for key, wanted in lists)]

    def releases(self, values: Values, *, deleting: bool) -> bool | None:
        is_by_flag = not deleting and "floating_ip" in values
        return None if is_by_flag or RELEASES_OWN.of(values) else values.get("delete_ips", False)

    def reuses(self, values: Values) -> bool:
        return bool(values.get("reuse_ips", True))


def _is_met(cloud: OpenStack, wish: Placement) -> bool:
    addresses = floating_ips(cloud, port_id=wish.port_id) if wish.port_id else []
    return any(is_wanted(address, wish.wanted) for address in addresses)


FLOATING = _Floating()
_WITH_ADDRESS = replace(
    NIC, fields=tuple(replace(f, role=Role.UPDATABLE) if f.name == "floating_ip" else f for f in NIC.fields)
)

# No export names them, as each floating IP is an entry of its own there.
FIELDS = (
    Field(
        "former_ips",
        _Including(Address()),
        "Those of the server that it replaces.",
        facet=_Handover(),
        described=False,
        option=False,
    ),
    Field(
        "floating_ip",
        _Including(_WITH_ADDRESS, repeats=True),
        "The interfaces that are flagged.",
        facet=FLOATING,
        described=False,
        option=False,
    ),
    Field(
        "auto_ip",
        _AtLeast(),
        "Give it a floating IP unless it has one or is on an external network. V(false) removes none.",
        aliases=("auto_floating_ip", "public_ip"),
        facet=FLOATING,
        described=False,
    ),
    Field("floating_ips", ListOf(Address()), "The exact floating IPs, which exist.", facet=FLOATING, described=False),
    Field(
        "floating_ip_pools",
        ListOf(Ref("network")),
        "The exact external networks that it has a floating IP from.",
        facet=FLOATING,
        described=False,
    ),
    Field("reuse_ips", Boolean(), "Prefer a free floating IP of the project to a new one.", Role.SETTING, default=True),
    ALLOW_MOVE,
    Field(
        "delete_ips",
        Boolean(),
        "Release its floating IPs when the server is deleted, or when they leave O(floating_ips) or "
        "O(floating_ip_pools). A replacement still takes them over.",
        Role.SETTING,
        aliases=("delete_fip",),
        default=False,
    ),
)


def prepare(values: Values) -> Values:
    """The most precise way of asking wins over those that say nothing or only ask for some address."""
    flagged = ["floating_ip in nics"] if any("floating_ip" in nic for nic in values.get("nics", ())) else []
    ways = flagged + [name for name in _LISTS if values.get(name)]
    if len(ways) > 1:
        raise InvalidInput(f"give only one of {', '.join(ways)}.")
    way = next(iter(ways), "auto_ip" if values.get("auto_ip") else None)
    overruled = {"auto_ip", *_LISTS} - {way} if way else {"auto_ip"}
    return {name: value for name, value in values.items() if name not in overruled}


def handing_over(cloud: OpenStack, ports: Iterable[Resource], values: Values) -> Values:
    """The addresses on these ports, and those that an interrupted replacement has yet to give back."""
    return HANDED_OVER.set([*_on_ports(cloud, ports), *_still_free(cloud, values)])


def _on_ports(cloud: OpenStack, ports: Iterable[Resource]) -> list[Resource]:
    return [one | {"network_id": port["network_id"]} for port in ports for one in held(cloud, [port])]


def complete(cloud: OpenStack, values: Values, server: Resource | None) -> Values:
    nics = values.get("nics", ())
    if server:
        pairs = paired_ports(cloud, server, nics) if "nics" in values else []
        leaving, inherited = _on_ports(cloud, (port for nic, port in pairs if not nic)), _still_free(cloud, values)
        _warn_of_losses(cloud, values, leaving)
        values = values | HANDED_OVER.set([*leaving, *inherited])
    else:
        inherited, staying = list(HANDED_OVER.of(values)), set(map(_network_of, nics))
        _warn_of_losses(cloud, values, (one for one in inherited if one["network_id"] not in staying))
    if inherited:
        values = values | {"former_ips": [one["floating_ip_address"] for one in inherited]}
    FLOATING.check(cloud, server or {}, values)
    named = (one for text in values.get("floating_ips", ()) for one in floating_ips(cloud, floating_ip_address=text))
    lacking = {placement.wanted for placement in FLOATING.missing(cloud, server or {}, values)}
    sources = [one["floating_network_id"] for one in named] if lacking else []
    if len(set(sources)) < len(sources):
        raise InvalidInput("floating_ips: an interface takes one from each external network. Spread them over `nics`.")
    flagged = [nic for nic in nics if "floating_ip" in nic]
    return values | {"floating_ip": flagged} if flagged else values


def effects(cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
    if proposal.deletes or not _OPTIONS.isdisjoint(proposal.changing):
        yield from FLOATING.effects(cloud, proposal)
    if proposal.action is Action.UPDATE and "nics" in proposal.changing:
        yield from (detaching(address)._replace(restores=(*_OPTIONS,)) for address in HANDED_OVER.of(proposal.values))
        pairs = paired_ports(cloud, proposal.resource, proposal.values["nics"])
        yield from forwardings.lost_with(cloud, (port for nic, port in pairs if not nic))


def _warn_of_losses(cloud: OpenStack, values: Values, lost: Iterable[Resource]) -> None:
    for former in () if asks_for_any(values) else lost:
        cloud.warn(
            f"Server {quoted(values['name'])} loses floating IP {former['floating_ip_address']} with its "
            "interface. The address stays in the project; name it in `nics` to keep it on the server."
        )
