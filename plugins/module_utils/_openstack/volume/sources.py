# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a volume is a copy of."""

from __future__ import annotations

from ..._engine.schema.references import Link
from ..._engine.schema.values import Resource, Values
from . import server_images

SOURCES = ("image", "snapshot", "volume", "backup")


def copied_source(values: Values) -> Link | None:
    """The source of a new volume, if it is one that gives the size."""
    return values.get("snapshot") or values.get("volume") or values.get("backup")


def image_of(volume: Resource) -> str | None:
    """A copy inherits its source's image metadata, but was not made from that image."""
    is_copy = volume.get("snapshot_id") or volume.get("source_volid")
    return None if is_copy else volume.get("volume_image_metadata", {}).get("image_id")


def least_size(values: Values) -> int:
    """The GiB that the source needs, as far as is known."""
    if image := values.get("image"):
        content = image.resource.get("virtual_size") or image.resource.get("size") or 0
        snapshot = server_images.root_disk(image.resource).get("volume_size") or 0
        return int(max(image.resource.get("min_disk") or 0, -(-content // 2**30), snapshot))
    source = copied_source(values)
    return int(source.resource.get("size", 0)) if source else 0
