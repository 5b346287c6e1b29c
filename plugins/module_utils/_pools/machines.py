# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds the machines of clusters and pools, by their marks alone."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import unquote

from .._engine.cloud import Cloud
from .._engine.errors import Timeout
from .._engine.kind import Health, Kind, Proposal
from .._engine.marks import CLUSTER, OWNER, Marks, belonging, mark_value
from .._engine.plan import STATUS, Action, Difference, Loss
from .._engine.planning.composite import Part
from .._engine.planning.item import Item
from .._engine.planning.survey import Found
from .._engine.polling import Deadline
from .._engine.schema.declaration import Declaration
from .._engine.schema.values import Resource, Values
from .._engine.waiting import settled, status_of
from .platform import POWER, RUNNING

POOL = "pool"
REPLACES = "replaces"  # the id of the machine that it was built to succeed

HIBERNATED = "hibernated"

_LAST_LOOK = 5  # seconds for a machine whose turn comes after another has used up the timeout


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:16]


def pool_marks(pool: Values) -> Marks:
    """What the parts of a machine pool are found by."""
    return {CLUSTER: mark_value(pool["cluster"]), POOL: mark_value(pool["name"])}


def clusters_of(marks: Marks) -> set[str]:
    """A topology is part of the cluster of its name."""
    return set(belonging(marks).values())


def membership(marks: Marks) -> dict[str, str | None]:
    cluster, pool = marks.get(CLUSTER) or marks.get(OWNER), marks.get(POOL)
    return {"cluster": cluster and unquote(cluster), "machine_pool": pool and unquote(pool)}


def by_cluster(cloud: Cloud, kind: Kind[Any]) -> dict[str, list[Resource]]:
    """By the mark of each cluster, its machines, with `worker-9` before `worker-10`."""
    grouped = defaultdict(list)
    for machine in _in_order(cloud, kind):
        for cluster in clusters_of(kind.marks(machine)):
            grouped[cluster].append(machine)
    return grouped


def by_pool(cloud: Cloud, kind: Kind[Any]) -> dict[tuple[str | None, str | None], list[Resource]]:
    """Machines, or other parts of pools, in the same order, by the marks of their cluster and pool."""
    grouped = defaultdict(list)
    for machine in _in_order(cloud, kind):
        marks = kind.marks(machine)
        grouped[marks.get(CLUSTER), marks.get(POOL)].append(machine)
    return grouped


def _in_order(cloud: Cloud, kind: Kind[Any]) -> list[Resource]:
    return sorted(kind.everything(cloud), key=lambda one: (len(one["name"]), one["name"], one["id"]))


def at_rest(cloud: Cloud, kind: Kind[Any], machines: Sequence[Resource], asked: Declaration) -> list[Resource]:
    """The machines once the work of an earlier run has ended, or the time for that. Then it is known which failed."""
    if not asked.wait or all(kind.health(machine) is not Health.BUSY for machine in machines):
        return list(machines)
    deadline, latest = Deadline(asked.timeout), []
    for machine in machines:
        try:
            view = cloud.view(timeout=max(deadline.remaining, _LAST_LOOK))
            latest.append(settled(view, kind, machine) if kind.health(machine) is Health.BUSY else machine)
        except Timeout:
            latest.append(machine)
    cloud.store.forget()
    cloud.deadline.restart()
    return list(filter(None, latest))


def is_stuck(kind: Kind[Any], machine: Resource, asked: Declaration) -> bool:
    """Asked of what `at_rest` returns."""
    return asked.wait and kind.health(machine) is Health.BUSY


def unreadiness(machine: Resource) -> dict[str, Difference]:
    return {STATUS: Difference(status_of(machine), "ready")}


def has_failed(kind: Kind[Any], machine: Resource) -> bool:
    return kind.health(machine) is Health.FAILED


def is_running(cloud: Cloud, kind: Kind[Any], machine: Resource) -> bool:
    return kind.read(cloud, machine, [POWER]).get(POWER) == RUNNING


def power_of(cloud: Cloud, kind: Kind[Any], machines: Iterable[Resource]) -> str:
    def state(machine: Resource) -> str:
        if (health := kind.health(machine)) in (Health.BUSY, Health.FAILED):
            return health.name.lower()
        return RUNNING if is_running(cloud, kind, machine) else HIBERNATED

    states = set(map(state, machines))
    return "mixed" if len(states) > 1 else next(iter(states), RUNNING)


def part(whole: Item, kind: Kind[Any], values: Values, resource: Resource | None = None) -> Item:
    """A resource that a composite wants, with the composite's own `wait`, `timeout` and `warm_up`."""
    asked = whole.declaration
    declaration = Declaration(
        kind, values, wait=asked.wait, timeout=asked.timeout, warm_up=asked.warm_up, is_entry=False
    )
    return Item(declaration, values, resource=resource)


def lost_data(cloud: Cloud, deletion: Item) -> list[Loss]:
    """The data that a planned deletion takes, be it the resource's own or that of a boot volume."""
    kind, resource = deletion.kind, deletion.resource or {}
    own = [Found(kind, resource).loss(deletion.declaration.label)] if kind.holds_data else []
    effects = kind.effects(cloud.as_found(), Proposal(Action.DELETE, deletion.values, resource))
    return own + [effect for effect in effects if isinstance(effect, Loss) and effect.holds_data]


def presented(cloud: Cloud, kind: Kind[Any], parts: Iterable[Part]) -> list[Values]:
    return [kind.present(cloud, one.resource, one.values) for one in parts if one.kind == kind.name]
