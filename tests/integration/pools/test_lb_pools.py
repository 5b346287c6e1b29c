"""Machine pools behind load balancers."""

import multiprocessing
import re
import signal

import pytest

from tests.support import faults
from tests.support.balancing import Checks, addresses, capacity, members
from tests.support.modules import summary
from tests.support.octavia import balancer, each_change, writes_to_octavia
from tests.support.replacement import run_task
from tests.support.scenario import network
from tests.support.servers import TINY, changes

pytestmark = [pytest.mark.slow, pytest.mark.exhaustive]

WEB = {"pool": "web", "protocol_port": 80}
MONITOR = {"lb_health_monitor": {"name": "up", "pool": "web", "delay": 1, "resp_timeout": 1, "max_retries": 1}}
FRONT = [*network("a", "10.0.0.0/24"), *balancer("shop")]


def pool(version=1, on="a", **options):
    template = TINY | {"network": on, "userdata": f"version {version}"}
    usual = {"name": "web", "replicas": 2, "template": template, "lb_pools": [WEB], "drain_time": 0}
    return {name: value for name, value in (usual | options).items() if value is not None}


def task(*arguments, **options):
    return pool(*arguments, **{"cluster": "prod", "allow_replace": True} | options)


def stack(*entries, **options):
    return {"name": "prod", "resources": [*FRONT, *entries], "prune": True, "allow_replace": True} | options


def deploy(modules, *entries):
    return modules.run("topology", **stack(*entries))["resources"]["lb_pool"]["web"]["id"]


def audit(modules, options):
    return modules.check("topology", **options, report_unmanaged=True)


def assert_clean(modules, options):
    found = audit(modules, options)
    assert (found["changes"], found["undeclared"], found["unmanaged"], found["marked"]) == ([], [], [], [])


def assert_all_serve(project, pool_id, count):
    machines = [address for server in project.sdk.compute.servers() for address in addresses(server)]
    assert len(machines) == count
    assert sorted((one.address, one.weight) for one in members(project, pool_id)) == [(a, 1) for a in sorted(machines)]


def steps(proxy):
    """The writes that change capacity, in order."""
    names = {
        ("POST", "servers"): "build",
        ("POST", "members"): "join",
        ("PUT", "members"): "drain",
        ("DELETE", "members"): "leave",
        ("DELETE", "servers"): "delete",
    }
    found = ((one, re.search(r"/(servers|members)(/[-0-9a-f]+)?$", one.path)) for one in proxy.writes)
    return [names[one.method, match[1]] for one, match in found if match and (one.status or 500) < 400]


def test_a_roll_keeps_its_capacity_and_a_sick_machine_halts_it(modules, project, proxy):
    checks, modules = Checks(proxy), modules.through(proxy)
    pool_id = deploy(modules, MONITOR, {"machine_pool": pool()})
    first, second = (stack(MONITOR, {"machine_pool": pool(version)}) for version in (1, 2))
    assert_clean(modules, first)
    old = {one.id for one in members(project, pool_id)}

    with capacity(project, pool_id, lambda member: member.id in old | checks.online) as seen:
        checks.is_broken = lambda member: member["id"] not in old
        halted = modules.attempt("topology", **stack(MONITOR, {"machine_pool": pool(3, timeout=20)}))
        assert "to call it healthy (it is ERROR)" in halted["msg"]
        assert steps(proxy)[-2:] == ["build", "join"]
        proxy.requests.clear()
        again = modules.attempt("topology", **stack(MONITOR, {"machine_pool": pool(3, timeout=3)}))
        assert "to call it healthy" in again["msg"]
        assert steps(proxy) == []

        sick = {one.id for one in members(project, pool_id)} - old
        checks.is_broken = lambda member: member["id"] in sick
        result = changes(modules, "topology", **second)
    assert min(seen) == 2
    assert steps(proxy) == ["drain", "leave", "delete", *["build", "join", "drain", "leave", "delete"] * 2]
    leaving = [one for one in result["changes"] if one["id"] in old]
    assert [any("drained first" in text for text in one["side_effects"]) for one in leaving] == [True, True]
    assert_all_serve(project, pool_id, 2)
    assert_clean(modules, second)


