import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.generic import attributes


@pytest.mark.parametrize(
    ("name", "wanted", "current", "agree"),
    [
        ("mtu", "1500", 1500, True),
        ("is_shared", "False", False, True),
        ("is_shared", False, None, False),
        ("port_id", None, "one", False),
        ("description", None, "", True),
        ("metadata", {"a": "1"}, {"a": "1", "b": "2"}, False),
        ("metadata", {}, {"plumbline.owner": "shop"}, True),
        ("tags", ["b", "a"], ["a", "plumbline.owner=shop", "b"], True),
        ("description", "Shop", "Shop [plumbline owner=shop]", True),
        ("dns_nameservers", ["b", "a"], ["a", "b"], False),
        (
            "fixed_ips",
            [{"subnet_id": "s"}, {"subnet_id": "s", "ip": 1}],
            [{"subnet_id": "s", "ip": n} for n in (1, 2)],
            True,
        ),
        ("fixed_ips", [{"ip": 1}], [{"ip": 1}, {"ip": 2}], False),
        ("external_gateway_info", {"network_id": "n"}, {"network_id": "n", "enable_snat": True}, True),
        ("external_gateway_info", {}, {"network_id": "n"}, False),
    ],
)
def test_comparison(name, wanted, current, agree):
    assert attributes.ATTRIBUTES.matches({name: wanted}, attributes.ATTRIBUTES.load({name: current})) is agree


def test_a_write_keeps_the_marks():
    assert attributes.keeping_marks("tags", [], ["a", "plumbline.owner=shop"]) == ["plumbline.owner=shop"]
    assert attributes.keeping_marks("description", "New", "Old [plumbline owner=shop]") == "New [plumbline owner=shop]"
    assert attributes.keeping_marks("metadata", None, {"a": "1", "plumbline.protect": "true"}) == {
        "plumbline.protect": "true"
    }


def test_secrets_are_masked_at_any_depth():
    node = {"driver_info": {"ipmi_password": "one", "ipmi_username": "root"}, "secret_type": "opaque", "key_name": "k"}
    assert attributes.masked(node) == node | {"driver_info": {"ipmi_password": "(secret)", "ipmi_username": "root"}}
    assert list(attributes.secrets_in([node])) == ["one"]
