"""Octavia's modules as single tasks: rivals, namesakes and failures."""

import pytest

from tests.support import faults
from tests.support.octavia import balancer, each_change, endpoint, writes_to_octavia
from tests.support.playbook import Ansible, finish
from tests.support.scenario import network

pytestmark = [pytest.mark.slow, pytest.mark.exhaustive]

WEB = {"load_balancer": "one", "pool": "web"}


@pytest.fixture(scope="module")
def ids(shared_modules):
    """Two load balancers whose children have the same names."""
    entries = [*network("a", "10.0.0.0/24"), *balancer("one"), *balancer("two")]
    made = shared_modules.run("topology", name="pair", resources=entries)["resources"]["loadbalancer"]
    return {name: resource["id"] for name, resource in made.items()}


@pytest.fixture
def lb(shared_modules, ids, proxy):
    return shared_modules.through(proxy)


def weights(modules, **pool):
    return {member["name"]: member["weight"] for member in modules.run("lb_member_info", **pool)["members"]}


def test_forks_of_two_runs_join_one_slow_pool(lb, ids, shared_project, tmp_path):
    ansible = Ansible(tmp_path, lab=shared_project.cloud)
    member = WEB | {"name": "run{{ run }}-{{ number }}", "address": "10.8.{{ run }}.{{ number }}", "protocol_port": 80}
    play = ansible.play([{"plumbline.cloud.lb_member": member}], hosts="all")
    hosts = ansible.hosts(3)
    with each_change(ids["one"], takes=1):
        runs = [finish(process) for process in [ansible.start(play, *hosts, "-e", f"run={run}") for run in (1, 2)]]
    assert [(run.code, run.count("changed")) for run in runs] == [(0, 3)] * 2, runs
    members = lb.run("lb_member_info", name="run*", **WEB)["members"]
    assert [member["provisioning_status"] for member in members] == ["ACTIVE"] * 6


def test_a_write_that_loses_its_turn_is_sent_again(lb, ids, proxy, shared_project):
    octavia = shared_project.sdk.load_balancer
    rival = faults.call(lambda request: octavia.update_load_balancer(ids["one"], description="rival"))
    proxy.add(rival, service="octavia", method="POST", nth=1)
    with each_change(ids["one"], takes=1):
        assert lb.run("lb_member", name="late", **WEB, **endpoint())["member"]["provisioning_status"] == "ACTIVE"
    assert [write.status for write in writes_to_octavia(proxy)] == [409, 201]
    assert octavia.get_load_balancer(ids["one"]).provisioning_status == "ACTIVE"


def test_what_a_rival_creates_first_is_adopted(lb, ids, proxy, shared_project):
    pool = {"name": "contested", "protocol": "HTTP", "lb_algorithm": "ROUND_ROBIN"}
    rival = faults.call(
        lambda request: shared_project.sdk.load_balancer.create_pool(loadbalancer_id=ids["one"], **pool)
    )
    proxy.add(rival, service="octavia", method="POST", nth=1)
    proxy.add(faults.answer(409, {"faultstring": "It is immutable."}), service="octavia", method="POST", nth=1)
    made = lb.run("lb_pool", **pool, load_balancer="one")
    assert [one["id"] for one in lb.run("lb_pool_info", name="contested")["pools"]] == [made["id"]]


def test_a_task_that_does_not_wait_leaves_the_wait_to_the_next(lb, ids, proxy):
    with each_change(ids["one"], takes=2):
        hasty = lb.run("lb_member", name="hasty", wait=False, **WEB, **endpoint())
        assert hasty["member"]["provisioning_status"] == "PENDING_CREATE"
        lb.run("lb_member", name="hasty", state="absent", **WEB)
    assert [write.status for write in writes_to_octavia(proxy)] == [201, 204]


def test_an_unchanged_member_takes_two_reads(lb, proxy):
    lb.run("lb_pool", name="unique", load_balancer="two")
    member = {"name": "steady", "pool": "unique", **endpoint()}
    lb.run("lb_member", **member)
    proxy.requests.clear()
    assert lb.run("lb_member", **member)["pool"]["name"] == "unique"
    assert len(proxy.requests) == 2


@pytest.mark.guard
def test_namesakes_in_another_load_balancer_are_left_alone(lb):
    assert "2 resources of kind lb_listener" in lb.refuses("lb_listener", name="http", state="absent")
    kept = lb.run("lb_listener", name="extra", load_balancer="one", protocol_port=81)
    assert not lb.run("lb_listener", name="extra", load_balancer="two", state="absent")["changed"]
    assert lb.run("lb_listener", name="extra", load_balancer="two", protocol_port=81)["id"] != kept["id"]
    lb.run("lb_listener", name="extra", load_balancer="two", state="absent")
    assert [one["id"] for one in lb.run("lb_listener_info", name="extra")["listeners"]] == [kept["id"]]


