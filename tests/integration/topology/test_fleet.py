"""Fleets on the command line. tests/integration/awx has ten projects in two slices."""

import json

import pytest
import yaml

from tests.support.playbook import Ansible

STACK = {"topology_name": "shop", "topology_resources": [{"network": {"name": "shop"}}]}
FLEET = ("-i", "fleet.yml", "-e", "topology_hosts=all")


@pytest.fixture
def ansible(shared_project, tmp_path):
    ansible = Ansible(tmp_path, only=shared_project.cloud)
    ansible.environment["ANSIBLE_SHOW_CUSTOM_STATS"] = "true"
    ansible.write("stack.yml", STACK)
    return ansible


def fleet(ansible, **hosts):
    ansible.write("fleet.yml", {"all": {"hosts": hosts, "vars": {"topology_file": "stack.yml"}}})


def test_a_broken_host_hides_no_other_and_the_files_of_slices_merge(ansible):
    # No connection is attempted: this ssh fails the way a real one does for a host that is down.
    ssh = ansible.write("ssh", "#!/bin/sh\necho 'No route to host' >&2\nexit 255\n")
    ssh.chmod(0o755)
    ansible.write("broken.yml", "topology_resources: [")
    fleet(
        ansible,
        bastion={"ansible_connection": "ssh", "ansible_ssh_executable": str(ssh)},
        no_file={"topology_file": "missing.yml"},
        bad_file={"topology_file": "broken.yml"},
        typo={"topology_project": "{{ typo }}"},
        region={"topology_region": "Atlantis"},
        good={},
    )
    for directory, limit in (("one", "!good"), ("two", "good")):
        ansible.attempt("plumbline.cloud.audit", *FLEET, "--limit", limit, "-e", f"audit_report_dir={directory}")
    merge = ansible.attempt("plumbline.cloud.merge_audits", *FLEET, "-e", "audit_slices=one,two/drift.json,three")

    assert merge.code != 0
    report = json.loads((ansible.directory / "drift-report/drift.json").read_text())
    assert [(change["host"], change["action"]) for change in report["changes"]] == [("good", "create")]
    errors = {error["host"]: error["message"] for error in report["errors"]}
    causes = {
        None: "three: No such file",
        "bastion": "No route to host",
        "no_file": "missing.yml",
        "bad_file": "broken.yml",
        "typo": "'typo' is undefined",
        "region": "Atlantis",
    }
    assert {host: cause for host, cause in causes.items() if cause in errors.pop(host)} == causes
    assert errors == {}


def test_a_deploy_names_the_hosts_that_failed(ansible):
    fleet(ansible, bad={"cloud": "unknown"}, good={})
    run = ansible.attempt("plumbline.cloud.deploy", *FLEET, "--check")
    assert run.code != 0
    stats = json.loads(run.output.partition("RUN:")[2])
    assert stats.pop("topology") == {"changed": True, "changes": 1}
    assert list(stats.values()) == [{"changed": True, "changes": 1, "failed_hosts": ["bad"]}]


def test_hosts_never_export_to_one_file(ansible):
    own = {"export_file": "{{ inventory_hostname }}.yml"}
    fleet(ansible, a={"export_file": "same.yml"}, b={"export_file": "./same.yml"}, c=own)
    run = ansible.attempt("plumbline.cloud.export", *FLEET)
    assert "Several hosts would write" in run.output
    assert run.count("failed") == 2
    assert not (ansible.directory / "same.yml").exists()
    assert yaml.safe_load((ansible.directory / "c.yml").read_text())["topology_name"] == "exported"
    ansible.run("plumbline.cloud.export", *FLEET, "--limit", "c")  # its own export may be replaced


@pytest.mark.parametrize("pattern", ["godo", []])
def test_a_pattern_that_matches_no_host_is_no_success(ansible, pattern):
    fleet(ansible, good={})
    run = ansible.attempt("plumbline.cloud.audit", "-i", "fleet.yml", "-e", json.dumps({"topology_hosts": pattern}))
    assert run.code != 0
    assert f"topology_hosts matches no host of the inventory: {pattern}" in run.output
