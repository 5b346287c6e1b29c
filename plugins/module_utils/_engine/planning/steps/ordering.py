# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Turns planned items into ordered steps: replacements beside the old resources, then what must go, then the rest."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from types import MappingProxyType

from ...plan import Step
from ...scheduler import Job, check_order
from ..item import Item
from .building import add_building, bundles_of, give_precedence
from .replacing import add_preparations, add_retirement, gate_teardown
from .step_graph import Node, StepGraph, waiting_for
from .teardown import add_teardown


def build_steps(items: Sequence[Item]) -> tuple[Step, ...]:
    """Also adds to the items the side effects that only their order reveals."""
    graph = StepGraph(items)
    jobs = _jobs(graph)
    places = {job: place for place, job in enumerate(jobs)}
    positions: dict[Item | None, int] = {item: position for position, item in enumerate(items)}

    def frozen(job: Job) -> Step:
        node = job if isinstance(job, Node) else Node("")
        return Step(
            node.operation,
            positions.get(node.item),
            needs=tuple(sorted(places[other] for other in job.needs)),
            after=tuple(sorted(places[other] for other in job.after)),
            lock=job.lock,
            fields=node.fields,
            interim=MappingProxyType(node.interim),
            wait=graph.waits(node),
            members=tuple(places[member] for member in node.members),
            seconds=node.seconds,
        )

    return tuple(map(frozen, jobs))


def _jobs(graph: StepGraph) -> list[Job]:
    prepared, teardown, build = add_preparations(graph), add_teardown(graph), add_building(graph)
    gate_teardown(graph, prepared, teardown)
    retirement = add_retirement(graph)
    graph.add_stages()
    build += graph.confirmations.values()
    jobs = [*prepared, *teardown, *build, *retirement, *graph.joins.values()]
    last = set(_release_last(graph, waiting_for(build, among=jobs)))
    jobs.sort(key=lambda job: job in last)
    jobs += give_precedence(graph.main)
    for bundle in bundles_of(graph.main, jobs):
        jobs.append(bundle)
        build.append(bundle)
    after_building, torn_down = waiting_for(build, among=jobs), Job("")
    torn_down.after.update(job for job in teardown if job not in after_building)
    for job in build:
        job.after.add(torn_down)
    check_order([*jobs, torn_down])
    return [*jobs, torn_down]


def _release_last(graph: StepGraph, after_building: Container[Job]) -> Iterator[Node]:
    """Where a list can lose a doomed resource only after other things are built, it first gains what is new.

    So a router serves both subnets while a pool rolls from one to the other. Yields the steps that now come last.
    """
    for item, release in graph.releases.items():
        if release in after_building:
            main = graph.main[item]
            main.interim = {
                name: item.values[name] + [one for one in item.observed[name] if one not in rest]
                for name, rest in release.interim.items()
            }
            for node in graph.nodes[item][1:]:
                node.needs = node.needs - {release} | set(map(graph.join, item.needs))
            release.needs.add(main)
            release.interim, release.fields = {}, main.fields
            yield release
