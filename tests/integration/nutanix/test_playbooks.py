"""The examples and the verification, through ansible-playbook."""

import importlib
import json
import re

import pytest
import yaml

from tests.support.playbook import ROOT, Ansible
from tests.support.prism.api import CATEGORIES, ID, Refusal, Reply
from tests.support.prism.server import PASSWORD

pytestmark = pytest.mark.exhaustive

STORY = ("machine_pool", "cluster_pool", "cluster_claim", "cluster")
RELEASED = "image=debian-13 prism_element=pe-a subnet=machines"
NAMES = "verify_image=debian-13 verify_prism_element=pe-a verify_subnet=machines"


@pytest.fixture
def ansible(prism, tmp_path):
    """Made after the stand-in, which clears the caller's own variables."""
    return Ansible(tmp_path)


def examples(name):
    module = importlib.import_module(f"ansible_collections.plumbline.cloud.plugins.modules.nutanix_{name}")
    return yaml.safe_load(module.EXAMPLES)


def test_the_examples_run(ansible, prism):
    tasks = [task for name in STORY for suffix in ("", "_info") for task in examples(name + suffix)]
    tasks += examples("cloud_info")
    for block in re.findall(r"(?ms)^```yaml\n(.*?)^```", (ROOT / "docs/nutanix.md").read_text()):
        tasks += yaml.safe_load(block)
    tasks[0]["environment"] = {"PLUMBLINE_IN_PROCESS": "0"}  # so that the module's own payload is tried too
    defaults = {"group/plumbline.cloud.nutanix": prism.options}
    run = ansible.run(ansible.play(tasks, module_defaults=defaults), "--diff", "-vvv")
    assert run.count("ok") == len(tasks)
    assert run.count("changed") == len(tasks) - len(STORY) - 1
    assert "runs as an ordinary module" in run.output
    assert "[WARNING]" not in run.output
    assert PASSWORD not in run.output
    assert "containerd" not in run.output


def verify(ansible, prism, *variables):
    arguments = (f"-e{one}" for one in variables)
    run = ansible.attempt("plumbline.cloud.nutanix_verify", *arguments, environment=prism.environment)
    file = ansible.directory / "verify-report/nutanix-verify.json"
    assert file.exists(), run.output
    return run, json.loads(file.read_text())


def refused(report):
    return [one["name"] for one in report["findings"] if one["state"] == "refused"]


def test_the_verification_only_reads_by_default(ansible, prism):
    prism.intercept("GET", r"/api/vmm/v4\.1/.*", lambda call: Refusal(404, "PLAT-10002", "No API.").reply(call.path))
    run, report = verify(ansible, prism, NAMES)
    assert (run.code, prism.writes, refused(report)) == (0, [], ["template.project"]), run.output
    assert list(report["phases"].values()) == ["passed"] * 2 + ["not run"] * 4
    assert "Offered: Prism Element pe-a: release 7.0.1" in run.output


def test_the_released_variables_verify_and_leave_nothing(ansible, prism, nutanix_site):
    run, report = verify(ansible, prism, RELEASED, '{"template": {"boot_type": "UEFI"}}')
    assert "work on this Prism Central" in run.output, run.output
    assert (run.code, set(report["phases"].values()), refused(report)) == (0, {"passed"}, [])
    assert [body["bootConfig"]["$objectType"][-8:] for body in prism.creations.values()] == ["UefiBoot"] * 7
    assert nutanix_site.leftovers() == []


def test_forms_of_user_data_that_are_refused_and_a_failed_removal_are_reported(ansible, prism):
    def refuse_the_clusters(call):
        is_kept = prism.categories[call.path.rpartition("/")[2]]["key"] == "plumbline.owner"
        return Reply(403, "Not for this role.") if is_kept else prism.answer(call)

    prism.clusters.named("pe-a")["config"]["buildInfo"]["version"] = "7.3"
    prism.intercept("DELETE", CATEGORIES + ID, refuse_the_clusters, times=999)
    run, report = verify(ansible, prism, NAMES, "verify_write=true")
    assert [name.startswith("user_data") for name in refused(report)] == [True] * 3
    assert list(report["phases"].values()) == ["passed"] * 5 + ["failed"]
    assert run.code
    assert "What is left is marked plumbline-verify" in run.output
    assert not prism.vms
    assert "127.0.0.1" not in json.dumps(report)


def test_a_verification_that_fails_says_why_and_leaves_nothing(ansible, prism, nutanix_site):
    template = {"verify_template": {"memory_mib": 999999, "user_data": "#cloud-config\npassword: hunter2"}}
    run, report = verify(ansible, prism, NAMES, "verify_write=yes", json.dumps(template))
    assert run.code
    assert list(report["phases"].values()) == ["passed", "passed", "failed", "not run", "not run", "passed"]
    assert "No host has enough available memory" in report["errors"][0]["message"]
    assert "work on this Prism Central" not in run.output
    assert [secret for secret in (PASSWORD, "hunter2") if secret in str(report)] == []
    assert nutanix_site.leftovers() == []
