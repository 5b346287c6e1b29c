"""A plan that cannot fit is refused before its first write, and one that just fits is built."""

import re
from ast import literal_eval

import pytest

from tests.support.faults import after_forwarding, answer, delay, drop, edit_json, hang
from tests.support.scenario import network

pytestmark = pytest.mark.exhaustive

TINY = {"image": "cirros", "flavor": "m1.tiny"}
BARE = TINY | {"nics": []}
TWO_NETWORKS = [{"network": {"name": name}} for name in "ab"]
SHORTAGE = re.compile(
    r": (\w+)'s quota of (.+) is too small: the plan needs (\d+)(?: and frees (\d+))?.* uses (\d+),.* is (\d+)\."
)


@pytest.fixture
def limit(project, admin_sdk):
    def set_limits(**services):
        for service, limits in services.items():
            path, key = {"network": ("/quotas", "quota"), "load_balancer": ("/lbaas/quotas", "quota")}.get(
                service, ("/os-quota-sets", "quota_set")
            )
            getattr(admin_sdk, service).put(f"{path}/{project.id}", json={key: limits}).raise_for_status()

    return set_limits


def shortages(modules, module="topology", **options):
    """For each quota that check mode finds too small: the net need, the use and the limit."""
    found = [SHORTAGE.search(blocker).groups("0") for blocker in modules.check(module, **options).get("blockers", ())]
    by_quota = {
        what: (int(needs) - int(frees), int(used), int(most)) for title, what, needs, frees, used, most in found
    }
    assert len(by_quota) == len(found)
    return by_quota


def quota_reads(proxy):
    return sorted(one.service for one in proxy.requests if re.search("quota|/limits", one.path))


def rules(*ports):
    return [{"protocol": "tcp", "port_range_min": port, "port_range_max": port} for port in ports]


def shop():
    members = [{"address": f"10.0.0.{host}", "protocol_port": 80} for host in (11, 12, 13)]
    template = TINY | {"network": "shop", "auto_ip": True, "boot_from_volume": True, "volume_size": 2}
    pool = {"name": "web", "load_balancer": "front", "protocol": "HTTP", "lb_algorithm": "ROUND_ROBIN"}
    return [
        *network("shop", "10.0.0.0/24"),
        {"router": {"name": "edge", "network": "public", "interfaces": ["shop"]}},
        {"security_group": {"name": "web", "security_group_rules": rules(80, 443)}},
        {"machine_pool": {"name": "web", "replicas": 2, "template": template}},
        {"volume": {"name": "data", "size": 3, "volume_type": "fast"}},
        {"volume_snapshot": {"name": "first", "volume": "data"}},
        {"loadbalancer": {"name": "front", "vip_subnet": "shop", "floating_ip": "public"}},
        {"lb_pool": pool | {"members": members}},
    ]


def test_each_quota_that_a_stack_exceeds_is_told_once(modules, limit, proxy):
    limit(
        compute={"instances": 1, "cores": 1},
        network={"port": 2, "floatingip": 2, "network": 1},
        block_storage={"volumes": 2, "gigabytes": 6, "gigabytes_fast": 2, "snapshots_fast": 0},
        load_balancer={"member": 2, "load_balancer": 0, "pool": 1},
    )
    assert shortages(modules.through(proxy), name="shop", resources=shop()) == {
        "servers": (2, 0, 1),
        "cores": (2, 0, 1),
        "ports": (3, 0, 2),
        "floating IPs": (3, 0, 2),
        "volumes": (3, 0, 2),
        "GiB": (7, 0, 6),
        "GiB of type 'fast'": (3, 0, 2),
        "snapshots of type 'fast'": (1, 0, 0),
        "members": (3, 0, 2),
        "load balancers": (1, 0, 0),
    }
    assert quota_reads(proxy) == ["cinder", "neutron", "nova", "octavia"]
    message = modules.through(proxy).refuses("topology", name="shop", resources=shop())
    assert "the plan needs 7, the project uses 0, and the limit is 6. Free 1, or have the quota raised." in message
    assert proxy.writes == []


