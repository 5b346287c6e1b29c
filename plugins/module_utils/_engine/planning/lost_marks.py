# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Compares the marks on a topology's listed resources with its roster."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set

from ..board import Reading
from ..cloud import Cloud
from ..marks import KEY, OWNER
from ..plan import Action, Difference, UndeclaredDrift
from ..roster import Roster, checksum, is_crowded_out, is_inverted, is_outdated, read_roster, roster_digest
from .identity import has_key
from .item import Goal, Item
from .patterns import matches_any

_ADVICE = (
    "Its marks are gone, as after its tags or metadata were replaced, or someone has made it anew. So what its entry "
    "leaves out is not watched. `adopt: true` makes it the topology's own again."
)
_IF_NEVER_MARKED = (
    " In a large topology or a crowded project, the audit cannot always tell that from a resource that existed before "
    "it was listed. If this is one, add `{pattern}` to `audit_ignore`."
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


def _expected(goal: Goal, items: Sequence[Item], posted: Set[str]) -> Set[str]:
    """The digests of the entries whose resources should have the mark."""
    if not is_inverted(posted):
        return posted
    owners = list(_owners(items))
    found = {
        digest
        for item, digest, owner in owners
        if item.resource and item.kind.marks(item.resource).get(OWNER) == goal.mark
    }
    if checksum(found) <= posted:  # none is lost, so an entry without the mark is new in the file
        return found
    return {digest for item, digest, owner in owners} - posted


def _has_keys(goal: Goal, items: Sequence[Item]) -> bool:
    """Whether a release that keeps rosters has deployed the topology. The ones before it wrote no keys."""
    marks = (item.kind.marks(item.resource) for item in items if item.resource and has_key(item))
    return any(one.get(OWNER) == goal.mark and KEY in one for one in marks)


def lost_marks(goal: Goal, items: Sequence[Item], reading: Reading | None) -> Iterator[UndeclaredDrift]:
    posted = read_roster(reading, goal.mark or "")
    # Without its roster any entry may have lost its marks, and a doubt is no reason to say `clean`.
    lacks_roster = is_crowded_out(reading, goal.mark or "") and _has_keys(goal, items)
    owners = _owners(items) if posted or lacks_roster else ()
    unmarked = [(item, digest) for item, digest, owner in owners if owner is None]
    expected = _expected(goal, items, posted) if unmarked else set()
    is_unsure = lacks_roster or is_inverted(posted)
    for item, digest in unmarked:
        name, label = item.kind.name, item.declaration.label
        is_lost = lacks_roster or digest in expected
        if item.resource and is_lost and not matches_any(goal.ignored, name, label, f"{label}.owner"):
            fields = {"owner": Difference(None, goal.mark)}
            doubt = _IF_NEVER_MARKED.format(pattern=f"{name}.{label}.owner") if is_unsure else ""
            yield UndeclaredDrift(name, label, item.resource["id"], Action.UPDATE, fields, advice=_ADVICE + doubt)


def new_roster(cloud: Cloud, goal: Goal, items: Sequence[Item], reading: Reading | None) -> Roster | None:
    """What to write after the run, or None if the board can stay as it is."""
    if not (goal.mark and reading and cloud.board):
        return None
    posted, owners = read_roster(reading, goal.mark), list(_owners(items))
    if goal.only and is_inverted(posted):  # a checksum takes all entries
        return None
    unmarked = {digest for item, digest, owner in owners if owner is None}
    lost = unmarked & _expected(goal, items, posted) if unmarked else set()
    marked = {digest for item, digest, owner in owners if owner == goal.mark} | lost | (posted if goal.only else set())
    roster = Roster(frozenset(marked), frozenset(unmarked - lost))
    return roster if is_outdated(cloud.board, reading, goal.mark, roster) else None
