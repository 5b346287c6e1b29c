# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Volumes that are made from a backup.

Restoring overwrites a volume's metadata with that of the backed-up volume, marks included. The new volume would pass
for that one, and belong to its topology. So its own marks wait in its description until the data is there, and
a copy that another tool has restored belongs to nobody.
"""

from __future__ import annotations

from typing import Any

from ..._engine.marks import ASKED, CLUSTER, HEIR, KEY, OWNER, SUCCEEDS, Marks
from ..._engine.schema.values import Resource, without
from ..._engine.waiting import ready
from ..api.cloud import OpenStack
from ..api.marks import InDescription, InMetadata, in_metadata
from ..api.rest import RestKind
from .base import RESTORED_FROM, Metadata, set_metadata

_BACKUP = ASKED + "restore"  # Older Cinders do not record the backup.
_WAITING = InDescription(longest=255)


def _has_copied_marks(volume: Resource) -> bool:
    """Marks that were written after the volume was restored name the backup that Cinder has recorded."""
    metadata = volume.get("metadata") or {}
    return not _WAITING.read(volume) and metadata.get(RESTORED_FROM) not in (None, in_metadata(metadata).get(_BACKUP))


class VolumeMarks(InMetadata):
    def stamp(self, body: dict[str, Any], marks: Marks) -> dict[str, Any]:
        if "backup_id" in body:
            return _WAITING.stamp(body, marks | {_BACKUP: body["backup_id"]})
        return super().stamp(body, marks)

    def extract(self, row: Resource) -> Resource:
        extracted = _WAITING.extract(row)
        return extracted if _BACKUP in _WAITING.read(extracted) else row

    def is_provisional(self, resource: Resource) -> bool:
        return bool(_WAITING.read(resource))

    def read(self, resource: Resource) -> Marks:
        marks = _WAITING.read(resource) or super().read(resource)
        return without(marks, OWNER, CLUSTER, HEIR, KEY, SUCCEEDS) if _has_copied_marks(resource) else marks

    def write(self, cloud: OpenStack, kind: RestKind, resource: Resource, marks: Marks) -> None:
        url = kind.url(resource, "metadata")
        if self.is_provisional(resource):
            volume = ready(cloud, kind, resource)
            set_metadata(cloud, url, volume, Metadata().load(volume["metadata"]), marks)
            kind.send_update(cloud, volume, {"description": volume["description"]})
        elif _has_copied_marks(resource):
            metadata = resource["metadata"]
            of_links = {name: value for name, value in in_metadata(metadata).items() if "." in name}
            own = of_links | marks | {_BACKUP: metadata[RESTORED_FROM]}
            set_metadata(cloud, url, resource, Metadata().load(metadata), own)
        else:
            super().write(cloud, kind, resource, marks)


def backup_of(volume: Resource) -> str | None:
    return volume["metadata"].get(RESTORED_FROM) or VolumeMarks().read(volume).get(_BACKUP)
