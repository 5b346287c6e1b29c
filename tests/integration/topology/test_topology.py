"""The topology module's own promises, on Neutron's kinds because they are quick."""

import pytest

from tests.support import faults
from tests.support.fault_proxy import FaultProxy
from tests.support.modules import summary
from tests.support.scenario import network

pytestmark = pytest.mark.slow

SSH = {"protocol": "tcp", "port_range_min": 22, "port_range_max": 22}


def stack(name, cidr="10.0.0.0/24"):
    """Each entry comes before those that it needs."""
    return [
        {"router": {"name": name, "network": "public", "interfaces": [name]}},
        {"security_group_rule": {"security_group": name, **SSH}},
        {"subnet": {"name": name, "network": name, "cidr": cidr}},
        {"plumbline.cloud.network": {"name": name}},
        {"security_group": {"name": name}},
    ]


def done(result, key="changes"):
    return sorted(f"{one['action']} {one['kind']} {one['name']}" for one in result[key])


def names(listing, project):
    return sorted(one.name for one in listing(project_id=project.id))


def test_a_stack_lives_from_plan_to_deletion_beside_a_namesake(modules, project, proxy):
    prod = {"name": "prod", "resources": stack("prod")}
    plan = modules.through(proxy).check("topology", **prod)
    assert proxy.writes == []
    created = modules.run("topology", **prod)
    assert summary(created) == summary(plan)
    assert len(created["changes"]) == len(created["diff"]) == len(modules.progress) == 5
    assert created["resources"]["subnet"]["prod"]["network_id"] == created["resources"]["network"]["prod"]["id"]
    assert not modules.run("topology", **prod)["changed"]

    prod2 = {"name": "prod2", "resources": network("prod2", "10.0.1.0/24")}
    modules.run("topology", **prod2)
    project.sdk.network.create_network(name="prod-by-hand")
    assert "belongs to topology 'prod2'" in modules.refuses("topology", **prod2 | {"name": "prod"})
    assert "belongs to topology 'prod2'" in modules.refuses("topology", **prod2 | {"name": "prod"}, state="absent")

    fewer = prod | {"resources": stack("prod")[1:]}
    assert not modules.run("topology", **fewer)["changed"]
    assert done(modules.run("topology", **fewer, prune=True)) == ["delete router prod"]
    by_marks = modules.run("topology", name="prod", state="absent")
    assert done(by_marks) == ["delete network prod", "delete security_group prod", "delete subnet prod"]
    assert not modules.run("topology", **prod, state="absent")["changed"]
    assert names(project.sdk.network.networks, project) == ["prod-by-hand", "prod2"]


@pytest.mark.parametrize(
    ("entries", "parts"),
    [
        (
            [{"subnet": {"name": "a", "network": "bakend", "cidr": "10.0.0.0/24"}}, {"network": {"name": "backend"}}],
            ["subnet 'a' (entry 2)", "no network 'bakend'", "Did you mean 'backend'?"],
        ),
        ([{"router": {"name": "a", "network": "pubic"}}], ["router 'a' (entry 2)", "Did you mean 'public'?"]),
        ([{"network": {"name": "fine", "mtu": 1400}}], ["duplicate", "(entry 1)", "(entry 2)"]),
        (
            [{"volume": {"name": "a", "volume": "b"}}, {"volume": {"name": "b", "volume": "a"}}],
            ["circle", "volume 'a' (entry 2)", "volume 'b' (entry 3)"],
        ),
        ([{"subnet": {"name": "a", "network": "fine"}}], ["subnet 'a' (entry 2)", "requires cidr"]),
        (
            [
                {"security_group": {"name": "a"}},
                {"security_group_rule": {"security_group": "a", "protocol": "tcp"}},
                {"security_group_rule": {"security_group": "a", "protocol": 6, "remote_ip_prefix": "0.0.0.0/0"}},
            ],
            ["duplicate", "(entry 3)", "(entry 4)"],
        ),
    ],
)
@pytest.mark.exhaustive
def test_errors_name_the_entry_and_come_before_any_write(shared_modules, proxy, entries, parts):
    resources = [{"network": {"name": "fine"}}, *entries]
    message = shared_modules.through(proxy).refuses("topology", name="bad", resources=resources)
    assert [part for part in parts if part not in message] == [], message
    assert proxy.writes == []