def test_changes_by_hand_and_a_failed_machine_are_drift(modules, project, admin_sdk):
    declared = stack({"machine_pool": pool(lb_pools=[WEB | {"weight": 5}])})
    pool_id = changes(modules, "topology", **declared)["resources"]["lb_pool"]["web"]["id"]
    exported = modules.run("topology_info")["resources"]
    by_kind = {kind: options for entry in exported for kind, options in entry.items()}
    assert by_kind["machine_pool"]["lb_pools"] == [WEB | {"load_balancer": "shop", "weight": 5}]
    assert "lb_member" not in by_kind
    of_export = audit(modules, {"name": "prod", "resources": exported})
    assert (of_export["changes"], of_export["undeclared"], of_export["unmanaged"]) == ([], [], [])

    omitted = audit(modules, stack({"machine_pool": pool(lb_pools=None)}))
    assert omitted["changes"] == []
    assert [(one["kind"], one["action"]) for one in omitted["undeclared"]] == [("lb_member", "delete")] * 2
    assert_clean(modules, stack({"machine_pool": pool(lb_pools=None, ignore_changes=["lb_pools"])}))

    modules.run("lb_member", pool="web", name="prod-web-0:80", drained=True)
    modules.run("lb_member", pool="web", name="prod-web-1:80", state="absent")
    by_hand = [("prod-web-0:80", "update"), ("prod-web-1:80", "create")]
    assert [row[1:3] for row in summary(audit(modules, declared))] == by_hand
    assert [row[1:3] for row in summary(modules.run("topology", **declared))] == by_hand
    assert_clean(modules, declared)

    modules.run("lb_member", pool="web", name="prod-web-0:80", drained=True)
    modules.run("lb_pool", name="web", description="by hand")
    admin_sdk.compute.reset_server_state(project.sdk.compute.find_server("prod-web-1").id, "error")
    found = audit(modules, declared | {"allow_replace": False})
    assert {("prod-web-0:80", "update"), ("prod-web-1", "replace")} <= {row[1:3] for row in summary(found)}
    assert [(one["kind"], list(one["fields"])) for one in found["undeclared"]] == [("lb_pool", ["description"])]
    modules.run("topology", **declared, exact=True)
    assert_clean(modules, declared)

    modules.run("server", name="prod-web-0", state="absent")
    changes(modules, "topology", **stack({"machine_pool": pool()}))
    assert_all_serve(project, pool_id, 2)


def test_members_follow_the_option_and_are_drained_however_they_leave(modules, project, proxy):
    def run(module, **options):
        proxy.requests.clear()
        modules.through(proxy).run(module, **options)
        return steps(proxy)

    other_port = WEB | {"protocol_port": 8080, "weight": 5}
    other = {"lb_member": {"name": "other", "pool": "web", "address": "10.0.0.1", "protocol_port": 81, "subnet": "a"}}
    pool_id = deploy(modules, other, {"machine_pool": pool(replicas=1)})
    with capacity(project, pool_id) as seen:
        assert run("machine_pool", **task(replicas=1, lb_pools=[other_port])) == ["join", "drain", "leave"]
        # A roll without `lb_pools` goes on from one with it, whose new machine had not joined yet.
        refusal = proxy.add(faults.answer(403), service="octavia", write=True)
        assert modules.through(proxy).attempt("machine_pool", **task(2, replicas=1, lb_pools=[other_port]))["failed"]
        proxy.rules.remove(refusal)
        assert run("machine_pool", **task(2, replicas=1, lb_pools=None)) == ["join", "drain", "leave", "delete"]
    assert min(seen) == 1
    assert sorted((one.protocol_port, one.weight) for one in members(project, pool_id)) == [(81, 1), (8080, 5)]

    assert run("machine_pool", **task(2, replicas=1, lb_pools=[])) == ["drain", "leave"]
    assert run("machine_pool", **task(2, replicas=1)) == ["join"]
    assert "its work gets 0 s to end" in str(modules.check("topology", **stack(other))["changes"])
    assert run("machine_pool", **task(2, replicas=1, drain_time=1)) == []
    assert "its work gets 1 s to end" in str(modules.check("topology", **stack(other))["changes"])
    assert run("topology", **stack(other)) == ["drain", "leave", "delete"]
    assert_clean(modules, stack(other))

    run("machine_pool", **task(replicas=1))
    beside = audit(modules, stack(other))  # a task's pool may use a topology's load balancer
    assert (beside["changes"], beside["undeclared"]) == ([], [])
    assert run("machine_pool", name="web", cluster="prod", state="absent", drain_time=0) == ["drain", "leave", "delete"]
    assert [one.name for one in members(project, pool_id)] == ["other"]


