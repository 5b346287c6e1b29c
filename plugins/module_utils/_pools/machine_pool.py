# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A number of like machines, spread over zones."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar
from urllib.parse import unquote

from .._engine.cloud import Cloud
from .._engine.errors import InvalidInput, concerning
from .._engine.kind import Order
from .._engine.marks import CLUSTER, OWNER, PINNED, mark_value
from .._engine.planning.composite import Composite, Part, Planning
from .._engine.planning.item import Item
from .._engine.provider import Query
from .._engine.schema.declaration import FOLLOW_IMAGE
from .._engine.schema.fields import Field, Role
from .._engine.schema.values import Integer, Resource, Text, Values
from .machines import POOL, by_pool, membership, presented
from .platform import Platform
from .sizing import Sizing

MOST_MACHINES = 1000

_COUNT = Integer(most=MOST_MACHINES)
_NAME = Field("name", Text(longest=63), "The pool's name within its cluster.", Role.KEY, required=True)
_CLUSTER = Field("cluster", Text(), "The cluster. In a topology, that topology by default.", Role.KEY)


class MachinePool(Composite[Any]):
    """A cloud adds the field `template`, and those that its platform reads."""

    summary = "Manage a pool of like machines"
    details: ClassVar[tuple[str, ...]] = (
        "Machines are called C(CLUSTER-POOL-NUMBER), are built concurrently, and are found by their marks.",
        "Failed machines are replaced, but one that has run and whose boot volume would go needs O(allow_replace). "
        "Scaling down takes them first, and then keeps the zones even.",
        "Where the template differs from a machine in what cannot change while it serves, check mode reports "
        "C(replace), and O(allow_replace) rolls the pool. A new machine that fails halts the roll.",
        "The result has C(name), C(cluster), C(replicas) and C(machines).",
    )
    returned_as = "machine_pool"
    platform: ClassVar[Platform]
    fields: ClassVar[tuple[Field, ...]] = (
        _NAME,
        _CLUSTER,
        Field("replicas", _COUNT, f"How many machines, up to {MOST_MACHINES}.", Role.SETTING),
        Field("min_replicas", _COUNT, "With O(max_replicas), a range in which any count is left alone.", Role.SETTING),
        Field("max_replicas", _COUNT, "The upper end of that range.", Role.SETTING),
        Field("max_surge", _COUNT, "How many machines too many a roll may have.", Role.SETTING, default=1),
        Field("max_unavailable", _COUNT, "How many machines too few a roll may have.", Role.SETTING, default=0),
        FOLLOW_IMAGE,
    )
    can_be_protected = True

    def prepare(self, values: Values) -> Values:
        values = {name: self.field[name].default for name in ("max_surge", "max_unavailable")} | values
        bounds = values.keys() & {"min_replicas", "max_replicas"}
        if bounds and "replicas" in values:
            raise InvalidInput("give replicas, or min_replicas and max_replicas, but not both.")
        if len(bounds) == 1:
            raise InvalidInput("min_replicas and max_replicas go together.")
        if bounds and values["min_replicas"] > values["max_replicas"]:
            raise InvalidInput("min_replicas must not be above max_replicas.")
        if not values["max_surge"] and not values["max_unavailable"]:
            raise InvalidInput("max_surge and max_unavailable are both 0, so no machine could ever be replaced.")
        if "template" not in values:
            if "labels" in values:
                raise InvalidInput("labels need the template.")
            return values
        following = {name: values[name] for name in values.keys() & {FOLLOW_IMAGE.name}}
        with concerning("template"):
            template = self.platform.machine.prepare(following | self.platform.template(values) | {"name": "machine"})
        return values | {"template": {name: value for name, value in template.items() if name != "name"}}

    def order(self, values: Values) -> Order:
        return self.platform.machine.order(values["template"]) if "template" in values else Order()

    def expand(self, cloud: Cloud, item: Item, planning: Planning) -> list[Item]:
        is_pinned = "cluster" in item.values and item.declaration.marked_by
        item.values = {"cluster": self._default_cluster(cloud, item)} | item.values
        if not item.values["cluster"]:
            raise InvalidInput("missing required option: cluster.")
        sizing = Sizing(self.platform, cloud, item, planning)
        parts = sizing.parts() if item.declaration.present else sizing.removal()
        for part in parts:
            asked, part.owner = item.declaration, item.owner
            part.marks |= {PINNED: "true"} if is_pinned else {}
            part.declaration = replace(
                part.declaration,
                marked_by=asked.marked_by,
                adopt=asked.adopt,
                protect=asked.protect if part.kind.name == self.platform.machine.name else None,
                is_explicit=asked.is_explicit and not asked.present,
            )
        return parts

    def _default_cluster(self, cloud: Cloud, item: Item) -> str | None:
        """That of the topology, or of the one that has yet to hand the pool over."""
        former, kind = item.declaration.marked_by, self.platform.machine_kind(cloud)
        machines = cloud.derived(by_pool, kind).get((former, mark_value(item.values["name"])), ()) if former else ()
        is_still_there = any(kind.marks(one).get(OWNER) == former for one in machines)
        return unquote(former) if former and is_still_there else item.owner

    def assemble(self, cloud: Cloud, values: Values, parts: Sequence[Part]) -> Resource:
        return {"id": f"{values['cluster']}/{values['name']}", "name": values["name"], "parts": parts}

    def present(self, cloud: Cloud, resource: Resource, values: Values) -> dict[str, Any]:
        """Not done on assembling, as an audit of thousands of pools asks for none of their machines."""
        machines = presented(cloud, self.platform.machine_kind(cloud), resource["parts"])
        return _described(values["cluster"], values["name"], machines)


class MachinePoolInfo(Query[Any]):
    summary = "List pools of machines"
    returned_as = "machine_pools"
    returns = "The pools that have machines, each with C(name), C(cluster), C(replicas) and C(machines)."
    platform: ClassVar[Platform]
    fields = (replace(_NAME, required=False), replace(_CLUSTER, doc="The name of one cluster."))

    def answer(self, cloud: Cloud, values: Values) -> list[dict[str, Any]]:
        cloud = cloud.reading_many()
        kind = self.platform.machine_kind(cloud)
        asked = ((POOL, "name"), (CLUSTER, "cluster"))
        wanted = {mark: mark_value(values[option]) for mark, option in asked if option in values}
        pools = defaultdict(list)
        for machine in sorted(kind.everything(cloud), key=lambda one: (len(one["name"]), one["name"])):
            marks = kind.marks(machine)
            if POOL in marks and wanted.items() <= marks.items():
                cluster, pool = map(str, membership(marks).values())
                pools[values.get("cluster", cluster), values.get("name", pool)].append(kind.present(cloud, machine, {}))
        return [_described(*key, pools[key]) for key in sorted(pools)]


def _described(cluster: str, name: str, machines: list[Values]) -> Resource:
    return {
        "id": f"{cluster}/{name}",
        "name": name,
        "cluster": cluster,
        "replicas": len(machines),
        "machines": machines,
    }
