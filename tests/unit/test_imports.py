"""A task pays only for the services that it uses."""

import subprocess
import sys

LIST_KINDS = """
import ansible_collections.plumbline.cloud.plugins.modules.{module}
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.kind import Kind
kinds = [Kind]
for kind in kinds:
    kinds += kind.__subclasses__()
    print(kind.__module__)
"""


def imported_kinds(module):
    """Each as its folder and file, such as `network.port`."""
    program = LIST_KINDS.format(module=module)
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    return {name.partition("._openstack.")[2] for name in imported.split()}


def test_no_other_module_imports_a_kind_that_is_seldom_used():
    imported = imported_kinds("topology")  # which refers to all that a network, a port or a server does
    assert {"network.port", "compute.server.server", "volume.volume"} <= imported
    assert not imported & {"network.qos_policy", "network.subnet_pool", "network.trunk", "volume.volume_backup"}


def test_a_module_imports_no_kind_of_another_service():
    """Identity is left out, as the `project` option refers to it."""
    folders = {name.partition(".")[0] for name in imported_kinds("network")}
    assert "network" in folders
    assert not folders & {"compute", "dns", "image", "load_balancer", "object_store", "volume"}
