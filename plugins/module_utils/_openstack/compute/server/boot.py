# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a server has booted from, and how Nova is asked to boot a new one."""

from __future__ import annotations

import re
from typing import Any

from ...._engine.schema.values import Boolean, Resource, Values
from ...api.cloud import OpenStack
from ...api.rest import rest_kind
from ...features import Feature
from ...volume.server_images import image_behind, snapshot_disks, wanted_root_disk
from ..service import NOVA
from .states import history

USUAL_SIZE = 50
ROOT_OPTIONS = ("volume_size", "volume_type", "terminate_volume")
_FIRST_DEVICE = re.compile(r"/dev/[a-z]+da")


def attachments(server: Resource) -> dict[str, bool]:
    """The id of each attached volume, and whether it is deleted with the server."""
    return {one["id"]: one["delete_on_termination"] for one in server.get("os-extended-volumes:volumes_attached", ())}


def _volumes(cloud: OpenStack, server: Resource) -> list[Resource]:
    listing = rest_kind(cloud, "volume").listing(cloud)
    return [volume for key in attachments(server) for volume in cloud.where(listing, id=key)]


def root_volume(cloud: OpenStack, server: Resource) -> Resource | None:
    """Nova names the root device only to admins, but it is the bootable one with the lowest name."""

    def device(volume: Resource) -> str:
        return "".join(one["device"] or "" for one in volume["attachments"] if one["server_id"] == server["id"])

    def rank(volume: Resource) -> tuple[bool, bool, int, str]:
        return not Boolean().load(volume["bootable"]), not device(volume), len(device(volume)), device(volume)

    root = min(_volumes(cloud, server), key=rank, default=None)
    if not root or not server["image"]:
        return root
    # A server that shows an image has a root volume too if that image points to a snapshot.
    is_first = _FIRST_DEVICE.fullmatch(device(root)) if device(root) else not root["name"]
    return root if is_first and root.get("snapshot_id") and Boolean().load(root["bootable"]) else None


def booted_image(cloud: OpenStack, server: Resource) -> str | None:
    if server["image"]:
        return str(server["image"]["id"])
    root = root_volume(cloud, server) or {}
    restored = image_behind(cloud, root, cloud.kinds["volume"].marks(root) | cloud.kinds["server"].marks(server))
    if restored and not any(one["action"] == "rebuild" and not one["message"] for one in history(cloud, server)):
        return restored
    image_id: str | None = root.get("volume_image_metadata", {}).get("image_id")
    return image_id


def own_disks(cloud: OpenStack, server: Resource) -> list[Resource]:
    """The root volume, and the further volumes that the snapshot of a server brought with it."""
    root = root_volume(cloud, server)
    if not root or not root.get("snapshot_id"):
        return [root] if root else []
    copies = [one for one in _volumes(cloud, server) if one != root and one.get("snapshot_id") and not one["name"]]
    image_id = booted_image(cloud, server) if copies else None
    images = cloud.kinds["image"].lookup(cloud.as_found(), image_id, {}) if image_id else []
    snapshots = {disk["snapshot_id"] for image in images for disk in snapshot_disks(image)}
    return [root, *(one for one in copies if one["snapshot_id"] in snapshots)]


def wants_root_volume(values: Values) -> bool:
    return bool(values.get("boot_from_volume") or "boot_volume" in values or wanted_root_disk(values))


def _is_left_to_image(values: Values) -> bool:
    """Given an image that points to a snapshot, Nova ignores all that is said of the root disk."""
    return not values.get("boot_from_volume") and not (wanted_root_disk(values) and values.keys() & set(ROOT_OPTIONS))


def _terminates(values: Values) -> bool:
    by_image = not values.get("boot_from_volume") and wanted_root_disk(values).get("delete_on_termination")
    return bool(values.get("terminate_volume", by_image))


def makes_lasting_root(values: Values) -> bool:
    """Whether Nova makes a root volume that outlives the server."""
    return "boot_volume" not in values and wants_root_volume(values) and not _terminates(values)


def root_size(values: Values) -> int:
    return int(values.get("volume_size") or wanted_root_disk(values).get("volume_size") or USUAL_SIZE)


def is_typed_late(cloud: OpenStack, values: Values) -> bool:
    """Whether the root volume gets its type only once the server has booted.

    Cinder seldom copies a snapshot into another type. On an older Nova only a replacement gets this far with a type.
    """
    if "volume_type" not in values:
        return False
    return bool(wanted_root_disk(values)) or not cloud.speaks(NOVA, Feature.BOOT_VOLUME_TYPE.since)


def _device(source: str, uuid: str, index: int, *, doomed: bool = False, destination: str = "volume") -> Values:
    kinds = {"source_type": source, "destination_type": destination}
    return kinds | {"uuid": uuid, "boot_index": index, "delete_on_termination": doomed}


def _restored(disk: Values, index: int) -> Values:
    device = _device("snapshot", disk["snapshot_id"], index, doomed=bool(disk.get("delete_on_termination")))
    return device | {key: disk[key] for key in ("volume_size", "disk_bus", "device_type") if disk.get(key)}


def request(cloud: OpenStack, values: Values) -> dict[str, Any]:
    data = [_device("volume", volume, -1) for volume in values.get("volumes", ())]
    if "boot_volume" in values:
        root = _device("volume", values["boot_volume"], 0, doomed=_terminates(values))
        return {"block_device_mapping_v2": [root, *data]}
    image, snapshot = values["image"], wanted_root_disk(values)
    if _is_left_to_image(values):
        root = _device("image", image, 0, doomed=True, destination="local")
        return {"imageRef": image, "block_device_mapping_v2": data and [root, *data]}
    root = _restored(snapshot, 0) if snapshot else _device("image", image, 0)
    root |= {"volume_size": root_size(values), "delete_on_termination": _terminates(values)}
    if "volume_type" in values and not is_typed_late(cloud, values):
        root["volume_type"] = values["volume_type"]
    further = [_restored(disk, -1) for disk in snapshot_disks(image.resource) if snapshot and disk != snapshot]
    return {"block_device_mapping_v2": [root, *further, *data]}
