# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The steps that mark, create and update resources."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import inf

from ...plan import Action, Operation, SideEffect
from ...scheduler import Job, followers_of
from ...traits import Bundle, Bundled, Ranked
from ..graph import reliances
from ..item import Item
from .step_graph import Node, StepGraph, following, goes_last, lock_of

_ONCE_UNUSED = SideEffect("The new one is built first, and the old one is deleted once all that uses it has moved.")


def add_building(graph: StepGraph) -> list[Node]:
    marking = [graph.add(item, Operation.MARK) for item in graph.items if item.new_marks and not item.removes]
    main = {item: _main_step(graph, item) for item in graph.items if _is_written(item)}
    late = {item: graph.add(item, Operation.UPDATE, names) for item in main if (names := _fields(item, late=True))}
    main |= _displaced(graph, main)
    by_target, joins = {item.target: item for item in main}, graph.joins
    links = {item: reliances(item, item.values) for item in main}
    completed = {one.target for item in main for one in links[item] if one.ref.completes}
    used = {one.target for item in main for one in links[item] if not one.ref.completes}
    for item, node in main.items():
        for reference, ref, target in links[item]:
            user = late.get(item, node) if reference.late else node
            if (other := by_target.get(target, item)) is not item:
                user.needs.add(main[other])
                graph.relied_on.add(other)
            if ref.completes:
                joins["complete", target].needs.add(node)
                graph.relied_on.update([item] if target in used else [])
            elif target in completed:
                user.needs.add(joins["complete", target])
        joins["built", item.kind.name].after.add(node)
        order = item.kind.order(item.values)
        node.after.update(joins["built", kind] for kind in order.follows if item.draft or order.follows_on_update)
    _order_by_rank(main)
    graph.main = main
    return [*marking, *main.values(), *late.values()]


def _is_written(item: Item) -> bool:
    """Whether it has a step that creates or updates it, or that reports its blockers."""
    only_marks_differ = bool(item.new_marks) and item.differences.keys() <= {"protect", "owner"}
    return (item.builds and not only_marks_differ) or (bool(item.blockers) and not item.removes)


def _main_step(graph: StepGraph, item: Item) -> Node:
    if item.draft and goes_last(item):
        item.side_effects.append(_ONCE_UNUSED)
        return graph.add(item, Operation.PREPARE)
    return graph.add(item, Operation.CREATE if item.draft else Operation.UPDATE, _fields(item, late=False))


def _fields(item: Item, *, late: bool) -> list[str]:
    """What a change may write: all values of a new resource, and otherwise only those that the plan shows."""
    restored = (name for effect in item.side_effects for name in effect.restores)
    names = item.values.keys() if item.draft else item.values.keys() & {*item.differences, *restored}
    return [field.name for field in item.kind.fields if field.name in names and field.late is late]


def _displaced(graph: StepGraph, main: Mapping[Item, Node]) -> dict[Item, Node]:
    """Steps that put ranked items back in their places, which they lose when a neighbour comes, moves or goes."""
    ranked = [(item, item.kind.rank_field) for item in graph.items if isinstance(item.kind, Ranked)]
    movers = {
        (item.kind, lock_of(item)): item
        for item, rank in ranked
        if item.action not in (Action.NONE, Action.UPDATE) or rank in item.differences
    }
    added = {}
    for item, rank in ranked:
        mover = movers.get((item.kind, lock_of(item)))
        stays = item.declaration.present and item.resource and not item.draft
        if mover and stays and rank in item.values and rank not in item.differences:
            text = f"If that shifts {item}, it is put back at {rank} {item.values[rank]}."
            mover.side_effects.append(SideEffect(text))
            if item in main:
                main[item].fields |= {rank}
            else:
                added[item] = graph.add(item, Operation.UPDATE, [rank])
    return added


def _order_by_rank(nodes: Mapping[Item, Node]) -> None:
    ranks = {item: item.values.get(item.kind.rank_field, inf) for item in nodes if isinstance(item.kind, Ranked)}
    latest: dict[object, Node] = {}
    for item in sorted(ranks, key=ranks.__getitem__):
        queue = item.kind, nodes[item].lock
        if queue in latest:
            nodes[item].after.add(latest[queue])
        latest[queue] = nodes[item]


def give_precedence(main: Mapping[Item, Node]) -> list[Job]:
    """Applies `Order.precedes`, and returns the joins for that. What the first ones wait for is not held back."""
    first = {
        node: kinds
        for item, node in main.items()
        if not item.is_postponed and (kinds := item.kind.order(item.values).precedes)
    }
    if not first:
        return []
    join, later_kinds = Job("", after=set(first)), {kind for kinds in first.values() for kind in kinds}
    awaited: set[Job] = set()
    unseen = [join]
    while unseen:
        job = unseen.pop()
        new = (job.needs | job.after) - awaited
        awaited |= new
        unseen += new
    for item, node in main.items():
        if item.kind.name in later_kinds and node not in awaited:
            node.after.add(join)
    return [join]


def bundles_of(main: Mapping[Item, Node], jobs: Sequence[Job]) -> Iterator[Node]:
    """A bundle waits for all that its members wait for, and they wait for it. The caller adds each to `jobs`."""
    bundles: dict[Bundle, list[Node]] = defaultdict(list)
    for item, node in main.items():
        if (
            item.draft
            and not item.beside
            and isinstance(item.kind, Bundled)
            and (bundle := item.kind.bundle(item.values, item.draft))
        ):
            bundles[bundle].append(node)
    followers = followers_of(jobs)
    for members in (members for members in bundles.values() if len(members) > 1):
        outside = {other for member in members for other in member.needs | member.after}.difference(members)
        if not outside.isdisjoint(following(members, followers)):
            continue  # they come one after another, as in a roll
        label = f"a bundle with {members[0].label}"
        node = Node(label=label, after=outside, lock=members[0].lock, operation=Operation.BUNDLE, members=members)
        for member in members:
            member.after.add(node)
        followers[node] += members
        for other in outside:
            followers[other].append(node)
        yield node
