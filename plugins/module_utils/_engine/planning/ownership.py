# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Decides whose each resource is, and so what a topology's destroy or prune may delete.

A topology deletes what it made. What another topology lists with `marked_by` is handed over to that one instead.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from ..cloud import Cloud
from ..marks import CLUSTER, DRAIN, HEIR, KEY, LOGIN, OWNER, PINNED, PROTECT, TEMPLATE, Marks, mark_value
from ..plan import Action, Blocker, Difference
from ..schema.references import Link, Target
from ..traits import Enclosing, Resumable, Selecting, Serving
from ..waiting import status_of
from .asked import backfill
from .baseline import baseline_marks
from .identity import has_key
from .item import Goal, Item, Stage
from .scopes import is_elsewhere, login_mark
from .survey import Found, unaccounted
from .unlisted import deletion, unlisted, with_resources

# What each project holds, with None for that of the credentials.
Held: TypeAlias = "Mapping[Link | None, Sequence[Found]]"


def plan_marks(cloud: Cloud, item: Item) -> None:
    """The marks that a declared resource gains or loses while it stays."""
    kind, declaration, resource = item.kind, item.declaration, item.resource
    if not (kind.mark_store and resource and declaration.present) or item.draft:
        return
    marks, mark = kind.marks(resource), item.owner and mark_value(item.owner)
    wanted: dict[str, str | None] = dict(item.required_marks)
    if declaration.protect is not None and declaration.protect != (PROTECT in marks):
        item.differences["protect"] = Difference(not declaration.protect, declaration.protect)
        wanted[PROTECT] = "true" if declaration.protect else None
    if mark and declaration.adopt and marks.get(OWNER) != mark:
        item.differences["owner"] = Difference(marks.get(OWNER), mark)
        wanted |= _passing_to(marks | item.marks, mark)
    if not kind.mark_store.can_write(resource):
        message = f"its marks cannot change while it is {status_of(resource)}."
        item.blockers += [Blocker(message)] if wanted else []
        item.new_marks = {}
        return
    if mark and wanted.get(OWNER, marks.get(OWNER)) == mark:
        wanted |= item.new_marks | backfill(item, resource) | ({KEY: declaration.key_digest} if has_key(item) else {})
        wanted |= baseline_marks(cloud, kind, resource, declaration.values) | kind.mark_store.seal(resource)
        if is_elsewhere(cloud, item.scope) and (LOGIN not in marks or OWNER in wanted):
            wanted |= login_mark(cloud)
    elif mark and declaration.marked_by and marks.get(OWNER) == declaration.marked_by:
        # Of several topologies that list it, the first stays the heir for as long as it does.
        wanted |= {HEIR: mark, PINNED: item.marks.get(PINNED)} if marks.get(HEIR, mark) == mark else {}
    item.new_marks = {name: value for name, value in wanted.items() if marks.get(name) != value}
    item.is_claimed = bool(item.new_marks.get(HEIR))


def _passing_to(marks: Marks, heir: str) -> dict[str, str | None]:
    """The changes of marks that make a resource another topology's."""
    changes: dict[str, str | None] = {OWNER: heir, HEIR: None, KEY: None, PINNED: None}
    # By default, a pool's machine is in the cluster of its topology.
    if OWNER in marks and marks.get(CLUSTER) == marks[OWNER] and PINNED not in marks:
        changes |= {CLUSTER: heir, TEMPLATE: None}
    return changes


def _remarking(cloud: Cloud, found: Found, changes: Mapping[str, str | None]) -> Item:
    item, marks = unlisted(cloud, found), found.kind.marks(found.resource)
    item.declaration = replace(item.declaration, present=True)
    item.new_marks = {name: value for name, value in changes.items() if marks.get(name) != value}
    if OWNER in changes:
        item.action, item.differences = Action.UPDATE, {"owner": Difference(found.owner, changes[OWNER])}
    return item


def plan_ownership(cloud: Cloud, goal: Goal, items: Sequence[Item], held: Held) -> list[Item]:
    """Spare what is not the topology's to delete, and prune. Returns the items that this adds to the plan."""
    if not goal.mark:
        return []
    cloud = cloud.as_found()
    added: list[Item] = []
    for item in (item for item in items if item.resource and item.kind.mark_store):
        found = Found(item.kind, item.resource or {})
        if item.declaration.marked_by == found.owner != goal.mark and item.declaration.present and not item.draft:
            added += _heirs_of_enclosed(cloud.within(item.scope), item, found, goal.mark)
        elif _is_implied_deletion(goal, item) and (changes := _instead_of_deleting(found, goal.mark)) is not None:
            spare(item)
            added.append(_remarking(cloud.within(item.scope), found, changes))
    if only := goal.only:
        held = {scope: [one for one in held[scope] if only.picks(cloud.within(scope), one)] for scope in held}
    pruning = list(pruned(cloud, goal.mark, [*items, *added], held)) if goal.prune else []
    _drain_first(cloud, pruning)
    return added + pruning


