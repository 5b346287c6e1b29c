"""A router's gateway fails over only among three hypervisors or more, so these checks add one."""

import json

import pytest

from tests.controller.deployment import PLAYBOOK, eventually
from tests.failover.traffic import Traffic
from tests.hosts import access, machine, network
from tests.hosts.layout import FULL_IMAGE, SPARE_HYPERVISOR, Host

FIND = "ovn-sbctl --no-leader-only --bare --columns"


@pytest.fixture(scope="module")
def hypervisors(cloud, tmp_path_factory):
    spare = Host(cloud.set, SPARE_HYPERVISOR)
    machine.create(spare, FULL_IMAGE)
    access.write_inventory(cloud.set)
    machine.boot(spare)
    inventory = tmp_path_factory.mktemp("inventory") / "spare.yml"
    inventory.write_text(json.dumps({"nova_computes": {"hosts": {spare.name: {}}}}))
    cloud.playbook(PLAYBOOK, f"--inventory={inventory}", f"--limit={spare.name}")
    return {host.name: host for host in (*cloud.hypervisors, spare)}


def test_a_floating_ip_outlives_the_hypervisor_with_its_gateway(cloud, guests, hypervisors):
    def tunnels_up(host):
        return cloud.shell(host, "ovs-appctl bfd/show").count("Forwarding: true")

    eventually("every tunnel", lambda: [tunnels_up(host) for host in hypervisors] == [2] * 3, 120)
    chassis = cloud.shell("ctl1", f"{FIND}=chassis find Port_Binding type=chassisredirect")
    gateway = hypervisors[cloud.shell("ctl1", f"{FIND}=hostname list Chassis {chassis}")]
    elsewhere = next(guest for guest in guests if guest.hypervisor != gateway.name)
    boot = elsewhere.await_answer()
    try:
        with Traffic(lambda: elsewhere.get("boot", timeout=1), 0.2) as traffic:
            for link in gateway.networks:
                network.cut(gateway, link)
            assert elsewhere.await_answer() == boot
        assert cloud.shell("ctl1", f"{FIND}=chassis find Port_Binding type=chassisredirect") != chassis
    finally:
        network.mend(gateway)
    print(f"the floating IP was silent for {traffic.gap:.1f} s")
    assert all(guest.await_answer() for guest in guests)
