"""A prefix length that has lost a digit must not open a resource to a quarter of the internet."""

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.network.port_values import ADDRESS_PAIRS
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.network.rules import RULE

from tests.support.modules import load_module

TASKS = {
    "address_group": lambda cidr: {"name": "a", "addresses": [cidr]},
    "security_group_rule": lambda cidr: {"security_group": "a", "remote_ip_prefix": cidr},
    "security_group": lambda cidr: {"name": "a", "security_group_rules": [{"remote_ip_prefix": cidr}]},
    "lb_listener": lambda cidr: {"name": "a", "allowed_cidrs": [cidr]},
    "port": lambda cidr: {"name": "a", "allowed_address_pairs": [{"ip_address": cidr}]},
    "router": lambda cidr: {"name": "a", "routes": [{"destination": cidr, "nexthop": "10.0.0.9"}]},
}


def refusal(module, cidr):
    return load_module(module).refusal(TASKS[module](cidr))


@pytest.mark.parametrize("module", TASKS)
def test_a_slip_is_refused_and_the_network_that_it_names_is_not(module):
    for slip, network in {"192.0.2.7/2": "192.0.0.0/2", "10.0.0.0/0": "0.0.0.0/0", "2001:db8::/6": "2000::/6"}.items():
        assert f"{slip} has host bits, and would stand for all of {network}." in refusal(module, slip)
        assert refusal(module, network) is None


def test_only_an_address_group_refuses_a_hosts_address_with_the_length_of_its_network():
    assert [module for module in TASKS if refusal(module, "192.0.2.7/24")] == ["address_group"]


def test_a_slip_that_the_cloud_holds_reads_as_its_network():
    rule = {"direction": "ingress", "ethertype": "IPv4", "remote_ip_prefix": "192.0.2.7/2"}
    assert RULE.load(rule)["remote_ip_prefix"] == "192.0.0.0/2"
    pairs = ADDRESS_PAIRS.load([{"ip_address": one} for one in ("192.0.2.7/2", "192.0.2.7/24", "192.0.2.7/32")])
    assert [one["ip_address"] for one in pairs] == ["192.0.0.0/2", "192.0.2.7/24", "192.0.2.7"]
