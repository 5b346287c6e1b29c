"""Fleets on the command line. tests/integration/awx has ten projects in two slices."""

import json

import pytest
import yaml

from tests.support.playbook import Ansible

pytestmark = pytest.mark.exhaustive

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


def test_each_host_decides_on_undeclared_drift_and_a_merge_refuses_old_slices(project, tmp_path):
    ansible = Ansible(tmp_path, only=project.cloud)
    ansible.write("stack.yml", STACK | {"topology_resources": [{"security_group": {"name": "db"}}]})
    ansible.run("plumbline.cloud.deploy", "-e", "@stack.yml")
    neutron, ports = project.sdk.network, {"port_range_min": 5432, "port_range_max": 5432}
    group = neutron.find_security_group("db")
    neutron.create_security_group_rule(security_group_id=group.id, direction="ingress", protocol="tcp", **ports)
    fleet(
        ansible,
        a_tolerant={"audit_undeclared_is_drift": False},
        ignoring={"audit_ignore": ["security_group*.*"]},
        null={"audit_undeclared_is_drift": None},
        plain={},
    )

    def statuses(directory):
        hosts = json.loads((tmp_path / directory / "drift.json").read_text())["hosts"]
        return [(host["status"], host["undeclared"]) for host in hosts.values()]

    audit = ansible.attempt("plumbline.cloud.audit", *FLEET, "--diff", "-e", "audit_report_dir=one")
    assert statuses("one") == [("clean", 1), ("clean", 0), ("drifted", 1), ("drifted", 1)], audit.output
    assert audit.count("failed") == 2
    (line,) = [line for line in audit.output.splitlines() if "[plain] security_group" in line]
    assert line.split()[0] == "EXPOSES"
    assert "Found: tcp/5432 from 0.0.0.0/0. Declared: none." in line
    assert "--- before" not in audit.output

    file = tmp_path / "one/drift.json"
    document = json.loads(file.read_text())
    document["hosts"]["ignoring"]["time"] = "2020-01-01T00:00:00Z"
    file.write_text(json.dumps(document))
    merge = ansible.attempt("plumbline.cloud.merge_audits", *FLEET, "-e", "audit_slices=one audit_fail_on_drift=no")
    assert statuses("drift-report") == [("clean", 1), ("error", 0), ("drifted", 1), ("drifted", 1)]
    assert merge.code != 0
    assert "[ignoring] This host's audit is stale" in merge.output


def test_a_deploy_names_the_hosts_that_failed(ansible):
    fleet(ansible, bad={"cloud": "unknown"}, good={})
    run = ansible.attempt("plumbline.cloud.deploy", *FLEET, "--check")
    assert run.code != 0
    stats = json.loads(run.output.partition("RUN:")[2])
    assert stats.pop("topology") == {"changed": True, "changes": 1}
    assert list(stats.pop("topology_outputs")) == ["good"]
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
