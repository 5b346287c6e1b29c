"""Booting, resizing, powering and acting on servers."""

import pytest

from tests.support import faults
from tests.support.scenario import network
from tests.support.servers import TINY, actions_on, changes, converged, networks_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cloud(shared_modules):
    shared_modules.run_all(*network("only", "10.0.0.0/24"))
    return shared_modules


@pytest.fixture(scope="module")
def other_image(shared_project):
    formats = {"disk_format": "raw", "container_format": "bare"}
    return shared_project.sdk.image.create_image("other", data=b"\0" * 1024, **formats).name


@pytest.fixture
def huge_flavor(admin_sdk, shared_project):
    """No host has room for it."""
    flavor = admin_sdk.compute.create_flavor(name=shared_project.name, vcpus=10**6, ram=512, disk=1, is_public=False)
    admin_sdk.compute.flavor_add_tenant_access(flavor, shared_project.id)
    yield flavor.name
    admin_sdk.compute.delete_flavor(flavor)


def test_only_what_is_declared_changes(cloud, other_image):
    server = converged(cloud, "web10", **TINY, tags=["blue"], metadata={"tier": "web", "team": "shop"})
    assert networks_of(server) == ["only"]
    assert server["interfaces"][0]["floating_ip"] is None
    assert not cloud.run("server", name="web1", state="absent")["changed"]
    assert not cloud.run("server", name="web.0", state="absent")["changed"]

    server = converged(cloud, "web10", **TINY, description="x")
    assert (server["tags"], server["metadata"]) == (["blue"], {"tier": "web", "team": "shop"})
    changes(cloud, "server_metadata", name="web10", metadata={"tier": "db", "new": 1})
    removed = changes(cloud, "server_metadata", name="web10", metadata={"new": None, "never": ""}, state="absent")
    assert removed["server"]["metadata"] == {"tier": "db", "team": "shop"}
    assert "image is 'cirros' but should be 'other'" in cloud.refuses("server", name="web10", image=other_image)


@pytest.mark.exhaustive
def test_a_failed_boot_tells_why_and_can_be_replaced(cloud, huge_flavor):
    failed = cloud.attempt("server", name="big", image="cirros", flavor=huge_flavor)
    assert "No valid host" in failed["msg"]
    assert failed["id"] in failed["msg"]
    assert "No valid host" in cloud.refuses("server", name="big", **TINY)
    assert converged(cloud, "big", **TINY, allow_replace=True)["status"] == "ACTIVE"

    failed = cloud.attempt("server", name="big", flavor=huge_flavor)
    assert f"to resize it to '{huge_flavor}'" in failed["msg"]
    assert "is now ACTIVE" in failed["msg"]


@pytest.mark.exhaustive
def test_resizing_on_an_old_nova(cloud, shared_project, proxy):
    proxy.add(faults.cap_microversion("2.60"), service="nova")
    old = type(cloud)(cloud.cloud, cloud.directory / "old").through(proxy)
    server = converged(old, "sized", **TINY, power_state="stopped")
    resized = converged(old, "sized", flavor_ram=server["flavor"]["ram"] + 1, flavor_include="m1.")
    assert (resized["id"], resized["status"]) == (server["id"], "SHUTOFF")
    assert resized["flavor"]["original_name"] == "m1.small"

    # The answers stop after the resize, as they do for a run that is killed.
    proxy.add(faults.answer(403), path="/action", when=lambda request: "confirmResize" in request.json, times=1)
    assert old.attempt("server", name="sized", flavor="m1.tiny")["failed"]
    assert shared_project.sdk.compute.get_server(server["id"]).status == "VERIFY_RESIZE"
    assert converged(old, "sized", flavor="m1.tiny")["status"] == "SHUTOFF"
    assert actions_on(shared_project, server).count("resize") == 2


@pytest.mark.exhaustive
def test_a_shelved_server_is_woken_only_with_a_power_state(cloud):
    assert cloud.run("server", name="sleeper", **TINY, tags=["a"], wait=False)["server"]["status"] == "BUILD"
    assert converged(cloud, "sleeper", power_state="shelved")["status"] == "SHELVED_OFFLOADED"
    assert "`power_state`" in cloud.refuses("server", name="sleeper", tags=["b"], description="x")
    server = converged(cloud, "sleeper", tags=["b"], power_state="shelved")
    assert (server["tags"], server["status"]) == (["b"], "SHELVED_OFFLOADED")
    assert converged(cloud, "sleeper", power_state="stopped")["status"] == "SHUTOFF"


