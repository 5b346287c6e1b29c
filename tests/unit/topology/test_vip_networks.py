from ipaddress import IPv4Address, IPv4Network

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.plumbline.cloud.plugins.filter.vip_networks import vip_networks

SMALL = IPv4Network("10.0.0.16/28")
ONE = {"internal": str(SMALL)}


@pytest.mark.parametrize("vip", list(SMALL)[2:-1], ids=str)
def test_the_pools_hold_every_address_but_the_gateway_and_the_vip(vip):
    (network,) = vip_networks(ONE, [str(vip)])
    pools = [(IPv4Address(pool["start"]), IPv4Address(pool["end"])) for pool in network["allocation_pools"]]
    assert all(start <= end for start, end in pools)
    pooled = {address for address in SMALL if any(start <= address <= end for start, end in pools)}
    assert pooled == set(SMALL.hosts()) - {SMALL[1], vip}


def test_purposes_share_a_network_and_the_public_one_is_first():
    networks = {"admin": "10.0.1.0/24", "internal": "10.0.1.0/24", "public": "10.0.9.0/24"}
    found = vip_networks(networks, ["10.0.1.5"])
    assert [(one["name"], one["vip"]) for one in found] == [("public", None), ("internal", "10.0.1.5")]


def test_stray_spaces_and_a_repeated_vip_are_read_as_the_controller_reads_them():
    assert vip_networks({"internal": f" {SMALL}\n"}, ["10.0.0.20 ", "10.0.0.20"]) == vip_networks(ONE, ["10.0.0.20"])


@pytest.mark.parametrize(
    ("networks", "vips", "cause"),
    [
        ({"public": "10.0.0.0/24"}, ["10.0.0.5"], "needs internal"),
        (["10.0.0.0/24"], ["10.0.0.5"], "needs internal"),
        (ONE | {"public": "10.0.9.1/24"}, ["10.0.0.20"], "nova_ha_networks.public is not an IPv4 network"),
        (ONE, " ", "at least one address"),
        (ONE, ["10.0.0.17"], "must be from 10.0.0.18 to 10.0.0.30"),
        (ONE, "10.0.0.20 10.0.0.21", "Keep one"),
        (ONE, ["2001:db8::1"], "not an IPv4 address"),
        (ONE | {"public": "10.0.0.0/24"}, ["10.0.0.20"], "overlap"),
        ({"internal": "10.0.0.0/29"}, ["10.0.0.3"], "too small"),
    ],
)
def test_a_layout_that_cannot_work_is_refused(networks, vips, cause):
    with pytest.raises(AnsibleFilterError, match=cause):
        vip_networks(networks, vips)
