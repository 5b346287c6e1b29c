# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What security groups and their rules take of Neutron's quotas."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from ..._engine.kind import Proposal
from ..._engine.plan import Action
from ..._engine.quotas import Share, Usage
from ..._engine.schema.values import Resource, Values
from ..api.cloud import OpenStack
from ..api.quotas import Counted
from .rules import RULE, rule_key
from .service import NEUTRON

_GROUPS, _RULES = Counted(NEUTRON, "security_group"), Counted(NEUTRON, "security_group_rule")
_LIST = "security_group_rules"
_USUAL = frozenset(rule_key({"direction": "egress", "ether_type": family}) for family in ("IPv4", "IPv6"))


class RuleUsage(Usage):
    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        if proposal.action is Action.CREATE:  # a new group may be born with this very rule
            group = proposal.values["security_group"]
            yield _RULES.share(cloud, of=(group.resource.get("name", group), rule_key(proposal.values)))

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        return _RULES.frees(cloud, proposal)


@dataclass(frozen=True)
class GroupUsage(Usage):
    """An exact list adds its rules before it removes the others, among them those that a new group is born with."""

    stock_rules: Callable[[OpenStack, Resource], list[Values]]

    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        yield from _GROUPS.takes(cloud, proposal)
        born = _USUAL if proposal.action is Action.CREATE else frozenset()
        added = (_listed(proposal) or set()) - born - {rule_key(RULE.load(rule)) for rule in _held(proposal)}
        for key in (*born, *added):
            yield _RULES.share(cloud, of=(proposal.values["name"], key), is_late=key in added)

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        yield from _GROUPS.frees(cloud, proposal)
        listed = _listed(proposal)
        for rule in _held(proposal):
            if proposal.deletes or (listed is not None and rule_key(RULE.load(rule)) not in listed):
                yield _RULES.share(cloud, of=rule["id"], is_late=not proposal.deletes)
        if proposal.action is Action.CREATE:
            stock = set(map(rule_key, self.stock_rules(cloud, {"id": "new", "name": proposal.values["name"]})))
            for key in _USUAL - (listed or set()):
                if key not in stock or listed is not None:
                    yield _RULES.share(cloud, is_late=key in stock)


def _held(proposal: Proposal) -> list[Resource]:
    return list(proposal.resource.get(_LIST, ()))


def _listed(proposal: Proposal) -> set[Hashable] | None:
    """The exact rules, if the change writes them."""
    is_written = proposal.action is Action.CREATE or (proposal.builds and _LIST in proposal.changing)
    return set(map(rule_key, proposal.values[_LIST])) if is_written and _LIST in proposal.values else None
