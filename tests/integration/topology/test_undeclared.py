"""What hangs on a stack is drift, an untouched stack is clean, and one odd resource hides nothing else."""

import pytest

from tests.lab.projects import find_role, temporary_project
from tests.support import faults
from tests.support.modules import Modules
from tests.support.scenario import PUBLIC_KEY, network

pytestmark = pytest.mark.slow

SERVER = {"image": "cirros", "flavor": "m1.tiny", "network": "shop"}
SSH = {"protocol": "tcp", "port_range_min": 22, "port_range_max": 22}
POSTGRES = {"direction": "ingress", "protocol": "tcp", "port_range_min": 5432, "port_range_max": 5432}
ROUTED = [*network("shop", "10.0.0.0/24"), {"router": {"name": "shop", "network": "public", "interfaces": ["shop"]}}]


def audited(modules, resources, **options):
    return modules.run("topology", name="shop", resources=resources, audit=True, **options)


def findings(result):
    return sorted(
        (one["kind"], one["action"], *sorted(one["fields"]) * (one["action"] == "update"))
        for one in result["undeclared"]
    )


def is_clean(result):
    return (result["changes"], result["undeclared"]) == ([], [])


def test_what_hangs_on_a_stack_is_drift_and_exact_takes_it_off(modules, project, admin_sdk):
    stack = [
        *ROUTED,
        {"security_group": {"name": "db"}},
        {"security_group_rule": {"security_group": "db", **SSH}},
        {"server": {"name": "db", **SERVER, "security_groups": ["db"]}},
        {"loadbalancer": {"name": "lb", "vip_subnet": "shop"}},
        {"lb_listener": {"name": "front", "load_balancer": "lb", "protocol_port": 80}},
        {"lb_l7policy": {"name": "away", "listener": "front", "redirect_url": "https://shop.example/"}},
        {"lb_pool": {"name": "open", "load_balancer": "lb"}},
        {
            "lb_pool": {
                "name": "exact",
                "load_balancer": "lb",
                "members": [{"address": "10.0.0.60", "protocol_port": 80}],
            }
        },
    ]
    built = modules.run("topology", name="shop", resources=stack)["resources"]
    assert is_clean(audited(modules, stack))

    neutron, group, server = project.sdk.network, built["security_group"]["db"], built["server"]["db"]
    port_id = server["interfaces"][0]["port_id"]
    neutron.create_security_group_rule(security_group_id=group["id"], remote_ip_prefix="0.0.0.0/0", **POSTGRES)
    egress = next(one for one in neutron.security_group_rules(security_group_id=group["id"], direction="egress"))
    neutron.delete_security_group_rule(egress)
    neutron.update_port(port_id, security_groups=[], port_security_enabled=False)
    for kind, shared in (("network", built["network"]["shop"]), ("security_group", group)):
        neutron.create_rbac_policy(
            object_type=kind,
            object_id=shared["id"],
            action="access_as_shared",
            target_project_id=admin_sdk.current_project_id,
        )
    modules.run_all(
        {"floating_ip": {"server": "db"}},
        {"lb_member": {"pool": "open", "address": "10.0.0.61", "protocol_port": 80}},
        {"lb_member": {"pool": "exact", "address": "10.0.0.60", "protocol_port": 80, "weight": 9}},
        {"lb_listener": {"name": "back door", "load_balancer": "lb", "protocol_port": 2222}},
        {"lb_l7rule": {"l7policy": "away", "type": "PATH", "compare_type": "EQUAL_TO", "value": "/"}},
        {"volume": {"name": "pvc-1", "size": 1}},
        {"server_volume": {"server": "db", "volume": "pvc-1"}},
        {"port": {"name": "k8s-1", "network": "shop"}},
    )
    project.sdk.compute.lock_server(server["id"])

    result = audited(modules, stack)
    assert result["changes"] == []
    assert findings(result) == [
        ("floating_ip", "delete"),
        ("lb_l7rule", "delete"),
        ("lb_listener", "delete"),
        ("lb_member", "delete"),
        ("lb_pool", "update", "members"),
        *[("neutron_rbac_policy", "delete")] * 2,
        ("port", "delete"),
        ("security_group", "update", "stock_rules"),
        ("security_group_rule", "delete"),
        ("server", "update", "locked", "port_settings"),
        ("server_volume", "delete"),
    ]
    rule = next(one for one in result["undeclared"] if one["kind"] == "security_group_rule")
    assert (rule["summary"], rule["risk"]) == (["Found: tcp/5432 from 0.0.0.0/0. Declared: none."], "exposes")
    project.sdk.compute.unlock_server(server["id"])

    patterns = ["port.k8s-*", "volume.pvc-*"]
    spared = modules.run("topology", name="shop", resources=stack, exact=True, audit_ignore=patterns)
    assert spared["undeclared"] == []
    assert is_clean(audited(modules, stack, audit_ignore=patterns))
    assert findings(audited(modules, stack)) == [("port", "delete"), ("server_volume", "delete")]
    assert neutron.get_port(port_id).security_group_ids == [group["id"]]

    modules.run("topology", name="shop", resources=stack, exact=True)
    result = audited(modules, stack, report_unmanaged=True)
    assert is_clean(result)
    assert sorted(one["kind"] for one in result["unmanaged"]) == ["floating_ip", "volume"]


