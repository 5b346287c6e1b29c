# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A virtual machine on AHV, as pools build them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ..._engine.errors import InvalidInput, ServiceError, Timeout, concerning, quoted
from ..._engine.kind import Health, Proposal
from ..._engine.marks import CLUSTER, OWNER, Marks, MarkStore
from ..._engine.plan import Loss
from ..._engine.planning.resolver import shown
from ..._engine.schema.facets import Delta
from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Resource, Values, without
from ..._engine.store import Filters
from ..._engine.waiting import existing, watch
from ..._pools.machines import POOL
from .. import marks as stored
from ..base import PrismKind, dig
from ..cloud import Nutanix, equal
from ..prism.category import CATEGORY
from ..spelling import escaped
from . import machine_listing as listing
from . import machine_origin as origin
from . import volume_groups
from .machine_body import GIB, MOST_USER_DATA, creation_body
from .machine_categories import carried, category_ids, change_categories, project_of, stored_labels, with_keys
from .machine_creation import VMS, Creation
from .machine_fields import FIELDS, addresses
from .user_data import may_be_mishandled

_POWER_STATES = {"ON": "running", "OFF": "stopped", "PAUSED": "paused"}
# A power state that cannot be read says nothing about the machine, so it is waited for and is no failure.
_HEALTH = {"UNDETERMINED": Health.BUSY, "NEVER_STARTED": Health.FAILED}
_FAULTS = {
    "UNDETERMINED": "Prism Central cannot tell whether it runs",
    "NEVER_STARTED": "it was created, but powering it on failed or was interrupted",
}
_SHUTDOWN_TIMEOUT = 60  # seconds
_DELETION_ATTEMPTS = 3


class _MachineMarks(MarkStore):
    def read(self, resource: Resource) -> Marks:
        return dict(resource.get("marks", {}))

    def is_provisional(self, resource: Resource) -> bool:
        return stored.STARTING in self.read(resource)

    def write(self, cloud: Nutanix, kind: Machine, resource: Resource, marks: Marks) -> None:
        """Only the marks that are categories can change. The others stay as the machine was built."""
        wanted, current = (
            set(stored.as_categories(one)) for one in (without(marks, stored.STARTING), self.read(resource))
        )
        if coming := [CATEGORY.ensure(cloud, *pair, project_of(resource)) for pair in sorted(wanted - current)]:
            change_categories(cloud, resource, "associate", coming)
        dropped = set(map(":".join, current - wanted))
        if going := [one["id"] for one in carried(cloud, resource) if escaped(one["name"]) in dropped]:
            change_categories(cloud, resource, "disassociate", going)


