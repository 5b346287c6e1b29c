# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The steps of a plan while they are being added and ordered."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ...plan import Operation, SideEffect
from ...scheduler import Job, followers_of
from ...schema.values import Values
from ...traits import Serving, Succeeding
from ..graph import Joins
from ..item import Item, Stage

_ONCE_OTHERS_SERVE = SideEffect("It goes only once those that take over its work are healthy.")


@dataclass(eq=False)
class Node(Job):
    """A step whose edges are still being added."""

    operation: Operation = Operation.JOIN
    item: Item | None = None
    fields: frozenset[str] = frozenset()
    interim: Values = field(default_factory=dict)
    members: Sequence[Node] = ()
    seconds: float = 0


class StepGraph:
    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self.nodes: dict[Item, list[Node]] = defaultdict(list)
        self.joins = Joins()
        self.relied_on: set[Item] = set()  # these are waited for even under `wait: false`
        self.main: dict[Item, Node] = {}  # the steps that create or update
        self.releases: dict[Item, Node] = {}  # the steps that only take doomed resources out of lists
        self.confirmations: dict[Item, Node] = {}

    def waits(self, node: Node) -> bool:
        item = node.item
        is_last = item is not None and node in self.nodes[item][-1:]
        return item is None or item.declaration.wait or item in self.relied_on or not is_last

    def add(self, item: Item, operation: Operation, fields: Iterable[str] = (), interim: Values | None = None) -> Node:
        """A step of an item, which needs that item's earlier steps."""
        node = Node(
            label=str(item),
            needs=set(self.nodes[item]),
            lock=lock_of(item),
            operation=operation,
            item=item,
            fields=frozenset(fields),
            interim=interim or {},
        )
        self.nodes[item].append(node)
        return node

    def add_stages(self) -> None:
        for item in self.items:
            for stage in item.needs:
                join = self.join(stage)
                for first in self.nodes[item][:1]:
                    first.needs.add(join)
                if stage.must_serve and item.removes:
                    item.side_effects.append(_ONCE_OTHERS_SERVE)

    def join(self, stage: Stage) -> Job:
        if stage not in self.joins:
            needed = [one for other in stage.items for one in other.with_parts()]
            self.relied_on.update(needed)
            self.joins[stage].needs.update(node for one in needed for node in self.nodes[one])
            for one in needed if stage.must_serve else ():
                if isinstance(one.kind, Serving):
                    self.joins[stage].needs.add(self._confirmation(one, one.kind.checked_by))
        return self.joins[stage]

    def _confirmation(self, item: Item, checked_by: Iterable[str]) -> Node:
        """It is not among the item's own steps, as only some of what waits for the item waits for this."""
        if item not in self.confirmations:
            self.confirmations[item] = Node(
                label=str(item),
                needs={*self.nodes[item], *map(self.join, item.needs)},
                after={self.joins["built", kind] for kind in checked_by},
                operation=Operation.CONFIRM,
                item=item,
            )
        return self.confirmations[item]


def goes_last(item: Item) -> bool:
    return item.removes and isinstance(item.kind, Succeeding)


def lock_of(item: Item) -> Hashable | None:
    resource = item.draft or item.resource
    return item.kind.lock(item.values, resource) if resource else None


def waiting_for(jobs: Iterable[Job], among: Iterable[Job]) -> set[Job]:
    """The jobs that have to wait for any of these, directly or not."""
    return following(jobs, followers_of(among))


def following(jobs: Iterable[Job], followers: Mapping[Job, list[Job]]) -> set[Job]:
    found: set[Job] = set()
    unseen = list(jobs)
    while unseen:
        new = set(followers[unseen.pop()]) - found
        found |= new
        unseen += new
    return found
