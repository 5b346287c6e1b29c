"""Pools, sharing, QoS, forwardings, trunks, single interfaces and agents, where they meet the other kinds."""

import pytest

from tests.support import faults
from tests.support.modules import summary
from tests.support.network_agents import registered_agent
from tests.support.scenario import network
from tests.support.servers import TINY

pytestmark = [pytest.mark.slow, pytest.mark.exhaustive]

LIMIT = {"type": "bandwidth_limit", "max_kbps": 1000}
SSH = {"floating_ip": "gate", "external_port": 2222, "internal_port": 22}


def run(modules, resources, name="shop", **options):
    return modules.run("topology", name=name, resources=resources, **options)


def drift(modules, resources, **options):
    """The undeclared findings, each as its kind and the fields of an update."""
    result = run(modules, resources, audit=True, **options)
    assert result["changes"] == []
    found = result["undeclared"]
    return sorted((one["kind"], *(sorted(one["fields"]) if one["action"] == "update" else ())) for one in found)


def assert_kept_in_use(modules, cases):
    for kind, options, user in cases:
        assert user in " ".join(modules.check(kind, **options)["blockers"]), kind


@pytest.mark.guard
def test_a_forwarding_keeps_what_it_leads_through_until_a_destroy(modules, project):
    """The policy makes a circle of its own: the network's users wait for it, and it goes with the network."""
    stack = [
        {"port_forwarding": SSH | {"network_port": "db"}},
        {"floating_ip": {"name": "gate"}},
        {"port": {"name": "db", "network": "a"}},
        {"neutron_rbac_policy": {"network": "a", "target_project_id": project.id}},
        {"router_interface": {"router": "edge", "subnet": "a"}},
        {"router": {"name": "edge", "network": "public"}},
        *network("a", "10.0.0.0/24"),
    ]
    assert summary(run(modules, stack, check_mode=True)) == summary(run(modules, stack))
    cutting_off = [
        ("floating_ip", {"name": "gate", "state": "absent"}),
        ("router", {"name": "edge", "state": "absent"}),
        ("router_interface", {"router": "edge", "subnet": "a", "state": "absent"}),
        ("port", {"name": "db", "fixed_ips": []}),
    ]
    assert_kept_in_use(modules, [(*task, "forwards tcp/2222") for task in cutting_off])
    assert not modules.run("port_forwarding", **SSH, internal_ip="10.0.0.1", state="absent")["changed"]
    assert len(run(modules, stack, state="absent")["changes"]) == len(stack)
    assert list(project.sdk.network.networks(project_id=project.id)) == []


def test_one_topology_ties_trunks_pools_and_policies_together(admin_modules, project):
    modules, neutron = admin_modules, project.sdk.network
    stack = [
        {"trunk": {"name": "up", "port": "parent", "sub_ports": [{"port": "child", "segmentation_id": 7}]}},
        {"port": {"name": "parent", "network": "a"}},
        {"port": {"name": "child", "network": "a", "qos_policy": "gold"}},
        {"security_group": {"name": "ssh", "security_group_rules": [{"remote_address_group": "offices"}]}},
        {"address_group": {"name": "offices", "addresses": ["192.0.2.0/24"]}},
        {"subnet": {"name": "a", "network": "a", "subnet_pool": "teams", "prefix_length": 26}},
        {"network": {"name": "a", "qos_policy": "gold"}},
        {"subnet_pool": {"name": "teams", "prefixes": ["10.64.0.0/24"], "address_scope": "company"}},
        {"address_scope": {"name": "company"}},
        {"qos_policy": {"name": "gold", "rules": [LIMIT]}},
    ]
    plan, built = run(modules, stack, check_mode=True), run(modules, stack)
    assert summary(plan) == summary(built)
    neutron.update_port(built["resources"]["port"]["child"]["id"], device_owner="trunk:subport")  # as a driver does
    audit = run(modules, stack, audit=True, report_unmanaged=True)
    assert (audit["changes"], audit["undeclared"], audit["unmanaged"]) == ([], [], [])
    cases = [
        ("port", {"name": "child", "state": "absent"}, "trunk 'up'"),
        ("qos_policy", {"name": "gold", "state": "absent"}, "port 'child'"),
        ("address_group", {"name": "offices", "state": "absent"}, "security group 'ssh'"),
        ("address_scope", {"name": "company", "state": "absent"}, "subnet_pool 'teams'"),
        ("subnet_pool", {"name": "teams", "prefixes": ["10.80.0.0/24"]}, "subnet 'a'"),
    ]
    assert_kept_in_use(modules, cases)

    exported = modules.run("topology_info")["resources"]
    assert {kind for entry in exported for kind in entry} == {kind for entry in stack for kind in entry}
    assert run(modules, exported, audit=True)["changes"] == []
    assert len(run(modules, stack, state="absent")["changes"]) == len(stack)
    assert modules.run("topology_info")["resources"] == []