class Machine(PrismKind):
    name = "machine"
    path = VMS
    mark_store = _MachineMarks()
    deletable_while_busy = True
    fields = FIELDS

    def prepare(self, values: Values) -> Values:
        if values.get("subnets") == []:
            raise InvalidInput("subnets: must not be empty.")
        if (size := len(values.get("user_data", "").encode())) > MOST_USER_DATA:
            raise InvalidInput(f"user_data: is {size} bytes long; the limit is {MOST_USER_DATA}.")
        if values.get("boot_type") == "SecureBoot" and any(d.get("bus") == "IDE" for d in values.get("data_disks", ())):
            raise InvalidInput("data_disks: a machine with SecureBoot has no IDE bus.")
        if (copies := sum("image" in disk for disk in values.get("data_disks", ()))) > origin.MOST_DATA_IMAGES:
            raise InvalidInput(f"data_disks: {copies} are copies of images; the limit is {origin.MOST_DATA_IMAGES}.")
        return values | ({"categories": sorted(values["categories"])} if "categories" in values else {})

    # Reading.

    def fetch(self, cloud: Nutanix, path: str, filters: Filters) -> list[Resource]:
        """Where there are many machines, `everything` leaves out those without a mark."""
        return super().fetch(cloud, path, filters) if filters else listing.marked(cloud)

    def marked_or_not(self, cloud: Nutanix, *prefixes: str) -> list[Resource]:
        """At least the machines whose names start with one of these, or all."""
        found = self.everything(cloud)
        if not cloud.has_many_machines.is_set():
            return found
        return list({vm["extId"]: self.reshape(cloud, vm) for vm in listing.named(cloud, *prefixes)}.values())

    def condition(self, filters: Filters) -> str:
        return equal(extId=filters["id"]) if "id" in filters else super().condition(filters)

    def reshape(self, cloud: Nutanix, answer: Resource) -> Resource:
        ids = [category["extId"] for category in answer.get("categories", ())]
        found = stored.of_machine(CATEGORY.names(cloud, ids), answer.get("description", ""))
        if origin.is_clone(answer):  # it has the categories of the original, but belongs to nobody
            found = without(found, OWNER, CLUSTER, POOL, stored.STARTING)
        power = answer["powerState"] if answer.get("powerState") in _POWER_STATES else "UNDETERMINED"
        return super().reshape(cloud, answer) | {
            "status": "NEVER_STARTED" if power == "OFF" and stored.STARTING in found else power,
            "power_state": _POWER_STATES.get(power, power.lower()),
            "category_ids": ids,
            "marks": found,
            **origin.of_machine(answer, found),
        }

    def health(self, resource: Resource) -> Health:
        return _HEALTH.get(resource.get("status", ""), Health.READY)

    def fault(self, cloud: Nutanix, resource: Resource) -> str:
        return _FAULTS.get(resource["status"], "")

    def present(self, cloud: Nutanix, resource: Resource, values: Values) -> dict[str, Any]:
        element = resource.get("prism_element") or self.read(cloud, resource, ["prism_element"])["prism_element"]
        return {name: resource.get(name) for name in ("id", "name", "status", "power_state")} | {
            "prism_element": shown(cloud, self.field["prism_element"], element),
            "addresses": addresses(resource),
        }

    # Planning.

    def complete(self, cloud: Nutanix, values: Values, resource: Resource | None) -> Values:
        if values.get("labels"):
            with concerning("labels"):
                values = values | {"labels": stored_labels(cloud, values)}
        values = with_keys(values)
        if resource is not None:
            return self._localised(cloud, values, dig(resource, "cluster", "extId"))
        with concerning("image"):
            _check_fit(values["image"], values.get("os_disk_gib"))
        for disk in (disk for disk in values.get("data_disks", ()) if "image" in disk):
            with concerning("data_disks"):
                _check_fit(disk["image"], disk.get("size_gib"))
        if "prism_element" in values and may_be_mishandled(values):
            cloud.warn(
                f"Prism Element {quoted(values['prism_element'].resource.get('name'))} runs AOS 7.3, which may "
                "mishandle user data that does not start with #cloud-config. Check that the guest has applied it."
            )
        return values

    def _localised(self, cloud: Nutanix, values: Values, element: str | None) -> Values:
        """A template names no Prism Element, so its containers and GPUs mean their namesakes where the machine is."""

        def namesake(ref: Ref, link: Link, siblings: Mapping[str, Any]) -> Link:
            if not (ref.within and element and link.resource.get("name")):
                return link
            found = cloud.kinds[ref.kind].lookup(cloud, link.resource["name"], {"prism_element": element})
            return ref.link(found[0]) if len(found) == 1 else link

        return self.rewrite(values, namesake, values.keys() & {"data_disks", "gpus"})

    def effects(self, cloud: Nutanix, proposal: Proposal) -> Iterator[Loss]:
        """AHV cannot take a disk off a machine and keep it, so the plan names those that no template rebuilds."""
        if proposal.deletes:
            machine = proposal.resource
            for address, disk in origin.added_disks(machine, self.marks(machine)).items():
                name = f"{machine['name']} {address}"
                yield Loss("disk", disk.get("extId", name), name, holds_data=True, is_intended=True)

    # Writing.

    def create(self, cloud: Nutanix, values: Values, marks: Marks) -> Resource:
        """A machine is born off, and only powering it on shows that a host has room, so even a stopped one starts once.

        A mark tells one that never got that far from one that was stopped on purpose.
        """
        wanted = dict(marks)
        if CLUSTER in wanted:
            wanted[stored.STARTING] = wanted[CLUSTER]
        project = values.get("project", "")
        categories = category_ids(cloud, values, marks.get(CLUSTER, ""), project) + [
            CATEGORY.ensure(cloud, *one, project) for one in stored.as_categories(wanted)
        ]
        body = creation_body(values, categories, stored.as_description(wanted | origin.as_marks(values)))
        made = Creation(cloud, body, lambda machine_id: self.refresh(cloud, {"id": machine_id})).run()
        if made["status"] == "ON":
            return made
        self._act(cloud, made, "power-on")
        return existing(self, made, self.refresh(cloud, made))

    def update(self, cloud: Nutanix, resource: Resource, delta: Delta) -> None:
        if delta.changed["power_state"] == "running":
            self._act(cloud, resource, "power-on")
            return
        reason = self._shut_down(cloud, resource, wait=delta.wait)
        if reason and existing(self, resource, self.refresh(cloud, resource))["status"] != "OFF":
            self._act(cloud, resource, "power-off")
            cloud.warn(f"machine {quoted(resource['name'])} was powered off, as {reason}")

    def _shut_down(self, cloud: Nutanix, resource: Resource, *, wait: bool) -> str:
        """Why it did not work, if so. A guest that is still booting, or hangs, ignores the power button."""
        try:
            self._act(cloud, resource, "shutdown")
        except (ServiceError, Timeout) as error:
            return f"asking it to shut down failed: {error}"
        try:
            if wait:
                watching = cloud.view(timeout=min(_SHUTDOWN_TIMEOUT, cloud.deadline.remaining / 2))
                watch(watching, self, resource, "to shut down", lambda latest: latest["status"] == "OFF")
        except Timeout:
            return "it did not shut down when asked."
        except ServiceError as error:
            return f"it could not be seen to shut down: {error}"
        return ""

    def delete(self, cloud: Nutanix, resource: Resource, values: Values) -> None:
        """Prism Central refuses while a volume group is attached, and a storage driver may attach one at any time."""
        groups = volume_groups.attached(cloud, resource["id"])
        for attempts_left in reversed(range(_DELETION_ATTEMPTS)):
            for group in groups:
                volume_groups.detach(cloud, resource["id"], group)
            try:
                super().delete(cloud, resource, values)
                return
            except ServiceError:
                if not (attempts_left and (groups := volume_groups.attached(cloud, resource["id"]))):
                    raise

    def drop_category(self, cloud: Nutanix, resource: Resource, category_id: str) -> None:
        change_categories(cloud, resource, "disassociate", [category_id])

    def _act(self, cloud: Nutanix, resource: Resource, action: str) -> None:
        what, power = f"{action} machine {resource['id']}", "ON" if action == "power-on" else "OFF"
        cloud.change("POST", self.path_of(resource), what, action, is_done=lambda vm: vm.get("powerState") == power)


def _check_fit(image: Link, size_gib: int | None) -> None:
    name, size = quoted(image.resource.get("name")), image.resource.get("sizeBytes", 0)
    if image.resource.get("type") == "ISO_IMAGE":
        raise InvalidInput(f"{name} is an ISO image, and a disk needs a disk image.")
    if size_gib and size_gib * GIB < size:
        raise InvalidInput(f"{name} needs a disk of {-(-size // GIB)} GiB, and does not fit into {size_gib}.")
