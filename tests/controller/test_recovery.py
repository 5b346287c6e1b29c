"""Follows test_crash.py."""

import time

from tests.controller import cluster
from tests.controller import guests as real_guests
from tests.controller.deployment import INTERNAL_VIP, eventually
from tests.hosts import machine, network


def test_the_crashed_host_rejoins_unaided_and_fetches_the_image_that_it_missed(cloud):
    for host in cloud.controllers:
        machine.boot(host)
    cluster.await_whole(cloud)
    image = cloud.call("GET", "glance", "/images?name=during")["images"][0]["id"]
    eventually("three copies", lambda: cluster.copies(cloud, image, cloud.controllers) == 3, 120)


def test_a_valid_token_is_accepted_while_one_keystone_cannot_read_its_database(cloud):
    """A new token is in no cache. HAProxy takes seconds to find that Keystone unhealthy."""
    headers = {"X-Subject-Token": cloud.log_in("admin", cloud.settings["auth"]["password"])}
    token = cloud.token
    cloud.shell("ctl3", "systemctl stop database-router")
    try:
        answers = [cloud.send("GET", "keystone", "/auth/tokens", token, headers=headers) for _n in range(9)]
    finally:
        cloud.shell("ctl3", "systemctl start database-router")
    assert [answer.status_code for answer in answers] == [200] * 9
    cluster.await_whole(cloud)


def test_a_standby_that_loses_its_internal_network_leaves_the_public_address_alone(cloud):
    holder = cluster.holder(cloud)
    standby = next(host for host in cloud.controllers if host != holder)
    network.partition(standby, "internal")
    try:
        eventually("its verdict", lambda: cloud.shell(standby, "cat /run/virtual-ip/unfit") == "1", 30)
        eventually("answers", lambda: all(cloud.call("GET", "nova", "/flavors") for _n in range(50)), 120)
        assert cluster.holders(cloud) == [holder]
    finally:
        network.mend(standby)
    cluster.await_whole(cloud)


def test_the_internal_address_stays_when_the_whole_public_network_fails(cloud):
    holder = cluster.holder(cloud)
    try:
        for host in cloud.controllers:
            network.cut(host, "public")
        time.sleep(5)
        assert cluster.holders(cloud, INTERNAL_VIP) == [holder]
    finally:
        for host in cloud.controllers:
            network.mend(host)
    eventually("answers", lambda: cloud.call("GET", "nova", "/flavors"), 30)


def test_all_controllers_recover_unaided_from_a_power_cut(cloud, guests):
    boots = [guest.await_answer() for guest in guests]
    machine.at_once(machine.crash, cloud.controllers)
    assert [guest.await_answer() for guest in guests] == boots
    machine.at_once(machine.boot, cloud.controllers)
    cluster.await_whole(cloud)
    real_guests.boot(cloud, "after").delete()
