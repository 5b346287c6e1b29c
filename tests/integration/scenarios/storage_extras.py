from tests.support.scenario import Scenario

PRIVATE_TYPE = {"volume_type": {"name": "PROJECT", "is_public": False}}
VOLUME = {"volume": {"name": "data", "size": 1}}


def change_cipher(sdk, made):
    url = f"/types/{made['id']}/provider"
    sdk.block_storage.put(url, json={"encryption": {"cipher": "aes-cbc-essiv"}}, raise_exc=True)


def edit_backup(sdk, made):
    body = {"backup": {"description": "edited"}}
    sdk.block_storage.put(f"/backups/{made['id']}", json=body, microversion="3.9", raise_exc=True)


SCENARIOS = [
    Scenario(
        "volume_type",
        admin=True,
        key={"name": "PROJECT"},
        options={"is_public": False, "description": "first", "extra_specs": {"lab:tier": 1, "lab:a b": True}},
        bad=({"extra_specs": {"a=b": "c"}}, "Cinder allows only"),
        drift=lambda sdk, made: sdk.block_storage.update_type_extra_specs(made["id"], stray="yes"),
        drifted=["extra_specs"],
        update={"description": "", "is_public": True, "extra_specs": {"lab:tier": 2}},
        info=("volume_type_info", {"name": "PROJECT"}),
    ),
    Scenario(
        "volume_type_access",
        admin=True,
        given=[PRIVATE_TYPE],
        key={"name": "PROJECT", "project": "PROJECT"},
        options={"project_domain": "default"},
        bad=({"name": "fast"}, "the type is public"),
        drift=lambda sdk, made: sdk.block_storage.remove_type_access(*made["id"].split("/")),
        drifted=None,
    ),
    Scenario(
        "volume_type_encryption",
        admin=True,
        given=[PRIVATE_TYPE],
        key={"volume_type": "PROJECT"},
        options={"encryption_provider": "luks", "encryption_cipher": "aes-xts-plain64", "encryption_key_size": 256},
        bad=({"encryption_control_location": "middle"}, "must be one of"),
        drift=change_cipher,
        drifted=["encryption_cipher"],
        update={"encryption_key_size": 512, "encryption_control_location": "back-end"},
    ),
    Scenario(
        "volume_backup",
        services=("cinder_backup",),
        given=[VOLUME],
        key={"name": "nightly", "volume": "data"},
        options={"description": "Before the upgrade", "metadata": {"keep": 7}},
        bad=({"is_incremental": True}, "Take a full one first"),
        drift=edit_backup,
        drifted=["description"],
        update={"description": "", "metadata": {}},
        info=("volume_backup_info", {"volume": "data"}),
    ),
    Scenario(
        "volume_image_metadata",
        given=[VOLUME],
        key={"volume": "data", "image_metadata": {"hw_disk_bus": "scsi", "hw_cpu_cores": 2}},
        options={},
        bad=({"image_metadata": {}}, "name at least one key"),
        drift=lambda sdk, made: sdk.block_storage.set_volume_image_metadata(made["volume"]["id"], hw_disk_bus="ide"),
        drifted=["image_metadata"],
    ),
    Scenario(
        "image_member",
        admin=True,
        given=[{"image": {"name": "golden"}}],
        key={"image": "golden", "project": "demo"},
        options={"status": "accepted"},
        bad=({"project": "PROJECT"}, "that project's own"),
        drift=lambda sdk, made: sdk.image.update_member(*made["id"].split("/")[::-1], status="rejected"),
        drifted=["status"],
        update={"status": "pending"},
    ),
]
