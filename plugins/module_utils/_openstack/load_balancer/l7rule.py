# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Rules of a layer 7 policy."""

from __future__ import annotations

from ..._engine.errors import InvalidInput
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Boolean, Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS
from ..api.quotas import Counted
from .base import ENABLED, TAGS
from .child import IN_LOAD_BALANCER, LOAD_BALANCER, ChildQuery, NestedChild, narrowing
from .service import OCTAVIA

_KEYED_TYPES = ("COOKIE", "HEADER", "SSL_DN_FIELD")
_TYPES = ("PATH", "HOST_NAME", "FILE_TYPE", *_KEYED_TYPES, "SSL_CONN_HAS_CERT", "SSL_VERIFY_RESULT")
_COMPARISONS = ("EQUAL_TO", "STARTS_WITH", "ENDS_WITH", "CONTAINS", "REGEX")

CONDITION = (
    Field("type", Text(_TYPES), "The part of the request to look at.", Role.KEY, required=True),
    Field("compare_type", Text(_COMPARISONS), "How to compare it.", Role.KEY, required=True),
    Field("key", Text(forbidden="\r\n"), "The name of the cookie, header or certificate field.", Role.KEY),
    Field("value", Text(forbidden="\r\n"), "What to compare it with.", Role.KEY, required=True),
)
INVERT = Field("invert", Boolean(), "Whether the rule matches when the comparison fails.", cloud_default=False)

_LISTENER = Field(
    "listener",
    Ref("lb_listener", within=IN_LOAD_BALANCER, on_delete=OnDelete.PARENT),
    "The listener of the policy, where several have a policy of that name.",
    Role.SETTING,
    unset=Unset.REFUSED,
)
_POLICY = Ref(
    "lb_l7policy", within=(*IN_LOAD_BALANCER, ("listener", "listener")), on_delete=OnDelete.PARENT, exact_list="rules"
)


def condition(rule: Values) -> str:
    """What a rule is known by."""
    return " ".join(filter(None, (rule["type"], rule.get("key"), rule["compare_type"], rule["value"])))


def checked_rule(rule: Values) -> Values:
    if rule["type"] in _KEYED_TYPES and not rule.get("key"):
        raise InvalidInput(f"a rule of type {rule['type']} needs a key.")
    if rule["type"] == "FILE_TYPE" and rule["compare_type"] not in ("EQUAL_TO", "REGEX"):
        raise InvalidInput("a rule of type FILE_TYPE takes only the compare_type EQUAL_TO or REGEX.")
    return rule


class L7Rule(NestedChild):
    name = "lb_l7rule"
    summary = "Manage one rule of a layer 7 policy"
    details = (
        "A rule has no name. It is known by O(type), O(compare_type), O(key) and O(value), so another value is another "
        "rule. To change a value in one step, give the policy its exact C(rules).",
    )
    returned_as = "l7rule"
    parent, parent_collection = "l7policy", "/lbaas/l7policies"
    collection, singular, plural = "/rules", "rule", "rules"
    usage = Counted(OCTAVIA, "l7rule")
    sdk_class = "load_balancer.v2.l7_rule.L7Rule"
    nullable = ("key",)
    joins_tree = False
    fields = (
        LOAD_BALANCER,
        _LISTENER,
        Field("l7policy", _POLICY, "The policy that holds the rule.", Role.KEY, required=True, wire="l7policy_id"),
        *CONDITION,
        INVERT,
        ENABLED,
        TAGS,
    )

    def prepare(self, values: Values) -> Values:
        return checked_rule(values)

    def identity(self, values: Values) -> Values:
        return super().identity(values) | ({"listener": values["listener"]} if "listener" in values else {})

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        rules = super().find(cloud, identity)
        return [rule for rule in rules if "value" not in identity or condition(rule) == condition(identity)]

    def place(self, values: Values) -> str:
        return condition(values)


class L7RuleInfo(ChildQuery):
    name = "lb_l7rule_info"
    summary = "List the rules of a layer 7 policy"
    kind, returned_as = "lb_l7rule", "l7rules"
    fields = (
        LOAD_BALANCER,
        narrowing("listener", "lb_listener"),
        Field("l7policy", _POLICY, "The policy that holds them.", Role.KEY, required=True),
        FILTERS,
        ALL_PROJECTS,
    )
