import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.declaration import declare
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

KINDS = OPENSTACK.kinds


@pytest.mark.parametrize("state", ["present", "absent"])
@pytest.mark.parametrize(("kind", "name"), [("network", ""), ("router", ""), ("image", ""), ("volume", " ")])
def test_an_empty_name_selects_nothing(kind, name, state):
    with pytest.raises(InvalidInput, match="name: must not be empty"):
        declare(KINDS[kind], {"name": name, "state": state})


def test_an_exported_resource_may_be_nameless():
    assert declare(KINDS["volume"], {"name": "", "twin_id": "1234"}).values["name"] == ""


@pytest.mark.parametrize("kind", ["network", "port"])
def test_a_dns_domain_is_in_lower_case_as_neutron_stores_it(kind):
    assert declare(KINDS[kind], {"name": "a", "dns_domain": "Example.ORG."}).values["dns_domain"] == "example.org."
