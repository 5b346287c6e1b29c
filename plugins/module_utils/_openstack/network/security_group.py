# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron security groups."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..._engine.errors import Conflict, unless_refused
from ..._engine.kind import Proposal, Tenancy
from ..._engine.plan import Action, Blocker
from ..._engine.schema.containers import ListOf
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Integer, Resource, Text, Values, without
from ..._engine.traits import StackView
from ..api.cloud import OpenStack, path
from ..api.info import ALL_PROJECTS, NAME_PATTERN, KindQuery
from ..api.rest import DESCRIPTION, NAME, PROJECT, rest_kind, to_api
from .base import NeutronKind, tags_field
from .port_holders import in_use_by
from .rule_usage import GroupUsage
from .rules import RULE, rule_key
from .service import NEUTRON
from .sharing import Shareable

_RULES = ListOf(RULE, rule_key)


def rules_of(group: Resource) -> list[Resource]:
    return [rule | {"security_group_id": group["id"]} for rule in group.get("security_group_rules", ())]


def add_rules(cloud: OpenStack, group_id: str, rules: Sequence[Values]) -> None:
    """One rule that a rival has just added fails the whole call, which is then sent again with what is left."""
    if not rules:
        return
    owner = {"security_group_id": group_id} | ({"project_id": cloud.scope} if cloud.scope else {})
    body = {"security_group_rules": [to_api(RULE, rule) | owner for rule in rules]}
    try:
        cloud.post(NEUTRON, "/security-group-rules", body)
    except Conflict:
        group = cloud.kinds["security_group"].refresh(cloud, {"id": group_id})
        held = [RULE.load(rule) for rule in rules_of(group)] if group else []
        kept, missing = _RULES.pair(list(rules), held)[:2]
        if not kept or not all(RULE.matches(*pair) for pair in kept):
            raise
        add_rules(cloud, group_id, missing)


def remove_rules(cloud: OpenStack, rules: Sequence[Resource]) -> None:
    for rule in rules:
        cloud.remove(NEUTRON, path("security-group-rules", rule["id"]))


