"""Runs the playbook that verifies an OpenStack cloud."""

import json

from tests.support.playbook import Ansible

WRITE = "verify_write=true verify_image=cirros verify_flavor=m1.tiny"


def verify(modules, *variables):
    """The run and its report. The cloud is in a clouds.yaml of the working directory, beside a decoy."""
    ansible = Ansible(modules.directory)
    del ansible.environment["OS_CLIENT_CONFIG_FILE"]
    ansible.write("clouds.yaml", {"clouds": {"mine": modules.cloud, "other": {"auth_type": "none"}}})
    run = ansible.attempt("plumbline.cloud.verify", "-ecloud=mine", *(f"-e{one}" for one in variables))
    file = ansible.directory / "verify-report/verify.json"
    assert file.exists(), run.output
    return run, json.loads(file.read_text())


def refused(findings):
    return {one["name"]: one["detail"] for one in findings if one["state"] == "refused"}


def leftovers(project):
    sdk, own = project.sdk, {"project_id": project.id}
    held = (
        *sdk.compute.servers(),
        *sdk.block_storage.volumes(),
        *sdk.network.networks(**own),
        *sdk.network.ports(**own),
        *sdk.network.security_groups(**own),
    )
    return sorted(one.name for one in held if one.name != "default")