@pytest.mark.guard
def test_a_plain_run_lists_only_what_can_hang_on_its_entries(modules, project, proxy):
    stack = [{"network": {"name": "a"}}, {"port": {"name": "a", "network": "a"}}, {"volume": {"name": "a", "size": 1}}]
    run(modules, stack)
    modules.run("neutron_rbac_policy", network="a", target_project_id=project.id)
    plan = run(modules.through(proxy), stack, check_mode=True)
    assert "neutron_rbac_policy" in [one["kind"] for one in plan["undeclared"]]
    asked = {part for one in proxy.requests for part in one.path.split("/")}
    needless = {"address-groups", "address-scopes", "subnetpools", "qos", "trunks", "backups", "images"}
    assert sorted(asked & needless) == []


@pytest.mark.guard
def test_a_listed_port_becomes_an_interface_and_is_not_lost_unawares(modules, project):
    base = [*network("a", "10.0.0.0/24"), {"router": {"name": "edge"}}]
    port = {"port": {"name": "leg", "network": "a"}}
    stack = [{"router_interface": {"router": "edge", "port": "leg"}}, port, *base]
    plan, built = run(modules, stack, check_mode=True), run(modules, stack)
    assert summary(plan) == summary(built)
    leg = built["resources"]["port"]["leg"]["id"]
    assert project.sdk.network.get_port(leg).device_id == built["resources"]["router"]["edge"]["id"]
    assert drift(modules, stack) == []

    assert "take out its entry too" in modules.is_blocked("topology", name="shop", resources=[port, *base], prune=True)
    assert "is an interface of router 'edge'" in modules.is_blocked("port", name="leg", state="absent")
    for kind, options in [
        ("router_interface", {"router": "edge", "subnet": "a", "state": "absent"}),
        ("router", {"name": "edge", "interfaces": []}),
        ("router", {"name": "edge", "state": "absent"}),
    ]:
        assert [loss["id"] for loss in modules.check(kind, **options)["changes"][0]["losses"]] == [leg], options
    modules.run("port", name="spare", network="a")
    assert "joins that subnet already" in modules.is_blocked("router_interface", router="edge", port="spare")
    modules.run("port", name="spare", state="absent")
    run(modules, stack, state="absent")
    assert list(project.sdk.network.ports(project_id=project.id)) == []


def test_a_port_with_two_addresses_takes_a_task_for_each_subnet(modules):
    six = {"subnet": {"name": "six", "network": "a", "cidr": "fd00:1::/64"}}
    run(modules, [*network("a", "10.0.0.0/24"), six, {"router": {"name": "edge"}}])
    modules.run("port", name="leg", network="a")
    task = {"router": "edge", "port": "leg"}
    assert "several subnets" in modules.refuses("router_interface", **task)
    assert modules.run("router_interface", **task, subnet="a")["changed"]
    assert not modules.run("router_interface", **task, subnet="six")["changed"]
    for subnet in ("six", "a"):
        assert modules.run("router_interface", **task, subnet=subnet, state="absent")["changed"]
    assert not modules.run("router_interface", **task, state="absent")["changed"]


def test_single_interfaces_are_no_drift_to_either_topology(modules):
    core = [{"router": {"name": "edge"}}]
    joining = {"router_interface": {"router": "edge", "subnet": "a"}}
    team = [*network("a", "10.0.0.0/24"), *network("b", "10.0.1.0/24")]
    run(modules, core, name="core")
    run(modules, [*team, joining])
    assert drift(modules, core, name="core") == []

    modules.run("router_interface", router="edge", subnet="b")
    assert drift(modules, core, name="core") == [("router", "interfaces")]
    run(modules, core, name="core", exact=True)
    assert [one["ip_address"] for one in modules.run("router_interface_info")["router_interfaces"]] == ["10.0.0.1"]

    both = [*team, joining, {"router": {"name": "edge", "marked_by": "core", "interfaces": ["a"]}}]
    assert "gives its exact 'interfaces'" in modules.refuses("topology", name="shop", resources=both)
    assert [change[::2] for change in summary(run(modules, team, prune=True))] == [("router_interface", "delete")]


