# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a security group rule is. Every spelling that means one rule to Neutron becomes one value here."""

from __future__ import annotations

import ipaddress
from typing import Any, NamedTuple

from ..._engine.errors import InvalidInput, quoted
from ..._engine.schema.containers import Struct
from ..._engine.schema.fields import Field, Unset
from ..._engine.schema.pending import is_pending
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Cidr, Integer, Text, Values, suggestion
from ..api.rest import DESCRIPTION

_NAMES = {
    1: "icmp", 2: "igmp", 4: "ipip", 6: "tcp", 8: "egp", 17: "udp", 33: "dccp", 41: "ipv6-encap", 43: "ipv6-route",
    44: "ipv6-frag", 46: "rsvp", 47: "gre", 50: "esp", 51: "ah", 58: "ipv6-icmp", 59: "ipv6-nonxt", 60: "ipv6-opts",
    89: "ospf", 112: "vrrp", 113: "pgm", 132: "sctp", 136: "udplite",
}  # fmt: skip
_NUMBERS = {name: number for number, name in _NAMES.items()} | {"icmpv6": 58, "hopopt": 0, "ip": 0}
_WITH_PORTS = ("tcp", "udp", "udplite", "sctp", "dccp")
_WITH_TYPES = ("icmp", "ipv6-icmp")
_PORTS = ("port_range_min", "port_range_max")
_REMOTES = ("remote_ip_prefix", "remote_group", "remote_address_group")


class _Protocol(Text):
    def parse(self, given: Any) -> str:
        text = super().parse(given).strip().lower()
        if text == "any":
            return ""
        number = int(text) if text.isdecimal() else _NUMBERS.get(text)
        if number is None or number > 255:
            raise InvalidInput(f"{quoted(text)} is no protocol's name or number.{suggestion(text, _NUMBERS)}")
        return _NAMES.get(number, str(number))

    def load(self, observed: Any) -> str:
        try:
            return self.parse(observed or "any")
        except InvalidInput:  # a name that a newer Neutron knows
            return str(observed)


RULE_FIELDS = (
    Field("direction", Text(("ingress", "egress")), "Without it, V(ingress).", unset=Unset.REFUSED),
    Field(
        "ether_type",
        Text(("IPv4", "IPv6")),
        "Without it, what the prefix or the protocol implies, and otherwise V(IPv4).",
        aliases=("ethertype",),
        wire="ethertype",
        unset=Unset.REFUSED,
    ),
    Field(
        "protocol",
        _Protocol(),
        "A name such as V(tcp), or a number. Without it, or with V(any), all protocols.",
        unset=Unset.REFUSED,
    ),
    Field(
        "port_range_min",
        Integer(-1, 65535),
        "The first port, or the ICMP type. Without it, or with V(-1), all.",
        unset=Unset.REFUSED,
    ),
    Field("port_range_max", Integer(-1, 65535), "The last port, or the ICMP code.", unset=Unset.REFUSED),
    Field("remote_ip_prefix", Cidr(), "The addresses at the other end. Without any remote, all.", unset=Unset.REFUSED),
    Field(
        "remote_group",
        Ref("security_group", on_delete=OnDelete.CASCADE),
        "The group at the other end.",
        wire="remote_group_id",
        unset=Unset.REFUSED,
    ),
    Field(
        "remote_address_group",
        Ref("address_group"),
        "The address group at the other end.",
        wire="remote_address_group_id",
        unset=Unset.REFUSED,
    ),
    DESCRIPTION,
)
_IDENTIFYING = tuple(field.name for field in RULE_FIELDS if field is not DESCRIPTION)


def rule_key(rule: Values) -> tuple[Any, ...]:
    return tuple(map(rule.get, _IDENTIFYING))


def rule_label(rule: Values) -> str:
    ends = [str(rule[end]) for end in _PORTS if rule.get(end) is not None]
    ports = "/".join(ends) if rule.get("protocol") in _WITH_TYPES else "-".join(dict.fromkeys(ends))
    everywhere = "::/0" if rule.get("ether_type") == "IPv6" else "0.0.0.0/0"
    remote = next(filter(None, map(rule.get, _REMOTES)), everywhere)
    way = "to" if rule.get("direction") == "egress" else "from"
    family = " (IPv6)" if rule.get("ether_type") == "IPv6" and ":" not in remote else ""
    return f"{rule.get('protocol') or 'any'}{'/' + ports if ports else ''} {way} {remote}{family}"


