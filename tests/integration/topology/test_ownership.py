"""Whose a resource is, and what a topology may therefore delete."""

import pytest

from tests.support.scenario import PUBLIC_KEY, network

pytestmark = pytest.mark.slow

SSH = {"protocol": "tcp", "port_range_min": 22, "port_range_max": 22}
BOOT = {"image": "cirros", "flavor": "m1.tiny"}


def done(result):
    return sorted(f"{one['action']} {one['kind']} {one['name']}" for one in result["changes"])


def volumes(project):
    return sorted(volume.name for volume in project.sdk.block_storage.volumes())


@pytest.mark.exhaustive
def test_what_is_renamed_by_hand_gets_its_name_back(modules, project):
    resources = [
        *network("back", "10.0.0.0/24"),
        {"router": {"name": "edge", "interfaces": ["back"]}},
        {"server": {"name": "db", "network": "back", **BOOT}},
        {"volume": {"name": "data", "size": 1}},
        {"loadbalancer": {"name": "front", "vip_subnet": "back"}},
        {"lb_listener": {"name": "http", "load_balancer": "front", "protocol_port": 80}},
    ]
    stack, sdk = {"name": "shop", "resources": resources, "prune": True}, project.sdk
    made = {
        kind: next(iter(named.values()))["id"] for kind, named in modules.run("topology", **stack)["resources"].items()
    }
    sdk.network.update_network(made["network"], name="x")
    sdk.network.update_subnet(made["subnet"], name="x")
    sdk.network.update_router(made["router"], name="x")
    sdk.compute.update_server(made["server"], name="x")
    sdk.block_storage.update_volume(made["volume"], name="x")
    sdk.load_balancer.update_listener(made["lb_listener"], name="x")
    namesake = sdk.network.create_network(name="back")

    repaired = modules.run("topology", **stack)
    assert {(one["action"], *one["fields"]) for one in repaired["changes"]} == {("update", "name")}
    assert {one["kind"]: one["id"] for one in repaired["changes"]} == {
        k: v for k, v in made.items() if k != "loadbalancer"
    }
    assert not modules.run("topology", **stack)["changed"]
    modules.run("topology", **stack, state="absent")
    assert [one.id for one in sdk.network.networks(project_id=project.id)] == [namesake.id]


def test_data_goes_only_when_the_user_says_so_of_it(modules, project):
    data = {"name": "data", "size": 1}
    modules.run("topology", name="shop", resources=[{"volume": data}])
    typo = {"name": "shop", "resources": [{"volume": data | {"name": "dta"}}], "prune": True}
    assert "no longer listed" in modules.is_blocked("topology", **typo)
    refill = {"name": "shop", "resources": [{"volume": data | {"image": "cirros"}}], "allow_replace": True}
    assert "on its own entry" in modules.is_blocked("topology", **refill)
    modules.run("volume", name="by-hand", size=1)
    never = {"name": "never", "state": "absent", "resources": [{"volume": {"name": "by-hand"}}]}
    assert "did not make it" in modules.is_blocked("topology", **never)
    assert volumes(project) == ["by-hand", "data"]

    modules.run("topology", **never, allow_data_loss=True)
    lost = modules.run("topology", **typo, allow_data_loss=True)["changes"][-1]["losses"]
    assert [(one["kind"], one["name"], one["holds_data"]) for one in lost] == [("volume", "data", True)]
    assert volumes(project) == ["dta"]


def test_a_listed_boot_volume_does_not_go_with_its_server(modules, project):
    root = {"volume": {"name": "root", "size": 1, "image": "cirros"}}
    server = {"name": "db", "flavor": "m1.tiny", "nics": [], "boot_volume": "root", "terminate_volume": True}
    modules.run("topology", name="shop", resources=[root, {"server": server}])
    pruning = {"name": "shop", "resources": [root], "prune": True, "allow_data_loss": True}
    assert "take along volume 'root'" in modules.is_blocked("topology", **pruning)
    assert "an entry of topology 'shop'" in modules.keeps("server", name="db")
    modules.run("server", name="db", state="absent", terminate_volume=False)
    assert volumes(project) == ["root"]


