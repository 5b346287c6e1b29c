import pytest

from tests.support import faults
from tests.support.scenario import network

pytestmark = pytest.mark.exhaustive


def ports(first, last):
    return {"port_range_min": first, "port_range_max": last}


SPELLINGS = {
    "name or number": [{"protocol": 6, **ports("80", "80")}, {"protocol": "TCP", **ports(80, 80)}],
    "any protocol": [{"protocol": "any", "remote_ip_prefix": "10.1.0.0/16"}, {"remote_ip_prefix": "10.1.0.0/16"}],
    "everywhere": [{"protocol": "udp", "remote_ip_prefix": "0.0.0.0/0"}, {"protocol": "udp", **ports(1, 65535)}],
    "icmp on IPv6": [
        {"protocol": "icmpv6", "ethertype": "IPv6"},
        {"protocol": 1, "remote_ip_prefix": "::/0"},
        {"protocol": "icmp", "ether_type": "ipv6", **ports(-1, -1)},
        {"protocol": 58},
    ],
    "one address": [{"remote_ip_prefix": "192.0.2.1"}, {"remote_ip_prefix": "192.0.2.1/32"}],
    "host bits": [{"remote_ip_prefix": "10.2.0.9/16"}, {"remote_ip_prefix": "10.2.0.0/16"}],
    "icmp type zero": [{"protocol": "icmp", **ports(0, 0)}, {"protocol": "1", **ports("0", "0")}],
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_of_a_rule_is_one_rule(name, shared_modules, shared_project):
    group = shared_modules.run("security_group", name=name, security_group_rules=[])["id"]
    # Neutron stores some spellings as they were sent, so the first one goes to it untouched.
    rule = {"security_group_id": group, "direction": "ingress", **SPELLINGS[name][0]}
    shared_project.sdk.network.post("/security-group-rules", json={"security_group_rule": rule}, raise_exc=True)
    for spelling in SPELLINGS[name]:
        assert not shared_modules.run("security_group_rule", security_group=name, **spelling)["changed"]
    assert not shared_modules.run("security_group", name=name, security_group_rules=SPELLINGS[name])["changed"]


def test_deleting_a_rule_deletes_each_spelling_of_it(shared_modules, shared_project):
    group = shared_modules.run("security_group", name="twice", security_group_rules=[])["id"]
    for prefix in ("10.0.0.0/8", "10.0.0.1/8", "192.0.2.0/24"):
        rule = {"security_group_id": group, "direction": "ingress", "remote_ip_prefix": prefix}
        shared_project.sdk.network.post("/security-group-rules", json={"security_group_rule": rule}, raise_exc=True)
    shared_modules.run("security_group_rule", security_group="twice", remote_ip_prefix="10.0.0.0/8", state="absent")
    left = shared_project.sdk.network.security_group_rules(security_group_id=group)
    assert [rule.remote_ip_prefix for rule in left] == ["192.0.2.0/24"]


def test_a_rule_list_touches_only_the_rules_that_differ(shared_modules):
    def rule_ids(*protocols):
        rules = [{"protocol": protocol} for protocol in protocols]
        group = shared_modules.run("security_group", name="list", security_group_rules=rules)["security_group"]
        return {rule["protocol"]: rule["id"] for rule in group["security_group_rules"]}

    before, after = rule_ids("tcp", "udp"), rule_ids("icmp", "tcp")
    assert (after.keys(), after["tcp"]) == ({"icmp", "tcp"}, before["tcp"])


def test_a_router_touches_only_what_differs(shared_modules, shared_project, proxy):
    shared_modules.run_all(*(entry for n in range(3) for entry in network(f"r{n}", f"10.0.{n}.0/24")))
    route = {"destination": "192.0.2.0/24", "nexthop": "10.0.0.9"}
    shared_modules.run("router", name="edge", network="public", interfaces=["r0", "r1"], routes=[route], tags=["a"])

    router = shared_modules.through(proxy).run("router", name="edge", interfaces=["r2", "r0"])["router"]

    assert [write.path.rpartition("/")[2] for write in proxy.writes] == [
        "remove_router_interface",
        "add_router_interface",
    ]
    assert (router["routes"], router["tags"], bool(router["external_gateway_info"])) == ([route], ["a"], True)


def test_a_new_gateway_setting_keeps_the_address_and_snat(admin_modules):
    made = admin_modules.run("router", name="edge", network="public")["router"]["external_gateway_info"]
    gateway = admin_modules.run("router", name="edge", enable_snat=False)["router"]["external_gateway_info"]
    assert gateway == made | {"enable_snat": False}
    assert not admin_modules.run("router", name="edge", external_gateway_info={"network": "public"})["changed"]


@pytest.mark.guard
def test_an_admin_stays_in_the_task_s_project(admin_modules, shared_modules, shared_project):
    their_name = f"{shared_project.name}-theirs"  # an admin sees the networks of the tests that run beside this one
    theirs = shared_modules.run("network", name=their_name)["id"]
    for name in (their_name, theirs):
        assert not admin_modules.run("network", name=name, state="absent")["changed"]
        message = admin_modules.refuses("subnet", name="s", network=name, cidr="10.0.0.0/24")
        assert f"there is no network '{name}'. There is one in project '{shared_project.name}'" in message
    assert admin_modules.run("networks_info", name=their_name)["networks"] == []
    for module, key in (("networks_info", "networks"), ("security_group_info", "security_groups")):
        shared_modules.run(module)  # Neutron makes the default group on first use
        listed = admin_modules.run(module, all_projects=True)[key]
        assert shared_project.id in {one["project_id"] for one in listed}
    assert admin_modules.warnings == []
    assert admin_modules.run("network", name=their_name)["id"] != theirs
    assert [f"in project '{shared_project.name}'" in warning for warning in admin_modules.warnings] == [True]

    assert admin_modules.run("network", name=their_name, project=shared_project.name)["id"] == theirs
    made = admin_modules.run("security_group", name="for-them", project=shared_project.id, security_group_rules=[{}])
    group = made["security_group"]
    assert {group["project_id"], group["security_group_rules"][0]["project_id"]} == {shared_project.id}


def test_an_admin_uses_what_is_shared_with_the_task_s_project(admin_modules, project, shared_project):
    lent = admin_modules.run_all(*network("lent", "10.7.0.0/24"), {"security_group": {"name": "lent"}})
    router = {"name": "borrower", "project": shared_project.name, "interfaces": [{"net": "lent", "subnet": "lent"}]}
    assert "there is no network" in admin_modules.refuses("router", **router)
    for kind, made in (("network", lent[0]), ("security_group", lent[2])):
        project.sdk.network.create_rbac_policy(
            action="access_as_shared", object_type=kind, object_id=made["id"], target_project_id=shared_project.id
        )
    port = {"name": "borrower", "project": shared_project.name, "network": "lent", "security_groups": ["lent"]}
    entries = [{"router": router}, {"port": port}]
    assert [result["changed"] for result in admin_modules.run_all(*entries, *entries)] == [True, True, False, False]
    admin_modules.run_all({"port": port | {"state": "absent"}}, {"router": router | {"state": "absent"}})


def test_a_rule_list_gets_past_a_rival_that_adds_one_of_its_rules(shared_modules, shared_project, proxy):
    rules = [{"protocol": "tcp"}, {"protocol": "udp"}]
    first = {"security_group_id": shared_modules.run("security_group", name="raced")["id"], "direction": "ingress"}
    rival = faults.call(lambda request: shared_project.sdk.network.create_security_group_rule(**first, **rules[0]))
    proxy.add(rival, method="POST", path="/security-group-rules", times=1)
    elsewhere = shared_modules.through(proxy)
    group = elsewhere.run("security_group", name="raced", security_group_rules=rules)["security_group"]
    assert sorted(rule["protocol"] for rule in group["security_group_rules"]) == ["tcp", "udp"]
    assert [write.status for write in proxy.writes][:2] == [409, 201]


@pytest.mark.guard
def test_twins_are_an_error_that_lists_both(shared_modules, shared_project):
    ids = [shared_project.sdk.network.create_network(name="twin").id for number in range(2)]
    for message in (
        shared_modules.refuses("network", name="twin", state="absent"),
        shared_modules.refuses("subnet", name="s", network="twin", cidr="10.0.0.0/24"),
    ):
        assert all(one in message for one in ids)
    assert shared_modules.run("network", name=ids[0], state="absent")["changed"]


def test_names_match_exactly_though_the_database_ignores_case(shared_modules):
    ids = {shared_modules.run("network", name=name)["id"] for name in ("case", "CASE", "case&id=1", "{{ ü }}")}
    assert len(ids) == 4
    assert not shared_modules.run("network", name="case&id=1")["changed"]


def test_a_subnet_is_looked_up_only_in_the_network_that_it_names(shared_modules):
    shared_modules.run_all({"network": {"name": "left"}}, {"network": {"name": "right"}})
    left = shared_modules.run("subnet", name="same", network="left", cidr="2001:db8::/64")
    assert left["subnet"]["ip_version"] == 6
    assert not shared_modules.run("subnet", name="same", network="right", state="absent")["changed"]


def test_check_mode_results_chain_in_an_empty_project(shared_modules):
    planned = shared_modules.check("network", name="new")
    assert (planned["network"]["name"], planned["changes"][0]["id"]) == ("new", None)
    subnet = shared_modules.check("subnet", name="new", network=planned["id"], cidr="10.0.0.0/24")
    assert shared_modules.check("router", name="new", interfaces=[subnet["subnet"]["id"]])["changed"]
    assert "check mode" in shared_modules.refuses("subnet", name="new", network=planned["id"], cidr="10.0.0.0/24")


def test_a_replacement_keeps_the_parent_that_the_task_omits(shared_modules):
    shared_modules.run_all(*network("kept", "10.9.0.0/24"))
    old = shared_modules.run("subnet", name="kept")["subnet"]
    new = shared_modules.run("subnet", name="kept", cidr="10.8.0.0/24", allow_replace=True)["subnet"]
    assert (new["network_id"], new["cidr"]) == (old["network_id"], "10.8.0.0/24")
