"""The tools under comparison: how each is installed, run, and checked to have done the job."""

import json
import re
import sys
from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

from tests.lab.install import conda_create, uv
from tests.lab.layout import HOME
from tests.lab.steps import once

from .estate import Entry
from .terraform_estate import as_terraform
from .workspace import BenchmarkError, Run, Workspace

OURS, PEER, TERRAFORM, FLOOR = CONTENDERS = ("plumbline.cloud", "openstack.cloud", "terraform", "bare-api")

_TOOLS = HOME / "benchmark"
PEER_COLLECTIONS = _TOOLS / "ansible"
_TERRAFORM_HOME = _TOOLS / "terraform"
_PEER_PACKAGE = "ansible==15.0.0"  # Holds openstack.cloud 2.6.0.
_TERRAFORM_PACKAGES = ("terraform=1.15.5", "terraform-provider-openstack=1.31.0")


def prepare(contender: str) -> str:
    """Install the contender if need be, and describe the versions that will run."""
    if contender == FLOOR:
        return f"{FLOOR}: concurrent calls from Python's standard library"
    if contender == TERRAFORM:
        install = partial(conda_create, _TERRAFORM_HOME, _TERRAFORM_PACKAGES)
        once(_TOOLS / "terraform.done", "installing Terraform", install, " ".join(_TERRAFORM_PACKAGES))
        records = (json.loads(path.read_text()) for path in sorted(_TERRAFORM_HOME.glob("conda-meta/terraform*.json")))
        return " with ".join(f"{record['name']} {record['version']}" for record in records)
    runtime = f"on ansible-core {version('ansible-core')} and openstacksdk {version('openstacksdk')}"
    if contender == OURS:
        return f"{OURS} from this checkout {runtime}"
    # Only the package's collections are used, so the Python and ansible-core that it asks for do not matter.
    install = partial(
        uv, "pip", "install", "--no-deps", "--python-version=3.13", "--target", PEER_COLLECTIONS, _PEER_PACKAGE
    )
    once(_TOOLS / "ansible.done", f"installing {PEER}", install, _PEER_PACKAGE)
    manifest = json.loads((PEER_COLLECTIONS / "ansible_collections/openstack/cloud/MANIFEST.json").read_text())
    return f"{PEER} {manifest['collection_info']['version']} {runtime}"


def playbook(space: Workspace, collection: str, tasks: Sequence[Entry], *flags: str, changes: bool) -> Run:
    """Run one task an entry. `changes` says whether the run must report a change or must report none."""
    play = {
        "hosts": "localhost",
        "gather_facts": False,
        "tasks": [{f"{collection}.{module}": options} for module, options in tasks],
    }
    run = _ansible(space, collection, "ansible-playbook", space.write("playbook.yml", [play]), *flags)
    recap = re.findall(r"^localhost +: ok=(\d+) +changed=(\d+)", run.output, re.MULTILINE)
    if not recap or int(recap[-1][0]) != len(tasks) or bool(int(recap[-1][1])) != changes:
        wanted = f"{len(tasks)} tasks to run with {'a' if changes else 'no'} change"
        changed = re.findall(r"^TASK \[(.*)\].*\nchanged:", run.output, re.MULTILINE)
        raise BenchmarkError(f"{collection}: expected {wanted}; changed: {changed}\n{run.output[-300:]}")
    return run


def inventory(space: Workspace, collection: str, hosts: int) -> Run:
    source = space.write("openstack.yml", {"plugin": f"{collection}.openstack"})
    run = _ansible(space, collection, "ansible-inventory", "--inventory", source, "--list")
    found = len(json.loads(run.output)["_meta"]["hostvars"])
    if found != hosts:
        raise BenchmarkError(f"{collection}: the inventory has {found} hosts, not {hosts}")
    return run


def terraform_apply(space: Workspace, entries: Sequence[Entry]) -> Run:
    space.write("main.tf.json", as_terraform(entries))
    _terraform(space, "init", f"-plugin-dir={_TERRAFORM_HOME / 'plugins'}")
    return _terraform(space, "apply", "-auto-approve")


def terraform_plan(space: Workspace) -> Run:
    """Fails unless the plan is empty."""
    return _terraform(space, "plan", "-detailed-exitcode")


def bare_calls(space: Workspace, job: str, entries: Sequence[Entry] = ()) -> Run:
    """`job` is "audit" or "create"."""
    script = Path(__file__).with_name("floor.py")
    return space.measure([sys.executable, "-I", script, job, space.write("entries.json", entries)], {})


def ansible_variables(folder: Path, collection: str = OURS) -> dict[str, str]:
    defaults = folder / "ansible.cfg"
    defaults.touch()
    return {
        "ANSIBLE_CONFIG": str(defaults),
        # This checkout is found through site-packages; the path only keeps the user's own collections out.
        "ANSIBLE_COLLECTIONS_PATH": str(PEER_COLLECTIONS if collection == PEER else folder),
    }


def _ansible(space: Workspace, collection: str, program: str, *arguments: str | Path) -> Run:
    variables = ansible_variables(space.folder, collection)
    variables["ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED"] = str(program == "ansible-inventory")
    return space.measure([Path(sys.executable).with_name(program), *arguments], variables)


def _terraform(space: Workspace, *arguments: str) -> Run:
    command = [str(_TERRAFORM_HOME / "bin/terraform"), *arguments, "-input=false", "-no-color"]
    return space.measure(command, {"CHECKPOINT_DISABLE": "1"})  # Otherwise it asks its maker for updates.