def test_a_topology_joins_a_router_that_none_has_made(modules):
    modules.run("router", name="edge")
    stack = [
        *network("a", "10.0.0.0/24"),
        *network("b", "10.0.1.0/24"),
        {"router_interface": {"router": "edge", "subnet": "a"}},
    ]
    run(modules, stack)
    assert drift(modules, stack) == []
    modules.run("router_interface", router="edge", subnet="b")
    assert drift(modules, stack) == [("router",)]
    run(modules, stack, exact=True)
    assert [one["ip_address"] for one in modules.run("router_interface_info")["router_interfaces"]] == ["10.0.0.1"]
    run(modules, stack, state="absent")
    assert modules.run("router_interface_info", router="edge")["router_interfaces"] == []


def test_exact_repairs_anothers_router_while_entries_join_and_leave_it(modules):
    modules.run("router", name="edge")
    subnets = [*network("a", "10.0.0.0/24"), *network("b", "10.0.1.0/24"), *network("c", "10.0.2.0/24")]
    run(modules, [*subnets, {"router_interface": {"router": "edge", "subnet": "a"}}])
    modules.run("router_interface", router="edge", subnet="b")
    run(modules, [*subnets, {"router_interface": {"router": "edge", "subnet": "c"}}], exact=True, prune=True)
    assert [one["ip_address"] for one in modules.run("router_interface_info")["router_interfaces"]] == ["10.0.2.1"]


def test_a_policy_is_an_entry_or_else_drift_and_no_export_widens_it(admin_modules, shared_project):
    modules, theirs = admin_modules, {"target_project_id": shared_project.id}
    stack = [{"network": {"name": "a"}}]
    run(modules, stack)
    policy = {"network": "a", "action": "access_as_external", **theirs}
    made = modules.run("neutron_rbac_policy", **policy)
    assert drift(modules, stack) == [("network", "external"), ("neutron_rbac_policy",)]
    assert drift(modules, [*stack, {"neutron_rbac_policy": policy}]) == []
    exported, *rest = modules.run("topology_info")["resources"]
    assert "external" not in exported["network"]
    assert rest == [{"neutron_rbac_policy": policy}]
    assert [loss["id"] for loss in modules.check("network", name="a", state="absent")["changes"][0]["losses"]] == [
        made["id"]
    ]

    by_ids = {"object_type": "network", "object_id": made["policy"]["object_id"], "action": "access_as_external"}
    assert not modules.run("neutron_rbac_policy", **by_ids, **theirs, project_id=made["policy"]["project_id"])[
        "changed"
    ]
    assert "cannot become" in modules.refuses("neutron_rbac_policy", id=made["id"], action="access_as_shared")
    moved = modules.run("neutron_rbac_policy", id=made["id"], target_project="admin")
    assert (moved["changed"], moved["id"]) == (True, made["id"])
    run(modules, stack, exact=True)
    assert drift(modules, stack) == []


def test_a_gateway_needs_a_network_that_is_external_by_then(admin_modules, project):
    modules, router = admin_modules, {"router": {"name": "edge", "network": "out"}}
    internal, subnet = network("out", "198.51.100.0/24")
    external = {"network": {"name": "out", "external": True}}
    policy = {
        "neutron_rbac_policy": {"network": "out", "action": "access_as_external", "target_project_id": project.id}
    }
    refusal = "network 'out' is not an external network"

    def is_refused(*entries):
        return refusal in " ".join(modules.check("topology", name="shop", resources=[router, *entries])["blockers"])

    for _network_exists in (False, True):
        assert [is_refused(internal), is_refused(external), is_refused(internal, policy)] == [True, False, False]
        modules.run_all(internal, subnet)
    modules.run("router", name="edge")
    assert refusal in modules.is_blocked("router", **router["router"])
    assert run(modules, [router, internal, subnet, policy])["changed"]
    assert not modules.run("router", **router["router"])["changed"]


