"""The collection as users get it: built or fetched from git, and installed outside the checkout."""

import re
import shutil
import subprocess
import tarfile

import pytest
import yaml

from tests.support.playbook import ROOT, Ansible
from tests.support.recording import ORDINARY, choosing
from tools import checkout

pytestmark = pytest.mark.exhaustive

FILES = {"CHANGELOG.md", "LICENSE", "README.md", "FILES.json", "MANIFEST.json", "requirements.txt"}
FOLDERS = {"changelogs", "docs", "examples", "meta", "playbooks", "plugins", "roles"}


def readme_playbook():
    blocks = re.findall(r"^```yaml\n(.*?)^```", (ROOT / "README.md").read_text(), re.DOTALL | re.MULTILINE)
    return next(block for block in blocks if isinstance(plays := yaml.safe_load(block), list) and "hosts" in plays[0])


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    builder = Ansible(tmp_path_factory.mktemp("build"))
    builder.run("collection", "build", ROOT, program="ansible-galaxy")
    (built,) = builder.directory.glob("*.tar.gz")
    return built


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """A repository of the checkout's files as they are now, committed or not."""
    repository = tmp_path_factory.mktemp("git") / "cloud"
    checkout.copy_to(repository)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "--all"], ["commit", "--message=Test"]):
        subprocess.run([*git, *command], cwd=repository, capture_output=True, check=True)
    return f"git+{repository.as_uri()}"


def test_the_tarball_holds_only_the_product(tarball):
    with tarfile.open(tarball) as archive:
        names = archive.getnames()
    assert {name.partition("/")[0] for name in names} == FILES | FOLDERS
    names = [name.replace("plugins/test", "plugins") for name in names]  # Jinja's tests are part of the product
    assert [name for name in names if re.search(r"(^|/)(\.|__pycache__|tests?(/|$))", name)] == []


@pytest.mark.parametrize("source", ["tarball", "git_url"])
def test_the_installed_collection_runs_the_readme(source, request, project, tmp_path):
    ansible = Ansible(tmp_path, only=project.cloud)
    installed = tmp_path / "collections"
    ansible.environment |= {"ANSIBLE_COLLECTIONS_PATH": str(installed), "ANSIBLE_COLLECTIONS_SCAN_SYS_PATH": "false"}
    ansible.run("collection", "install", request.getfixturevalue(source), program="ansible-galaxy")
    playbook = ansible.write("site.yml", readme_playbook())

    first = ansible.run(playbook)
    assert first.count("changed") == first.count("ok") > 0
    assert [server.status for server in project.sdk.compute.servers()] == ["ACTIVE"]

    again = ansible.run(playbook, "-vvv", environment=choosing(ORDINARY))
    assert again.count("changed") == 0
    assert f"Using module file {installed}/" in again.output


def test_ansible_builder_takes_the_definition_and_finds_the_sdk(tarball, tmp_path):
    ansible = Ansible(tmp_path)
    definition = ansible.write("examples/awx/ee.yml", (ROOT / "examples/awx/execution-environment.yml").read_text())
    (tmp_path / "dist").mkdir()
    shutil.copy(tarball, tmp_path / "dist")
    ansible.run("create", "--file", definition, "--output-filename", "Containerfile", program="ansible-builder")
    assert "ansible-galaxy collection install" in (tmp_path / "context/Containerfile").read_text()

    # The Containerfile's own steps, as no container engine runs here.
    build, installed = Ansible(tmp_path / "context/_build"), tmp_path / "installed"
    build.environment |= {"ANSIBLE_COLLECTIONS_PATH": str(installed), "ANSIBLE_COLLECTIONS_SCAN_SYS_PATH": "false"}
    build.run("collection", "install", "--offline", "-r", "requirements.yml", program="ansible-galaxy")
    build.run("introspect", installed, "--write-pip", "pip.txt", program="ansible-builder")
    found = [line.partition("#")[0].strip() for line in (build.directory / "pip.txt").read_text().splitlines()]
    assert found == (ROOT / "requirements.txt").read_text().split()
