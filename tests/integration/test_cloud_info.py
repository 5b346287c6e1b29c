"""What a user first learns about their cloud. The playbook around it is tested in topology/test_verify.py."""

import re

import pytest


@pytest.mark.usefixtures("barbican", "designate", "heat", "ironic", "magnum", "manila", "swift")
def test_a_cloud_with_every_service_passes(modules):
    findings = modules.run("cloud_info")["findings"]
    assert {one["state"] for one in findings} <= {"offered", "refused"}
    details = {one["name"]: one["detail"] for one in findings if one["type"] == "service"}
    versioned = {name for name, detail in details.items() if re.fullmatch(r"microversion [1-9]\.\d+", detail)}
    assert versioned == {"Nova", "Cinder", "Ironic", "Manila"}
    assert details["Magnum"] == details["Barbican"] == "in the catalog"