@pytest.mark.exhaustive
def test_a_failure_stops_only_its_dependants_and_a_rerun_finishes(shared_modules, proxy):
    options = {"name": "halt", "resources": stack("halt")}
    proxy.add(faults.answer(400, {"NeutronError": {"message": "No room."}}), method="POST", path="/subnets")
    result = shared_modules.through(proxy).attempt("topology", **options)
    assert (result["failed"], result["changed"]) == (True, True)
    assert "subnet 'halt' (entry 3)" in result["msg"]
    assert "3 changed, 1 failed and 1 skipped" in result["msg"]
    assert (done(result, "failures"), done(result, "skipped_changes")) == (
        ["create subnet halt"],
        ["create router halt"],
    )
    assert done(shared_modules.run("topology", **options)) == ["create router halt", "create subnet halt"]


def test_a_replacement_needs_leave_and_brings_its_dependants_along(shared_modules):
    first = shared_modules.run("topology", name="swap", resources=stack("swap"))
    moved = {"name": "swap", "resources": stack("swap", "10.9.0.0/24")}
    assert "cidr is '10.0.0.0/24' but should be '10.9.0.0/24'" in shared_modules.refuses("topology", **moved)
    second = shared_modules.run("topology", **moved, allow_replace=True)
    assert "replace subnet swap" in done(second)
    assert second["resources"]["router"]["swap"]["id"] == first["resources"]["router"]["swap"]["id"]
    assert not shared_modules.run("topology", **moved)["changed"]
    assert "delete subnet swap" in done(shared_modules.check("topology", name="swap", state="absent"))


def test_a_deletion_takes_no_stranger_along(shared_modules, shared_project, proxy):
    neutron = shared_project.sdk.network
    made = shared_modules.run("topology", name="host", resources=stack("host"))["resources"]
    guest = neutron.create_subnet(
        name="guest", network_id=made["network"]["host"]["id"], cidr="10.1.0.0/24", ip_version=4
    )
    group = neutron.create_security_group(name="guest")
    rule = neutron.create_security_group_rule(
        security_group_id=group.id, direction="ingress", remote_group_id=made["security_group"]["host"]["id"]
    )
    watched = shared_modules.through(proxy)
    for options in (
        {"state": "absent"},
        {"state": "absent", "resources": stack("host")},
        {"prune": True, "resources": []},
    ):
        message = watched.refuses("topology", name="host", **options)
        assert f"subnet 'guest' ({guest.id})" in message
        assert rule.id in message
    watched.check("topology", name="host", state="absent")
    assert any(guest.id in warning for warning in watched.warnings)
    assert proxy.writes == []

    guests = [{"subnet": {"name": "guest"}}, {"security_group": {"name": "guest"}}]
    assert "delete network host" in done(shared_modules.run("topology", name="host", state="absent", resources=guests))


def test_a_floating_ip_added_by_hand_neither_blocks_a_deletion_nor_goes_with_it(shared_modules, shared_project):
    resources = [*stack("float"), {"port": {"name": "float", "network": "float"}}]
    port = shared_modules.run("topology", name="float", resources=resources)["resources"]["port"]["float"]
    neutron = shared_project.sdk.network
    address = neutron.create_ip(floating_network_id=neutron.find_network("public").id, port_id=port["id"])
    shared_modules.run("topology", name="float", state="absent", resources=resources, concurrency=1)
    assert neutron.get_ip(address).port_id is None


