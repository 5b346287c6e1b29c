"""Slips that would act on another cloud or stack, or lose a file. No cloud is configured, so nothing is sent."""

import json
import sys

import pytest

from tests.support.playbook import ROOT, Ansible

STACK = "topology_name: shop\ntopology_resources:\n  - volume: {name: data, size: 1}\n"
MISSING_DASH = STACK + "    volume: {name: logs, size: 1}\n"
REACHED_THE_MODULE = "Cannot tell how to log in"
LOCAL = {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}


@pytest.fixture
def ansible(tmp_path):
    ansible = Ansible(tmp_path)
    ansible.write("stack.yml", STACK)
    return ansible


def refusal(ansible, playbook, *arguments):
    run = ansible.attempt(f"plumbline.cloud.{playbook}", *arguments)
    assert run.code != 0
    assert REACHED_THE_MODULE not in run.output
    return run.output


def audit_errors(ansible, hosts, *arguments):
    """Each host's error. One run of a fleet tries many cases."""
    inventory = ansible.write("fleet.yml", {"all": {"hosts": hosts, "vars": LOCAL}})
    run = ansible.attempt("plumbline.cloud.audit", "-i", inventory, "-e", "topology_hosts=all", *arguments)
    report = json.loads((ansible.directory / "drift-report/drift.json").read_text())
    errors = {error["host"]: error["message"] for error in report["errors"]}
    assert errors.keys() == hosts.keys(), run.output
    return errors


def test_variables_that_would_be_ignored_or_misread_are_refused(ansible):
    cases = [
        ({"cloud": ""}, "cloud is empty"),
        ({"cloud": None}, "cloud is empty"),
        ({"cloud": "{{ unset }}"}, "'unset' is undefined"),
        ({"cloud": False}, "the boolean False: quote it"),
        ({"topology_region": " "}, "topology_region is empty"),
        ({"topology_region": None}, "topology_region is empty"),
        ({"topology_project": 1.10}, "the number 1.1: quote it"),
        ({"topology_name": 1.10}, "topology_name must be text"),
        ({"topology_name": "{{ release }}", "release": False}, "topology_name must be text"),
        ({"topology_cloud": "staging"}, "topology_cloud is not a variable of this playbook. Did you mean 'cloud'?"),
        ({"topology_purne": True}, "Did you mean 'topology_prune'?"),
        ({"audit_fail_on_drfit": False}, "Did you mean 'audit_fail_on_drift'?"),
        ({"topology_name": "1.10", "topology_project": 2026}, REACHED_THE_MODULE),
        ({"topology_slice_0a1b": {"changed": False}, "export_format": "not ours"}, REACHED_THE_MODULE),
    ]
    stack = {"topology_name": "shop", "topology_resources": []}
    errors = audit_errors(ansible, {f"case{number}": stack | given for number, (given, _words) in enumerate(cases)})
    for number, (given, words) in enumerate(cases):
        assert words in errors[f"case{number}"], given


def test_a_file_is_refused_at_the_line_that_yaml_would_misread(ansible):
    files = {
        "dash": (MISSING_DASH, "dash.yml:4: `volume` is already given at line 3"),
        "windows": ("\ufeff" + MISSING_DASH.replace("\n", "\r\n"), "windows.yml:4: `volume`"),
        "deep": (STACK.replace("size: 1", "metadata: {a: 1, 'a': 2}"), "deep.yml:3: `a`"),
        "top": (STACK + "topology_resources: []\n", "top.yml:4: `topology_resources` is already given at line 2"),
        "json": ('{"topology_name": "a",\n\t"topology_name": "b"}', "json.yml:2: `topology_name`"),
        "octal": (STACK.replace("shop", "010"), "octal.yml:1: topology_name must be text"),
        "norway": (STACK.replace("shop", "no"), "topology_name must be text"),
        "merge": (STACK.replace("{", "&a {") + "  - volume: {<<: *a, name: logs}\n", REACHED_THE_MODULE),
    }
    for name, (text, _words) in files.items():
        ansible.write(f"{name}.yml", text)
    ansible.write("host_vars/beside.yml", MISSING_DASH)
    ansible.write("host_vars/indirect.yml", MISSING_DASH.replace("topology_", "shop_"))
    hosts = {name: {"topology_file": f"{name}.yml"} for name in files} | {
        "beside": {},
        "indirect": {"topology_name": "shop", "topology_resources": "{{ shop_resources }}"},
    }
    errors = audit_errors(ansible, hosts)
    for name, (_text, words) in files.items():
        assert words in errors[name], name
    assert "host_vars/beside.yml:4: `volume`" in errors["beside"]
    assert "host_vars/indirect.yml:4: `volume`" in errors["indirect"]


def test_a_duplicate_key_in_an_encrypted_file_or_an_argument_stops_a_deploy(ansible):
    ansible.write("stack.yml", MISSING_DASH)
    vault = ("--vault-password-file", ansible.write("password", "secret"))
    ansible.run("encrypt", "stack.yml", *vault, program="ansible-vault")
    output = refusal(ansible, "deploy", "-e@stack.yml", "-e", "{topology_prune: false, topology_prune: true}", *vault)
    assert "stack.yml:4: `volume`" in output
    assert "--extra-vars:1: `topology_prune`" in output


@pytest.mark.parametrize(
    ("playbook", "given", "words"),
    [
        ("destroy", "cloud=", "cloud is empty"),
        ("export", "export_flie=a.yml", "Did you mean 'export_file'?"),
        ("merge_audits", "audit_slice=one", "Did you mean 'audit_slices'?"),
        ("migrate", "migrate_paht=.", "Did you mean 'migrate_path'?"),
        ("nova_controller_hosts", "nova_hosts_stat=absent", "Did you mean 'nova_hosts_state'?"),
    ],
)
def test_each_playbook_checks_its_variables(ansible, playbook, given, words):
    assert words in refusal(ansible, playbook, "-e@stack.yml", "-e", given)


