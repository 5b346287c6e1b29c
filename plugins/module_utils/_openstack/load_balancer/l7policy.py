# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Layer 7 policies of a listener."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..._engine.applying import operations
from ..._engine.errors import InvalidInput
from ..._engine.kind import Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Action, Loss
from ..._engine.planning.survey import Found
from ..._engine.schema.containers import ListOf
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import OnDelete, Ref, Target
from ..._engine.schema.values import Integer, Resource, Text, Values, without
from ..._engine.traits import Implying, Pinning, Ranked, StackView
from ..._engine.waiting import gone, ready
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN
from ..api.marks import with_mark
from ..api.rest import DESCRIPTION, NAME
from .base import ENABLED, TAGS
from .child import IN_LOAD_BALANCER, LOAD_BALANCER, Child, ChildQuery, narrowing, nested_kind
from .l7rule import CONDITION, INVERT, checked_rule, condition
from .pool import BESIDE_LISTENER
from .pool_members import Healthy
from .turns import ROOT
from .usage import WithExactList

_TARGETS = {
    "REDIRECT_TO_POOL": "redirect_pool",
    "REDIRECT_TO_URL": "redirect_url",
    "REDIRECT_PREFIX": "redirect_prefix",
}
_TAKES_A_CODE = ("REDIRECT_TO_URL", "REDIRECT_PREFIX")
_CODES = (301, 302, 303, 307, 308)
_ASKED = "position"  # a mark: the position past the end that a policy was placed for


class _Standing(int):
    """A policy's position, with what decides whether it also counts as one past the end."""

    last: int
    honoured: int | None = None


class _Position(Integer):
    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(
            wanted == current or (wanted > current.last and (current == current.last or wanted == current.honoured))
        )

    def tidy(self, value: Any) -> int:
        return int(value)


_RULE = Healthy(
    (*CONDITION, replace(INVERT, doc=f"{INVERT.doc} Here, leaving it out means V(false)."), ENABLED),
    canonical=lambda rule: checked_rule({"invert": False} | rule),
    title=condition,
)
_RULES = ListOf(_RULE, condition)


def _add_rule(cloud: OpenStack, policy: Resource, rule: Values) -> None:
    kind = nested_kind(cloud, "lb_l7rule")
    position = {"load_balancer": policy[ROOT], "l7policy": Ref("lb_l7policy").link(policy)}
    values, marks = position | rule, kind.list_entry_marks(cloud, policy)
    made = operations.create(cloud, kind, values, marks, lambda: kind.find(cloud, kind.identity(values)))
    ready(cloud, kind, made)


class _RuleList(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"rules": nested_kind(cloud, "lb_l7rule").under(cloud, resource) if resource["rules"] else []}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        """All rules must match, so adding before removing never lets the policy catch more than it should."""
        kind = nested_kind(cloud, "lb_l7rule")
        kept, missing, extra = _RULES.pair(delta.changed["rules"], kind.under(cloud, resource))
        for wanted in missing:
            _add_rule(cloud, resource, wanted)
        for wanted, rule in kept:
            if not _RULE.matches(wanted, _RULE.load(rule)):
                settings = {name: wanted[name] for name in (INVERT.name, ENABLED.name) if name in wanted}
                kind.update(cloud, rule, Delta(settings, {}, wanted))
                ready(cloud, kind, rule | {"status": "PENDING_UPDATE"})
        for rule in extra:
            kind.delete(cloud, rule, {})
            gone(cloud, kind, rule)


