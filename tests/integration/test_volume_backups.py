"""Backups: their chains, what outlives what, and restoring."""

import pytest

from tests.lab.configuration import cloud_entry
from tests.support import faults
from tests.support.modules import Modules, summary

pytestmark = pytest.mark.usefixtures("cinder_backup")

DATA = {"volume": {"name": "data", "size": 1}}


def backup(name, **options):
    return {"volume_backup": {"name": name, "volume": "data", **options}}


def names(project):
    return sorted(one.name for one in project.sdk.block_storage.backups())


def test_a_chain_is_built_in_order_and_deleted_from_its_end(modules, project):
    stack = {"name": "chain", "resources": [DATA, backup("full"), backup("monday", is_incremental=True)]}
    modules.run("topology", **stack)
    audit = modules.run("topology", audit=True, **stack)
    assert (audit["changes"], audit["undeclared"]) == ([], [])
    assert "the incremental backup 'monday'" in modules.keeps("volume_backup", name="full")
    assert "Give a new name" in modules.is_blocked("volume_backup", name="full", incremental=True, allow_replace=True)
    assert "holds data" in modules.is_blocked("topology", name="chain", resources=[DATA], prune=True)
    modules.run("topology", state="absent", **stack)
    assert names(project) == []


def test_a_backup_outlives_its_volume(modules, project, admin_modules):
    volume, made = modules.run_all(DATA, backup("nightly"))
    modules.run_all({"volume": {"name": "logs", "size": 1}}, backup("nightly", volume="logs"))
    modules.run("volume_backup", name="nightly", volume="logs", state="absent")
    assert not modules.run("volume_backup", name="nightly", volume="logs", state="absent")["changed"]
    modules.run("volume", name="data", state="absent")
    assert not modules.run_all(backup("nightly"))[0]["changed"]
    assert [one["id"] for one in modules.run("volume_backup_info", volume=volume["id"])["volume_backups"]] == [
        made["id"]
    ]
    modules.run("volume", name="data", backup="nightly")
    assert not modules.run_all(backup("nightly"))[0]["changed"]
    assert modules.run("volume_backup", name="nightly", volume="data", state="absent")["changed"]
    assert names(project) == []
    assert not modules.run("volume", name="data", backup="nightly")["changed"]


def test_a_restored_volume_does_not_pass_for_the_original(modules, project, proxy):
    """Cinder copies the marks along with the metadata, by which a destroy would take the copy too."""
    stack = {"name": "shop", "resources": [{"volume": {"name": "data", "size": 1, "metadata": {"tier": "db"}}}]}
    modules.run("topology", **stack)
    modules.run_all(backup("nightly", protect=True))
    task = {"name": "copy", "backup": "nightly", "description": "For the report"}
    cut = proxy.add(faults.answer(400, {"message": "Not today."}), method="PUT", path="/metadata")
    assert modules.through(proxy).attempt("volume", **task)["failed"]
    assert cut.fired
    modules.run("topology", state="absent", **stack)

    assert summary(modules.run("volume", **task)) == [("volume", "copy", "update", ["marks"])]
    (copy,) = project.sdk.block_storage.volumes()
    assert (copy.description, copy.metadata["tier"]) == ("For the report", "db")
    assert "plumbline.owner" not in copy.metadata
    modules.run("volume", **task, metadata={})
    assert not modules.run("volume", **task, metadata={})["changed"]
    assert "is protected" in modules.keeps("volume_backup", name="nightly")


def test_a_copy_that_another_tool_restores_belongs_to_no_topology(modules, project):
    storage, stack = project.sdk.block_storage, {"name": "shop", "resources": [DATA]}
    modules.run("topology", **stack)
    (made,) = modules.run_all(backup("nightly"))
    body = {"volume": {"name": "copy", "size": 1, "backup_id": made["id"]}}
    storage.post("/volumes", json=body, microversion="3.47", raise_exc=True)
    assert modules.run("volume", name="copy")["volume"]["metadata"]["plumbline.owner"] == "shop"
    modules.run("topology", state="absent", **stack)
    assert [one.name for one in storage.volumes()] == ["copy"]
    adopting = {"name": "shop", "resources": [{"volume": {"name": "copy", "adopt": True}}]}
    assert modules.run("topology", **adopting)["changed"]
    modules.run("topology", state="absent", **adopting)
    assert list(storage.volumes()) == []


@pytest.mark.exhaustive
def test_a_topology_restores_into_volumes_of_its_own(modules, project):
    modules.run_all(
        {"volume": {"name": "data", "size": 1, "image": "cirros", "metadata": {"a": "b"}}}, backup("nightly")
    )
    stack = {"name": "drill", "resources": [{"volume": {"name": name, "backup": "nightly"}} for name in ("one", "two")]}
    modules.run("topology", wait=False, **stack)
    audit = modules.run("topology", audit=True, **stack)
    assert (audit["changes"], audit["undeclared"]) == ([], [])
    exported = modules.run("topology_info")["resources"]
    assert modules.run("topology", audit=True, name="drill", resources=exported)["changes"] == []
    modules.run("topology", state="absent", **stack)
    assert [one.name for one in project.sdk.block_storage.volumes()] == ["data"]


@pytest.mark.exhaustive
def test_an_attached_volume_needs_force_or_a_snapshot(modules, project):
    server = {"name": "db", "image": "cirros", "flavor": "m1.tiny", "nics": [], "volumes": ["data"]}
    modules.run_all(DATA, {"volume_snapshot": {"name": "before", "volume": "data"}}, {"server": server})
    assert "force: true" in modules.is_blocked("volume_backup", name="live", volume="data")
    modules.run_all(backup("live", force=True), backup("earlier", snapshot="before"))
    modules.run("volume_snapshot", name="before", state="absent")
    assert not modules.run_all(backup("earlier", snapshot="before"))[0]["changed"]
    assert names(project) == ["earlier", "live"]


@pytest.mark.exhaustive
def test_backups_count_against_quotas_and_keep_their_project(modules, project, admin_sdk, tmp_path):
    made = modules.run_all(DATA, backup("first"))[1]
    admin_sdk.block_storage.put(f"/os-quota-sets/{project.id}", json={"quota_set": {"backup_gigabytes": 1}})
    assert "GiB of backups" in modules.is_blocked("topology", name="vault", resources=[backup("second")])
    modules.run("volume", name="data", state="absent")
    assert made["id"] in Modules(cloud_entry("admin"), tmp_path).keeps("project", name=project.name)
