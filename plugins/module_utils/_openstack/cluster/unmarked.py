# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Deletes, with a cluster, what the topology of its name made and could not mark, such as a server group."""

from __future__ import annotations

from collections.abc import Sequence

from ..._engine.board import Reading
from ..._engine.cloud import Cloud
from ..._engine.kind import Kind
from ..._engine.marks import mark_value
from ..._engine.planning.item import Goal, Item, Stage
from ..._engine.planning.recording import plan_records
from ..._engine.planning.survey import Found
from ..._engine.planning.unlisted import deletion
from ..._engine.records import made_by, write_records
from ..._engine.roster import Roster, read_roster, write_roster
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Resource, Text, Values
from ..api.cloud import OpenStack


class TopologyRecords(Kind[OpenStack]):
    """A topology's records and roster. If they stayed, a later topology of that name could take another's keypair."""

    name = "topology_records"
    fields = (Field("name", Text(), "The topology's name.", Role.KEY),)

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return resource if _has_notices(cloud.read_board(), resource["id"]) else None

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        write_records(cloud, resource["id"], set())
        if reading := cloud.read_board():
            write_roster(cloud, reading, resource["id"], Roster())


def _has_notices(reading: Reading | None, mark: str) -> bool:
    return bool(made_by(reading, mark) or read_roster(reading, mark))


def recorded_deletions(cloud: Cloud, topology: str, teardown: Sequence[Item]) -> list[Item]:
    """What a prune of the topology would delete if its file were empty, and after that its records."""
    reading, mark = cloud.read_board(), mark_value(topology)
    if not _has_notices(reading, mark):
        return []
    items = list(teardown)
    plan_records(cloud, Goal((), owner=topology, prune=True), items, reading)
    pruned = items[len(teardown) :]
    records = deletion(cloud, Found(cloud.kinds[TopologyRecords.name], {"id": mark, "name": topology}))
    records.needs += [Stage(pruned)] if pruned else []
    return [*pruned, records]