class _RuleList(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        current = [RULE.load(rule) | {"id": rule["id"]} for rule in rules_of(resource)]
        kept, missing, extra = _RULES.pair(delta.changed["security_group_rules"], current)
        # A rule cannot be edited, so a new description takes a new rule. Adding before removing drops no traffic.
        reworded = [(wanted, rule) for wanted, rule in kept if not RULE.matches(wanted, rule)]
        remove_rules(cloud, [rule for wanted, rule in reworded])
        add_rules(cloud, resource["id"], missing + [wanted for wanted, rule in reworded])
        remove_rules(cloud, extra)


class RuleTemplate(NeutronKind):
    """From 2023.2 on, operators can choose the rules that new groups are born with."""

    name = "default_security_group_rule"
    collection, singular, plural = "/default-security-group-rules", name, f"{name}s"
    tenancy = Tenancy.CLOUD
    mark_store = None
    filterable = False


def usual_rules(group: Resource) -> list[Values]:
    """All egress, and in the default group all ingress from its own members."""
    from_members = {"direction": "ingress", "remote_group": Ref("security_group").load(group["id"])}
    rules = [{"direction": "egress"}, *([from_members] if group["name"] == "default" else [])]
    return [rule | {"ether_type": family} for rule in rules for family in ("IPv4", "IPv6")]


def stock_rules(cloud: OpenStack, group: Resource) -> list[Values]:
    """The rules that this cloud gives a new group of that name."""
    usage = "used_in_default_sg" if group["name"] == "default" else "used_in_non_default_sg"
    with unless_refused():
        templates = cloud.where(rest_kind(cloud, RuleTemplate.name).visible(), **{usage: True})
        own = {"remote_group_id": group["id"]}
        return [
            without(RULE.load(one | own if one.get("remote_group_id") == "PARENT" else one), "description")
            for one in templates
        ]
    return usual_rules(group)


def _among(group: Resource, rules: Sequence[Values]) -> list[Values]:
    held = {rule_key(RULE.load(rule)) for rule in rules_of(group)}
    return [rule for rule in rules if rule_key(rule) in held]


class _StockRules(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"stock_rules": [to_api(RULE, rule) for rule in _among(resource, stock_rules(cloud, resource))]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        add_rules(
            cloud, resource["id"], _RULES.pair(delta.changed["stock_rules"], delta.current["stock_rules"]).missing
        )


def _group_ids(port: Resource) -> list[str]:
    return list(port.get("security_groups", ()))


class SecurityGroup(Shareable):
    name = "security_group"
    summary = "Manage a security group and, if wanted, its exact rules"
    collection, singular, plural = "/security-groups", "security_group", "security_groups"
    usage = GroupUsage(stock_rules)
    extension = "security-group"
    sdk_class = "network.v2.security_group.SecurityGroup"
    warns_of_namesakes = True
    fields = (
        NAME,
        PROJECT,
        DESCRIPTION,
        Field("stateful", Boolean(), "Whether replies to allowed traffic are allowed too.", cloud_default=True),
        Field(
            "security_group_rules",
            _RULES,
            "The exact rules. Those that a new group is born with, which usually allow all egress, go unless listed.",
            facet=_RuleList(),
            late=True,
            is_stock=lambda rule: rule.get("direction") == "egress",
            unset=Unset.REFUSED,
        ),
        tags_field(collection),
        Field(
            "stock_rules",
            _RULES,
            "Those of the rules that it was born with that it still has.",
            facet=_StockRules(),
            described=False,
            option=False,
        ),
    )

    def everything(self, cloud: OpenStack) -> list[Resource]:
        return [group for group in super().everything(cloud) if group["name"] != "default"]

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        if proposal.deletes:
            yield from self._users(cloud, proposal.resource, "Take the group off it first.")
        elif proposal.action is Action.UPDATE and "stateful" in proposal.changing and "stateful" in proposal.resource:
            users = self._users(cloud, proposal.resource, "To change `stateful`, take the group off it first.")
            yield from (one._replace(or_updating=()) for one in users)  # nothing orders such an update before this one

    @staticmethod
    def _users(cloud: OpenStack, group: Resource, advice: str) -> Iterator[Blocker]:
        for port in cloud.having(rest_kind(cloud, "port").listing(cloud), _group_ids, [group["id"]]):
            yield in_use_by(cloud, port, advice)

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        usual = super().implied(cloud, resource, values, usual, stack)
        is_ignored = stack.ignores_option((self.name, resource["id"]), "security_group_rules")
        if (
            is_ignored
            or "security_group_rules" in values
            or _among(resource, usual_rules(resource)) == usual_rules(resource)
        ):
            return usual
        # An entry for such a rule decides whether it exists, be it present or absent.
        entries = stack.entries("security_group_rule", (self.name, resource["id"]))
        listed = {rule_key(entry) for entry in entries} - set(map(rule_key, _among(resource, entries)))
        return usual | {"stock_rules": [rule for rule in stock_rules(cloud, resource) if rule_key(rule) not in listed]}

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        values = super().export(cloud, resource)
        # Neutron can hold two spellings of one rule, which a list must not repeat.
        rules = {rule_key(rule): rule for rule in values.get("security_group_rules", ())}
        return values | {"security_group_rules": list(rules.values())}


class SecurityGroupInfo(KindQuery):
    name = "security_group_info"
    summary = "List security groups"
    kind, returned_as = "security_group", "security_groups"
    fields = (
        NAME_PATTERN,
        ALL_PROJECTS,
        Field("description", Text(), "The description to match.", Role.KEY),
        Field("project_id", Text(), "The id of another project to list, for admins.", Role.KEY),
        Field("revision_number", Integer(), "The revision to match.", Role.KEY),
        Field("tags", ListOf(Text()), "Only groups with all of these tags.", Role.SETTING),
        Field("any_tags", ListOf(Text()), "Only groups with one of these tags.", Role.SETTING),
        Field("not_tags", ListOf(Text()), "No groups with all of these tags.", Role.SETTING),
        Field("not_any_tags", ListOf(Text()), "No groups with one of these tags.", Role.SETTING),
    )

    def admits(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        tags = set(resource.get("tags", ()))
        tests = {
            "tags": tags.issuperset,
            "any_tags": lambda given: not tags.isdisjoint(given),
            "not_tags": lambda given: not tags.issuperset(given),
            "not_any_tags": tags.isdisjoint,
        }
        return all(test(values[name]) for name, test in tests.items() if values.get(name))
