"""Floating IPs are never taken, shared or leaked."""

import threading

import pytest

from tests.support import faults
from tests.support.modules import summary
from tests.support.playbook import Ansible
from tests.support.scenario import network

pytestmark = pytest.mark.slow

# Neutron picks a server's address at random, so the pool ends before those that the ports ask for.
FRONT_POOL = {"start": "10.0.0.2", "end": "10.0.0.199"}
ROUTED = [
    {"network": {"name": "front"}},
    {"subnet": {"name": "front", "network": "front", "cidr": "10.0.0.0/24", "allocation_pools": [FRONT_POOL]}},
    *network("back", "10.0.1.0/24"),
    {"router": {"name": "edge", "network": "public", "interfaces": ["front", "back"]}},
]
WEB = {"name": "web", "image": "cirros", "flavor": "m1.tiny", "nics": [{"net-name": "back"}, {"net-name": "front"}]}


def port(number):
    return {"port": {"name": f"port{number}", "network": "front", "fixed_ips": [{"ip_address": f"10.0.0.20{number}"}]}}


@pytest.fixture(scope="module")
def estate(shared_modules):
    entries = [*ROUTED, {"server": WEB}, *map(port, (1, 2, 3, 4))]
    return shared_modules.run("topology", name="estate", resources=entries)["resources"]


@pytest.fixture
def tasks(estate, shared_modules, shared_project):
    """Modules in a project that has ports and a server, and no floating IP."""
    shared_modules.warnings.clear()
    yield shared_modules
    for address in shared_project.sdk.network.ips():
        shared_project.sdk.network.delete_ip(address)


@pytest.fixture
def neutron(shared_project):
    return shared_project.sdk.network


def allocate(neutron, **attributes):
    return neutron.create_ip(floating_network_id=neutron.find_network("public").id, **attributes)


def led_to(neutron):
    return {address.floating_ip_address: address.fixed_ip_address for address in neutron.ips()}


def address_in(result):
    return result["floating_ip"]["floating_ip_address"]


@pytest.mark.exhaustive
def test_a_choice_of_interface_is_the_users(tasks, neutron):
    for check_mode in (True, False):
        message = tasks.refuses("floating_ip", server="web", check_mode=check_mode)
        assert all(word in message for word in ("'front'", "'back'", "nat_destination"))
    assert "There is 10.0." in tasks.refuses("floating_ip", server="web", fixed_address="10.9.9.9")

    made = tasks.run("floating_ip", server="web", nat_destination="front")["floating_ip"]
    assert made["fixed_ip_address"].startswith("10.0.0.")
    for same in ({"server": "web", "network": "public"}, {"fixed_address": made["fixed_ip_address"]}):
        assert not tasks.run("floating_ip", **same)["changed"]

    tasks.run("floating_ip", floating_ip_address=made["floating_ip_address"], server="web", nat_destination="back")
    assert [fixed[:7] for fixed in led_to(neutron).values()] == ["10.0.1."]


def test_an_address_in_use_moves_only_with_leave(tasks, neutron):
    address = address_in(tasks.run("floating_ip", server="web", nat_destination="front"))
    move = {"floating_ip_address": address, "port": "port1"}
    assert "in use by server 'web'" in tasks.is_blocked("floating_ip", **move)
    assert not tasks.run("floating_ip", state="absent", **move)["changed"]
    assert "in use by server 'web'" in tasks.refuses("floating_ip", state="absent", purge=True, **move)

    tasks.run("floating_ip", allow_move=True, **move)
    assert led_to(neutron) == {address: "10.0.0.201"}
    assert f"serves the floating IP {address}" in tasks.keeps("router", name="edge")
    assert "in use by port 'port1'" in tasks.refuses("floating_ip", **move | {"port": "port2"})
    assert f"already has floating IP {address}" in tasks.refuses("floating_ip", name="second", port="port1")


@pytest.mark.exhaustive
def test_a_load_balancer_is_named_as_the_holder(tasks, neutron, shared_project):
    subnet = neutron.find_subnet("front")
    balancer = shared_project.sdk.load_balancer.create_load_balancer(name="shop", vip_subnet_id=subnet.id)
    address = allocate(neutron, port_id=balancer.vip_port_id).floating_ip_address
    message = tasks.refuses("floating_ip", floating_ip_address=address, port="port1")
    assert "in use by load balancer" in message
    assert balancer.id in message


def test_absent_detaches_and_purge_releases(tasks, neutron):
    address = address_in(tasks.run("floating_ip", port="port1"))
    plan = tasks.check("floating_ip", port="port1", state="absent")
    assert summary(tasks.run("floating_ip", port="port1", state="absent")) == summary(plan)
    assert plan["changes"][0]["fields"] == {"port": {"before": "port1", "after": ""}}
    assert led_to(neutron) == {address: None}

    assert not tasks.run("floating_ip", floating_ip_address=address, state="absent")["changed"]
    assert "purge: true" in tasks.warnings[0]
    tasks.run("floating_ip", floating_ip_address=address, state="absent", purge=True)
    assert led_to(neutron) == {}


