# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whether each change of a plan was approved, or finishes one that was."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from .approval import Approval, Approved
from .cloud import Cloud
from .contrast import overwritten, type_of
from .errors import joined, quoted
from .kind import Health, Kind
from .marks import SUCCEEDS
from .plan import STATUS, Action, Change, Difference, Plan
from .planning.composite import Composite
from .planning.inspection import PROVISIONAL
from .schema.containers import ListOf
from .traits import Resettable, Resumable

_NEW = (Action.CREATE.value, Action.REPLACE.value)
_FILE_CHANGED, _CLOUD_MOVED = "The file has changed", "The cloud has changed"


class Judge:
    def __init__(self, approval: Approval) -> None:
        self._approval = approval

    def objections(self, cloud: Cloud, plan: Plan, mark: str | None) -> list[str]:
        """One for each change that is not among the approved."""
        wholes = {position: change for change in plan.changes for position in change.parts}
        objections = []
        for position, change in enumerate(plan.changes):
            if change.action is Action.NONE and not change.parts and not change.is_claimed:
                continue
            now, whole = self._approval.described(cloud, plan, change), wholes.get(position)
            if change.is_claimed and not any(one.is_claimed for one in self._index.get((now.kind, now.id), ())):
                reason = "to claim it for this topology is not in the plan."
            elif isinstance(cloud.kinds[change.kind], Composite):
                reason = self._against_composite(now)
            elif change.action is Action.NONE or (whole and self._is_new_part(cloud, whole, change)):
                reason = ""
            else:
                reason = self._against(cloud, change, now, mark)
            objections += [f"{change}: {reason}"] if reason else []
        return objections

    def dropped(self, cloud: Cloud, plan: Plan) -> list[Approved]:
        """The approved changes that the file no longer asks for. Making fewer is allowed, but must not pass unseen."""
        entries = {(one.kind, self._approval.digest(one.inputs.entry)): one for one in plan.changes if one.inputs.entry}

        def is_dropped(approved: Approved) -> bool:
            change = entries.get((approved.kind, approved.entry))
            if change is None or change.action is not Action.NONE:
                return change is None
            return self._approval.described(cloud, plan, change).options != approved.options

        building = (one for one in self._approval.changes if one.entry and one.action in (*_NEW, Action.UPDATE.value))
        return list(filter(is_dropped, building))

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[Approved]]:
        index = defaultdict(list)
        for approved in self._approval.changes:
            for key in filter(None, {approved.id, approved.entry, f"name {approved.name}"}):
                index[approved.kind, key].append(approved)
        return index

    @cached_property
    def _losses(self) -> set[str]:
        return {loss for approved in self._approval.changes for loss in approved.losses}

    def _against_composite(self, now: Approved) -> str:
        approved = next(iter(self._index.get((now.kind, now.entry), ())), None)
        for kind, count in now.creates.items():
            if count > (allowed := approved.creates.get(kind, 0) if approved else 0):
                return f"it would create {count} of kind {kind}, and the plan has {allowed}."
        return _other_options(approved, now) or _other_uses(approved, now) if approved and now.creates else ""

    def _is_new_part(self, cloud: Cloud, whole: Change, part: Change) -> bool:
        """Its composite's check counts the creations. What the approved run made may be finished or cleared."""
        if not isinstance(cloud.kinds[whole.kind], Composite):
            return False
        if part.action is Action.CREATE:
            return True
        approved = self._index.get((whole.kind, self._approval.digest(whole.inputs.entry)), ())
        is_new = any(one.creates.get(part.kind) and self._approval.digest(part.id) not in one.parts for one in approved)
        return is_new and (part.action is Action.UPDATE or part.is_leftover)

    def _against(self, cloud: Cloud, change: Change, now: Approved, mark: str | None) -> str:
        keys = filter(None, (now.id, now.entry, f"name {now.name}"))
        candidates = list({id(one): one for key in keys for one in self._index.get((now.kind, key), ())}.values())
        if change.is_leftover and any(one.action in _NEW for one in candidates):
            return ""
        if change.action is Action.DELETE and now.id in self._losses:
            return ""
        same = [one for one in candidates if one.id == now.id and now.id and one.action in ("update", "replace")]
        # An audit approves a resource's change and its repairs apart, and `exact` makes them together.
        merged = [_merged(same)] if len(same) > 1 else []
        reasons = [_difference(cloud, change, approved, now, mark) for approved in (*merged, *candidates)]
        unplanned = f"to {change.verb} it is not in the plan{_fields_in_words(change)}."
        if now.id and any(one.action == now.action and one.id not in ("", now.id) for one in candidates):
            unplanned = f"the plan was to {change.verb} another resource of that name. {_CLOUD_MOVED}."
        return "" if "" in reasons else next(filter(None, reasons), unplanned)


def _merged(changes: Sequence[Approved]) -> Approved:
    after = {name: digest for one in reversed(changes) for name, digest in one.after.items()}
    overwrites = {name: [digest for one in changes for digest in one.overwrites.get(name, ())] for name in after}
    # Where both have a field, its value is the declared one with the omitted parts filled in.
    shared = [name for name in after if all(name in one.after for one in changes)]
    return replace(changes[0], after=after | dict.fromkeys(shared, ""), overwrites=overwrites)


def _fields_in_words(change: Change) -> str:
    if change.action not in (Action.UPDATE, Action.REPLACE):
        return ""
    return ": " + joined([one.in_words(name) for name, one in change.fields.items()], "; ")


