"""Replacing and removing hosts. The checks end with the example's hosts at its addresses."""

import json

import pytest
import yaml

from tests.controller import cluster, runbook
from tests.controller import guests as real_guests
from tests.controller.deployment import PLAYBOOK, ROOT, eventually
from tests.controller.repairs import has_changed, out_of_reach, ovn_members, queue_members, words
from tests.hosts import machine

FORCE, EVACUATE = "-e nova_replace_force=true", "-e nova_replace_evacuate=true"
CONTROLLERS_ONLY = "--limit=nova_controllers"
EXAMPLE = ROOT / "examples/nova-ha/hosts.yml"
NEW_ADDRESS = "10.77.1.14"


def replace(cloud, names, *arguments, **options):
    consents = [argument for argument in arguments if argument in (FORCE, EVACUATE)]
    command = runbook.arguments(" ".join(["nova_controller_replace -e nova_replace_hosts=HOST", *consents]), HOST=names)
    return words(cloud.playbook(*command, *(one for one in arguments if one not in consents), **options))


def assert_members(cloud, addresses):
    host = cloud.controllers[1]
    assert queue_members(cloud, host) == set(addresses)
    assert ovn_members(cloud, host) == sorted(addresses * 2)
    assert cluster.sql(cloud, host, "SHOW STATUS LIKE 'wsrep_cluster_size'").split()[1] == str(len(addresses))


def usual_addresses(cloud):
    return [host.address("internal") for host in cloud.controllers]


def hosts_of_services(cloud):
    return {service["host"] for service in cloud.call("GET", "nova", "/os-services")["services"]}


def boot_and_delete(cloud, name):
    """A deletion that is still under way would never end if the next check took its hypervisor away."""
    guest = real_guests.boot(cloud, name)
    guest.delete()
    eventually(f"{name} to be gone", lambda: cloud.send("GET", "nova", f"/servers/{guest.id}").status_code == 404)


def migrate(cloud, guest, host):
    """The source still needs the destination for a moment after the server is active there."""
    guest.act("os-migrateLive", {"host": host.name, "block_migration": "auto"}, "ACTIVE")
    assert guest.hypervisor == host.name
    eventually("its end", lambda: not cloud.call("GET", "nova", f"/servers/{guest.id}/migrations")["migrations"])


def hypervisors(cloud):
    return cloud.call("GET", "nova", "/os-hypervisors")["hypervisors"]


def without(cloud, directory, name):
    """The arguments for the deployment's inventory without a hypervisor."""
    example = yaml.safe_load(EXAMPLE.read_text())
    del example["nova_computes"]["hosts"][name]
    (directory / "hosts.yml").write_text(json.dumps(example))
    others = [source for source in cloud.scenario["inventories"] if not EXAMPLE.samefile(source)]
    return [f"--inventory={source}" for source in (directory / "hosts.yml", *others)]


@pytest.fixture
def boots(guests):
    """No guest may restart."""
    before = [guest.await_answer() for guest in guests]
    yield
    assert [guest.await_answer() for guest in guests] == before


def test_a_host_that_is_alive_is_not_forgotten(cloud, tmp_path):
    said = replace(cloud, "ctl3", FORCE, out_of_reach(tmp_path, "ctl3"), refused=True)
    assert "ctl3 answers HAProxy's checks, so it is not dead" in said
    assert not has_changed(said)

    said = replace(cloud, "compute2", EVACUATE, *without(cloud, tmp_path, "compute2"), inventory=False, refused=True)
    assert "compute2 is not dead" in said
    assert not has_changed(said)


def test_a_misspelt_name_is_refused(cloud):
    said = replace(cloud, "comptue2", EVACUATE, refused=True)
    assert "no record of a controller or hypervisor called 'comptue2'" in said
    assert not has_changed(said)


@pytest.mark.usefixtures("boots")
def test_after_a_replacement_the_cloud_outlives_the_crash_of_another_controller(cloud):
    replaced, crashed, _third = cloud.controllers
    machine.wipe(replaced)
    said = cloud.playbook(PLAYBOOK, refused=True)
    assert "ctl1 has been reinstalled" in words(said)
    assert not has_changed(said)

    # Only the deployment checks this, so it ends the run after the clusters have forgotten the host, as a kill might.
    stopping = (CONTROLLERS_ONLY, "--extra-vars=" + json.dumps({"nova_controller_overrides": "no_such_option=1"}))
    assert "forget rabbit@10.77.1.11" in replace(cloud, "ctl1", *stopping, "--check", "--diff", refused=True)
    assert queue_members(cloud, crashed) == set(usual_addresses(cloud))
    assert "no_such_option is no option" in replace(cloud, "ctl1", *stopping, refused=True)
    assert_members(cloud, usual_addresses(cloud)[1:])

    replace(cloud, "ctl1", CONTROLLERS_ONLY)
    assert_members(cloud, usual_addresses(cloud))
    machine.crash(crashed)
    try:
        for service, path in (("nova", "/servers/detail"), ("neutron", "/ports"), ("glance", "/images")):
            eventually(service, lambda at=(service, path): all(cloud.call("GET", *at) for _n in range(4)))
        boot_and_delete(cloud, "replaced")
    finally:
        machine.boot(crashed)
    cluster.await_whole(cloud)