@pytest.mark.exhaustive
def test_sharing_and_states_that_no_option_sets_are_seen(modules, project, admin_sdk):
    stack = [
        *network("shop", "10.0.0.0/24"),
        {"port": {"name": "vip", "network": "shop"}},
        {"image": {"name": "golden"}},
        *({"volume": {"name": name, "size": 1}} for name in ("offered", "locked")),
    ]
    built = modules.run("topology", name="shop", resources=stack)["resources"]
    sdk, subnet = project.sdk, built["subnet"]["shop"]["id"]
    sdk.image.add_member(built["image"]["golden"]["id"], member_id=admin_sdk.current_project_id)
    transfer = sdk.block_storage.create_transfer(volume_id=built["volume"]["offered"]["id"])
    sdk.block_storage.set_volume_readonly(built["volume"]["locked"]["id"], True)
    sdk.network.update_network(built["network"]["shop"]["id"], port_security_enabled=False)
    sdk.network.update_subnet(subnet, gateway_ip=None)
    sdk.network.update_port(built["port"]["vip"]["id"], fixed_ips=[{"ip_address": f"10.0.0.{n}"} for n in (8, 9)])
    try:
        assert findings(audited(modules, stack)) == [
            ("image", "update", "shared_with"),
            ("network", "update", "port_security_enabled"),
            ("port", "update", "further_addresses"),
            ("subnet", "update", "gateway_ip"),
            ("volume", "update", "is_read_only"),
            ("volume", "update", "offered_for_transfer"),
        ]
        assert any("shared_with of image 'golden'" in note for note in modules.run("topology_info")["left_out"])
        left = modules.run("topology", name="shop", resources=stack, exact=True)
        assert findings(left) == [("port", "update", "further_addresses"), ("volume", "update", "offered_for_transfer")]
        assert all("by hand" in one["advice"] for one in left["undeclared"])
        assert findings(audited(modules, stack)) == findings(left)
        assert "add `port.vip.further_addresses` to `audit_ignore`" in left["undeclared"][0]["advice"]
        assert findings(audited(modules, stack, audit_ignore=["port.vip.further_addresses"])) == findings(left)[1:]
    finally:
        sdk.block_storage.delete_transfer(transfer)


def test_wiped_marks_and_a_disabled_interface_are_drift(modules, project):
    addresses = [{"ip_address": f"10.0.0.{number}"} for number in (8, 9)]
    stack = [
        *ROUTED,
        {"port": {"name": "vip", "network": "shop", "fixed_ips": addresses}},
        {"floating_ip": {"port": "vip", "fixed_address": "10.0.0.9"}},
        {"security_group": {"name": "theirs"}},
        {"security_group": {"name": "web"}},
    ]
    neutron = project.sdk.network
    neutron.create_security_group(name="theirs")
    built = modules.run("topology", name="shop", resources=stack)["resources"]
    assert is_clean(audited(modules, stack))

    neutron.set_tags(neutron.find_security_group("web"), ["team-a"])
    (interface,) = neutron.ports(device_id=built["router"]["shop"]["id"], network_id=built["network"]["shop"]["id"])
    neutron.update_port(interface, admin_state_up=False)
    lost = ("security_group", "update", "owner")
    assert findings(audited(modules, stack)) == [("router", "update", "disabled_interfaces"), lost]
    modules.run("topology", name="shop", resources=stack, exact=True)
    assert findings(audited(modules, stack)) == [lost]

    stack[-1] = {"security_group": {"name": "web", "adopt": True, "tags": ["team-a"]}}
    modules.run("topology", name="shop", resources=stack)
    assert is_clean(audited(modules, stack))
    modules.run("topology", name="shop", state="absent")
    assert neutron.find_security_group("default").tags == []