def test_protection_outlives_the_entry_and_binds_every_task(modules):
    entries = network("kept", "10.0.0.0/24")
    entries[1]["subnet"] |= {"protect": True}
    modules.run("topology", name="shop", resources=entries)
    assert not modules.run("topology", name="shop", resources=network("kept", "10.0.0.0/24"))["changed"]
    for module, options in (
        ("topology", {"name": "shop", "state": "absent", "allow_data_loss": True}),
        ("topology", {"name": "shop", "resources": [], "prune": True}),
        ("subnet", {"name": "kept", "state": "absent", "protect": False}),
        ("subnet", {"name": "kept", "cidr": "10.1.0.0/24", "allow_replace": True}),
        ("network", {"name": "kept", "state": "absent"}),
    ):
        assert "is protected" in modules.is_blocked(module, **options)
    assert modules.run("subnet", name="kept", protect=False)["changes"][0]["fields"].keys() == {"protect"}
    assert done(modules.run("topology", name="shop", state="absent")) == ["delete network kept", "delete subnet kept"]


def test_what_cannot_carry_a_mark_is_deleted_only_by_its_maker(modules, project):
    shared = [
        {"keypair": {"name": "ops", "public_key": PUBLIC_KEY}},
        {"server_group": {"name": "apart", "policy": "soft-anti-affinity"}},
        {"security_group_rule": {"security_group": "default", **SSH}},
    ]
    assert len(modules.run("topology", name="production", resources=shared)["changes"]) == 3
    assert not modules.run("topology", name="staging", resources=shared)["changed"]
    assert not modules.run("topology", name="staging", resources=shared, state="absent")["changed"]
    assert len(modules.warnings) == 3
    assert done(modules.run("topology", name="production", resources=shared[1:], prune=True)) == ["delete keypair ops"]
    assert len(modules.run("topology", name="production", state="absent")["changes"]) == 2
    assert project.sdk.network.find_security_group("default", project_id=project.id).tags == []


def test_a_prune_removes_the_rule_that_it_made_and_not_a_strangers(modules, project):
    def stack(source):
        rule = {"security_group_rule": {"security_group": "web", "remote_ip_prefix": source, **SSH}}
        return {"name": "shop", "resources": [{"security_group": {"name": "web"}}, rule], "prune": True}

    group = modules.run("topology", **stack("0.0.0.0/0"))["resources"]["security_group"]["web"]
    project.sdk.network.create_security_group_rule(security_group_id=group["id"], direction="ingress", protocol="udp")
    assert done(modules.run("topology", **stack("192.0.2.0/24"))) == [
        "create security_group_rule web tcp/22 from 192.0.2.0/24",
        "delete security_group_rule web tcp/22 from 0.0.0.0/0",
    ]


def test_a_split_hands_resources_over(modules, project):
    def entries(**options):
        return [
            {"volume": {"name": "data", "size": 1, **options}},
            {"keypair": {"name": "ops", "public_key": PUBLIC_KEY, **options}},
        ]

    modules.run("topology", name="shop", resources=entries())
    modules.run("topology", name="copy", resources=entries(marked_by="shop"))
    assert done(modules.run("topology", name="copy", resources=entries(marked_by="shop"), state="absent")) == []
    modules.run("topology", name="db", resources=entries(marked_by="shop"))
    (handover,) = modules.run("topology", name="shop", resources=[], prune=True)["changes"]
    assert handover["fields"] == {"owner": {"before": "shop", "after": "db"}}
    assert done(modules.run("topology", name="db", resources=entries())) == []
    assert done(modules.run("topology", name="db", state="absent")) == ["delete keypair ops", "delete volume data"]


@pytest.mark.exhaustive
def test_a_resource_that_was_built_by_hand_can_be_adopted(modules, project):
    project.sdk.network.create_network(name="old")
    adopting = {"name": "shop", "resources": [{"network": {"name": "old", "adopt": True}}]}
    assert modules.run("topology", **adopting)["changes"][0]["fields"] == {"owner": {"before": None, "after": "shop"}}
    assert not modules.run("topology", **adopting)["changed"]
    assert done(modules.run("topology", name="shop", state="absent")) == ["delete network old"]


def test_a_router_that_serves_a_foreign_subnet_stays(modules):
    modules.run("topology", name="shop", resources=[{"router": {"name": "edge"}}])
    modules.run_all(*network("guest", "10.0.0.0/24"), {"router": {"name": "edge", "interfaces": ["guest"]}})
    assert "subnet 'guest'" in modules.is_blocked("topology", name="shop", state="absent")
