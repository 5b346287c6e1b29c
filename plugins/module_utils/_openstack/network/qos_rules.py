# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The rules of a QoS policy, which has at most one of each type and direction."""

from __future__ import annotations

from typing import Any

from ..._engine.errors import InvalidInput, joined
from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Unset
from ..._engine.schema.values import Integer, Resource, Text, Values, without
from ..api.cloud import OpenStack, path
from .service import NEUTRON

# For each type, the option that it requires, and the others with their defaults.
_TYPES: dict[str, tuple[str, Values]] = {
    "bandwidth_limit": ("max_kbps", {"direction": "egress", "max_burst_kbps": 0}),
    "minimum_bandwidth": ("min_kbps", {"direction": "egress"}),
    "packet_rate_limit": ("max_kpps", {"direction": "egress", "max_burst_kpps": 0}),
    "minimum_packet_rate": ("min_kpps", {"direction": "egress"}),
    "dscp_marking": ("dscp_mark", {}),
}
_DSCP_MARKS = (0, *range(8, 42, 2), 44, 46, 48, 56)
EXTENSIONS = {"packet_rate_limit": "qos-pps", "minimum_packet_rate": "qos-pps-minimum"}


def _checked(rule: Values) -> Values:
    required, defaults = _TYPES[rule["type"]]
    if required not in rule:
        raise InvalidInput(f"a {rule['type']} rule requires {required}.")
    if foreign := sorted(without(rule, "type", required, *defaults)):
        raise InvalidInput(f"a {rule['type']} rule has no {joined(foreign)}.")
    if rule.get("direction") == "any" and rule["type"] != "minimum_packet_rate":
        raise InvalidInput("only a minimum_packet_rate rule can have the direction any.")
    if rule.get("dscp_mark", 0) not in _DSCP_MARKS:
        raise InvalidInput(f"dscp_mark must be one of {', '.join(map(str, _DSCP_MARKS))}.")
    return defaults | rule


class _Rule(Struct):
    def load(self, observed: Any) -> Values:
        """Older releases know no direction."""
        return _TYPES.get(observed["type"], ("", {}))[1] | super().load(observed)


def _key(rule: Values) -> tuple[str, str | None]:
    return rule["type"], rule.get("direction")


class _Rules(ListOf):
    def parse(self, given: Any) -> list[Values]:
        rules = {_key(rule): rule for rule in super().parse(given)}
        for way in ("egress", "ingress"):
            least, limit = rules.get(("minimum_bandwidth", way)), rules.get(("bandwidth_limit", way))
            if least and limit and least["min_kbps"] > limit["max_kbps"]:
                raise InvalidInput(f"for {way}, min_kbps {least['min_kbps']} is above max_kbps {limit['max_kbps']}.")
            if rules.keys() >= {("minimum_packet_rate", way), ("minimum_packet_rate", "any")}:
                raise InvalidInput(f"minimum_packet_rate cannot have both the directions any and {way}.")
        return list(rules.values())


_RULE = _Rule(
    (
        Field("type", Text(tuple(_TYPES)), "What the rule does.", required=True),
        Field(
            "direction",
            Text(("egress", "ingress", "any")),
            "As the server sees it. Without it, V(egress).",
            unset=Unset.REFUSED,
        ),
        Field("max_kbps", Integer(), "For V(bandwidth_limit), kilobits a second."),
        Field("max_burst_kbps", Integer(), "Its burst in kilobits. Without it, or with V(0), the back end chooses."),
        Field("min_kbps", Integer(), "For V(minimum_bandwidth), kilobits a second."),
        Field("max_kpps", Integer(), "For V(packet_rate_limit), thousands of packets a second."),
        Field("max_burst_kpps", Integer(), "Its burst. Without it, or with V(0), the back end chooses."),
        Field("min_kpps", Integer(), "For V(minimum_packet_rate), thousands of packets a second."),
        Field("dscp_mark", Integer(0, 63), "For V(dscp_marking), the mark."),
    ),
    canonical=_checked,
)
_RULES = _Rules(_RULE, _key)


def _turn(wanted: Values, current: Values) -> int:
    """Neutron refuses a minimum above a limit at any moment, so minimums fall before limits change, and rise after."""
    if "min_kbps" not in wanted:
        return 1
    return 0 if wanted["min_kbps"] < current.get("min_kbps", 0) else 2


class _RuleList(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        def url(rule: Values, *more: str) -> str:
            return path("qos", "policies", resource["id"], f"{rule['type']}_rules", *more)

        held = [_RULE.load(rule) | {"id": rule["id"]} for rule in resource["rules"]]
        kept, missing, extra = _RULES.pair(delta.changed["rules"], held)
        for rule in extra:
            cloud.remove(NEUTRON, url(rule, rule["id"]))
        writes = [pair for pair in kept if not _RULE.matches(*pair)] + [(rule, {}) for rule in missing]
        for wanted, current in sorted(writes, key=lambda pair: _turn(*pair)):
            body = {f"{wanted['type']}_rule": without(wanted, "type")}
            if current:
                cloud.put(NEUTRON, url(wanted, current["id"]), body)
            else:
                cloud.post(NEUTRON, url(wanted), body)


FIELD = Field("rules", _RULES, "The exact rules. One that differs is changed in place.", facet=_RuleList())
