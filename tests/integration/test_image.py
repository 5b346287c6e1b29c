"""Images on the lab: their data, interrupted uploads, and which one a name means."""

import hashlib
import http.client
import os
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.lab.projects import temporary_project
from tests.support.faults import after_forwarding, answer, drop, edit_json

pytestmark = pytest.mark.exhaustive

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


@pytest.mark.guard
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


@pytest.mark.guard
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


def next_release(image, algorithm="md5", data=b"DISK" + DATA[4:]):
    """The same name with another file and checksum."""
    file = Path(image["filename"]).with_name("next.raw")
    file.write_bytes(data)
    return image | {"filename": str(file), "checksum": hashlib.new(algorithm, data).hexdigest()}


@pytest.mark.parametrize("algorithm", ["md5", "sha256", "sha512"])
def test_a_checksum_selects_among_namesakes(shared_modules, shared_project, image, algorithm):
    old, new = image | {"checksum": hashlib.new(algorithm, DATA).hexdigest().upper()}, next_release(image, algorithm)
    first = shared_modules.run("image", **old)["id"]
    assert "of the file" in shared_modules.refuses("image", **image, checksum=new["checksum"])
    assert "another checksum" in shared_modules.is_blocked("image", name=image["name"], checksum=new["checksum"])
    added = shared_modules.run("image", **new)
    assert [one["action"] for one in added["changes"]] == ["create"]
    assert "references need an id" in str(added["changes"])
    assert {one.id for one in named(shared_project, image["name"])} == {first, added["id"]}
    shared_modules.run("image", **old, is_hidden=True)
    for task, image_id in ((old, first), (new, added["id"])):
        again = shared_modules.run("image", **task)
        assert (again["changed"], again["id"], again["image"]["tags"]) == (False, image_id, [])
    gone = {"name": image["name"], "checksum": old["checksum"], "state": "absent"}
    assert [shared_modules.run("image", **gone)["changed"] for run in range(2)] == [True, False]
    assert [one.id for one in named(shared_project, image["name"])] == [added["id"]]
    assert not [warning for warning in shared_modules.warnings if "checksum" in warning]


def test_a_hash_that_glance_lacks_is_taken_from_the_file_or_a_download(shared_modules, proxy, image):
    made, checksum = shared_modules.run("image", **image)["id"], hashlib.sha256(DATA).hexdigest()
    modules, by_checksum = shared_modules.through(proxy), {"name": image["name"], "checksum": checksum}
    refusal = proxy.add(answer(403), method="GET", path="/file$")
    assert not modules.run("image", **image, checksum=f"sha256:{checksum}")["changed"]
    assert (refusal.fired, modules.warnings) == (0, [])
    assert "nothing tells" in modules.keeps("image", **by_checksum)
    assert not modules.run("image", **by_checksum)["changed"]
    assert "checksum was not compared" in modules.warnings.pop()
    proxy.rules.clear()
    assert not modules.run("image", **by_checksum | {"checksum": "0" * 64}, state="absent")["changed"]
    assert (modules.run("image", **by_checksum)["id"], modules.warnings) == (made, [])
    assert modules.run("image", **next_release(image, "sha256"))["id"] != made


@pytest.mark.guard
def test_deleting_by_checksum_spares_an_upload_in_progress(shared_modules, shared_project, image):
    made = shared_modules.run("image", name=image["name"], disk_format="raw")["id"]
    binary = {"Content-Type": "application/octet-stream"}
    shared_project.sdk.image.put(f"/images/{made}/stage", data=b"next", headers=binary, raise_exc=True)
    assert "nothing tells" in shared_modules.keeps("image", name=image["name"], checksum="0" * 32)


def test_a_new_checksum_replaces_with_leave_or_in_a_topology(shared_modules, shared_project, image):
    old, new = image | {"checksum": hashlib.md5(DATA).hexdigest()}, next_release(image)
    shared_modules.run("topology", name="images", resources=[{"image": old}])
    assert not shared_modules.run("topology", name="images", resources=[{"image": old}])["changed"]
    assert "allow_replace" in shared_modules.refuses("topology", name="images", resources=[{"image": new}])
    shared_modules.run("image", **new, allow_replace=True)
    assert [one.checksum for one in named(shared_project, image["name"])] == [new["checksum"]]


@pytest.mark.parametrize("checksum", ["0" * 40, "g" * 32, "sha256:" + "0" * 32])
def test_what_is_no_checksum_is_refused(shared_modules, image, checksum):
    assert "MD5, SHA-256 or SHA-512" in shared_modules.refuses("image", **image, checksum=checksum)


def test_a_replacement_goes_without_a_property_that_it_may_not_set(shared_modules, shared_project, proxy, image):
    old = shared_modules.run("image", **image, properties={"billing": "gold", "os_distro": "debian"})["id"]
    proxy.add(answer(403, "Forbidden"), service="glance", write=True, when=lambda one: "billing" in str(one.json))
    modules, task = shared_modules.through(proxy), next_release(image) | {"allow_replace": True}
    assert "old image is as it was" in modules.attempt("image", **task, properties={"billing": "gold"})["msg"]
    assert [one.id for one in named(shared_project, image["name"])] == [old]
    new = modules.run("image", **task)["image"]
    assert (new["os_distro"], "billing" in new["properties"]) == ("debian", False)
    assert [one.id for one in named(shared_project, image["name"])] == [new["id"]]
    assert ["'billing' was not copied" in warning for warning in modules.warnings] == [True]


@pytest.mark.guard
def test_an_image_with_clones_keeps_its_protection(shared_modules, shared_project, proxy, image):
    old = shared_modules.run("image", **image, is_protected=True)["id"]
    proxy.add(answer(409, "Image could not be deleted because it is in use"), method="DELETE", path=f"/images/{old}$")
    for task in (next_release(image) | {"allow_replace": True}, {"name": image["name"], "state": "absent"}):
        assert "clones" in shared_modules.through(proxy).attempt("image", **task, is_protected=False)["msg"]
        assert [(one.id, one.is_protected) for one in named(shared_project, image["name"])] == [(old, True)]


def test_an_admin_finds_another_projects_image_only_by_a_name_that_has_no_nearer_one(
    admin_modules, shared_project, proxy, image
):
    def capitalize(document):
        for role in document["token"]["roles"]:
            role["name"] = role["name"].capitalize()

    def listed(**options):
        return [one["id"] for one in modules.run("image_info", **options)["images"]]

    proxy.add(edit_json(capitalize), when=lambda request: request.is_login)
    modules, name = admin_modules.through(proxy), shared_project.name
    foreign = modules.run("image", **image | {"name": name}, owner=shared_project.name)["id"]
    assert listed(image=name) == [foreign]
    assert foreign not in listed()
    assert "there is no image" in modules.refuses("volume", name="root", size=1, image=name)
    own = modules.run("image", name=name, is_hidden=True)["id"]
    assert listed(image=name) == [own]


def test_a_member_names_the_own_project_with_its_domain(shared_modules, shared_project, image):
    for domain in ("Default", "default"):
        made = shared_modules.run("image", **image, project=shared_project.name, project_domain=domain)
        assert made["image"]["owner"] == shared_project.id
