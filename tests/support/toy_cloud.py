"""An in-memory cloud with a few kinds, for testing the engine's own logic. It enforces what real clouds enforce."""

import copy
import itertools
import os
import time
from dataclasses import dataclass

from ansible_collections.plumbline.cloud.plugins.module_utils._engine.board import Board, Reading
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.cloud import Cloud
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import Conflict, ServiceError
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.kind import Health, Kind
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.marks import MarkStore
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.planning.item import Goal
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.reconcile import reconcile
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.registry import Registration, Registry
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.containers import ListOf, MapOf
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.entries import declare_all
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.facets import Facet
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.fields import Field, Role
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.references import OnDelete, Ref
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.values import Integer, Text
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.traits import Beside, Coexisting, WithCandidates

NAME = Field("name", Text(), "", Role.KEY, required=True)


@dataclass(frozen=True)
class Shelf:
    kind: str

    def reads_whole(self, many_wanted):
        return many_wanted

    def read(self, cloud, filters):
        cloud.log.append(("list", self.kind))
        return copy.deepcopy(cloud.all(self.kind))


class InRow(MarkStore):
    def read(self, resource):
        return dict(resource.get("marks", {}))

    def write(self, cloud, kind, resource, marks):
        cloud.write("mark", kind, {"id": resource["id"], "marks": marks})


class ToyKind(Kind):
    summary = "A toy"
    mark_store = InRow()

    def source(self, cloud, values):
        return Shelf(self.name)

    def find(self, cloud, identity):
        return cloud.where(Shelf(self.name), id=identity["name"]) or cloud.where(Shelf(self.name), **identity)

    def everything(self, cloud):
        return cloud.where(Shelf(self.name))

    def refresh(self, cloud, resource):
        return copy.deepcopy(cloud.rows.get(resource["id"]))

    def health(self, resource):
        return Health.FAILED if resource["status"] == "ERROR" else Health.READY

    def referrers(self, cloud, field, target):
        return cloud.where(Shelf(self.name), **{field.name: target.id})

    def create(self, cloud, values, marks):
        own = {field.name: values.get(field.name) if field.facet is None else None for field in self.fields}
        return cloud.write("create", self, own | {"kind": self.name, "status": "ACTIVE", "marks": marks})

    def update(self, cloud, resource, delta):
        cloud.write("update", self, {"id": resource["id"], **delta.changed})

    def delete(self, cloud, resource, values):
        cloud.write("delete", self, resource)


class Peering(Facet):
    def update(self, cloud, resource, delta):
        cloud.write("update", KINDS["net"], {"id": resource["id"], **delta.changed})


class Net(ToyKind):
    name = "net"
    fields = (
        NAME,
        Field("size", Integer(), "", Role.FIXED, default=1),
        Field("labels", MapOf(), ""),
        Field("peers", ListOf(Ref("net")), "", facet=Peering(), late=True),
    )


class Segment(ToyKind):
    name = "segment"
    fields = (
        NAME,
        Field("net", Ref("net", on_delete=OnDelete.PARENT), "", Role.KEY, required=True),
        Field("note", Text(free=True), ""),
    )


class Box(ToyKind):
    name = "box"
    fields = (NAME, Field("image", Text(), "", Role.FIXED), Field("nets", ListOf(Ref("net")), ""))


class Disk(ToyKind, Coexisting):
    name = "disk"
    holds_data = True
    fields = (NAME, Field("zone", Text(), "", Role.FIXED), Field("note", Text(free=True), ""))

    def beside(self, cloud, creation):
        return Beside(creation.values)


class Key(ToyKind, WithCandidates):
    name = "key"
    mark_store = None
    fields = (NAME,)

    def candidates(self, cloud):
        return self.everything(cloud)


class ToyBoard(Board):
    lengths = (50,)
    capacity = 1000

    def __init__(self):
        self.notices, self.version, self.time = set(), 0, 0

    def read(self, cloud):
        return Reading(frozenset(self.notices), self.version, self.time, time.monotonic())

    def post(self, cloud, notice):
        cloud.faults["notice"](notice)
        if len(self.notices | {notice}) > self.capacity:
            raise ServiceError("The board is full.", status=400)
        self.notices.add(notice)
        self.version += 1

    def withdraw(self, cloud, notice):
        cloud.faults["notice"](notice)
        self.notices.discard(notice)
        self.version += 1


KINDS = Registry({kind.name: Registration.of(kind) for kind in (Net(), Segment(), Box(), Disk(), Key())})


class ToyCloud(Cloud):
    account = f"toy {os.getpid()}"  # the workers of one test run would otherwise wait for the same locks

    def __init__(self):
        super().__init__(KINDS, timeout=5)
        self.rows, self.log = {}, []
        self.faults = {"before": lambda verb, row: None, "after": lambda verb, row: None, "notice": lambda notice: None}
        self.board = ToyBoard()
        self._ids = itertools.count(1)

    @property
    def writes(self):
        return [entry for entry in self.log if entry[0] != "list"]

    def all(self, kind):
        return [row for row in list(self.rows.values()) if row["kind"] == kind]

    def write(self, verb, kind, row):
        self.about_to_write()
        row = {key: [str(item) for item in value] if isinstance(value, list) else value for key, value in row.items()}
        row = self.rows.get(row.get("id"), {"id": f"id-{next(self._ids)}"}) | row
        self.faults["before"](verb, row)
        if verb == "delete":
            self.remove(row["id"])
        else:
            for target in (*(row.get("nets") or ()), *(row.get("peers") or ()), row.get("net")):
                assert target is None or target in self.rows, f"{row} refers to something that does not exist"
            self.rows[row["id"]] = row
        self.log.append((verb, kind.name, row["name"]))
        self.faults["after"](verb, row)
        return copy.deepcopy(row)

    def remove(self, row_id):
        if any(row_id in (box["nets"] or ()) for box in self.all("box")):
            raise Conflict(f"{row_id} is in use.")
        self.rows.pop(row_id, None)
        for segment in self.all("segment"):
            if segment["net"] == row_id:
                self.rows.pop(segment["id"], None)
        for net in self.all("net"):
            if row_id in (net["peers"] or ()):
                net["peers"].remove(row_id)

    def reconcile(self, entries, allow_replace=False, **goal):
        """Entries of the topology "toy", unless `owner` says otherwise."""
        steering = {"allow_replace": allow_replace, "state": "absent" if goal.get("destroy") else "present"}
        goal = {"owner": "toy", "prune": goal.get("destroy", False), **goal}
        return reconcile(self, Goal(declare_all(KINDS, entries, steering), **goal))