@pytest.mark.exhaustive
def test_what_another_topology_adds_and_what_is_ignored_is_no_drift(modules):
    stack = [
        *ROUTED,
        *network("back", "10.0.1.0/24"),
        {"security_group": {"name": "web"}},
        {"server": {"name": "web", **SERVER, "ignore_changes": ["tags", "power_state"]}},
    ]
    addition = [
        {"security_group_rule": {"security_group": "web", **SSH}},
        {"floating_ip": {"server": "web", "nat_destination": "shop"}},
        {"server_interface": {"server": "web", "network": "back"}},
        {"server_metadata": {"name": "web", "metadata": {"role": "web", "tier": "front"}}},
        {"port": {"name": "theirs", "network": "shop"}},
    ]
    modules.run("topology", name="shop", resources=stack)
    modules.run("topology", name="addition", resources=addition)
    modules.run("server", name="web", tags=["by-hand"], power_state="stopped")
    assert is_clean(audited(modules, stack))
    assert not modules.run("topology", name="shop", resources=stack, exact=True)["changed"]


def test_a_narrowed_rule_is_drift_until_a_prune_closes_it(modules, project):
    def stack(source):
        rule = {"security_group": "ssh", "remote_ip_prefix": source, **SSH}
        return [{"security_group": {"name": "ssh"}}, {"security_group_rule": rule}]

    modules.run("topology", name="shop", resources=stack("0.0.0.0/0"))
    modules.run("topology", name="shop", resources=stack("192.0.2.0/24"))
    (finding,) = audited(modules, stack("192.0.2.0/24"))["undeclared"]
    assert finding["summary"] == ["Found: tcp/22 from 0.0.0.0/0. Declared: none."]
    modules.run("topology", name="shop", resources=stack("192.0.2.0/24"), prune=True)
    assert [rule.remote_ip_prefix for rule in project.sdk.network.security_group_rules(protocol="tcp")] == [
        "192.0.2.0/24"
    ]


def test_a_prune_closes_the_wider_rule_of_a_stack_that_has_no_records(modules, project):
    neutron = project.sdk.network
    group = neutron.set_tags(neutron.create_security_group(name="ssh"), ["plumbline.owner=shop"])
    for ports in (SSH, POSTGRES):
        neutron.create_security_group_rule(security_group_id=group.id, **{"direction": "ingress"} | ports)
    rule = {"security_group": "ssh", "remote_ip_prefix": "192.0.2.0/24", **SSH}
    modules.run(
        "topology",
        name="shop",
        resources=[{"security_group": {"name": "ssh"}}, {"security_group_rule": rule}],
        prune=True,
    )
    rules = {(rule.port_range_min, rule.remote_ip_prefix) for rule in neutron.security_group_rules(protocol="tcp")}
    assert rules == {(22, "192.0.2.0/24"), (5432, None)}


def test_an_odd_entry_or_a_broken_service_hides_no_other_finding(modules, project, proxy):
    neutron = project.sdk.network
    neutron.create_network(name="theirs")
    stack = [
        {"network": {"name": "theirs"}},
        {"subnet": {"name": "theirs", "network": "theirs", "cidr": "10.0.0.0/24"}},
        {"security_group": {"name": "db"}},
        {"volume": {"name": "data", "size": 1}},
    ]
    group = modules.run("topology", name="shop", resources=stack)["resources"]["security_group"]["db"]
    neutron.create_network(name="theirs")
    neutron.create_security_group_rule(security_group_id=group["id"], **POSTGRES)
    stack.append({"server": {"name": "lost", "image": "deleted", "flavor": "m1.tiny", "nics": []}})

    result = audited(modules, stack, prune=True)
    assert [(one["kind"], one["action"]) for one in result["changes"]] == [("network", "update"), ("server", "create")]
    assert "there is no image 'deleted'" in result["changes"][1]["summary"][-1]
    assert findings(result) == [("security_group_rule", "delete")]
    assert ("subnet", None) in [(one["kind"], one["field"]) for one in result["unchecked"]]

    proxy.add(faults.answer(400, {"badRequest": {"message": "Broken."}}), service="cinder")
    result = modules.through(proxy).attempt("topology", name="shop", resources=stack, audit=True)
    assert result["failed"]
    assert "Broken" in result["msg"]
    assert findings(result) == [("security_group_rule", "delete")]


def test_a_refused_service_is_unchecked_and_stops_nothing(modules, proxy):
    stack = network("shop", "10.0.0.0/24")
    proxy.add(faults.answer(403, {"faultstring": "Policy does not allow this."}), service="octavia")
    member = modules.through(proxy)
    member.run("topology", name="shop", resources=stack, prune=True)
    result = audited(member, stack, report_unmanaged=True)
    assert is_clean(result)
    assert ("loadbalancer", "*") in [(one["kind"], one["name"]) for one in result["unchecked"]]
    assert any("every loadbalancer" in note for note in member.run("topology_info")["left_out"])
    assert len(member.run("topology", name="shop", state="absent")["changes"]) == 2


