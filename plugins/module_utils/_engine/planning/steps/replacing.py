# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The steps that build a replacement before anything is deleted, and those that delete the old resource last."""

from __future__ import annotations

from collections.abc import Sequence

from ...marks import SUCCEEDS
from ...plan import Action, Operation, SideEffect
from ...scheduler import Job
from ...schema.pending import is_pending
from ..graph import reliances
from ..identity import succession_mark
from ..item import Item
from .step_graph import Node, StepGraph, goes_last, waiting_for

_SEQUENCES = {
    Operation.PREPARE: SideEffect("The new one is built first, and the old one is deleted only if that works."),
    Operation.TRY: SideEffect(
        "The old one is deleted first, but only once a trial copy of the new one could be built."
    ),
    None: SideEffect("The old one is deleted first, so nothing is left if the cloud then refuses the new one."),
}


def add_preparations(graph: StepGraph) -> list[Node]:
    """The replacements, or trial copies of them, that can exist beside the old resources."""
    replaced = {
        item.target: item
        for item in graph.items
        if item.action is Action.REPLACE and not item.is_impossible and not goes_last(item)
    }
    nodes: dict[Item, Node | None] = {}

    def prepare(item: Item) -> Node | None:
        """It must refer to nothing new but the parent that it is prepared with."""
        if item not in nodes:
            nodes[item], beside = None, item.beside
            links = reliances(item, beside.values) if beside else []
            new = [one for one in links if is_pending(one.target[1]) and not one.field.late]
            parents = [prepare(replaced[t]) if ref.cascades and t in replaced else None for f, ref, t in new]
            if beside and all(parent and parent.operation is Operation.PREPARE for parent in parents):
                operation = Operation.TRY if beside.is_trial else Operation.PREPARE
                node = nodes[item] = graph.add(item, operation, interim=beside.values)
                node.needs.update(filter(None, parents))
                node.lock = Operation.TRY if beside.is_trial else node.lock  # one at a time, to spare the quota
        return nodes[item]

    for item in replaced.values():
        node = prepare(item)
        item.beside = item.beside if node else None
        item.side_effects.append(_SEQUENCES[node.operation if node else None])
    return list(filter(None, nodes.values()))


def gate_teardown(graph: StepGraph, prepared: Sequence[Node], teardown: Sequence[Node]) -> None:
    """Nothing is deleted unless all the preparations succeed, except the leftovers of an earlier attempt."""
    if not prepared:
        return
    clearing: set[Job] = set()
    unseen: list[Job] = [node for node in teardown if node.item and node.item.is_leftover]
    while unseen:
        clearing.add(job := unseen.pop())
        job.after.clear()
        unseen += job.needs - clearing
    graph.joins["cleared"].needs.update(clearing)
    postponed = [node for node in prepared if node.item and node.item.is_postponed]
    later = {*postponed, *waiting_for(postponed, among=prepared)}  # a further plan gates those
    graph.joins["prepared"].needs.update(node for node in prepared if node not in later)
    for node in prepared:
        node.needs.add(graph.joins["cleared"])
    for node in (node for node in teardown if node not in clearing):
        node.needs.add(graph.joins["prepared"])


def add_retirement(graph: StepGraph) -> list[Node]:
    """What goes only once its users have moved."""
    nodes = {item: graph.add(item, Operation.DELETE) for item in graph.items if goes_last(item)}
    by_target = {item.found: node for item, node in nodes.items()}
    by_mark = {succession_mark(item.resource or {}): node for item, node in nodes.items()}
    for user in graph.items if nodes else ():
        for node in filter(None, (by_target.get(one.target) for one in reliances(user, user.observed))):
            node.needs.update(graph.nodes[user])
            graph.relied_on.add(user)
    for item, node in nodes.items():
        node.needs.add(graph.joins["prepared"])
        node.after.update(graph.joins["gone", kind] for kind in item.kind.order(item.observed).outlasts)
        # The oldest goes first, as only the mark of its successor tells a rerun that it is no stranger.
        if older := by_mark.get(item.kind.marks(item.resource or {}).get(SUCCEEDS, "")):
            node.needs.add(older)
    return [*nodes.values(), *(graph.add(item, Operation.CREATE) for item in nodes if item.draft)]
