"""Cinder copies a volume to an image. The lab's driver sends the volume's id as the data."""

import pytest

from tests.support import faults
from tests.support.back_ends import slow_copy
from tests.support.servers import TINY, changes

pytestmark = pytest.mark.exhaustive


@pytest.fixture
def name(request):
    return request.node.name


@pytest.fixture
def volume(shared_modules, name):
    return shared_modules.run("volume", name=name, size=1)["id"]


def images(project, name):
    """With those that have an interim name."""
    return [one for one in project.sdk.image.images(owner=project.id) if one.name.startswith(name)]


def assert_sole_copy(project, name, volume_id):
    (image,) = images(project, name)
    assert (image.name, image.status) == (name, "active")
    assert project.sdk.image.download_image(image).content.endswith(volume_id.encode())


def is_copy_request(request):
    return "os-volume_upload_image" in (request.json or {})


def test_a_copy_has_its_options_and_outlives_the_volume(shared_project, shared_modules, proxy, name, volume):
    watched = shared_modules.through(proxy)
    task = {"name": name, "volume": name, "tags": ["base"], "min_ram": 64, "properties": {"os_distro": "debian"}}
    assert watched.check("image", **task)["diff"]["after"]["volume"] == name
    assert proxy.writes == []
    image = changes(watched, "image", **task, wait=False)["image"]
    assert [image[key] for key in ("disk_format", "tags", "min_ram")] == ["qcow2", ["base"], 64]
    assert image["os_distro"] == "debian"
    assert_sole_copy(shared_project, name, volume)
    assert watched.warnings == []

    shared_modules.run("volume", name=name, state="absent")
    assert not any(watched.run("image", **task | {"volume": text})["changed"] for text in (name, volume))


@pytest.mark.guard
def test_another_volume_replaces_the_image_only_once_it_is_copied(shared_project, shared_modules, name, volume):
    key = {"cinder_encryption_key_id": "0" * 8 + "-0000" * 3 + "-" + "0" * 12}
    shared_modules.run("image", name=name, volume=volume, disk_format="raw", min_ram=64, properties=key)
    other = shared_modules.run("volume", name=f"other {name}", size=1)["id"]
    assert "allow_replace: true" in shared_modules.is_blocked("image", name=name, volume=other)

    task = {"name": name, "volume": other, "allow_replace": True}
    assert "could not copy volume" in shared_modules.attempt("image", **task, disk_format="vmdk")["msg"]
    assert_sole_copy(shared_project, name, volume)
    image = changes(shared_modules, "image", **task)["image"]
    assert (image["disk_format"], image["min_ram"]) == ("raw", 64)
    assert key.keys().isdisjoint(image["properties"])
    assert_sole_copy(shared_project, name, other)


def test_what_cinder_would_refuse_is_refused_before_any_write(shared_modules, proxy, name, volume):
    watched, task = shared_modules.through(proxy), {"name": name, "volume": name}
    assert "only one of" in watched.refuses("image", **task, filename=__file__)
    assert "no hash" in watched.refuses("image", **task, checksum="0" * 32)
    assert "there is no volume" in watched.refuses("image", name=name, volume="none")
    assert "only to raw" in watched.is_blocked("image", **task, disk_format="iso")
    assert "Leave `id` out" in watched.is_blocked("image", **task, id=volume)
    shared_modules.run("server", name="holder", nics=[], volumes=[volume], **TINY)
    assert "is attached to server 'holder'" in watched.is_blocked("image", **task)
    assert proxy.writes == []


@pytest.mark.parametrize("service", ["cinder", "glance"])
def test_a_lost_answer_leaves_no_twin(shared_project, shared_modules, proxy, name, volume, service):
    lost = proxy.add(faults.after_forwarding(faults.drop()), service=service, write=True, nth=1)
    assert shared_modules.through(proxy).run("image", name=name, volume=volume)["changed"]
    assert (lost.fired, sum(map(is_copy_request, proxy.writes))) == (1, 1)
    assert_sole_copy(shared_project, name, volume)


