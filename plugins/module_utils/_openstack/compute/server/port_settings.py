# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Gives a replacement what was set on the ports that Nova made for the old server, as Nova deletes those with it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ...._engine.schema.containers import ListOf, Record
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field
from ...._engine.schema.references import Ref
from ...._engine.schema.values import Integer, Resource, Value, Values
from ...api.cloud import OpenStack, path
from ...network.service import NEUTRON
from .ports import ordered_ports

_SECURITY = "port_security_enabled"
# Neutron's attributes, each with the value that it has on a port that Nova has just made.
_AS_NEW: Values = {
    "allowed_address_pairs": [],
    "extra_dhcp_opts": [],
    "description": "",
    "admin_state_up": True,
    "qos_policy_id": None,
}


def _own_ports(cloud: OpenStack, server: Resource) -> Iterator[tuple[Values, Resource]]:
    """Each port that Nova made, with its place: its network, and its number among the server's ports there."""
    numbers: Counter[str] = Counter()
    for port in (port for port in ordered_ports(cloud, server) if not port["name"]):
        numbers[port["network_id"]] += 1
        yield {"network": port["network_id"], "number": numbers[port["network_id"]]}, port


def _attributes(port: Resource) -> Values:
    """In an address pair Neutron fills in the port's own MAC address, and the new port has another."""
    found = {name: port[name] for name in (*_AS_NEW, _SECURITY) if name in port}
    if pairs := found.get("allowed_address_pairs"):
        found["allowed_address_pairs"] = [
            {"ip_address": pair["ip_address"]} if pair["mac_address"] == port["mac_address"] else pair for pair in pairs
        ]
    for name in found.keys() & {"allowed_address_pairs", "extra_dhcp_opts"}:
        found[name] = sorted(found[name], key=lambda item: sorted(item.items()))
    return found


def _is_same_place(one: Values, other: Values) -> bool:
    return bool(one["network"] == other["network"] and one["number"] == other["number"])


def _missing(wanted: Values, current: Values) -> Values:
    """The body of the update that gives a port the wanted settings."""
    body = {name: value for name, value in wanted["attributes"].items() if current["attributes"].get(name) != value}
    if body.get(_SECURITY) is False:  # Neutron turns it off only on a port without groups
        return body | {"security_groups": []}
    if "groups" in wanted and set(wanted["groups"]) != set(current.get("groups", ())):
        return body | {"security_groups": sorted(wanted["groups"])}
    return body


class _Settings(ListOf):
    """The settings of a port that the replacement does not have are no difference."""

    def matches(self, wanted: Any, current: Any) -> bool:
        return not any(_missing(one, other) for one in wanted for other in current if _is_same_place(one, other))

    def removed(self, wanted: Any, current: Any) -> list[Any]:
        return []


def _described(place: Values, port: Resource) -> Values:
    return place | {"attributes": _attributes(port), "groups": port["security_groups"]}


class _Handover(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {FIELD.name: [_described(place, port) for place, port in _own_ports(cloud, resource)]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        for place, port in list(_own_ports(cloud, resource)):
            for wanted in (one for one in delta.changed[FIELD.name] if _is_same_place(one, place)):
                if body := _missing(wanted, _described(place, port)):
                    cloud.put(NEUTRON, path("ports", port["id"]), {"port": body})


FIELD = Field(
    "port_settings",
    _Settings(
        Record(
            (
                Field("network", Ref("network"), "The port's network."),
                Field("number", Integer(), "Its number among the server's ports on that network."),
                Field("attributes", Value(), "Neutron's attributes."),
                Field("groups", ListOf(Ref("security_group")), "Its own security groups."),
            )
        )
    ),
    "What was set on the ports of the server that this one replaces.",
    facet=_Handover(),
    described=False,
    option=False,
)


def inherit(cloud: OpenStack, old: Resource, declared: Values) -> Values:
    """Where the ports had different groups, the server boots with those that all had, so that none is opened wider."""
    ports = list(_own_ports(cloud, old))
    groups = [frozenset(port["security_groups"]) for place, port in ports if port.get(_SECURITY, True)]
    keeps_own_groups = "security_groups" not in declared and len(set(groups)) > 1
    settings = []
    for place, port in ports:
        networks = cloud.kinds["network"].lookup(cloud, port["network_id"], {})
        as_new = _AS_NEW | {_SECURITY: all(network.get(_SECURITY, True) for network in networks)}
        attributes = {name: value for name, value in _attributes(port).items() if value != as_new[name]}
        if attributes or keeps_own_groups:
            own_groups = {"groups": port["security_groups"]} if keeps_own_groups else {}
            settings.append(place | {"attributes": attributes} | own_groups)
    kept: Values = {FIELD.name: FIELD.type.load(settings)} if settings else {}
    if keeps_own_groups:
        kept["security_groups"] = list(map(Ref("security_group").load, sorted(frozenset.intersection(*groups))))
    return kept
