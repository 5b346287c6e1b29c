# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The image of a server that boots from a volume. It has no data, and only points to snapshots of the volumes."""

from __future__ import annotations

import json
from typing import Any

from ..._engine.marks import ASKED, Marks
from ..._engine.schema.values import Resource, Values
from ..api.cloud import OpenStack

# A mark with the id of such an image. A volume that is made from one shows only the snapshot, and the image that
# the first server was made from.
_SOURCE = ASKED + "source"


def snapshot_disks(image: Resource) -> list[Values]:
    """The property is free text, which the image's owner may have set to anything."""
    try:
        disks = json.loads(image.get("block_device_mapping") or "[]")
    except (TypeError, ValueError):
        return []
    disks = disks if isinstance(disks, list) else []
    return [disk for disk in disks if isinstance(disk, dict) and disk.get("snapshot_id")]


def root_disk(image: Resource) -> dict[str, Any]:
    """Empty for an ordinary image."""
    return next((disk for disk in snapshot_disks(image) if str(disk.get("boot_index")) == "0"), {})


def wanted_root_disk(values: Values) -> dict[str, Any]:
    return root_disk(values["image"].resource) if values.get("image") else {}


def source_mark(values: Values) -> Marks:
    return {_SOURCE: values["image"].id} if wanted_root_disk(values) else {}


def image_behind(cloud: OpenStack, volume: Resource, marks: Marks) -> str | None:
    """The id of the image that stands for the volume's snapshot, given the marks of the volume or of its server."""
    if not volume.get("snapshot_id"):
        return None
    if _SOURCE in marks:
        return marks[_SOURCE]
    images = cloud.kinds["image"].everything(cloud.as_found()) if volume.get("volume_image_metadata") else []
    return next((one["id"] for one in images if root_disk(one).get("snapshot_id") == volume["snapshot_id"]), None)
