"""Servers and volumes on clouds, and in states, that differ from the lab's usual ones."""

import ipaddress

import pytest

from tests.support import faults
from tests.support.modules import Modules
from tests.support.scenario import network
from tests.support.servers import TINY, changes

pytestmark = [pytest.mark.slow, pytest.mark.exhaustive]


def v6(name, number, mode):
    options = {"ip_version": 6, "cidr": f"fd00:{number}::/64", "ipv6_address_mode": mode, "ipv6_ra_mode": mode}
    return {"subnet": {"name": f"{name}-v6", "network": name, **options}}


@pytest.fixture(scope="module")
def cloud(shared_modules):
    resources = [
        *network("inner", "10.0.0.0/24"),
        {"network": {"name": "open", "port_security_enabled": False}},
        {"subnet": {"name": "open", "network": "open", "cidr": "10.0.1.0/24"}},
        {"security_group": {"name": "web"}},
    ]
    shared_modules.run("topology", name="base", resources=resources)
    return shared_modules


@pytest.fixture(scope="module")
def server(cloud):
    """It is not waited for, and still gets the groups that Nova cannot give it."""
    return cloud.run("server", name="two", **TINY, nics=["inner", "open"], security_groups=["web"], wait=False)[
        "server"
    ]


def editing(proxy, service, singular, **attributes):
    def edit(body):
        for row in body.get(f"{singular}s") or filter(None, [body.get(singular)]):
            row.update(attributes)

    return proxy.add(faults.edit_json(edit), service=service, method="GET", path=f"/{singular}s")


def test_groups_go_to_the_port_that_filters(cloud, server, shared_project):
    neutron = shared_project.sdk.network
    groups = [neutron.get_port(one["port_id"]).security_group_ids for one in server["interfaces"]]
    assert groups == [[neutron.find_security_group("web").id], []]
    assert "no group would protect it" in cloud.is_blocked(
        "server", name="bare", **TINY, network="open", security_groups=["web"]
    )


@pytest.mark.parametrize(("status", "task"), [("ACTIVE", "image_uploading"), ("MIGRATING", "migrating")])
def test_a_backup_or_migration_holds_up_only_a_change(cloud, server, proxy, status, task):
    editing(proxy, "nova", "server", status=status, **{"OS-EXT-STS:task_state": task})
    busy, options = cloud.through(proxy), {"name": "two", "flavor": "m1.tiny", "power_state": "running"}
    assert busy.check("server", **options, timeout=20)["changes"] == []
    assert not busy.run("server", **options, timeout=20)["changed"]
    assert not busy.run("server_action", name="two", action="start", timeout=20)["changed"]
    if status == "ACTIVE":
        assert f"it is ACTIVE, {task}" in busy.refuses("server", **options, metadata={"a": "b"}, timeout=5)


def test_a_forced_config_drive_is_no_difference(cloud, server, proxy):
    editing(proxy, "nova", "server", config_drive="True")
    assert not cloud.through(proxy).run("server", name="two", config_drive=False, allow_replace=True)["changed"]


@pytest.mark.guard
def test_a_down_cell_is_named(cloud, server, proxy):
    partial = {"id": server["id"], "status": "UNKNOWN", "tenant_id": server["project_id"]}
    proxy.add(faults.answer(200, {"server": partial}), service="nova", path=server["id"])
    assert "cannot reach one of its cells" in cloud.through(proxy).refuses("server", name=server["id"], state="absent")


