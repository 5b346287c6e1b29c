"""The files in examples/awx agree with each other and with the collection. Needs no lab."""

import json
import re

import pytest

from tests.support.awx import EXAMPLE, NODES, TEMPLATES
from tests.support.playbook import ROOT, Ansible

RECORDER = """
import json
from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        with open("calls.jsonl", "a") as calls:
            print(json.dumps([self._task.action, self._task.args]), file=calls)
        return {}
"""


def source_of(playbook):
    """The text of a playbook and of all that it imports."""
    text = playbook.read_text()
    imported = [ROOT / f"playbooks/{name}.yml" for name in re.findall(r"import_playbook: plumbline.cloud.(\w+)", text)]
    included = [playbook.parent / name for name in re.findall(r"\b(?:tasks|vars)/\w+\.yml", text)]
    return "\n".join([text, *map(source_of, imported + included)])


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_sets_only_variables_that_its_playbook_reads(name):
    template = TEMPLATES[name]
    source = source_of(EXAMPLE / "project" / template["playbook"])
    asked = [each["variable"] for each in template.get("survey_spec", {"spec": []})["spec"]]
    variables = [*asked, *template.get("extra_vars", ())]
    assert variables
    assert [variable for variable in variables if not re.search(rf"\b{variable}\b", source)] == []
    assert bool(template.get("credentials")) == ("plumbline.cloud.topology:" in source)


def test_no_survey_deletes_by_default():
    questions = [each for template in TEMPLATES.values() for each in template.get("survey_spec", {"spec": []})["spec"]]
    defaults = {each["variable"]: each.get("default") for each in questions if each["required"]}
    switches = ("topology_prune", "topology_allow_replace", "topology_exact")
    assert defaults == {**dict.fromkeys(switches, "false"), "topology_hosts": None}


def test_only_an_approval_leads_to_a_job_that_writes():
    writing = {name for name, template in TEMPLATES.items() if template["playbook"] in ("deploy.yml", "destroy.yml")}
    edges = [
        (node["unified_job_template"]["type"], edge)
        for node in NODES.values()
        for edge, targets in node.get("related", {}).items()
        for target in targets
        if NODES[target["identifier"]]["unified_job_template"]["name"] in writing
    ]
    assert edges == [("workflow_approval", "success_nodes")]


def test_configure_passes_every_setting_on_and_leaves_awx_its_templates(tmp_path):
    """awx.awx needs a running AWX, so a stand-in records what its modules are given."""
    ansible = Ansible(tmp_path)
    for module in ("credential_type", "job_template", "workflow_job_template", "schedule"):
        ansible.write(f"ansible_collections/awx/awx/plugins/action/{module}.py", RECORDER)
    ansible.run(EXAMPLE / "configure.yml", environment={"ANSIBLE_COLLECTIONS_PATH": str(tmp_path)})

    calls = [json.loads(line) for line in (tmp_path / "calls.jsonl").read_text().splitlines()]
    sent = {options["name"]: options for module, options in calls}
    for name, template in TEMPLATES.items():
        wanted = template | ({"credentials": ["OpenStack"]} if "credentials" in template else {})
        assert {key: sent[name][key] for key in wanted} == wanted
    assert sent["OpenStack clouds.yaml"]["injectors"]["file"] == {"template": "{{ clouds_yaml }}"}
    nodes = sent[sent["Nightly"]["unified_job_template"]]["workflow_nodes"]
    assert [node["identifier"] for node in nodes] == list(NODES)