def _drain_first(cloud: Cloud, pruning: Sequence[Item]) -> None:
    """A machine pool that is no longer listed cannot order its own parts, and its machines may still get traffic."""
    doomed = {item.found: item for item in pruning if item.action is Action.DELETE}
    for kind in {item.kind for item in doomed.values()}:
        if isinstance(kind, Serving):
            resources = [item.resource or {} for item in doomed.values() if item.kind is kind]
            for resource_id, backer in kind.backers(cloud, resources).items():
                if backer in doomed:
                    doomed[kind.name, resource_id].drain_time = _drain_time(doomed[backer], kind.usual_drain_time)
                    doomed[backer].needs.append(Stage([doomed[kind.name, resource_id]]))


def _drain_time(machine: Item, usual: int) -> int:
    seconds = machine.kind.marks(machine.resource or {}).get(DRAIN, "")
    return int(seconds) if seconds.isdecimal() else usual


def _is_implied_deletion(goal: Goal, item: Item) -> bool:
    return goal.destroy and item.action is Action.DELETE and not item.declaration.is_explicit and not item.is_leftover


def spare(item: Item) -> None:
    """Take a listed resource out of a destroy."""
    item.action, item.resource, item.reset = Action.NONE, None, None
    item.differences = {}


def _instead_of_deleting(found: Found, mark: str) -> dict[str, str | None] | None:
    """The changes of marks by which a topology lets go of a resource that another one has or wants."""
    marks = found.kind.marks(found.resource)
    if found.owner not in (None, mark):
        return {HEIR: None} if marks.get(HEIR) == mark else {}
    return _passing_to(marks, marks[HEIR]) if found.owner and HEIR in marks else None


def _heirs_of_enclosed(cloud: Cloud, item: Item, found: Found, mark: str) -> Iterator[Item]:
    """A server's floating IP and boot volume must be handed over with it."""
    targets = item.kind.encloses(cloud, found.resource, item.values) if isinstance(item.kind, Enclosing) else ()
    for kind, resource_id in ((cloud.kinds[name], resource_id) for name, resource_id in targets):
        resources = kind.lookup(cloud, resource_id, {}) if kind.mark_store else ()
        for enclosed in (Found(kind, resource) for resource in resources):
            if enclosed.owner == found.owner and HEIR not in kind.marks(enclosed.resource):
                yield _remarking(cloud, enclosed, {HEIR: mark})


def kept_namesakes(item: Item) -> list[Target]:
    """Those that make way for an entry's new resource. The kind takes the topology's marks off them."""
    keeps = isinstance(item.kind, Selecting) and item.declaration.present and item.kind.keeps_namesakes(item.values)
    return [(item.kind.name, resource_id) for resource_id in item.namesakes] if keeps else []


def _taken_up(cloud: Cloud, item: Item) -> list[Target]:
    if not (item.draft and isinstance(item.kind, Resumable)):
        return []
    return [(item.kind.name, one["id"]) for one in item.kind.takes_up(cloud.within(item.scope), item.values)]


def pruned(cloud: Cloud, mark: str, items: Sequence[Item], held: Held) -> Iterator[Item]:
    """What a prune does to the marked resources among those that the projects hold."""
    planned = {target for item in items for target in (item.found, *kept_namesakes(item), *_taken_up(cloud, item))}
    # A machine that a roll deletes later still accounts for its floating IP.
    lasting = with_resources(item for item in items if (item.declaration.present and item.declared) or item.needs)
    ours = {one.target: (one, scope) for scope in held for one in held[scope] if _is_ours(cloud, one, mark, scope)}
    for found in unaccounted(cloud, (one for one, scope in ours.values()), lasting):
        if found.target not in planned:
            view, changes = cloud.within(ours[found.target][1]), _instead_of_deleting(found, mark)
            yield deletion(view, found) if changes is None else _remarking(view, found, changes)


def _is_ours(cloud: Cloud, found: Found, mark: str, scope: Link | None) -> bool:
    """Whether the topology owns it or is its heir. In another project, a topology of the same name may be meant."""
    marks = found.kind.marks(found.resource)
    return mark in (marks.get(OWNER), marks.get(HEIR)) and (not scope or login_mark(cloud).items() <= marks.items())
