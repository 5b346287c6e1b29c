"""Ten projects in two slices, each job in a directory of its own, with nothing but artifacts between them."""

import json
from contextlib import ExitStack

import pytest

from tests.lab.layout import PASSWORD
from tests.support import faults
from tests.support.awx import Awx, built_in_credential

NAMES = [f"p{number}" for number in range(10)]
TEMPLATE = "{{ 7 * 7 }}"


@pytest.fixture
def projects(project, admin_sdk):
    """Ten projects of one user, by the name of their host. They may hold only networks and subnets."""
    identity, neutron = admin_sdk.identity, admin_sdk.network

    def remove(record):
        for network in list(neutron.networks(project_id=record.id)):
            neutron.delete_network(network)
        for group in list(neutron.security_groups(project_id=record.id)):
            neutron.delete_security_group(group)
        identity.delete_project(record)

    roles = [identity.find_role(name) for name in ("member", "load-balancer_member")]
    with ExitStack() as cleanup:
        records = {}
        for name in NAMES:
            records[name] = identity.create_project(name=f"{project.name}-{name}", domain_id="default")
            cleanup.callback(remove, records[name])
            for role in roles:
                identity.assign_project_role_to_user(records[name], project.sdk.current_user_id, role)
        yield records


def merged(job):
    return json.loads((job.project / "drift-report/drift.json").read_text())


@pytest.mark.exhaustive
def test_drift_is_merged_approved_and_repaired_while_one_cloud_is_down(project, projects, admin_sdk, proxy, tmp_path):
    def network(name):
        (found,) = admin_sdk.network.networks(project_id=projects[name].id, name="base")
        return found

    hosts = {name: {"topology_project": record.name} for name, record in projects.items()}
    awx = Awx(tmp_path, hosts, built_in_credential(project.cloud))
    deployed = awx.launch("OpenStack deploy")
    assert [job.status for job in deployed] == ["successful"] * 2, deployed[0].output
    outcomes = [value for job in deployed for key, value in job.artifacts.items() if key.startswith("topology_slice_")]
    assert outcomes == [{"changed": True, "changes": 10, "failed_hosts": []}] * 2

    # p0 comes first in its slice, where a failure is most likely to take the others along.
    for name in ("p0", "p2", "p5"):
        admin_sdk.network.update_network(network(name), mtu=1300)
    admin_sdk.network.create_network(project_id=projects["p7"].id, name=TEMPLATE)
    outage = proxy.add(faults.drop())
    hosts["p0"] |= {"cloud": {"cloud": "devstack", "auth": {"auth_url": proxy.auth_url}}, "topology_timeout": 2}

    ran, failed = awx.run_workflow(approve=True)

    assert outage.fired
    assert failed
    assert {node: [job.status for job in jobs] for node, jobs in ran.items()} == {
        "audit": ["failed", "failed"],
        "merge": ["failed"],
        "no-error": ["failed"],
        "no-drift": ["failed"],
        "approve": [],
        "repair": ["successful"],
    }
    assert [sorted(job.stats["failures"]) for job in ran["audit"]] == [["p0", "p2"], ["p5"]]
    assert not any("drift" in job.artifacts for job in ran["audit"])
    (merge,) = ran["merge"]
    clean = ["p1", "p3", "p4", "p6", "p7", "p8", "p9"]
    assert merge.artifacts["drift_hosts"] == {"error": ["p0"], "drifted": ["p2", "p5"], "clean": clean}
    assert (merge.artifacts["drift"]["status"], merge.artifacts["drift"]["resources"]) == ("error", 18)
    report = merged(merge)
    mtu = {"mtu": {"before": 1300, "after": 1400}}
    assert [(each["host"], each["fields"]) for each in report["changes"]] == [("p2", mtu), ("p5", mtu)]
    assert [(each["host"], each["name"]) for each in report["unmanaged"]] == [("p7", TEMPLATE)]
    assert [(each["host"], "127.0.0.1" in each["message"]) for each in report["errors"]] == [("p0", True)]
    assert "[p5] network base: mtu: Found: 1300. Declared: 1400." in merge.output

    assert sorted(ran["repair"][0].stats["ok"]) == ["p2", "p5"]
    assert [network(name).mtu for name in ("p0", "p2", "p5")] == [1300, 1400, 1400]
    assert not any(PASSWORD in job.returned or "{{" in json.dumps(job.artifacts) for job in awx.jobs)

    (lost,) = awx.launch("OpenStack merge audits", ran["audit"][1].artifacts | {"audit_fail_on_drift": False})
    assert lost.status == "failed"
    assert lost.artifacts["drift_hosts"]["error"] == NAMES[::2]


@pytest.mark.exhaustive
def test_undeclared_drift_asks_for_approval_and_exact_repairs_it(project, tmp_path):
    hosts = {"shop": {}}
    awx, neutron = Awx(tmp_path, hosts, built_in_credential(project.cloud)), project.sdk.network
    awx.launch("OpenStack deploy")
    route = {"destination": "0.0.0.0/0", "nexthop": "10.0.0.9"}
    subnet = neutron.update_subnet(neutron.find_subnet("base", project_id=project.id), host_routes=[route])

    ran, failed = awx.run_workflow(approve=True)
    assert (failed, list(ran)[-2:]) == (False, ["approve", "repair"])
    assert ran["merge"][0].artifacts["drift"].items() >= {"status": "drifted", "changes": 0, "undeclared": 1}.items()
    assert "10.0.0.9" in ran["merge"][0].output
    assert neutron.get_subnet(subnet.id).host_routes == [route]

    hosts["shop"]["topology_exact"] = True
    approved = ran["audit"][0].artifacts | ran["merge"][0].artifacts
    unseen = route | {"nexthop": "10.0.0.10"}
    neutron.update_subnet(subnet, host_routes=[unseen])
    assert [job.status for job in awx.launch("OpenStack repair", approved)] == ["failed"]
    assert neutron.get_subnet(subnet.id).host_routes == [unseen]

    neutron.update_subnet(subnet, host_routes=[route])
    (repair,) = awx.launch("OpenStack repair", approved)
    assert repair.status == "successful", repair.output
    assert neutron.get_subnet(subnet.id).host_routes == []


@pytest.mark.exhaustive
def test_a_clean_fleet_asks_for_no_approval(project, tmp_path):
    awx = Awx(tmp_path, {"shop": {}}, built_in_credential(project.cloud))
    neutron = project.sdk.network
    network = neutron.create_network(name="base", mtu=1400)
    neutron.create_subnet(name="base", network_id=network.id, cidr="10.0.0.0/24", ip_version=4)

    ran, failed = awx.run_workflow(approve=False)

    assert not failed, [job.output for job in awx.jobs]
    assert list(ran) == ["audit", "merge", "no-error", "no-drift"]
    assert merged(ran["merge"][0])["status"] == "clean"
