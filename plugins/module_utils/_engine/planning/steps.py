# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Turns planned items into ordered steps: replacements beside the old resources, then what must go, then the rest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from types import MappingProxyType

from ..errors import quoted
from ..marks import SUCCEEDS
from ..plan import Action, Operation, SideEffect, Step
from ..scheduler import Job, break_circles, check_order, followers_of
from ..schema.containers import ListOf
from ..schema.pending import is_pending
from ..schema.references import OnDelete, Target
from ..schema.values import Values
from ..traits import Bundle, Bundled, Pinning, Ranked, Serving, Succeeding
from .graph import Joins, reliances
from .identity import succession_mark
from .item import Item, Stage

_SEQUENCES = {
    Operation.PREPARE: SideEffect("The new one is built first, and the old one is deleted only if that works."),
    Operation.TRY: SideEffect(
        "The old one is deleted first, but only once a trial copy of the new one could be built."
    ),
    None: SideEffect("The old one is deleted first, so nothing is left if the cloud then refuses the new one."),
}
_ONCE_UNUSED = SideEffect("The new one is built first, and the old one is deleted once all that uses it has moved.")
_ONCE_OTHERS_SERVE = SideEffect("It goes only once those that take over its work are healthy.")


@dataclass(eq=False)
class _Node(Job):
    """A step whose edges are still being added."""

    operation: Operation = Operation.JOIN
    item: Item | None = None
    fields: frozenset[str] = frozenset()
    interim: Values = field(default_factory=dict)
    members: Sequence[_Node] = ()
    seconds: float = 0


def build_steps(items: Sequence[Item]) -> tuple[Step, ...]:
    """Also adds to the items the side effects that only their order reveals."""
    builder = _Builder(items)
    jobs = builder.jobs()
    places = {job: place for place, job in enumerate(jobs)}
    positions: dict[Item | None, int] = {item: position for position, item in enumerate(items)}

    def frozen(job: Job) -> Step:
        node = job if isinstance(job, _Node) else _Node("")
        return Step(
            node.operation,
            positions.get(node.item),
            needs=tuple(sorted(places[other] for other in job.needs)),
            after=tuple(sorted(places[other] for other in job.after)),
            lock=job.lock,
            fields=node.fields,
            interim=MappingProxyType(node.interim),
            wait=builder.waits(node),
            members=tuple(places[member] for member in node.members),
            seconds=node.seconds,
        )

    return tuple(map(frozen, jobs))


