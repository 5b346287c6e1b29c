"""When a module runs in the controller's process, and when it must not."""

import getpass
import subprocess
import sys

import pytest

from tests.support import faults
from tests.support.playbook import Ansible
from tests.support.recording import IN_PROCESS, ORDINARY, record, task

pytestmark = pytest.mark.exhaustive

# Stands in for SSH: it runs commands here, under a name that is not "local".
REMOTE_CONNECTION = """
from ansible.plugins.connection import local

DOCUMENTATION = local.DOCUMENTATION


class Connection(local.Connection):
    transport = "remote"
"""
AFTER_IMPORT = """
import pathlib, threading
import ansible_collections.plumbline.cloud.plugins.action.network
print(threading.active_count(), sum(file.is_socket() for file in pathlib.Path("/proc/self/fd").iterdir()))
"""


def network(**keywords):
    return task("network", {"name": "one"}, **keywords)


@pytest.fixture(scope="module")
def played(shared_project, tmp_path_factory):
    ansible = Ansible(tmp_path_factory.mktemp("choice"), only=shared_project.cloud)
    ansible.write("connection_plugins/remote.py", REMOTE_CONNECTION)
    other_python = ansible.write("python", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    other_python.chmod(0o755)
    host = {"ansible_connection": "remote", "ansible_python_interpreter": str(other_python)}
    inventory = ansible.write("hosts.yml", {"all": {"hosts": {"far": host}}})
    here = {"delegate_to": "localhost"}
    tasks = {
        "remote": network(),
        "delegated": network(**here),
        "becoming": network(**here, become=True, become_method="su", become_user=getpass.getuser()),
        "background": network(**here, **{"async": 120, "poll": 1}),
        "other_python": network(vars={"ansible_connection": "local"}),
        "our_python": network(
            vars={"ansible_connection": "local", "ansible_python_interpreter": "{{ ansible_playbook_python }}"}
        ),
        "python_path": network(**here, environment={"PYTHONPATH": str(ansible.directory)}),
        "switched_off": network(**here, environment={"PLUMBLINE_IN_PROCESS": False}),
    }
    return record(ansible, tasks, "-i", inventory, hosts="far")


@pytest.mark.parametrize(
    ("name", "way"),
    [
        ("delegated", IN_PROCESS),
        ("our_python", IN_PROCESS),
        ("remote", f"{ORDINARY}: the connection is not local"),
        ("becoming", f"{ORDINARY}: the task uses become"),
        ("background", f"{ORDINARY}: the task is async"),
        ("other_python", f"{ORDINARY}: another Python interpreter is set"),
        ("python_path", f"{ORDINARY}: the task sets PYTHONPATH, which only a new process reads"),
        ("switched_off", f"{ORDINARY}: PLUMBLINE_IN_PROCESS is off"),
    ],
)
def test_the_way_is_logged_and_finds_the_same_network(played, name, way):
    assert played.way(name) == way
    assert played[name]["id"] == played["delegated"]["id"]


def test_both_ways_return_the_same_keys(played):
    assert set(played["switched_off"]) - {"invocation", "ansible_parsed"} == set(played["delegated"])


def test_a_host_that_is_left_to_discover_its_python_runs_in_process(shared_project, tmp_path):
    ansible = Ansible(tmp_path, only=shared_project.cloud)
    played = record(ansible, {"found": task("networks_info", {"name": "public"})}, "-i", "localhost,", "-c", "local")
    assert played.way("found") == IN_PROCESS
    assert len(played["found"]["networks"]) == 1


def test_a_controller_without_the_sdk(shared_project, tmp_path):
    ansible = Ansible(tmp_path, only=shared_project.cloud)
    hiding = ansible.write("hiding/openstack.py", "raise ImportError('No module named openstack')").parent
    tasks = {
        "nowhere": task("networks_info"),
        "in_the_module": task("networks_info", {"name": "public"}, environment={"PYTHONPATH": ""}),
    }
    played = record(ansible, tasks, environment={"PYTHONPATH": str(hiding)})
    assert f"Install openstacksdk for {sys.executable}" in played.failure("nowhere")
    assert played.way("in_the_module") == f"{ORDINARY}: the controller lacks the cloud's SDK"
    assert len(played["in_the_module"]["networks"]) == 1


def test_the_timeout_keyword_ends_a_task_in_process(shared_project, proxy, tmp_path):
    cloud = shared_project.cloud
    ansible = Ansible(tmp_path, only=cloud | {"auth": cloud["auth"] | {"auth_url": proxy.auth_url}})
    hung = proxy.add(faults.hang(), service="neutron")
    entries = [{"network": {"name": "a"}}, {"security_group": {"name": "a"}}]
    tasks = {
        "alone": network(timeout=2),
        "threaded": task("topology", {"name": "t", "resources": entries}, timeout=2),
    }
    played = record(ansible, tasks)
    assert hung.fired <= 3  # nothing stayed behind to try again
    assert all("timedout" in played.results[name] or "time frame" in played.failure(name) for name in tasks)


def test_nothing_unsafe_to_fork_is_started_on_import():
    probe = subprocess.run(
        [sys.executable, "-c", AFTER_IMPORT], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True
    )
    assert probe.stdout.split() == ["1", "0"]
