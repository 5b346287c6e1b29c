# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Observes one declared resource and decides what to do about it."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..board import Reading
from ..cloud import Cloud
from ..errors import Duplicate, Failure, InvalidInput, Timeout, Unresolved, joined, quoted
from ..journal import journal_key, journal_keys, read_journal
from ..kind import Health, Kind
from ..marks import KEY, OWNER, mark_value
from ..plan import STATUS, Action, Blocker, Difference, SideEffect
from ..schema.declaration import Declaration
from ..schema.fields import Field, Role
from ..schema.pending import has_pending, is_pending
from ..schema.references import Link, OnDelete, Ref
from ..schema.values import Resource, Values, without
from ..traits import Resettable, Resumable, Succeeding
from ..waiting import failure_message, is_recoverable, settled, status_of
from .asked import unreadable_differences, without_met_requests
from .composite import Composite
from .creation import begin_replacement, creation_defaults, inherit, plan_creation
from .differences import (
    AS_BUILT,
    add_differences,
    add_unchecked,
    compared_names,
    early_names,
    plan_deletion,
    without_incomparable,
    without_lost_sources,
)
from .identity import Identities, has_key
from .item import Goal, Item, cannot_change
from .ownership import plan_marks
from .resolver import Resolver
from .resumption import resume

_UNFINISHED_TIMEOUT = 30  # seconds in which the cloud may notice an interruption, or another run may finish the job
PROVISIONAL = "marks"  # the name under which a resource with provisional marks differs


