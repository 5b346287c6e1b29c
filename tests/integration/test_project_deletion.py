"""A project is deleted only once nothing would be orphaned."""

import pytest

from tests.lab.configuration import cloud_entry
from tests.lab.projects import find_role
from tests.support import faults
from tests.support.modules import Modules
from tests.support.scenario import network
from tests.support.servers import TINY


@pytest.fixture
def admin(tmp_path):
    return Modules(cloud_entry("admin"), tmp_path)


def test_what_a_project_holds_is_named_before_any_write(admin, modules, project, proxy, tmp_path):
    (tmp_path / "disk").write_bytes(b"disk")
    held = [
        *network("held", "10.0.0.0/24"),
        {"router": {"name": "held"}},
        {"port": {"name": "held", "network": "held"}},
        {"security_group": {"name": "held"}},
        {"loadbalancer": {"name": "held", "vip_subnet": "held"}},
        {"server": {"name": "held", **TINY, "nics": []}},
        {"server_group": {"name": "held", "policy": "affinity"}},
        {"volume": {"name": "held", "size": 1}},
        {"volume_snapshot": {"name": "held", "volume": "held"}},
        {"image": {"name": "held", "filename": str(tmp_path / "disk"), "disk_format": "raw"}},
    ]
    modules.run("topology", name="held", resources=held)
    address = project.sdk.network.create_ip(floating_network_id=project.sdk.network.find_network("public").id)
    task = {"name": project.name, "state": "absent"}
    blockers = admin.check("project", **task)["blockers"]
    expected = [f"{kind} 'held'" for entry in held for kind in entry] + [f"floating_ip '{address.floating_ip_address}'"]
    assert sorted(one.partition("still holds ")[2].partition(" (")[0] for one in blockers) == sorted(expected)
    assert "still holds" in admin.through(proxy).refuses("project", **task)
    assert proxy.writes == []


def test_a_refused_listing_is_not_an_empty_one(admin, shared_project, proxy):
    proxy.add(faults.answer(403, {"forbidden": {"message": "Not for you."}}), service="cinder", path="/snapshots")
    assert "not known to be empty" in admin.through(proxy).keeps("project", name=shared_project.name)


def test_credentials_that_see_only_their_own_project_delete_none(admin, shared_project, proxy):
    def without_admin(login):
        login["token"]["roles"] = [{"id": find_role("member").id, "name": "member"}]

    proxy.add(faults.edit_json(without_admin), service="keystone", method="POST", path="/auth/tokens")
    assert "only an admin can see" in admin.through(proxy).keeps("project", name=shared_project.name)


@pytest.mark.usefixtures("designate", "swift")
def test_optional_services_are_checked_or_named(admin, modules, project):
    modules.run("dns_zone", name=f"{project.name}.test.", email="admin@example.org")
    assert f"dns_zone '{project.name}.test.'" in admin.keeps("project", name=project.name)
    assert "can list: object_container" in admin.warnings[-1]
