"""The demo on the oldest and the newest ansible-core and openstacksdk that the collection declares."""

import json
import os
import subprocess

import pytest
import yaml

from tests.lab.projects import temporary_project
from tests.support.playbook import BIN, ROOT, Ansible
from tests.support.recording import ORDINARY, choosing

CORE = "ansible-core" + yaml.safe_load((ROOT / "meta/runtime.yml").read_text())["requires_ansible"]
SHOP = ("-e", f"@{ROOT}/examples/shop.yml")
FLEET = ("-i", "one,two,", "-e", "topology_hosts=all")


@pytest.mark.parametrize(
    ("python", "resolution"),
    [
        pytest.param(os.environ.get("OLDEST_PYTHON", "3.10"), "lowest-direct", id="oldest"),
        pytest.param(os.environ.get("NEWEST_PYTHON", "3.13"), "highest", id="newest"),
    ],
)
def test_the_demo(python, resolution, tmp_path):
    venv = tmp_path / "venv"
    subprocess.run([BIN / "uv", "venv", "--quiet", "--python", python, venv], check=True)
    install = ["pip", "install", "--quiet", "--compile-bytecode", "--python", venv, "--resolution", resolution]
    subprocess.run([BIN / "uv", *install, CORE, "--requirements", ROOT / "requirements.txt"], check=True)
    subprocess.run([BIN / "uv", "pip", "tree", "--depth", "0", "--python", venv], check=True)

    # The quick conversion of results reaches into the SDK, so it is compared with each release's own.
    subprocess.run([BIN / "uv", "pip", "install", "--quiet", "--python", venv, "pytest", "hypothesis"], check=True)
    linked = tmp_path / "linked/ansible_collections/plumbline/cloud"
    linked.parent.mkdir(parents=True)
    linked.symlink_to(ROOT)
    pytest_there = [venv / "bin/pytest", "--quiet", "--noconftest", "-c", os.devnull, "-p", "no:cacheprovider"]
    subprocess.run(
        [*pytest_there, ROOT / "tests/unit/openstack/test_sdk_words.py"],
        env=os.environ | {"PYTHONPATH": str(tmp_path / "linked")},
        cwd=tmp_path,
        check=True,
    )

    with temporary_project("versions") as project:
        ansible = Ansible(tmp_path / "work", only=project.cloud)
        ansible.environment["ANSIBLE_COLLECTIONS_PATH"] = str(tmp_path / "collections")
        ansible.run("collection", "build", ROOT, program="ansible-galaxy")
        ansible.run("collection", "install", *ansible.directory.glob("*.tar.gz"), program=venv / "bin/ansible-galaxy")

        def play(*arguments, **settings):
            run = ansible.run(*arguments, program=venv / "bin/ansible-playbook", **settings)
            assert "WARNING]" not in run.output.replace("WARNING]: The export leaves out", "")
            return run

        def drift(directory="drift-report"):
            report = json.loads((ansible.directory / directory / "drift.json").read_text())
            return sorted(change["kind"] for change in report["changes"]), len(report["unmanaged"]), report["errors"]

        meddled = ["lb_member", "security_group", "server"]
        lenient = ("-e", "audit_fail_on_drift=false")
        assert play("plumbline.cloud.deploy", *SHOP).count("changed") == 1
        assert play("plumbline.cloud.deploy", *SHOP, environment=choosing(ORDINARY)).count("changed") == 0
        play(ROOT / "examples/meddle.yml")

        callback = {"ANSIBLE_CALLBACKS_ENABLED": "plumbline.cloud.drift", "PLUMBLINE_DRIFT_REPORT_DIR": "check"}
        assert (
            '"release": "41"' in play("plumbline.cloud.deploy", *SHOP, "--check", "--diff", environment=callback).output
        )
        assert drift("check") == (meddled, 0, [])
        play("plumbline.cloud.audit", *SHOP, *lenient)
        assert drift() == (meddled, 1, [])

        play("plumbline.cloud.audit", *FLEET, *lenient, "-e", f"topology_file={ROOT}/examples/shop.yml")
        play("plumbline.cloud.merge_audits", *FLEET, *lenient, "-e", "audit_slices=drift-report audit_report_dir=all")
        assert drift("all") == (sorted(meddled * 2), 2, [])

        play("plumbline.cloud.deploy", *SHOP)
        play("plumbline.cloud.export", "-e", "export_file=exported.yml")
        play("plumbline.cloud.audit", "-e", "@exported.yml")
        assert drift() == ([], 0, [])
        play("plumbline.cloud.destroy", *SHOP)
        assert list(project.sdk.network.networks(project_id=project.id)) == []
