"""What the last release left in a cloud and on disk is still understood by this checkout."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.benchmark.estate import estate
from tests.support.playbook import ROOT, Ansible

pytestmark = pytest.mark.slow

RELEASE = "7689bf5"

MACHINE = {"image": "cirros", "flavor": "m1.tiny"}
# With these, the stack has every kind that the release marks.
BESIDE_THE_ESTATE = [
    {"port": {"name": "spare", "network": "app1"}},
    {"floating_ip": {"name": "spare", "port": "spare", "network": "public"}},
    {"volume": {"name": "archive", "size": 1}},
    {"volume_snapshot": {"name": "nightly", "volume": "archive"}},
    {"image": {"name": "appliance", "filename": __file__, "disk_format": "raw"}},
    {"lb_l7policy": {"name": "deny", "listener": "app1-web", "action": "REJECT"}},
    {"lb_l7rule": {"l7policy": "deny", "type": "PATH", "compare_type": "STARTS_WITH", "value": "/admin"}},
    {"machine_pool": {"name": "workers", "replicas": 1, "template": MACHINE | {"network": "app1"}}},
]
# The api tier, and all servers of a tier but the first, store nothing that the others do not and only cost time.
REPEATS = re.compile(r"-api|-(web|db|data)[1-9]")
STACK = [{kind: options} for kind, options in estate() if not REPEATS.search(str(options))] + BESIDE_THE_ESTATE
CLUSTER_POOL = {
    "name": "ci",
    "size": 2,
    "running_count": 2,
    "template": [{"machine_pool": {"name": "nodes", "replicas": 1, "template": MACHINE | {"nics": []}}}],
}
CLAIM = {"name": "job", "pool": "ci"}

# A filter runs in Ansible's own process, and so can tell which files of the collection that has imported.
LOADED_FILES = """
import sys

class FilterModule:
    def filters(self):
        def loaded_files(package):
            return [getattr(one, "__file__", "") for name, one in sys.modules.items() if name.startswith(package)]

        return {"loaded_files": loaded_files}
