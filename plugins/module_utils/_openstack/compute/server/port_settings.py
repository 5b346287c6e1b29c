# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What is set on the ports that Nova made for a server. They have no entries, and Nova deletes them with it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ...._engine.applying import operations
from ...._engine.schema.containers import ListOf, Struct
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field
from ...._engine.schema.references import Ref
from ...._engine.schema.values import Integer, Resource, Text, Values, without
from ...._engine.traits import StackView, Unwatched
from ...api.cloud import OpenStack
from ...network.port_security import default_groups, filters_by_default
from ...network.port_values import crowded_addresses
from .ports import PORT_SETTINGS, declared_nics, ordered_ports, paired_ports
from .security import governed

_SECURITY, _GROUPS, _PAIRS = "port_security_enabled", "security_groups", "allowed_address_pairs"
_ADDRESSES = "further_addresses"
_AS_PORT_OPTION = {_SECURITY: "is_port_security_enabled", "admin_state_up": "is_admin_state_up", "port_tags": "tags"}
_NAMES = tuple(field.name for field in PORT_SETTINGS)


def _title(port: Values) -> str:
    which = port.get("port_id") or (port["number"] > 1 and f"number {port['number']}")
    return f"the port on {port['network']}" + (f" ({which})" if which else "")


_PORT = Struct(
    (
        Field("network", Ref("network"), "The port's network."),
        Field("number", Integer(), "Its number among the ports that Nova made for the server on that network."),
        Field("port_id", Text(), "In place of a number, the id of a port that has a name."),
        *PORT_SETTINGS,
    ),
    title=_title,
)


def _place(settings: Values) -> tuple[str, int | str]:
    return settings["network"], settings.get("port_id") or settings["number"]


def _named_place(port: Resource) -> Values:
    return {"network": Ref("network").load(port["network_id"]), "port_id": port["id"]}


def _own_ports(cloud: OpenStack, server: Resource) -> Iterator[tuple[Values, Resource]]:
    """Each port that Nova made, with its place."""
    numbers: Counter[str] = Counter()
    for port in (port for port in ordered_ports(cloud, server) if not port["name"]):
        numbers[port["network_id"]] += 1
        yield {"network": Ref("network").load(port["network_id"]), "number": numbers[port["network_id"]]}, port


def _all_ports(cloud: OpenStack, server: Resource) -> list[tuple[Values, Resource]]:
    """A port with a name may be one that Nova made too, as anyone can name it afterwards."""
    named = ((_named_place(port), port) for port in ordered_ports(cloud, server) if port["name"])
    return [*_own_ports(cloud, server), *named]


def _renamed_ids(cloud: OpenStack, server: Resource, values: Values, stack: StackView) -> set[str]:
    """The ports with a name that stand where the file would have Nova make one, and that are nobody else's."""
    nics = declared_nics(values)
    if "nics" not in values:
        nics = nics or [{"network": port["network_id"]} for port in ordered_ports(cloud, server)[:1]]
        entries = stack.entries("server_interface", ("server", server["id"]))
        nics += ({name: one[name] for name in ("network", "port", "fixed_ip") if name in one} for one in entries)
    pairs = paired_ports(cloud, server, nics)
    ports = (port for nic, port in pairs if port["name"] and nic and "port" not in nic)
    return {
        port["id"]
        for port in ports
        if not stack.accounts_for("port", port) and not stack.is_anothers("server_interface", port)
    }


def _settings(port: Resource) -> Values:
    """In an address pair Neutron fills in the port's own MAC address, which another port does not have."""
    pairs = [
        without(pair, "mac_address") if pair["mac_address"] == port["mac_address"] else pair
        for pair in port.get(_PAIRS, ())
    ]
    shown = port | ({_PAIRS: pairs} if _PAIRS in port else {})
    return {f.name: f.type.load(shown[f.api_name]) for f in PORT_SETTINGS if f.api_name in shown}


def _as_new(cloud: OpenStack, port: Resource) -> Values:
    usual = {field.name: field.cloud_default for field in PORT_SETTINGS if field.cloud_default is not None}
    return usual | {_SECURITY: filters_by_default(cloud, port)}