def test_a_copy_that_glance_is_still_reading_has_not_failed(shared_project, shared_modules, proxy, name, volume):
    def as_importing(listing):
        for image in listing["images"]:
            image.update({"status": "importing"} if "plumbline.copy" in image["name"] else {})

    proxy.add(faults.edit_json(as_importing), service="glance", method="GET", path="/images$")
    shared_modules.through(proxy).run("image", name=name, volume=volume)
    assert_sole_copy(shared_project, name, volume)


@pytest.mark.guard
def test_a_topology_takes_up_the_copy_of_a_run_that_was_cut_short(project, modules, proxy):
    watched, entries = modules.through(proxy), [{"volume": {"name": "disk", "size": 1}}]
    volume = modules.run("topology", name="shop", resources=entries)["resources"]["volume"]["disk"]["id"]
    stack = {"name": "shop", "resources": [{"image": {"name": "golden", "volume": "disk"}}, *entries], "prune": True}
    with slow_copy(volume):
        cut = proxy.add(faults.answer(403), method="GET", when=lambda request: any(map(is_copy_request, proxy.writes)))
        assert watched.attempt("topology", **stack)["failed"]
        proxy.rules.remove(cut)
        assert [one.status for one in images(project, "golden")] == ["queued"]
    watched.run("topology", **stack)
    assert sum(map(is_copy_request, proxy.writes)) == 1
    assert_sole_copy(project, "golden", volume)

    audit = modules.run("topology", audit=True, report_unmanaged=True, **stack)
    assert (audit["changes"], audit["undeclared"], audit["unmanaged"]) == ([], [], [])
    assert "holds data" in modules.is_blocked("topology", **stack | {"resources": entries})
    modules.run("topology", name="shop", state="absent")
    assert images(project, "golden") == []


@pytest.mark.guard
def test_a_destroy_deletes_the_copy_of_a_run_that_was_cut_short(project, modules, proxy):
    entries = [{"volume": {"name": "disk", "size": 1}}]
    image = {"image": {"name": "golden", "volume": "disk", "protect": True}}
    proxy.add(faults.answer(403), service="glance", method="PATCH")
    assert modules.through(proxy).attempt("topology", name="shop", resources=[image, *entries])["failed"]
    (copy,) = images(project, "golden")
    assert "is protected" in modules.keeps("topology", name="shop")
    modules.run("image", name=copy.id, protect=False)
    assert "holds data" in modules.is_blocked("topology", name="shop", resources=entries, prune=True)
    modules.run("topology", name="shop", state="absent")
    assert images(project, "golden") == []


def test_one_run_builds_a_volume_and_two_copies_of_it(shared_project, shared_modules, name):
    entries = [{"image": {"name": f"{name} {each}", "volume": name}} for each in "ab"]
    entries.append({"volume": {"name": name, "size": 1, "image": "cirros"}})
    made = changes(shared_modules, "topology", name="pair", resources=entries)["resources"]["volume"][name]
    for each in "ab":
        assert_sole_copy(shared_project, f"{name} {each}", made["id"])


def test_an_image_that_exists_is_kept_unless_it_is_empty(shared_project, shared_modules, name, volume):
    shared_modules.run("image", name=name)
    assert changes(shared_modules, "image", name=name, volume=name)["changes"][0]["action"] == "replace"
    assert_sole_copy(shared_project, name, volume)

    shared_project.sdk.image.update_image(images(shared_project, name)[0].id, tags=[])
    result = shared_modules.run("image", name=name, volume="long gone")
    assert (result["changed"], [one["field"] for one in result["unchecked"]]) == (False, ["volume"])


def test_an_admin_copies_a_volume_of_another_project_to_that_project(shared_project, admin_modules, name, volume):
    changes(admin_modules, "image", name=name, volume=name, owner=shared_project.id)
    assert_sole_copy(shared_project, name, volume)
