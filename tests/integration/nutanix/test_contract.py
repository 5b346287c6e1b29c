"""Holds the modules and the stand-in to Nutanix's official SDKs, which live in an environment of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.lab.install import uv
from tests.support.playbook import ROOT
from tests.support.prism.api import VMS
from tests.support.prism.estate import GIB, VM
from tests.support.prism.modules import DOMAIN, EVERY_OPTION, TEMPLATE
from tests.support.prism.server import API_KEY

pytestmark = pytest.mark.exhaustive

SDK_WITH_PROJECTS = "ntnx-vmm-py-client==4.1.1"
# The type of each request body, by the last word of its path.
BODIES = {
    "vms": VM,
    "categories": "prism.v4.config.Category",
    "associate-categories": "vmm.v4.ahv.config.AssociateVmCategoriesParams",
    "detach-vm": "volumes.v4.config.VmAttachment",
    "disassociate-categories": "vmm.v4.ahv.config.DisassociateVmCategoriesParams",
}


@pytest.fixture(scope="module")
def sdk(tmp_path_factory):
    """Runs a script of sdk/ with the SDKs of an API version, and returns the JSON that it prints."""
    home = tmp_path_factory.mktemp("sdk")
    python = home / "v4.0/bin/python"
    uv("venv", "--no-project", "--python", sys.executable, home / "v4.0")
    uv("pip", "install", "--python", python, "--requirements", ROOT / "requirements/nutanix-sdk.txt")
    uv("pip", "install", "--python", python, "--no-deps", "--target", home / "v4.1", SDK_WITH_PROJECTS)

    # Compiling the SDKs' thousands of models takes most of the time, so the scripts must keep the result.
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

    def run(script, given=None, version="v4.0", **variables):
        done = subprocess.run(
            [python, Path(__file__).with_name("sdk") / script],
            input=json.dumps(given),
            env=inherited | variables | {"PYTHONPATH": str(home / version)},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def described(call):
    """The call with each object that was sent or answered, and its type."""
    data = (call.reply.body or {}).get("data") or []
    objects = [(one["$objectType"], one) for one in (data if isinstance(data, list) else [data]) if "error" not in one]
    if "$filter" not in call.query:
        del objects[5:]  # the rest are alike
    if call.body:
        objects.append((BODIES.get(call.path.rpartition("/")[2], "vmm.v4.content.Image"), call.body))
    return {"method": call.method, "path": call.path, "filter": call.query.get("$filter", ""), "objects": objects}


def test_requests_and_answers_fit_the_models(sdk, nutanix, prism):
    without_project = {name: value for name, value in EVERY_OPTION.items() if name != "project"}
    shared = prism.add_category("kubernetes-io-cluster-x1", "shared")
    prism.add_image("shared", [shared])
    prism.add_image("owned", [prism.add_category("kubernetes-io-cluster-x1", "owned")])
    for name, template in {"project": EVERY_OPTION, "most": without_project, "least": TEMPLATE}.items():
        nutanix.run(
            "nutanix_machine_pool", name=name, cluster="c", replicas=1, template=template, failure_domains=[DOMAIN]
        )
    nutanix.run("nutanix_machine_pool", name="least", cluster="c", template=TEMPLATE, labels={"tier": "worker"})
    prism.attach_volume_group(prism.vms.named("c-least-0"))
    for number in range(300):
        prism.add_vm(f"other-{number}")
    nutanix.run("nutanix_cluster", name="c", state="hibernated")
    nutanix.run("nutanix_cluster", name="c", state="absent", infra_id="x1")
    for state in ("present", "absent"):
        nutanix.run("cluster_record", ledger="claims", name="one", note="line\n" * 40, state=state)

    for version in ("v4.0", "v4.1"):
        calls = [described(call) for call in prism.calls if f"/{version}/" in call.path]
        assert calls
        assert sdk("check_models.py", calls, version) == []


def test_the_check_of_models_finds_departures(sdk, nutanix, prism):
    nutanix.run("machine", name="one", **TEMPLATE, **DOMAIN)
    (call,) = prism.sent("POST", VMS)
    call.body |= {"numSocket": 1, "name": "n" * 81, "machineType": "q35", "bootConfig": {}, "numNumaNodes": "1"}
    wrong_filter = described(prism.sent("GET", VMS)[0]) | {"filter": "colour eq 'x'"}
    assert len(sdk("check_models.py", [described(call), wrong_filter, wrong_filter | {"method": "PUT"}])) == 7


def test_the_sdks_can_drive_the_stand_in(sdk, nutanix, prism):
    nutanix.run("machine", name="ours", **EVERY_OPTION, **DOMAIN)
    assert sdk("drive.py", **prism.environment, NUTANIX_API_KEY=API_KEY) == {
        "gpu": "GRID T4-2Q",
        "containers": 3,
        "last subnets": [["overlay"], 4],
        "ours": ["ours", "UefiBoot", 40 * GIB],
        "duplicate": 400,
        "power on": ["SUCCEEDED", "ON"],
        "stale": "VM_ETAG_MISMATCH",
        "delete": "SUCCEEDED",
        "gone": 404,
        "image": ["SUCCEEDED", "SUCCEEDED"],
    }
    assert "Team:sdk" not in prism.category_names()
