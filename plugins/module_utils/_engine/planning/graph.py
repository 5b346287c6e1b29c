# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Every ordering of the engine: of inspections, and of the steps of a plan.

Where many jobs wait for many others, they wait for one join, so the graph grows no faster than the plan.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

from ..plan import Action
from ..scheduler import Job, break_circles
from ..schema.fields import Field
from ..schema.references import Link, Ref, Target
from ..schema.values import Values
from .composite import Composite
from .item import Item


class Joins(dict[Hashable, Job]):
    """Jobs that only wait for others, each made when its key is first used."""

    def __missing__(self, key: Hashable) -> Job:
        return self.setdefault(key, Job(""))


def inspection_jobs(items: Sequence[Item], inspect: Callable[[Item], None]) -> list[Job]:
    """References are still names here, so an item waits for the entries that have those names."""
    jobs = {item: Job(str(item), partial(inspect, item)) for item in items}
    joins = Joins()
    for item, job in jobs.items():
        joins["kind", item.kind.name].after.add(job)
        for kind in item.kind.part_kinds if isinstance(item.kind, Composite) else ():
            joins["parts", kind].needs.add(job)
        for name in filter(None, (item.values.get("name"), item.values.get("id"), item.declaration.twin_id)):
            joins["name", item.kind.name, name].needs.add(job)
    for item, job in jobs.items():
        if item.action is not Action.NONE:
            continue  # a composite has planned it
        for field, ref, text in item.kind.references(item.values):
            for kind in () if field.late else ref.kinds:
                if entry := joins.get(("name", kind, text)) or joins.get(("parts", kind)):
                    job.needs.add(entry)
        job.needs.update(jobs[other] for other in item.reads)
        job.after.update(joins["kind", kind] for kind in item.kind.order(item.values).follows)
    everything = [*jobs.values(), *joins.values()]
    if any(item.reads for item in items):  # an entry may use the output of a Heat stack that follows its kind
        break_circles(everything, keep_needs=True)
    return everything


class Reliance(NamedTuple):
    """That an item refers to another one."""

    field: Field
    ref: Ref
    target: Target


def reliances(item: Item, values: Values) -> list[Reliance]:
    found = item.kind.references(values)
    return [Reliance(field, ref, link.target) for field, ref, link in found if isinstance(link, Link)]


def dependencies(items: Sequence[Item]) -> dict[Item, set[Item]]:
    """For each item, those that it refers to. On a network with a single subnet, that includes the subnet."""
    by_target = {item.target: item for item in items}
    links = {item: reliances(item, item.values) for item in items}
    completers: dict[Target, list[Item]] = defaultdict(list)
    for item in items:
        for target in {one.target for one in links[item] if one.ref.completes}:
            completers[target].append(item)
    found: dict[Item, set[Item]] = {item: set() for item in items}
    for item in items:
        for one in links[item]:
            found[item].update([by_target[one.target]] if one.target in by_target else [])
            if not one.ref.completes and len(sole := completers.get(one.target, ())) == 1:
                found[item].update(sole)
        found[item].update(other for other in item.reads if other in found)
        found[item].discard(item)
    return found
