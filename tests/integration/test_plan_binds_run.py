"""A real run does nothing that its plan did not show, even where the cloud changes between the two."""

from dataclasses import replace

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

from tests.lab.steps import wait_for
from tests.support import faults
from tests.support.cloud_state import Reader
from tests.support.octavia import balancer
from tests.support.plan_check import Witness, departures
from tests.support.scenario import network
from tests.support.servers import TINY

pytestmark = pytest.mark.slow

SSH = {"protocol": "tcp", "port_range_min": 22, "port_range_max": 22}


@pytest.fixture
def sdk(shared_project):
    return shared_project.sdk


@pytest.fixture
def witness(shared_project, shared_modules, proxy):
    return Witness(shared_modules, proxy, Reader(shared_project))


@pytest.fixture
def tasks(witness):
    return witness.modules


@pytest.fixture
def interrupted(tasks, proxy):
    """Runs a topology, and calls a function once it is planned: its first write is its lease, which comes next."""

    def run(meanwhile, **options):
        rule = proxy.add(faults.call(lambda request: meanwhile()), when=lambda request: request.is_lease, nth=1)
        result = tasks.attempt("topology", **options)
        assert rule.fired
        return result

    return run


@pytest.fixture(scope="module")
def routed(shared_modules):
    """The network "a", from which floating IPs work."""
    router = {"router": {"name": "edge", "network": "public", "interfaces": ["a"]}}
    shared_modules.run_all(*network("a", "10.0.0.0/24"), router)


def losses(plan):
    return sorted((loss["kind"], loss["name"]) for change in plan["changes"] for loss in change.get("losses", ()))


def side_effects(plan):
    return " ".join(text for change in plan["changes"] for text in change.get("side_effects", ()))


# The comparison of a plan with its run can fail.


@pytest.mark.parametrize(("mtu", "is_seen_in_cloud"), [(1300, True), (1400, False)])
def test_a_kind_that_writes_an_unplanned_field_is_found_out(witness, tasks, monkeypatch, mtu, is_seen_in_cloud):
    name, kind = f"wayward{mtu}", OPENSTACK.kinds["network"]
    made, honest_body = tasks.run("network", name=name, mtu=1400), kind.update_body
    monkeypatch.setattr(kind, "update_body", lambda resource, delta: honest_body(resource, delta) | {"mtu": mtu})
    _plan, _result, evidence = witness.observe("network", name=name, description="new")
    assert departures(evidence) == [
        f"PUT /v2.0/networks/{made['id']} writes what the plan does not show: mtu",
        *([f"network {made['id']} changed unplanned: mtu"] if is_seen_in_cloud else []),
    ]


def test_a_loss_that_the_plan_hides_and_a_change_that_does_not_happen_are_found_out(witness, tasks):
    parent, child = tasks.run_all(*network("doomed", "10.1.0.0/24"))
    plan, _result, evidence = witness.run("network", name="doomed", state="absent")
    assert losses(plan) == [("subnet", "doomed")]

    silent = replace(evidence, changes=[plan["changes"][0] | {"losses": []}])
    assert departures(silent) == [f"subnet {child['id']} vanished unplanned"]
    assert "network doomed: it was to go, and did not" in departures(replace(evidence, after=evidence.before))
    unplanned = departures(replace(evidence, changes=[]))
    assert f"DELETE /v2.0/networks/{parent['id']} writes what the plan does not show: DELETE" in unplanned


# What goes along with a deletion.


@pytest.mark.usefixtures("routed")
def test_deleting_a_load_balancer_shows_all_that_goes_with_it(witness, tasks):
    entries = balancer("lone")
    tasks.run_all(*entries)
    address = tasks.run("loadbalancer", name="lone", floating_ip="public")["floating_ip"]["floating_ip_address"]
    plan, _result, _evidence = witness.run("loadbalancer", name="lone", state="absent")
    assert [kind for kind, name in losses(plan)] == ["floating_ip", "lb_listener", "lb_pool"]
    assert ("floating_ip", address) in losses(plan)


def test_a_lone_task_does_not_delete_a_child_of_a_topology(tasks, proxy):
    parent, child = network("lent", "10.2.0.0/24")
    tasks.run_all(parent)
    tasks.run("topology", name="guest", resources=[child])
    proxy.requests.clear()
    assert "subnet 'lent'" in tasks.keeps("network", name="lent")
    assert proxy.writes == []