def test_deletions_make_room_and_only_a_plan_that_builds_asks(modules, limit, proxy):
    limit(network={"network": 2})
    watched = modules.through(proxy)
    watched.run("network", name="lone")
    watched.run("network", name="lone", state="absent")
    assert quota_reads(proxy) == []
    for is_first in (True, False):
        assert watched.run("topology", name="shop", resources=TWO_NETWORKS)["changed"] is is_first
        assert quota_reads(proxy) == ["neutron"]
    renamed = {"name": "shop", "resources": [{"network": {"name": name}} for name in "bc"]}
    watched.check("topology", **renamed, audit=True)
    assert quota_reads(proxy) == ["neutron"]
    assert shortages(modules, **renamed) == {"networks": (1, 2, 2)}
    assert modules.run("topology", **renamed, prune=True)["changed"]


def test_a_quota_that_cannot_be_read_stops_nothing(modules, limit, proxy):
    limit(network={"network": 0})
    for fault in (answer(403), answer(404), answer(500), answer(503), drop(), answer(200, {"quota": {"network": 1}})):
        rule = proxy.add(fault, path="/quotas/", times=1)
        before = len(quota_reads(proxy))
        assert shortages(modules.through(proxy), name="shop", resources=TWO_NETWORKS) == {}
        assert (rule.fired, len(quota_reads(proxy))) == (1, before + 1)


def test_a_quota_that_never_answers_stops_nothing(modules, proxy):
    rule = proxy.add(hang(), path="/quotas/")
    assert modules.through(proxy).run("topology", name="shop", resources=TWO_NETWORKS)["changed"]
    assert rule.fired == 1


def test_a_groups_new_rules_come_before_its_old_ones_go(modules, project, limit):
    modules.run("security_group", name="web", security_group_rules=rules(80, 443))
    used = len(list(project.sdk.network.security_group_rules(project_id=project.id)))
    limit(network={"security_group_rule": used + 1})
    short = {"security group rules": (2, used, used + 1)}
    assert shortages(modules, "security_group", name="web", security_group_rules=rules(81, 444)) == short
    assert shortages(modules, "security_group", name="db", security_group_rules=rules(5432)) == {
        "security group rules": (3, used, used + 1)
    }
    assert modules.run("security_group", name="web", security_group_rules=rules(80, 444))["changed"]
    egress = [
        {"security_group": {"name": "db"}},
        {"security_group_rule": {"security_group": "db", "direction": "egress"}},
    ]
    assert shortages(modules, name="shop", resources=egress) == short  # it is born with that rule


def test_a_roll_needs_room_for_its_surge_and_a_resize_for_its_growth(modules, limit):
    pool = {"name": "web", "cluster": "shop", "replicas": 3, "template": BARE}
    modules.run("machine_pool", **pool)
    roll = pool | {"template": BARE | {"config_drive": True}, "allow_replace": True}
    limit(compute={"instances": 3, "ram": 3 * 512})
    assert shortages(modules, "machine_pool", **roll) == {"servers": (1, 3, 3), "MiB of memory": (512, 1536, 1536)}
    assert shortages(modules, "machine_pool", **roll, max_surge=0, max_unavailable=1) == {}
    assert shortages(modules, "server", name="shop-web-0", flavor="m1.small") == {"MiB of memory": (1536, 1536, 1536)}
    limit(compute={"instances": 4, "ram": -1})
    assert shortages(modules, "machine_pool", **roll, max_surge=2) == {"servers": (2, 3, 4)}
    assert shortages(modules, "machine_pool", **roll) == {}


@pytest.mark.guard
def test_a_volume_needs_room_to_grow_and_is_replaced_in_the_room_that_there_is(modules, limit):
    modules.run("volume", name="data", size=2)
    limit(block_storage={"gigabytes": 3, "volumes_fast": 0})
    assert shortages(modules, "volume", name="data", size=4) == {"GiB": (2, 2, 3)}
    assert shortages(modules, "volume", name="data", volume_type="fast") == {"volumes of type 'fast'": (1, 0, 0)}
    refill = {"name": "data", "image": "cirros", "allow_replace": True}
    assert shortages(modules, "volume", **refill, size=4) == {"GiB": (2, 2, 3)}
    (change,) = modules.run("volume", **refill, size=3)["changes"]
    assert any("deleted first" in effect for effect in change["side_effects"])