class _Builder:
    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._nodes: dict[Item, list[_Node]] = defaultdict(list)
        self._joins = Joins()
        self._relied_on: set[Item] = set()  # these are waited for even under `wait: false`
        self._main: dict[Item, _Node] = {}  # the steps that create or update
        self._releases: dict[Item, _Node] = {}  # the steps that only take doomed resources out of lists
        self._confirmations: dict[Item, _Node] = {}

    def jobs(self) -> list[Job]:
        prepared, teardown, build = self._preparations(), self._teardown(), self._build()
        self._gate(prepared, teardown)
        retirement = self._retirement()
        self._add_stages()
        build += self._confirmations.values()
        jobs = [*prepared, *teardown, *build, *retirement, *self._joins.values()]
        last = set(self._release_last(_waiting_for(build, among=jobs)))
        jobs.sort(key=lambda job: job in last)
        for bundle in _bundles(self._main, jobs):
            jobs.append(bundle)
            build.append(bundle)
        after_building, torn_down = _waiting_for(build, among=jobs), Job("")
        torn_down.after.update(job for job in teardown if job not in after_building)
        for job in build:
            job.after.add(torn_down)
        check_order([*jobs, torn_down])
        return [*jobs, torn_down]

    def waits(self, node: _Node) -> bool:
        item = node.item
        is_last = item is not None and node in self._nodes[item][-1:]
        return item is None or item.declaration.wait or item in self._relied_on or not is_last

    def _add(
        self, item: Item, operation: Operation, fields: Iterable[str] = (), interim: Values | None = None
    ) -> _Node:
        """A step of an item, which needs that item's earlier steps."""
        node = _Node(
            label=str(item),
            needs=set(self._nodes[item]),
            lock=_lock(item),
            operation=operation,
            item=item,
            fields=frozenset(fields),
            interim=interim or {},
        )
        self._nodes[item].append(node)
        return node

    def _add_stages(self) -> None:
        for item in self._items:
            for stage in item.needs:
                join = self._join(stage)
                for first in self._nodes[item][:1]:
                    first.needs.add(join)
                if stage.must_serve and item.removes:
                    item.side_effects.append(_ONCE_OTHERS_SERVE)

    def _join(self, stage: Stage) -> Job:
        if stage not in self._joins:
            needed = [one for other in stage.items for one in other.with_parts()]
            self._relied_on.update(needed)
            self._joins[stage].needs.update(node for one in needed for node in self._nodes[one])
            for one in needed if stage.must_serve else ():
                if isinstance(one.kind, Serving):
                    self._joins[stage].needs.add(self._confirmation(one, one.kind.checked_by))
        return self._joins[stage]

    def _confirmation(self, item: Item, checked_by: Iterable[str]) -> _Node:
        """It is not among the item's own steps, as only some of what waits for the item waits for this."""
        if item not in self._confirmations:
            self._confirmations[item] = _Node(
                label=str(item),
                needs={*self._nodes[item], *map(self._join, item.needs)},
                after={self._joins["built", kind] for kind in checked_by},
                operation=Operation.CONFIRM,
                item=item,
            )
        return self._confirmations[item]

    def _release_last(self, after_building: Container[Job]) -> Iterator[_Node]:
        """Where a list can lose a doomed resource only after other things are built, it first gains what is new.

        So a router serves both subnets while a pool rolls from one to the other. Yields the steps that now come last.
        """
        for item, release in self._releases.items():
            if release in after_building:
                main = self._main[item]
                main.interim = {
                    name: item.values[name] + [one for one in item.observed[name] if one not in rest]
                    for name, rest in release.interim.items()
                }
                for node in self._nodes[item][1:]:
                    node.needs = node.needs - {release} | set(map(self._join, item.needs))
                release.needs.add(main)
                release.interim, release.fields = {}, main.fields
                yield release

    # Replacements that are built before anything is deleted.

    def _preparations(self) -> list[_Node]:
        replaced = {
            item.target: item
            for item in self._items
            if item.action is Action.REPLACE and not item.is_impossible and not _goes_last(item)
        }
        nodes: dict[Item, _Node | None] = {}

        def prepare(item: Item) -> _Node | None:
            """It must refer to nothing new but the parent that it is prepared with."""
            if item not in nodes:
                nodes[item], beside = None, item.beside
                links = reliances(item, beside.values) if beside else []
                new = [one for one in links if is_pending(one.target[1]) and not one.field.late]
                parents = [prepare(replaced[t]) if ref.cascades and t in replaced else None for f, ref, t in new]
                if beside and all(parent and parent.operation is Operation.PREPARE for parent in parents):
                    operation = Operation.TRY if beside.is_trial else Operation.PREPARE
                    node = nodes[item] = self._add(item, operation, interim=beside.values)
                    node.needs.update(filter(None, parents))
                    node.lock = Operation.TRY if beside.is_trial else node.lock  # one at a time, to spare the quota
            return nodes[item]

        for item in replaced.values():
            node = prepare(item)
            item.beside = item.beside if node else None
            item.side_effects.append(_SEQUENCES[node.operation if node else None])
        return list(filter(None, nodes.values()))

    def _gate(self, prepared: Sequence[_Node], teardown: Sequence[_Node]) -> None:
        """Nothing is deleted unless all of those could be built, except the leftovers of an earlier attempt."""
        if not prepared:
            return
        clearing: set[Job] = set()
        unseen: list[Job] = [node for node in teardown if node.item and node.item.is_leftover]
        while unseen:
            clearing.add(job := unseen.pop())
            job.after.clear()
            unseen += job.needs - clearing
        self._joins["cleared"].needs.update(clearing)
        postponed = [node for node in prepared if node.item and node.item.is_postponed]
        later = {*postponed, *_waiting_for(postponed, among=prepared)}  # a further plan gates those
        self._joins["prepared"].needs.update(node for node in prepared if node not in later)
        for node in prepared:
            node.needs.add(self._joins["cleared"])
        for node in (node for node in teardown if node not in clearing):
            node.needs.add(self._joins["prepared"])

    # Teardown.

    def _teardown(self) -> list[_Node]:
        going = [item for item in self._items if item.removes and not _goes_last(item)]
        doomed = {item.found: item for item in going}
        draining = [node for item in going for node in self._draining(item, doomed)]
        nodes = {item: self._add(item, Operation.DELETE, item.reset or ()) for item in going}
        for item in (item for item in self._items if item.action is Action.UPDATE):
            pinned = _pinned(item, doomed)
            interim = _without_doomed(item, doomed) | {name: v for one in pinned.values() for name, v in one.items()}
            if interim:
                nodes[item] = self._add(item, Operation.UPDATE, interim, interim)
                self._releases.update({} if pinned else {item: nodes[item]})
            for target, values in pinned.items():
                nodes[doomed[target]].needs.add(nodes[item])
                setting = ", ".join(f"{name} {quoted(value)}" for name, value in values.items())
                item.side_effects.append(SideEffect(f"It has {setting} while {doomed[target]} is deleted.", (*values,)))
        for item in nodes:
            self._order_teardown(item, nodes, doomed)
        for join in {need for node in nodes.values() for need in node.needs}.difference(nodes.values()):
            self._relied_on.update(node.item for node in join.needs if isinstance(node, _Node) and node.item)
        break_circles([*nodes.values(), *self._joins.values()])
        return [*draining, *nodes.values()]

    def _draining(self, item: Item, doomed: Container[Target | None]) -> list[_Node]:
        """There is no use in draining what its parent takes along."""
        if item.drain_time is None or not isinstance(item.kind, Serving):
            return []
        if any(one.ref.on_delete is OnDelete.PARENT and one.target in doomed for one in reliances(item, item.observed)):
            return []
        item.side_effects.append(SideEffect(f"It is drained first, and its work gets {item.drain_time:g} s to end."))
        drain = self._add(item, Operation.DRAIN, interim=dict(item.kind.draining))
        pause = self._add(item, Operation.PAUSE)
        pause.lock, pause.seconds = None, item.drain_time
        return [drain, pause]

    def _order_teardown(self, item: Item, nodes: Mapping[Item, _Node], doomed: Mapping[Target | None, Item]) -> None:
        node, joins, values = nodes[item], self._joins, item.values | item.observed
        for reference, ref, target in reliances(item, values):
            other = doomed.get(target, item)
            lets_go = item.removes or reference.name in item.differences
            if other is not item and ref.on_delete is OnDelete.PARENT and item.removes:
                node.needs.add(nodes[other])  # by then the parent has taken it along
            elif other is not item and lets_go:
                nodes[other].needs.add(node)
                self._relied_on.add(item)
            if ref.completes and item.removes:
                node.needs.add(joins["unused", target])
            elif lets_go and not ref.completes:
                joins["unused", target].needs.add(node)
        order = item.kind.order(values)
        follows, outlasts = order.follows, order.outlasts
        joins["gone", item.kind.name].after.add(node)
        node.after.update([joins["no longer followed", item.kind.name], *(joins["gone", kind] for kind in outlasts)])
        for kind in follows:
            joins["no longer followed", kind].after.add(node)

    # Building.

    def _build(self) -> list[_Node]:
        marking = [self._add(item, Operation.MARK) for item in self._items if item.new_marks and not item.removes]
        main = {item: self._main_step(item) for item in self._items if _is_written(item)}
        late = {item: self._add(item, Operation.UPDATE, names) for item in main if (names := _fields(item, late=True))}
        main |= self._displaced(main)
        by_target, joins = {item.target: item for item in main}, self._joins
        links = {item: reliances(item, item.values) for item in main}
        completed = {one.target for item in main for one in links[item] if one.ref.completes}
        used = {one.target for item in main for one in links[item] if not one.ref.completes}
        for item, node in main.items():
            for reference, ref, target in links[item]:
                user = late.get(item, node) if reference.late else node
                if (other := by_target.get(target, item)) is not item:
                    user.needs.add(main[other])
                    self._relied_on.add(other)
                if ref.completes:
                    joins["complete", target].needs.add(node)
                    self._relied_on.update([item] if target in used else [])
                elif target in completed:
                    user.needs.add(joins["complete", target])
            joins["built", item.kind.name].after.add(node)
            order = item.kind.order(item.values)
            node.after.update(joins["built", kind] for kind in order.follows if item.draft or order.follows_on_update)
        _order_by_rank(main)
        self._main = main
        return [*marking, *main.values(), *late.values()]

    def _main_step(self, item: Item) -> _Node:
        if item.draft and _goes_last(item):
            item.side_effects.append(_ONCE_UNUSED)
            return self._add(item, Operation.PREPARE)
        return self._add(item, Operation.CREATE if item.draft else Operation.UPDATE, _fields(item, late=False))

    def _displaced(self, main: Mapping[Item, _Node]) -> dict[Item, _Node]:
        """Steps that put ranked items back in their places, which they lose when a neighbour comes, moves or goes."""
        ranked = [(item, item.kind.rank_field) for item in self._items if isinstance(item.kind, Ranked)]
        movers = {
            (item.kind, _lock(item)): item
            for item, rank in ranked
            if item.action not in (Action.NONE, Action.UPDATE) or rank in item.differences
        }
        added = {}
        for item, rank in ranked:
            mover = movers.get((item.kind, _lock(item)))
            stays = item.declaration.present and item.resource and not item.draft
            if mover and stays and rank in item.values and rank not in item.differences:
                text = f"If that shifts {item}, it is put back at {rank} {item.values[rank]}."
                mover.side_effects.append(SideEffect(text))
                if item in main:
                    main[item].fields |= {rank}
                else:
                    added[item] = self._add(item, Operation.UPDATE, [rank])
        return added

    # What goes only once its users have moved.

    def _retirement(self) -> list[_Node]:
        nodes = {item: self._add(item, Operation.DELETE) for item in self._items if _goes_last(item)}
        by_target = {item.found: node for item, node in nodes.items()}
        by_mark = {succession_mark(item.resource or {}): node for item, node in nodes.items()}
        for user in self._items if nodes else ():
            for node in filter(None, (by_target.get(one.target) for one in reliances(user, user.observed))):
                node.needs.update(self._nodes[user])
                self._relied_on.add(user)
        for item, node in nodes.items():
            node.needs.add(self._joins["prepared"])
            node.after.update(self._joins["gone", kind] for kind in item.kind.order(item.observed).outlasts)
            # The oldest goes first, as only the mark of its successor tells a rerun that it is no stranger.
            if older := by_mark.get(item.kind.marks(item.resource or {}).get(SUCCEEDS, "")):
                node.needs.add(older)
        return [*nodes.values(), *(self._add(item, Operation.CREATE) for item in nodes if item.draft)]


