# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Backups of Cinder volumes."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..._engine.errors import quoted
from ..._engine.kind import Health, Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker
from ..._engine.schema.containers import MapOf
from ..._engine.schema.facets import Facet
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Boolean, Resource, Text, Values
from ..._engine.traits import Selecting, WithExtraResults
from ..._engine.waiting import ready, refreshed
from ..api.cloud import OpenStack
from ..api.info import NAME_PATTERN, KindQuery
from ..api.marks import InMetadata, as_metadata
from ..api.rest import UUID, RestKind, rest_kind
from ..features import Feature
from .attachments import attached_to, holders, ties
from .backup_chains import base_of, built_on
from .base import DESCRIPTION, NAME, STATUS_FILTER, CinderKind, Metadata
from .service import CINDER
from .usage import BackupUsage

FIXED = Role.FIXED


def _of_volume(cloud: OpenStack, volume_id: str) -> list[Resource]:
    return cloud.where(rest_kind(cloud, "volume_backup").listing(cloud), volume_id=volume_id)


class _Marks(InMetadata):
    """A backup's metadata has no URL of its own."""

    def write(self, cloud: OpenStack, kind: RestKind, resource: Resource, marks: Marks) -> None:
        kind.send_update(cloud, resource, {"metadata": Metadata().load(resource["metadata"]) | as_metadata(marks)})


class _Chain(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        others = _of_volume(cloud.as_found(), resource["volume_id"]) if resource["is_incremental"] else []
        return {"builds_on": (base_of(resource, others) or {}).get("id")}


class VolumeBackup(CinderKind, Selecting[OpenStack], WithExtraResults[OpenStack]):
    name = "volume_backup"
    summary = "Manage a backup of a volume"
    details = (
        "A backup is taken once, and outlives its volume. For a newer one, give a new name.",
        "Deleting one that incremental backups build on fails, and names them.",
        "To restore it, give it as the C(backup) of a new M(plumbline.cloud.volume).",
    )
    # Backups show their metadata from microversion 3.43 on, and their user from 3.56.
    service = replace(CINDER, oldest="3.0", newest="3.56", marks=_Marks())
    collection, singular, plural = "/backups", "backup", "backups"
    usage = BackupUsage()
    sdk_class = "block_storage.v3.backup.Backup"
    is_seldom_used = True
    project_attribute = "os-backup-project-attr:project_id"
    busy_states = ("creating", "deleting")
    failed_states = ("error", "error_deleting")
    fields = (
        NAME,
        Field(
            "volume",
            Ref("volume", on_delete=OnDelete.KEEP),
            "The volume. Backups of different volumes may share a name.",
            FIXED,
            required_to_create=True,
            wire="volume_id",
            remembered=True,
        ),
        Field(
            "snapshot",
            Ref("volume_snapshot", within=(("volume", "volume"),), on_delete=OnDelete.KEEP),
            "A snapshot of the volume, to back up in place of its present data.",
            FIXED,
            wire="snapshot_id",
            remembered=True,
        ),
        Field(
            "is_incremental",
            Boolean(),
            "Whether it holds only what has changed since the volume's latest backup, which it then needs.",
            FIXED,
            aliases=("incremental",),
            cloud_default=False,
        ),
        Field("builds_on", Ref("volume_backup"), "The backup that it needs.", FIXED, facet=_Chain(), option=False),
        DESCRIPTION,
        Field("metadata", Metadata(), "The exact metadata."),
        Field("force", Boolean(), "Take it even while the volume is attached.", Role.SETTING, default=False),
    )
    also_returns = (Field("backup", MapOf(), "The same as RV(volume_backup)."),)

    def reshape(self, row: Resource) -> Resource:
        """The answer to a creation has only the id and the name."""
        return {"status": "creating"} | super().reshape(row) | {"metadata": row.get("metadata") or {}}

    def select(self, cloud: OpenStack, namesakes: list[Resource], values: Values) -> list[Resource]:
        """One whose volume is gone may have been of any volume, so it stays among those that may be meant."""
        if "volume" not in values or namesakes[0]["id"] == values["name"]:
            return namesakes
        volumes, reader = cloud.kinds["volume"], cloud.as_found()
        meant = {values["volume"], *(one["id"] for one in volumes.lookup(reader, values["volume"], {}))}
        certain = [one for one in namesakes if one["volume_id"] in meant]
        if certain or UUID.fullmatch(values["volume"]):
            return certain
        return [one for one in namesakes if not volumes.lookup(reader, one["volume_id"], {})]

    def health(self, resource: Resource) -> Health:
        return Health.OCCUPIED if resource.get("status") == "restoring" else super().health(resource)

    def fault(self, cloud: OpenStack, resource: Resource) -> str:
        return resource.get("fail_reason") or super().fault(cloud, resource)

    def lock(self, values: Values, resource: Resource) -> Hashable | None:
        """Cinder takes one backup of a volume at a time."""
        return self.name, str(resource.get("volume_id"))

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.action is Action.REPLACE and self.health(proposal.resource) is not Health.FAILED:
            yield Blocker("A new backup would not hold the same data, so it is never replaced. Give a new name.")
        elif proposal.action is Action.CREATE:
            yield from Feature.BACKING_UP.blockers(cloud)
            yield from self._cannot_be_taken(cloud, proposal.values)
        elif proposal.deletes and proposal.resource["has_dependent_backups"]:
            for later in built_on(proposal.resource, _of_volume(cloud, proposal.resource["volume_id"])):
                message = f"the incremental backup {quoted(later['name'])} ({later['id']}) builds on it."
                yield Blocker(f"{message} Delete that first.", frozenset({(self.name, later["id"])}))

    def _cannot_be_taken(self, cloud: OpenStack, values: Values) -> Iterator[Blocker]:
        volume = values["volume"]
        for server in () if values.get("force") or values.get("snapshot") else holders(cloud, volume.resource):
            message = f"{attached_to(volume.resource, [server])} Set `force: true` to back it up while it is in use."
            yield Blocker(message, ties(server, volume.resource))
        if values.get("is_incremental") and not volume.assumed:
            full = [one for one in _of_volume(cloud, volume.id) if not one["is_incremental"]]
            if all(self.health(one) is Health.FAILED for one in full):
                yield Blocker("the volume has no backup for an incremental one to build on. Take a full one first.")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        size = values["volume"].resource.get("size")
        return {"is_incremental": False, "size": size} | super().draft(cloud, values)

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        body = super().create_body(cloud, values)
        flags = {"incremental": body.pop("is_incremental", False), "force": values.get("force", False)}
        return body | flags

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        source = values.get("snapshot") or values["volume"]
        kind = cloud.kinds[source.kind]
        ready(cloud, kind, refreshed(cloud, kind, source.resource))  # An earlier backup of it may still be running.
        return super().create(cloud, values, marks)

    def extra_results(self, cloud: OpenStack, resource: Resource | None, values: Values) -> dict[str, Any]:
        return {"backup": self.present(cloud, resource, values)} if resource else {}


class VolumeBackupInfo(KindQuery):
    name = "volume_backup_info"
    summary = "List volume backups"
    kind, returned_as = "volume_backup", "volume_backups"
    fields = (
        NAME_PATTERN,
        Field("volume", Text(), "Only this volume's backups. An id works once the volume is gone, too.", Role.SETTING),
        STATUS_FILTER,
    )

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        backups = super().resources(cloud, values)
        if "volume" not in values:
            return backups
        meant = {values["volume"], *(one["id"] for one in cloud.kinds["volume"].lookup(cloud, values["volume"], {}))}
        return [one for one in backups if one["volume_id"] in meant]