def test_scaling_down_takes_what_gets_no_traffic_and_on_ovn_drains_by_disabling(modules, project, proxy):
    def as_ovn(document):
        for one in document.get("loadbalancers") or [document["loadbalancer"]]:
            one["provider"] = "ovn"

    def scale(replicas):
        proxy.requests.clear()
        modules.through(proxy).run("machine_pool", name="web", cluster="prod", replicas=replicas, drain_time=1)
        return sorted(one.name for one in members(project, pool_id))

    pool_id = deploy(modules, {"machine_pool": pool(replicas=3, availability_zones=["nova", "zone-b"])})
    modules.run("lb_member", pool="web", name="prod-web-1:80", drained=True)  # the only one in its zone
    assert scale(2) == ["prod-web-0:80", "prod-web-2:80"]
    proxy.add(faults.edit_json(as_ovn), method="GET", path="/loadbalancers(/[^/]+)?$")
    assert scale(1) == ["prod-web-0:80"]
    assert steps(proxy) == ["drain", "leave", "delete"]
    assert writes_to_octavia(proxy)[0].json["member"]["admin_state_up"] is False


def test_a_roll_moves_to_a_new_network_while_the_old_one_is_pruned(modules, project):
    def on(name, cidr):
        machines = pool(on=name)
        machines["template"]["auto_ip"] = True
        router = {"router": {"name": "edge", "network": "public", "interfaces": ["a", name]}}
        return [*network(name, cidr), router, {"machine_pool": machines}]

    pool_id = deploy(modules, *on("old", "10.0.1.0/24"))
    moved = stack(*on("new", "10.0.2.0/24"))
    with capacity(project, pool_id) as seen:
        result = changes(modules, "topology", **moved)
    assert min(seen) == 2
    assert [one.subnet_id for one in members(project, pool_id)] == [result["resources"]["subnet"]["new"]["id"]] * 2
    assert project.sdk.network.find_network("old", project_id=project.id) is None
    assert_clean(modules, moved)
    changes(modules, "topology", **moved | {"state": "absent"})
    assert modules.run("topology_info")["resources"] == []


def test_a_saved_plan_finishes_a_roll_that_is_killed_after_each_write(modules, project, proxy, tmp_path):
    pool_id, file = deploy(modules, {"machine_pool": pool()}), str(tmp_path / "roll.plan")
    old, rolled = {one.id for one in project.sdk.compute.servers()}, stack({"machine_pool": pool(2)})
    modules.check("topology", **rolled, save_plan=file)
    assert "not as in the plan" in modules.refuses("topology", **stack({"machine_pool": pool(3)}), plan_file=file)
    arguments, runs = (modules.through(proxy).cloud, modules.directory, "topology", rolled | {"plan_file": file}), []

    def kill_once_done(request, forward):
        response = forward(request)
        if response.status < 400 and request.service in ("nova", "octavia"):
            runs[-1].kill()
        return response

    proxy.add(faults.clock_ahead(lambda: 3600 * len(runs)), method="GET", path="/security-groups$")
    proxy.add(kill_once_done, write=True)
    with capacity(project, pool_id) as seen:
        while not runs or (runs[-1].exitcode == -signal.SIGKILL and len(runs) < 30):
            runs.append(multiprocessing.get_context("forkserver").Process(target=run_task, args=arguments))
            runs[-1].start()
            runs[-1].join()
    assert runs[-1].exitcode == 0
    assert len(runs) > 10
    assert min(seen) == 2
    assert steps(proxy) == ["build", "join", "drain", "leave", "delete"] * 2
    assert old.isdisjoint(one.id for one in project.sdk.compute.servers())
    assert_all_serve(project, pool_id, 2)
    assert_clean(modules, rolled)


