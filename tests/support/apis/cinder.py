from tests.support.api import LIFE, Api

_OF_A_TYPE = ("volumes_", "snapshots_", "gigabytes_")
_IMAGE_METADATA = "volume.os-set_image_metadata volume.os-unset_image_metadata volume.volume_image_metadata"


def _parts_of(reader, volume_type):
    url = f"/types/{volume_type['id']}"
    if encryption := reader.request("cinder", f"{url}/encryption", as_admin=True).json():
        yield "volume_type_encryption", encryption | {"id": f"{volume_type['id']}/encryption"}
    for row in () if volume_type["is_public"] else reader.get("cinder", f"{url}/os-volume-type-access", as_admin=True):
        yield "volume_type_access", row | {"id": f"{volume_type['id']}/{row['project_id']}"}


def read(reader):
    for volume in reader.get("cinder", "/volumes/detail"):
        yield "volume", volume
        properties = volume.get("volume_image_metadata", {})
        if properties and "image_id" not in properties:  # What an image gave counts as part of the volume.
            row = {"id": f"{volume['id']}/{','.join(sorted(properties))}", "image_metadata": properties}
            yield "volume_image_metadata", row
    for backup in reader.get("cinder", "/backups/detail"):
        yield "volume_backup", {name: value for name, value in backup.items() if name != "data_timestamp"}
    for volume_type in reader.named_after_project("cinder", "/types?is_public=None"):
        yield "volume_type", volume_type
        yield from _parts_of(reader, volume_type)
    yield from (("volume_snapshot", row) for row in reader.get("cinder", "/snapshots/detail"))
    for kind, quota in reader.quota("cinder", "/os-quota-sets"):
        # Each type that any test creates adds unlimited quotas to every project.
        yield kind, {name: limit for name, limit in quota.items() if limit != -1 or not name.startswith(_OF_A_TYPE)}


API = Api(
    "block-storage",
    read,
    microversion=("volume", "3.60"),
    reach={
        "volume": {"size": "os-extend", "volume_type": "os-retype volume_type_id", "is_bootable": "os-set_bootable"},
        "volume_image_metadata": dict.fromkeys((LIFE, "image_metadata"), _IMAGE_METADATA),
        "volume_type": {"is_public": "os-volume-type-access:is_public"},
        "volume_type_access": {LIFE: "volume_type.addProjectAccess volume_type.removeProjectAccess"},
        "volume_type_encryption": {
            f"encryption_{name}": "provider" for name in ("cipher", "key_size", "control_location")
        },
    },
    derived={
        "volume": "attachments status",
        "volume_backup": "has_dependent_backups",
    },
)