class L7Policy(Child, Implying[OpenStack], Pinning, Ranked):
    name = "lb_l7policy"
    summary = "Manage a layer 7 policy of a listener and, if wanted, its exact rules"
    details = ("A request is handled by the first policy whose rules all match it.",)
    returned_as = "l7policy"
    parent, rank_field = "listener", "position"
    collection, singular, plural = "/lbaas/l7policies", "l7policy", "l7policies"
    usage = WithExactList("l7policy", "rules", "l7rule")
    sdk_class = "load_balancer.v2.l7_policy.L7Policy"
    joins_tree = False  # Octavia fails on rules that come with their policy
    fields = (
        NAME,
        LOAD_BALANCER,
        Field(
            "listener",
            Ref("lb_listener", within=IN_LOAD_BALANCER, on_delete=OnDelete.PARENT),
            "The listener whose requests it routes.",
            Role.KEY,
            required_to_create=True,
            wire="listener_id",
        ),
        DESCRIPTION,
        Field(
            "action",
            Text((*_TARGETS, "REJECT")),
            "What to do with a request. A redirection's target implies it.",
            required_to_create=True,
        ),
        Field(
            "position",
            _Position(least=1),
            "Its place in the listener, from 1. One past the end means last.",
            unwatched="Policies without a position are in the order in which they happened to be made.",
        ),
        Field(
            "redirect_pool",
            Ref("lb_pool", within=(*IN_LOAD_BALANCER, (BESIDE_LISTENER, "listener"))),
            "The pool, for V(REDIRECT_TO_POOL).",
            wire="redirect_pool_id",
            clearable=True,
        ),
        Field("redirect_url", Text(), "The URL, for V(REDIRECT_TO_URL).", clearable=True),
        Field(
            "redirect_prefix", Text(), "What to put before the request's path, for V(REDIRECT_PREFIX).", clearable=True
        ),
        Field("redirect_http_code", Integer(), "The status of such a redirection: 301, 302, 303, 307 or 308."),
        ENABLED,
        TAGS,
        Field("rules", _RULES, "The exact rules.", facet=_RuleList(), unset=Unset.REFUSED),
    )

    def prepare(self, values: Values) -> Values:
        values = {name: value for name, value in values.items() if value or name not in _TARGETS.values()}
        for action, target in _TARGETS.items():
            if target in values and values.setdefault("action", action) != action:
                raise InvalidInput(f"{target} is for the action {action}, not {values['action']}.")
        if values.get("redirect_http_code", _CODES[0]) not in _CODES:
            raise InvalidInput(f"redirect_http_code: must be one of {', '.join(map(str, _CODES))}.")
        return values

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        observed = super().observe(cloud, resource, fields)
        if "position" in observed:
            listeners = cloud.kinds["lb_listener"].lookup(cloud, resource["listener_id"], {})
            standing = observed["position"] = _Standing(observed["position"])
            standing.last = max([standing, *(len(listener["l7policies"]) for listener in listeners)])
            # Of several that ask to be last, as with 10, 20 and 30, only those that ask for more may follow.
            if standing < standing.last and (asked := self._asked(resource)):
                siblings = cloud.as_found().where(self.listing(cloud), listener_id=resource["listener_id"])
                if all(self._asked(one) >= asked for one in siblings if one["position"] > standing):
                    standing.honoured = asked
        return observed

    def _asked(self, policy: Resource) -> int:
        mark = self.marks(policy).get(_ASKED, "")
        return int(mark) if mark.isdecimal() else 0

    def place(self, values: Values) -> str:
        return f"policy {values.get('position', '')}"

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        current = (resource or {}).get("action")
        action = values.get("action", current)
        if action != current and action in _TARGETS and _TARGETS[action] not in values:
            raise InvalidInput(f"the action {action} requires {_TARGETS[action]}.")
        if "redirect_http_code" in values and action not in _TAKES_A_CODE:
            raise InvalidInput(f"redirect_http_code is for the actions {' and '.join(_TAKES_A_CODE)}, not {action}.")
        return super().complete(cloud, values, resource)

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        """The action and its target are given, and the other targets follow from those."""
        usual = without(usual, "action", *_TARGETS.values())
        if resource["action"] not in _TAKES_A_CODE:
            return without(usual, "redirect_http_code")
        return usual | ({"redirect_http_code": 302} if "redirect_http_code" in usual else {})

    def interim_values(self, resource: Resource, changing: Collection[str]) -> dict[Target, Values]:
        """Its next pool may not exist yet. Disabling the policy would hand its requests to the default pool."""
        is_leaving = resource["redirect_pool_id"] and ("action" in changing or "redirect_pool" in changing)
        return {("lb_pool", resource["redirect_pool_id"]): {"action": "REJECT"}} if is_leaving else {}

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Loss]:
        if proposal.action is Action.UPDATE and "rules" in proposal.changing:
            kind = nested_kind(cloud, "lb_l7rule")
            dropped = _RULES.pair(proposal.values["rules"], kind.under(cloud, proposal.resource)).extra
            yield from (Found(kind, rule).loss(condition(rule)) for rule in dropped)

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept = without(self.export(cloud, replacement.resource), "rules")  # each is rebuilt by itself, with its tags
        if "action" in replacement.changing:
            kept = without(kept, *_TARGETS.values(), "redirect_http_code")
        return kept | replacement.values

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        is_past_the_end = values.get("position", 0) > len(values["listener"].resource.get("l7policies", ())) + 1
        return super().create(cloud, values, marks | {_ASKED: str(values["position"])} if is_past_the_end else marks)

    def update_body(self, resource: Resource, delta: Delta) -> dict[str, Any]:
        body = super().update_body(resource, delta)
        if "position" in body:
            asked = str(body["position"]) if body["position"] > delta.current["position"].last else None
            body["tags"] = with_mark(body.get("tags", resource["tags"]), _ASKED, asked)
        # A new target would otherwise reset the code to 302.
        if body.keys() & {"redirect_url", "redirect_prefix"} and resource.get("redirect_http_code"):
            body.setdefault("redirect_http_code", resource["redirect_http_code"])
        return body


class L7PolicyInfo(ChildQuery):
    name = "lb_l7policy_info"
    summary = "List layer 7 policies of listeners"
    kind, returned_as = "lb_l7policy", "l7policies"
    fields = (NAME_PATTERN, LOAD_BALANCER, narrowing("listener", "lb_listener"), FILTERS, ALL_PROJECTS)
