"""The verifications' variables and report. No cloud is configured, so nothing is sent."""

import pytest
from ansible_collections.plumbline.cloud.plugins.filter.verification_report import verification_report

from tests.support.playbook import ROOT, Ansible


@pytest.mark.parametrize(
    ("playbook", "variables", "words"),
    [
        ("verify", "verify_wirte=true", "Did you mean 'verify_write'?"),
        ("verify", "verify_write=true verify_image=a", "also give: verify_flavor."),
        ("verify", "region_name=east", "Use -e topology_region=NAME."),
        ("nutanix_verify", "verify_write=perhaps", "verify_write must be true or false."),
        ("nutanix_verify", "verify_write=true image=a verify_subnet=b", "also give: verify_prism_element."),
    ],
)
def test_a_slip_is_named(tmp_path, playbook, variables, words):
    run = Ansible(tmp_path).attempt(f"plumbline.cloud.{playbook}", "-e", variables)
    assert run.code
    assert words in run.output


def test_an_unexpected_change_is_told_without_its_values():
    change = {"action": "update", "kind": "server", "name": "a", "fields": {"metadata": {"before": "hunter2"}}}
    result = {"changes": [change], "failed_when_result": True, "msg": "Task failed: Action failed."}
    report = verification_report([], "remove", [{"task": "Audit | It is clean", "result": result}])
    assert list(report["phases"].values()) == ["passed"] * 4 + ["failed", "passed"]
    assert "update server a (metadata)" in report["errors"][0]["message"]
    assert "hunter2" not in str(report)


def test_a_broken_service_fails_the_reading_and_its_host_is_left_out():
    detail = "GET https://me:pw@cloud.example:9876/v2 failed: HTTPSConnection(host='cloud.example', port=9876)"
    report = verification_report([{"type": "kind", "name": "lb_pool", "state": "failed", "detail": detail}], "plan")
    assert (report["status"], report["phases"]["read"], report["phases"]["plan"]) == ("failed", "failed", "passed")
    assert report["errors"][0]["message"] == "GET https://HOST/v2 failed: HTTPSConnection(host='HOST', port=9876)"


def test_what_is_refused_for_one_reason_shares_a_line():
    findings = [
        {"type": "kind", "name": name, "state": "refused", "detail": f"LB at GET http://a/{name} 403 (request {name})."}
        for name in ("lb_pool", "lb_member")
    ]
    assert verification_report(findings, "read")["summary"][0] == "Refused: lb_pool, lb_member: LB 403."


def test_kinds_refuse_for_a_microversion_only_through_the_table_that_the_verification_reads():
    files = (ROOT / "plugins/module_utils/_openstack").rglob("*.py")
    assert {file.name for file in files if "cloud.needing(" in file.read_text()} == {"features.py"}
