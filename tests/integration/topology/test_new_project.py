import pytest

from tests.lab.configuration import cloud_entry
from tests.support.modules import Modules, summary

pytestmark = pytest.mark.exhaustive


def test_a_topology_builds_inside_a_project_that_it_creates(shared_project, admin_sdk, tmp_path):
    admin, name = Modules(cloud_entry("admin"), tmp_path), f"{shared_project.name}-new"
    resources = [
        {"subnet": {"name": name, "network": name, "cidr": "10.0.0.0/24", "project": name}},
        {"network": {"name": name, "project": name}},
        {"project": {"name": name}},
    ]
    plan = admin.check("topology", name=name, resources=resources)
    try:
        made = admin.run("topology", name=name, resources=resources)
        project_id = made["resources"]["project"][name]["id"]
        assert summary(plan) == summary(made)
        assert [subnet.name for subnet in admin_sdk.network.subnets(project_id=project_id)] == [name]
        assert not admin.run("topology", name=name, resources=resources)["changed"]
    finally:
        admin.run("topology", name=name, resources=resources, state="absent")
    assert list(admin_sdk.network.networks(name=name)) == []
    assert [group for group in admin_sdk.network.security_groups() if group.project_id == project_id] == []
