# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Single rules of a security group."""

from __future__ import annotations

import datetime
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..._engine.planning.resolver import created_at
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Integer, Resource, Text, Values
from ..._engine.traits import Bundle, Bundled, Draft, Superseding
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, KindQuery
from ..api.rest import DESCRIPTION, PROJECT, rest_kind
from .base import NeutronKind
from .rule_usage import RuleUsage
from .rules import RULE, RULE_FIELDS, Reach, checked_rule, is_wider, reach, rule_key, rule_label, wider_reaches
from .security_group import add_rules, remove_rules, rules_of, stock_rules, usual_rules

_BIRTH_SECONDS = 5
# Neutron can hold one rule twice, as with 10.0.0.1/8 beside 10.0.0.0/8. The one that is found has the others here.
_OTHER_SPELLINGS = "other_spellings"


@dataclass(frozen=True)
class _RulesOfOneGroup:
    group_id: str

    def create(self, cloud: OpenStack, drafts: Sequence[Draft]) -> None:
        # One rule that the group was born with would fail the whole call.
        new = [draft.values for draft in drafts if not draft.kind.find(cloud, draft.values)]
        add_rules(cloud, drafts[0].values["security_group"], new)


def _added_rules(cloud: OpenStack, group: Resource) -> list[Resource]:
    """Without those that the group was born with. Only a rule as old as its group can be from a template."""
    usual = set(map(rule_key, usual_rules(group)))
    rules = [rule for rule in rules_of(group) if rule_key(RULE.load(rule)) not in usual]
    may_be_stock = any(_came_with(group, rule) for rule in rules)
    stock = set(map(rule_key, stock_rules(cloud, group))) if may_be_stock else set()
    return [rule for rule in rules if not (_came_with(group, rule) and rule_key(RULE.load(rule)) in stock)]


def _rules_by_key(cloud: OpenStack, group_id: str) -> dict[Hashable, list[Resource]]:
    index = defaultdict(list)
    for group in cloud.kinds["security_group"].lookup(cloud, group_id, {}):
        for row in rules_of(group):
            index[rule_key(RULE.load(row))].append(row)
    return dict(index)


def _added_rules_by_reach(cloud: OpenStack, group_id: str) -> dict[Reach, list[tuple[Resource, Values]]]:
    index = defaultdict(list)
    for group in cloud.kinds["security_group"].lookup(cloud, group_id, {}):
        for row in _added_rules(cloud, group):
            rule = RULE.load(row)
            index[reach(rule)].append((row, rule))
    return dict(index)


def _came_with(group: Resource, rule: Resource) -> bool:
    if not (created_at(group) and created_at(rule)):
        return True
    born, added = (datetime.datetime.fromisoformat(created_at(one)) for one in (group, rule))
    return abs((added - born).total_seconds()) <= _BIRTH_SECONDS


class SecurityGroupRule(NeutronKind, Bundled, Superseding[OpenStack]):
    name = "security_group_rule"
    summary = "Manage one rule of a security group"
    details = ("A rule is known by what it allows. Spellings such as V(tcp), V(TCP) and V(6) mean the same rule.",)
    returned_as = "rule"
    collection, singular, plural = "/security-group-rules", "security_group_rule", "security_group_rules"
    usage = RuleUsage()
    extension = "security-group"
    sdk_class = "network.v2.security_group_rule.SecurityGroupRule"
    mark_store = None
    fields = (
        PROJECT,
        Field(
            "security_group",
            Ref("security_group", on_delete=OnDelete.PARENT, exact_list="security_group_rules"),
            "The group that holds the rule.",
            Role.KEY,
            required=True,
            wire="security_group_id",
        ),
        *(replace(field, role=Role.FIXED if field is DESCRIPTION else Role.KEY) for field in RULE_FIELDS),
    )

    def prepare(self, values: Values) -> Values:
        return checked_rule(values)

    def label(self, values: Values) -> str:
        return f"{values['security_group']} {rule_label(values)}"

    def words(self, values: Values) -> str:
        return rule_label(values)

    def source(self, cloud: OpenStack, values: Values) -> None:
        """Rules are read with their groups."""

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        spellings = cloud.derived(_rules_by_key, identity["security_group"]).get(rule_key(identity), [])
        return [first | {_OTHER_SPELLINGS: spellings[1:]} for first in spellings[:1]]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        latest = super().refresh(cloud, resource)
        return latest and latest | {_OTHER_SPELLINGS: resource.get(_OTHER_SPELLINGS, [])}

    def everything(self, cloud: OpenStack) -> list[Resource]:
        groups = cloud.where(rest_kind(cloud, "security_group").listing(cloud))
        return [rule for group in groups for rule in _added_rules(cloud, group)]

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        return [
            rule for group in cloud.where(rest_kind(cloud, "security_group").listing(cloud)) for rule in rules_of(group)
        ]

    def superseded(self, cloud: OpenStack, values: Values) -> list[Resource]:
        """The rules that allow all that this one does, and more."""
        by_reach = cloud.derived(_added_rules_by_reach, values["security_group"])
        return [row for one in wider_reaches(values) for row, rule in by_reach.get(one, ()) if is_wider(rule, values)]

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        if field.name != "security_group":
            return [rule for rule in super().referrers(cloud, field, target) if rule["security_group_id"] != target.id]
        return _added_rules(cloud, target.resource)

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"description": "", "security_group": resource["security_group_id"]} | RULE.load(resource)

    def bundle(self, values: Values, draft: Resource) -> Bundle:
        return _RulesOfOneGroup(values["security_group"])

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        remove_rules(cloud, [*resource.get(_OTHER_SPELLINGS, ()), resource])


class SecurityGroupRuleInfo(KindQuery):
    name = "security_group_rule_info"
    summary = "List security group rules"
    kind, returned_as = "security_group_rule", "security_group_rules"
    fields = (
        PROJECT,
        ALL_PROJECTS,
        Field("id", Text(), "The id of one rule.", Role.KEY, aliases=("rule",)),
        Field("security_group", Ref("security_group"), "Only this group's rules.", Role.KEY, wire="security_group_id"),
        Field("revision_number", Integer(), "The revision to match.", Role.KEY),
        *(replace(field, doc="Only rules with this value.", role=Role.SETTING) for field in RULE_FIELDS),
    )

    def admits(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        rule = RULE.load(resource)
        rule.setdefault("remote_ip_prefix", "::/0" if rule["ether_type"] == "IPv6" else "0.0.0.0/0")
        return RULE.matches(values, rule)
