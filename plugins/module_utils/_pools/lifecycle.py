# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Wakes, hibernates and tears down one cluster, for whichever module asks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from .._engine.cloud import Cloud
from .._engine.errors import quoted
from .._engine.kind import Kind
from .._engine.marks import CLUSTER, HEIR, PROTECT, mark_value
from .._engine.plan import Action, Blocker
from .._engine.planning.item import Item, Stage
from .._engine.planning.survey import Found, inventory, marked_kinds
from .._engine.planning.unlisted import deletion
from .._engine.schema.pending import pending_id
from .._engine.schema.values import Resource
from .._engine.waiting import failure_message
from .ledger import MEMBER, READY, RETIRING, STOPPING, TAKEN, Member
from .machines import at_rest, by_cluster, clusters_of, has_failed, is_running, is_stuck, part, unreadiness
from .platform import POWER, RUNNING, Platform


class Estate:
    """The clusters of a project, as one plan sees them."""

    def __init__(self, platform: Platform, cloud: Cloud) -> None:
        self._platform, self._cloud = platform, cloud.as_found()
        self.machine_kind: Kind[Any] = platform.machine_kind(cloud)
        self.record_kind: Kind[Any] = cloud.kinds[platform.record]

    @cached_property
    def all_machines(self) -> dict[str, list[Resource]]:
        return by_cluster(self._cloud, self.machine_kind)

    @cached_property
    def all_resources(self) -> dict[str, list[Found]]:
        grouped = defaultdict(list)
        for found in inventory(self._cloud, marked_kinds(self._cloud)):
            for cluster in clusters_of(found.kind.marks(found.resource)):
                grouped[cluster].append(found)
        return grouped

    def machines(self, cluster: str) -> list[Resource]:
        return self.all_machines.get(mark_value(cluster), [])

    def resources(self, cluster: str) -> list[Found]:
        return self.all_resources.get(mark_value(cluster), [])

    def broken_clusters(self) -> set[str]:
        """The marks of the clusters with a failed machine. For a pool's cluster, the mark is also its name."""
        kind = self.machine_kind
        return {mark for mark, machines in self.all_machines.items() if any(has_failed(kind, one) for one in machines)}

    def has_failed_after_running(self, cluster: str) -> bool:
        failed = (machine for machine in self.machines(cluster) if has_failed(self.machine_kind, machine))
        return any(map(self._platform.has_run, failed))

    def image_ids(self, cluster: str) -> set[str]:
        """Of the images that its machines were built from."""
        images = (self.machine_kind.read(self._cloud, one, ["image"]).get("image") for one in self.machines(cluster))
        return {str(image) for image in images if image}

    def powering(self, whole: Item, cluster: str, power: str) -> list[Item]:
        """A machine that sleeps in some other way, such as shelved, is not woken merely to be stopped."""
        cloud, kind, items = self._cloud, self.machine_kind, []
        for machine in at_rest(cloud, kind, self.machines(cluster), whole.declaration):
            is_broken = has_failed(kind, machine) or is_stuck(kind, machine, whole.declaration)
            changes = not is_broken and (power == RUNNING or is_running(cloud, kind, machine))
            item = part(whole, kind, {"name": machine["name"]} | ({POWER: power} if changes else {}), machine)
            if is_broken:
                item.action, item.differences, item.best_effort = Action.UPDATE, unreadiness(machine), True
                item.blockers.append(
                    Blocker(f"{failure_message(cloud, kind, machine)} Replace it, as its pool's task does.")
                )
            items.append(item)
        return items

    def record(self, whole: Item, member: Member, fact: str, note: str = "") -> Item:
        values = {"ledger": member.pool, "name": f"{member.name}.{fact}", "note": note}
        return part(whole, self.record_kind, values)

    def teardown(self, cluster: str) -> list[Item]:
        marked = self.removing([found for found in self.resources(cluster) if not self._is_kept(found)])
        unmarked = self._platform.unmarked_deletions(self._cloud, cluster, marked)
        for item in unmarked:
            item.best_effort = True
        return marked + unmarked

    def _is_kept(self, found: Found) -> bool:
        """Data has a cluster's own mark only as a boot volume that `terminate_volume: false` keeps."""
        if is_kept := found.kind.holds_data and CLUSTER in found.kind.marks(found.resource):
            self._cloud.warn(f"The {found.loss('')} stays, as its pool had `terminate_volume: false`.")
        return is_kept

    def removing(self, resources: Sequence[Found]) -> list[Item]:
        """A resource that cannot be deleted holds back only those that it depends on.

        One that is protected, or that another topology lists, stops the whole run, so that it keeps all that it uses.
        """
        items = [deletion(self._cloud, found) for found in resources]
        for item in items:
            marks = item.kind.marks(item.resource or {})
            item.best_effort = marks.keys().isdisjoint((PROTECT, HEIR))
            item.declaration = replace(item.declaration, is_explicit=True)
            if HEIR in marks:
                advice = "Hand it over first: prune or destroy the topology that owns it."
                item.blockers.append(Blocker(f"topology {quoted(marks[HEIR])} lists it. {advice}"))
        return items

    def retirement(self, whole: Item, member: Member) -> list[Item]:
        """Tear down a pool's cluster. It is held meanwhile, so that no claim gets it, and its records go last."""
        records = {fact: self._erasure(record) for fact, record in member.records.items()}
        hold = []
        if member.is_claimable:
            taking, records[TAKEN] = self._hold(whole, member, RETIRING)
            hold.append(taking)
        ready, *last = ([records.pop(fact)] if fact in records else [] for fact in (READY, MEMBER, TAKEN))
        items: list[Item] = []
        needs: list[Stage] = []
        for stage in filter(None, (hold, ready, self.teardown(member.name), list(records.values()), *last)):
            for item in stage:
                item.needs += needs
            items, needs = items + stage, [Stage(stage)]
        return items

    def held_while_stopping(self, whole: Item, member: Member, entries: Sequence[Item]) -> list[Item]:
        """The records that keep claims off a spare while `entries` stop its machines."""
        taking, release = self._hold(whole, member, STOPPING)
        taken = Stage([taking])
        for entry in entries:
            entry.needs.append(taken)
        release.needs += (taken, Stage(entries))
        return [taking, release]

    def release(self, member: Member, entries: Sequence[Item]) -> Item:
        """Ends the hold that an interrupted run left on a spare, once `entries` have been applied."""
        release = self._erasure(member.records[TAKEN])
        release.needs.append(Stage(entries))
        return release

    def _hold(self, whole: Item, member: Member, note: str) -> tuple[Item, Item]:
        """The creation of a record that keeps claims off a spare, and its deletion."""
        taking = self.record(whole, member, TAKEN, note)
        return taking, self._erasure(taking.values | {"id": pending_id()})

    def _erasure(self, record: Resource) -> Item:
        return deletion(self._cloud, Found(self.record_kind, record), self.record_kind.identity(record))