def test_the_control_plane_takes_its_example_and_refuses_a_mistyped_variable(ansible):
    # No connection is attempted: this ssh fails the way a real one does for a host that is down.
    ssh = ansible.write("ssh", "#!/bin/sh\nexit 255\n")
    ssh.chmod(0o755)
    given = ("-i", ROOT / "examples/nova-ha/hosts.yml", "-e", f"ansible_ssh_executable={ssh}", "--check")
    assert "UNREACHABLE" in refusal(ansible, "nova_controller_ha", *given)
    assert "Did you mean 'nova_ha_tls'?" in refusal(ansible, "nova_controller_ha", *given, "-e", "nova_ha_tsl=x")
    said = refusal(ansible, "nova_controller_ha", *given, "-e", "keystone_override=x keystone_mirror=mine")
    assert "Did you mean 'keystone_overrides'?" in said
    assert "keystone_mirror is not" not in said


def test_an_empty_connection_option_selects_nothing(ansible):
    login = {"auth_url": "http://127.0.0.1:9/v3", "username": "me"}  # without a password, so that nothing is sent
    ansible.write("test-clouds.yaml", {"clouds": {"prod": {}, "blank": {"auth": login | {"project_name": None}}}})
    nutanix = "plumbline.cloud.nutanix_cluster_info"
    cases = [
        *(({name: empty}, f"{name}: is empty") for name in ("cloud", "region_name") for empty in ("", None)),
        ({"cloud": {}}, "cloud: is empty"),
        ({"auth": None}, "auth: is empty"),
        ({"auth": {"project_name": None}}, "auth: `project_name` is empty"),
        ({"auth": {"project_domain_name": ""}}, "auth: `project_domain_name` is empty"),
        ({"auth": {"token": ""}}, "auth: `token` is empty"),
        ({"cloud": {"auth": {"auth_url": ""}}}, "cloud: `auth_url` is empty"),
        ({"cloud": {"auth": login, "region_name": None}}, "cloud: `region_name` is empty"),
        ({"cloud": "blank"}, "`project_name` of cloud 'blank' is empty"),
        ({"cloud": "blank", "auth": {"project_name": "shop"}}, "no password"),
    ]
    tasks = [({"plumbline.cloud.networks_info": options}, words) for options, words in cases]
    variables = {"OS_CLOUD": "", "OS_AUTH_URL": login["auth_url"], "OS_PROJECT_NAME": ""}
    tasks += [
        ({"plumbline.cloud.networks_info": {}, "environment": variables}, "OS_PROJECT_NAME is empty"),
        ({nutanix: {"nutanix_host": ""}}, "nutanix_host: is empty"),
        ({nutanix: {"nutanix_host": None}}, "nutanix_host: is empty"),
        ({nutanix: {"credentials_file": None}}, "credentials_file: is empty"),
        ({nutanix: {"credentials_file": str(ansible.write("prism.yml", "host:\n"))}}, "host: is empty"),
    ]
    checked = [task | {"register": "result", "failed_when": f'"{words}" not in result.msg'} for task, words in tasks]
    assert ansible.run(ansible.play(checked), environment={"OS_CLOUD": "prod"}).count("ok") == len(tasks)


def test_a_role_does_not_take_an_empty_cloud_for_none(ansible):
    roles = {
        "web_stack": {"name": "shop", "image": "cirros", "flavor": "m1.tiny"},
        "lb_rolling_update": {"pool": "web", "tasks": "update.yml"},
    }
    tasks = [
        {
            "block": [{"include_role": {"name": f"plumbline.cloud.{role}"}}, {"fail": {"msg": "It ran."}}],
            "vars": {f"{role}_{name}": value for name, value in (given | {"cloud": cloud}).items()},
            "rescue": [{"assert": {"that": f"'{words}' in ansible_failed_result.msg"}}],
        }
        for role, given in roles.items()
        for cloud, words in (("", "cloud: is empty"), (None, "cloud: is empty"), ("{{ unset }}", "is undefined"))
    ]
    assert ansible.run(ansible.play(tasks)).count("rescued") == len(tasks)


def test_an_export_replaces_only_an_export_that_nobody_has_edited(ansible):
    content = "{{ {'name': 'shop', 'resources': []} | plumbline.cloud.to_topology_file }}"
    ansible.run(ansible.play([{"copy": {"content": content, "dest": str(ansible.directory / "export.yml")}}]))
    export = (ansible.directory / "export.yml").read_text()
    replaceable = {"same": export, "windows": "\ufeff" + export.replace("\n", "\r\n"), "empty": "", "forced": STACK}
    kept = {"written": STACK, "edited": export.replace("shop", "blog"), "commented": export + "# Ours.\n"}
    hosts = {
        name: {"export_file": str(ansible.write(f"{name}.yml", text))} for name, text in (replaceable | kept).items()
    }
    hosts["forced"]["export_overwrite"] = True
    inventory = ansible.write("fleet.yml", {"all": {"hosts": hosts, "vars": LOCAL}})
    output = ansible.attempt("plumbline.cloud.export", "-i", inventory, "-e", "topology_hosts=all").output
    for name in hosts:
        (failure,) = (line for line in output.splitlines() if line.startswith(f"fatal: [{name}]"))
        assert ("export_overwrite=true" if name in kept else REACHED_THE_MODULE) in failure
