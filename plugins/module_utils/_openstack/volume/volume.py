# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Cinder volumes."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Order, Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker
from ..._engine.schema.containers import MapOf
from ..._engine.schema.declaration import FOLLOW_IMAGE
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Boolean, Integer, Resource, Text, Value, Values, without
from ..._engine.traits import Beside, Coexisting, Implying, PartlyComparable, StackView, Unwatched
from ..._engine.waiting import settled, watch
from ..api.cloud import OpenStack
from ..api.rest import rest_kind
from ..features import Feature
from . import server_images, zones
from .attachments import attached_to, held_by_deleted, holder_ids, holders, ties
from .base import DESCRIPTION, NAME, CinderKind, in_whole_units, metadata_field, never_shrinks
from .restoring import VolumeMarks, backup_of
from .service import CINDER
from .sources import SOURCES, copied_source, image_of, least_size
from .updating import BootableFlag, Growing, ReadOnlyFlag, Retyping, is_multiattach, unfit_for_update
from .usage import VolumeUsage

FIXED = Role.FIXED
_COPIED = Unwatched("It came from the source, which may have changed since.")
_FAILED_BUT_INTACT = ("error_extending", "error_backing-up")


def _snapshots_of(cloud: OpenStack, volume: Resource) -> list[Resource]:
    return cloud.where(rest_kind(cloud, "volume_snapshot").listing(cloud), volume_id=volume["id"])


def _in_use(cloud: OpenStack, deletion: Proposal) -> Iterator[Blocker]:
    volume = deletion.resource
    yield from held_by_deleted(cloud, volume)
    for server in holders(cloud, volume):
        if server.get("OS-EXT-STS:task_state") != "deleting":
            message = f"{attached_to(volume, [server])} Detach it first."
            yield Blocker(message, ties(server, volume), or_updating=("volumes",))
    for snapshot in _snapshots_of(cloud, volume):
        if snapshot["status"] != "deleting":
            name = f"{quoted(snapshot['name'])} ({snapshot['id']})" if snapshot["name"] else snapshot["id"]
            advice = (
                "Give the new volume another name, which keeps both." if deletion.replaced else "Delete that first."
            )
            message = f"it has the snapshot {name}. {advice}"
            yield Blocker(message, frozenset({("volume_snapshot", snapshot["id"])}))