@pytest.mark.exhaustive
def test_an_auditor_does_not_miss_the_deployers_keypair(modules, project, admin_sdk, tmp_path):
    stack = [{"keypair": {"name": "ops", "public_key": PUBLIC_KEY}}]
    modules.run("topology", name="shop", resources=stack)
    with temporary_project("test", quick_login=True) as other:
        admin_sdk.identity.assign_project_role_to_user(project.id, other.sdk.current_user_id, find_role("reader"))
        auditor = Modules(other.cloud | {"auth": other.cloud["auth"] | {"project_name": project.name}}, tmp_path)
        result = audited(auditor, stack)
    assert is_clean(result)
    assert "belongs to the user" in next(one["reason"] for one in result["unchecked"] if one["kind"] == "keypair")
    project.sdk.compute.delete_keypair("ops")
    assert [one["action"] for one in audited(modules, stack)["changes"]] == ["create"]


@pytest.mark.exhaustive
def test_one_more_role_on_a_declared_project_is_drift(admin_modules, project, admin_sdk, proxy):
    name = f"{project.name}-team"
    grant = {"user": project.name, "project": name}
    stack = [
        {"project": {"name": name}},
        {"identity_role": {"name": name}},
        {"role_assignment": grant | {"role": "reader"}},
    ]
    try:
        team = admin_modules.run("topology", name="shop", resources=stack)["resources"]["project"][name]
        assert is_clean(audited(admin_modules.through(proxy), stack))
        assert [one.path for one in proxy.requests].count("/v3/role_assignments") == 1
        admin_modules.run("role_assignment", **grant, role="admin")
        inherited = f"/projects/{team['id']}/users/{project.sdk.current_user_id}/roles/{find_role('reader').id}"
        admin_sdk.identity.put(f"/OS-INHERIT{inherited}/inherited_to_projects", raise_exc=True)
        assert findings(audited(admin_modules, stack)) == [("role_assignment", "delete")] * 2
        admin_modules.run("topology", name="shop", resources=stack, exact=True)
        assert is_clean(audited(admin_modules, stack))

        proxy.add(faults.answer(403, {"error": {"message": "Not allowed."}}), path="/role_assignments")
        result = audited(admin_modules.through(proxy), stack)
        assert ("role_assignment", "*") in [(one["kind"], one["name"]) for one in result["unchecked"]]
    finally:
        admin_modules.run("identity_role", name=name, state="absent")
        admin_modules.run("project", name=name, state="absent")


@pytest.mark.exhaustive
def test_an_export_keeps_pools_addresses_and_boot_volumes(modules, project):
    template = SERVER | {"auto_ip": True, "userdata": "#cloud-config"}
    booted = SERVER | {"boot_from_volume": True, "volume_size": 1}
    stack = [
        *ROUTED,
        {"machine_pool": {"name": "web", "replicas": 2, "template": template}},
        {"server": {"name": "db", **booted, "auto_ip": True}},
    ]
    modules.run("topology", name="shop", resources=stack)
    assert is_clean(audited(modules, stack))
    exported = modules.run("topology_info")
    entries = exported["resources"]
    assert [kind for entry in entries for kind in entry] == [
        *("network", "subnet", "router", "volume", "server", "machine_pool", "floating_ip")
    ]
    assert any("the userdata of server 'shop-web-0'" in note for note in exported["left_out"])
    assert is_clean(audited(modules, entries))

    modules.run("floating_ip", server="db", state="absent", purge=True)
    modules.run("floating_ip", server="db")
    assert [(one["kind"], one["action"]) for one in audited(modules, entries)["changes"]] == [("floating_ip", "create")]

    (root,) = project.sdk.block_storage.volumes()
    modules.run("server", name="db", state="absent")
    server = modules.run("topology", name="shop", resources=entries)["resources"]["server"]["db"]
    assert [one["id"] for one in server["attached_volumes"]] == [root.id]


def test_a_dropped_link_to_anothers_router_is_left_to_prune(project, modules):
    router = project.sdk.network.create_router(name="shared")
    kept = [{"network": {"name": "app"}}, {"subnet": {"name": "app", "network": "app", "cidr": "10.77.0.0/24"}}]
    modules.run("topology", name="app", resources=[*kept, {"router_interface": {"router": "shared", "subnet": "app"}}])

    exact = modules.run("topology", name="app", resources=kept, exact=True)
    assert (exact["changes"], [one["kind"] for one in exact["undeclared"]]) == ([], ["router_interface"])
    assert len(list(project.sdk.network.ports(device_id=router.id))) == 1

    pruned = modules.run("topology", name="app", resources=kept, prune=True)
    assert ([one["kind"] for one in pruned["changes"]], pruned["undeclared"]) == (["router_interface"], [])
    assert not list(project.sdk.network.ports(device_id=router.id))
