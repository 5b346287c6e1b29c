from tests.support.replacement import Replacement

ONE_SOURCE = "A volume has one source, and that is the changed field."

REPLACEMENTS = [
    Replacement(
        "volume",
        given=[{"image": {"name": "other", "filename": __file__, "disk_format": "raw"}}],
        key={"name": "data"},
        samples={
            "description": "Orders",
            "image": "cirros",
            "volume_type": "multiattach",
            "is_multiattach": True,
            "size": 2,
            "metadata": {"tier": "db"},
        },
        unsampled={
            "snapshot": ONE_SOURCE,
            "volume": ONE_SOURCE,
            "backup": ONE_SOURCE,
            "volume_image_metadata": "Nothing tells them from those that the old image gave.",
            "is_bootable": "It follows from the source.",
            "availability_zone": "The lab's Cinder has one zone.",
        },
        change={"image": "other"},
        follows=("volume.volume_image_metadata",),
    ),
    Replacement(
        "image",
        key={"name": "debian"},
        samples={
            "disk_format": "raw",
            "container_format": "ova",
            "visibility": "private",
            "is_hidden": True,
            "min_disk": 1,
            "min_ram": 64,
            "kernel": "cirros",
            "ramdisk": "cirros",
            "properties": {"os_distro": "debian"},
            "tags": ["base"],
        },
        unsampled={
            "is_protected": "A protected image is replaced only by a task that turns this off.",
            "is_active": "No task omits it, as `state` declares it.",
            **dict.fromkeys(("checksum", "volume"), "It describes the data, which the task gives again."),
        },
        unreadable={"filename": __file__},
        change={"container_format": "ovf"},
    ),
    Replacement(
        "image",
        key={"name": "debian"},
        samples={"disk_format": "raw", "container_format": "ova", "visibility": "shared"},  # or it can have no member
        attached=[{"image_member": {"image": "debian", "project_id": "0" * 32}}],
        unreadable={"filename": __file__},
        change={"container_format": "ovf"},
    ),
]
