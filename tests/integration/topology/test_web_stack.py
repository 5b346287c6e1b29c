import pytest
import yaml

from tests.support.playbook import ROOT, Ansible

pytestmark = [pytest.mark.slow, pytest.mark.exhaustive]

ROLE = ROOT / "roles/web_stack"


def test_the_documented_defaults_are_the_real_ones():
    options = yaml.safe_load((ROLE / "meta/argument_specs.yml").read_text())["argument_specs"]["main"]["options"]
    documented = {name: option["default"] for name, option in options.items() if "default" in option}
    assert documented == yaml.safe_load((ROLE / "defaults/main.yml").read_text())


def test_the_molecule_scenario_passes_and_leaves_nothing(project, modules, tmp_path):
    environment = {
        "MOLECULE_GLOB": str(ROOT / "extensions/molecule/*/molecule.yml"),
        "ANSIBLE_HOME": str(tmp_path / "home"),
    }
    ansible = Ansible(tmp_path, lab=project.cloud)
    run = ansible.run("test", "--scenario-name", "web_stack", program="molecule", environment=environment)
    assert "TASK [Shrink the stack]" in run.output
    assert modules.run("topology_info")["resources"] == []
    assert list(project.sdk.compute.keypairs()) == []
