# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads a server's ports, from Neutron because Nova's copy of them lags. Nothing here needs a declaration."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from ...._engine.errors import InvalidInput, joined
from ...._engine.planning.resolver import name_of
from ...._engine.schema.containers import ListOf, Struct
from ...._engine.schema.fields import Field, Role, Unset
from ...._engine.schema.pending import PENDING
from ...._engine.schema.references import Ref
from ...._engine.schema.values import Address, Boolean, Resource, Text, Values
from ...api import marks
from ...api.cloud import OpenStack, path
from ...network.base import QOS_POLICY
from ...network.floating.addresses import floating_ips
from ...network.floating.options import NETWORK_OR_ADDRESS
from ...network.port_holders import ports_of
from ...network.port_values import ADDRESS_PAIRS, DHCP_OPTIONS, is_autoconfigured
from ...network.service import NEUTRON

# Marks on ports. Each value starts with the server's id, so that it means nothing on a port that has moved on.
ACCESS = "access"
POSITION = "nic"

NETWORK = Field("network", Ref("network"), "The network.", aliases=("net-name", "net-id", "uuid"))
PORT = Field("port", Ref("port"), "An existing port.", aliases=("port-name", "port-id"))
FIXED_IP = Field("fixed_ip", Address(), "The address on the network.", aliases=("v4-fixed-ip", "v6-fixed-ip"))
TAG = Field("tag", Text(longest=60, forbidden=",/"), "A device tag for the guest.", Role.CREATE_ONLY)


# What can be set on a port that Nova makes, with what each is on a new one.
PORT_SETTINGS = (
    Field("port_security_enabled", Boolean(), "Whether the port filters traffic."),
    Field("security_groups", ListOf(Ref("security_group")), "The port's exact groups.", unset=Unset.REFUSED),
    Field(
        "allowed_address_pairs", ADDRESS_PAIRS, "The exact further addresses that it may send from.", cloud_default=[]
    ),
    Field("extra_dhcp_opts", DHCP_OPTIONS, "The exact extra DHCP options.", cloud_default=[]),
    Field("description", Text(free=True), "The port's description.", cloud_default=""),
    Field("admin_state_up", Boolean(), "Whether the port carries traffic.", cloud_default=True),
    QOS_POLICY,
    Field("port_tags", marks.Tags(Text(), most=48), "The port's exact tags.", cloud_default=[], wire="tags"),
)


def checked_nic(nic: Values) -> Values:
    if ("network" in nic) == ("port" in nic):
        raise InvalidInput("give either a network or a port.")
    if "port" in nic and "fixed_ip" in nic:
        raise InvalidInput("a port has its own addresses, so fixed_ip goes only with a network.")
    if "port" in nic and (given := [field.name for field in PORT_SETTINGS if field.name in nic]):
        raise InvalidInput(f"give {joined(given)} to the port's own task or entry.")
    if nic.get("port_security_enabled") is False and (nic.get("security_groups") or nic.get("allowed_address_pairs")):
        raise InvalidInput("security_groups and allowed_address_pairs cannot be used without port security.")
    return nic


def _spelled_out(items: Sequence[Any]) -> list[Any]:
    """In text such as "net-id=a,v4-fixed-ip=10.0.0.5,port-name=b", each network or port starts another nic."""
    starts = {name for field in (NETWORK, PORT) for name in (field.name, *field.aliases)}
    nics: list[Any] = []
    for is_text, run in groupby(items, lambda item: isinstance(item, str) and "=" in item):
        if not is_text:
            nics += run
            continue
        for number, pair in enumerate(filter(str.strip, ",".join(run).split(","))):
            key, value = map(str.strip, pair.partition("=")[::2])
            if key in starts or not number:
                nics.append({})
            nics[-1][key] = value
    return nics


class Nic(Struct):
    """A wanted interface matches any port that fits what it says."""

    def matches(self, wanted: Any, current: Any) -> bool:
        fitted = {"port": current["port_id"]}
        if wanted.get("fixed_ip") in current["addresses"]:
            fitted["fixed_ip"] = wanted["fixed_ip"]
        return super().matches(wanted, current | fitted)

    def tidy(self, value: Any) -> Values:
        implied = ("network", "fixed_ip") if "port" in value else ()
        return {name: item for name, item in super().tidy(value).items() if name not in implied}


class Nics(ListOf):
    def parse(self, given: Any) -> list[Any]:
        items = given.split(",") if isinstance(given, str) else given
        return super().parse(_spelled_out(items) if isinstance(items, (list, tuple)) else items)

    def tidy(self, value: Any) -> list[Any]:
        """Not sorted, as the order decides which interface the guest sees first."""
        return list(map(self.item.tidy, value))


