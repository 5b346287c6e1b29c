# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A machine's options, and how those that can be read back are found in the API's object."""

from __future__ import annotations

from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.declaration import FOLLOW_IMAGE
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Integer, Resource, Text, Values
from ..base import dig
from ..infrastructure.prism_element import IN_ELEMENT
from .machine_body import GIB, MIB, MOST_USER_DATA
from .machine_categories import CATEGORIES, LABELS, SET_KEYS
from .machine_origin import MOST_DATA_DISKS, MOST_DATA_IMAGES, boot_disk


def _boot_type(vm: Resource) -> str:
    boot = vm.get("bootConfig", {})
    if not boot.get("$objectType", "").endswith(".UefiBoot"):
        return "Legacy"
    return "SecureBoot" if boot.get("isSecureBootEnabled") else "UEFI"


def _os_disk_gib(vm: Resource) -> int | None:
    size = boot_disk(vm).get("diskSizeBytes")
    return size // GIB if size else None


def _networks(vm: Resource) -> list[Resource]:
    return [nic.get("networkInfo", {}) for nic in vm.get("nics", ())]


def addresses(vm: Resource) -> list[str]:
    """Those that Prism Central assigned, and those that it saw the guest use."""
    found = [
        address
        for network in _networks(vm)
        for address in (
            dig(network, "ipv4Config", "ipAddress"),
            *(dig(network, "ipv4Info", "learnedIpAddresses") or ()),
        )
    ]
    return list(dict.fromkeys(address["value"] for address in found if address))


def _sized(disk: Values) -> Values:
    if not disk.keys() & {"size_gib", "image"}:
        raise InvalidInput("needs `size_gib` or `image`.")
    return disk


class _Tally(ListOf):
    """How often an item is listed matters."""

    def matches(self, wanted: Any, current: Any) -> bool:
        return sorted(wanted) == sorted(current)


_DATA_DISK = Struct(
    (
        Field("size_gib", Integer(least=1), "Its size in GiB. Without it, that of its image.", Role.FIXED),
        Field("image", Ref("image"), "The image that it is a copy of. Without it the disk is empty.", Role.FIXED),
        Field(
            "storage_container",
            Ref("storage_container", within=IN_ELEMENT),
            "Where it is kept. Each failure domain needs a container of this name.",
            Role.FIXED,
        ),
        Field("bus", Text(("SCSI", "PCI", "SATA", "IDE")), "How it is attached.", Role.FIXED, default="SCSI"),
    ),
    canonical=_sized,
)


FIELDS = (
    Field("name", Text(longest=80), "Its name.", Role.KEY, required=True),
    Field(
        "prism_element",
        Ref("prism_element"),
        "The Prism Element that runs the machines.",
        Role.FIXED,
        required_to_create=True,
        read=lambda vm: dig(vm, "cluster", "extId"),
    ),
    Field(
        "subnets",
        ListOf(Ref("subnet", within=IN_ELEMENT), most=32),
        "A machine gets one interface in each, in this order.",
        Role.FIXED,
        required_to_create=True,
        read=lambda vm: [dig(network, "subnet", "extId") for network in _networks(vm)],
    ),
    Field(
        "image",
        Ref("image", on_delete=OnDelete.KEEP),
        "The disk image to boot from.",
        Role.FIXED,
        required_to_create=True,
        wire="origin_image",
        described=False,
        remembered=True,
    ),
    FOLLOW_IMAGE,
    Field(
        "sockets",
        Integer(1, 1024),
        "CPU sockets. A machine has sockets times cores virtual CPUs.",
        Role.FIXED,
        aliases=("cpus",),
        default=1,
        wire="numSockets",
    ),
    Field("cores_per_socket", Integer(1, 1024), "Cores in each.", Role.FIXED, default=1, wire="numCoresPerSocket"),
    Field(
        "memory_mib",
        Integer(least=1),
        "Memory in MiB.",
        Role.FIXED,
        required_to_create=True,
        read=lambda vm: vm.get("memorySizeBytes", 0) // MIB,
    ),
    Field(
        "os_disk_gib",
        Integer(least=1),
        "The boot disk's size in GiB. Without it, that of the image.",
        Role.FIXED,
        read=_os_disk_gib,
    ),
    Field(
        "boot_type",
        Text(("Legacy", "UEFI", "SecureBoot")),
        "The firmware.",
        Role.FIXED,
        default="Legacy",
        read=_boot_type,
    ),
    Field(
        "project",
        Ref("project"),
        "The project that it counts against. Needs pc.7.3.",
        Role.FIXED,
        wire="origin_project",
        described=False,
        unset=Unset.REFUSED,
    ),
    CATEGORIES,
    LABELS,
    *SET_KEYS,
    Field(
        "data_disks",
        ListOf(_DATA_DISK, repeats=True, most=MOST_DATA_DISKS),
        f"Up to {MOST_DATA_DISKS} further disks, of which {MOST_DATA_IMAGES} may be copies of images.",
        Role.FIXED,
        wire="origin_data_disks",
        described=False,
    ),
    Field(
        "gpus",
        _Tally(Ref("gpu", within=IN_ELEMENT), repeats=True, most=32),
        "GPUs or virtual GPU profiles, each by its device name or id. Repeat one to get several.",
        Role.FIXED,
        read=lambda vm: [str(gpu.get("deviceId")) for gpu in vm.get("gpus", ())],
        described=False,
    ),
    Field(
        "user_data",
        Text(longest=MOST_USER_DATA, free=True),
        f"Text for cloud-init or Ignition, not encoded, of at most {MOST_USER_DATA} bytes. Without it, cloud-init "
        "gets only the host name, and with empty text nothing.",
        Role.CREATE_ONLY,
        aliases=("userdata",),
        secret=True,
    ),
    Field("power_state", Text(("running", "stopped")), "Whether it runs.", default="running"),
)
