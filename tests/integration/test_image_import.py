"""Glance downloads an image from a web server that the test runs on loopback."""

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.lab.layout import ADDRESS
from tests.support.faults import edit_json

pytestmark = pytest.mark.exhaustive

CONTENT = b"a disk" * 1000
CHECKSUM = hashlib.md5(CONTENT).hexdigest()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "disk.raw").write_bytes(CONTENT)
    with ThreadingHTTPServer((ADDRESS, 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://{ADDRESS}:{server.server_port}"
        server.shutdown()


def test_an_image_is_imported_once(shared_project, shared_modules, site, proxy):
    task = {"name": "once", "uri": f"{site}/disk.raw", "disk_format": "raw", "checksum": CHECKSUM}
    made = shared_modules.run("image", **task)
    assert made["image"]["status"] == "active"
    assert shared_project.sdk.image.download_image(made["id"]).content == CONTENT
    assert not shared_modules.through(proxy).run("image", **task)["changed"]
    assert proxy.writes == []


def test_a_download_with_another_checksum_is_not_kept(shared_project, shared_modules, site):
    result = shared_modules.attempt("image", name="wrong", uri=f"{site}/disk.raw", disk_format="raw", checksum="0" * 32)
    assert "hash is not the expected one" in result["msg"]
    assert shared_project.sdk.image.find_image("wrong") is None


def test_a_failed_download_is_reported_and_a_rerun_heals_it(shared_project, shared_modules, site):
    task = {"name": "healed", "disk_format": "raw"}
    assert "could not import" in shared_modules.attempt("image", **task, uri=f"{site}/missing.raw")["msg"]
    assert shared_modules.run("image", **task, uri=f"{site}/disk.raw")["image"]["status"] == "active"
    assert [found.checksum for found in shared_project.sdk.image.images(name="healed")] == [CHECKSUM]


def editing_images(proxy, edit):
    def edit_all(document):
        for image in document.get("images", [document]):
            if "disk_format" in image:
                edit(image)

    proxy.add(edit_json(edit_all), service="glance")


def convert(image):
    """What Glance's plugin for conversion leaves, which needs qemu-img and so does not run in the lab."""
    if image["status"] == "active":
        image.update(disk_format="vmdk", container_format="bare", checksum="1" * 32, os_hash_value="1" * 128)


@pytest.mark.parametrize("source", ["uri", "filename"])
@pytest.mark.parametrize("is_resumed", [False, True])
def test_a_converted_import_is_no_difference(shared_modules, site, proxy, tmp_path, source, is_resumed):
    editing_images(proxy, convert)
    (tmp_path / "disk").write_bytes(CONTENT)
    record = {"name": f"converted {source} {is_resumed}", "disk_format": "raw"}
    data = {"uri": f"{site}/disk.raw"} if source == "uri" else {"filename": str(tmp_path / "disk"), "use_import": True}
    modules, task = shared_modules.through(proxy), record | data | {"checksum": CHECKSUM, "allow_replace": True}
    if is_resumed:
        modules.run("image", **record)
    made = modules.run("image", **task)
    assert made["image"]["disk_format"] == "vmdk"
    assert any("checksum was not compared" in warning for warning in modules.warnings) == (source == "uri")
    modules.warnings.clear()
    assert not modules.run("image", **task)["changed"]
    assert not modules.run("image", name=record["name"], disk_format="vmdk")["changed"]
    assert modules.warnings == []
    assert modules.check("image", **task | {"disk_format": "iso"})["changes"][0]["action"] == "replace"
    del task["disk_format"]
    modules.run("image", **task, container_format="ova")
    created = [one.json for one in proxy.writes if one.path == "/v2/images"]
    assert [body["disk_format"] for body in created] == ["raw", "raw"]


def test_a_conversion_that_another_tool_asked_for_is_no_difference(shared_project, shared_modules, proxy, tmp_path):
    (tmp_path / "disk").write_bytes(CONTENT)
    task = {"name": "foreign", "filename": str(tmp_path / "disk"), "disk_format": "raw", "use_import": True}
    made = shared_modules.run("image", **task)
    shared_project.sdk.image.update_image(made["id"], tags=[])
    assert "allow_replace" in shared_modules.refuses("image", **task | {"disk_format": "iso"})
    editing_images(proxy, convert)
    assert not shared_modules.through(proxy).run("image", **task, checksum=CHECKSUM)["changed"]


def test_a_download_is_checked_against_a_sha256(shared_modules, site, proxy):
    task = {"name": "sha256", "uri": f"{site}/disk.raw", "disk_format": "raw"}
    for is_resumed in (False, True):
        if is_resumed:
            shared_modules.run("image", name=task["name"], disk_format="raw")
        assert "hash is not the expected one" in shared_modules.attempt("image", **task, checksum="0" * 64)["msg"]
    task["checksum"] = hashlib.sha256(CONTENT).hexdigest()
    shared_modules.run("image", **task)
    assert not shared_modules.through(proxy).run("image", **task)["changed"]
    assert not [request for request in proxy.requests if request.path.endswith("/file")]


def test_a_failed_download_is_noticed_where_glance_has_one_store(shared_modules, site, proxy):
    def name_no_store(image):
        image.update({key: "" for key in ("os_glance_failed_import", "os_glance_importing_to_stores") if key in image})

    editing_images(proxy, name_no_store)
    task = {"name": "one store", "disk_format": "raw", "uri": f"{site}/missing.raw", "timeout": 120}
    assert "could not import" in shared_modules.through(proxy).attempt("image", **task)["msg"]
