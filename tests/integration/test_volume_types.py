"""Volume types with their access and encryption, retyping, and disks that Cinder takes over."""

import pytest

from tests.support import faults
from tests.support.back_ends import DISKS, unmanaged_disk
from tests.support.modules import summary

pytestmark = pytest.mark.exhaustive


@pytest.fixture
def private(admin_modules, admin_sdk, project):
    """The name of a type, which goes with its volumes after the test."""
    yield project.name
    for volume in project.sdk.block_storage.volumes():
        admin_modules.run("volume", name=volume.id, state="absent")
    admin_modules.run("volume_type", name=project.name, state="absent")


@pytest.mark.guard
def test_a_type_with_volumes_is_kept_as_it_is(admin_modules, private):
    admin_modules.run("volume_type", name=private, is_public=False, extra_specs={"lab:tier": "gold"})
    volume = admin_modules.run("volume", name="data", size=1, volume_type=private)
    assert volume["id"] in admin_modules.keeps("volume_type", name=private)
    assert volume["id"] in admin_modules.is_blocked("volume_type", name=private, extra_specs={})
    encryption = {"volume_type": private, "encryption_provider": "luks"}
    assert volume["id"] in admin_modules.is_blocked("volume_type_encryption", **encryption)
    renamed = admin_modules.run("volume_type", name=f"{private}-2", renamed_from=private, description="edited")
    admin_modules.run("volume_type", name=private, renamed_from=f"{private}-2")
    assert renamed["volume_type"]["extra_specs"] == {"lab:tier": "gold"}


def test_a_topology_builds_audits_and_destroys_a_type(admin_modules, admin_sdk, modules, private, project):
    resources = [
        {"volume": {"name": "data", "size": 1, "volume_type": private}},
        {"volume_image_metadata": {"volume": "data", "image_metadata": {"image_id": "imported"}}},
        {"volume_type_access": {"name": private, "project": project.name}},
        {"volume_type": {"name": private, "is_public": False, "extra_specs": {"lab:tier": "gold"}}},
    ]
    stack = {"name": "storage", "resources": resources}
    admin_modules.run("topology", **stack)
    audit = admin_modules.run("topology", audit=True, **stack)
    assert (audit["changes"], audit["undeclared"]) == ([], [])

    # A member sees only a part of the type, and is told so.
    seen = modules.run("volume_type", name=private, extra_specs={"lab:tier": "gold"})
    assert [one["field"] for one in seen["unchecked"]] == ["extra_specs"]
    assert modules.run("volume_type_info", name=private).keys().isdisjoint({"encryption", "access_project_ids"})
    described = admin_modules.run("volume_type_info", name=private)
    assert (described["access_project_ids"], described["encryption"]["provider"]) == ([project.id], None)

    admin_modules.run("volume_type_access", name=private, project="demo")
    audit = admin_modules.run("topology", audit=True, **stack)
    assert [(one["kind"], one["action"]) for one in audit["undeclared"]] == [("volume_type_access", "delete")]

    admin_modules.run("topology", state="absent", **stack)
    assert private not in [one["name"] for one in admin_modules.run("volume_type_info")["volume_types"]]


@pytest.mark.guard
def test_no_volume_is_made_before_its_type_is_encrypted(admin_modules, private, proxy):
    """The proxy refuses the encryption, as the lab's Cinder has no key manager."""
    proxy.add(faults.answer(400, {"message": "Not today."}), method="POST", path="/encryption")
    resources = [
        {"volume": {"name": "data", "size": 1, "volume_type": private}},
        {"volume_type_encryption": {"volume_type": private, "encryption_provider": "luks"}},
        {"volume_type": {"name": private, "is_public": False}},
    ]
    assert "Not today." in admin_modules.through(proxy).attempt("topology", name="safe", resources=resources)["msg"]
    assert not [write for write in proxy.writes if write.path.endswith("/volumes")]


def test_retyping(admin_modules, modules, private, proxy):
    task = {"volume": "data", "new_type": "fast"}
    assert modules.check("volume_retype", **task)["changed"]
    volume = modules.run("volume", name="data", size=1)
    watched = modules.through(proxy)
    plan, result = watched.check("volume_retype", **task), watched.run("volume_retype", **task)
    assert (plan["diff"], summary(result)) == (result["diff"], [("volume_retype", "data", "update", ["new_type"])])
    assert not watched.run("volume_retype", **task | {"volume": volume["id"]})["changed"]
    assert [write.json["os-retype"]["migration_policy"] for write in proxy.writes] == ["never"]
    assert result["volume"]["volume_type_id"] == modules.run("volume_type", name="fast")["id"]

    admin_modules.run("volume_type", name=private, is_public=False, extra_specs={"volume_backend_name": "elsewhere"})
    refused = admin_modules.attempt("volume_retype", name=volume["id"], new_type=private)
    assert "volume_type is still 'fast'" in refused["msg"]


def test_a_disk_is_taken_over_and_let_go_of(admin_modules, project):
    modules, disk = admin_modules, f"lun-{project.name}"
    with unmanaged_disk(disk, size=3) as pool:
        task = {"name": "legacy", "host": pool, "source_name": disk, "volume_type": "fast", "metadata": {"from": "san"}}
        assert "has no disk" in modules.is_blocked("volume_manage", **task | {"source_name": "other"})
        modules.run("volume", name="taken", size=1)
        assert "has this name" in modules.is_blocked("volume_manage", **task | {"name": "taken"})
        assert modules.check("volume_manage", **task)["changed"]
        assert (DISKS / disk).exists()
        volume = modules.run("volume_manage", **task)["volume"]
    assert (volume["size"], volume["status"], volume["volume_type"]) == (3, "available", "fast")
    assert not modules.run("volume_manage", **task)["changed"]
    on_back_end = task | {"name": "twice", "source_name": f"volume-{volume['id']}"}
    assert f"is volume {volume['id']} already" in modules.is_blocked("volume_manage", **on_back_end)

    modules.run("volume", name="legacy", protect=True)
    assert "is protected" in modules.keeps("volume_manage", name="legacy")
    modules.run("volume", name="legacy", protect=False)
    assert modules.run("volume_manage", name=volume["id"], state="absent")["changed"]
    assert not modules.run("volume_manage", name=volume["id"], state="absent")["changed"]
    assert modules.run("volume_manage", **on_back_end)["volume"]["size"] == 3
