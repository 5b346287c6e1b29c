"""Every OpenStack module's EXAMPLES, run for real as one story in one project."""

import importlib
import re

import pytest
import yaml
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.references import Ref
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

from tests.lab.layout import COMPUTES
from tests.support.back_ends import retired_compute_host, unmanaged_disk
from tests.support.certificates import Authority
from tests.support.network_agents import registered_agent
from tests.support.playbook import ROOT, Ansible

pytestmark = pytest.mark.slow

MODULES = sorted(file.stem for file in ROOT.glob("plugins/modules/*.py"))
# These would change the machine that runs the tests. `make test-ha` runs them on hosts of its own.
FOR_HOSTS = [file.stem for file in ROOT.glob("plugins/modules/*.py") if "run_on_host" in file.read_text()]
# These need the results of those.
FOR_HOSTS += ["nova_backup_fetch", "nova_backup_send", "nova_restore_plan", "nova_status_report"]
# The lab has no Prism Central.
IN_THE_STORY = [name for name in MODULES if not name.startswith("nutanix_") and name not in FOR_HOSTS]
VARIABLES = {
    "topology_resources": [{"network": {"name": "shop"}}],
    "billing_password": "correct horse",
    "kube_distro": "lab",
    "bmc_password": "battery staple",
    "node_driver": "fake-hardware",
    "ssd_hosts": list(COMPUTES[:2]),
}
OUTLIVE_A_PROJECT = (
    "compute_flavor",
    "lb_flavor",
    "lb_flavor_profile",
    "baremetal_deploy_template",
    "share",  # which keeps its type in use
    "share_type",
    "keypair",
    "host_aggregate",
    "volume_type",
    "catalog_service",
    "federation_idp",
    "federation_mapping",
    "application_credential",
    "identity_group",
    "identity_user",
    "identity_role",
    "project",
    "identity_domain",
)
NEEDS_WITHOUT_A_REFERENCE = {"machine_pool": ["server"], "cluster": ["machine_pool"], "cluster_claim": ["cluster_pool"]}


def examples(name):
    module = importlib.import_module(f"ansible_collections.plumbline.cloud.plugins.modules.{name}")
    return yaml.safe_load(module.EXAMPLES) or []


def referred_to(value_type):
    if isinstance(value_type, Ref):
        yield value_type.kind
    if hasattr(value_type, "item"):
        yield from referred_to(value_type.item)
    for field in getattr(value_type, "fields", ()):
        yield from referred_to(field.type)


def needed_by(name):
    """The kinds that this kind's examples refer to. Options that they leave out could make a cycle."""
    yield from NEEDS_WITHOUT_A_REFERENCE.get(name, ())
    given = {option for task in examples(name) for option in task.get(f"plumbline.cloud.{name}") or ()}
    for field in OPENSTACK.kinds[name].fields:
        if given & {field.name, *field.aliases}:
            yield from (kind for kind in referred_to(field.type) if kind in MODULES)


def story():
    """Each kind after those that it refers to, then the other modules, and queries last."""
    seen, order = set(), []

    def visit(name):
        if name not in seen:
            seen.add(name)
            for other in needed_by(name):
                visit(other)
            order.append(name)

    # A floating IP needs a router without naming one.
    for name in ("router", *sorted(set(MODULES) & set(OPENSTACK.kinds))):
        visit(name)
    others = sorted(set(IN_THE_STORY) - seen, key=lambda name: (name.endswith("_info"), name))
    return order + others


@pytest.mark.parametrize("name", MODULES)
def test_every_module_has_an_example(name):
    assert f"plumbline.cloud.{name}:" in yaml.safe_dump(examples(name))


@pytest.mark.exhaustive
@pytest.mark.usefixtures("barbican", "cinder_backup", "designate", "heat", "ironic", "magnum", "manila", "swift")
def test_the_examples_run(admin_modules, admin_sdk, tmp_path):
    tasks = [task for name in story() for task in examples(name)]
    ansible = Ansible(tmp_path, only=admin_modules.cloud)
    Authority().write(tmp_path)
    try:
        # Errors are counted afterwards, so that one run shows every faulty example.
        with registered_agent("network1"), retired_compute_host("retired") as host, unmanaged_disk("lun-17") as pool:
            variables = VARIABLES | {"retired_host": host, "storage_pool": pool, "tls_folder": str(tmp_path)}
            run = ansible.run(ansible.play(tasks, ignore_errors=True, vars=variables))
    finally:
        for kind in OUTLIVE_A_PROJECT:
            for name in {task[f"plumbline.cloud.{kind}"]["name"] for task in examples(kind)}:
                admin_modules.run(kind, name=name, state="absent")
        for task in examples("endpoint"):
            admin_sdk.identity.delete_region(task["plumbline.cloud.endpoint"]["region"])
    assert run.count("ignored") == 0, run.output
    assert run.count("ok") >= len(tasks)
    warnings = re.findall(r"\[WARNING\]:? *(.*)", run.output)
    # An admin is told of a namesake in another project, which a test beside this one may have.
    expected = re.compile(r"The export leaves out|There is a \w+ '[^']+' in ")
    assert [warning for warning in warnings if not expected.match(warning)] == []