def test_the_access_address_follows_clouds_yaml_and_nova(cloud, server, proxy):
    def reached(modules=cloud, **flags):
        entry = modules.cloud | ({"networks": [{"name": "open", **flags}]} if flags else {})
        (found,) = Modules(entry, cloud.directory).run("server_info", name="two")["servers"]
        return found["access_ipv4"], found["private_v4"]

    inner, outer = (one["addresses"][0] for one in server["interfaces"])
    assert reached() == (inner, inner)
    assert reached(routes_externally=True) == (outer, inner)
    assert reached(default_interface=True)[0] == outer

    def make_external(body):
        for row in body.get("networks") or [body["network"]]:
            row["router:external"] = row["name"] == "open"

    proxy.add(faults.edit_json(make_external), service="neutron", path="/networks")
    assert reached(cloud.through(proxy)) == (outer, inner)
    assert reached(cloud.through(proxy), routes_externally=False) == (inner, inner)
    editing(proxy, "nova", "server", accessIPv4="203.0.113.9")
    assert reached(cloud.through(proxy)) == ("203.0.113.9", inner)


def test_clouds_yaml_chooses_the_network(cloud):
    entry = cloud.cloud | {"networks": [{"name": "open", "default_interface": True, "routes_externally": True}]}
    planned = Modules(entry, cloud.directory).check("server", name="new", **TINY, auto_ip=True)["server"]
    assert [one["network"] for one in planned["interfaces"]] == ["open"]


def test_addresses_show_a_floating_ip_before_nova_does(cloud, server, proxy):
    def floating(result):
        return [one["addr"] for one in result["addresses"]["inner"] if one["OS-EXT-IPS:type"] == "floating"]

    cloud.run("router", name="edge", network="public", interfaces=["inner"])
    editing(proxy, "nova", "server", addresses=server["addresses"])
    result = cloud.through(proxy).run("server", name="two", auto_ip=True)["server"]
    assert floating(result) == [result["access_ipv4"]]
    assert floating(cloud.run("server", name="two", floating_ips=[], delete_ips=True)["server"]) == []


def test_a_port_setting_needs_its_extension(cloud, server, proxy):
    proxy.add(faults.hide_extension("allowed-address-pairs", "allowed_address_pairs"), service="neutron")
    nics = [{"network": "inner", "allowed_address_pairs": [{"ip_address": "10.0.0.99"}]}, "open"]
    lacking = Modules(cloud.cloud, cloud.directory / "lacking").through(proxy)
    assert "extension allowed-address-pairs" in lacking.is_blocked("server", name="two", nics=nics)


def test_port_settings_are_set_and_outlast_a_replacement(cloud, shared_project):
    def settings(result):
        (interface,) = result["server"]["interfaces"]
        port = shared_project.sdk.network.get_port(interface["port_id"])
        pairs = [pair["ip_address"] for pair in port.allowed_address_pairs]
        options = [option["opt_value"] for option in port.extra_dhcp_opts]
        return port.security_group_ids, pairs, options, port.description, port.is_admin_state_up, port.tags

    nic = {
        "network": "inner",
        "security_groups": ["web"],
        "allowed_address_pairs": [{"ip_address": "10.0.0.99"}],
        "extra_dhcp_opts": [{"opt_name": "mtu", "opt_value": "1400"}],
        "description": "Front",
        "admin_state_up": False,
        "port_tags": ["blue"],
    }
    web = shared_project.sdk.network.find_security_group("web").id
    expected = ([web], ["10.0.0.99"], ["1400"], "Front", False, ["blue"])
    assert settings(cloud.run("server", name="set", **TINY, nics=[nic], wait=False)) == expected
    assert settings(changes(cloud, "server", name="set", userdata="new", allow_replace=True)) == expected


def test_a_deletion_is_forced_only_once_the_soft_one_has_ended(cloud, proxy):
    """The proxy stands for a hypervisor that takes three looks to stop the server."""
    going = [
        {"port": {"name": "soft", "network": "inner"}},
        {"server": {"name": "soft", **TINY, "nics": "port-name=soft"}},
    ]
    cloud.run("topology", name="soft", resources=going)
    (server,) = cloud.run("server_info", name="soft")["servers"]
    states, left_when_forced = [("ACTIVE", "soft-deleting")] * 3 + [("SOFT_DELETED", None)], []
    deletion = proxy.add(faults.answer(204), service="nova", method="DELETE")

    def soften(body):
        if deletion.fired and states and "server" in body:
            body["server"]["status"], body["server"]["OS-EXT-STS:task_state"] = states.pop(0)

    proxy.add(faults.edit_json(soften), service="nova", method="GET", path=server["id"])
    proxy.add(faults.call(lambda request: left_when_forced.append(len(states))), service="nova", path="/action$")
    cloud.through(proxy).run("topology", name="soft", state="absent")
    assert left_when_forced == [0]
    assert cloud.run("server_info", name="soft")["servers"] == []


