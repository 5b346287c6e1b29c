"""What before_upgrade.py stored with the last release."""

import json

import pytest

from tests.controller import cluster
from tests.controller import guests as real_guests
from tests.controller.deployment import PLAYBOOK, SCENARIOS, eventually


@pytest.fixture(scope="module")
def stored(cloud):
    return json.loads((cloud.set.directory / "stored.json").read_text())


def test_the_image_is_whole_and_now_on_every_controller(cloud, stored):
    assert cloud.download(stored["image"]).hex() == stored["data"]
    eventually("three copies", lambda: cluster.copies(cloud, stored["image"], cloud.controllers) == 3, 120)


def test_the_credential_and_the_token_still_open(cloud, stored):
    answer = cloud.send("GET", "keystone", f"/credentials/{stored['credential']}", stored["token"])
    assert answer.json()["credential"]["blob"] == "kept"


def test_the_server_never_stopped(cloud, stored):
    assert cloud.call("GET", "nova", f"/servers/{stored['server']}")["server"]["status"] == "ACTIVE"
    assert stored["qemu"] in cloud.shell("compute1", "pgrep -f '^/usr/bin/qemu-system'").split()


def test_a_guest_answers_through_the_former_network_and_router(cloud, stored):
    cloud.playbook(PLAYBOOK, "--limit=nova_computes", f"--inventory={SCENARIOS}/nova_ha_upgrade/inventory/guests.yml")
    real_guests.deploy(cloud)
    network = cloud.call("GET", "neutron", f"/networks/{stored['network']}")["network"]
    assert (network["provider:network_type"], network["mtu"]) == ("geneve", 1442)
    (outside,) = cloud.call("GET", "neutron", "/networks?name=outside")["networks"]
    gateway = {"router": {"external_gateway_info": {"network_id": outside["id"]}}}
    cloud.call("PUT", "neutron", f"/routers/{stored['router']}", gateway)
    assert real_guests.boot(cloud, "new", network="old").get("lease").startswith("10.77.8.")
