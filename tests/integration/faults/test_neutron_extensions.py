"""Clouds whose Neutron lacks an extension."""

import pytest

from tests.support.faults import answer, hide_extension
from tests.support.scenario import network

pytestmark = pytest.mark.exhaustive

SERVER = {"image": "cirros", "flavor": "m1.tiny"}
NO_ROUTERS = hide_extension("router", collections=("routers", "floatingips"))
NO_GROUPS = hide_extension("security-group", "security_groups", ("security-groups", "security-group-rules"))


def test_without_routers_and_groups_only_what_asks_for_one_is_refused(modules, proxy):
    proxy.add(NO_ROUTERS, service="neutron")
    proxy.add(NO_GROUPS, service="neutron")
    bare, server = modules.through(proxy), {**SERVER, "name": "a", "network": "a"}
    resources = [*network("a", "10.0.0.0/24"), {"server": server}, {"port": {"name": "a", "network": "a"}}]
    bare.run("topology", name="a", resources=resources)
    proxy.requests.clear()
    assert not bare.run("topology", name="a", resources=resources, prune=True)["changed"]
    assert len(bare.run("server_info")["servers"]) == 1
    assert bare.run("routers_info")["routers"] == bare.run("security_group_info")["security_groups"] == []
    assert not bare.run("router", name="a", state="absent")["changed"]
    for module, options, extension in [
        ("router", {"name": "a"}, "router"),
        ("floating_ip", {"server": "a"}, "router"),
        ("server", server | {"auto_ip": True}, "router"),
        ("server", server | {"name": "b", "floating_ip_pools": ["public"]}, "router"),
        ("server", server | {"name": "b", "floating_ips": ["192.0.2.9"]}, "router"),
        ("loadbalancer", {"name": "a", "vip_subnet": "a", "floating_ip": "public"}, "router"),
        ("security_group", {"name": "a"}, "security-group"),
        ("security_group_rule", {"security_group": "default"}, "security-group"),
        ("server", server | {"security_groups": ["default"]}, "security-group"),
        ("port", {"name": "a", "security_groups": ["default"]}, "security-group"),
    ]:
        assert f"needs Neutron's extension {extension}," in bare.refuses(module, **options)
    assert proxy.writes == []
    assert len(bare.run("topology", name="a", state="absent")["changes"]) == 4


@pytest.mark.guard
@pytest.mark.parametrize("extensions_answer", [True, False])
def test_a_404_that_no_missing_extension_explains_is_not_absence(flaky, proxy, extensions_answer):
    missing = answer(404, {"NeutronError": {"type": "HTTPNotFound", "message": "Not here."}})
    proxy.add(missing, path="/routers$" if extensions_answer else "/(routers|extensions)$")
    assert "404: Not here" in flaky.refuses("router", name="a", state="absent")


def test_a_cloud_with_routers_and_groups_is_not_asked_for_its_extensions(flaky, proxy, name):
    flaky.run_all({"router": {"name": name}}, {"security_group": {"name": name}}, {"floating_ip_info": {}})
    assert [request for request in proxy.requests if "/extensions" in request.path] == []


def test_a_load_balancer_that_the_user_may_not_see_still_holds_its_port(flaky, proxy, shared_modules, name):
    holder = "0b5a3f0e-52c1-4b0c-9a55-3f1f6f0c1d11"
    shared_modules.run_all(*network(name, "10.0.0.0/24"))
    shared_modules.run("port", name=name, network=name, device_id=f"lb-{holder}")
    proxy.add(answer(403, {"faultstring": "Policy does not allow this request"}), service="octavia")
    for module in ("port", "subnet"):
        assert f"by load balancer {holder}" in flaky.keeps(module, name=name)


def test_routes_change_without_the_atomic_calls(flaky, proxy, name):
    def routes(*hosts):
        wanted = [{"destination": f"192.0.2.{host}/32", "nexthop": "10.0.0.9"} for host in hosts]
        router = flaky.run("router", name=name, interfaces=[name], routes=wanted)["router"]
        return sorted(router["routes"], key=str) == wanted

    proxy.add(hide_extension("extraroute-atomic", collections=("add_extraroutes", "remove_extraroutes")))
    flaky.run_all(*network(name, "10.0.0.0/24"))
    assert [routes(1, 2), routes(2, 3), routes()] == [True] * 3


def test_values_that_ask_for_nothing_need_no_extension(flaky, proxy, name):
    for extension, attribute in [
        ("port-security", "port_security_enabled"),
        ("allowed-address-pairs", "allowed_address_pairs"),
        ("stateful-security-group", "stateful"),
        ("standard-attr-tag", "tags"),
    ]:
        proxy.add(hide_extension(extension, attribute), service="neutron")
    entries = [
        {"network": {"name": name, "port_security_enabled": True, "tags": []}},
        {"security_group": {"name": name, "stateful": True}},
        {"port": {"name": name, "network": name, "port_security_enabled": True, "allowed_address_pairs": []}},
    ]
    assert [result["changed"] for result in flaky.run_all(*entries, *entries)] == [True] * 3 + [False] * 3
    assert flaky.run("security_group_info", name=name, tags=["a"])["security_groups"] == []


def test_a_later_change_that_needs_a_missing_extension_is_refused(flaky, proxy, name):
    proxy.add(hide_extension("net-mtu-writable"), service="neutron")
    proxy.add(hide_extension("standard-attr-tag", "tags"), service="neutron")
    flaky.run("network", name=name)
    assert "net-mtu-writable" in flaky.is_blocked("network", name=name, mtu=1300)
    assert "standard-attr-tag" in flaky.is_blocked("network", name=name, tags=["a"])
