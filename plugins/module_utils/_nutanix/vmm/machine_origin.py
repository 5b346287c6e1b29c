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
    scsi = (disk for disk in vm.get("disks", ()) if dig(disk, "diskAddress", "busType") == "SCSI")
    return next((disk.get("backingInfo", {}) for disk in scsi if not dig(disk, "diskAddress", "index")), {})


def of_machine(vm: Resource, marks: Marks) -> Values:
    """Without what its description no longer says, though a boot disk that was never restored still names its image."""
    image = dig(boot_disk(vm), "dataSource", "reference", "imageExtId")
    origin: Values = {"origin_image": image} if image else {}
    origin |= {f"origin_{name}": marks[name] for name in ("image", "project") if name in marks}
    return origin | ({"origin_data_disks": _data_disks(vm, marks["data_disks"])} if "data_disks" in marks else {})


def _data_disks(vm: Resource, mark: str) -> list[Values]:
    """Those that it was built with, as they are now. Disks that a storage driver adds are no reason to replace it."""
    images = {address: image for address, _colon, image in (one.rpartition(":") for one in mark.split(","))}
    disks = []
    for disk in vm.get("disks", ()):
        bus, index = dig(disk, "diskAddress", "busType"), dig(disk, "diskAddress", "index") or 0
        if (image := images.get(f"{bus}:{index}")) is not None:
            size = dig(disk, "backingInfo", "diskSizeBytes") or 0
            container = dig(disk, "backingInfo", "storageContainer", "extId")
            disks.append({"size_gib": size // GIB, "image": image, "storage_container": container, "bus": bus})
    return disks
