"""A task pays only for the services that it uses."""

import subprocess
import sys

LIST_KINDS = """
import ansible_collections.plumbline.cloud.plugins.modules.network
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.kind import Kind
kinds = [Kind]
for kind in kinds:
    kinds += kind.__subclasses__()
    print(kind.__module__)
"""


def test_a_module_imports_no_kind_of_another_service():
    """Identity is left out, as the `project` option refers to it."""
    imported = subprocess.run([sys.executable, "-c", LIST_KINDS], capture_output=True, text=True, check=True).stdout
    folders = {name.partition("._openstack.")[2].partition(".")[0] for name in imported.split()}
    assert "network" in folders
    assert not folders & {"compute", "dns", "image", "load_balancer", "object_store", "volume"}