def test_flavor_ram_takes_a_flavor_that_holds_the_image(cloud, proxy):
    def add_diskless(body):
        tiny = next(one for one in body["flavors"] if one["name"] == "m1.tiny")
        body["flavors"].append(tiny | {"id": "diskless", "name": "m1.diskless", "disk": 0})

    def chosen(**options):
        task = {"name": "new", "image": "cirros", "nics": [], "flavor_ram": 1, "flavor_include": "m1."}
        return cloud.through(proxy).check("server", **task, **options)["changes"][0]["fields"]["flavor"]["after"]

    proxy.add(faults.edit_json(add_diskless), service="nova", path="/flavors/detail")
    assert (chosen(), chosen(boot_from_volume=True)) == ("m1.tiny", "m1.diskless")
    editing(proxy, "glance", "image", min_disk=2)
    assert chosen() == "m1.small"


def test_hidden_extra_specs_are_unknown(cloud, proxy):
    proxy.add(faults.answer(403, {"forbidden": {"message": "Policy"}}), service="nova", path="os-extra_specs")
    proxy.add(
        faults.edit_json(lambda body: [one.pop("extra_specs") for one in body["flavors"]]), path="/flavors/detail"
    )
    (flavor,) = cloud.through(proxy).run("compute_flavor_info", name="m1.tiny")["flavors"]
    assert flavor["extra_specs"] is None


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"server": {**TINY, "nics": [{"network": "new", "fixed_ip": "10.9.9.9"}]}}, "in no subnet"),
        ({"server": {**TINY, "nics": [{"network": "new", "fixed_ip": "fd00:9::5"}]}}, "by slaac"),
        ({"server": {**TINY, "nics": [], "availability_zone": "nowhere"}}, "no zone 'nowhere'"),
        ({"volume": {"size": 1, "availability_zone": "nowhere"}}, "no zone 'nowhere'"),
    ],
)
def test_what_cannot_be_built_stops_the_run_before_any_write(cloud, entry, cause):
    named = {kind: {"name": "new", **options} for kind, options in entry.items()}
    resources = [*network("new", "10.0.9.0/24"), v6("new", 9, "slaac"), named]
    assert cause in cloud.is_blocked("topology", name="new", resources=resources)


@pytest.mark.guard
def test_no_advice_costs_a_volume_or_its_snapshot(cloud):
    cloud.run_all({"volume": {"name": "grown", "size": 2}}, {"volume_snapshot": {"name": "backup", "volume": "grown"}})
    for options, advice in (
        ({"size": 1}, "Give its present size, 2"),
        ({"image": "cirros"}, "another name"),
    ):
        message = cloud.is_blocked("volume", name="grown", **options, allow_replace=True)
        assert (advice in message, "elete" in message) == (True, False), message


def test_a_boot_volume_that_cinder_rounds_up_is_no_difference(cloud, proxy):
    editing(proxy, "cinder", "volume", size=8)
    rounding, task = cloud.through(proxy), {"name": "round", **TINY, "nics": [], "boot_from_volume": True}
    rounding.run("server", **task, volume_size=1)
    assert any("volume_size is 8, as the cloud overrode 1" in warning for warning in rounding.warnings)
    assert not rounding.run("server", **task, volume_size=1, allow_replace=True)["changed"]
    assert "Give its present size, 8" in rounding.is_blocked("server", **task, volume_size=2, allow_replace=True)


