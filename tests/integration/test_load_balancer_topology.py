"""Load balancers as entries of a topology."""

from collections import Counter

import pytest

from tests.support.octavia import balancer, endpoint, writes_to_octavia
from tests.support.scenario import network

pytestmark = [pytest.mark.slow, pytest.mark.exhaustive]

ROUTED = [*network("a", "10.0.0.0/24"), {"router": {"name": "a", "network": "public", "interfaces": ["a"]}}]
API_PATH = {"type": "PATH", "compare_type": "STARTS_WITH", "value": "/api"}


def member(name, pool):
    return {"lb_member": {"name": name, "pool": pool, **endpoint()}}


def calls(proxy):
    """The writes to Octavia since the last look, as methods and the last word of each path that is no id."""
    found = [
        (one.method, [word for word in one.path.split("/") if "-" not in word][-1]) for one in writes_to_octavia(proxy)
    ]
    proxy.requests.clear()
    return Counter(found)


def test_life_of_a_tree(modules, proxy, project):
    modules = modules.through(proxy)
    root = {"name": "lb", "vip_subnet": "a", "floating_ip": "public"}
    children = [
        {"lb_l7rule": {"l7policy": "second", **API_PATH}},
        {"lb_l7policy": {"name": "third", "listener": "http", "action": "REJECT", "position": 3}},
        {"lb_l7policy": {"name": "second", "listener": "http", "redirect_pool": "api", "position": 2}},
        {"lb_l7policy": {"name": "first", "listener": "http", "action": "REJECT", "position": 1, "rules": [API_PATH]}},
        member("web1", "web"),
        {"lb_health_monitor": {"name": "web", "pool": "web", "delay": 5, "resp_timeout": 3, "max_retries": 2}},
        {"lb_pool": {"name": "web", "listener": "http"}},
        {"lb_listener": {"name": "http", "load_balancer": "lb", "protocol_port": 80, "default_pool": "web"}},
        {"lb_listener": {"name": "api", "load_balancer": "lb", "protocol_port": 81, "default_pool": "api"}},
        {"lb_pool": {"name": "api", "load_balancer": "lb", "members": [endpoint()]}},
    ]

    def stack(**options):
        return {"name": "shop", "resources": [*children, {"loadbalancer": root}, *ROUTED], **options}

    assert len(modules.check("topology", **stack())["changes"]) == len(stack()["resources"])
    modules.run("topology", **stack())
    assert calls(proxy) == {
        ("POST", "loadbalancers"): 1,
        ("POST", "l7policies"): 3,
        ("POST", "rules"): 2,
        ("PUT", "members"): 1,
    }

    assert modules.check("topology", **stack())["changes"] == []
    reads = Counter(one.path for one in proxy.requests if one.service == "octavia")
    assert (len(reads), set(reads.values())) == (5 + 2 + 2, {1})  # five lists, two pools, two policies with rules
    assert modules.check("topology", **stack(report_unmanaged=True))["unmanaged"] == []

    (tree,) = modules.run("loadbalancer_info", tree=True)["load_balancers"]
    policies = next(listener["l7_policies"] for listener in tree["listeners"] if listener["name"] == "http")
    assert [(one["name"], len(one["rules"])) for one in policies] == [("first", 1), ("second", 1), ("third", 0)]
    assert {pool["name"]: bool(pool["health_monitor"]) for pool in tree["pools"]} == {"web": True, "api": False}

    children[4:5] = [member("web2", "web"), member("web3", "web")]
    modules.run("topology", **stack(prune=True))
    assert calls(proxy) == {("PUT", "members"): 1, ("DELETE", "members"): 1}

    (address,) = project.sdk.network.ips()
    root["vip_address"] = "10.0.0.254" if tree["vip_address"] != "10.0.0.254" else "10.0.0.253"
    modules.run("topology", **stack(allow_replace=True))
    assert [(one.id, one.fixed_ip_address) for one in project.sdk.network.ips()] == [(address.id, root["vip_address"])]
    assert modules.check("topology", **stack())["changes"] == []

    exported = {"name": "shop", "resources": modules.run("topology_info")["resources"]}
    assert modules.check("topology", **exported)["changes"] == []

    calls(proxy)
    modules.run("topology", name="shop", state="absent")
    assert calls(proxy) == {("DELETE", "loadbalancers"): 1}
    assert list(project.sdk.network.ips()) == []

    modules.run("topology", **exported)
    assert modules.check("topology", **stack())["changes"] == []


