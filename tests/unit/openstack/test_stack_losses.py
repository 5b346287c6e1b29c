"""What a Heat stack's deletion is checked against."""

from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.orchestration import losses
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

WITHOUT_A_HEAT_TYPE = {"address_group", "baremetal_node", "machine_pool", "object", "volume_backup", "volume_snapshot"}


def test_a_stack_looks_at_every_kind_that_can_be_protected():
    """A nested stack is looked at part by part."""
    protectable = {name for name, kind in OPENSTACK.kinds.items() if kind.can_be_protected}
    assert protectable - set(losses._KINDS.values()) == WITHOUT_A_HEAT_TYPE | {"stack"}