@pytest.mark.parametrize(
    "options", [{"state": "absent"}, {"config_drive": True, "allow_replace": True}], ids=["delete", "replace"]
)
def test_terminate_volume_false_keeps_a_root_volume_that_was_to_go_with_its_server(tasks, sdk, options):
    name = f"keeps-{len(options)}"
    made = tasks.run("server", name=name, nics=[], boot_from_volume=True, volume_size=1, terminate_volume=True, **TINY)
    (root,) = (volume["id"] for volume in sdk.compute.get_server(made["id"]).attached_volumes)
    assert [kind for kind, name in losses(tasks.check("server", name=name, **options))] == ["volume"]

    plan = tasks.check("server", name=name, terminate_volume=False, **options)
    assert losses(plan) == []
    assert f"Its boot volume {root} is kept." in side_effects(plan)
    tasks.run("server", name=name, terminate_volume=False, **options)
    assert sdk.compute.find_server(made["id"]) is None
    wait_for("the root volume to be free", lambda: sdk.block_storage.get_volume(root).status == "available")


# The cloud changes after the plan is made.


def test_a_declared_field_that_is_edited_after_planning_is_not_overwritten(tasks, interrupted, sdk):
    declared = {"name": "edited", "description": "ours", "mtu": 1400}
    made = tasks.run("topology", name="edited", resources=[{"network": declared}])["changes"][0]
    result = interrupted(
        lambda: sdk.network.update_network(made["id"], description="theirs"),
        name="edited",
        resources=[{"network": declared | {"mtu": 1300}}],
    )
    assert [list(change["fields"]) for change in result["changes"]] == [["mtu"]]
    now = sdk.network.get_network(made["id"])
    assert (now.mtu, now.description) == (1300, "theirs")


def test_a_rule_that_is_added_after_planning_is_not_removed(tasks, interrupted, sdk):
    def entries(*rules):
        return [{"security_group": {"name": "ruled", "security_group_rules": list(rules)}}]

    group_id = tasks.run("topology", name="ruled", resources=entries(SSH))["changes"][0]["id"]
    result = interrupted(
        lambda: sdk.network.create_security_group_rule(security_group_id=group_id, direction="ingress", protocol="udp"),
        name="ruled",
        resources=entries(),
    )
    assert "security_group_rules has gained something that this would remove" in result["msg"]
    assert "udp" in [rule.protocol for rule in sdk.network.security_group_rules(security_group_id=group_id)]


@pytest.mark.usefixtures("routed")
def test_a_member_that_is_added_after_planning_is_not_removed(tasks, interrupted, sdk):
    def entries(*hosts):
        members = [{"address": f"10.0.0.{host}", "protocol_port": 80} for host in hosts]
        return [{"lb_pool": {"name": "grown", "load_balancer": "grown", "members": members}}]

    def add_a_member():
        sdk.load_balancer.create_member(pool_id, address="10.0.0.9", protocol_port=80)
        sdk.load_balancer.wait_for_load_balancer(balancer_id, interval=0.2)

    balancer_id = tasks.run("loadbalancer", name="grown", vip_subnet="a")["id"]
    pool_id = tasks.run("topology", name="grown", resources=entries(5))["changes"][0]["id"]
    result = interrupted(add_a_member, name="grown", resources=entries(6))
    assert "did not show" in result["msg"]
    assert "10.0.0.9" in [member.address for member in sdk.load_balancer.members(pool_id)]


def test_a_resource_that_gets_another_owner_after_planning_is_not_deleted(tasks, interrupted, sdk):
    entries = [{"network": {"name": "taken"}}]
    found = sdk.network.get_network(tasks.run("topology", name="first", resources=entries)["changes"][0]["id"])
    result = interrupted(
        lambda: sdk.network.set_tags(found, [tag.replace("=first", "=second") for tag in found.tags]),
        name="first",
        resources=entries,
        state="absent",
    )
    assert "it has come to belong to topology 'second'" in result["msg"]
    assert sdk.network.find_network(found.id)