def _goes_last(item: Item) -> bool:
    return item.removes and isinstance(item.kind, Succeeding)


def _is_written(item: Item) -> bool:
    """Whether it has a step that creates or updates it, or that reports its blockers."""
    only_marks_differ = bool(item.new_marks) and item.differences.keys() <= {"protect", "owner"}
    return (item.builds and not only_marks_differ) or (bool(item.blockers) and not item.removes)


def _lock(item: Item) -> Hashable | None:
    resource = item.draft or item.resource
    return item.kind.lock(item.values, resource) if resource else None


def _fields(item: Item, *, late: bool) -> list[str]:
    """What a change may write: all values of a new resource, and otherwise only those that the plan shows."""
    restored = (name for effect in item.side_effects for name in effect.restores)
    names = item.values.keys() if item.draft else item.values.keys() & {*item.differences, *restored}
    return [field.name for field in item.kind.fields if field.name in names and field.late is late]


def _pinned(item: Item, doomed: Container[Target | None]) -> dict[Target, Values]:
    if not isinstance(item.kind, Pinning) or not item.resource:
        return {}
    pinned = item.kind.interim_values(item.resource, item.differences)
    return {target: values for target, values in pinned.items() if target in doomed}


def _without_doomed(item: Item, doomed: Container[Target | None]) -> Values:
    """The item's differing lists that refer to something doomed, as they are now but without those elements."""
    names = item.differences.keys() & item.observed.keys()
    lists = {name: item.observed[name] for name in names if isinstance(item.kind.field[name].type, ListOf)}
    rest = item.kind.without_references_to(lists, doomed)
    return {name: elements for name, elements in rest.items() if len(elements) < len(lists[name])}


