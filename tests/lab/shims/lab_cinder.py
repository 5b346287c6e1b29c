"""Cinder backend that stores nothing and needs no root, LVM or qemu-img.

Only the disks that Cinder takes over or lets go of leave a trace: a file that holds their size.
"""

import io
import struct
import time
from pathlib import Path

from cinder import exception
from cinder.volume import driver, volume_utils

_DISKS = Path("cinder_disks")  # in the lab's data folder, where every service runs
_HELD_COPIES = Path("cinder_held_copies")  # a file with a volume's id holds up its copy to an image
_QCOW2_HEADER = struct.pack(">4sIQIIQ", b"QFI\xfb", 3, 0, 0, 16, 2**30)


def _nothing(self, *args, **kwargs):
    return None


def _disk(reference):
    for disk in _DISKS.glob("*"):
        if disk.name == reference.get("source-name"):
            return disk
    raise exception.ManageExistingInvalidReference(existing_ref=reference, reason="There is no such disk.")


class NullDriver(driver.VolumeDriver):
    VERSION = "1.0"

    check_for_setup_error = create_volume = extend_volume = _nothing
    create_snapshot = delete_snapshot = revert_to_snapshot = _nothing
    create_cloned_volume = create_volume_from_snapshot = _nothing
    create_export = ensure_export = remove_export = terminate_connection = _nothing

    def delete_volume(self, volume):
        (_DISKS / volume.name).unlink(missing_ok=True)

    def get_manageable_volumes(self, cinder_volumes, marker, limit, offset, sort_keys, sort_dirs):
        managed = {volume.name: volume.id for volume in cinder_volumes}
        disks = [
            {
                "reference": {"source-name": disk.name},
                "size": int(disk.read_text()),
                "safe_to_manage": disk.name not in managed,
                "reason_not_safe": "already managed" if disk.name in managed else None,
                "cinder_id": managed.get(disk.name),
                "extra_info": None,
            }
            for disk in _DISKS.glob("*")
        ]
        return volume_utils.paginate_entries_list(disks, marker, limit, offset, sort_keys, sort_dirs)

    def manage_existing_get_size(self, volume, existing_ref):
        return int(_disk(existing_ref).read_text())

    def manage_existing(self, volume, existing_ref):
        """The disk gets the volume's name, as with LVM and Ceph."""
        _disk(existing_ref).rename(_DISKS / volume.name)

    def unmanage(self, volume):
        _DISKS.mkdir(exist_ok=True)
        (_DISKS / volume.name).write_text(str(volume.size))

    def clone_image(self, *args, **kwargs):
        return None, True

    def copy_volume_to_image(self, context, volume, image_service, image_meta):
        """The data is the volume's id. Glance checks the format, and so refuses all but raw and qcow2."""
        while (_HELD_COPIES / volume.id).exists():
            time.sleep(0.1)
        header = _QCOW2_HEADER if image_meta["disk_format"] == "qcow2" else b""
        image_service.update(context, image_meta["id"], {}, io.BytesIO(header.ljust(4096, b"\0") + volume.id.encode()))

    def retype(self, *args, **kwargs):
        return True

    def initialize_connection(self, volume, connector, **kwargs):
        return {"driver_volume_type": "fake", "data": {"volume_id": volume.id}}

    def get_volume_stats(self, refresh=False):
        return {
            "volume_backend_name": "null",
            "vendor_name": "lab",
            "driver_version": self.VERSION,
            "storage_protocol": "iSCSI",
            "total_capacity_gb": 10**6,
            "free_capacity_gb": 10**6,
            "reserved_percentage": 0,
            "multiattach": True,
        }