def _differing(wanted: Values, current: Values) -> Values:
    """A setting that the port does not show is one that this cloud lacks."""
    fields = (field for field in PORT_SETTINGS if field.name in wanted and field.name in current)
    return {f.name: wanted[f.name] for f in fields if not f.type.matches(wanted[f.name], current[f.name])}


class _Settings(ListOf):
    """Only what is wanted is compared, and only for the ports that exist."""

    def load(self, observed: Any) -> list[Any]:
        return list(observed or ())

    def matches(self, wanted: Any, current: Any) -> bool:
        return not any(_differing(*pair) for pair in self.pair(wanted, current).kept)

    def relevant(self, current: Any, wanted: Any) -> list[Values]:
        pairs = self.pair(wanted, current).kept
        return [{name: value for name, value in now.items() if name in asked} for asked, now in pairs]

    def removed(self, wanted: Any, current: Any) -> list[Any]:
        return []


class _OwnPorts(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {FIELD.name: [place | _settings(port) for place, port in _all_ports(cloud, resource)]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        wanted = {_place(one): one for one in delta.changed[FIELD.name]}
        for place, port in _all_ports(cloud, resource):
            changed = _differing(wanted.get(_place(place), {}), _settings(port))
            if changed.get(_SECURITY) is False:  # Neutron turns it off only on a port without these
                changed |= {_GROUPS: [], _PAIRS: []}
            values = {_AS_PORT_OPTION.get(name, name): value for name, value in changed.items()}
            operations.converge(cloud, cloud.kinds["port"], port, values, values)


FIELD = Field(
    "port_settings",
    _Settings(_PORT, _place),
    "What `nics` set on their ports, or what was set on those of the server that this one replaces.",
    cloud_default=[],
    facet=_OwnPorts(),
    described=False,
    option=False,
)


def _given(nic: Values) -> Values:
    return {name: nic[name] for name in _NAMES if name in nic}


def complete(cloud: OpenStack, values: Values, server: Resource | None) -> Values:
    if not server or _GROUPS not in values:
        return _with_settings_of_nics(cloud, values, server)
    # The rerun of a replacement may inherit groups for the server and for its ports, and those would undo each other.
    settings = values.get(FIELD.name, ())
    inherited = [set(one[_GROUPS]) for one in settings if _GROUPS in one]
    if inherited and set(values[_GROUPS]) != set.intersection(*inherited):  # the task has named others since
        values = values | {FIELD.name: [without(one, _GROUPS) for one in settings]}
    return _with_groups_by_port(cloud, _with_settings_of_nics(cloud, values, server), server)


def _with_groups_by_port(cloud: OpenStack, values: Values, server: Resource) -> Values:
    """If any port is to have other groups than the server, the server's become those of each remaining port."""
    settings = {_place(one): one for one in values.get(FIELD.name, ())}
    if all(set(one[_GROUPS]) == set(values[_GROUPS]) for one in settings.values() if _GROUPS in one):
        return values
    for place, port in _own_ports(cloud, server):
        own = settings.get(_place(place), place)
        if own.get(_SECURITY, port.get(_SECURITY, True)):
            settings[_place(place)] = {_GROUPS: values[_GROUPS]} | own
    return without(values, _GROUPS) | {FIELD.name: list(settings.values())}


def _with_settings_of_nics(cloud: OpenStack, values: Values, server: Resource | None) -> Values:
    """A nic's place is that of its port, or for one that is yet to be attached the next on its network."""
    nics = [nic for nic in values.get("nics", ()) if "network" in nic]
    if not any(map(_given, nics)):
        return values
    order = {port["id"]: number for number, port in enumerate(ordered_ports(cloud, server))} if server else {}
    pairs = paired_ports(cloud, server, values["nics"]) if server else []
    ranks = {id(nic): order[port["id"]] for nic, port in pairs}
    named = {id(nic): _named_place(port) for nic, port in pairs if port["name"]}
    numbers: Counter[str] = Counter()
    settings = {_place(one): one for one in values.get(FIELD.name, ())}
    for nic in sorted(nics, key=lambda nic: ranks.get(id(nic), len(order))):
        numbers[nic["network"]] += id(nic) not in named
        place = named.get(id(nic)) or {"network": nic["network"], "number": numbers[nic["network"]]}
        if _given(nic):
            settings[_place(place)] = settings.get(_place(place), place) | _given(nic)
    return values | {FIELD.name: list(settings.values())}


def implied(cloud: OpenStack, server: Resource, values: Values, stack: StackView) -> Values:
    """Also expects no further address on these ports."""
    if stack.ignores_option(("server", server["id"]), "nics"):
        return dict.fromkeys((FIELD.name, _ADDRESSES), Unwatched("They are part of `nics`, which the entry ignores."))
    renamed, ports = _renamed_ids(cloud, server, values, stack), _all_ports(cloud, server)
    others = [port for place, port in ports if port["name"] and port["id"] not in renamed]
    following = governed(port for place, port in ports)
    groups = values[_GROUPS] if _GROUPS in values else default_groups(cloud)
    ignores_groups = stack.ignores_option(("server", server["id"]), _GROUPS)
    declared = {_place(one): one for one in values.get(FIELD.name, ())}
    settings = []
    for place, port in (pair for pair in ports if pair[1] not in others):
        given = declared.get(_place(place), {})
        # Filtering is never the difference, or a change to the network would have `exact` turn it off.
        wanted = _as_new(cloud, port) | ({_SECURITY: True} if port.get(_SECURITY) else {}) | given
        # The server's own `security_groups` watch the groups of the ports that follow them.
        if wanted[_SECURITY] and not ignores_groups and not (_GROUPS in values and port in following):
            wanted = {_GROUPS: list(groups)} | wanted
        if differing := _differing(without(wanted, *given), _settings(port)):
            settings.append(place | given | differing)
    return {
        FIELD.name: list((declared | {_place(one): one for one in settings}).values()) if settings else [],
        _ADDRESSES: [address for port in others for address in crowded_addresses(port)],
    }


def _unusual(cloud: OpenStack, server: Resource, *, with_groups: bool) -> Iterator[tuple[Values, Resource, Values]]:
    for place, port in _own_ports(cloud, server):
        current = _settings(port)
        settings = {name: current[name] for name in _differing(_as_new(cloud, port), current)}
        has_groups = with_groups and port.get(_SECURITY, True) and _GROUPS in current
        yield place, port, settings | ({_GROUPS: current[_GROUPS]} if has_groups else {})


def _groups_by_port(cloud: OpenStack, server: Resource) -> set[frozenset[str]]:
    ports = (port for port in ordered_ports(cloud, server) if not port["name"] and port.get(_SECURITY, True))
    return {frozenset(port.get(_GROUPS, ())) for port in ports}


def as_options(cloud: OpenStack, server: Resource, options: Values) -> Values:
    """The exported options, with each port's settings in its nic."""
    groups_differ = len(_groups_by_port(cloud, server)) > 1
    settings = {port["id"]: one for place, port, one in _unusual(cloud, server, with_groups=groups_differ)}
    nics = [nic | settings.get(nic["port_id"], {}) for nic in options.get("nics", ())]
    return without(options, *([_GROUPS] if groups_differ else [])) | ({"nics": nics} if nics else {})


def inherit(cloud: OpenStack, old: Resource, declared: Values) -> Values:
    """Where the ports had different groups, the server boots with those that all had, so that none is opened wider."""
    groups = _groups_by_port(cloud, old)
    keeps_own_groups = _GROUPS not in declared and len(groups) > 1
    settings = [place | one for place, port, one in _unusual(cloud, old, with_groups=keeps_own_groups) if one]
    kept: Values = {FIELD.name: settings} if settings else {}
    if keeps_own_groups:
        kept[_GROUPS] = list(map(Ref("security_group").load, sorted(frozenset.intersection(*groups))))
    return kept