def test_a_reservation_is_released_by_its_name_once_it_is_idle(tasks, neutron):
    free = allocate(neutron).floating_ip_address
    assert address_in(tasks.run("floating_ip", name="shop", reuse=True)) == free
    tasks.run("floating_ip", name="shop", port="port1")
    assert "in use by port 'port1'" in tasks.refuses("floating_ip", name="shop", state="absent")
    tasks.run("floating_ip", name="shop", port=False)
    assert led_to(neutron) == {free: None}
    tasks.run("floating_ip", name="shop", state="absent")
    assert led_to(neutron) == {}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"network": "public"}, "every run would allocate another"),
        ({"floating_ip_address": "198.18.15.250"}, "has no floating IP 198.18.15.250"),
        ({"fixed_address": "2001:db8::1"}, "IPv4 only"),
        ({"fixed_address": "10.9.9.9"}, "no fixed IPv4 address fits"),
        ({"name": "a", "server": False, "port": "port1"}, "leads nowhere"),
    ],
)
@pytest.mark.exhaustive
def test_what_cannot_work_is_refused(tasks, options, words):
    assert words in tasks.refuses("floating_ip", **options)


def test_reuse_passes_over_reservations_and_other_topologies(tasks, neutron):
    allocate(neutron, description="reserved")
    neutron.set_tags(allocate(neutron), ["plumbline.owner=other"])
    spoken_for = led_to(neutron)
    assert address_in(tasks.run("floating_ip", port="port1", reuse=True)) not in spoken_for


@pytest.mark.exhaustive
def test_the_loser_of_a_claim_takes_another(tasks, neutron, proxy, estate):
    free = {allocate(neutron).floating_ip_address for count in range(2)}

    def get_there_first(request):
        neutron.update_ip(request.path.rpartition("/")[2], port_id=estate["port"]["port2"]["id"])

    proxy.add(faults.call(get_there_first), method="PUT", path="/floatingips/", nth=1)
    tasks.through(proxy).run("floating_ip", port="port1", reuse=True)
    assert [write.status for write in proxy.writes if "/floatingips" in write.path] == [412, 200]
    assert led_to(neutron).keys() == free
    assert set(led_to(neutron).values()) == {"10.0.0.201", "10.0.0.202"}


@pytest.mark.parametrize("reuse", [False, True])
@pytest.mark.exhaustive
def test_a_lost_answer_costs_no_second_address(tasks, neutron, proxy, reuse):
    free = [allocate(neutron) for count in range(2 if reuse else 0)]
    lost = proxy.add(faults.after_forwarding(faults.drop()), write=True, nth=1)
    tasks.through(proxy).run("floating_ip", port="port1", reuse=reuse)
    assert lost.fired
    assert list(filter(None, led_to(neutron).values())) == ["10.0.0.201"]
    assert len(led_to(neutron)) == (len(free) or 1)


@pytest.mark.exhaustive
def test_four_hosts_that_reuse_at_once_end_with_four_addresses(tasks, neutron, proxy, tmp_path):
    free = {allocate(neutron).floating_ip_address for count in range(2)}
    all_have_seen_them = threading.Barrier(4, timeout=100)
    proxy.add(faults.call(lambda request: all_have_seen_them.wait()), path="/extensions/revision-if-match")
    ansible = Ansible(tmp_path, lab=tasks.through(proxy).cloud)
    task = {"plumbline.cloud.floating_ip": {"port": "port{{ number }}", "network": "public", "reuse": True}}
    assert ansible.run(*ansible.hosts(4), ansible.play([task], hosts="all")).count("changed") == 4
    assert 412 in [write.status for write in proxy.writes]
    assert sorted(led_to(neutron).values()) == [f"10.0.0.20{number}" for number in (1, 2, 3, 4)]
    assert free < led_to(neutron).keys()


@pytest.mark.exhaustive
def test_an_export_shows_no_drift_and_holds_no_by_product(tasks, neutron):
    web = tasks.run("floating_ip", server="web", nat_destination="front")
    shop = tasks.run("floating_ip", name="shop", port="port1")
    idle = allocate(neutron)
    exported = tasks.run("topology_info")
    entries = exported["resources"]
    assert [entry["port"]["name"] for entry in entries if "port" in entry] == ["port1", "port2", "port3", "port4"]
    assert [entry["floating_ip"] for entry in entries if "floating_ip" in entry] == [
        {"name": idle.floating_ip_address, "network": "public", "twin_id": idle.id},
        {"name": "shop", "network": "public", "port": "port1", "twin_id": shop["id"]},
        {"network": "public", "server": "web", "nat_destination": "front", "twin_id": web["id"]},
    ]
    assert tasks.check("topology", name=exported["name"], resources=entries)["changes"] == []


def test_a_topology_keeps_its_addresses_and_releases_only_its_own(modules, project):
    neutron = project.sdk.network
    borrowed = allocate(neutron, description="borrowed").floating_ip_address

    def stack(*more, **server):
        addresses = [{"server": "web", "nat_destination": "front"}, {"name": "borrowed", "port": "port1"}, *more]
        entries = [*({"floating_ip": one} for one in addresses), {"server": WEB | server}, port(1), port(2), *ROUTED]
        return {"name": "shop", "resources": entries, "prune": True}

    first = stack({"name": "old", "fixed_address": "10.0.0.202"})
    plan = modules.check("topology", **first)
    assert summary(modules.run("topology", **first)) == summary(plan)
    assert not modules.run("topology", **first)["changed"]
    (web,) = (address for address, fixed in led_to(neutron).items() if fixed not in ("10.0.0.201", "10.0.0.202"))

    second = stack({"name": "new", "port": "port2"}, config_drive=True, allow_replace=True)
    modules.run("topology", **second)
    assert not modules.run("topology", **second)["changed"]
    assert {address.description for address in neutron.ips()} == {"", "borrowed", "new"}
    assert led_to(neutron)[web].startswith("10.0.0.")

    modules.run("topology", state="absent", **second)
    assert led_to(neutron) == {borrowed: None}
    assert modules.warnings == []