def is_wider(rule: Values, other: Values) -> bool:
    """Whether the first rule allows all that the other does, as far as their own words tell."""
    if any(rule.get(name) != other.get(name) for name in ("direction", "ether_type", "protocol")):
        return False
    first, last = (rule.get(end) for end in _PORTS)
    other_first, other_last = (other.get(end) for end in _PORTS)
    has_all_ports = first is None or (
        other_first is not None and first <= other_first and (other_last or 0) <= (last or 0)
    )
    prefix, other_prefix = rule.get("remote_ip_prefix"), other.get("remote_ip_prefix")
    if prefix and other_prefix and not is_pending(other_prefix):
        inner, outer = ipaddress.ip_network(other_prefix), ipaddress.ip_network(prefix)
        return has_all_ports and inner.prefixlen >= outer.prefixlen and inner.overlaps(outer)
    is_open = not any(map(rule.get, _REMOTES))
    return has_all_ports and (is_open or all(rule.get(name) == other.get(name) for name in _REMOTES))


class Reach(NamedTuple):
    """Indexes rules, so that finding the wider ones of each takes no look at all the others."""

    port: int | None  # None unless it allows just one
    prefix: str | None


def reach(rule: Values) -> Reach:
    first, last = (rule.get(end) for end in _PORTS)
    return Reach(first if first == last else None, rule.get("remote_ip_prefix"))


def wider_reaches(rule: Values) -> list[Reach]:
    """Those of all rules that may be wider than this one."""
    prefixes: list[str | None] = [None]
    if (prefix := rule.get("remote_ip_prefix")) and not is_pending(prefix):
        network = ipaddress.ip_network(prefix)
        prefixes += (str(network.supernet(bits)) for bits in range(network.prefixlen + 1))
    return [Reach(port, one) for port in dict.fromkeys((None, rule.get("port_range_min"))) for one in prefixes]


def checked_rule(given: Values) -> Values:
    """The canonical form of a user's rule. Keys that are not a rule's pass through."""
    if sum(name in given for name in _REMOTES) > 1:
        raise InvalidInput(f"give only one of {', '.join(_REMOTES)}.")
    prefix, protocol = given.get("remote_ip_prefix", ""), given.get("protocol", "")
    implied = "IPv6" if ":" in prefix or (protocol.startswith("ipv6-") and not prefix) else "IPv4"
    rule = _canonical({"direction": "ingress", "ether_type": implied} | given)
    if prefix and not is_pending(prefix) and rule["ether_type"] != implied:
        raise InvalidInput(f"ether_type is {rule['ether_type']}, but remote_ip_prefix {prefix} is {implied}.")
    if protocol.startswith("ipv6-") and rule["ether_type"] == "IPv4":
        raise InvalidInput(f"protocol {protocol} needs ether_type IPv6.")
    _check_ports(rule.get("protocol", "any"), *map(rule.get, _PORTS))
    return rule


def _canonical(rule: Values) -> Values:
    unsaid = {"protocol": ("",), "remote_ip_prefix": ("0.0.0.0/0", "::/0")} | dict.fromkeys(_PORTS, (-1,))
    rule = {name: value for name, value in rule.items() if value not in unsaid.get(name, ())}
    if rule.get("protocol") == "icmp" and rule["ether_type"] == "IPv6":
        rule["protocol"] = "ipv6-icmp"
    if tuple(map(rule.get, _PORTS)) == (1, 65535):
        return {name: value for name, value in rule.items() if name not in _PORTS}
    return rule


def _check_ports(protocol: str, first: int | None, last: int | None) -> None:
    if first is None and last is None:
        return
    if protocol in _WITH_TYPES:
        if first is None or max(first, last or 0) > 255:
            raise InvalidInput("for ICMP, port_range_min is the type and port_range_max its code, each up to 255.")
    elif protocol not in _WITH_PORTS:
        raise InvalidInput(f"protocol {protocol} has no ports; they need one of {', '.join(_WITH_PORTS)}.")
    elif first is None or last is None or not 1 <= first <= last:
        raise InvalidInput(f"port_range_min {first} and port_range_max {last} are not a range within 1 to 65535.")


class _Rule(Struct):
    def load(self, observed: Any) -> Values:
        return _canonical(super().load(observed))


RULE = _Rule(RULE_FIELDS, canonical=checked_rule, title=rule_label)