def test_a_place_that_is_taken_names_its_holder(lb, proxy):
    place = endpoint()
    lb.run("lb_member", name="holder", **WEB, **place)
    proxy.requests.clear()
    assert "'holder'" in lb.refuses("lb_member", name="other", **WEB, **place)
    assert "'http'" in lb.refuses("lb_listener", name="other", load_balancer="one", protocol="TCP", protocol_port=80)
    assert "'web'" in lb.refuses("lb_pool", name="other", load_balancer="one", listener="http")
    assert proxy.writes == []


def test_a_detached_pool_is_attached_again(lb, ids):
    pool = {"name": "web", "load_balancer": "two", "listener": "http"}
    listener = lb.run("lb_listener", name="http", load_balancer="two", default_pool=False)
    assert listener["listener"]["default_pool_id"] is None
    repaired = lb.run("lb_pool", **pool)
    assert repaired["changes"][0]["fields"] == {"listener": {"before": "", "after": "http"}}
    assert (repaired["pool"]["listener_id"], repaired["pool"]["loadbalancer_id"]) == (listener["id"], ids["two"])
    assert not lb.run("lb_listener", name="http", load_balancer="two", default_pool="web")["changed"]


@pytest.mark.guard
def test_exact_members_go_in_one_call_that_keeps_what_is_omitted(lb, proxy):
    pool, drained, dropped, new = {"name": "exact", "load_balancer": "two"}, endpoint(), endpoint(), endpoint()
    settings = {"name": "a", "weight": 0, "backup": True, "monitor_port": 81, "is_admin_state_up": False}
    lb.run("lb_pool", **pool, members=[drained | settings, dropped], session_persistence={"type": "SOURCE_IP"})
    proxy.requests.clear()
    lb.run("lb_pool", **pool, members=[new, drained])
    assert len(proxy.writes) == 1
    members = {member["address"]: member for member in lb.run("lb_member_info", pool="exact")["members"]}
    assert members.keys() == {drained["address"], new["address"]}
    assert settings.items() <= members[drained["address"]].items()
    assert "cannot change" in lb.refuses("lb_pool", **pool, members=[new | {"subnet": "a"}])
    assert lb.run("lb_pool", **pool, session_persistence={})["pool"]["session_persistence"] is None


def test_a_policy_moves_and_changes_its_action(lb):
    where = {"load_balancer": "two", "listener": "http"}
    lb.run("lb_l7policy", name="first", action="REJECT", **where)
    lb.run("lb_l7policy", name="second", redirect_prefix="https://example.org", position=50, **where)
    moved = {"name": "first", "position": 50, "redirect_pool": "web", **where}
    assert lb.run("lb_l7policy", **moved)["l7policy"]["position"] == 2
    assert not lb.run("lb_l7policy", **moved)["changed"]
    assert "redirect_pool of lb_l7policy 'first'" in lb.keeps("lb_pool", name="web", **where)
    assert "requires redirect_url" in lb.refuses("lb_l7policy", name="first", action="REDIRECT_TO_URL", **where)
    assert lb.run("lb_l7policy", name="second", action="REJECT", **where)["l7policy"]["redirect_prefix"] is None


def test_several_positions_past_the_end_keep_their_order(lb):
    where = {"load_balancer": "two", "listener": "http", "action": "REJECT"}
    policies = [{"lb_l7policy": {"name": f"p{position}", "position": position, **where}} for position in (100, 200)]
    lb.run_all(*policies)
    assert [result["changed"] for result in lb.run_all(*policies)] == [False, False]
    assert lb.run("lb_l7policy", name="p100", position=300, **where)["changed"]
    assert not lb.run("lb_l7policy", name="p200", position=200, **where)["changed"]
    lb.run("lb_l7policy", name="p100", position=1, **where)
    lb.run("lb_l7policy", name="stranger", **where)
    assert lb.check("lb_l7policy", name="p200", position=200, **where)["changed"]


def test_a_monitor_goes_back_to_http_1_0(lb):
    monitor = {"name": "old", "load_balancer": "two", "pool": "web", "delay": 5, "resp_timeout": 3, "max_retries": 2}
    lb.run("lb_health_monitor", **monitor, http_version="1.1", domain_name="example.org")
    changed = lb.run("lb_health_monitor", **monitor, http_version="1.0", domain_name=False)["health_monitor"]
    assert (changed["http_version"], changed["domain_name"]) == (1.0, None)


