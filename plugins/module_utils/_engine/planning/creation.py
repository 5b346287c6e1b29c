# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans a new resource, be it the first of its name or the replacement of another."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..cloud import Cloud
from ..errors import InvalidInput, quoted
from ..kind import Kind
from ..marks import ASKED, HEIR, KEY, OWNER, PROTECT, SEAL, SUCCEEDS, TWIN, Marks, mark_value
from ..plan import Action, Blocker, Difference, SideEffect
from ..schema.fields import Role
from ..schema.pending import pending_id
from ..schema.references import Link, OnDelete, Ref
from ..schema.values import Resource, Values, without
from .asked import marks_for_creation, unreadable_differences
from .baseline import birth_mark
from .identity import has_key
from .item import Item
from .omissions import unexportable
from .resolver import namesakes, shown
from .scopes import is_elsewhere, login_mark


def creation_defaults(kind: Kind[Any]) -> Values:
    return {f.name: f.default for f in kind.fields if f.default is not None and f.role is not Role.SETTING}


def plan_creation(cloud: Cloud, item: Item) -> None:
    """Complete the item's resolved values, and put its draft where later lookups find it."""
    kind = item.kind
    try:
        if missing := [f.name for f in kind.fields if f.required_to_create and f.name not in item.values]:
            raise InvalidInput(f"creating it requires: {', '.join(missing)}.")
        item.values = kind.complete(cloud, item.values, None)
    except InvalidInput as error:
        if item.action is Action.CREATE:
            raise
        # The difference is real, and an audit must report it, though this declaration could not rebuild the resource.
        item.blockers.append(Blocker(f"it must be replaced, but {error}"))
    if kind.mark_store:
        item.marks |= _own_marks(item)
        if item.owner and is_elsewhere(cloud, item.scope):
            item.marks = login_mark(cloud) | item.marks
    if item.action is Action.REPLACE and item.declared and item.resource and not kind.is_link:
        found = namesakes(cloud.as_found(), kind, kind.identity(item.values), item.declaration.twin_id)
        item.namesakes = frozenset(one["id"] for one in found if one["id"] != item.resource["id"])
    draft = item.draft = item.draft or {"id": pending_id()}
    draft |= kind.draft(cloud, item.values) | {"id": draft["id"]}  # in place, as links may already point to it
    if source := kind.source(cloud, item.values):
        cloud.store.assume(source, draft)


def _own_marks(item: Item) -> Marks:
    declaration = item.declaration
    is_foreign = declaration.marked_by and item.marks.get(OWNER) == declaration.marked_by
    wanted = {
        HEIR if is_foreign else OWNER: item.owner and mark_value(item.owner),
        KEY: has_key(item) and not is_foreign and declaration.key_digest,
        TWIN: declaration.twin_id and mark_value(declaration.twin_id),
        PROTECT: declaration.protect and "true",
    }
    born = birth_mark(item.kind, item.values) if item.owner else {}
    return {name: value for name, value in wanted.items() if value} | marks_for_creation(item) | born


def begin_replacement(cloud: Cloud, item: Item, resource: Resource) -> None:
    """Take the old resource out of sight, and reserve the id by which others refer to the new one."""
    item.action, item.resource, item.draft = Action.REPLACE, resource, {"id": pending_id()}
    item.observed = item.kind.describe(cloud, resource) | item.observed
    marks = item.kind.marks(resource).items()
    item.marks = {name: value for name, value in marks if name not in (SEAL, SUCCEEDS) and not name.startswith(ASKED)}
    cloud.store.hide(item.kind.name, resource["id"])


def inherit(cloud: Cloud, item: Item) -> None:
    """Fill in what the declaration omits from the old resource, and show in the plan what cannot be carried over."""
    kind, cloud, replacement = item.kind, cloud.as_found(), item.proposal(Action.REPLACE)
    values = kind.inherit(cloud, replacement) | without(item.former_switches, *item.values)
    item.inherited = values.keys() - item.values.keys()
    # An inherited value still answers the request that it was built from, such as an image's name.
    requests = {ASKED + name for name in item.inherited}
    item.marks |= {name: mark for name, mark in kind.marks(replacement.resource).items() if name in requests}

    def looked_up(ref: Ref, link: Link, siblings: Mapping[str, Any]) -> Link:
        """A link that was read off the old resource holds only an id, or only a name as a server's flavor does."""
        if not isinstance(link, Link) or link.pending:
            return link
        if "name" in link.resource and link.resource != {"id": link, "name": link}:
            return link
        found = cloud.kinds[ref.kind].lookup(cloud, str(link), {})
        if not found and (ref.on_delete is OnDelete.KEEP or ref.by != "id"):
            message = f"its {ref.kind} {quoted(link)} is gone or not this user's, so its replacement cannot keep that."
            item.blockers.append(Blocker(f"{message} Name the one to use."))
        return ref.link(found[0]) if len(found) == 1 else link

    item.values = creation_defaults(kind) | kind.rewrite(values, looked_up)
    for field in (f for f in kind.fields if f.remembered and f.role is Role.CREATE_ONLY and f.name not in values):
        if unreadable_differences(kind, replacement.resource, {field.name: ""}).get(field, True):
            item.side_effects.append(SideEffect(f"Any {field.name} cannot be read back, so the replacement has none."))
    of_children = [ref for child in cloud.kinds.deleted_with(kind.name) for f, ref in child.single_refs]
    rebuilt_singly = {ref.exact_list for ref in of_children}
    stands_for_children = {name for ref in of_children for name in ref.asked_by}
    for name in (name for name in unexportable(cloud, kind, replacement.resource) if name not in stands_for_children):
        item.side_effects.append(SideEffect(f"No option sets its {name}, so the replacement does not have that."))
    for name, value in kind.export(cloud, replacement.resource).items():
        if name not in item.values and name not in rebuilt_singly:
            item.differences[name] = Difference(shown(cloud, kind.field[name], value), None)


def follow_replacements(items: Sequence[Item]) -> None:
    """Point inherited links to the successors of their targets, and drop those whose targets the plan deletes."""
    drafts = {item.found: item.draft for item in items if item.action is Action.REPLACE and item.draft}
    deleted = {item.found for item in items if item.action is Action.DELETE and item.reset is None}

    def successor(ref: Ref, link: Link, siblings: Mapping[str, Any]) -> Link:
        is_replaced = isinstance(link, Link) and ref.by in drafts.get(link.target, ())
        return ref.link(drafts[link.target]) if is_replaced else link

    for item in (item for item in items if item.action is Action.REPLACE):
        values = item.kind.rewrite(item.values, successor)
        inherited = {name: values.pop(name) for name in item.inherited if name in values}
        item.values = values | item.kind.without_references_to(inherited, deleted)
