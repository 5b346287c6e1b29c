# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Turns a pool's `lb_pools` into the members to keep, add and drain."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..._engine.errors import InvalidInput, concerning, quoted
from ..._engine.kind import Health
from ..._engine.marks import CLUSTER, DRAIN, OWNER, Marks, mark_value
from ..._engine.planning.composite import Planning
from ..._engine.planning.item import Item, Stage
from ..._engine.planning.resolver import name_of
from ..._engine.planning.survey import Found, inventory
from ..._engine.planning.unlisted import deletion
from ..._engine.schema.references import Link
from ..._engine.schema.values import Resource, Values
from ..._pools.machines import POOL, REPLACES, by_pool, has_failed, is_running, part, pool_marks
from ..._pools.platform import POWER, RUNNING
from ..._pools.traffic import Traffic
from ..api.cloud import OpenStack
from ..compute.server.ports import declared_nics
from ..load_balancer.member import AT_FIRST_ADDRESS, by_machine, is_at
from ..load_balancer.member_health import ailment, monitor_of
from .lb_pools import DRAIN_TIME, LB_POOLS, USUAL_SETTINGS, WAIT_FOR_HEALTH, as_item

# A mark on a machine that may have members. Pools without it never ask Octavia, which may be down or closed to them.
_BALANCED = "balanced"
_LISTED, _INHERITED = "listed", "inherited"  # its values: whether `lb_pools` was given when the machine got it

_UNASKED = "Its machine pool omits `lb_pools`, so it stays. List its pool there, or remove it with `lb_pools: []`."

Endpoint = tuple[str, int]  # the id of a load balancer's pool, and a port


class _Wish(NamedTuple):
    """One item of `lb_pools`."""

    options: Values  # with names
    linked: Values

    @property
    def endpoint(self) -> Endpoint:
        return self.linked["pool"].id, self.linked["protocol_port"]


def _endpoint(member: Resource) -> Endpoint:
    return member["pool_id"], member["protocol_port"]


