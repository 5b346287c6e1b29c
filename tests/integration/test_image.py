"""Images on the lab: their data, interrupted uploads, and which one a name means."""

import hashlib
import http.client
import os
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.lab.projects import temporary_project
from tests.support.faults import after_forwarding, answer, drop

DATA = b"disk" * 700_000  # several chunks, and a part of one


@pytest.fixture
def image(request, tmp_path):
    file = tmp_path / "disk.raw"
    file.write_bytes(DATA)
    return {"name": request.node.name, "filename": str(file), "disk_format": "raw"}


def named(project, name):
    return [one for one in project.sdk.image.images(owner=project.id) if one.name == name]


def assert_whole(project, name):
    (found,) = named(project, name)
    assert (found.status, found.hash_value) == ("active", hashlib.sha512(DATA).hexdigest())


def wait_for(project, image_id, status):
    project.sdk.image.wait_for_status(project.sdk.image.get_image(image_id), status, interval=0.1, wait=30)


@contextmanager
def half_sent(project, image_id):
    """An upload that has stalled, and is cut when the block ends."""
    url = urlsplit(project.sdk.image.get_endpoint())
    with closing(http.client.HTTPConnection(url.netloc)) as connection:
        headers = {
            "X-Auth-Token": project.sdk.auth_token,
            "Content-Type": "application/octet-stream",
            "Content-Length": str(len(DATA)),
            "X-OpenStack-Image-Size": str(len(DATA)),
        }
        connection.request("PUT", f"/v2/images/{image_id}/file", DATA[: len(DATA) // 2], headers)
        wait_for(project, image_id, "saving")
        yield


def test_a_changed_file_replaces_the_image_and_keeps_what_is_omitted(shared_modules, image):
    first = shared_modules.run("image", **image, visibility="private", properties={"os_distro": "debian"})
    Path(image["filename"]).write_bytes(b"DISK" + DATA[4:])
    del image["disk_format"]
    assert "allow_replace: true" in shared_modules.refuses("image", **image)
    second = shared_modules.run("image", **image, allow_replace=True)["image"]
    assert second["id"] != first["id"]
    assert (second["visibility"], second["os_distro"], second["disk_format"]) == ("private", "debian", "raw")
    assert second["hash_value"] == hashlib.sha512(b"DISK" + DATA[4:]).hexdigest()
    without_data = {"name": image["name"], "disk_format": "iso", "allow_replace": True}
    assert "give its data" in shared_modules.refuses("image", **without_data)


def test_bad_files_are_refused_before_any_write(shared_modules, image, tmp_path):
    (tmp_path / "empty").touch()
    os.mkfifo(tmp_path / "pipe")
    for name, words in (("empty", "is empty"), ("pipe", "not a regular file"), (".", "not a regular file")):
        assert words in shared_modules.refuses("image", **image | {"filename": str(tmp_path / name)})
    assert "MD5 of the file" in shared_modules.refuses("image", **image, checksum="0" * 32)
    assert "`is_hidden`" in shared_modules.refuses("image", **image, properties={"os_hidden": True})


def test_a_cut_upload_is_finished_in_the_same_image(shared_modules, shared_project, image):
    record = shared_modules.run("image", name=image["name"], disk_format="raw")
    with half_sent(shared_project, record["id"]):
        pass
    assert shared_modules.run("image", **image)["id"] == record["id"]
    assert_whole(shared_project, image["name"])


def test_an_upload_that_is_stuck_is_begun_again(shared_modules, shared_project, image):
    record = shared_modules.run("image", name=image["name"], disk_format="raw", is_protected=True)
    with half_sent(shared_project, record["id"]):
        assert shared_modules.run("image", **image, is_protected=False, timeout=8)["changes"][0]["action"] == "replace"
    assert_whole(shared_project, image["name"])


def test_a_wrong_format_is_mended_without_leave_to_replace(shared_modules, shared_project, image):
    assert "415" in shared_modules.attempt("image", **image | {"disk_format": "qcow2"})["msg"]
    shared_modules.run("image", **image)
    assert_whole(shared_project, image["name"])


@pytest.mark.parametrize(
    "fault", [answer(401), answer(503), after_forwarding(drop())], ids=["token", "overload", "lost answer"]
)
def test_a_resend_starts_at_the_first_byte(shared_modules, shared_project, proxy, image, fault):
    rule = proxy.add(fault, method="PUT", path="/file$", times=1)
    shared_modules.through(proxy).run("image", **image)
    assert rule.fired == 1
    assert_whole(shared_project, image["name"])


def test_data_that_arrives_damaged_is_not_kept(shared_modules, shared_project, proxy, image):
    def damage(request, forward):
        request.data.seek(0)
        request.data.write(b"X")
        return forward(request)

    proxy.add(damage, method="PUT", path="/file$")
    assert "hash" in shared_modules.through(proxy).attempt("image", **image, is_protected=True)["msg"]
    assert named(shared_project, image["name"]) == []


def test_an_import_is_compared_with_its_file(shared_modules, shared_project, image):
    shared_modules.run("image", **image, use_import=True)
    assert_whole(shared_project, image["name"])
    assert not shared_modules.run("image", **image, use_import=True)["changed"]


def test_state_protection_and_name_change_in_place(shared_modules, image):
    made = shared_modules.run(
        "image", **image, state="inactive", protected=True, checksum=hashlib.md5(DATA).hexdigest()
    )
    assert made["image"]["status"] == "deactivated"
    assert not shared_modules.run("image", **image, state="inactive")["changed"]
    renamed = shared_modules.run("image", id=made["id"], name="renamed")["image"]
    assert (renamed["id"], renamed["name"], renamed["status"]) == (made["id"], "renamed", "active")
    assert "`is_protected` is set" in shared_modules.keeps("image", name="renamed")
    assert shared_modules.run("image", name="renamed", state="absent", is_protected=False)["changed"]


def test_which_image_a_name_means(admin_modules, modules, project, image):
    name = image["name"] = f"{project.name}:base"

    def meant(by=modules):
        return by.check("volume", name="root", size=1, image=name)["volume"]["image_id"]

    def upload(sdk, **attributes):
        made = sdk.image.post(
            "/images", json={"name": name, "disk_format": "raw", "container_format": "bare"} | attributes
        )
        sdk.image.put(
            f"/images/{made.json()['id']}/file", data=b"x", headers={"Content-Type": "application/octet-stream"}
        )
        return made.json()["id"]

    with temporary_project("test", quick_login=True) as other:
        shared = upload(other.sdk)
        assert meant() == meant(admin_modules) == "(known after apply)"
        community = upload(other.sdk, visibility="community")
        assert meant() == community
        other.sdk.image.add_member(shared, member=project.id)
        project.sdk.image.update_member(project.id, shared, status="accepted")
        modules.run("image", name=name, disk_format="raw")  # its own, but without data
        assert meant() == meant(admin_modules) == shared
        for by in (modules, admin_modules):
            listed = {one["id"] for one in by.run("image_info", filters={"visibility": "shared"})["images"]}
            assert (shared in listed, community in listed) == (True, False)
        own = modules.run("image", **image)["id"]
        assert meant() == own
        twin = upload(project.sdk)
        message = modules.refuses("volume", name="root", size=1, image=name)
        assert own in message
        assert twin in message
        modules.run("image", name=twin, is_hidden=True)
        assert meant() == own