@pytest.mark.exhaustive
def test_addresses_that_were_detached_go_back_where_they_were(modules, project):
    resources = stack("shop")
    for name in ("left", "right"):
        resources += [{"port": {"name": name, "network": "shop"}}, {"floating_ip": {"port": name}}]
    neutron = project.sdk.network
    modules.run("topology", name="shop", resources=resources)
    before = {address.id: address.port_id for address in neutron.ips()}
    for address in before:
        neutron.update_ip(address, port_id=None)
    modules.run("topology", name="shop", resources=resources)
    assert {address.id: address.port_id for address in neutron.ips()} == before


def test_a_listed_child_keeps_its_parent_from_being_pruned(shared_modules):
    shared_modules.run("topology", name="keep", resources=network("keep", "10.0.0.0/24"))
    for subnet in ({"name": "keep"}, {"name": "keep", "network": "keep"}):
        message = shared_modules.refuses("topology", name="keep", resources=[{"subnet": subnet}], prune=True)
        assert "network 'keep'" in message
    parent = [{"network": {"name": "keep", "state": "absent"}}]
    gone = shared_modules.run("topology", name="keep", resources=parent)
    assert done(gone) == ["delete network keep", "delete subnet keep"]


@pytest.mark.exhaustive
def test_twins_each_have_a_place_in_the_result(shared_modules):
    resources = [{"network": {"name": "twin", "twin_id": side}} for side in ("left", "right")]
    resources += [{"subnet": {"name": "s", "network": side, "cidr": "10.0.0.0/24"}} for side in ("left", "right")]
    made = shared_modules.run("topology", name="twins", resources=resources)["resources"]
    assert {key: one["network_id"] for key, one in made["subnet"].items()} == {
        "left/s": made["network"]["left"]["id"],
        "right/s": made["network"]["right"]["id"],
    }
    assert not shared_modules.run("topology", name="twins", resources=resources)["changed"]


def test_a_reference_means_the_entry_and_not_its_namesake_under_another_parent(shared_modules):
    def site(name):
        subnet = {"subnet": {"name": "inside", "network": name, "cidr": "10.0.0.0/24"}}
        router = {"router": {"name": name, "interfaces": ["inside"]}}
        return {"name": name, "resources": [router, subnet, {"network": {"name": name}}]}

    shared_modules.run("topology", **site("east"))
    shared_modules.run("topology", **site("west"))
    assert not shared_modules.run("topology", **site("east"))["changed"]
    assert len(shared_modules.run("topology", **site("west"), state="absent")["changes"]) == 3


@pytest.mark.exhaustive
def test_unmanaged_is_what_no_entry_accounts_for(modules, project, proxy):
    neutron = project.sdk.network
    resources = [*stack("shop"), {"security_group": {"name": "exact", "security_group_rules": [SSH]}}]
    options = {"name": "shop", "resources": resources, "report_unmanaged": True}
    made = modules.run("topology", **options)
    assert made["unmanaged"] == []

    stray = neutron.create_network(name="stray")
    extra = {
        name: neutron.create_security_group_rule(security_group_id=group["id"], direction="ingress", protocol="udp")
        for name, group in made["resources"]["security_group"].items()
    }
    audit = modules.check("topology", **options)
    assert done(audit) == ["update security_group exact"]
    assert audit["unmanaged"] == [
        {"kind": "network", "name": "stray", "id": stray.id},
        {"kind": "security_group_rule", "name": "shop udp from 0.0.0.0/0", "id": extra["shop"].id},
    ]

    proxy.add(faults.answer(403), service="nova", path="/servers")
    partial = modules.through(proxy).attempt("topology", **options, check_mode=True)
    assert (partial["failed"], "Nova" in partial["msg"], done(partial)) == (True, True, done(audit))


@pytest.mark.exhaustive
def test_a_cloud_without_optional_services_can_be_pruned(shared_modules):
    with FaultProxy(omit=["octavia", "cinder"]) as proxy:
        small = shared_modules.through(proxy)
        small.run("topology", name="small", resources=[{"network": {"name": "small"}}], report_unmanaged=True)
        assert done(small.run("topology", name="small", state="absent")) == ["delete network small"]
