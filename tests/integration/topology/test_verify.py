"""The playbook that a user runs on their own cloud, and the module that looks at it."""

import json

import pytest

from tests.support import faults
from tests.support.fault_proxy import FaultProxy
from tests.support.verification import WRITE, leftovers, refused, verify

pytestmark = pytest.mark.exhaustive


def test_it_only_reads_by_default_and_tells_what_is_missing(shared_modules):
    with FaultProxy(omit=["octavia", "cinder", "designate", "swift"]) as proxy:
        run, report = verify(shared_modules.through(proxy), "verify_image=cirros verify_flavor=m1.tiny")
    assert (run.code, proxy.writes) == (0, []), run.output
    assert list(report["phases"].values()) == ["passed"] * 2 + ["not run"] * 4
    assert refused(report["findings"]).keys() >= {"Octavia", "Cinder", "Designate", "Swift"}
    assert "Offered: Nova: microversion 2." in run.output
    assert "Refused: Cinder: It is not in the catalog" in run.output


def test_an_admin_is_told_what_is_offered(admin_modules):
    findings = admin_modules.run("cloud_info")["findings"]
    assert ("network", "offered") in {(one["name"], one["state"]) for one in findings}
    assert not admin_modules.warnings


def test_what_is_told_as_refused_is_refused_in_the_same_words(shared_modules, proxy):
    proxy.add(faults.cap_microversion("2.60"), service="nova")
    proxy.add(faults.hide_extension("port-security", "port_security_enabled"), service="neutron")
    proxy.add(faults.answer(403), service="octavia")
    modules = shared_modules.through(proxy)
    told = refused(modules.run("cloud_info")["findings"])
    assert "403" in told["loadbalancer"]
    assert "network.mtu" not in told
    assert told["network.port_security_enabled"] in modules.is_blocked("network", name="n", port_security_enabled=False)
    group = {"name": "g", "policy": "anti-affinity", "rules": {"max_server_per_host": 2}}
    assert told["server_group.rules"] in modules.is_blocked("server_group", **group)


def test_a_service_that_is_broken_is_not_told_as_missing(shared_modules, proxy):
    proxy.add(faults.answer(400), service="octavia")
    findings = shared_modules.through(proxy).run("cloud_info")["findings"]
    assert len([one for one in findings if one["state"] == "failed"]) == 1
    assert "Octavia" not in refused(findings)


def test_a_failure_is_reported_without_secrets_and_leaves_only_the_users_own(modules, project, proxy):
    project.sdk.network.create_network(name="plumbline-verify")
    proxy.add(faults.answer(400, {"badRequest": {"message": "Not today."}}), service="nova", write=True)
    run, report = verify(modules.through(proxy), WRITE, '{"verify_template": {"userdata": "password: hunter2"}}')
    assert run.code
    assert list(report["phases"].values()) == ["passed", "passed", "failed", "not run", "not run", "passed"], run.output
    assert "Not today" in report["errors"][0]["message"]
    secrets = (project.cloud["auth"]["password"], "hunter2", "127.0.0.1")
    assert [secret for secret in secrets if secret in json.dumps(report)] == []
    assert leftovers(project) == ["plumbline-verify"]


def test_nothing_is_built_that_could_not_be_removed(shared_modules, proxy):
    proxy.add(faults.answer(400), service="cinder", path=".*/snapshots.*")
    run, report = verify(shared_modules.through(proxy), WRITE)
    assert (report["phases"]["plan"], report["phases"]["build"], proxy.writes) == ("failed", "not run", []), run.output


def test_with_leave_a_stack_goes_through_its_life(modules, project, proxy):
    template = '{"verify_template": {"boot_from_volume": true, "volume_size": 1}}'
    run, report = verify(modules.through(proxy), WRITE, "verify_external_network=public", template)
    assert (run.code, set(report["phases"].values())) == (0, {"passed"}), run.output
    made = {write.path.rpartition("/")[2] for write in proxy.writes if write.method == "POST"}
    assert made >= {"networks", "subnets", "routers", "security-groups", "servers", "volumes"}
    assert leftovers(project) == []
