# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Everything that carries one cluster's mark."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar
from urllib.parse import unquote

from .._engine.cloud import Cloud
from .._engine.errors import quoted
from .._engine.marks import mark_value
from .._engine.planning.composite import Composite, Part, Planning
from .._engine.planning.item import Item
from .._engine.provider import Query
from .._engine.schema.fields import Field, Role
from .._engine.schema.values import Resource, Text, Values
from .ledger import members
from .lifecycle import Estate
from .machines import HIBERNATED, membership, power_of, presented
from .platform import POWER, RUNNING, STOPPED, Platform

_NAME = Field("name", Text(), "The cluster's name, matched exactly.", Role.KEY, required=True)


class Cluster(Composite[Any]):
    summary = "Wake, hibernate or remove a cluster"
    details: ClassVar[tuple[str, ...]] = (
        "A cluster is whatever carries its exact mark: its pools' machines, and what a topology of its name made.",
        "V(absent) deletes all that in a safe order. What cannot go is in RV(failures) with the reason, the rest goes "
        "regardless, and a rerun resumes.",
        "The result has C(name), C(state) and C(machines).",
    )
    returned_as = "cluster"
    is_action = True
    platform: ClassVar[Platform]
    fields: ClassVar[tuple[Field, ...]] = (
        _NAME,
        Field(
            "state",
            Text((RUNNING, HIBERNATED, "absent")),
            "V(hibernated) stops the machines and keeps everything.",
            Role.SETTING,
            default=RUNNING,
        ),
    )

    def prepare(self, values: Values) -> Values:
        state = values.get("state", RUNNING)
        return values if state == "absent" else values | {"state": "present", POWER: state}

    def expand(self, cloud: Cloud, item: Item, planning: Planning) -> list[Item]:
        estate, name = Estate(self.platform, cloud), item.values["name"]
        if not item.declaration.present:
            member = next((one for one in members(cloud, estate.record_kind) if one.name == name), None)
            return estate.retirement(item, member) if member else estate.teardown(name)
        if not estate.machines(name) and not estate.resources(name):
            planning.miss(cloud, f"There is no cluster {quoted(name)}: nothing carries its mark.")
        return estate.powering(item, name, RUNNING if item.values[POWER] == RUNNING else STOPPED)

    def assemble(self, cloud: Cloud, values: Values, parts: Sequence[Part]) -> Resource:
        name = values["name"]
        machines = presented(cloud, self.platform.machine_kind(cloud), parts)
        return {"id": name, "name": name, "state": values[POWER], "machines": machines}


class ClusterInfo(Query[Any]):
    summary = "List clusters"
    returned_as = "clusters"
    returns = (
        "The clusters, each with C(name), C(state) (C(running), C(hibernated), C(busy), C(failed) or C(mixed)), "
        "C(machine_pools) (names), "
        "C(machines), and C(resources), which gives the C(kind), C(name) and C(id) of all that carries its mark."
    )
    platform: ClassVar[Platform]
    fields = (replace(_NAME, required=False),)

    def answer(self, cloud: Cloud, values: Values) -> list[dict[str, Any]]:
        cloud = cloud.reading_many()
        estate = Estate(self.platform, cloud)
        kind, clusters = estate.machine_kind, []
        asked = {mark_value(values["name"])} if "name" in values else set(estate.all_resources)
        for mark in sorted(asked & estate.all_resources.keys()):
            name = values.get("name", unquote(mark))
            machines = estate.all_machines.get(mark, [])
            pools = {membership(kind.marks(machine))["machine_pool"] for machine in machines}
            clusters.append(
                {
                    "id": name,
                    "name": name,
                    "state": power_of(cloud, kind, machines),
                    "machine_pools": sorted(filter(None, pools)),
                    "machines": [kind.present(cloud, machine, {}) for machine in machines],
                    "resources": [found.summary(cloud) for found in estate.all_resources[mark]],
                }
            )
        return clusters
