from unittest.mock import Mock

from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.facets import Delta
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.volume.base import metadata_field


def test_a_key_goes_before_it_returns_in_another_letter_case():
    cloud, current, wanted = Mock(), {"metadata": {"Tier": "a", "b": "1"}}, {"metadata": {"tier": "a", "b": "1"}}
    metadata_field("/volumes").facet.update(cloud, {"id": "v"} | current, Delta(wanted, current, wanted))
    assert [call.args[-1] for call in cloud.put.call_args_list] == [{"metadata": {"b": "1"}}, wanted]