class Inspector:
    """Holds what the inspections of one plan share."""

    def __init__(self, cloud: Cloud, goal: Goal, board: Reading | None) -> None:
        self._cloud, self._goal, self._board = cloud, goal, board
        self._journaled = journal_keys(board)
        self._strict = Resolver()
        lone_check = goal.check_mode and goal.owner is None
        self._resolver = Resolver(
            missing="The plan assumes that an earlier task creates it." if lone_check else "",
            declared=[(one.kind.name, one.label) for one in goal.declarations if one.present],
        )
        self._resolver.twins = self._strict.twins
        self._replaced: dict[str, Resource] = {}  # the id of a draft to the resource that it replaces
        self._drafts: dict[str, Resource] = {}  # and the other way round
        self._successors: set[str] = set()  # the replacements that an interrupted run has built
        self._twin_ids = {declaration.twin_id for declaration in goal.declarations}
        self._identities = Identities(goal)
        self._seen: dict[object, Item] = {}

    def inspect(self, item: Item) -> None:
        """Plan all but the late fields. Whatever the item refers to has been inspected before it."""
        if isinstance(item.kind, Composite):
            self._expand(item, item.kind)
        elif item.action is not Action.NONE:  # a composite has planned it
            self._check_owner(item)
        else:
            self._plan(item)
            self._note_names(item)

    def _expand(self, item: Item, kind: Composite[Any]) -> None:
        self._refuse_duplicate(item, (kind.name, repr(kind.identity(item.values))))
        item.parts = kind.expand(self._cloud, item, self)
        for part in item.parts:
            part.needs = [*part.needs, *item.needs]

    def compare(self, cloud: Cloud, kind: Kind[Any], resource: Resource, declared: Values) -> dict[str, Difference]:
        item = Item(Declaration(kind, declared), declared)
        self._observe(cloud, cloud, item, resource)
        with suppress(InvalidInput):  # values that this resource could not take still differ from it
            self._complete(cloud, cloud, item, resource)
        add_differences(cloud, item, kind.differing(item.values, item.observed))
        by_mark = unreadable_differences(kind, resource, declared)
        return item.differences | {field.name: AS_BUILT for field, differs in by_mark.items() if differs}

    def resolve(self, cloud: Cloud, kind: Kind[Any], values: Values) -> Values:
        return self._resolver.resolve(cloud, kind, values, values)

    def miss(self, cloud: Cloud, message: str) -> None:
        self._resolver.miss(cloud, message)

    def _note_names(self, item: Item) -> None:
        resource, scope = item.draft or item.resource, self._cloud.within(item.scope).scope
        if name := item.declaration.values.get("name"):
            self._strict.note_entry(item.kind.name, scope, name, resource)
            if item.declaration.present:
                self._resolver.note_entry(item.kind.name, scope, name, resource)
        if item.declaration.present and item.declaration.twin_id and resource:
            self._resolver.twins[item.kind.name, item.declaration.twin_id] = resource

    def _plan(self, item: Item) -> None:
        try:
            cloud = self._locate(item)
        except Unresolved:
            if item.declaration.present:
                raise
            return  # with its parent gone, it is gone too
        if not item.declaration.present:
            if item.resource:
                self._plan_absence(cloud, item, item.resource)
            return
        # First, as an old resource whose deletion has begun is then gone, and the journal stands in for it.
        reader = self._let_settle(cloud, item)
        is_journaled = item.declared and self._journaled and journal_key(item.declaration) in self._journaled
        if is_journaled and self._board and (inheritance := read_journal(self._board, journal_key(item.declaration))):
            resume(cloud, item, inheritance)
        if item.resource:
            self._plan_change(cloud, reader, item, item.resource)
        else:
            item.action, values = Action.CREATE, creation_defaults(item.kind) | item.values
            item.values = self._resolver.resolve(cloud, item.kind, values, early_names(item.kind))
            plan_creation(cloud, item)
            if former := item.declaration.renamed_from:
                item.side_effects.append(SideEffect(f"Nothing is called {quoted(former)}, so nothing is renamed."))

    def finish(self, item: Item) -> None:
        """Plan the late fields, now that every other item has been inspected."""
        if not item.declaration.present or isinstance(item.kind, Composite) or item.is_set_aside:
            return
        cloud, kind = self._cloud.within(item.scope), item.kind
        late = [field.name for field in kind.fields if field.late and field.name in item.values]
        item.values = self._resolver.resolve(cloud, kind, item.values, late, None if item.draft else item.observed)
        if item.action is Action.CREATE:
            add_differences(cloud, item, (f for f in kind.fields if f.name in item.values and _is_shown_as_new(f)))
        else:
            add_differences(cloud, item, (field for field in kind.differing(item.values, item.observed) if field.late))
        plan_marks(cloud, item)
        if item.differences and item.action is Action.NONE:
            item.action = Action.UPDATE

    def _locate(self, item: Item) -> Cloud:
        kind = item.kind
        resolver = self._resolver if item.declaration.present else self._strict
        for field in kind.fields:
            if field.role is Role.SCOPE and field.name in item.values:
                item.values = resolver.resolve(self._cloud, kind, item.values, [field.name])
                item.scope = item.values[field.name]
        cloud = self._cloud.within(item.scope)
        item.values = resolver.resolve(cloud, kind, item.values, kind.identity(item.values))
        identity = kind.identity(item.values)
        if not item.resource and not is_pending(item.scope):
            item.resource, item.leftovers = self._identities.match(cloud, item, kind.rewrite(identity, self._as_found))
            for leftover in item.leftovers:
                cloud.store.hide(kind.name, leftover["id"])
            if item.resource and item.leftovers and isinstance(kind, Succeeding):
                self._successors.add(item.resource["id"])
        self._refuse_duplicate(item, item.found or (kind.name, item.scope, item.declaration.twin_id, repr(identity)))
        self._check_owner(item)
        self._check_twins(cloud, item, identity)
        return cloud

    def _as_found(self, ref: Ref, link: Link, siblings: Mapping[str, Any]) -> Link:
        """A child of a resource that will be replaced must be looked for under the old one."""
        return ref.link(self._replaced[link.id]) if link.id in self._replaced else link

    def _as_planned(self, ref: Ref, link: Link, siblings: Mapping[str, Any]) -> Link:
        return ref.link(self._drafts[link.id]) if isinstance(link, Link) and link.id in self._drafts else link

    def _refuse_duplicate(self, item: Item, key: object) -> None:
        other = self._seen.setdefault(key, item)
        if other is not item:
            raise Duplicate(f"is a duplicate of {other}. Declare each resource once.")

    @staticmethod
    def _check_owner(item: Item) -> None:
        owner = item.kind.marks(item.resource).get(OWNER) if item.resource else None
        if owner and item.owner and owner not in (mark_value(item.owner), item.declaration.marked_by):
            message = (
                f"belongs to topology {quoted(owner)}. Refer to it without listing it, or give it another name. "
                f"To manage it from here too, add `marked_by: {quoted(owner)}`."
            )
            item.blockers.append(Blocker(message))

    def _check_twins(self, cloud: Cloud, item: Item, identity: Values) -> None:
        """Without a mark only the id tells twins apart, so each run in another project would add more of them."""
        if item.resource or not item.declaration.twin_id or item.kind.mark_store or has_pending(identity):
            return
        if others := [
            one["id"] for one in item.kind.find(cloud.as_found(), identity) if one["id"] not in self._twin_ids
        ]:
            raise Failure(f"this kind carries no marks, so its twin_id must be its id. It may be: {joined(others)}.")

    def _let_settle(self, cloud: Cloud, item: Item) -> Cloud:
        """Wait for work that an earlier run began. Returns a view that has no stale reads of the resource."""
        resource = item.resource
        if not resource or item.kind.health(resource) is not Health.BUSY or not item.declaration.wait:
            return cloud
        timeout, is_unfinished = item.declaration.timeout, _is_unfinished(item, resource)
        reader = cloud.view(timeout=min(timeout / 2, _UNFINISHED_TIMEOUT) if is_unfinished else timeout)
        try:
            item.resource = settled(reader, item.kind, resource)
        except Timeout:
            if not self._goal.check_mode and not is_unfinished:
                raise
            item.differences[STATUS] = Difference(status_of(resource), "ready")
        # Waiting is not reading, so it does not use up the time for that.
        cloud.deadline.restart()
        reader.deadline.restart()
        if item.resource is None:
            cloud.store.hide(item.kind.name, resource["id"])
        return reader

    def _plan_absence(self, cloud: Cloud, item: Item, resource: Resource) -> None:
        kind = item.kind
        item.reset = kind.reset_values(cloud, resource, item.values) if isinstance(kind, Resettable) else None
        if item.reset is None:
            plan_deletion(cloud, item, resource)
            return
        item.values, item.observed = item.values | item.reset, kind.describe(cloud, resource)
        add_differences(cloud, item, kind.differing(item.reset, item.observed))
        item.action = Action.DELETE if item.differences else Action.NONE

    def _plan_change(self, cloud: Cloud, reader: Cloud, item: Item, resource: Resource) -> None:
        kind, declared = item.kind, item.values
        is_stuck = STATUS in item.differences and _is_unfinished(item, resource)
        has_failed = is_stuck or kind.health(resource) is Health.FAILED
        if has_failed and is_recoverable(kind, resource):
            item.differences[STATUS], has_failed = Difference(status_of(resource), "ready"), False
        item.values = without(declared, *item.declaration.ignore_changes)
        self._observe(cloud, reader, item, resource)
        if not has_failed:
            self._complete(cloud, reader, item, resource)
        differing = [field for field in kind.differing(item.values, item.observed) if not field.late]
        add_differences(cloud, item, differing)
        causes = [f for f in differing if f.needs_replacement(item.values[f.name], item.observed[f.name])]
        renewed = ((f, ref) for f, ref, link in kind.references(item.values) if self._is_new(link))
        causes += [f for f, ref in renewed if f.role is Role.KEY or (ref.cascades and f.type is ref and f.compared)]
        by_mark = unreadable_differences(kind, resource, item.values)
        causes += [field for field, differs in by_mark.items() if differs]
        if not causes and not has_failed:
            add_unchecked(cloud, item, by_mark)
            _plan_renaming(cloud, item, resource)
            if kind.mark_store and kind.mark_store.is_provisional(resource):
                item.differences[PROVISIONAL] = Difference("provisional", "final")
            return
        add_differences(cloud, item, causes)
        item.differences |= {field.name: AS_BUILT for field, differs in by_mark.items() if differs}
        # Allowing a parent to be replaced allows it for whatever cannot outlive that parent.
        reasons = {f.name: item.differences[f.name] for f in causes if not self._follows_replacement(item, f)}
        if has_failed:
            reasons[STATUS] = item.differences[STATUS] = Difference(status_of(resource), "ready")
        item.values, item.forcing = declared, [*(field.name for field in causes), *reasons]
        self._plan_replacement(cloud, item, resource)
        advice = [blocker.message for blocker in kind.blockers(cloud.as_found(), item.proposal(Action.REPLACE))]
        item.is_impossible = bool(advice)
        if advice or (reasons and not item.declaration.allow_replace and not _is_unfinished(item, resource)):
            advice = advice or ["Set `allow_replace: true` to delete and recreate it, which loses whatever it holds."]
            advice += [f"The {failure_message(reader, kind, resource)}"] if has_failed else []
            refusal = cannot_change(reasons or item.differences, " ".join(advice))
            item.blockers = [refusal, *(() if item.is_impossible else item.blockers)]

    def _observe(self, cloud: Cloud, reader: Cloud, item: Item, resource: Resource) -> None:
        kind = item.kind
        item.observed = kind.read(reader, resource, compared_names(kind, item.values))
        item.values = without_met_requests(cloud, item, resource)
        item.values = without_incomparable(cloud, item)
        values = without_lost_sources(cloud, item)
        item.values = self._resolver.resolve(cloud, kind, values, early_names(kind), item.observed)

    @staticmethod
    def _complete(cloud: Cloud, reader: Cloud, item: Item, resource: Resource) -> None:
        kind, given = item.kind, compared_names(item.kind, item.values)
        item.values = kind.complete(cloud, item.values, resource)
        item.observed |= kind.read(reader, resource, compared_names(kind, item.values) - given)

    def _is_new(self, link: object) -> bool:
        """Whether a link leads to the replacement of a resource."""
        return isinstance(link, Link) and link.id in self._replaced

    def _follows_replacement(self, item: Item, field: Field) -> bool:
        links = item.kind.references({field.name: item.values.get(field.name)})
        needed = (link for place, ref, link in links if isinstance(link, Link) and ref.on_delete is not OnDelete.KEEP)
        return any(self._is_new(link) or link.id in self._successors for link in needed)

    def _plan_replacement(self, cloud: Cloud, item: Item, resource: Resource) -> None:
        if item.values.get("name") == resource["id"] and resource.get("name"):
            item.values = item.values | {"name": resource["name"]}
        item.new_marks = {}
        begin_replacement(cloud, item, resource)
        item.values = self._resolver.resolve(cloud, item.kind, item.values, early_names(item.kind))
        inherit(cloud, item)
        # Later lookups find the draft under its parents, and one that it inherits may be replaced too.
        parents = [
            name for name in item.inherited if name in item.kind.field and item.kind.field[name].role is Role.KEY
        ]
        item.values = item.kind.rewrite(item.values, self._as_planned, parents)
        plan_creation(cloud, item)
        self._drafts[resource["id"]] = item.draft or {}
        self._replaced[(item.draft or {})["id"]] = resource