"""


def unpack_release(collections):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        pytest.fail(
            f"This test needs commit {RELEASE}. Run `git fetch --unshallow`. Git said: {archive.stderr.decode()}"
        )
    release = collections / "ansible_collections/plumbline/cloud"
    release.mkdir(parents=True)
    subprocess.run(["tar", "--extract", "--directory", release], input=archive.stdout, check=True)
    return release


def playbook(name, **variables):
    return {"import_playbook": f"plumbline.cloud.{name}", "vars": variables}


def play(*tasks):
    return {"hosts": "all", "gather_facts": False, "tasks": list(tasks)}


def saving(expression, file):
    copy = {"content": f"{{{{ {expression} | to_json }}}}", "dest": f"{{{{ playbook_dir }}}}/{file}"}
    return {"ansible.builtin.copy": copy}


def read(ansible, file):
    return json.loads((ansible.directory / file).read_text())


def run(ansible, collection, *plays, **environment):
    """Run the plays in one process, which saves seconds, and prove that all its code came from `collection`."""
    proof = play(saving("'ansible_collections.plumbline.cloud.plugins.' | loaded_files", "loaded.json"))
    site = ansible.write("site.yml", [*plays, proof])
    ansible.run(site, *ansible.hosts(1), "-e", "topology_hosts=all topology_timeout=900", environment=environment)
    loaded = [Path(file).resolve() for file in read(ansible, "loaded.json") if file and file.endswith(".py")]
    assert any("_engine" in file.parts for file in loaded)
    assert [file for file in loaded if not file.is_relative_to(collection.resolve())] == []


def resource_ids(project):
    """All that the project holds, read without the collection."""
    sdk, own = project.sdk, {"project_id": project.id}
    neutron, octavia = sdk.network, sdk.load_balancer
    pools, policies = list(octavia.pools()), list(octavia.l7_policies())
    found = {
        "network": neutron.networks(**own),
        "subnet": neutron.subnets(**own),
        "router": neutron.routers(**own),
        "port": neutron.ports(**own),
        "floating_ip": neutron.ips(**own),
        "security_group": (group for group in neutron.security_groups(**own) if group.name != "default"),
        "server": sdk.compute.servers(),
        "server_group": sdk.compute.server_groups(),
        "keypair": sdk.compute.keypairs(),
        "volume": sdk.block_storage.volumes(),
        "volume_snapshot": sdk.block_storage.snapshots(),
        "image": sdk.image.images(owner=project.id),
        "loadbalancer": octavia.load_balancers(),
        "lb_listener": octavia.listeners(),
        "lb_pool": pools,
        "lb_member": (member for pool in pools for member in octavia.members(pool)),
        "lb_health_monitor": octavia.health_monitors(),
        "lb_l7policy": policies,
        "lb_l7rule": (rule for policy in policies for rule in octavia.l7_rules(policy)),
    }
    return {kind: sorted(one.id for one in resources) for kind, resources in found.items()}


def test_the_checkout_takes_over_what_the_release_built(project, modules, tmp_path):
    release = unpack_release(tmp_path / "collections")
    ansible = Ansible(tmp_path / "work", only=project.cloud)
    ansible.write("filter_plugins/loaded_files.py", LOADED_FILES)
    ansible.write("stack.yml", {"topology_name": "shop", "topology_resources": STACK})
    ansible.write("drifted.yml", {"topology_name": "shop", "topology_resources": [{"network": {"name": "missing"}}]})
    ledger = play(
        {"plumbline.cloud.cluster_pool": CLUSTER_POOL | {"timeout": 900}},
        {"plumbline.cloud.cluster_claim": CLAIM | {"timeout": 900}, "register": "claim"},
        saving("claim.cluster_claim", "claim.json"),
    )
    run(
        ansible,
        release,
        playbook("deploy", topology_file="stack.yml"),
        playbook("export", export_file="export.yml"),
        playbook("audit", topology_file="drifted.yml", audit_report_dir="old", audit_fail_on_drift=False),
        ledger,
        ANSIBLE_COLLECTIONS_PATH=str(tmp_path / "collections"),
    )
    built = resource_ids(project)
    assert all(built.values()), built

    run(
        ansible,
        ROOT,
        playbook("audit", topology_file="stack.yml", audit_report_dir="stack", audit_report_unmanaged=False),
        playbook("audit", topology_file="export.yml", audit_report_dir="export", audit_report_unmanaged=False),
        playbook("merge_audits", audit_slices="old", audit_report_dir="merged", audit_fail_on_drift=False),
        playbook("deploy", topology_file="stack.yml", topology_prune=True, topology_allow_replace=True),
        play(saving("topology_result.changes", "changes.json")),
    )
    assert [read(ansible, f"{report}/drift.json")["status"] for report in ("stack", "export")] == ["clean", "clean"]
    old, merged = read(ansible, "old/drift.json"), read(ansible, "merged/drift.json")
    assert (merged["status"], merged["errors"]) == ("drifted", [])
    for findings in ("changes", "unmanaged"):
        before, after = (sorted((one["kind"], one["name"]) for one in report[findings]) for report in (old, merged))
        assert before == after != []
    # The deploy may add marks that the release did not know.
    assert {change["action"] for change in read(ansible, "changes.json")} <= {"update"}

    claimed = read(ansible, "claim.json")
    assert modules.run("cluster_claim", **CLAIM)["cluster_claim"]["cluster"] == claimed["cluster"]
    (claim,) = modules.run("cluster_claim_info", pool="ci")["cluster_claims"]
    assert (claim["name"], claim["cluster"]) == ("job", claimed["cluster"])
    (pool,) = modules.run("cluster_pool_info", name="ci")["cluster_pools"]
    assert len(pool["clusters"]) == 2
    modules.run("cluster_pool", **CLUSTER_POOL | {"size": 1, "running_count": 1}, allow_replace=True)
    assert resource_ids(project) == built

    modules.run("cluster_claim", **CLAIM, state="absent")
    modules.run("cluster_pool", name="ci", state="absent")
    run(ansible, ROOT, playbook("destroy", topology_file="stack.yml"))
    assert {kind: ids for kind, ids in resource_ids(project).items() if ids} == {}
