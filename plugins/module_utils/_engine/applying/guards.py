# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks just before a write that it would do no more than the plan shows, as the cloud may have moved since."""

from __future__ import annotations

from typing import Any

from ..cloud import Cloud
from ..errors import Blocked, joined, quoted
from ..kind import Kind, Proposal
from ..marks import HEIR, OWNER, PROTECT
from ..plan import Action, Change, Loss, Plan, SideEffect
from ..planning.survey import Found, dependants
from ..schema.facets import Delta
from ..schema.values import Resource, Values
from ..waiting import settled

_RUN_AGAIN = "It was left as it is. Run again to plan anew."


def check_deletion(cloud: Cloud, plan: Plan, change: Change, latest: Resource) -> None:
    kind, inputs = cloud.kinds[change.kind], change.inputs
    replaced = inputs.resource if change.action is Action.REPLACE else None
    proposal = Proposal(Action.DELETE, dict(inputs.values), latest, change.fields.keys(), replaced)
    check_owner(kind, change, latest)
    if kind.marks(latest).get(HEIR) not in (None, kind.marks(inputs.resource or {}).get(HEIR)):
        raise Blocked(f"since the plan was made, another topology has come to list it. {_RUN_AGAIN}")
    if PROTECT in kind.marks(latest) and PROTECT not in kind.marks(inputs.resource or {}):
        raise Blocked(f"since the plan was made, it has been protected. {_RUN_AGAIN}")
    if inputs.predecessor and not _stays(cloud, kind, inputs.predecessor):
        raise Blocked(f"since the plan was made, it has taken the place of the one that it replaces. {_RUN_AGAIN}")
    if blockers := list(dict.fromkeys(blocker.message for blocker in kind.blockers(cloud, proposal))):
        raise Blocked(joined(blockers, " "))
    _check_effects(cloud, plan, change, proposal)
    found = list(dependants(cloud, Found(kind, latest)))
    added = [one for one in found if one.target not in plan.removed]
    if added:
        names = joined([f"{one.kind.name} {quoted(one.label(cloud))} ({one.resource['id']})" for one in added])
        raise Blocked(f"since the plan was made, it has gained {names}, which would go with it. {_RUN_AGAIN}")
    for one in (one for one in found if PROTECT in one.kind.marks(one.resource) and not inputs.predecessor):
        _check_protection(change, one.loss(one.label(cloud)))


def _stays(cloud: Cloud, kind: Kind[Any], resource: Resource) -> bool:
    latest = kind.refresh(cloud, resource)
    return bool(latest and settled(cloud, kind, latest))


def _check_protection(change: Change, loss: Loss) -> None:
    if loss.is_protected and not any(one.is_protected and one.target == loss.target for one in change.losses):
        raise Blocked(f"it would take along {loss}, which has been protected since the plan was made. {_RUN_AGAIN}")


def check_update(cloud: Cloud, plan: Plan, change: Change, latest: Resource, values: Values) -> None:
    check_owner(cloud.kinds[change.kind], change, latest)
    if change.action is Action.UPDATE:
        _check_effects(cloud, plan, change, Proposal(Action.UPDATE, values, latest, change.fields.keys()))


def check_delta(cloud: Cloud, change: Change, delta: Delta) -> None:
    """Writing an exact list or mapping must not remove what was added to it after the plan."""
    observed = change.inputs.observed
    for name in delta.changed.keys() & observed.keys() if change.action is Action.UPDATE else ():
        field, wanted = cloud.kinds[change.kind].field[name], delta.changed[name]
        planned = field.type.removed(wanted, observed[name])
        if any(item not in planned for item in field.type.removed(wanted, delta.current[name])):
            raise Blocked(f"since the plan was made, {name} has gained something that this would remove. {_RUN_AGAIN}")


def check_owner(kind: Kind[Any], change: Change, latest: Resource) -> None:
    owner = kind.marks(latest).get(OWNER)
    if change.id == latest["id"] and owner not in (change.owner, change.new_marks.get(OWNER, change.owner)):
        whose = f"topology {quoted(owner)}" if owner else "no topology"
        raise Blocked(f"since the plan was made, it has come to belong to {whose}. {_RUN_AGAIN}")


def _check_effects(cloud: Cloud, plan: Plan, change: Change, proposal: Proposal) -> None:
    for effect in cloud.kinds[change.kind].effects(cloud, proposal):
        if isinstance(effect, Loss) and effect.target not in plan.removed:
            raise Blocked(f"it would now take along {effect}, which the plan did not show. {_RUN_AGAIN}")
        if isinstance(effect, Loss) and (added := _unplanned_members(change, effect)):
            raise Blocked(f"it would now take along {effect}, of which the plan did not show {added}. {_RUN_AGAIN}")
        if isinstance(effect, Loss):
            _check_protection(change, effect)
        if isinstance(effect, SideEffect) and effect.text not in change.side_effects:
            raise Blocked(f"it would now have an effect that the plan did not show: {effect.text} {_RUN_AGAIN}")


def _unplanned_members(change: Change, loss: Loss) -> int:
    return len(loss.members.difference(*(one.members for one in change.losses if one.target == loss.target)))