def test_what_only_an_admin_changes_is_seen_and_put_back(admin_modules, shared_modules, project):
    modules, name = admin_modules, {"name": project.name}
    stack = [
        {"address_scope": name},
        {"subnet_pool": name | {"prefixes": ["10.64.0.0/24"]}},
        {"qos_policy": name},
        {"network": name},
        {"port": name | {"network": project.name}},
        {"floating_ip": name | {"network": "public"}},  # an admin also sees the external networks of other tests
    ]
    run(modules, stack)
    changes = {kind: {"is_shared": True} for kind in ("address_scope", "subnet_pool")}
    changes["qos_policy"] = {"is_shared": True, "is_default": True, "description": "a", "rules": [LIMIT], "tags": ["a"]}
    changes |= {kind: {"qos_policy": project.name} for kind in ("network", "port", "floating_ip")}
    modules.run_all(*({kind: name | options} for kind, options in changes.items()))
    assert drift(modules, stack) == sorted((kind, *sorted(options)) for kind, options in changes.items())
    assert len(shared_modules.run("subnet_pool_info", **name)["subnet_pools"]) == 1
    run(modules, stack, exact=True)
    assert drift(modules, stack) == []
    assert shared_modules.run("subnet_pool_info", **name)["subnet_pools"] == []


def test_what_is_in_use_stays_shared_until_its_own_project_has_a_policy(admin_modules, project):
    modules, name = admin_modules, {"name": project.name}
    shared = name | {"is_shared": True}
    modules.run_all(
        {"address_scope": shared},
        {"subnet_pool": shared | {"prefixes": ["10.64.0.0/24"], "address_scope": project.name}},
        {"qos_policy": shared},
        {"network": name | {"qos_policy": project.name}},
        {"subnet": name | {"network": project.name, "subnet_pool": project.name, "prefix_length": 26}},
    )
    for kind, user in (("subnet_pool", "subnet"), ("address_scope", "subnet_pool"), ("qos_policy", "network")):
        assert f"keeps it shared while it is used by {user} " in modules.is_blocked(kind, **name, is_shared=False)
    for kind in ("address_scope", "subnet_pool", "qos_policy"):
        modules.run("neutron_rbac_policy", **{kind: project.name}, target_project_id=project.id)
        assert modules.run(kind, **name, is_shared=False)["changed"]
        assert not modules.run(kind, **name, is_shared=False)["changed"]


def test_a_qos_policy_stays_for_the_networks_and_gateways_of_other_projects(
    admin_modules, shared_modules, admin_sdk, project
):
    name = {"name": project.name}
    policy = admin_modules.run("qos_policy", **name, is_shared=True)
    shared_modules.run("network", **name, qos_policy=policy["id"])
    router = shared_modules.run("router", **name, network="public")["router"]
    gateway = {"network_id": router["external_gateway_info"]["network_id"], "qos_policy_id": policy["id"]}
    admin_sdk.network.update_router(router["id"], external_gateway_info=gateway)
    for change in ({"is_shared": False}, {"state": "absent"}):
        message = admin_modules.is_blocked("qos_policy", **name, **change)
        assert f"used by network '{project.name}'" in message
        assert f"used by the gateway of router '{project.name}'" in message
    shared_modules.run_all(*({kind: name | {"state": "absent"}} for kind in ("router", "network")))
    assert admin_modules.run("qos_policy", **name, is_shared=False)["changed"]


def test_a_policy_is_pruned_once_its_users_have_another(admin_modules):
    def stack(policy):
        return [{"qos_policy": {"name": policy, "is_default": True}}, {"network": {"name": "a", "qos_policy": policy}}]

    run(admin_modules, stack("bronze"))
    assert "is the project's default" in admin_modules.is_blocked("topology", name="shop", resources=stack("gold"))
    run(admin_modules, stack("gold"), prune=True)
    assert drift(admin_modules, stack("gold")) == []


def test_a_forwarding_follows_a_replaced_server_and_one_by_hand_is_drift(admin_modules):
    def stack(**server):
        return [
            *network("a", "10.0.0.0/24"),
            {"router": {"name": "edge", "network": "public"}},
            {"router_interface": {"router": "edge", "subnet": "a"}},
            {"qos_policy": {"name": "gold"}},
            {"server": {"name": "db", **TINY, "nics": [{"network": "a", "qos_policy": "gold"}], **server}},
            {"floating_ip": {"name": "gate"}},
            {"port_forwarding": SSH | {"server": "db"}},
        ]

    modules, ranges = admin_modules, {"external_port": "8000:8010", "internal_port": "9000:9010"}
    run(modules, stack())
    modules.run_all(
        {"floating_ip": {"name": "side"}}, {"port_forwarding": {"floating_ip": "side", "server": "db", **ranges}}
    )
    (finding,) = run(modules, stack(), exact=True)["undeclared"]
    assert (finding["name"], finding["risk"]) == ("side tcp/8000:8010", "exposes")
    assert "already forwards" in modules.is_blocked(
        "port_forwarding", **SSH | {"floating_ip": "side", "server": "db", "external_port": 8005}
    )
    assert "forwarding of tcp/2222" in str(modules.check("server", name="db", nics=[])["changes"][0]["side_effects"])
    modules.run("port_forwarding", floating_ip="side", **ranges, state="absent")

    replaced = run(modules, stack(config_drive=True, allow_replace=True))["resources"]["server"]["db"]
    (forwarding,) = modules.run("port_forwarding_info")["port_forwardings"]
    assert forwarding["internal_port_id"] == replaced["interfaces"][0]["port_id"]
    run(modules, stack(config_drive=True), state="absent")


