# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A machine's values as the body that creates it."""

from __future__ import annotations

import base64
import json
import uuid
from typing import Any

from ..._engine.schema.values import Values
from .user_data import user_data

MIB, GIB = 1 << 20, 1 << 30
MOST_USER_DATA = 96_000  # bytes, which the API's 128,000 characters of base64 hold


def _typed(name: str, /, **attributes: Any) -> dict[str, Any]:
    """Where several types may stand, the API needs to be told which one does."""
    return {"$objectType": f"vmm.v4.ahv.config.{name}", **attributes}


def _encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def creation_body(values: Values, categories: list[str], description: str) -> dict[str, Any]:
    os_disk = {"image": values["image"], "size_gib": values.get("os_disk_gib")}
    is_secure = values["boot_type"] == "SecureBoot"
    uefi = _typed("UefiBoot", isSecureBootEnabled=is_secure)
    body = {
        "name": values["name"],
        "description": description,
        "cluster": {"extId": values["prism_element"]},
        "project": values.get("project") and {"extId": values["project"]},
        "categories": [{"extId": one} for one in dict.fromkeys(categories)],
        "numSockets": values["sockets"],
        "numCoresPerSocket": values["cores_per_socket"],
        "memorySizeBytes": values["memory_mib"] * MIB,
        "machineType": "Q35" if is_secure else "PC",
        "bootConfig": _typed("LegacyBoot", bootOrder=["CDROM", "DISK", "NETWORK"])
        if values["boot_type"] == "Legacy"
        else uefi,
        "disks": _disks([os_disk, *values.get("data_disks", ())]),
        "nics": [{"networkInfo": {"subnet": {"extId": subnet}}} for subnet in values["subnets"]],
        "gpus": [gpu.resource["device"] for gpu in values.get("gpus", ())],
        "guestCustomization": (text := user_data(values)) and _cloud_init(values["name"], text),
    }
    return _typed("Vm", **{name: value for name, value in body.items() if value})


def disk_addresses(disks: list[Values]) -> list[tuple[str, int]]:
    """For each, its bus and its place there."""
    buses = [disk.get("bus", "SCSI") for disk in disks]
    return [(bus, buses[:place].count(bus)) for place, bus in enumerate(buses)]


def _disks(disks: list[Values]) -> list[dict[str, Any]]:
    bodies = []
    for disk, (bus, index) in zip(disks, disk_addresses(disks), strict=True):
        backing = _typed("VmDisk")
        if size := disk.get("size_gib"):
            backing["diskSizeBytes"] = size * GIB
        if image := disk.get("image"):
            backing["dataSource"] = {"reference": _typed("ImageReference", imageExtId=image)}
        if container := disk.get("storage_container"):
            backing["storageContainer"] = {"extId": container}
        bodies.append({"diskAddress": {"busType": bus, "index": index}, "backingInfo": backing})
    return bodies


def _cloud_init(name: str, text: str) -> dict[str, Any]:
    """cloud-init takes the host name from the metadata, and ignores a drive whose metadata has no uuid."""
    metadata = json.dumps({"hostname": name, "uuid": str(uuid.uuid5(uuid.NAMESPACE_DNS, name))})
    script = _typed("Userdata", value=_encoded(text))
    return {
        "config": _typed(
            "CloudInit", datasourceType="CONFIG_DRIVE_V2", metadata=_encoded(metadata), cloudInitScript=script
        )
    }