class Volume(CinderKind, Coexisting[OpenStack], Implying[OpenStack], PartlyComparable[OpenStack]):
    name = "volume"
    summary = "Manage a volume"
    details = (
        "A volume is blank, or a copy of one of O(image), O(snapshot), O(volume) and O(backup).",
        "Deleting one that is attached or has snapshots fails, and names them.",
    )
    collection, singular, plural = "/volumes", "volume", "volumes"
    mark_store = VolumeMarks()
    usage = VolumeUsage()
    sdk_class = "block_storage.v3.volume.Volume"
    project_attribute = "os-vol-tenant-attr:tenant_id"
    busy_states = (
        *("creating", "downloading", "extending", "retyping", "reverting", "deleting"),
        *("attaching", "detaching", "restoring-backup", "maintenance"),
        *("managing", "unmanaging", "error_managing_deleting"),
    )
    failed_states = (
        "error",
        "error_deleting",
        "error_restoring",
        "error_managing",
        "error_unmanaging",
        *_FAILED_BUT_INTACT,
    )
    fields = (
        NAME,
        DESCRIPTION,
        Field(
            "image",
            Ref("image", on_delete=OnDelete.KEEP),
            "The image to fill it from.",
            FIXED,
            wire="imageRef",
            read=image_of,
            remembered=True,
        ),
        FOLLOW_IMAGE,
        Field(
            "snapshot",
            Ref("volume_snapshot", on_delete=OnDelete.KEEP),
            "The snapshot to copy.",
            FIXED,
            aliases=("snapshot_id",),
            wire="snapshot_id",
        ),
        Field(
            "volume",
            Ref("volume", on_delete=OnDelete.KEEP),
            "The volume to copy.",
            FIXED,
            wire="source_volid",
        ),
        Field(
            "backup",
            Ref("volume_backup", on_delete=OnDelete.KEEP),
            "The backup to restore. The task then waits for the data, even with O(wait=false).",
            FIXED,
            wire="backup_id",
            read=backup_of,
        ),
        Field("availability_zone", Text(), "The zone to keep it in.", FIXED),
        Field(
            "volume_type",
            Ref("volume_type", by="name"),
            "The type. Changing it may make Cinder move the data to another back end.",
            cloud_chooses=True,
            facet=Retyping(),
        ),
        Field(
            "is_multiattach",
            Boolean(),
            "Whether several servers can attach it. O(volume_type) decides that, and must agree.",
            FIXED,
            wire="multiattach",
            described=False,
        ),
        Field(
            "size",
            Integer(least=1),
            "The size in GiB, which creating requires unless O(snapshot), O(volume) or O(backup) gives it. "
            "A volume grows in place, also while attached. A smaller size fails, even with O(allow_replace).",
            facet=Growing(),
            fixed_when=lambda wanted, current: wanted < current,
            rounded=in_whole_units,
        ),
        Field(
            "is_bootable",
            Boolean(),
            "Whether a server can boot from it.",
            aliases=("bootable",),
            wire="bootable",
            facet=BootableFlag(),
            is_stock=lambda is_bootable: True,  # it follows from the source
        ),
        metadata_field(collection),
        Field("scheduler_hints", MapOf(Value()), "Hints for the scheduler.", Role.CREATE_ONLY),
        Field(
            "offered_for_transfer",
            Boolean(),
            "Whether it waits for another project to accept it.",
            FIXED,
            cloud_default=False,
            read=lambda volume: volume["status"] == "awaiting-transfer",
            described=False,
            option=False,
        ),
        Field(
            "is_read_only",
            Boolean(),
            "Whether servers can only read it.",
            cloud_default=False,
            read=lambda volume: volume["metadata"].get("readonly"),
            facet=ReadOnlyFlag(),
            described=False,
            option=False,
        ),
    )

    def prepare(self, values: Values) -> Values:
        if len(sources := [name for name in SOURCES if values.get(name)]) > 1:
            raise InvalidInput(f"a volume has one source, so give only one of {', '.join(sources)}.")
        return values

    def order(self, values: Values) -> Order:
        return Order(outlasts=("server",))

    def everything(self, cloud: OpenStack) -> list[Resource]:
        """Without the nameless root disks that Nova makes, which are part of their servers."""

        def is_root(volume: Resource) -> bool:
            return bool(holder_ids(volume) and volume.get("volume_image_metadata") and not volume.get("source_volid"))

        return [one for one in super().everything(cloud) if one["name"] or self.marks(one) or not is_root(one)]

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        observed = super().observe(cloud, resource, fields)
        if "image" in observed and not observed["image"]:
            observed["image"] = server_images.image_behind(cloud, resource, self.marks(resource))
        return observed

    def incomparable(self, cloud: OpenStack, values: Values, observed: Values) -> dict[str, str]:
        return zones.incomparable(cloud, values, observed)

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        values = self._with_agreed_multiattach(values, resource)
        if resource:
            return values
        if "size" not in values and not copied_source(values):
            raise InvalidInput("creating it requires: size.")
        if values.get("size", least := least_size(values)) < least:
            raise InvalidInput(f"size: {values['size']} GiB cannot hold its source, which needs {least}.")
        return values

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        if "backup" in values:
            derived: Values = {"is_bootable": _COPIED, "metadata": _COPIED}
        elif resource.get("snapshot_id") or resource.get("source_volid"):
            derived = {"is_bootable": _COPIED}
        else:
            entries = stack.entries("volume_image_metadata", (self.name, resource["id"]))
            is_only_labelled = "image" not in values and any("image_id" in one["image_metadata"] for one in entries)
            derived = {"is_bootable": bool(image_of(resource)) and not is_only_labelled}
        return usual | {name: value for name, value in (derived | {"size": _COPIED}).items() if name in usual}

    @staticmethod
    def _with_agreed_multiattach(values: Values, resource: Resource | None) -> Values:
        wanted, given = values.get("is_multiattach"), is_multiattach(values.get("volume_type"))
        if wanted is None:
            return values
        if wanted == given:  # so setting the type sees to it
            return {name: value for name, value in values.items() if name != "is_multiattach"}
        if given is not None or (wanted and not resource and "volume_type" not in values):
            raise InvalidInput(
                f"is_multiattach: the type decides this. Give a `volume_type` {'with' if wanted else 'without'} "
                "the extra spec multiattach='<is> True'."
            )
        return values

    @staticmethod
    def _why_irreplaceable(cloud: OpenStack, replacement: Proposal) -> str:
        resource, values = replacement.resource, replacement.values
        if resource["status"] in _FAILED_BUT_INTACT:
            return "Its data is intact, so `allow_replace` does not apply. Ask an admin to reset its state."
        possible = (None, resource["multiattach"], is_multiattach(values.get("volume_type")))
        if values.get("is_multiattach") not in possible:
            return "The type decides this, so give a `volume_type` that agrees."
        if resource["status"] != "error" and values.get("size", resource["size"]) < resource["size"]:
            return never_shrinks(resource, "size")
        return ""

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        values = super().export(cloud, resource)
        if "backup" in values:  # it has overwritten whatever the volume was made from
            values = without(values, "image", "snapshot", "volume")
        if "snapshot" in values:  # an image beside it only stands for that snapshot
            values.pop("image", None)
        if not values.keys() & {"snapshot", "volume", "backup"} and values.get("is_bootable") == ("image" in values):
            del values["is_bootable"]
        return without(values, "volume_type") if values.get("volume_type") == "__DEFAULT__" else values

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        old, declared = replacement.resource, replacement.values
        kept = self.export(cloud, old) | self.read(cloud, old, ["volume_type"])
        sources = (kept[name] for name in SOURCES if name in kept)
        if declared.keys() & SOURCES or not all(cloud.kinds[one.kind].lookup(cloud, one.id, {}) for one in sources):
            kept = without(kept, *SOURCES, "is_bootable")
        return kept | {"size": max(old["size"], least_size(declared))} | declared

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return super().draft(cloud, values) | {
            "size": values.get("size", least_size(values)),
            "volume_type": values.get("volume_type"),
            "bootable": values.get("is_bootable", bool(values.get("image"))),
            "multiattach": bool(is_multiattach(values.get("volume_type"))),
            "attachments": [],
        }

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        for source in filter(None, map(values.get, SOURCES)):
            settled(cloud, cloud.kinds[source.kind], source.resource)
        marks = marks | server_images.source_mark(values)
        volume = self.marked_body(cloud, values, marks) | {
            key: values[key] for key in ("size", "volume_type") if key in values
        }
        volume.pop("multiattach", None)  # Cinder refuses it
        hints = volume.pop("scheduler_hints", None)
        body = self.wrap(volume) | ({"OS-SCH-HNT:scheduler_hints": hints} if hints else {})
        # Before that version Cinder copies the empty image, and not its snapshot.
        version = Feature.RESTORING.since if server_images.wanted_root_disk(values) else ""
        version = Feature.RESTORING_BACKUP.since if values.get("backup") else version
        return self.unwrap(cloud.request(CINDER, "POST", self.collection, body, microversion=version))

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.action is Action.REPLACE and (reason := self._why_irreplaceable(cloud, proposal)):
            yield Blocker(reason)
        if proposal.action is Action.UPDATE:
            yield from unfit_for_update(cloud, proposal)
        if proposal.action is Action.CREATE:
            yield from zones.blockers(cloud, proposal.values)
        if proposal.action is Action.CREATE and server_images.wanted_root_disk(proposal.values):
            yield from Feature.RESTORING.blockers(cloud)
        if proposal.action is Action.CREATE and proposal.values.get("backup"):
            yield from Feature.RESTORING_BACKUP.blockers(cloud)
        if proposal.deletes:
            yield from _in_use(cloud, proposal)

    def lock(self, values: Values, resource: Resource) -> Hashable | None:
        """Cinder restores a backup to one volume at a time."""
        return ("restoring", str(resource["backup_id"])) if resource.get("backup_id") else None

    def beside(self, cloud: OpenStack, creation: Proposal) -> Beside | None:
        return Beside(creation.values)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        """A server or snapshot that it still has is being deleted, or `blockers` would have refused."""
        for snapshot in _snapshots_of(cloud, resource):
            settled(cloud, cloud.kinds["volume_snapshot"], snapshot)
        if holder_ids(resource):
            watch(cloud, self, resource, "to be let go by its deleted server", lambda now: not holder_ids(now))
        super().delete(cloud, resource, values)
