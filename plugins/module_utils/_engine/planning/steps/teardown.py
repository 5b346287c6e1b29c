# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The steps that drain and delete resources, and the updates that let go of those first."""

from __future__ import annotations

from collections.abc import Container, Mapping

from ...errors import quoted
from ...plan import Action, Operation, SideEffect
from ...scheduler import break_circles
from ...schema.containers import ListOf
from ...schema.references import OnDelete, Target
from ...schema.values import Values
from ...traits import Pinning, Serving
from ..graph import reliances
from ..item import Item
from .step_graph import Node, StepGraph, goes_last


def add_teardown(graph: StepGraph) -> list[Node]:
    going = [item for item in graph.items if item.removes and not goes_last(item)]
    doomed = {item.found: item for item in going}
    draining = [node for item in going for node in _draining(graph, item, doomed)]
    nodes = {item: graph.add(item, Operation.DELETE, item.reset or ()) for item in going}
    for item in (item for item in graph.items if item.action is Action.UPDATE):
        pinned = _pinned(item, doomed)
        interim = _without_doomed(item, doomed) | {name: v for one in pinned.values() for name, v in one.items()}
        if interim:
            nodes[item] = graph.add(item, Operation.UPDATE, interim, interim)
            graph.releases.update({} if pinned else {item: nodes[item]})
        for target, values in pinned.items():
            nodes[doomed[target]].needs.add(nodes[item])
            setting = ", ".join(f"{name} {quoted(value)}" for name, value in values.items())
            item.side_effects.append(SideEffect(f"It has {setting} while {doomed[target]} is deleted.", (*values,)))
    for item in nodes:
        _order_teardown(graph, item, nodes, doomed)
    for item in going:
        if item.rebuilt_with in nodes:
            _leave_to_parent(nodes[item], nodes[item.rebuilt_with])
    for join in {need for node in nodes.values() for need in node.needs}.difference(nodes.values()):
        graph.relied_on.update(node.item for node in join.needs if isinstance(node, Node) and node.item)
    break_circles([*nodes.values(), *graph.joins.values()])
    return [*draining, *nodes.values()]


def _draining(graph: StepGraph, item: Item, doomed: Container[Target | None]) -> list[Node]:
    """There is no use in draining what its parent takes along."""
    if item.drain_time is None or not isinstance(item.kind, Serving):
        return []
    if any(one.ref.on_delete is OnDelete.PARENT and one.target in doomed for one in reliances(item, item.observed)):
        return []
    item.side_effects.append(SideEffect(f"It is drained first, and its work gets {item.drain_time:g} s to end."))
    drain = graph.add(item, Operation.DRAIN, interim=dict(item.kind.draining))
    pause = graph.add(item, Operation.PAUSE)
    pause.lock, pause.seconds = None, item.drain_time
    return [drain, pause]


def _order_teardown(
    graph: StepGraph, item: Item, nodes: Mapping[Item, Node], doomed: Mapping[Target | None, Item]
) -> None:
    node, joins, values = nodes[item], graph.joins, item.values | item.observed
    for reference, ref, target in reliances(item, values):
        other = doomed.get(target, item)
        lets_go = item.removes or reference.name in item.differences
        if other is not item and ref.on_delete is OnDelete.PARENT and item.removes:
            node.needs.add(nodes[other])  # by then the parent has taken it along
        elif other is not item and lets_go:
            nodes[other].needs.add(node)
            graph.relied_on.add(item)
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


def _leave_to_parent(child: Node, parent: Node) -> None:
    """A rerun inherits from an old resource that still stands, so that must not lose a child before it goes itself."""
    if child in parent.needs:
        parent.needs.remove(child)
        parent.needs.update(child.needs)
        child.needs.add(parent)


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
