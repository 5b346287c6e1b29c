"""Follows the tutorial and the production guide: writes their files, runs their commands and expects their output."""

import re
import shlex

import pytest

from tests.lab.projects import temporary_project
from tests.support.balancing import Checks
from tests.support.modules import Modules
from tests.support.playbook import ROOT, Ansible

pytestmark = pytest.mark.slow


def write(ansible, block):
    ansible.write(block.split()[1], block)


def edit(ansible, block):
    header, changes = block.split("\n", 1)
    file = ansible.directory / header.split()[1]
    text = file.read_text()
    for old, new in re.findall(r"(?m)^-(.*\n)(?:\+(.*\n))?", changes):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    file.write_text(text)


def run(ansible, block):
    for step in re.split(r"(?m)^\$ ", block)[1:]:
        command, *shown = step.splitlines()
        done = ansible.attempt(*shlex.split(command, comments=True)[1:])
        assert bool(done.code) == command.endswith("# fails"), f"{command}\n{done.output}"
        for line in shown:
            pattern = ".*".join(map(re.escape, line.split("...")))
            assert re.search(f"(?m)^{pattern}$", done.output), f"{command}\n{line}\n{done.output}"


def follow(ansible, page):
    """The `sh` block installs the collection, which test_package.py covers."""
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text()):
        if language != "sh":
            {"yaml": write, "diff": edit, "console": run}[language](ansible, block)


@pytest.mark.exhaustive
def test_the_tutorial(project, tmp_path):
    follow(Ansible(tmp_path, mine=project.cloud), "tutorial.md")

    neutron, own = project.sdk.network, {"project_id": project.id}
    assert [
        *project.sdk.compute.servers(),
        *neutron.networks(**own),
        *neutron.routers(**own),
        *neutron.ips(**own),
    ] == []
    assert {group.name for group in neutron.security_groups(**own)} <= {"default"}


@pytest.mark.exhaustive
def test_the_guide(project, proxy, tmp_path):
    Checks(proxy)
    with temporary_project("test", quick_login=True) as staging, temporary_project("test", quick_login=True) as office:
        neutron = office.sdk.network
        lan = neutron.create_network(name="lan")
        neutron.create_subnet(name="lan", network_id=lan.id, cidr="192.168.0.0/24", ip_version=4)
        neutron.create_security_group(name="printers")
        projects = {"production": project, "staging": staging, "office": office}
        clouds = {name: Modules(one.cloud, tmp_path).through(proxy).cloud for name, one in projects.items()}
        follow(Ansible(tmp_path, **clouds), "production.md")
        assert "plumbline.owner=office" in neutron.get_network(lan.id).tags

    (orders,) = project.sdk.block_storage.volumes()
    assert (orders.size, orders.status, orders.metadata["plumbline.owner"]) == (3, "in-use", "data")
    assert "size: 2 -> 3" in (tmp_path / "plan.md").read_text()
