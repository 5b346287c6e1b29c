# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans the journal's entries for replacements, and finishes a replacement from one that an earlier run left."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ..board import Reading
from ..cloud import Cloud
from ..journal import Inheritance, Kept, has_expired, journal_key, journal_keys, read_journal
from ..marks import OWNER
from ..plan import Action, JournalEntry
from ..schema.declaration import Declaration
from ..schema.references import Link, Ref
from .item import Goal, Item


def plan_journal(goal: Goal, items: Sequence[Item], board: Reading) -> dict[str, JournalEntry]:
    """By key: an entry for each replacement that has anything to inherit, and those on the board that are to go."""
    positions = {item: position for position, item in enumerate(items)}
    children: dict[Item | None, list[Item]] = defaultdict(list)
    for item in items:
        children[item.rebuilt_with].append(item)
    left = journal_keys(board)
    journal = {key: JournalEntry(None, ()) for key in left if _is_abandoned(goal, board, key)}
    for item in (item for item in items if item.declared and (left or item.action is Action.REPLACE)):
        key, inheritance = journal_key(item.declaration), None
        earlier = read_journal(board, key) if key in left else None
        is_replaced = item.action is Action.REPLACE and not _is_resumed(item, earlier)
        if is_replaced and item.resource and (item.inherited or children[item]):
            rebuilt = [_kept(one, one.values) for one in children[item]]
            inheritance = Inheritance(item.resource["id"], _kept(item, item.inherited), rebuilt)
        if inheritance or key in left:
            journal[key] = JournalEntry(
                inheritance, tuple(positions[one] for one in (item, *children[item], *item.parts))
            )
    return journal


def _is_resumed(item: Item, inheritance: Inheritance | None) -> bool:
    """The old resource is gone. Its entry stays even if the new one is replaced in turn, as that may lack parts."""
    return inheritance is not None and (item.resource or {}).get("id") != inheritance.replaced_id


def _is_abandoned(goal: Goal, board: Reading, key: str) -> bool:
    """Only a topology clears up, as a lone task's entry would otherwise make every other task write."""
    if goal.mark and has_expired(board, key):
        return True
    inheritance = read_journal(board, key) if goal.destroy and not goal.only else None
    return inheritance is not None and inheritance.resource.marks.get(OWNER) == goal.mark


def _kept(item: Item, names: Collection[str]) -> Kept:
    def as_text(ref: Ref, link: Link, siblings: Mapping[str, Any]) -> str:
        return str(link.resource.get("name", link) if isinstance(link, Link) and link.pending else link)

    values = {name: value for name, value in item.values.items() if name in names}
    return Kept(item.kind.name, item.kind.rewrite(values, as_text), item.marks)


def resume(cloud: Cloud, item: Item, inheritance: Inheritance) -> None:
    """Once the old resource is gone, what it had counts as declared, until a run has given it all to the new one."""
    if not _is_resumed(item, inheritance):
        # A deletion may have flipped one before it was cut short, as Neutron deletes no disabled trunk.
        item.former_switches = {name: one for name, one in inheritance.resource.values.items() if isinstance(one, bool)}
        return
    item.values = inheritance.resource.values | item.values
    item.marks = inheritance.resource.marks | item.marks
    for kind_name, values, marks in inheritance.children:
        declaration = Declaration(cloud.kinds[kind_name], values, timeout=item.declaration.timeout, is_entry=False)
        item.parts.append(Item(declaration, values, declared=False, marks=marks))
