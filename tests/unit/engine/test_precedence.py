"""A resource that asks for a certain address is built before those that could be given it by chance."""

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.kind import Order
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

from tests.support.toy_cloud import KINDS, ToyCloud


def test_it_precedes_all_but_what_it_needs(monkeypatch):
    monkeypatch.setattr(type(KINDS["segment"]), "order", lambda kind, values: Order(precedes=("box", "net")))
    cloud = ToyCloud()
    others = [{"box": {"name": "box"}}, {"net": {"name": "other"}}, {"net": {"name": "own"}}]
    cloud.reconcile([*others, {"segment": {"name": "fixed", "net": "own"}}], concurrency=1)
    created = [name for verb, _kind, name in cloud.writes if verb == "create"]
    assert (created[:2], sorted(created[2:])) == (["own", "fixed"], ["box", "other"])


def test_a_port_with_a_given_address_precedes_what_gets_any():
    precedes = OPENSTACK.kinds["port"].order({"fixed_ips": [{"ip_address": "10.0.0.5"}]}).precedes
    assert {"port", "server", "router", "loadbalancer"} <= set(precedes) <= set(OPENSTACK.kinds)


@pytest.mark.parametrize("values", [{}, {"fixed_ips": []}, {"fixed_ips": [{"subnet_id": "a"}]}])
def test_any_other_port_holds_nothing_back(values):
    assert OPENSTACK.kinds["port"].order(values) == Order()