def _order_by_rank(nodes: Mapping[Item, _Node]) -> None:
    ranks = {item: item.values.get(item.kind.rank_field, inf) for item in nodes if isinstance(item.kind, Ranked)}
    latest: dict[object, _Node] = {}
    for item in sorted(ranks, key=ranks.__getitem__):
        queue = item.kind, nodes[item].lock
        if queue in latest:
            nodes[item].after.add(latest[queue])
        latest[queue] = nodes[item]


def _bundles(main: Mapping[Item, _Node], jobs: Sequence[Job]) -> Iterator[_Node]:
    """A bundle waits for all that its members wait for, and they wait for it. The caller adds each to `jobs`."""
    bundles: dict[Bundle, list[_Node]] = defaultdict(list)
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
        if not outside.isdisjoint(_following(members, followers)):
            continue  # they come one after another, as in a roll
        label = f"a bundle with {members[0].label}"
        node = _Node(label=label, after=outside, lock=members[0].lock, operation=Operation.BUNDLE, members=members)
        for member in members:
            member.after.add(node)
        followers[node] += members
        for other in outside:
            followers[other].append(node)
        yield node


def _waiting_for(jobs: Iterable[Job], among: Iterable[Job]) -> set[Job]:
    """The jobs that have to wait for any of these, directly or not."""
    return _following(jobs, followers_of(among))


def _following(jobs: Iterable[Job], followers: Mapping[Job, list[Job]]) -> set[Job]:
    found: set[Job] = set()
    unseen = list(jobs)
    while unseen:
        new = set(followers[unseen.pop()]) - found
        found |= new
        unseen += new
    return found
