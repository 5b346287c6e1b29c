# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Volumes that are made from a backup.

Restoring overwrites a volume's metadata with that of the backed-up volume, marks included. The new volume would pass
for that one, and belong to its topology. So its own marks wait in its description until the data is there.
"""

from __future__ import annotations

from typing import Any

from ..._engine.marks import ASKED, Marks
from ..._engine.schema.values import Resource
from ..._engine.waiting import ready
from ..api.cloud import OpenStack
from ..api.marks import InDescription, InMetadata
from ..api.rest import RestKind
from .base import RESTORED_FROM, Metadata, set_metadata

_BACKUP = ASKED + "restore"  # Older Cinders do not record the backup.
_WAITING = InDescription(longest=255)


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
        return _WAITING.read(resource) or super().read(resource)

    def is_unsealed_copy(self, resource: Resource, marks: Marks) -> bool:
        """Cinder records the backup since Ussuri, and marks that were written after the restore name it too."""
        return (resource.get("metadata") or {}).get(RESTORED_FROM) not in (None, marks.get(_BACKUP))

    def write(self, cloud: OpenStack, kind: RestKind, resource: Resource, marks: Marks) -> None:
        if self.is_provisional(resource):
            volume = ready(cloud, kind, resource)
            set_metadata(cloud, kind.url(volume, "metadata"), volume, Metadata().load(volume["metadata"]), marks)
            kind.send_update(cloud, volume, {"description": volume["description"]})
        else:
            super().write(cloud, kind, resource, marks)


def backup_of(volume: Resource) -> str | None:
    return volume["metadata"].get(RESTORED_FROM) or VolumeMarks().read(volume).get(_BACKUP)