def test_a_deletion_that_cinder_gives_up_fails_at_once(cloud, proxy):
    cloud.run("volume", name="parent", size=1)
    proxy.add(faults.answer(202), service="cinder", method="DELETE")
    assert "gave it up" in cloud.through(proxy).attempt("volume", name="parent", state="absent", timeout=60)["msg"]
    editing(proxy, "cinder", "volume", status="backing-up")
    assert not cloud.through(proxy).run("volume", name="parent", size=1, timeout=20)["changed"]


def test_a_volume_without_a_name_goes_by_its_id(cloud, shared_project):
    storage = shared_project.sdk.block_storage
    volume = storage.wait_for_status(storage.create_volume(size=1, metadata={"plumbline.owner": "left"}), interval=0.3)
    plan = cloud.check("topology", name="left", state="absent")
    assert [one["name"] for one in plan["changes"]] == [volume.id]


def test_quotas_for_one_volume_type(admin_modules, modules, project):
    def limits(**options):
        return changes(admin_modules, "quota", name=project.name, **options)

    limits(gigabytes_types={"gigabytes_fast": 20, "gigabytes_multiattach": 5}, volumes_types={"volumes_fast": 2})
    limits(gigabytes_types={"gigabytes_multiattach": 0}, state="absent")
    shown = limits(snapshots_types={"snapshots_fast": 3})["quotas"]["volume"]
    assert shown["gigabytes_types"].items() >= {"gigabytes_fast": 20, "gigabytes_multiattach": -1}.items()
    assert (shown["volumes_types"]["volumes_fast"], shown["snapshots_types"]["snapshots_fast"]) == (2, 3)
    too_large = [{"volume": {"name": name, "size": 15, "volume_type": "fast"}} for name in "ab"]
    assert "the limit is 20" in modules.is_blocked("topology", name="large", resources=too_large)
    task = {"name": project.name}
    assert "no volume type 'slow'" in admin_modules.is_blocked("quota", **task, volumes_types={"volumes_slow": 1})
    assert "volumes_TYPE" in admin_modules.refuses("quota", **task, volumes_types={"fast": 1})


def test_a_replacement_keeps_the_addresses_that_can_be_asked_for(modules):
    networks = [
        *(*network("auto", "10.0.0.0/24"), v6("auto", 1, "slaac")),
        *(*network("both", "10.0.1.0/24"), v6("both", 2, "dhcpv6-stateful")),
        *({"network": {"name": "only"}}, v6("only", 3, "slaac")),
    ]
    server = {"name": "dual", **TINY, "nics": ["auto", "both", "only"]}

    def addresses():
        (found,) = modules.run("server_info", name="dual")["servers"]
        return [
            sorted(one["addresses"], key=lambda text: ipaddress.ip_address(text).version) for one in found["interfaces"]
        ]

    modules.run("topology", name="dual", resources=[*networks, {"server": server}])
    before = addresses()
    stack = {"name": "dual", "resources": [*networks, {"server": server | {"config_drive": True}}]}
    changes(modules, "topology", **stack, allow_replace=True)
    after = addresses()
    assert (after[0][0], after[1], list(map(len, after))) == (before[0][0], before[1], [2, 2, 1])
    assert modules.check("topology", **stack)["undeclared"] == []
    (exported,) = (one["server"] for one in modules.run("topology_info")["resources"] if "server" in one)
    assert "fixed_ip" not in exported["nics"][2]


def test_a_volume_is_taken_off_and_put_back(modules):
    def deploy(first, second, **volume):
        servers = ({"name": name, **TINY, "nics": [], "volumes": own} for name, own in (("a", first), ("b", second)))
        resources = [{"volume": {"name": "data", "size": 1, **volume}}, *({"server": one} for one in servers)]
        modules.run("topology", name="moving", resources=resources, timeout=60)
        return [one["server_name"] for one in modules.run("server_volume_info")["attachments"]]

    assert deploy([], ["data"]) == ["b"]
    assert deploy(["data"], []) == ["a"]
    assert deploy(["data"], [], image="cirros", allow_replace=True) == ["a"]
