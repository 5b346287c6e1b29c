# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Turns one machine pool into the machines to keep, build, replace and delete."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator
from dataclasses import replace

from .._engine.cloud import Cloud
from .._engine.errors import InvalidInput, concerning, joined, quoted
from .._engine.marks import CLUSTER, OWNER, TEMPLATE, mark_value
from .._engine.plan import Blocker, Difference
from .._engine.planning.composite import Planning
from .._engine.planning.differences import AS_BUILT
from .._engine.planning.item import Item, Stage, cannot_change
from .._engine.planning.survey import Found
from .._engine.planning.unlisted import deletion
from .._engine.schema.fields import Role
from .._engine.schema.values import Resource, Values, without
from .machines import (
    POOL,
    REPLACES,
    at_rest,
    by_pool,
    digest,
    has_failed,
    is_running,
    is_stuck,
    lost_data,
    part,
    pool_marks,
    unreadiness,
)
from .platform import Platform
from .roll import roll
from .spread import Machine, spread
from .traffic import Traffic

Differences = dict[str, Difference]


class Sizing:
    def __init__(self, platform: Platform, cloud: Cloud, pool: Item, planning: Planning) -> None:
        self._platform, self._cloud, self._pool, self._planning = platform, cloud, pool, planning
        kind = self._kind = platform.machine_kind(cloud)
        values = self._values = pool.values
        self._marks = pool_marks(values)
        self._template: Values = values.get("template", {})
        with concerning("ignore_changes"):
            self._ignored = {name for option in pool.declaration.ignore_changes for name in self._fields_of(option)}
        self._unreadable = {
            name: value for name, value in self._template.items() if kind.field[name].role is Role.CREATE_ONLY
        }
        self._digest = digest(self._marks, self._unreadable)
        self._names = self._free_names()

    def _fields_of(self, option: str) -> Collection[str]:
        """The fields of a machine that are left alone if changes to this option of the pool are ignored."""
        wholes = {"replicas": (), "labels": (self._platform.labelled_by,), "template": tuple(self._template)}
        wholes |= dict.fromkeys(self._platform.balanced_by, ())
        if option in wholes:
            return wholes[option]
        if not option.startswith("template."):
            raise InvalidInput(f"a pool can ignore only {', '.join(wholes)} and template.OPTION, not {option}.")
        spelling = option.removeprefix("template.")
        if names := [field.name for field in self._kind.fields if spelling in (field.name, *field.aliases)]:
            return names
        raise InvalidInput(f"a machine has no option {quoted(spelling)}.")

    def removal(self) -> list[Item]:
        members = self._members()
        deletions = [self._deletion(machine) for machine in members]
        return [*deletions, *self._traffic(members).leave(deletions)]

    def _traffic(self, members: list[Resource]) -> Traffic:
        return self._platform.traffic(self._cloud, self._pool, self._planning, members)

    def parts(self) -> list[Item]:
        kind, asked = self._kind, self._pool.declaration
        if self._values.get("replicas") == 0 and "replicas" not in asked.ignore_changes:
            return self.removal()
        members = at_rest(self._cloud, kind, self._members(), asked)
        count, traffic = self._count(members), self._traffic(members)
        failed = [machine for machine in members if has_failed(kind, machine)]
        # A stuck machine may still recover, so it is deleted without `allow_replace` only if the pool has too many.
        stuck = [machine for machine in members if is_stuck(kind, machine, asked)]
        # So is a successor that never took over, once the template has moved on from it.
        ids = {mark_value(machine["id"]) for machine in members}
        successors = [one for one in members if kind.marks(one).get(REPLACES) in ids and one not in failed]
        stuck += [
            one for one in successors if one not in stuck and not traffic.is_serving(one) and self._objections(one)
        ]
        failed += stuck[: max(len(members) - len(failed) - count, 0)]
        leaving = {machine["id"] for machine in failed}
        healthy = [machine for machine in members if machine["id"] not in leaving]
        # If another went in place of a machine that has its successor, `_count` would take the two that stay for one.
        predecessors = {kind.marks(machine)[REPLACES] for machine in successors if machine["id"] not in leaving}
        healthy.sort(key=lambda machine: mark_value(machine["id"]) in predecessors)
        places = self._platform.places(self._cloud, self._values, healthy) or [{}]
        machines = [self._appraised(number, machine, places, traffic) for number, machine in enumerate(healthy)]
        if predecessors:  # a resumed roll's new machines may get no traffic yet, but the old ones are to go
            machines = [replace(machine, gets_no_traffic=False) for machine in machines]
        # Inside a range, where the machines are is the autoscaler's business, and without zones it is the cloud's.
        is_fixed = "replicas" in self._values and bool(self._values.get(self._platform.spread_by))
        layout = spread(machines, len(places), count, rebalance=is_fixed and asked.allow_replace)
        if is_fixed and not layout.is_even:
            self._cloud.warn(f"{self._pool} is spread unevenly. `allow_replace: true` moves machines to even it out.")
        kept = [self._kept(healthy[machine.number]) for machine in layout.kept]
        added = [self._new(places[place]) for place in layout.added]
        cleared = [self._failure(machine, successor) for machine, successor in zip(failed, added, strict=False)]
        cleared += map(self._deletion, failed[len(added) :])
        surplus = {machine: self._deletion(healthy[machine.number]) for machine in layout.surplus}
        old = [self._outdated(healthy[machine.number], places[place]) for machine, place in layout.replaced.items()]
        new = [*added, *(item.successor for item in old if item.successor)]
        if old and not asked.allow_replace:
            advice = f"Set `allow_replace: true` to roll {self._pool}, which replaces {len(old)} of its machines."
            old[0].blockers.append(cannot_change(old[0].differences, advice))
        owners = {kind.marks(machine).get(OWNER) for machine in members} - {None}
        for item in new if len(owners) == 1 else ():  # a topology's pool stays whole when a task scales it
            item.marks[OWNER] = str(min(owners, key=str))
        joining = traffic.join([*kept, *new])
        succeeded = [item for machine, item in surplus.items() if machine.outdated or predecessors]
        self._order(traffic, kept, succeeded, old, new)
        deletions = [*cleared, *surplus.values(), *old]
        return [*kept, *new, *deletions, *joining, *traffic.leave(deletions)]

    def _order(
        self, traffic: Traffic, kept: list[Item], succeeded: list[Item], old: list[Item], new: list[Item]
    ) -> None:
        """A resumed roll first finishes the machines that it had begun, and deletes those that they replace."""
        surge, unavailable = self._values["max_surge"], self._values["max_unavailable"]
        finished, dropped = traffic.readiness(kept), Stage(succeeded)
        for item in (*succeeded, *old[: surge + unavailable]):
            item.needs += [finished] if kept else []
        for item in new:
            item.needs += [dropped] if succeeded else []
        for item, needs in roll(old, new, surge, unavailable):
            item.needs += [traffic.readiness(needs)] if needs else []

    def _members(self) -> list[Resource]:
        return list(self._cloud.derived(by_pool, self._kind).get((self._marks[CLUSTER], self._marks[POOL]), ()))

    def _count(self, members: list[Resource]) -> int:
        values = self._values
        if "replicas" in values and not (members and "replicas" in self._pool.declaration.ignore_changes):
            return int(values["replicas"])
        if "min_replicas" not in values and not members:
            raise InvalidInput("creating it requires: replicas, or min_replicas and max_replicas.")
        # A roll that was halted leaves machines beside their successors.
        succeeded = {self._kind.marks(machine).get(REPLACES) for machine in members}
        count = sum(mark_value(machine["id"]) not in succeeded for machine in members)
        return int(min(max(count, values.get("min_replicas", 0)), values.get("max_replicas", count)))

    def _appraised(self, number: int, machine: Resource, places: list[Values], traffic: Traffic) -> Machine:
        place = next((index for index, values in enumerate(places) if not self._compare(machine, values)), None)
        is_serving = traffic.is_serving(machine)
        is_idle = not (is_running(self._cloud, self._kind, machine) and is_serving)
        return Machine(number, place, bool(self._objections(machine)), is_idle, gets_no_traffic=not is_serving)

    def _compare(self, machine: Resource, values: Values) -> Differences:
        return self._planning.compare(self._cloud, self._kind, machine, values | {"name": machine["name"]})

    def _objections(self, machine: Resource) -> Differences:
        """The differences from the template that only a new machine can remove."""
        if is_stuck(self._kind, machine, self._pool.declaration):
            return unreadiness(machine)
        if "template" not in self._values:
            return {}
        with concerning("template"):
            differences = self._compare(machine, without(self._template, *self._ignored))
        objections = {
            name: difference
            for name, difference in differences.items()
            if self._kind.field[name].role is not Role.UPDATABLE or name in self._platform.disruptive
        }
        is_ignored = any(self._kind.field[name].role is Role.CREATE_ONLY for name in self._ignored)
        is_known = is_ignored or not objections.keys().isdisjoint(self._unreadable)
        if not is_known and self._kind.marks(machine).get(TEMPLATE, self._digest) != self._digest:
            objections[" or ".join(self._unreadable) or TEMPLATE] = AS_BUILT
        return objections

    def _free_names(self) -> Iterator[str]:
        """Skips the names of machines outside the pool too, as the engine would take such a one for the new machine."""
        prefix = f"{self._values['cluster']}-{self._values['name']}-"
        taken = self._platform.taken_names(self._cloud.as_found(), prefix)
        names = (f"{prefix}{number}" for number in itertools.count())
        yield from (name for name in names if name not in taken)

    def _kept(self, machine: Resource) -> Item:
        readable = without(self._template, *self._unreadable, *self._ignored)
        item = part(self._pool, self._kind, readable | {"name": machine["name"]}, machine)
        item.declaration = replace(item.declaration, ignore_changes=self._ignored)
        return item

    def _new(self, place: Values) -> Item:
        if "template" not in self._values:
            raise InvalidInput("building a machine requires: template.")
        name = self._kind.field["name"].type.parse(next(self._names))
        item = part(self._pool, self._kind, self._template | place | {"name": name})
        item.marks = self._marks | {TEMPLATE: self._digest}
        return item

    def _deletion(self, machine: Resource) -> Item:
        item = deletion(self._cloud, Found(self._kind, machine), self._platform.disposal(self._template))
        asked = self._pool.declaration
        item.declaration = replace(item.declaration, wait=asked.wait, timeout=asked.timeout)
        # A machine that never came up holds nothing to protect, and Nova would not even let its protection be lifted.
        item.is_leftover = has_failed(self._kind, machine) and not self._platform.has_run(machine)
        return item

    def _failure(self, machine: Resource, successor: Item) -> Item:
        item = self._deletion(machine)
        item.successor, item.differences = successor, unreadiness(machine)
        is_allowed = item.is_leftover or self._pool.declaration.allow_replace
        if not is_allowed and (data := lost_data(self._cloud, item)):
            message = f"it has failed after it had run, and replacing it deletes {joined(list(map(str, data)))}."
            item.blockers.append(Blocker(f"{message} Repair it, or set `allow_replace: true` on {self._pool}."))
        return item

    def _outdated(self, machine: Resource, place: Values) -> Item:
        item = self._deletion(machine)
        item.differences = self._objections(machine) or self._compare(machine, place)
        item.successor = self._new(place)
        item.successor.marks[REPLACES] = mark_value(machine["id"])
        return item