def test_a_roll_needs_room_for_one_more_member_and_its_plan_retries_a_failed_one(modules, project, admin_sdk, tmp_path):
    def limit(count):
        admin_sdk.load_balancer.put(f"/lbaas/quotas/{project.id}", json={"quota": {"member": count}}).raise_for_status()

    pool_id, file = deploy(modules, {"machine_pool": pool()}), str(tmp_path / "roll.plan")
    rolled = stack({"machine_pool": pool(2)})
    limit(2)
    assert "members is too small: the plan needs 1, the project uses 2," in modules.is_blocked("topology", **rolled)
    limit(3)
    modules.check("topology", **rolled, save_plan=file)
    with capacity(project, pool_id, lambda member: member.provisioning_status != "ERROR") as seen:
        with each_change(project.sdk.load_balancer.find_load_balancer("shop").id, fails=True):
            assert "is in ERROR" in modules.attempt("topology", **rolled, plan_file=file)["msg"]
        modules.run("topology", **rolled, plan_file=file)
    assert min(seen) == 2
    assert_all_serve(project, pool_id, 2)


@pytest.mark.parametrize("lb_pools", [[WEB], None])
def test_the_machines_join_the_replacement_of_a_balancers_pool(modules, project, lb_pools):
    deploy(modules, {"machine_pool": pool(replicas=1)})
    entries = [*FRONT[:-1], {"lb_pool": FRONT[-1]["lb_pool"] | {"protocol": "PROXY"}}]
    replaced = stack(resources=[*entries, {"machine_pool": pool(replicas=1, lb_pools=lb_pools)}])
    assert_all_serve(project, changes(modules, "topology", **replaced)["resources"]["lb_pool"]["web"]["id"], 1)


def test_each_cluster_of_a_cluster_pool_gets_its_own_members(modules, project):
    options = {"name": "ci", "size": 1, "template": [*FRONT, {"machine_pool": pool(replicas=1)}]}
    modules.run("cluster_pool", **options)
    assert not modules.run("cluster_pool", **options)["changed"]
    (found,) = modules.run("lb_pool_info")["pools"]
    assert_all_serve(project, found["id"], 1)
    modules.run("cluster_pool", name="ci", state="absent")
    assert modules.run("topology_info")["resources"] == []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"lb_pools": [{"pool": "web"}]}, "missing required option: protocol_port"),
        ({"lb_pools": [WEB | {"pool": "wed"}]}, "no lb_pool 'wed'"),
        ({"lb_pools": [WEB, WEB | {"weight": 2}]}, "port 80 of pool 'web' twice"),
        ({"lb_pools": [WEB | {"weight": 0}]}, "weight"),
        ({"lb_pools": [WEB | {"network": "public"}]}, "no address in network 'public'"),
        ({"template": TINY | {"nics": []}}, "no network"),
        ({"drain_time": 3601}, "3600"),
        ({"lb_pools": [WEB | {"pool": "exact"}]}, "gives its exact 'members'. Leave that list out"),
    ],
)
def test_bad_memberships_are_refused(shared_modules, options, words):
    exact = {"lb_pool": {"name": "exact", "load_balancer": "shop", "members": []}}
    assert words in shared_modules.refuses("topology", **stack(exact, {"machine_pool": pool(**options)}))
