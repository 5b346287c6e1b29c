"""Servers and volumes under soft delete, a forced config drive, zone fallback and old microversions."""

from tests.support import faults
from tests.support.scenario import network
from tests.support.servers import TINY, changes


def is_final(planned):
    return any("cannot be restored" in text for change in planned for text in change.get("side_effects", ()))


def test_a_replaced_server_lets_go_of_its_address_and_volume_and_a_deleted_one_keeps_them(modules, admin_sdk):
    server = {"name": "db", **TINY, "nics": [{"network": "a", "fixed_ip": "10.0.0.5"}], "volumes": ["data"]}
    modules.run_all(*network("a", "10.0.0.0/24"), {"volume": {"name": "data", "size": 1}}, {"server": server})
    assert not modules.run("server", **server, config_drive=False, allow_replace=True)["changed"]
    new = changes(modules, "server", **server, userdata="new", allow_replace=True, timeout=120)["server"]
    assert not modules.run("server", **server, config_drive=False, allow_replace=True)["changed"]

    assert not is_final(changes(modules, "server", name="db", state="absent")["changes"])
    assert admin_sdk.compute.get_server(new["id"]).status == "SOFT_DELETED"
    for kind, name in (("subnet", "a"), ("volume", "data")):
        assert f"delete --force {new['id']}" in modules.keeps(kind, name=name)


def test_only_the_servers_that_hold_what_a_run_needs_are_deleted_for_good(modules, admin_sdk):
    holding = {
        "subnet": {"network": "going"},
        "port": {"nics": [{"port": "going"}]},
        "volume": {"nics": [], "volumes": ["going"]},
        "nothing": {"network": "staying"},
    }
    staying = network("staying", "10.0.0.0/24")
    going = [
        *network("going", "10.0.1.0/24"),
        {"port": {"name": "going", "network": "staying"}},
        {"volume": {"name": "going", "size": 1}},
        *({"server": {"name": name, **TINY, **options}} for name, options in holding.items()),
    ]
    modules.run("topology", name="shop", resources=[*staying, *going])
    pruned = modules.run("topology", name="shop", resources=staying, prune=True, allow_data_loss=True)["changes"]
    servers = [one for one in pruned if one["kind"] == "server"]
    assert {one["name"] for one in servers if is_final([one])} == {"subnet", "port", "volume"}
    assert [one["name"] for one in servers if admin_sdk.compute.find_server(one["id"])] == ["nothing"]


def test_a_roll_leaves_no_port_behind(modules, project):
    modules.run_all(*network("a", "10.0.0.0/24"))
    for userdata in ("old", "new"):
        template = {**TINY, "network": "a", "userdata": userdata}
        modules.run("machine_pool", name="web", cluster="shop", replicas=1, template=template, allow_replace=True)
    (server,) = project.sdk.compute.servers()
    ports = project.sdk.network.ports(project_id=project.id)
    assert [port.device_id for port in ports if port.device_owner.startswith("compute:")] == [server.id]


def test_a_volume_that_fell_back_is_left_alone_though_nobody_waited_for_it(modules):
    task = {"name": "data", "size": 1, "availability_zone": "north-2"}
    modules.run("volume", **task, wait=False)
    again = modules.run("volume", **task, allow_replace=True)
    assert (again["changed"], again["volume"]["availability_zone"]) == (False, "storage")


def test_a_zone_that_cinder_lacks_is_unchecked_on_the_volume_of_another_tool(modules, project):
    storage = project.sdk.block_storage
    storage.wait_for_status(storage.create_volume(name="legacy", size=1, availability_zone="north-1"), interval=0.2)
    task = {"name": "legacy", "size": 1, "availability_zone": "north-1"}
    assert not modules.run("volume", **task, allow_replace=True)["changed"]
    assert "availability_zone was not compared. Cinder has no zone 'north-1'" in modules.warnings[-1]
    replacing = task | {"availability_zone": "typo", "image": "cirros", "allow_replace": True}
    assert "Cinder has no zone 'typo'" in modules.check("volume", **replacing)["blockers"][0]


def test_a_volume_that_fell_back_has_one_mark_for_that(modules, project):
    made = modules.run("volume", name="data", size=1, availability_zone="north-1")["volume"]
    marks = project.sdk.block_storage.get_volume(made["id"]).metadata
    assert [name for name in marks if "zone" in name] == ["plumbline.asked_availability_zone"]


def test_a_forced_drive_causes_no_warning_and_a_replacement_has_one_note(modules):
    server = {"name": "web", **TINY, "nics": []}
    modules.run("server", **server, config_drive=False)
    assert modules.warnings == []
    (change,) = modules.check("server", **server, userdata="new", allow_replace=True)["changes"]
    assert [text for text in change["side_effects"] if "restored" in text] == ["The deleted server cannot be restored."]


def test_a_refused_deletion_of_a_port_names_its_holder(modules, proxy):
    """The proxy stands for a server that is stuck deleting, and for Neutron's refusal."""
    port, server = {"name": "held", "network": "a"}, {"name": "stuck", **TINY, "nics": [{"port": "held"}]}
    modules.run_all(*network("a", "10.0.0.0/24"), {"port": port}, {"server": server})

    def stick(body):
        for one in body.get("servers") or filter(None, [body.get("server")]):
            one["OS-EXT-STS:task_state"] = "deleting"

    proxy.add(faults.edit_json(stick), service="nova", method="GET", path="/servers")
    refusal = proxy.add(faults.answer(403, {"message": "Disallowed by policy."}), method="DELETE")
    message = modules.through(proxy).attempt("port", name="held", state="absent")["msg"]
    assert refusal.fired
    assert "held by server 'stuck'" in message
    assert "role" not in message