def test_a_free_floating_ip_counts_only_where_it_may_be_reused(modules, project, limit):
    modules.run_all(*network("shop", "10.0.0.0/24"))
    project.sdk.network.create_ip(floating_network_id=project.sdk.network.find_network("public").id)
    limit(network={"floatingip": 1})
    server = TINY | {"name": "web", "network": "shop", "auto_ip": True}
    assert shortages(modules, "server", **server) == {}
    assert shortages(modules, "server", **server, reuse_ips=False) == {"floating IPs": (1, 1, 1)}


def test_a_limit_that_nova_may_take_from_keystone_refuses_nothing(modules, limit, proxy):
    limit(compute={"instances": 0})
    stack = {"name": "shop", "resources": [{"server": BARE | {"name": "web"}}]}
    assert shortages(modules, **stack) == {"servers": (1, 0, 0)}
    proxy.add(
        edit_json(lambda body: body["registered_limits"].append({"resource_name": "class:VCPU"})), path="registered"
    )
    assert shortages(modules.through(proxy), **stack) == {}


def test_an_admin_is_held_to_the_quota_that_the_other_project_will_have(admin_modules, project, limit):
    def networks(where):
        return [{"network": {"name": name, "project": where}} for name in "ab"]

    def raised(most):
        return [{"quota": {"name": project.name, "networks": most}}, *networks(project.name)]

    limit(network={"network": 0})
    assert shortages(admin_modules, name="shop", resources=networks(project.name)) == {"networks": (2, 0, 0)}
    assert shortages(admin_modules, name="shop", resources=raised(1)) == {"networks": (2, 0, 1)}
    assert shortages(admin_modules, name="shop", resources=raised(2)) == {}
    new = f"{project.name}-new"
    assert shortages(admin_modules, name="shop", resources=[{"project": {"name": new}}, *networks(new)]) == {}


def test_what_a_prune_takes_along_makes_room_for_another_stack(modules, project, limit):
    def stack(name):
        text = repr(shop()).replace("'front'", f"'front-{name}'").replace("'web'", f"'web-{name}'")
        return {"name": "shop", "resources": literal_eval(text), "prune": True, "allow_data_loss": True}

    limit(
        compute={"instances": 2},
        network={"floatingip": 3},
        block_storage={"volumes": 3},
        load_balancer={"member": 3, "load_balancer": 1, "pool": 1},
    )
    modules.run("topology", **stack("blue"))
    limit(network={"port": len(list(project.sdk.network.ports(project_id=project.id)))})
    short = shortages(modules, **stack("green") | {"prune": False})
    assert short.keys() == {"servers", "floating IPs", "ports", "volumes", "members", "load balancers", "pools"}
    assert modules.run("topology", **stack("green"))["changed"]


@pytest.mark.parametrize(("refusals", "routers"), [({"nth": 2}, 2), ({}, 0)], ids=["counted twice", "full"])
def test_a_refusal_for_quota_is_repeated_only_after_another_creation(modules, project, proxy, refusals, routers):
    over_quota = {"NeutronError": {"type": "OverQuota", "message": "Quota exceeded for resources: ['router']."}}
    creation = {"method": "POST", "path": "/routers$"}
    proxy.add(answer(409, over_quota), **creation, **refusals)
    proxy.add(after_forwarding(delay(2)), **creation)
    result = modules.through(proxy).attempt("topology", name="shop", resources=[{"router": {"name": n}} for n in "ab"])
    assert len(list(project.sdk.network.routers(project_id=project.id))) == routers
    assert bool(result.get("failed")) == (routers == 0)
    assert sum(one.method == "POST" and one.path.endswith("/routers") for one in proxy.requests) == (
        3 if routers else 2
    )
