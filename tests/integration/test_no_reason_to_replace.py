"""Differences that the provider or the cloud made, and one that only a mark can tell of."""

import pytest

from tests.lab.steps import wait_for
from tests.support import faults


def tiny(project):
    return project.sdk.compute.find_flavor("m1.tiny").id


def test_a_newer_image_under_the_name_and_changed_user_data(modules, project):
    def upload(name):
        image = project.sdk.image.create_image(name=name, data=b"\0" * 1024, disk_format="raw", container_format="bare")
        return project.sdk.image.wait_for_status(image, "active")

    old = upload("distro")
    server = {"name": "web", "image": "distro", "flavor": "m1.tiny", "nics": [], "userdata": "one"}
    volume = {"name": "disk", "image": "distro", "size": 1}
    modules.run_all({"server": server}, {"volume": volume})
    project.sdk.compute.create_server(name="older", image_id=old.id, flavor_id=tiny(project), networks="none")
    project.sdk.image.update_image(old, name="distro (20260101)", is_hidden=True)
    upload("distro")
    for module, options in (("server", server), ("volume", volume), ("server", {"name": "older", "image": "distro"})):
        assert not modules.run(module, **options, allow_replace=True)["changed"]
        assert "image is 'distro (20260101)'" in modules.is_blocked(module, **options, follow_image=True)
        assert "should be 'cirros'" in modules.is_blocked(module, **options | {"image": "cirros"})

    message = modules.is_blocked("server", **server | {"userdata": "two"})
    assert ("userdata" in message, "two" in message) == (True, False)
    ignoring = modules.run("server", **server | {"userdata": "two"}, ignore_changes=["userdata"])
    assert (ignoring["changed"], ignoring["unchecked"], ignoring["server"]["tags"]) == (False, [], [])
    assert "Did you mean 'userdata'" in modules.refuses("server", **server, ignore_changes=["user_data"])


@pytest.mark.exhaustive
@pytest.mark.parametrize("userdata", ["#cloud-config", ""])
def test_the_plan_names_the_user_data_that_a_replacement_would_lose(modules, userdata):
    server = {"name": "web", "image": "cirros", "flavor": "m1.tiny", "nics": []}
    modules.run("server", **server, userdata=userdata)
    (change,) = modules.check("server", **server, config_drive=True, allow_replace=True)["changes"]
    assert change["action"] == "replace"
    assert any("userdata cannot be read back" in text for text in change["side_effects"]) == bool(userdata)


def test_a_size_may_be_rounded_up_after_a_task_that_did_not_wait(modules, project):
    """Growing by hand stands for the back end, as Cinder shows the two alike."""
    task, storage = {"name": "data", "size": 1}, project.sdk.block_storage

    def grow(size):
        storage.extend_volume(storage.wait_for_status(storage.get_volume(made["id"]), interval=0.3), size)
        wait_for("the new size", lambda: storage.get_volume(made["id"]).size == size)

    made = modules.run("volume", **task, wait=False)
    grow(8)
    assert not modules.run("volume", **task)["changed"]
    grow(9)
    assert "Give its present size, 9" in modules.is_blocked("volume", **task)


def test_what_the_cloud_overrides_is_no_difference(modules, proxy):
    """The proxy stands for a Cinder that falls back to another zone and rounds sizes up."""

    def override(body):
        for volume in body.get("volumes") or filter(None, [body.get("volume")]):
            volume.update(availability_zone="fallback", size=8)
        return body

    proxy.add(faults.edit_json(override), service="cinder", path="/volumes", method="GET")
    overriding, task = modules.through(proxy), {"name": "data", "size": 1, "availability_zone": "nova"}
    overriding.run("volume", **task)
    assert len([warning for warning in overriding.warnings if "overrode" in warning]) == 2
    assert not overriding.run("volume", **task, allow_replace=True)["changed"]
    assert not overriding.run("volume", **task | {"availability_zone": "other"}, allow_replace=True)["changed"]
    assert "Cinder has no zone 'other'" in overriding.warnings[-1]
