# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Asks each kind what its changes would do besides their fields, and what stands in their way."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..cloud import Cloud
from ..errors import InvalidInput, concerning, quoted
from ..kind import Proposal
from ..plan import Action, Blocker, Loss, SideEffect
from ..schema.references import OnDelete, Target
from ..traits import Coexisting, Lingering
from .composite import Composite
from .graph import reliances
from .item import Item, Stage
from .problems import Problems
from .survey import Found


def review(cloud: Cloud, items: Sequence[Item], taken_along: set[Target], problems: Problems) -> frozenset[Target]:
    """Give each item its side effects, losses and blockers. Returns every resource that the plan removes."""
    for item in items:
        is_left_alone = item.is_set_aside or (not item.values and not item.removes)
        if (item.resource or item.draft) and item.reset is None and not (item.is_impossible or is_left_alone):
            with concerning(str(item)), problems.isolating(item):
                _ask(cloud.within(item.scope), item)
    _plan_purges(items)
    removed = taken_along | {item.found for item in items if item.removes and item.found}
    lost_with: dict[Target, list[Item]] = defaultdict(list)
    for item in items:
        for loss in item.losses:
            lost_with[loss.target].append(item)
    updating = {item.found: item for item in items if item.action is Action.UPDATE}
    updated = {target: item.differences.keys() for target, item in updating.items()}

    def clearing(blocker: Blocker, item: Item) -> list[Item]:
        """Of two updates that would wait for each other, as in a swap, the second stays blocked."""
        others = (updating[target] for target in blocker.lifted_by if target in updating)
        return [one for one in others if _clears(one, blocker) and not _waits_for(one, item)]

    def goes_in_time(target: Target, item: Item) -> bool:
        """What goes with a resource that is deleted only after the item would still be in the item's way."""
        return target in removed or any(not _is_deleted_before(item, other) for other in lost_with.get(target, ()))

    def is_lifted(blocker: Blocker, item: Item) -> bool:
        return bool(clearing(blocker, item)) or any(
            goes_in_time(target, item) or any(name in updated.get(target, ()) for name in blocker.or_updating)
            for target in blocker.lifted_by
        )

    dropped_by = {loss.target: item for item in items if item.action is Action.UPDATE for loss in item.losses}
    for item in items:
        # Deletions come first anyway. An update that lets go of something, such as a server's volume, does not.
        causes = (target for blocker in item.blockers for target in blocker.lifted_by if not item.removes)
        earlier = [dropped_by[target] for target in causes if dropped_by.get(target, item) is not item]
        earlier += (other for blocker in item.blockers for other in clearing(blocker, item))
        if earlier:
            item.needs = [*item.needs, Stage(earlier)]
        item.blockers = [blocker for blocker in item.blockers if not is_lifted(blocker, item)]
    return frozenset(removed.union(lost_with))


def _clears(update: Item, blocker: Blocker) -> bool:
    if blocker.or_becoming and blocker.or_becoming(update.values):
        return True
    return any(name in update.differences and not update.values.get(name) for name in blocker.or_clearing)


def _waits_for(item: Item, other: Item) -> bool:
    seen, unseen = set[Item](), [item]
    while unseen:
        needed = {one for stage in unseen.pop().needs for one in stage.items} - seen
        seen |= needed
        unseen += needed
    return other in seen


def _is_deleted_before(item: Item, other: Item) -> bool:
    """A resource goes before what it refers to, except that a parent goes before its parts."""

    def refers(source: Item, target: Item, *, as_part: bool) -> bool:
        links = reliances(source, source.values | source.observed)
        return any(one.target == target.found and (one.ref.on_delete is OnDelete.PARENT) == as_part for one in links)

    both_go = item is not other and item.removes and other.removes
    return both_go and (refers(item, other, as_part=False) or refers(other, item, as_part=True))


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


def _plan_purges(items: Sequence[Item]) -> None:
    """The chance to restore a deleted resource is given up only where the plan replaces it or needs what it holds."""
    in_the_way = {target for item in items for blocker in item.blockers for target in blocker.lifted_by}
    doomed = {item.found for item in items if item.removes}
    for item in (item for item in items if item.removes and isinstance(item.kind, Lingering)):
        references = item.kind.references(item.observed)
        held = {link.target for field, ref, link in references if ref.on_delete is not OnDelete.KEEP}
        if item.action is Action.REPLACE or item.successor or item.found in in_the_way or held & doomed:
            item.side_effects.append(SideEffect(f"The deleted {item.kind.name} cannot be restored."))
        else:
            item.may_linger = not item.is_leftover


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
    declared = {item.target: item for item in items if item.declaration.present and not item.repairs}
    for item in (item for item in items if item.declaration.present and not isinstance(item.kind, Composite)):
        for field, ref, link in item.kind.references(item.values):
            if (other := doomed.get(link.target)) and (ref.by == "id" or other.action is Action.DELETE):
                item.blockers.append(Blocker(f"{field.name} refers to {other}, which this run would delete."))
            if item.declared and (other := declared.get(link.target)) and ref.exact_list in other.declaration.values:
                advice = "Move this entry there." if item.declaration.is_entry else "Leave that list out."
                raise InvalidInput(f"{item}: {other} gives its exact {quoted(ref.exact_list)}. {advice}")