NIC = Nic(
    (
        NETWORK,
        PORT,
        FIXED_IP,
        TAG,
        Field("floating_ip", NETWORK_OR_ADDRESS, "An external network or an address.", Role.SETTING, clearable=True),
        Field("access", Boolean(), "Whether it gives the server's access addresses.", Role.SETTING),
        *(replace(field, role=Role.SETTING, cloud_default=None) for field in PORT_SETTINGS),
        Field("port_id", Text(), "The port, whoever made it.", option=False),
        Field("addresses", ListOf(Address()), "All of the port's addresses.", option=False),
    ),
    canonical=checked_nic,
    shorthand=lambda text: {"network": text},
)
NICS = Nics(NIC, repeats=True, most=64)


def fixed_addresses(port: Resource) -> list[str]:
    return [address["ip_address"] for address in port["fixed_ips"]]


def choosable_addresses(port: Resource) -> list[str]:
    """Those that a new port could ask for, with IPv4 first."""
    addresses = (one["ip_address"] for one in port["fixed_ips"] if not is_autoconfigured(one))
    return sorted(addresses, key=lambda address: ":" in address)


def as_nic(port: Resource) -> Values:
    """Only a port with a name counts as given by hand. Nova makes the others, and deletes them with the server."""
    return {
        "network": port["network_id"],
        "port": port["id"] if port["name"] else None,
        "fixed_ip": next(iter(choosable_addresses(port)), None),
        "access": is_access(port) or None,
        "port_id": port["id"],
        "addresses": fixed_addresses(port),
    }


def declared_nics(values: Values) -> list[Values]:
    return list(values.get("nics", [{"network": values["network"]}] if "network" in values else []))


def _mark(port: Resource, name: str) -> str | None:
    server_id, colon, value = marks.in_tags(port.get("tags")).get(name, "").partition(":")
    return value if colon and server_id == port["device_id"] else None


def set_mark(cloud: OpenStack, port: Resource, name: str, value: str | None) -> None:
    if "tags" in port and _mark(port, name) != value:
        tags = marks.with_mark(port.get("tags", ()), name, None if value is None else f"{port['device_id']}:{value}")
        cloud.put(NEUTRON, path("ports", port["id"], "tags"), {"tags": tags})


def is_access(port: Resource) -> bool:
    return _mark(port, ACCESS) is not None


def _as_recorded(cloud: OpenStack, server: Resource) -> list[Resource]:
    """By their marks, which exist only where the declared order is not the order of attachment that Nova keeps."""
    macs = [one.get("OS-EXT-IPS-MAC:mac_addr") for group in server.get("addresses", {}).values() for one in group]

    def rank(port: Resource) -> tuple[Any, ...]:
        position, mac = _mark(port, POSITION) or "", port["mac_address"]
        attached = macs.index(mac) if mac in macs else len(macs)
        return not position, len(position), position, attached, port.get("created_at", ""), port["id"]

    return sorted(ports_of(cloud, server), key=rank)


def paired_ports(cloud: OpenStack, server: Resource, nics: Sequence[Values]) -> list[tuple[Values, Resource]]:
    """Each port with the nic that asks for it, in the declared order. Then the others, with empty nics."""
    ports = {port["id"]: port for port in _as_recorded(cloud, server)}
    pairing = NICS.pair(list(nics), NICS.load(map(as_nic, ports.values())))
    pairs = pairing.kept + [({}, found) for found in pairing.extra]
    return [(nic, ports[found["port_id"]]) for nic, found in pairs]


def ordered_ports(cloud: OpenStack, server: Resource, nics: Sequence[Values] = ()) -> list[Resource]:
    return [port for nic, port in paired_ports(cloud, server, nics)]


def floating_addresses(cloud: OpenStack, port: Resource) -> list[str]:
    return sorted(address["floating_ip_address"] for address in floating_ips(cloud, port_id=port["id"]))


def interface(cloud: OpenStack, port: Resource, nic: Values | None = None) -> dict[str, Any]:
    """A port as results show it. A nic that names its network saves reading that."""
    return {
        "network": name_of(cloud, (nic or {}).get("network") or NETWORK.type.load(port["network_id"])),
        "network_id": port["network_id"],
        "port_id": port["id"],
        "mac_address": port["mac_address"],
        "addresses": fixed_addresses(port),
        "floating_ip": next(iter(floating_addresses(cloud, port)), None),
    }


def future_interface(cloud: OpenStack, nic: Values) -> dict[str, Any]:
    """The forecast of `interface` for check mode."""
    port = nic["port"].resource if "port" in nic else {}
    network = nic.get("network") or NETWORK.type.load(port.get("network_id"))
    return {
        "network": name_of(cloud, network) if network else PENDING,
        "network_id": network or PENDING,
        "port_id": nic.get("port", PENDING),
        "mac_address": port.get("mac_address", PENDING),
        "addresses": [nic.get("fixed_ip", PENDING)],
        "floating_ip": PENDING if nic.get("floating_ip") else None,
    }