def _other_options(approved: Approved, now: Approved) -> str:
    names = sorted(
        name for name in {*approved.options, *now.options} if approved.options.get(name) != now.options.get(name)
    )
    return f"{joined(names)} is not as in the plan. {_FILE_CHANGED}." if names and approved.entry and now.entry else ""


def _difference(cloud: Cloud, change: Change, approved: Approved, now: Approved, mark: str | None) -> str | None:
    """Why the change is not the approved one. Empty if it is, and None if the two are unrelated."""
    kind = cloud.kinds[change.kind]
    if now.id and approved.id == now.id:
        return _to_the_same_resource(kind, change, approved, now) or _other_uses(approved, now)
    is_other_entry = approved.entry and now.entry and approved.entry != now.entry
    if approved.action not in _NEW or change.action is Action.DELETE or is_other_entry:
        return None
    # The same options can come to other values, as with a file's content or the smallest flavor that fits.
    # A list that a kind derives is another for a resource that exists than for a new one.
    derived = (name for name in now.after.keys() - now.options.keys() if not isinstance(type_of(kind, name), ListOf))
    comparable = now.after if approved.action == now.action else derived
    reason = "" if change.action is Action.CREATE else _beyond_finishing(kind, change, approved, mark)
    reason = reason or _other_options(approved, now) or _other_uses(approved, now)
    is_rebuilt = change.action is Action.CREATE and approved.action != now.action
    return reason or ("" if is_rebuilt else _other_values(approved, now, comparable))


def _to_the_same_resource(kind: Kind[Any], change: Change, approved: Approved, now: Approved) -> str:
    if approved.is_stray and change.action in (Action.UPDATE, Action.DELETE):
        return ""
    is_milder = change.action is Action.UPDATE and approved.action == Action.REPLACE.value
    if approved.action != now.action and not is_milder:
        return f"the plan was to {approved.action} it, and not to {change.verb} it{_fields_in_words(change)}."
    rests_on_options = change.action is Action.REPLACE or "" in approved.after.values()
    options = _other_options(approved, now) if rests_on_options else ""
    return options or _other_fields(kind, change, approved, now) or _other_losses(change, approved, now)


def _other_values(approved: Approved, now: Approved, names: Iterable[str]) -> str:
    names = sorted(
        name for name in names if now.after[name] and approved.after.get(name) not in (None, "", now.after[name])
    )
    return f"{joined(names)} is not as in the plan." if names else ""


def _other_uses(approved: Approved, now: Approved) -> str:
    is_other = any(now.uses.get(name, used) != used for name, used in approved.uses.items())
    return f"a name in its options now means another resource than in the plan. {_CLOUD_MOVED}." if is_other else ""


def _beyond_finishing(kind: Kind[Any], change: Change, approved: Approved, mark: str | None) -> str:
    """A run may finish a resource that the approved creation made, and try again where that has failed."""
    resource = change.inputs.resource or {}
    if not kind.mark_store and isinstance(kind, Resettable):  # such as the quota that a new project comes with
        return ""
    is_own = change.owner == mark if kind.mark_store else change.is_recorded
    if not is_own and not (approved.id and (SUCCEEDS in kind.marks(resource) or not kind.mark_store)):
        return f"the plan was to {approved.action} it, but someone else has made {change.id} since. {_CLOUD_MOVED}."
    is_empty = isinstance(kind, Resumable) and kind.is_unfinished(resource, change.inputs.declared)
    has_failed = kind.health(resource) is Health.FAILED and not any(loss.holds_data for loss in change.losses)
    if change.action is Action.REPLACE and not (is_empty or has_failed):
        return f"the plan was to {approved.action} it, and not to replace {change.id}{_fields_in_words(change)}."
    for name, sides in change.fields.items() if change.action is Action.UPDATE else ():
        if not _may_be_as_born(kind, name, sides):
            return f"{name} is now {quoted(sides.before)}, which the plan did not show. {_CLOUD_MOVED}."
    return ""


def _may_be_as_born(kind: Kind[Any], name: str, sides: Difference) -> bool:
    """Whether an interrupted creation can explain the difference."""
    field = kind.field.get(name)
    if field is None or not field.option:
        return True
    return sides.before == field.usual or all(map(field.is_stock, overwritten(kind, name, sides)))


def _other_fields(kind: Kind[Any], change: Change, approved: Approved, now: Approved) -> str:
    for name, digest in now.after.items():
        found, wanted = map(quoted, change.fields[name])
        # Such a difference is the change's own doing, as a resize that is yet to be confirmed is.
        is_passing = name in approved.disturbs or (name not in approved.after and _is_bookkeeping(kind, name, change))
        if name not in approved.after and not is_passing:
            return f"{change.fields[name].in_words(name)}, which is not in the plan."
        if approved.after.get(name) not in (None, "", digest):
            return f"{name} should be {wanted}, and the plan has another value. {_FILE_CHANGED}."
        if not is_passing and not set(now.overwrites.get(name, ())) <= set(approved.overwrites.get(name, ())):
            return f"{name} is now {found}, which the plan did not show. {_CLOUD_MOVED}."
    return ""


def _is_bookkeeping(kind: Kind[Any], name: str, change: Change) -> bool:
    field = kind.field.get(name)
    if field is None:
        return name == PROVISIONAL or (name == STATUS and change.action is Action.UPDATE)
    return field.is_progress


def _other_losses(change: Change, approved: Approved, now: Approved) -> str:
    losses = zip({loss.id: loss for loss in change.losses}.values(), now.losses.items(), strict=True)
    more = [str(loss) for loss, (digest, members) in losses if members > approved.losses.get(digest, -1)]
    return f"it would take along {joined(more)}, which the plan did not show. {_CLOUD_MOVED}." if more else ""
