"""A server's interfaces and floating IPs."""

import pytest

from tests.support import faults
from tests.support.scenario import PUBLIC_KEY, network
from tests.support.servers import NETWORKS, TINY, changes, converged, networks_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cloud(shared_modules):
    shared_modules.run("topology", name="base", resources=[*NETWORKS, {"security_group": {"name": "web"}}])
    return shared_modules


def undeclared(cloud, name):
    """The server as the inventory sees it."""
    return cloud.run("server_info", name=name)["servers"][0]


def test_nics_converge_in_place_and_keep_their_order(cloud, shared_project):
    first = converged(cloud, "multi", **TINY, nics=["back", {"net-name": "front"}], security_groups=["web"])
    back, front = first["interfaces"]
    assert networks_of(first) == networks_of(undeclared(cloud, "multi")) == ["back", "front"]
    assert first["access_ipv4"] == back["addresses"][0]

    second = converged(cloud, "multi", nics=[{"net-name": "closed", "fixed_ip": "10.0.2.9"}, "front"])
    assert second["id"] == first["id"]
    assert second["interfaces"][1] == front
    assert second["access_ipv4"] == undeclared(cloud, "multi")["access_ipv4"] == "10.0.2.9"
    assert shared_project.sdk.network.find_port(back["port_id"]) is None
    assert not cloud.run("server", name="multi", security_groups=["web"])["changed"]

    flagged = converged(cloud, "multi", nics=["closed", {"net-name": "front", "access": True}])
    assert flagged["access_ipv4"] == undeclared(cloud, "multi")["access_ipv4"] == front["addresses"][0]

    assert not cloud.run("server", name="multi", network="front")["changed"]
    assert "'closed', 'front'. List" in cloud.refuses("server", name="multi", network="back")
    taken = [{"net-name": "closed", "fixed_ip": "10.0.2.9"}]
    assert "server 'multi'" in cloud.refuses("server", name="rival", **TINY, nics=taken)
    assert "server 'multi'" in cloud.refuses("server", name="rival", **TINY, nics=[{"port-id": front["port_id"]}])


def test_a_real_choice_is_refused_with_the_choices(cloud):
    assert "'back', 'closed', 'front'" in cloud.refuses("server", name="unsure", **TINY)
    assert "'front', 'back'" in cloud.refuses("server", name="unsure", **TINY, nics=["front", "back"], auto_ip=True)
    assert cloud.check("server", name="unsure", **TINY, nics=["closed", "back"], auto_ip=True)["changed"]
    nic = {"net-name": "front", "floating_ip": "back"}
    assert "not an external network" in cloud.refuses("server", name="unsure", **TINY, nics=[nic])


def test_a_sole_interface_moves_and_a_given_port_survives(cloud, shared_project, proxy):
    sdk = shared_project.sdk
    converged(cloud, "mover", **TINY, network="front", security_groups=["web"])
    lost = proxy.add(faults.after_forwarding(faults.drop()), method="POST", path="os-interface", nth=1)
    moved = converged(cloud.through(proxy), "mover", network="back")
    assert lost.fired == 1
    assert networks_of(moved) == ["back"]

    port = sdk.network.create_port(name="spare", network_id=sdk.network.find_network("closed").id)
    assert changes(cloud, "server_interface", server="mover", port="spare")["interface"]["port_id"] == port.id
    assert "in use by server 'mover'" in cloud.keeps("port", name="spare")
    changes(cloud, "server_interface", server="mover", network="front")
    assert not cloud.run("server", name="mover", network="back", security_groups=["web"])["changed"]
    changes(cloud, "server_interface", server="mover", port="spare", state="absent")
    assert sdk.network.get_port(port.id).device_id == ""


def test_runs_that_end_after_every_write_leak_nothing(modules, project, proxy):
    modules.run("topology", name="base", resources=NETWORKS)
    proxy.add(faults.after_forwarding(faults.answer(403)), write=True)
    cut_short = modules.through(proxy)
    flagged = {"floating_ip": "public", "access": True}
    for nics in (["closed", {"network": "front"} | flagged], [{"network": "back"} | flagged, "closed"]):
        runs = (cut_short.attempt("server", name="frail", **TINY, nics=nics) for attempt in range(20))
        server = next(run for run in runs if not run.get("failed"))["server"]
        assert len(list(project.sdk.network.ports(device_owner="compute:nova"))) == 2
        assert [address.floating_ip_address for address in project.sdk.network.ips()] == [server["access_ipv4"]]
    assert networks_of(server) == ["back", "closed"]