def test_a_member_that_ends_in_error_fails_and_can_be_replaced(lb, ids):
    member = {"name": "unlucky", **WEB, **endpoint()}
    with each_change(ids["one"], fails=True):
        assert "is in ERROR" in lb.attempt("lb_member", **member)["msg"]
        assert "only Octavia's log" in lb.attempt("lb_member", **member, state="absent")["msg"]
    assert "allow_replace: true" in lb.refuses("lb_member", **member)
    assert lb.run("lb_member", **member, allow_replace=True)["member"]["provisioning_status"] == "ACTIVE"


def test_error_in_a_pool_or_load_balancer_fails_at_once(lb, proxy):
    broken = lb.run_all(*balancer("broken"))[0]["id"]
    with each_change(broken, fails=True):
        assert "is in ERROR" in lb.attempt("lb_pool", name="web", load_balancer="broken", description="x")["msg"]
        assert "lb_pool 'web'" in lb.refuses("lb_member", name="m", pool="web", load_balancer="broken", **endpoint())
        assert "is in ERROR" in lb.attempt("loadbalancer", name="broken", description="x")["msg"]
    proxy.requests.clear()
    assert "fail it over" in lb.refuses("lb_listener", name="new", load_balancer="broken", protocol_port=81)
    assert proxy.writes == []
    assert lb.run("loadbalancer", name="broken", state="absent")["changed"]
    assert lb.run("loadbalancer_info", name="broken")["load_balancers"] == []


def test_a_full_quota_is_not_retried(lb, proxy, shared_project, admin_sdk):
    admin_sdk.load_balancer.update_quota(shared_project.id, health_monitors=0)
    try:
        message = lb.refuses("lb_health_monitor", name="m", delay=5, resp_timeout=3, max_retries=2, **WEB)
    finally:
        admin_sdk.load_balancer.delete_quota(shared_project.id)
    assert "The quota is used up" in message
    assert len(proxy.writes) == 1


@pytest.mark.parametrize(
    ("status", "words", "advice", "attempts"),
    [
        (501, "Provider 'ovn' does not support a requested option: HTTP", "choose another provider", 1),
        (409, "Another listener on this Load Balancer is already using protocol_port 90", "already using", 1),
        (409, "Load Balancer 1 is immutable and cannot be updated.", "is immutable", 5),
    ],
)
def test_a_refusal_by_a_load_balancer_at_rest_ends_the_task(lb, proxy, status, words, advice, attempts):
    proxy.add(faults.answer(status, {"faultstring": words}), service="octavia", write=True)
    assert advice in lb.refuses("lb_listener", name="refused", load_balancer="two", protocol_port=90)
    assert len(proxy.writes) == attempts


@pytest.mark.parametrize("state", ["present", "absent"])
def test_a_lost_answer_leaves_no_twin(lb, proxy, state):
    member = {"name": f"lost-{state}", **WEB, **endpoint()}
    if state == "absent":
        lb.run("lb_member", **member)
    lost = proxy.add(faults.after_forwarding(faults.drop()), service="octavia", write=True, nth=1)
    assert lb.run("lb_member", **member, state=state)["changed"]
    assert lost.fired == 1
    assert len(lb.run("lb_member_info", name=member["name"], **WEB)["members"]) == (state == "present")


@pytest.mark.parametrize("drained", [True, False])
def test_draining_can_be_checked_before_the_pool_exists(shared_modules, drained):
    shared_modules.warnings.clear()
    assert shared_modules.check("lb_member", name="web1", pool="unborn", drained=drained)["changed"]
    assert ["no lb_pool 'unborn'" in warning for warning in shared_modules.warnings] == [True]


def test_a_rolling_update_restores_the_weight_even_after_a_failed_run(lb, shared_project, tmp_path):
    former = {"host1": 7, "host2": 3, "host3": 0}
    members = [endpoint() | {"name": name, "weight": weight} for name, weight in former.items()]
    lb.run("lb_pool", name="rolling", load_balancer="two", members=members)
    ansible = Ansible(tmp_path, lab=shared_project.cloud)
    look = {"pool": "rolling", "name": "{{ inventory_hostname }}"}
    update = [
        {"plumbline.cloud.lb_member_info": look, "register": "seen"},
        {"ansible.builtin.assert": {"that": ["seen.members[0].weight == 0", "inventory_hostname != broken"]}},
    ]
    ansible.write("main.yml", update)
    settings = {"pool": "rolling", "tasks": "main.yml", "drain_seconds": 0}
    role = {"role": "plumbline.cloud.lb_rolling_update"} | {f"lb_rolling_update_{k}": v for k, v in settings.items()}
    arguments = [ansible.play([], hosts="all", serial=2, roles=[role]), *ansible.hosts(3)]

    failed = ansible.attempt(*arguments, "-e", "broken=host2")
    assert failed.count("failed") == 1, failed.output
    assert weights(lb, pool="rolling") == former | {"host2": 0}

    ansible.run(*arguments, "-e", "broken=none", "--limit", "host2")
    assert weights(lb, pool="rolling") == former
    assert [member["tags"] for member in lb.run("lb_member_info", pool="rolling")["members"]] == [[]] * 3
    assert "no such member" in lb.refuses("lb_member", name="host4", pool="rolling", drained=True)


