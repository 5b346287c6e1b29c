# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Ownership of the kinds that cannot carry a mark, which rests on the topology's records."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple, cast

from ..board import Reading
from ..cloud import Cloud
from ..kind import Kind, Tenancy
from ..marks import HEIR, KEY, OWNER
from ..plan import Action
from ..records import Made, made_by, made_by_others
from ..schema.references import Link, OnDelete
from ..traits import Superseding, WithCandidates
from .composite import Composite
from .graph import reliances
from .identity import has_key
from .item import Goal, Item
from .ownership import kept_namesakes, spare
from .scopes import other_scopes, scopes_to_search, takes_scope
from .survey import Coverage, Found, inventory, marked_kinds, unchecked_if_refused
from .unlisted import deletion, with_resources


class Records(NamedTuple):
    during: set[Made]  # what the topology has on record while the run lasts
    spent: set[Made]  # those that are of no more use after it
    are_new: bool  # whether the board has to change before the run, so that it holds the former


def plan_records(cloud: Cloud, goal: Goal, items: list[Item], reading: Reading | None) -> Records:
    """Say which items are the topology's, spare the others in a destroy, and add those to prune to `items`."""
    if not goal.mark:
        return Records(set(), set(), are_new=False)
    recording = _Recording(cloud.as_found(), goal, items, reading)
    for item in [item for item in items if _needs_record(item)]:
        recording.consider(item)
    if goal.prune:
        items += recording.pruned()
    return recording.records()


def unlisted_records(cloud: Cloud, goal: Goal, items: Sequence[Item], reading: Reading | None) -> list[Item]:
    """What a prune would delete on the strength of the topology's records."""
    return _Recording(cloud.as_found(), goal, items, reading).pruned()


def _needs_record(item: Item) -> bool:
    kind = item.kind
    is_real = kind.is_entry and not isinstance(kind, Composite) and item.declared
    return is_real and not kind.mark_store and item.reset is None and bool(item.resource or item.draft)


