# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Decides which resource in the cloud a declaration means.

A name can be changed by hand or be used twice, so a topology's resource also carries a digest of its entry's key.
"""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ..cloud import Cloud
from ..errors import joined, quoted
from ..kind import Kind
from ..marks import KEY, OWNER, SUCCEEDS, TRIAL, fingerprint, mark_value
from ..plan import Blocker
from ..schema.fields import Role
from ..schema.pending import has_pending, is_pending
from ..schema.references import Link
from ..schema.values import Resource, Values, without
from ..traits import Selecting, Succeeding
from .item import Goal, Item
from .resolver import created_at, namesakes, only


class Match(NamedTuple):
    resource: Resource | None
    leftovers: list[Resource]  # replacements that an interrupted run had begun beside it


def has_key(item: Item) -> bool:
    """Whether the item's resource carries its entry's key, if the topology owns it."""
    is_named = item.kind.is_renamable and bool(item.declaration.key.get("name"))
    return bool(item.owner and item.kind.mark_store and item.declaration.is_entry and is_named)


def succession_mark(replaced: Resource) -> str:
    return fingerprint(replaced["id"], digits=12)


class Identities:
    def __init__(self, goal: Goal) -> None:
        entries = goal.only.entries if goal.only else goal.declarations
        self._declared = {(one.kind, one.key_digest) for one in entries} if goal.owner else set()
        self._by_key: dict[Hashable, dict[tuple[str | None, str], list[Resource]]] = {}
        self._indexing: dict[Hashable, threading.Lock] = defaultdict(threading.Lock)

    def match(self, cloud: Cloud, item: Item, identity: Values) -> Match:
        found, former = self._found(cloud, item, identity), self._under_former_name(cloud, item, identity)
        candidates, leftovers = without_leftovers(item.kind, [*found, *(one for one in former if one not in found)])
        named, earlier = [one for one in candidates if one in found], [one for one in candidates if one not in found]
        mark = mark_value(item.owner or "")
        owned = [one for one in candidates if item.kind.marks(one).get(OWNER) == mark]
        if named and owned and all(one in earlier for one in owned) and item.declaration.present:
            message = f"it cannot be renamed from {quoted(item.declaration.renamed_from)}, as {named[0]['id']} has"
            item.blockers.append(Blocker(f"{message} the new name. Rename or delete that one first."))
        named = _selected(cloud, item, named)
        candidates = named or _selected(cloud, item, earlier)
        item.is_renamed = bool(candidates) and not named
        if len(candidates) > 1 and all(map(partial(_is_keyed, item), candidates)):
            return Match(_first_of_twins(cloud, item, candidates), leftovers)
        return Match(only(item.kind, item.declaration.label, candidates), leftovers)

    def _found(self, cloud: Cloud, item: Item, identity: Values) -> list[Resource]:
        found = namesakes(cloud, item.kind, identity, item.declaration.twin_id)
        found = [one for one in found if not is_pending(one["id"])]
        return self._by_marks(cloud, item, identity, found) if has_key(item) and not has_pending(identity) else found

    def _under_former_name(self, cloud: Cloud, item: Item, identity: Values) -> list[Resource]:
        former = item.declaration.former
        if not former or "name" not in identity:
            return []
        earlier = replace(item, declaration=former)
        found = self._found(cloud.as_found(), earlier, identity | {"name": former.values["name"]})
        # The option may have stayed in the file for long, and the name may be someone else's by now.
        mark = item.owner and mark_value(item.owner)
        return [one for one in found if item.declaration.present or (mark and item.kind.marks(one).get(OWNER) == mark)]

    def _by_marks(self, cloud: Cloud, item: Item, identity: Values, found: list[Resource]) -> list[Resource]:
        kind, mark = item.kind, mark_value(item.owner or "")
        keyed = [one for one in found if _is_keyed(item, one)]
        if not without_leftovers(kind, keyed)[0]:
            renamed = self._index(cloud.as_found(), kind).get((mark, item.declaration.key_digest), ())
            keyed = [one for one in renamed if _has_parents(cloud, kind, one, identity)]
        # A namesake that carries another entry's key is that entry's resource, renamed.
        marked = ((one, kind.marks(one)) for one in found if one not in keyed)
        others = [
            one for one, marks in marked if marks.get(OWNER) != mark or (kind, marks.get(KEY)) not in self._declared
        ]
        # The keyed ones may be leftovers of replacing a resource that has no key yet, and the other way round.
        settled, leftovers = without_leftovers(kind, [*keyed, *others])
        owners = (mark, item.declaration.marked_by or mark)
        owned = [one for one in settled if kind.marks(one).get(OWNER) in owners]
        return ([one for one in settled if one in keyed] or owned or settled) + leftovers

    def _index(self, cloud: Cloud, kind: Kind[Any]) -> dict[tuple[str | None, str], list[Resource]]:
        with self._indexing[place := (kind, cloud.scope)]:
            if place not in self._by_key:
                index = defaultdict(list)
                for resource in kind.everything(cloud):
                    if KEY in (marks := kind.marks(resource)):
                        index[marks.get(OWNER), marks[KEY]].append(resource)
                self._by_key[place] = index
        return self._by_key[place]


def _selected(cloud: Cloud, item: Item, found: list[Resource]) -> list[Resource]:
    """What a topology has made stays its entry's resource, and `allow_replace` asks for no namesake beside it."""
    kind, declaration = item.kind, item.declaration
    is_owned = item.owner and any(kind.marks(one).get(OWNER) == mark_value(item.owner) for one in found)
    if not isinstance(kind, Selecting) or not found or declaration.twin_id:
        return found
    values = without(declaration.values, *declaration.ignore_changes)
    keeps_namesakes = declaration.present and kind.keeps_namesakes(values)
    if is_owned and not keeps_namesakes:
        return found
    chosen = kind.select(cloud, found, values)
    if not chosen and declaration.present and declaration.allow_replace and not keeps_namesakes:
        return found
    item.namesakes |= frozenset(one["id"] for one in found if one not in chosen)
    for resource_id in item.namesakes if keeps_namesakes else ():  # they give up the name, so later lookups skip them
        cloud.store.hide(kind.name, resource_id)
    return chosen


