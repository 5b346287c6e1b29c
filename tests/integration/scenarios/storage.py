from tests.lab.steps import wait_for
from tests.support.scenario import Scenario


def detach(sdk, made):
    volume = sdk.block_storage.get_volume(made["volume"]["id"])
    server_id = volume.attachments[0]["server_id"]
    sdk.compute.delete_volume_attachment(server_id, volume.id)
    # Nova forgets the attachment only after Cinder has.
    wait_for("the attachment to go", lambda: not sdk.compute.get_server(server_id).attached_volumes)
    sdk.block_storage.wait_for_status(volume, "available", interval=0.2, wait=60)


SCENARIOS = [
    Scenario(
        "volume",
        given=[{"image": {"name": "other", "filename": __file__, "disk_format": "raw"}}],
        key={"name": "data (eu), 1"},
        options={"size": 1, "image": "cirros", "description": "Orders\n", "metadata": {"tier": "db", "copies": 2}},
        bad=({"metadata": {"a=b": "c"}}, "Cinder allows only"),
        drift=lambda sdk, made: sdk.block_storage.set_volume_metadata(made["id"], extra="x"),
        drifted=["metadata"],
        update={"size": 2, "volume_type": "fast", "is_bootable": False, "metadata": {}, "description": ""},
        replace={"image": "other"},
        info=("volume_info", {"name": "data (eu), 1", "status": "available"}),
    ),
    Scenario(
        "volume_snapshot",
        given=[{"volume": {"name": "data", "size": 1}}],
        key={"name": "nightly", "volume": "data"},
        options={"description": "Before the upgrade", "metadata": {"keep": 7}},
        bad=({"volume": "date"}, "Did you mean 'data'?"),
        drift=lambda sdk, made: sdk.block_storage.update_snapshot(made["id"], description="edited"),
        drifted=["description"],
        update={"description": "", "metadata": {}},
        info=("volume_snapshot_info", {"volume": "data"}),
    ),
    Scenario(
        "server_volume",
        given=[
            {"server": {"name": "db", "image": "cirros", "flavor": "m1.tiny", "nics": []}},
            {"volume": {"name": "data", "size": 1}},
        ],
        key={"server": "db", "volume": "data"},
        options={"device": "/dev/vdb"},
        bad=({"volume": "date"}, "Did you mean 'data'?"),
        drift=detach,
        drifted=None,
        info=("server_volume_info", {"server": "db"}),
    ),
    Scenario(
        "image",
        key={"name": 'in:debian,"13"'},
        options={
            "filename": __file__,
            "disk_format": "RAW",
            "properties": {"os_distro": "debian", "a/b~c": 1},
            "tags": ["base"],
            "min_ram": 64,
        },
        bad=({"filename": "/no/such/file"}, "No such file"),
        drift=lambda sdk, made: sdk.image.add_tag(made["id"], "extra"),
        drifted=["tags"],
        update={
            "properties": {"a/b~c": 2},
            "tags": [],
            "visibility": "community",
            "is_hidden": True,
            "min_disk": 1,
            "kernel": "cirros",
        },
        replace={"container_format": "ovf"},
        info=("image_info", {"name": 'in:debian,"13"'}),
    ),
]