def _is_shown_as_new(field: Field) -> bool:
    """A key that a kind derives only to find the resource, such as the names of a quota's limits, is not."""
    return field.role is not Role.SETTING and (field.role is not Role.KEY or field.option or field.described)


def _is_unfinished(item: Item, resource: Resource) -> bool:
    return isinstance(item.kind, Resumable) and item.kind.is_unfinished(resource, item.declaration.values)


def _plan_renaming(cloud: Cloud, item: Item, resource: Resource) -> None:
    """A resource that was found by its key or a former name gets the declared one, and later lookups see that."""
    kind, name = item.kind, item.values.get("name")
    is_keyed = has_key(item) and kind.marks(resource).get(KEY) == item.declaration.key_digest
    if not (is_keyed or item.is_renamed) or name == resource["id"]:
        return
    field, source = kind.field["name"], kind.source(cloud, item.values)
    observed = kind.read(cloud, resource, ["name"])
    identity = kind.identity(item.values)
    if field.type.matches(name, observed["name"]) or any(
        one["id"] == resource["id"] for one in kind.find(cloud, identity)
    ):
        return
    item.observed |= observed
    add_differences(cloud, item, [field])
    if source:
        cloud.store.hide(kind.name, resource["id"])
        cloud.store.assume(source, resource | {field.api_name: name})
