# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Having Cinder take over a disk that exists on a back end, and let go of one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Health, Proposal
from ..._engine.marks import PROTECT, Marks
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.planning.protection import protected
from ..._engine.schema.declaration import STATE
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.paging import UntilEmpty, list_all
from ..api.quotas import Counted
from ..api.rest import rest_kind
from .actions import VolumeAction, volumes_called
from .base import Metadata, Stripped, act
from .service import CINDER

KEY, CREATE_ONLY = Role.KEY, Role.CREATE_ONLY
_SOURCES = {"source_name": "source-name", "source_id": "source-id"}
_DISKS = replace(CINDER, paging=UntilEmpty(parameter="offset"))  # Disks have no id that could serve as a marker.


def _reference(values: Values) -> dict[str, str]:
    return {key: values[name] for name, key in _SOURCES.items() if name in values}


def _disk(cloud: OpenStack, values: Values) -> Resource | None:
    """What the back end says of the source. Empty if nothing, as not all list their disks, or by the same key.

    None if it lacks the source.
    """
    reference = _reference(values)
    disks = list_all(cloud, _DISKS, "/os-volume-manage/detail", "manageable-volumes", {"host": values["host"]})
    for disk in disks:
        if not set(reference.values()).isdisjoint(map(str, disk["reference"].values())):
            return disk
    return None if any(disk["reference"].keys() & reference.keys() for disk in disks) else {}


class VolumeManage(VolumeAction):
    name = "volume_manage"
    summary = "Make a volume of a disk on a back end, or let go of one"
    details = (
        "Neither touches the data. Both need an admin.",
        "Most back ends rename the disk when Cinder takes it over, so a rerun knows the volume by O(name). "
        "Change it afterwards with M(plumbline.cloud.volume).",
    )
    usage = Counted(CINDER, "volumes")
    can_be_renamed = False
    deletion_clears_failure = shows_deletion = True
    fields = (
        Field("name", Stripped(), "The volume's name, or the id of an existing one.", KEY, required=True),
        replace(STATE, doc="With V(absent), Cinder forgets the volume, and its disk stays on the back end."),
        Field("host", Text(), "Where the disk is, as V(HOST@BACKEND#POOL).", Role.SETTING, unset=Unset.REFUSED),
        Field("source_name", Text(longest=4096), "The disk's name on the back end.", Role.SETTING),
        Field("source_id", Text(longest=4096), "The disk's id on the back end.", Role.SETTING),
        Field("description", Stripped(free=True), "A description.", CREATE_ONLY),
        Field("volume_type", Ref("volume_type"), "The type.", CREATE_ONLY),
        Field("availability_zone", Text(), "The zone. Without it, that of O(host).", CREATE_ONLY),
        Field("bootable", Boolean(), "Whether a server can boot from it.", CREATE_ONLY),
        Field("metadata", Metadata(), "The metadata.", CREATE_ONLY),
    )

    def prepare(self, values: Values) -> Values:
        if values.get("state") != "absent" and not ("host" in values and _reference(values)):
            raise InvalidInput("taking over a disk requires host, and source_name or source_id.")
        return values

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        return volumes_called(cloud, identity["name"])

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.action is Action.REPLACE:
            yield Blocker("Fix the cause, let go of the volume with `state: absent`, and run again.")
        elif proposal.deletes:
            yield from self._must_stay(cloud, proposal)
        elif reason := self._why_unfit(cloud, proposal):
            yield Blocker(reason)

    @staticmethod
    def _must_stay(cloud: OpenStack, deletion: Proposal) -> Iterator[Blocker]:
        kind = cloud.kinds["volume"]
        if PROTECT in kind.marks(deletion.resource):
            yield protected("the volume")
        if deletion.resource.get("encrypted"):
            yield Blocker("Cinder does not let go of an encrypted volume.")
        yield from kind.blockers(cloud, deletion)

    def _why_unfit(self, cloud: OpenStack, proposal: Proposal) -> str:
        volume, values = proposal.resource, proposal.values
        if volume and self.health(volume) is Health.BUSY:
            return ""  # The back end may not show yet that the disk is taken.
        disk, source = _disk(cloud, values), quoted(next(iter(_reference(values).values())))
        if volume:
            is_another = disk and (disk["safe_to_manage"] or disk.get("cinder_id") not in (None, volume["id"]))
            return f"volume {volume['id']} has this name, and is not {source}. Give another." if is_another else ""
        if disk is None:
            return f"{quoted(values['host'])} has no disk {source}."
        if disk.get("cinder_id"):
            return f"the disk {source} is volume {disk['cinder_id']} already."
        if disk and not disk["safe_to_manage"]:
            return f"the back end calls it unsafe to take over {source}: {disk.get('reason_not_safe')}."
        return ""

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        if proposal.deletes:
            yield SideEffect("The disk stays on the back end with its data. Cinder forgets its name and metadata.")

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        given = {f.name: values[f.name] for f in self.fields if f.role is not Role.SETTING and f.name in values}
        body = {"volume": given | {"host": values["host"], "ref": _reference(values)}}
        return rest_kind(cloud, "volume").unwrap(cloud.post(CINDER, "/os-volume-manage", body))

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        act(cloud, resource, {"os-unmanage": None})
