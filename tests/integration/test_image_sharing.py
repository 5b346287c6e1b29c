"""Sharing an image with another project, and rotating one."""

import hashlib
import re

import pytest

from tests.lab.projects import temporary_project
from tests.support import faults
from tests.support.modules import Modules, summary

pytestmark = pytest.mark.exhaustive


@pytest.fixture
def customer():
    with temporary_project("test", quick_login=True) as created:
        yield created


@pytest.fixture
def release(tmp_path):
    """Writes the next release of an image to its file, and returns the options that upload it."""

    def write(text):
        (tmp_path / "disk.raw").write_text(text)
        return {"name": "base", "filename": str(tmp_path / "disk.raw"), "disk_format": "raw"}

    return write


def images(project):
    return {one.id: one for one in project.sdk.image.images(owner=project.id)}


def members(project, image_id):
    return {one.member_id: one.status for one in project.sdk.image.members(image_id)}


def test_the_owner_shares_and_the_member_accepts(modules, project, customer, release, tmp_path):
    (tmp_path / "theirs").mkdir()
    theirs, sharing = Modules(customer.cloud, tmp_path / "theirs"), {"image": "base", "project_id": customer.id}
    image = modules.run("image", **release("1"), visibility="private")
    assert "visibility: shared" in modules.is_blocked("image_member", **sharing)
    modules.run("image", name="base", visibility="shared")
    assert "not the id of a project" in modules.refuses("image_member", image="base", project_id=customer.name)
    assert "only the other project" in modules.is_blocked("image_member", **sharing, status="accepted")
    modules.run("image_member", **sharing)
    assert theirs.run("image_member", image=image["id"], status="accepted")["changed"]
    assert members(project, image["id"]) == {customer.id: "accepted"}
    assert not modules.run("image_member", **sharing)["changed"]
    assert "status: rejected" in theirs.keeps("image_member", image="base")

    replaced = modules.run("image", **release("2"), allow_replace=True)
    effects = [text for change in replaced["changes"] for text in change["side_effects"]]
    assert "The other project has to accept the new image." in effects
    assert not [text for text in effects if "shared_with" in text]
    assert members(project, replaced["id"]) == {customer.id: "pending"}


def test_a_topology_tells_listed_members_from_others(modules, project, release):
    listed, stranger = "1" * 32, "2" * 32
    resources = [{"image": release("1")}, {"image_member": {"image": "base", "project_id": listed}}]
    stack = {"name": "images", "resources": resources}
    modules.run("topology", **stack)
    audit = modules.run("topology", audit=True, **stack)
    assert (audit["changes"], audit["undeclared"]) == ([], [])
    (image_id,) = images(project)
    modules.run("image_member", image="base", project_id=stranger)
    assert [list(one["fields"]) for one in modules.run("topology", audit=True, **stack)["undeclared"]] == [
        ["shared_with"]
    ]
    modules.run("topology", exact=True, **stack)
    assert list(members(project, image_id)) == [listed]
    modules.run("topology", name="images", resources=resources[:1], prune=True)
    assert members(project, image_id) == {}


@pytest.mark.guard
def test_rotating_keeps_the_old_image_and_what_the_task_omits(modules, project, release, proxy):
    old = modules.run("image", **release("1"), rotate=True, min_ram=64, properties={"os_distro": "debian"})
    modules.run("image_member", image="base", project_id="1" * 32)
    task = release("2") | {"rotate": True}
    plan = modules.check("image", **task)
    new = modules.run("image", **task)
    assert plan["changes"][0]["side_effects"] == new["changes"][0]["side_effects"]
    assert not modules.run("image", **task)["changed"]
    found = images(project)
    assert re.fullmatch(rf"base-\d{{8}}-{old['id'][:8]}", found[old["id"]].name)
    assert found[old["id"]].name in plan["changes"][0]["side_effects"][0]
    assert (found[new["id"]].name, found[new["id"]].min_ram, found[new["id"]].os_distro) == ("base", 64, "debian")
    assert [list(members(project, one)) for one in found] == [["1" * 32]] * 2

    newer = modules.run("image", **release("3"), rotate=True, checksum=hashlib.sha256(b"3").hexdigest())
    assert [one.id for one in images(project).values() if one.name == "base"] == [newer["id"]]
    assert len(images(project)) == 3
    assert "rotate: needs" in modules.refuses("image", name="base", rotate=True)


@pytest.mark.guard
def test_the_name_has_data_whichever_write_of_a_rotation_fails(modules, project, release, proxy):
    modules.run("image", **release("0"))
    for nth in (1, 2, 3):  # creating, uploading, renaming
        task = release(str(nth)) | {"rotate": True}
        refusal = proxy.add(faults.answer(400, {"message": "Not today."}), service="glance", write=True, nth=nth)
        assert modules.through(proxy).attempt("image", **task)["failed"]
        proxy.rules.remove(refusal)
        assert [one for one in images(project).values() if (one.name, one.status) == ("base", "active")]
        new = modules.run("image", **task)
        found = images(project).values()
        assert [one.id for one in found if one.name == "base"] == [new["id"]]
        assert [one.status for one in found] == ["active"] * (nth + 1)


def test_a_topology_rotates_its_image_and_lets_go_of_the_old(modules, project, release):
    staying, dropped = "1" * 32, "2" * 32

    def stack(text, *others):
        volume = {"volume": {"name": "root", "size": 1, "image": "base"}}
        shares = [{"image_member": {"image": "base", "project_id": one}} for one in (staying, *others)]
        return {"name": "images", "resources": [{"image": release(text) | {"rotate": True}}, volume, *shares]}

    modules.run("topology", **stack("1", dropped))
    (old,) = images(project)
    assert "belongs to topology 'images'" in modules.is_blocked("image", **release("2"), rotate=True)
    rotated = modules.run("topology", prune=True, **stack("2"))
    assert ("image", "base", "create") in [one[:3] for one in summary(rotated)]
    assert "volume" not in [one["kind"] for one in rotated["changes"]]
    assert [list(members(project, one)) for one in images(project)] == [[staying]] * 2
    audit = modules.run("topology", audit=True, **stack("2"))
    assert (audit["changes"], audit["undeclared"]) == ([], [])
    modules.run("topology", state="absent", **stack("2"))
    assert list(images(project)) == [old]
    assert list(members(project, old)) == [staying]
