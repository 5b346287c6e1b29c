"""Generated keys and image URIs stay out of results."""

import pytest

from tests.support.fault_proxy import FaultProxy
from tests.support.faults import answer
from tests.support.scenario import PUBLIC_KEY


@pytest.fixture
def proxy():
    with FaultProxy() as started:
        yield started


def test_a_key_is_on_disk_before_the_cloud_is_asked_and_a_rerun_heals(shared_modules, proxy, tmp_path):
    modules, file = shared_modules.through(proxy), tmp_path / "key"
    stack = {"name": "keys", "resources": [{"keypair": {"name": "kept", "private_key_file": str(file)}}]}
    assert modules.check("topology", **stack)["changed"]
    assert not file.exists()

    proxy.add(answer(400, {"badRequest": {"message": "No."}}), method="POST", path="/os-keypairs", times=1)
    failed = modules.attempt("topology", **stack)
    assert failed["failed"]
    key = file.read_text()
    healed, again = (modules.run("topology", **stack) for _run in range(2))
    assert (healed["changed"], again["changed"], file.read_text()) == (True, False, key)
    assert "PRIVATE" not in str([failed, healed, again])


def test_another_key_than_the_files_is_a_difference(shared_modules, tmp_path):
    file = str(tmp_path / "key")
    made = shared_modules.run("keypair", name="first", private_key_file=file)["keypair"]
    assert made["private_key"] is None
    shared_modules.run("keypair", name="second", public_key=PUBLIC_KEY)
    assert "allow_replace" in shared_modules.is_blocked("keypair", name="second", private_key_file=file)
    replaced = shared_modules.run("keypair", name="second", private_key_file=file, allow_replace=True)
    assert replaced["keypair"]["public_key"] == made["public_key"]

    assert not shared_modules.run("keypair", name="first", private_key_file=f"{file}.lost")["changed"]
    assert "cannot give the private key back" in shared_modules.warnings.pop()
    assert "does not exist" in shared_modules.is_blocked("keypair", name="third", private_key_file=f"{file}.d/key")


def test_a_topology_generates_no_key_without_a_file(shared_modules):
    stack = {"name": "bare", "resources": [{"network": {"name": "bare"}}, {"keypair": {"name": "bare"}}]}
    assert "private_key_file" in shared_modules.is_blocked("topology", **stack)
    shared_modules.run("keypair", name="bare", public_key=PUBLIC_KEY)
    assert [change["kind"] for change in shared_modules.check("topology", **stack)["changes"]] == ["network"]


def test_an_images_uri_shows_nowhere(shared_modules, proxy, tmp_path):
    modules, log = shared_modules.through(proxy), tmp_path / "log"
    uri = "https://me:hunter2@images.invalid/debian.raw?signature=hunter3"
    proxy.add(answer(400, {"message": f"Cannot fetch {uri}"}), method="POST", path="/import")  # Glance never sees it
    stack = {"name": "images", "resources": [{"image": {"name": "debian", "uri": uri}}]}
    plan = modules.check("topology", **stack)
    failed = modules.attempt("topology", **stack, sdk_log_path=str(log), sdk_log_level="DEBUG")
    assert "uri" in plan["changes"][0]["fields"]
    assert "Cannot fetch ********" in failed["msg"]
    assert "hunter" not in str([plan, failed, modules.warnings, modules.progress, log.read_text()])
