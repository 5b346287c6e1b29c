"""The image of a server that boots from a volume, which has no data and points to snapshots."""

import json

import pytest

from tests.lab.steps import wait_for
from tests.support import faults
from tests.support.servers import changes, converged

pytestmark = pytest.mark.exhaustive

BARE = {"flavor": "m1.tiny", "nics": []}


@pytest.fixture(scope="module")
def snapshots(shared_modules, shared_project):
    """Makes the image `golden`, and gives the ids of its snapshots, that of the root disk first."""
    sdk = shared_project.sdk
    shared_modules.run("volume", name="data", size=1)
    root = {"boot_from_volume": True, "volume_size": 1, "volume_type": "fast", "terminate_volume": True}
    server = shared_modules.run("server", name="origin", image="cirros", volumes=["data"], **root, **BARE)["server"]
    sdk.compute.post(f"/servers/{server['id']}/action", json={"createImage": {"name": "golden"}})
    disks = json.loads(sdk.image.find_image("golden").properties["block_device_mapping"])
    ids = [disk["snapshot_id"] for disk in sorted(disks, key=lambda disk: disk["boot_index"] != 0)]
    wait_for("the snapshots", lambda: all(sdk.block_storage.get_snapshot(one).status == "available" for one in ids))
    return ids


def disks_of(project, server):
    return {
        volume.snapshot_id: (volume, attached["delete_on_termination"])
        for attached in server["attached_volumes"]
        for volume in [project.sdk.block_storage.get_volume(attached["id"])]
    }


def test_a_volume_is_made_from_the_snapshot(shared_modules, snapshots):
    task = {"name": "restored", "image": "golden", "size": 1}
    assert changes(shared_modules, "volume", **task)["volume"]["snapshot_id"] == snapshots[0]
    assert "image is 'golden' but should be 'cirros'" in shared_modules.is_blocked(
        "volume", **task | {"image": "cirros"}
    )
    shared_modules.run("volume", name="by-snapshot", snapshot=snapshots[0])
    assert not shared_modules.run("volume", **task | {"name": "by-snapshot"})["changed"]


def test_the_options_of_the_boot_volume_win_over_the_image(shared_modules, shared_project, snapshots):
    options = {"image": "golden", "boot_from_volume": True, "volume_size": 2, "volume_type": "__DEFAULT__"}
    disks = disks_of(shared_project, converged(shared_modules, "copy", **options, **BARE, volumes=[]))
    root, terminates = disks[snapshots[0]]
    assert (set(disks), root.size, root.volume_type, terminates) == (set(snapshots), 2, "__DEFAULT__", False)


def test_a_root_that_the_image_brings_is_no_data_volume(shared_modules, snapshots):
    stack = {"name": "plain", "resources": [{"server": {"name": "plain", "image": "golden", **BARE}}]}
    shared_modules.run("topology", **stack)
    audit = shared_modules.check("topology", **stack, exact=True)
    assert (audit["changes"], audit["undeclared"]) == ([], [])
    assert not shared_modules.run("server", name="plain", volumes=[], boot_from_volume=True)["changed"]
    exported = shared_modules.run("topology_info")["resources"]
    assert not [one for one in exported if one.get("server_volume", {}).get("server") == "plain"]
    assert shared_modules.check("topology", name="plain", resources=exported)["changes"] == []


def test_a_boot_volume_has_its_type_and_changes_it_in_place(shared_modules, shared_project, snapshots, proxy):
    task = {"image": "cirros", "boot_from_volume": True, "volume_size": 1, "volume_type": "fast", **BARE}
    typed = converged(shared_modules, "typed", **task)
    assert disks_of(shared_project, typed)[None][0].volume_type == "fast"
    assert converged(shared_modules, "typed", volume_type="__DEFAULT__")["id"] == typed["id"]
    assert "only while no server has" in shared_modules.is_blocked("server", name="typed", volume_type="multiattach")
    proxy.add(faults.cap_microversion("2.60"), service="nova")
    old = type(shared_modules)(shared_modules.cloud, shared_modules.directory / "old").through(proxy)
    assert "volume_type needs Nova microversion 2.67" in old.is_blocked("server", name="older", **task)


def test_a_newer_image_under_the_name_replaces_nothing(shared_modules, shared_project, snapshots):
    """It comes last, as it deletes the image."""
    task = {"name": "kept", "image": "golden", "size": 1}
    shared_modules.run("volume", **task)
    shared_project.sdk.image.delete_image(shared_project.sdk.image.find_image("golden"))
    shared_project.sdk.image.create_image("golden", data=b"\0" * 1024, disk_format="raw", container_format="bare")
    assert not shared_modules.run("volume", **task, allow_replace=True)["changed"]