class _Recording:
    def __init__(self, cloud: Cloud, goal: Goal, items: Sequence[Item], reading: Reading | None) -> None:
        self._cloud, self._goal, self._items, self._reading = cloud, goal, items, reading
        self._mark = goal.mark or ""
        self._own, self._others = made_by(reading, self._mark), made_by_others(reading, self._mark)
        self._made_by = cache(partial(made_by, reading))
        scopes = other_scopes(cloud, (item.scope for item in items if item.declaration.present and reading))
        self._wanted: set[Made] = set(map(Made.of_scope, scopes))
        self._spent: set[Made] = set(self._own) if goal.destroy and not goal.only else set()
        self._by_target = {item.target: item for item in items}
        self._given_up = self._own.intersection(self._on_kept_namesakes())
        self._own = self._own - self._given_up

    def _on_kept_namesakes(self) -> Iterator[Made]:
        """What entries have made on a parent that makes way and is kept, such as the members of a rotated image.

        The topology lets go of those with their parent. One whose entry is gone stays on record, for a prune.
        """
        kept = {item.target: namesakes for item in self._items if (namesakes := kept_namesakes(item))}
        for item in (item for item in self._items if kept and _needs_record(item) and item.declaration.present):
            cloud, identity = self._cloud.within(item.scope), item.kind.identity(item.values)
            for field, ref, target in reliances(item, identity):
                for old in (
                    one for name, key in kept.get(target, ()) for one in cloud.kinds[name].lookup(cloud, key, {})
                ):
                    for row in item.kind.find(cloud, identity | {field.name: ref.link(old)}):
                        yield Made.of(self._cloud, item.kind.name, row["id"])

    def consider(self, item: Item) -> None:
        declaration, name = item.declaration, item.kind.name
        made = partial(Made.of, self._cloud, name)
        by_key, by_id = made(declaration.key_digest), item.resource and made(item.resource["id"])
        has_own_parent = self._has_own_parent(item)
        is_own = not by_id or has_own_parent or by_id in self._own or by_key in self._own
        if by_id and not is_own and self._acquires(item, by_id):
            is_own, item.is_claimed = True, bool(self._reading)
        # A presumption matches no id, so it lets destroy take the listed resource, and never lets prune take it.
        presumed = made(f"presumed {(item.resource or {}).get('id')}")
        is_presumed = not is_own and (presumed in self._own or self._is_presumed_own(item, by_id))
        self._spent |= {by_key, *([by_id, presumed] if by_id and item.removes else [])}
        if is_presumed and declaration.present and self._reading and not item.draft:
            self._wanted.add(presumed)
        elif is_presumed:
            is_own = True
        if declaration.present:
            item.is_recorded = bool(is_own and self._reading)
            if item.is_recorded and not (item.draft and (has_own_parent or item.is_postponed)):
                self._wanted.add(by_id if by_id and not item.draft else by_key)
        elif self._goal.destroy and not declaration.is_explicit and (not is_own or by_id in self._others):
            if not any(parent.removes for parent in self._parents(item)):
                reason = "another topology lists it too" if is_own else "this topology has no record that it made it"
                self._cloud.warn(f"{item} stays, as {reason}. To delete it, give its entry `state: absent`.")
            spare(item)

    def _parents(self, item: Item) -> list[Item]:
        links = reliances(item, item.values)
        found = (self._by_target.get(one.target) for one in links if one.ref.on_delete is OnDelete.PARENT)
        return [parent for parent in found if parent]

    def _has_own_parent(self, item: Item) -> bool:
        """A listed rule in the topology's own group is the topology's, whoever added it."""
        for parent in (parent for parent in self._parents(item) if parent.kind.mark_store):
            marks = parent.marks if parent.draft else parent.kind.marks(parent.resource or {}) | parent.new_marks
            if self._mark in (marks.get(OWNER), marks.get(HEIR)):
                return True
        return False

    def _acquires(self, item: Item, record: Made) -> bool:
        declaration = item.declaration
        was_the_givers = declaration.marked_by is not None and record in self._made_by(declaration.marked_by)
        return declaration.present and (bool(declaration.adopt) or was_the_givers)

    def _is_presumed_own(self, item: Item, record: object) -> bool:
        is_separate = item.kind.tenancy is not Tenancy.CLOUD and not any(
            ref.cascades for f, ref in item.kind.single_refs
        )
        return (
            is_separate and self._predates_records and record not in self._others and not self._is_used_by_others(item)
        )

    @cached_property
    def _predates_records(self) -> bool:
        """Whether a release that kept no records built this stack, which then most likely made its keypairs too."""
        marks = [item.kind.marks(item.resource) for item in self._items if item.resource and has_key(item)]
        owned = [one for one in marks if one.get(OWNER) == self._mark]
        return bool(owned) and not self._own and not any(KEY in one for one in owned)

    def _is_used_by_others(self, item: Item) -> bool:
        users = (kind for kind in marked_kinds(self._cloud) if item.kind.name in kind.referred_kinds)
        for found in (found for found in inventory(self._cloud, users) if found.owner != self._mark):
            names = [field.name for field, ref in found.kind.single_refs if ref.kind == item.kind.name]
            if any(link.target == item.found for ref, link in found.links(self._cloud, names)):
                return True
        return False

    def pruned(self) -> list[Item]:
        cloud, pruned = self._cloud, []
        planned = {item.found for item in self._items}
        covered = Coverage(cloud, with_resources(self._items), enclosed=False)
        removed = {item.found for item in self._items if item.removes}
        # A kind whose records all belong to entries needs no listing, which for some takes a request a user.
        unexplained = self._own - {Made.of(cloud, *target) for target in planned if target}
        scopes = scopes_to_search(cloud, self._mark, self._items, self._reading)
        # What the user may not look for stays on record, for one who may.
        hidden = {one for one in self._own if one.scope_kind in cloud.refused_kinds}
        if not self._goal.only:
            self._spent = (self._spent | ({one for one in self._own if one.scope_kind} - self._wanted)) - hidden
        for kind in (cloud.kinds[name] for name in sorted({one.kind for one in unexplained}) if name in cloud.kinds):
            recorded = None
            with unchecked_if_refused(cloud, kind):
                recorded = self._candidates(kind, scopes)
            if recorded is None or (hidden and takes_scope(kind)):
                self._spent -= {one for one in self._own if one.kind == kind.name}
                continue
            for record in self._own.intersection(recorded):
                view, found = recorded[record]
                if found.target not in planned and (not self._goal.only or self._goal.only.picks(view, found)):
                    self._spent.add(record)
                    parents = found.links(
                        view, [f.name for f, ref in kind.single_refs if ref.on_delete is OnDelete.PARENT]
                    )
                    goes_anyway = any(link.target in removed for ref, link in parents)
                    if not goes_anyway and record not in self._others and found not in covered:
                        pruned.append(deletion(view, found))
            if isinstance(kind, WithCandidates) and not self._goal.only:
                # The records of what was deleted by other means.
                self._spent |= {
                    one for one in self._own if one.kind == kind.name and one not in recorded
                } - self._wanted
        accounted = planned | {item.found for item in pruned}
        return pruned + [deletion(cloud, found) for found in self._superseded() if found.target not in accounted]

    def _candidates(self, kind: Kind[Any], scopes: Sequence[Link]) -> dict[Made, tuple[Cloud, Found]]:
        """What the kind's records may stand for, each with a view of its project."""
        views = [self._cloud.within(scope) for scope in (*(scopes if takes_scope(kind) else ()), None)]
        return {
            Made.of(view, kind.name, row["id"]): (view, Found(kind, row))
            for view in views
            for row in (kind.candidates(view) if isinstance(kind, WithCandidates) else ())
        }

    def _superseded(self) -> list[Found]:
        """Without records, a rule of the topology's own group that a new entry narrows is taken for its own."""
        new = [item for item in self._items if item.action is Action.CREATE and isinstance(item.kind, Superseding)]
        if not new or self._goal.only or (self._reading and not self._predates_records):
            return []
        found = {
            row["id"]: Found(item.kind, row)
            for item in filter(self._has_own_parent, new)
            for row in cast(Superseding[Any], item.kind).superseded(self._cloud, item.values)
        }
        return [one for one in found.values() if Made.of(self._cloud, *one.target) not in self._others]

    def records(self) -> Records:
        are_new = bool(self._given_up) or not self._wanted <= self._own
        return Records(self._own | self._wanted, self._spent, are_new)