class Memberships(Traffic):
    def __init__(self, cloud: OpenStack, pool: Item, planning: Planning, machines: Sequence[Resource]) -> None:
        self._cloud, self._found, self._pool, self._planning = cloud, cloud.as_found(), pool, planning
        self._kind, self._servers = cloud.kinds["lb_member"], cloud.kinds["server"]
        self._machines = {machine["id"]: machine for machine in machines}
        self._marks = pool_marks(pool.values)
        members = self._read_members()
        self._members = by_machine(self._found, members, machines if members else ())
        self._is_ignored = bool(members) and LB_POOLS.name in pool.declaration.ignore_changes
        self._is_listed = LB_POOLS.name in pool.values and not self._is_ignored
        self._parts: dict[Item, list[Item]] = defaultdict(list)  # the members that each staying machine is to have
        self._pool_ids: dict[Item, str] = {}  # of each of those
        self._kept: set[str] = set()

    def _read_members(self) -> list[Resource]:
        pool, cloud, kind = self._pool, self._found, self._kind
        if pool.values.get(LB_POOLS.name) or any(_BALANCED in self._servers.marks(m) for m in self._machines.values()):
            grouped = cloud.derived(by_pool, kind) if cloud.offers(kind.optional_service) else {}
            members = grouped.get((self._marks[CLUSTER], self._marks[POOL]), [])
        elif not self._machines and not pool.declaration.present and not pool.owner:  # they were deleted by hand
            members = [found.resource for found in inventory(cloud, [kind])]
        else:
            members = []
        return [member for member in members if self._marks.items() <= kind.marks(member).items()]

    def is_serving(self, machine: Resource) -> bool:
        members = self._members.get(machine["id"], ())
        if not members:
            return not self._members
        checks = self._pool.values.get(WAIT_FOR_HEALTH.name, WAIT_FOR_HEALTH.default)
        return not any(ailment(one, monitor_of(self._found, one) if checks else None) for one in members)

    # Joining.

    def join(self, staying: Sequence[Item]) -> list[Item]:
        with concerning(LB_POOLS.name):
            wishes = self._listed() if self._is_listed else self._inherited()
            for wish in wishes.values() if any(not machine.resource for machine in staying) else ():
                self._check_template(wish)
        mark = {_BALANCED: _LISTED if self._is_listed else _INHERITED} if wishes else {}
        present = set(map(mark_value, self._machines))
        for machine in staying:
            marks = self._servers.marks(machine.resource) if machine.resource else mark
            if not machine.resource:
                machine.marks |= mark
            elif _BALANCED not in marks:
                machine.required_marks |= mark
            if wishes:
                self._remember_drain_time(machine)
            had = set(map(_endpoint, self._members.get((machine.resource or {}).get("id", ""), ())))
            # A successor that an interrupted run left outside the pools must join before its predecessor goes.
            joins_all = self._is_listed or marks.get(_BALANCED) == _INHERITED or marks.get(REPLACES) in present
            for endpoint, wish in wishes.items():
                if joins_all or endpoint in had:
                    self._add(machine, wish, marks | machine.marks)
        return [member for machine in staying for member in self._parts[machine]]

    def _remember_drain_time(self, machine: Item) -> None:
        """A prune has no entry to read it from. A machine that takes no tags just now gets it in a later run."""
        if DRAIN_TIME.name not in self._pool.values:
            return
        seconds, found = str(self._pool.values[DRAIN_TIME.name]), machine.resource
        if seconds == (self._servers.marks(found) if found else {}).get(DRAIN, str(DRAIN_TIME.default)):
            return
        if not found:
            machine.marks |= {DRAIN: seconds}
        elif self._servers.mark_store and self._servers.mark_store.can_write(found):
            machine.required_marks |= {DRAIN: seconds}

    def _wish(self, options: Values) -> _Wish:
        return _Wish(options, self._planning.resolve(self._cloud, self._kind, options))

    def _listed(self) -> dict[Endpoint, _Wish]:
        wishes: dict[Endpoint, _Wish] = {}
        for wish in map(self._wish, self._pool.values[LB_POOLS.name]):
            if wishes.setdefault(wish.endpoint, wish) is not wish:
                raise InvalidInput(f"lists port {wish.endpoint[1]} of pool {quoted(wish.options['pool'])} twice.")
        return wishes

    def _inherited(self) -> dict[Endpoint, _Wish]:
        """By the endpoints that the members have now, which differ from a wish's if the plan replaces the pool."""
        wishes: dict[Endpoint, _Wish] = {}
        for machine_id, machine in self._machines.items():
            for member in (one for one in self._members.get(machine_id, ()) if _endpoint(one) not in wishes):
                item = as_item(self._found, member, machine)
                wishes[_endpoint(member)] = self._wish(
                    {name: self._text(value) if isinstance(value, Link) else value for name, value in item.items()}
                )
        return wishes

    def _text(self, link: Link) -> str:
        """Only its name leads to a resource that the plan replaces."""
        return link.id if self._cloud.kinds[link.kind].lookup(self._cloud, link.id, {}) else name_of(self._found, link)

    def _check_template(self, wish: _Wish) -> None:
        """The lack of an address would otherwise show only once the machine is built."""
        template = self._pool.values["template"]
        if not template.keys() & {"network", "nics"}:
            return
        if not (nics := declared_nics(template)):
            raise InvalidInput("the template gives a machine no network, so it would have no address.")
        networks = [self._wish({"network": nic["network"]}).linked["network"] for nic in nics]
        subnet = wish.linked.get("subnet_id")
        asked = {"network": wish.linked.get("network"), "subnet_id": subnet and subnet.resource.get("network_id")}
        for name, network in asked.items():
            if network and network not in networks and not any(one.assumed for one in (*networks, wish.linked[name])):
                raise InvalidInput(
                    f"the template gives a machine no address in {wish.linked[name].kind} {quoted(wish.options[name])}."
                )

    def _add(self, machine: Item, wish: _Wish, marks: Marks) -> None:
        member = self._present_member(machine.resource, wish) if machine.resource else None
        values = USUAL_SETTINGS | wish.options
        if member:
            self._kept.add(member["id"])
            values["name"] = member["name"] or member["id"]
        else:
            values["name"] = self._free_name(f"{machine.values['name']}:{wish.endpoint[1]}", wish)
            values["server"] = machine.resource["id"] if machine.resource else machine.values["name"]
            values |= AT_FIRST_ADDRESS.set(True)
        item = part(self._pool, self._kind, values, member)
        item.declaration = replace(
            item.declaration,
            warm_up=0,
            ignore_changes=() if self._is_listed else (*USUAL_SETTINGS, "tags"),
            origin=f"in {LB_POOLS.name} of {self._pool.kind.name} {quoted(self._pool.values['name'])}",
        )
        item.marks = self._marks | ({OWNER: marks[OWNER]} if OWNER in marks else {})
        item.needs.append(Stage([machine]))
        item.unasked = "" if self._is_listed or self._is_ignored else _UNASKED
        self._parts[machine].append(item)
        self._pool_ids[item] = wish.endpoint[0]

    def _present_member(self, machine: Resource, wish: _Wish) -> Resource | None:
        for member in self._members.get(machine["id"], ()):
            is_sound = self._kind.health(member) is not Health.FAILED
            if is_sound and _endpoint(member) == wish.endpoint and is_at(self._found, member, machine, wish.linked):
                return member
        return None

    def _free_name(self, name: str, wish: _Wish) -> str:
        """The engine would take a namesake for the new member, unless that is cleared away first."""
        pool = wish.linked["pool"]

        def is_free(text: str) -> bool:
            namesakes = [] if pool.pending else self._kind.find(self._found, {"pool": pool, "name": text})
            return all(map(self._is_debris, namesakes))

        return next(filter(is_free, itertools.chain([name], (f"{name}.{number}" for number in itertools.count(2)))))

    def _is_debris(self, member: Resource) -> bool:
        """One of the pool's that leads to no machine, or that the provider could not set up."""
        is_own = self._marks.items() <= self._kind.marks(member).items()
        return member in self._members.get(None, ()) or (is_own and self._kind.health(member) is Health.FAILED)

    def readiness(self, machines: Iterable[Item]) -> Stage:
        machines = list(machines)
        members = [member for machine in machines for member in self._parts[machine]]
        return Stage([*machines, *members], must_serve=bool(members) and self._awaits_health)

    @property
    def _awaits_health(self) -> bool:
        values = self._pool.values
        are_to_run = values.get("template", {}).get(POWER, RUNNING) == RUNNING
        return bool(are_to_run and values.get(WAIT_FOR_HEALTH.name, WAIT_FOR_HEALTH.default))

    # Leaving.

    def leave(self, deletions: Sequence[Item]) -> list[Item]:
        doomed = {(item.resource or {})["id"]: item for item in deletions}
        joining, successors, parts = Stage(self._pool_ids), {}, []
        for machine_id, members in self._members.items():
            for member in (one for one in members if one["id"] not in self._kept):
                parts.append(item := self._removal(member, self._machines.get(machine_id or "")))
                if machine_id in doomed:
                    item.needs += [] if self._is_debris(member) else doomed[machine_id].needs
                elif not self._is_debris(member):
                    # Its machine stays, so it gives way to other members, such as those on another port.
                    if (pool_id := member["pool_id"]) not in successors:
                        others = [one for one, its_pool in self._pool_ids.items() if its_pool == pool_id]
                        successors[pool_id] = Stage(others, must_serve=bool(others) and self._awaits_health)
                    item.needs += (joining, successors[pool_id])
            if machine_id in doomed:
                doomed[machine_id].needs.append(Stage(parts[-len(members) :]))
        return parts

    def _removal(self, member: Resource, machine: Resource | None) -> Item:
        item, asked = deletion(self._found, Found(self._kind, member)), self._pool.declaration
        item.declaration = replace(item.declaration, wait=asked.wait, timeout=asked.timeout)
        item.is_leftover = self._kind.health(member) is Health.FAILED  # so a saved plan may try it again
        is_up = machine and not has_failed(self._servers, machine) and is_running(self._found, self._servers, machine)
        if is_up and not self._is_debris(member):
            item.drain_time = self._pool.values.get(DRAIN_TIME.name, DRAIN_TIME.default)
        if self._is_debris(member) or not self._cloud.kinds["lb_pool"].lookup(self._cloud, member["pool_id"], {}):
            self._cloud.store.hide(self._kind.name, member["id"])  # a new member may take its name
        return item