def test_where_weights_are_ignored_draining_disables_until_it_is_undone(lb, proxy):
    def as_ovn(document):
        for one in document.get("loadbalancers") or [document["loadbalancer"]]:
            one["provider"] = "ovn"

    def state(**options):
        member = lb.run("lb_member", name="ovn", **WEB, **options)["member"]
        assert not lb.run("lb_member", name="ovn", **WEB, **options)["changed"]
        return member["weight"], member["is_admin_state_up"]

    proxy.add(faults.edit_json(as_ovn), method="GET", path="/loadbalancers(/[^/]+)?$")
    state(weight=5, **endpoint())
    assert "only by disabling" in lb.refuses("lb_member", name="ovn", **WEB, drained=True, is_admin_state_up=True)
    assert [state(drained=True), state(drained=False)] == [(0, False), (5, True)]
    state(is_admin_state_up=False)
    assert [state(drained=True), state(drained=False)] == [(0, False), (5, False)]


@pytest.mark.parametrize(
    ("provider", "algorithm", "is_one_call"),
    [({"provider": "ovn"}, "SOURCE_IP_PORT", False), ({}, "SOURCE_IP_PORT", False), ({}, "ROUND_ROBIN", True)],
)
def test_what_ovn_may_serve_is_not_sent_as_a_tree(lb, proxy, provider, algorithm, is_one_call):
    proxy.add(faults.answer(400, {"faultstring": "Far enough"}), service="octavia", method="POST")
    entries = [
        {"loadbalancer": {"name": "l4", "vip_subnet": "a", **provider}},
        {"lb_listener": {"name": "l4", "load_balancer": "l4", "protocol": "TCP", "protocol_port": 80}},
        {"lb_pool": {"name": "l4", "listener": "l4", "protocol": "TCP", "lb_algorithm": algorithm}},
    ]
    assert "Far enough" in lb.refuses("topology", name="l4", resources=entries)
    assert ("listeners" in writes_to_octavia(proxy)[0].json["loadbalancer"]) == is_one_call


def test_an_admin_lists_the_trees_of_all_projects(admin_modules, shared_modules, ids):
    assert admin_modules.run("loadbalancer_info")["load_balancers"] == []
    (found,) = admin_modules.run("loadbalancer_info", name=ids["two"], all_projects=True, tree=True)["load_balancers"]
    assert "web" in [pool["name"] for pool in found["pools"]]
    shared_modules.run("loadbalancer_info", all_projects=True)
    assert "lack the role admin" in shared_modules.warnings.pop()


def test_an_admin_lists_the_children_of_all_projects(admin_modules, shared_modules, ids):
    def listed(modules, kind, **options):
        (found,) = (rows for key, rows in modules.run(f"lb_{kind}_info", **options).items() if isinstance(rows, list))
        return {one["id"] for one in found}

    two, rules = (
        {"name": "listed", "load_balancer": "two"},
        [{"type": "PATH", "compare_type": "EQUAL_TO", "value": "/a"}],
    )
    shared_modules.run("lb_pool", protocol="HTTP", lb_algorithm="ROUND_ROBIN", **two)
    shared_modules.run("lb_member", pool="listed", **two, **endpoint())
    shared_modules.run("lb_health_monitor", pool="listed", delay=5, health_monitor_timeout=3, max_retries=2, **two)
    policy = shared_modules.run("lb_l7policy", listener="http", action="REJECT", rules=rules, **two)
    for kind in ("listener", "pool", "member", "health_monitor", "l7policy", "l7rule"):
        parent = {"l7policy": policy["id"]} if kind == "l7rule" else {}
        own = listed(shared_modules, kind, load_balancer="two", **parent)
        assert own
        assert listed(admin_modules, kind, all_projects=True, load_balancer=ids["two"], **parent) == own
        assert listed(admin_modules, kind, all_projects=True, **parent) >= own
        assert parent or not listed(admin_modules, kind)