def test_a_resource_that_gets_a_child_after_planning_is_not_deleted(tasks, interrupted, sdk):
    entries = [{"network": {"name": "parent"}}]
    network_id = tasks.run("topology", name="parent", resources=entries)["changes"][0]["id"]
    result = interrupted(
        lambda: sdk.network.create_subnet(name="late", network_id=network_id, cidr="10.3.0.0/24", ip_version=4),
        name="parent",
        resources=entries,
        state="absent",
    )
    assert "it has gained subnet 'late'" in result["msg"]
    assert len(sdk.network.get_network(network_id).subnet_ids) == 1


# Refusals.


def test_what_keeps_one_resource_in_use_stops_the_run_before_its_first_write(tasks, proxy):
    entries = [{"network": {"name": "used"}}, {"server_group": {"name": "unused", "policy": "affinity"}}]
    tasks.run("topology", name="used", resources=entries)
    tasks.run("port", name="squatter", network="used")
    proxy.requests.clear()
    assert "squatter" in tasks.keeps("topology", name="used", resources=entries)
    assert proxy.writes == []


def test_check_mode_shows_that_a_replacement_is_forbidden(tasks):
    tasks.run("server_group", name="fixed", policy="affinity")
    (change,) = tasks.check("server_group", name="fixed", policy="anti-affinity")["changes"]
    assert change["action"] == "replace"
    assert change["blockers"] == [tasks.is_blocked("server_group", name="fixed", policy="anti-affinity")]


# Side effects.


@pytest.mark.usefixtures("routed")
def test_check_mode_shows_the_release_of_a_servers_floating_ip(witness, tasks):
    address = tasks.run("server", name="public", network="a", auto_ip=True, **TINY)["server"]["access_ipv4"]
    plan, _result, _evidence = witness.run("server", name="public", state="absent", delete_ips=True)
    assert ("floating_ip", address) in losses(plan)


def test_check_mode_shows_the_confirming_of_a_resize_and_the_waking_of_a_shelved_server(tasks, sdk):
    def status():
        return sdk.compute.get_server(server_id).status

    def shown_and_done(**options):
        plan = tasks.check("server", name="sleepy", **options)
        earlier = {action.request_id for action in sdk.compute.server_actions(server_id)}
        tasks.run("server", name="sleepy", **options)
        actions = sdk.compute.server_actions(server_id)
        return side_effects(plan), {action.action for action in actions if action.request_id not in earlier}

    server_id = tasks.run("server", name="sleepy", nics=[], **TINY)["id"]
    sdk.compute.resize_server(server_id, sdk.compute.find_flavor("m1.small").id)
    wait_for("the resize", lambda: status() == "VERIFY_RESIZE")
    shown, done = shown_and_done(power_state="shelved")
    assert "confirm" in shown
    assert "confirmResize" in done

    shown, done = shown_and_done(power_state="shelved", metadata={"tier": "db"})
    assert "The server is started for this change, and then left shelved." in shown
    assert "unshelve" in done
    assert status().startswith("SHELVED")


@pytest.mark.usefixtures("routed")
def test_check_mode_shows_an_interim_reject_and_a_policy_that_is_put_back(tasks, proxy):
    def policy(name, position, **options):
        return {"lb_l7policy": {"name": name, "listener": "front", "position": position, **options}}

    def shown_and_sent(*entries):
        options = {"name": "layer7", "resources": [*base, *entries], "prune": True}
        plan = tasks.check("topology", **options)
        proxy.requests.clear()
        tasks.run("topology", **options)
        assert not tasks.check("topology", **options)["changed"]
        return side_effects(plan), [
            write.json["l7policy"] for write in proxy.writes if "l7policy" in (write.json or ())
        ]

    base = [
        {"loadbalancer": {"name": "layer7", "vip_subnet": "a"}},
        {"lb_listener": {"name": "front", "load_balancer": "layer7", "protocol_port": 80}},
    ]
    old, new = ({"lb_pool": {"name": name, "load_balancer": "layer7"}} for name in ("old", "new"))
    last = policy("last", 2, action="REJECT")
    tasks.run("topology", name="layer7", resources=[*base, old, policy("api", 1, redirect_pool="old"), last])

    shown, sent = shown_and_sent(new, policy("api", 1, redirect_pool="new"), last)
    assert "It has action 'REJECT' while lb_pool" in shown
    assert [body["action"] for body in sent] == ["REJECT", "REDIRECT_TO_POOL"]

    shown, sent = shown_and_sent(new, policy("admin", 1, action="REJECT"), last)
    assert "it is put back at position 2." in shown
