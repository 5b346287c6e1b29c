"""Two controllers that run Nova alone."""

import re

import pytest

from tests.controller import guests as real_guests
from tests.controller.deployment import PLAYBOOK, SCENARIOS


def test_a_server_boots(cloud):
    image = cloud.new_image("empty")
    cloud.upload(image, bytes(2**20)).raise_for_status()
    assert real_guests.create_server(cloud, "first", image, networks="none")


@pytest.mark.parametrize("host", ["ctl1", "ctl2"])
def test_the_controllers_run_none_of_the_relations(cloud, host):
    sockets = cloud.shell(host, "ss --listening --tcp --numeric --no-header")
    assert set(re.findall(r":(\d+) ", sockets)) == {"22", "8774", "8775", "18774", "18775"}


@pytest.mark.parametrize(
    ("settings", "way_out"),
    [("second_region", "nova_ha_existing.keystone.user_suffix"), ("second_cloud", "a nova_ha_region of your own")],
)
def test_another_clouds_user_or_endpoints_are_not_taken_over(cloud, settings, way_out):
    said = cloud.playbook(
        PLAYBOOK, f"--extra-vars=@{SCENARIOS}/nova_ha_existing/inventory/{settings}.yml", refused=True
    )
    assert way_out in " ".join(said.split())
