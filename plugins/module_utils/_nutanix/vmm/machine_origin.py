# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a machine was made from, which the API tells only in part, and so its description does. A stored format."""

from __future__ import annotations

from ..._engine.marks import Marks
from ..._engine.schema.values import Resource, Values
from ..base import dig
from .machine_body import GIB, disk_addresses

# With these, the marks fit into a description's 1,000 characters.
MOST_DATA_DISKS, MOST_DATA_IMAGES = 32, 12
_BOOT_ADDRESS = "SCSI:0"


def as_marks(values: Values) -> Marks:
    disks = values.get("data_disks", [])
    addresses = disk_addresses([{}, *disks])[1:]
    described = (f"{bus}:{index}:{disk.get('image', '')}" for (bus, index), disk in zip(addresses, disks, strict=True))
    return {"image": values["image"], "project": values.get("project", ""), "data_disks": ",".join(described)}


def is_clone(vm: Resource) -> bool:
    """Pools build from images, so a machine that was made from another machine is none of theirs."""
    return bool(dig(vm, "source", "entityType") == "VM")


def boot_disk(vm: Resource) -> Resource:
    """What backs it, or nothing."""
    return next((disk.get("backingInfo", {}) for disk in vm.get("disks", ()) if _address(disk) == _BOOT_ADDRESS), {})


def of_machine(vm: Resource, marks: Marks) -> Values:
    """Without what its description no longer says, though a boot disk that was never restored still names its image."""
    image = dig(boot_disk(vm), "dataSource", "reference", "imageExtId")
    origin: Values = {"origin_image": image} if image else {}
    origin |= {f"origin_{name}": marks[name] for name in ("image", "project") if name in marks}
    return origin | ({"origin_data_disks": _data_disks(vm, marks["data_disks"])} if "data_disks" in marks else {})


def added_disks(vm: Resource, marks: Marks) -> dict[str, Resource]:
    """By address, its own disks that no template gives a successor. A volume group's disks are not its own."""
    built = {_BOOT_ADDRESS, *_images_by_address(marks.get("data_disks", ""))}
    own = (disk for disk in vm.get("disks", ()) if not dig(disk, "backingInfo", "volumeGroupExtId"))
    return {_address(disk): disk for disk in own if _address(disk) not in built}


def _data_disks(vm: Resource, mark: str) -> list[Values]:
    """Those that it was built with, as they are now. Disks that a storage driver adds are no reason to replace it."""
    images = _images_by_address(mark)
    disks = []
    for disk in vm.get("disks", ()):
        if (image := images.get(_address(disk))) is not None:
            size = dig(disk, "backingInfo", "diskSizeBytes") or 0
            container = dig(disk, "backingInfo", "storageContainer", "extId")
            bus = dig(disk, "diskAddress", "busType")
            disks.append({"size_gib": size // GIB, "image": image, "storage_container": container, "bus": bus})
    return disks


def _images_by_address(mark: str) -> dict[str, str]:
    return {address: image for address, _colon, image in (one.rpartition(":") for one in mark.split(","))}


def _address(disk: Resource) -> str:
    return f"{dig(disk, 'diskAddress', 'busType')}:{dig(disk, 'diskAddress', 'index') or 0}"
