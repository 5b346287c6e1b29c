# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans the journal's entries for replacements, and finishes a replacement from one that an earlier run left."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ..cloud import Cloud
from ..journal import Inheritance, Kept, journal_key
from ..plan import Action
from ..schema.declaration import Declaration
from ..schema.references import Link, Ref
from .item import Item


def inheritances(items: Sequence[Item]) -> dict[str, Inheritance]:
    """By the key of each declared replacement that has anything to inherit."""
    children: dict[Item | None, list[Item]] = defaultdict(list)
    for item in items:
        children[item.rebuilt_with].append(item)
    return {
        journal_key(item.declaration): Inheritance(
            item.resource["id"], _kept(item, item.inherited), [_kept(one, one.values) for one in children[item]]
        )
        for item in items
        if item.declared and item.action is Action.REPLACE and item.resource and (item.inherited or children[item])
    }


def _kept(item: Item, names: Collection[str]) -> Kept:
    def as_text(ref: Ref, link: Link, siblings: Mapping[str, Any]) -> str:
        return str(link.resource.get("name", link) if isinstance(link, Link) and link.pending else link)

    values = {name: value for name, value in item.values.items() if name in names}
    return Kept(item.kind.name, item.kind.rewrite(values, as_text), item.marks)


def resume(cloud: Cloud, item: Item, inheritance: Inheritance) -> None:
    """Once the old resource is gone, what it had counts as declared, until a run has given it all to the new one."""
    if item.resource and item.resource["id"] == inheritance.replaced_id:
        return
    item.values = inheritance.resource.values | item.values
    item.marks = inheritance.resource.marks | item.marks
    for kind_name, values, marks in inheritance.children:
        declaration = Declaration(cloud.kinds[kind_name], values, timeout=item.declaration.timeout, is_entry=False)
        item.parts.append(Item(declaration, values, declared=False, marks=marks))
