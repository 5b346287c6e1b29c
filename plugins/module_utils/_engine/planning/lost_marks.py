# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Compares the marks on a topology's listed resources with its roster."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..board import Reading
from ..cloud import Cloud
from ..marks import OWNER
from ..plan import Action, Difference, UndeclaredDrift
from ..roster import is_outdated, read_roster, roster_digest
from .item import Goal, Item
from .patterns import matches_any

_ADVICE = (
    "Its marks are gone, as after its tags or metadata were replaced, or someone has made it anew. So what its entry "
    "leaves out is not watched. `adopt: true` makes it the topology's own again."
)


def _owners(items: Sequence[Item]) -> Iterator[tuple[Item, str, str | None]]:
    """Each entry whose resource can carry marks, with its digest and the owner that it has after the run."""
    for item in items:
        if item.declared and item.declaration.present and item.declaration.is_entry and item.kind.mark_store:
            marks = (
                item.marks if item.draft else item.kind.marks(item.resource) | item.new_marks if item.resource else {}
            )
            entry = item.declaration.unfilled or item.declaration
            yield item, roster_digest(item.kind.name, entry.key_digest), marks.get(OWNER)


def lost_marks(goal: Goal, items: Sequence[Item], reading: Reading | None) -> Iterator[UndeclaredDrift]:
    roster = read_roster(reading, goal.mark or "")
    for item, digest, owner in _owners(items) if roster else ():
        name, label = item.kind.name, item.declaration.label
        is_lost = item.resource and owner is None and digest in roster
        if is_lost and not matches_any(goal.ignored, name, label, f"{label}.owner"):
            fields = {"owner": Difference(None, goal.mark)}
            yield UndeclaredDrift(name, label, (item.resource or {})["id"], Action.UPDATE, fields, advice=_ADVICE)


def new_roster(cloud: Cloud, goal: Goal, items: Sequence[Item], reading: Reading | None) -> frozenset[str] | None:
    """What to write after the run, or None if the board can stay as it is."""
    if not (goal.mark and reading and cloud.board):
        return None
    former, owners = read_roster(reading, goal.mark), list(_owners(items))
    roster = {digest for item, digest, owner in owners if owner == goal.mark or (owner is None and digest in former)}
    roster |= former if goal.only else set()
    return frozenset(roster) if is_outdated(cloud.board, reading, goal.mark, roster) else None