@pytest.mark.usefixtures("boots")
def test_a_forced_start_after_a_power_cut_shuts_out_the_host_that_returns_later(cloud):
    *survivors, lost = cloud.controllers
    machine.at_once(machine.crash, cloud.controllers)
    machine.at_once(machine.boot, survivors)
    said = replace(cloud, "ctl3", refused=True)
    assert "may lose whatever ctl3 wrote to the database" in said
    assert not has_changed(said)

    assert "ctl3 is forgotten and has no replacement" in replace(cloud, "ctl3", FORCE, CONTROLLERS_ONLY)
    assert "ctl3" not in hosts_of_services(cloud)
    eventually("reports over the new queue", lambda: all(node["state"] == "up" for node in hypervisors(cloud)))

    machine.boot(lost)
    eventually("its verdict", lambda: "too few" in cloud.shell(lost, "journalctl --boot -u virtual-ip-witness"), 60)
    boot_and_delete(cloud, "forced")
    assert "ctl3 has the data of a controller that is replaced" in words(cloud.playbook(PLAYBOOK, refused=True))
    assert cluster.holder(cloud) != lost
    assert cloud.shell(lost, "cat /run/virtual-ip/unfit") == "1"
    assert_members(cloud, usual_addresses(cloud)[:2])


@pytest.mark.usefixtures("boots")
def test_a_replacement_takes_a_new_address(cloud):
    host = cloud.controllers[2]
    machine.wipe(host)
    cloud.shell(host, f"ip address flush dev internal && ip address add {NEW_ADDRESS}/24 dev internal")
    replace(cloud, "ctl3")
    assert_members(cloud, [*usual_addresses(cloud)[:2], NEW_ADDRESS])
    cluster.await_whole(cloud)


@pytest.mark.usefixtures("boots")
def test_one_survivor_is_enough(cloud):
    """ctl3 also returns to its usual address."""
    lost = [cloud.controllers[0], cloud.controllers[2]]
    machine.at_once(machine.wipe, lost)
    said = replace(cloud, "ctl1,ctl3", FORCE, CONTROLLERS_ONLY, refused=True)
    assert "--limit leaves out compute1, compute2" in said
    assert not has_changed(said)

    assert "whatever was put into OVN past Neutron" in replace(cloud, "ctl1,ctl3", FORCE)
    assert_members(cloud, usual_addresses(cloud))
    cluster.await_whole(cloud)
    boot_and_delete(cloud, "survived")


def test_a_reinstalled_hypervisor_takes_the_former_ones_place_once_its_servers_may_be_evacuated(cloud, guests):
    (host,) = (host for host in cloud.hypervisors if host.name == guests[1].hypervisor)
    nodes = hypervisors(cloud)
    machine.wipe(host)
    said = replace(cloud, host.name, refused=True)
    assert f"'two' ({guests[1].id})" in said
    assert not has_changed(said)

    replace(cloud, host.name, EVACUATE)
    assert guests[1].hypervisor != host.name
    assert guests[1].await_answer()
    assert hypervisors(cloud) == nodes
    migrate(cloud, guests[1], host)
    assert guests[1].await_answer()


def test_a_removed_hypervisor_is_in_no_list_and_can_be_added_anew(cloud, guests, tmp_path):
    host = cloud.hypervisors[1]
    machine.crash(host)
    try:
        arguments = (EVACUATE, CONTROLLERS_ONLY, *without(cloud, tmp_path, host.name))
        replace(cloud, host.name, *arguments, inventory=False)
        replace(cloud, host.name, *arguments, inventory=False)  # A rerun does not take the name for misspelt.
        assert host.name not in hosts_of_services(cloud)
        assert not cloud.call("GET", "neutron", f"/agents?host={host.name}")["agents"]
        assert not cloud.call("GET", "placement", f"/resource_providers?name={host.name}")["resource_providers"]
        assert all(guest.await_answer() for guest in guests)
    finally:
        machine.wipe(host)
    cloud.playbook(PLAYBOOK, f"--limit={host.name}")
    # With an open evacuation, the next start of nova-compute would destroy the guest that comes back.
    evacuations = cloud.call("GET", "nova", f"/os-migrations?source_compute={host.name}&status=done")["migrations"]
    assert not evacuations
    migrate(cloud, guests[1], host)