def test_routes_between_segments_are_no_drift_and_a_replaced_subnet_keeps_its_place(admin_modules, project):
    stack = [{"network": {"name": "racks"}}, {"subnet_pool": {"name": "teams", "prefixes": ["10.64.0.0/22"]}}]
    for rack in ("one", "two"):
        place = {"name": rack, "network": "racks"}
        stack.append(
            {"network_segment": place | {"network_type": "flat", "physical_network": f"{project.name}-{rack}"}}
        )
        stack.append({"subnet": place | {"network_segment": rack, "subnet_pool": "teams", "prefix_length": 26}})
    old = run(admin_modules, stack)["resources"]["subnet"]["one"]
    assert any(subnet.host_routes for subnet in project.sdk.network.subnets(network_id=old["network_id"]))
    assert drift(admin_modules, stack) == []
    new = admin_modules.run("subnet", name="one", prefix_length=25, allow_replace=True)["subnet"]
    assert (new["segment_id"], new["subnet_pool_id"], new["cidr"][-3:]) == (
        old["segment_id"],
        old["subnet_pool_id"],
        "/25",
    )
    run(admin_modules, stack, state="absent")
    assert admin_modules.run("networks_info", name="racks")["networks"] == []


def test_an_agent_is_disabled_and_deleted_and_members_are_not_told_that_it_is_gone(admin_modules, modules, project):
    host = {"host": project.name}
    with registered_agent(project.name) as agent_id, registered_agent(project.name, "Metadata agent", "metadata"):
        assert "2 resources" in admin_modules.refuses("network_agent", **host, state="absent")
        assert "role admin" in modules.refuses("network_agent", **host, state="absent")
        task = host | {"binary": "neutron-dhcp-agent", "is_admin_state_up": False, "description": "New disks"}
        assert (
            admin_modules.check("network_agent", **task)["diff"] == admin_modules.run("network_agent", **task)["diff"]
        )
        assert not admin_modules.run("network_agent", **task)["changed"]
        (agent,) = admin_modules.run("network_agent_info", **host, filters={"is_admin_state_up": False})["agents"]
        assert (agent["id"], agent["description"], agent["is_alive"]) == (agent_id, "New disks", False)
        assert admin_modules.run("network_agent", id=agent_id, state="absent")["changed"]
        assert not admin_modules.run("network_agent", **task, state="absent")["changed"]
        assert "no such agent" in admin_modules.refuses("network_agent", **task)


def test_a_cloud_without_the_extensions_is_not_asked_for_their_resources(shared_modules, proxy):
    lacking = {"qos": "qos", "trunk": "trunks", "segment": "segments", "address-group": "address-groups"}
    lacking |= {"rbac-policies": "rbac-policies", "floating-ip-port-forwarding": "port_forwardings"}
    for extension, collection in lacking.items():
        proxy.add(faults.hide_extension(extension, collections=(collection,)), service="neutron")
    bare, stack = shared_modules.through(proxy), [{"network": {"name": "bare"}}]
    run(bare, stack)
    assert drift(bare, stack, report_unmanaged=True) == []
    for kind, options, extension in [
        ("network", {"qos_policy": "gold"}, "qos"),
        ("address_group", {}, "address-group"),
        ("network_segment", {"network": "bare", "network_type": "flat"}, "segment"),
    ]:
        assert f"needs Neutron's extension {extension}," in bare.refuses(kind, name="bare", **options)
    run(bare, stack, state="absent")
    assert [one.path for one in proxy.requests if set(one.path.split("/")) & set(lacking.values())] == []