@pytest.mark.exhaustive
def test_a_floating_ip_follows_its_flag_and_its_server(cloud, shared_project):
    sdk = shared_project.sdk
    nics = ["back", {"net-name": "front", "floating_ip": "public"}]
    server = cloud.run("server", name="edge", **TINY, nics=nics, wait=False)["server"]
    address = server["access_ipv4"]
    assert [interface["floating_ip"] for interface in server["interfaces"]] == [None, address]

    moved = converged(cloud, "edge", nics=[{"net-name": "back", "floating_ip": "public"}, "front"])
    assert [interface["floating_ip"] for interface in moved["interfaces"]] == [address, None]
    assert not cloud.run("server", name="edge", auto_ip=False, floating_ip_pools=["public"])["changed"]
    assert "server 'edge'" in cloud.refuses("server", name="thief", **TINY, network="front", floating_ips=[address])

    cloud.run("keypair", name="deploy", public_key=PUBLIC_KEY)
    successor = converged(cloud, "edge", **TINY, nics=["back"], key_name="deploy", allow_replace=True, delete_ips=True)
    assert successor["id"] != server["id"]
    assert successor["access_ipv4"] == address

    assert converged(cloud, "edge", floating_ips=[])["interfaces"][0]["floating_ip"] is None
    assert converged(cloud, "edge", auto_ip=True)["access_ipv4"] == address
    changes(cloud, "server", name="edge", state="absent", delete_ips=True)
    assert list(sdk.network.ips()) == []


def test_a_topology_keeps_and_then_destroys_what_its_servers_allocated(modules, project):
    server = {"name": "web", **TINY, "boot_from_volume": True, "volume_size": 1, "auto_ip": True}
    resources = [
        {"server": server | {"network": "front"}},
        {"server_interface": {"server": "web", "network": "closed"}},
        {"server_metadata": {"name": "web", "metadata": {"tier": "web"}}},
        *network("front", "10.0.0.0/24"),
        *network("closed", "10.0.2.0/24"),
        {"router": {"name": "edge", "network": "public", "interfaces": ["front"]}},
    ]
    changes(modules, "topology", name="shop", resources=resources, prune=True)
    assert len(list(project.sdk.network.ips())) == len(list(project.sdk.block_storage.volumes())) == 1
    assert modules.check("topology", name="shop", resources=resources, report_unmanaged=True)["unmanaged"] == []
    exported = modules.run("topology_info")["resources"]
    assert modules.warnings.pop() == "The export leaves out the external_fixed_ips of router 'edge'."
    assert modules.warnings.pop().startswith("The export leaves out the contents of volume")
    assert modules.check("topology", name="shop", resources=exported, prune=True)["changes"] == []

    changes(modules, "topology", name="shop", resources=resources, state="absent")
    assert list(project.sdk.network.ips()) == list(project.sdk.network.ports()) == []
    assert list(project.sdk.block_storage.volumes()) == []
    assert modules.warnings == []


@pytest.mark.exhaustive
def test_a_reused_address_follows_its_flag_too(cloud, shared_project):
    neutron = shared_project.sdk.network
    free = neutron.create_ip(floating_network_id=neutron.find_network("public").id).floating_ip_address
    cloud.run("server", name="thrifty", **TINY, nics=[{"net-name": "back", "floating_ip": "public"}, "front"])
    moved = converged(cloud, "thrifty", nics=["back", {"net-name": "front", "floating_ip": "public"}])
    assert [interface["floating_ip"] for interface in moved["interfaces"]] == [None, free]
    cloud.run("server", name="thrifty", state="absent", delete_ips=True)


def groups_at_boot(proxy):
    bodies = [write.json["server"] for write in proxy.writes if write.path.endswith("/servers")]
    return [group["name"] for group in bodies[-1].get("security_groups", ())]


@pytest.mark.guard
def test_a_server_boots_with_the_groups_that_its_nics_share(cloud, shared_project, proxy):
    watched, neutron = cloud.through(proxy), shared_project.sdk.network
    web, db = (cloud.run("security_group", name=name)["id"] for name in ("web", "db"))

    def task(*groups):
        nics = [{"network": name, "security_groups": own} for name, own in zip(("front", "back"), groups, strict=False)]
        return {"name": "guarded", "nics": nics, **TINY}

    def notes(options):
        return " ".join(cloud.check("server", **options)["changes"][0].get("side_effects", ()))

    assert "default security group" in notes(task(["web"], ["db"]))
    assert "default security group" not in notes(task(["web"]))
    made = watched.run("server", **task(["web"], ["db", "web"]))["server"]
    assert groups_at_boot(proxy) == [web]
    ports = [neutron.get_port(one["port_id"]) for one in made["interfaces"]]
    assert [set(port.security_group_ids) for port in ports] == [{web}, {web, db}]

    earlier = len(proxy.writes)
    watched.run("server", **task(["db"]), config_drive=True, allow_replace=True)
    assert groups_at_boot(proxy) == [db]
    assert web not in str([write.json for write in proxy.writes[earlier:]])
    cloud.run("server", name="guarded", state="absent")
