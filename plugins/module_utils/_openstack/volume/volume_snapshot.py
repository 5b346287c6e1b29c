# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Snapshots of Cinder volumes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..._engine.kind import Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker
from ..._engine.schema.containers import MapOf
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Resource, Values
from ..._engine.traits import WithExtraResults
from ..._engine.waiting import ready
from ..api.cloud import OpenStack
from ..api.info import NAME_PATTERN, KindQuery
from .attachments import attached_to, holders, ties
from .base import DESCRIPTION, DETAILS, NAME, STATUS_FILTER, CinderKind, metadata_field
from .usage import SnapshotUsage

_VOLUME = Field(
    "volume",
    Ref("volume"),
    "The volume. Snapshots of different volumes may share a name.",
    Role.KEY,
    required_to_create=True,
    wire="volume_id",
)


class VolumeSnapshot(CinderKind, WithExtraResults[OpenStack]):
    name = "volume_snapshot"
    summary = "Manage a snapshot of a volume"
    details = ("A snapshot is taken once. For a newer one, give a new name.",)
    collection, singular, plural = "/snapshots", "snapshot", "snapshots"
    usage = SnapshotUsage()
    sdk_class = "block_storage.v3.snapshot.Snapshot"
    project_attribute = "os-extended-snapshot-attributes:project_id"
    busy_states = ("creating", "deleting", "restoring", "unmanaging")
    failed_states = ("error", "error_deleting")
    fields = (
        NAME,
        _VOLUME,
        DESCRIPTION,
        metadata_field(collection),
        Field("force", Boolean(), "Take it even while the volume is attached.", Role.SETTING, default=False),
    )
    also_returns = (Field("snapshot", MapOf(), "The same as RV(volume_snapshot)."),)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.action is Action.CREATE and not proposal.values.get("force"):
            volume = proposal.values["volume"].resource
            for server in holders(cloud, volume):
                message = f"{attached_to(volume, [server])} Set `force: true` to take a snapshot while it is in use."
                yield Blocker(message, ties(server, volume))

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return super().draft(cloud, values) | {"size": values["volume"].resource.get("size")}

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return super().create_body(cloud, values) | {"force": values.get("force", False)}

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        ready(cloud, cloud.kinds["volume"], values["volume"].resource)
        return super().create(cloud, values, marks)

    def extra_results(self, cloud: OpenStack, resource: Resource | None, values: Values) -> dict[str, Any]:
        return {"snapshot": self.present(cloud, resource, values)} if resource else {}


class VolumeSnapshotInfo(KindQuery):
    name = "volume_snapshot_info"
    summary = "List volume snapshots"
    kind, returned_as = "volume_snapshot", "volume_snapshots"
    fields = (
        NAME_PATTERN,
        replace(_VOLUME, doc="Only this volume's snapshots.", required_to_create=False),
        STATUS_FILTER,
        DETAILS,
    )
