"""A task pays only for the services that it uses."""

import subprocess
import sys

LIST_IMPORTS = "import sys, ansible_collections.plumbline.cloud.plugins.modules.network; print(*sys.modules)"


def test_a_module_imports_no_other_service():
    """Identity is left out, as the `project` option refers to it."""
    imported = subprocess.run([sys.executable, "-c", LIST_IMPORTS], capture_output=True, text=True, check=True).stdout
    folders = {name.partition("._openstack.")[2].partition(".")[0] for name in imported.split()}
    assert "api" in folders
    assert not folders & {"compute", "dns", "image", "load_balancer", "object_store", "volume"}
