"""The callback and the action in real ansible-playbook runs. A stand-in module returns the results, faults included."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.unit.report.samples import change, node, worded

PLUGINS = Path(__file__).resolve().parents[3] / "plugins"
STAND_IN = """
from ansible.module_utils.basic import AnsibleModule

module = AnsibleModule({"result": {"type": "dict"}}, supports_check_mode=%s)
result = module.params["result"]
(module.fail_json if result.pop("failed", False) else module.exit_json)(**result)
"""
NETWORK = node("network", "shop")
SUBNET = node("subnet", "shop", refers_to=[("network", "shop")])
ROUTER = node("router", "shop", refers_to=[("subnet", "shop")])
CLEAN = {"graph": [NETWORK], "changes": []}
DRIFTED = {"changed": True, "graph": [SUBNET], "changes": [change(SUBNET, enable_dhcp=(False, True))]}
UNDECLARED = CLEAN | {"undeclared": [worded(NETWORK, "shared: Found: true. Declared: false.", risk="exposes")]}
FAILED = {"failed": True, "msg": "Neutron answered 503."}


def returning(name, result, **keywords):
    return {"name": name, "plumbline.cloud.stand_in": {"result": result}, **keywords}


def reporting(**options):
    return {"plumbline.cloud.drift_report": {"directory": "out", **options}, "register": "report"}


@pytest.fixture
def run(tmp_path):
    plugins = tmp_path / "ansible_collections/plumbline/cloud/plugins"
    (plugins / "modules").mkdir(parents=True)
    for shared in ("action", "callback", "module_utils", "plugin_utils", "modules/drift_report.py"):
        (plugins / shared).symlink_to(PLUGINS / shared)
    (plugins / "modules/stand_in.py").write_text(STAND_IN % True)
    (plugins / "modules/unchecking.py").write_text(STAND_IN % False)
    (tmp_path / "ansible.cfg").write_text("[defaults]\n")

    def run(tasks, *arguments, hosts="a", **environment):
        variables = {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}
        play = {"hosts": hosts, "gather_facts": False, "vars": variables, "tasks": tasks}
        (tmp_path / "site.yml").write_text(json.dumps([play]))
        environment |= {
            "ANSIBLE_CONFIG": str(tmp_path / "ansible.cfg"),
            "ANSIBLE_COLLECTIONS_PATH": str(tmp_path),
            "ANSIBLE_CALLBACKS_ENABLED": "plumbline.cloud.drift",
            "ANSIBLE_PIPELINING": "1",
        }
        command = [Path(sys.executable).with_name("ansible-playbook"), "--check", "-ia,b", "site.yml", *arguments]
        return subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | environment,
            input="",
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )

    return run


def read(directory):
    return json.loads((directory / "drift.json").read_text())


def test_callback_joins_ordinary_tasks(run, tmp_path):
    secret = {**DRIFTED, "changes": [change(SUBNET, description=("hunter2", "x"))]}
    (tmp_path / "included.yml").write_text(json.dumps([returning("Included", {**CLEAN, "graph": [ROUTER]})]))
    tasks = [
        {"ansible.builtin.include_tasks": "included.yml", "loop": [1]},
        returning("Loop", "{{ item }}", loop=[CLEAN, DRIFTED, FAILED], when="item.failed is undefined"),
        returning("Not wanted", FAILED, when=False),
        returning("Empty loop", FAILED, loop=[]),
        returning("Secret", secret, no_log=True),
        returning("Secret loop", "{{ item }}", loop=[CLEAN], no_log=True),
        {"name": "No check mode", "plumbline.cloud.unchecking": {}},
        {"name": "Command", "ansible.builtin.command": "true"},
        {"name": "Foreign", "ansible.builtin.file": {"path": "new", "state": "directory"}},
        {"name": "Harmless", "ansible.builtin.debug": {"msg": "hello"}},
    ]
    extra = json.dumps({"audit_report_dir": "{{ playbook_dir }}/out"})
    process = run(tasks, "-e", extra, hosts="all", PLUMBLINE_DRIFT_REPORT_DIR="outranked")

    assert process.returncode == 0
    assert "WARNING]" not in process.stderr
    assert f"Drift report (drifted): {tmp_path}/out/drift.html" in process.stdout
    report = read(tmp_path / "out")
    assert report["errors"] == []
    assert report["changes"] == [*DRIFTED["changes"], change(node("task", "Secret", id=None))]
    unchecked = [each["name"] for each in report["unchecked"]]
    assert unchecked == ["Secret", "Secret loop", "No check mode", "Command", "Foreign"]
    assert "and 2 connected resources" in (tmp_path / "out/drift.html").read_text()
    assert not any("hunter2" in path.read_text() for path in (tmp_path / "out").iterdir())


def test_callback_shows_every_kind_of_failure_in_every_report(run, tmp_path):
    # No connection is attempted: this ssh fails the way a real one does for a host that is down.
    ssh = tmp_path / "ssh"
    ssh.write_text("#!/bin/sh\necho 'No route to host' >&2\nexit 255\n")
    ssh.chmod(0o755)
    tasks = [
        returning("Clean", CLEAN),
        returning("Ignored", FAILED, ignore_errors=True),
        returning("Overruled", FAILED, failed_when=False),
        {"block": [returning("Rescued", "{{ item }}", loop=[FAILED, CLEAN])], "rescue": [{"meta": "noop"}]},
        returning("Broken loop", CLEAN, loop="{{ undefined_list }}", ignore_errors=True),
        returning("Secret", {**FAILED, "msg": "hunter2"}, no_log=True, ignore_errors=True),
        returning("Unreachable", CLEAN, vars={"ansible_connection": "ssh", "ansible_ssh_executable": str(ssh)}),
    ]
    run(tasks, PLUMBLINE_DRIFT_REPORT_DIR="out")

    failed = ["Ignored", "Overruled", "Rescued", "Broken loop", "Secret", "Unreachable"]
    report = read(tmp_path / "out")
    assert (report["status"], report["drifted"]) == ("error", True)
    assert [error["task"] for error in report["errors"]] == failed
    assert report["errors"][0] == {"task": "Ignored", "host": "a", "message": FAILED["msg"]}
    assert len(ElementTree.parse(tmp_path / "out/drift.xml").findall(".//error")) == len(failed)
    assert (tmp_path / "out/drift.html").read_text().count('class="panel error"') == len(failed)
    assert not any("hunter2" in path.read_text() for path in (tmp_path / "out").iterdir())


def test_a_run_that_dies_does_not_leave_the_last_clean_report(run, tmp_path):
    (tmp_path / "ansible.cfg").write_text("[callback_plumbline_drift]\nreport_dir = out\n")
    run([returning("Clean", CLEAN)])
    assert read(tmp_path / "out")["drifted"] is False

    process = run([returning("Notify", {**CLEAN, "changed": True}, notify="no such handler")])
    assert "PLAY RECAP" not in process.stdout
    assert "has not finished" in read(tmp_path / "out")["errors"][0]["message"]


def test_a_later_playbook_that_cannot_be_parsed_leaves_no_clean_report(run, tmp_path):
    (tmp_path / "broken.yml").write_text("- hosts: [")
    assert run([returning("Clean", CLEAN)], "broken.yml", PLUMBLINE_DRIFT_REPORT_DIR="out").returncode != 0
    assert "has not finished" in read(tmp_path / "out")["errors"][0]["message"]

    run([returning("Clean", CLEAN)], "site.yml", PLUMBLINE_DRIFT_REPORT_DIR="out")
    assert read(tmp_path / "out")["status"] == "clean"


@pytest.mark.parametrize(("setting", "status"), [("", "drifted"), (False, "clean")])
def test_callback_carries_undeclared_for_each_cloud(run, tmp_path, setting, status):
    missing = node("router", "shop", id=None)
    result = UNDECLARED | {"graph": [NETWORK, missing], "target": {"cloud": "{{ inventory_hostname }}"}}
    result["undeclared"] = [*UNDECLARED["undeclared"], worded(missing, "Found: a route. Declared: none.")]
    extra = {"audit_report_dir": "out", "audit_undeclared_is_drift": setting}
    run([returning("Audit", result)], "-e", json.dumps(extra), hosts="all")

    report = read(tmp_path / "out")
    assert report["status"] == status
    assert [each["kind"] for each in report["undeclared"]] == ["network", "router", "router"]
    assert {each["target"]["cloud"] for each in report["undeclared"][1:]} == {"a", "b"}


def test_action_lets_each_host_decide_on_undeclared_and_publishes(run, tmp_path):
    settings = {"off": "no", "typo": "flase", "unset": None}
    audits = [{"host": host, "result": UNDECLARED, "undeclared_is_drift": value} for host, value in settings.items()]
    tasks = [
        reporting(hosts=list(settings), audits=audits, publish={"drift_hosts": "hosts_by_status"}),
        reporting(result=DRIFTED, directory="hidden") | {"no_log": True},
        reporting(result=DRIFTED, directory="silent", console="none"),
        reporting(result=CLEAN, directory="wrong", publish={"drift": "artifact"}),
    ]
    output = run(tasks, ANSIBLE_SHOW_CUSTOM_STATS="1").stdout

    stats = json.loads(output.partition("RUN:")[2].partition("\n")[0])
    assert stats == {"drift_hosts": {"clean": ["off"], "drifted": ["typo", "unset"], "error": []}}
    assert "[off] network shop (undeclared, not counted as drift)" in output
    assert "enable_dhcp" not in output
    assert "'publish' must map a variable's name to one of paths, summary" in output


def test_callback_without_a_directory_says_so(run):
    assert "PLUMBLINE_DRIFT_REPORT_DIR" in run([]).stderr


def test_action_writes_in_check_mode_and_the_callback_leaves_its_report(run, tmp_path):
    odd = node("network", "{{ 7 * 7 }}")
    result = {"graph": [odd], "changes": [change(odd, mtu=(1400, 1500))], "unmanaged": [node("volume", "scratch")]}
    (tmp_path / "result.json").write_text(json.dumps(result))
    tasks = [
        returning("Audit", "{{ lookup('file', 'result.json') | from_json }}", register="audit"),
        reporting(result="{{ audit }}", name="shop"),
        {"ansible.builtin.copy": {"content": "{{ report | to_json }}", "dest": "returned.json"}, "check_mode": False},
        {"ansible.builtin.fail": {"msg": "Drift"}},
    ]
    process = run(tasks, "-e", "audit_report_dir=out")
    assert process.returncode == 2
    assert "network {{ 7 * 7 }}: mtu: Found: 1400. Declared: 1500.\n" in process.stdout

    report = read(tmp_path / "out")
    assert (report["name"], report["status"], report["changes"]) == ("shop", "drifted", result["changes"])
    returned = json.loads((tmp_path / "returned.json").read_text())
    assert returned["paths"] == {suffix: f"{tmp_path}/out/drift.{suffix}" for suffix in ("json", "xml", "html")}
    counts = {"resources": 1, "changes": 1, "undeclared": 0, "unmanaged": 1, "unchecked": 0, "errors": 0}
    assert returned["summary"] == {"status": "drifted", "drifted": True, **counts}


def test_action_reports_errors_and_names_bad_input(run, tmp_path):
    tasks = [
        reporting(directory="begun"),
        returning("Audit", FAILED, register="audit", ignore_errors=True),
        reporting(result="{{ audit }}", directory="failed"),
        reporting(registered="audit", directory="by-name"),
        reporting(result=CLEAN, directory="misspelt"),
        {**reporting(registered="adit", directory="misspelt"), "ignore_errors": True},
        reporting(result=CLEAN, directory="wrong"),
        {**reporting(result={"stdout": ""}, directory="wrong"), "ignore_errors": True},
        reporting(result=CLEAN, directory="site.yml/out"),
    ]
    output = run(tasks).stdout

    assert read(tmp_path / "begun")["status"] == "error"
    assert read(tmp_path / "failed")["errors"][0]["message"] == FAILED["msg"]
    assert read(tmp_path / "by-name")["errors"] == read(tmp_path / "failed")["errors"]
    assert read(tmp_path / "misspelt")["status"] == "error"
    assert "'registered' must be the name that an earlier task" in output
    assert read(tmp_path / "wrong")["status"] == "error"
    assert "is not the registered result of a plumbline.cloud task" in output
    assert "Cannot write the drift report to site.yml/out" in output