def _is_keyed(item: Item, resource: Resource) -> bool:
    marks = item.kind.marks(resource)
    return has_key(item) and (marks.get(OWNER), marks.get(KEY)) == (
        mark_value(item.owner or ""),
        item.declaration.key_digest,
    )


def _has_parents(cloud: Cloud, kind: Kind[Any], resource: Resource, identity: Values) -> bool:
    parents = {
        name: link for name, link in identity.items() if kind.field[name].role is Role.KEY and isinstance(link, Link)
    }
    return all(parents[name] == link for name, link in kind.read(cloud, resource, parents).items())


def without_leftovers(kind: Kind[Any], found: Sequence[Resource]) -> tuple[list[Resource], list[Resource]]:
    """A replacement takes its place only once the resource that it succeeds is gone, unless its kind is Succeeding."""
    if isinstance(kind, Succeeding):
        succeeded = {kind.marks(one).get(SUCCEEDS) for one in found}
        leftovers = [
            one for one in found if succession_mark(one) in succeeded or kind.marks(one).get(SUCCEEDS) == TRIAL
        ]
    else:
        unfinished = {TRIAL, *map(succession_mark, found)} if len(found) > 1 else {TRIAL}
        leftovers = [one for one in found if kind.marks(one).get(SUCCEEDS) in unfinished]
    return [one for one in found if one not in leftovers], leftovers


def _first_of_twins(cloud: Cloud, item: Item, twins: list[Resource]) -> Resource:
    """Every run settles on the same one: that with the declared name, and of those the oldest."""
    name, declared = item.kind.field["name"].api_name, item.declaration.values["name"]
    first, *others = sorted(twins, key=lambda one: (one.get(name) != declared, created_at(one), one["id"]))
    cloud.warn(
        f"{item} is {first['id']}. Its marks are also on {joined([one['id'] for one in others])}, which no entry "
        "accounts for. Remove that with `prune`, or by its id."
    )
    return first