@pytest.mark.exhaustive
def test_every_action(cloud, shared_project, other_image, proxy):
    server = cloud.run("server", name="actor", **TINY)["server"]
    outcomes = {
        "stop": "SHUTOFF",
        "start": "ACTIVE",
        "pause": "PAUSED",
        "unpause": "ACTIVE",
        "suspend": "SUSPENDED",
        "resume": "ACTIVE",
        "shelve_offload": "SHELVED_OFFLOADED",
        "unshelve": "ACTIVE",
    }
    for action, status in outcomes.items():
        assert changes(cloud, "server_action", name="actor", action=action)["server"]["status"] == status
    assert changes(cloud, "server_action", name="actor", action="lock")["server"]["is_locked"]
    assert "is locked" in cloud.refuses("server_action", name="actor", action="shelve")
    assert not changes(cloud, "server_action", name="actor", action="unlock")["server"]["is_locked"]

    lost = proxy.add(faults.after_forwarding(faults.drop()), method="POST", path="/action", nth=1)
    for action in ("reboot_soft", "reboot_hard"):
        assert cloud.through(proxy).run("server_action", name="actor", action=action)["changed"]
    assert (lost.fired, actions_on(shared_project, server).count("reboot")) == (1, 2)

    rebuilt = cloud.run("server_action", name="actor", action="rebuild", image=other_image, admin_password="hunter22")
    assert "hunter22" not in str(rebuilt)
    assert not cloud.run("server", name="actor", image=other_image)["changed"]
    entry = {"server_action": {"name": "actor", "action": "stop"}}
    assert "server_action" in cloud.refuses("topology", name="shop", resources=[entry])


@pytest.mark.exhaustive
def test_an_admin_acts_in_another_project_only_when_asked(cloud, admin_modules):
    server = cloud.run("server", name="foreign", **TINY)["server"]
    assert "there is no server" in admin_modules.refuses("server_action", name=server["id"], action="stop")
    changes(admin_modules, "server_action", name=server["id"], action="stop", all_projects=True)


def test_a_boot_volume_made_from_an_image(cloud, shared_project, other_image):
    options = TINY | {"boot_from_volume": True, "volume_size": 1}
    (root,) = converged(cloud, "rooted", **options)["attached_volumes"]
    assert "image is 'cirros'" in cloud.refuses("server", name="rooted", **options | {"image": other_image})
    converged(cloud, "rooted", volume_size=2, terminate_volume=True)
    volume = shared_project.sdk.block_storage.get_volume(root["id"])
    assert volume.size == 2
    assert "never shrinks" in cloud.is_blocked("server", name="rooted", **options, allow_replace=True)
    anew = cloud.check("server", name="rooted", **options | {"image": other_image}, allow_replace=True)
    assert ([one["action"] for one in anew["changes"]], anew["blockers"]) == (["replace"], [])
    changes(cloud, "server", name="rooted", state="absent")
    shared_project.sdk.block_storage.wait_for_delete(volume, interval=0.3)


def test_given_volumes_are_never_taken_or_lost(cloud):
    root = cloud.run("volume", name="root", size=1, image="cirros")["id"]
    data, logs = (cloud.run("volume", name=name, size=1)["id"] for name in ("data", "logs"))
    options = {"flavor": "m1.tiny", "boot_volume": "root", "volumes": ["data"]}
    assert "not bootable" in cloud.refuses("server", name="db", flavor="m1.tiny", boot_volume="logs")
    first = converged(cloud, "db", **options, terminate_volume=True)
    assert "server 'db'" in cloud.refuses("server", name="rival", **TINY, volumes=["data"])

    rebuilt = options | {"config_drive": True, "allow_replace": True}
    assert "would be deleted with the old server" in cloud.refuses("server", name="db", **rebuilt)
    converged(cloud, "db", terminate_volume=False)
    second = converged(cloud, "db", **rebuilt)
    assert second["id"] != first["id"]
    assert {volume["id"] for volume in second["attached_volumes"]} == {root, data}
    assert {volume["id"] for volume in converged(cloud, "db", volumes=["logs"])["attached_volumes"]} == {root, logs}


def test_replacing_its_image_or_group_is_no_leave_to_replace_a_server(cloud, tmp_path):
    def stack(content, policy):
        file = tmp_path / content
        file.write_text(content)
        resources = [
            {"image": {"name": "base", "filename": str(file), "disk_format": "raw", "allow_replace": True}},
            {"server_group": {"name": "base", "policy": policy, "allow_replace": True}},
            {
                "server": {
                    "name": "pet",
                    "image": "base",
                    "flavor": "m1.tiny",
                    "server_group": "base",
                    "nics": [],
                    "follow_image": True,
                }
            },
        ]
        return {"name": "pets", "resources": resources}

    cloud.run("topology", **stack("first", "soft-affinity"))
    assert "server 'pet'" in cloud.refuses("topology", **stack("second", "soft-affinity"))
    assert "server 'pet'" in cloud.refuses("topology", **stack("first", "soft-anti-affinity"))

    cloud.run("image", name="base", state="absent")
    rerun = cloud.run("server", name="pet", image="base", flavor="m1.tiny")
    assert (rerun["changed"], [one["field"] for one in rerun["unchecked"]]) == (False, ["image"])