def test_members_by_server_and_a_listener_that_is_replaced(modules):
    listener, pool = (next(iter(entry.values())) for entry in balancer("lb")[1:])
    entries = [
        *ROUTED,
        *network("b", "10.0.1.0/24"),
        {"server": {"name": "web1", "image": "cirros", "flavor": "m1.tiny", "nics": ["a", "b"]}},
        {"loadbalancer": {"name": "lb", "vip_network": "a"}},
        {"lb_listener": listener},
        {"lb_pool": pool},
        *({"lb_member": {"name": n, "pool": "web", "server": "web1", "network": n, "protocol_port": 80}} for n in "ab"),
    ]
    made = modules.run("topology", name="shop", resources=entries)["resources"]
    assert [made["lb_member"][name]["address"].rpartition(".")[0] for name in "ab"] == ["10.0.0", "10.0.1"]
    assert "Give `network`" in modules.refuses("lb_member", name="c", pool="web", server="web1", protocol_port=81)

    listener["protocol_port"] = 8080
    changes = modules.run("topology", name="shop", resources=entries, allow_replace=True)["changes"]
    assert {change["kind"]: change["action"] for change in changes} == {"lb_listener": "replace", "lb_pool": "update"}
    assert modules.check("topology", name="shop", resources=entries)["changes"] == []

    assert modules.check("loadbalancer", name="lb", assign_floating_ip=True)["floating_ip"]
    address = modules.run("loadbalancer", name="lb", assign_floating_ip=True)["floating_ip"]
    assert modules.run("loadbalancer", name="lb")["floating_ip"]["id"] == address["id"]
    assert modules.run("loadbalancer", name="lb", auto_public_ip=False, delete_public_ip=False)["floating_ip"] is None
    again = modules.run("loadbalancer", name="lb", floating_ip_address=address["floating_ip_address"])
    assert again["floating_ip"]["id"] == address["id"]

    modules.run("topology", name="shop", resources=entries, state="absent")
    assert modules.run("loadbalancer_info")["load_balancers"] == []


def test_a_policy_keeps_its_position_while_others_move_past_it(modules):
    def stack(order):
        policies = [{"name": n, "listener": "http", "action": "REJECT", "position": p} for p, n in enumerate(order, 1)]
        entries = [*network("a", "10.0.0.0/24"), *balancer("lb"), *({"lb_l7policy": one} for one in policies)]
        return {"name": "shop", "resources": entries}

    modules.run("topology", **stack("abc"))
    assert {change["name"] for change in modules.run("topology", **stack("cbda"))["changes"]} == set("cda")
    assert modules.check("topology", **stack("cbda"))["changes"] == []


def test_a_pool_is_replaced_and_pruned_under_the_policy_that_redirects_to_it(modules):
    def deploy(target, *pools):
        policy = {"lb_l7policy": {"name": "api", "listener": "http", **target}}
        entries = [*network("a", "10.0.0.0/24"), *balancer("lb"), policy, *pools]
        stack = {"name": "shop", "resources": entries, "allow_replace": True, "prune": True}
        modules.run("topology", **stack)
        assert modules.check("topology", **stack)["changes"] == []

    for protocol in ("HTTP", "PROXY"):
        deploy({"redirect_pool": "api"}, {"lb_pool": {"name": "api", "load_balancer": "lb", "protocol": protocol}})
    deploy({"redirect_url": "https://example.org"})
