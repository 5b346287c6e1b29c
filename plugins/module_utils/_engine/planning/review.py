# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Asks each kind what its changes would do besides their fields, and what stands in their way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ..cloud import Cloud
from ..errors import InvalidInput, concerning, quoted
from ..kind import Proposal
from ..plan import Action, Blocker, Loss
from ..schema.references import Target
from ..traits import Coexisting
from .composite import Composite
from .item import Item
from .survey import Found


def review(cloud: Cloud, items: Sequence[Item], taken_along: set[Target]) -> frozenset[Target]:
    """Give each item its side effects, losses and blockers. Returns every resource that the plan removes."""
    for item in items:
        only_marks_change = not item.values and not item.removes
        if (item.resource or item.draft) and item.reset is None and not (item.is_impossible or only_marks_change):
            with concerning(str(item)):
                _ask(cloud.within(item.scope), item)
    _fit_into_quotas(items)
    removed = taken_along | {item.found for item in items if item.removes and item.found}
    removed |= {loss.target for item in items for loss in item.losses}
    updated = {item.found: item.differences.keys() for item in items if item.action is Action.UPDATE}

    def is_lifted(blocker: Blocker) -> bool:
        return any(
            target in removed or any(name in updated.get(target, ()) for name in blocker.or_updating)
            for target in blocker.lifted_by
        )

    for item in items:
        item.blockers = [blocker for blocker in item.blockers if not is_lifted(blocker)]
    return frozenset(removed)


def _ask(cloud: Cloud, item: Item) -> None:
    kind = item.kind
    is_buildable = not item.blockers  # or else its values may be incomplete
    halves = [Action.DELETE, Action.CREATE][: 1 + is_buildable] if item.action is Action.REPLACE else [item.action]
    for proposal in map(item.proposal, halves):
        view = cloud.as_found() if proposal.deletes else cloud
        item.blockers += kind.blockers(view, proposal)
        item.blockers += _mark_blockers(item, proposal)
        for effect in kind.effects(view, proposal) if proposal.action is not Action.NONE else ():
            if isinstance(effect, Loss):
                item.losses.append(effect)
            else:
                item.side_effects.append(effect)
    if item.action is Action.REPLACE and is_buildable and isinstance(kind, Coexisting):
        item.beside = kind.beside(cloud, item.proposal(Action.CREATE))
    if item.removes and item.resource and kind.holds_data:
        item.losses.insert(0, Found(kind, item.resource).loss(item.declaration.label))


def _fit_into_quotas(items: Sequence[Item]) -> None:
    """A replacement for which there is no room beside the old resource and the earlier replacements is built after."""
    taken: Counter[tuple[object, str]] = Counter()
    # Trials come last, as each is gone again before the next.
    for item in sorted(items, key=lambda item: bool(item.beside and item.beside.is_trial)):
        needs = item.beside.needs if item.beside else ()
        if any(0 <= need.limit < need.used + taken[item.scope, need.what] + need.new for need in needs):
            item.beside = None
        elif item.beside and not item.beside.is_trial:
            taken.update({(item.scope, need.what): need.new for need in needs})


def _mark_blockers(item: Item, proposal: Proposal) -> Iterator[Blocker]:
    store, resource = item.kind.mark_store, proposal.resource
    if not store or proposal.deletes:
        return
    planned = item.marks if item.draft else store.read(resource) | item.new_marks
    marks = {name: value for name, value in planned.items() if value is not None}
    if item.new_marks and resource:  # they are written before any field changes
        yield from store.blockers({}, resource, marks)
    if proposal.builds:
        yield from store.blockers(proposal.values, resource, marks)


def check_references(items: Sequence[Item]) -> None:
    """Refuse entries that contradict each other."""
    doomed = {item.found: item for item in items if item.removes}
    declared = {item.target: item for item in items if item.declaration.present}
    for item in (item for item in items if item.declaration.present and not isinstance(item.kind, Composite)):
        for field, ref, link in item.kind.references(item.values):
            if (other := doomed.get(link.target)) and (ref.by == "id" or other.action is Action.DELETE):
                item.blockers.append(Blocker(f"{field.name} refers to {other}, which this run would delete."))
            if item.declared and (other := declared.get(link.target)) and ref.exact_list in other.declaration.values:
                raise InvalidInput(f"{item}: {other} gives its exact {quoted(ref.exact_list)}. Move this entry there.")
