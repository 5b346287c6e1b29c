"""What an admin's topology makes in another project, with `project`."""

import pytest

from tests.lab.projects import temporary_project
from tests.support import faults
from tests.support.modules import Modules, summary

OWN = [{"network": {"name": "own"}}]


@pytest.fixture
def tenant():
    with temporary_project("test", quick_login=True) as created:
        yield created


def entries_in(project):
    inside = {"project": project.name}
    rule = {"security_group": "default", "protocol": "tcp", "port_range_min": 22, "port_range_max": 22}
    return [{"network": {"name": "lent"} | inside}, {"security_group_rule": rule | inside}]


def holdings(project):
    neutron, own = project.sdk.network, {"project_id": project.id}
    ports = [rule.port_range_min for rule in neutron.security_group_rules(**own) if rule.port_range_min]
    return sorted(one.name for one in neutron.networks(**own)), ports


def records(project):
    (default,) = project.sdk.network.security_groups(name="default", project_id=project.id)
    return [tag for tag in default.tags if tag.startswith("plumbline.made.")]


@pytest.mark.parametrize("ending", [{"resources": OWN, "prune": True}, {"state": "absent"}], ids=["prune", "destroy"])
def test_a_dropped_entry_goes_and_the_tenants_topology_of_that_name_stays(
    admin_modules, project, tenant, proxy, tmp_path, ending
):
    Modules(tenant.cloud, tmp_path).run("topology", name="shop", resources=[{"network": {"name": "theirs"}}])
    admin_modules.run("topology", name="shop", resources=OWN + entries_in(tenant))
    again = admin_modules.run("topology", name="shop", resources=OWN + entries_in(tenant), prune=True)
    assert (again["changes"], again["marked"]) == ([], [])
    assert holdings(tenant) == (["lent", "theirs"], [22])

    audit = admin_modules.run("topology", name="shop", resources=OWN, audit=True)
    assert sorted(one["kind"] for one in audit["undeclared"]) == ["network", "security_group_rule"]

    proxy.add(faults.answer(403), service="keystone", method="GET", path="/projects$")
    unfit = admin_modules.through(proxy)
    unfit.run("topology", name="shop", **ending)
    assert any("holds project refuses this user a listing" in one for one in unfit.warnings)

    admin_modules.run("topology", name="shop", **ending)
    assert holdings(tenant) == (["theirs"], [])
    assert records(project) == []


@pytest.mark.exhaustive
def test_a_project_that_the_topology_made_goes_after_what_it_made_there(admin_modules, project, admin_sdk):
    name = f"{project.name}-new"
    resources = [{"project": {"name": name}}, {"network": {"name": name, "project": name}}]
    admin_modules.run("topology", name="shop", resources=resources)
    destroyed = admin_modules.run("topology", name="shop", state="absent")
    assert [row[:3] for row in summary(destroyed)] == [("network", name, "delete"), ("project", name, "delete")]
    assert list(admin_sdk.network.networks(name=name)) == []
    assert records(project) == []
