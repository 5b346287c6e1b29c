# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron security groups."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..._engine.kind import Proposal
from ..._engine.plan import Blocker
from ..._engine.schema.containers import ListOf
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.values import Boolean, Integer, Resource, Text, Values
from ..api.cloud import OpenStack, path
from ..api.info import NAME_PATTERN, KindQuery
from ..api.rest import DESCRIPTION, NAME, PROJECT, rest_kind, to_api
from .base import NeutronKind, tags_field
from .port_holders import in_use_by
from .rules import RULE, rule_key
from .service import NEUTRON

_RULES = ListOf(RULE, rule_key)


def rules_of(group: Resource) -> list[Resource]:
    return [rule | {"security_group_id": group["id"]} for rule in group.get("security_group_rules", ())]


def add_rules(cloud: OpenStack, group_id: str, rules: Sequence[Values]) -> list[Resource]:
    owner = {"security_group_id": group_id} | ({"project_id": cloud.scope} if cloud.scope else {})
    body = {"security_group_rules": [to_api(RULE, rule) | owner for rule in rules]}
    return list(cloud.post(NEUTRON, "/security-group-rules", body)["security_group_rules"]) if rules else []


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


class SecurityGroup(NeutronKind):
    name = "security_group"
    summary = "Manage a security group and, if wanted, its exact rules"
    collection, singular, plural = "/security-groups", "security_group", "security_groups"
    sdk_class = "network.v2.security_group.SecurityGroup"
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
            unset=Unset.REFUSED,
        ),
        tags_field(collection),
    )

    def lookup_shared(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        return [group for group in self.named(cloud, self.visible(), text) if group.get("shared")]

    def everything(self, cloud: OpenStack) -> list[Resource]:
        return [group for group in super().everything(cloud) if group["name"] != "default"]

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        for port in cloud.where(rest_kind(cloud, "port").listing(cloud)) if proposal.deletes else ():
            if proposal.resource["id"] in port.get("security_groups", ()):
                yield in_use_by(cloud, port, "Take the group off it first.")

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
        Field("description", Text(), "The description to match.", Role.KEY),
        Field("project_id", Text(), "The id of another project to list, for admins.", Role.KEY),
        Field("revision_number", Integer(), "The revision to match.", Role.KEY),
        Field("tags", ListOf(Text()), "Only groups with all of these tags.", Role.SETTING),
        Field("any_tags", ListOf(Text()), "Only groups with one of these tags.", Role.SETTING),
        Field("not_tags", ListOf(Text()), "No groups with all of these tags.", Role.SETTING),
        Field("not_any_tags", ListOf(Text()), "No groups with one of these tags.", Role.SETTING),
    )

    def admits(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        tags = set(resource["tags"])
        tests = {
            "tags": tags.issuperset,
            "any_tags": lambda given: not tags.isdisjoint(given),
            "not_tags": lambda given: not tags.issuperset(given),
            "not_any_tags": tags.isdisjoint,
        }
        return all(test(values[name]) for name, test in tests.items() if values.get(name))
