"""A load balancer's flavor and zone, and a port of the user's own for its address."""

import json

import pytest

from tests.lab.layout import DEFAULT_ZONE
from tests.lab.services import SERVICES
from tests.support.scenario import network

pytestmark = pytest.mark.exhaustive


@pytest.fixture
def offers(project, admin_sdk):
    """Two names, each of a flavor and of a zone. Every project sees them, so they are this project's own words."""
    octavia, names = admin_sdk.load_balancer, [f"{project.name}-{letter}" for letter in "ab"]
    profile = {"name": project.name, "provider_name": "amphora"}
    size = octavia.create_flavor_profile(**profile, flavor_data=json.dumps({"loadbalancer_topology": "SINGLE"}))
    place = octavia.create_availability_zone_profile(
        **profile, availability_zone_data=json.dumps({"compute_zone": DEFAULT_ZONE})
    )
    flavors = [octavia.create_flavor(name=name, flavor_profile_id=size.id) for name in names]
    for name in names:
        octavia.create_availability_zone(name=name, availability_zone_profile_id=place.id)
    yield names
    SERVICES["octavia"].empty(project, admin_sdk)
    for name, flavor in zip(names, flavors, strict=True):
        octavia.delete_flavor(flavor)
        octavia.delete_availability_zone(name)
    octavia.delete_flavor_profile(size)
    octavia.delete_availability_zone_profile(place)


def exported(modules, kind):
    return [entry[kind] for entry in modules.run("topology_info")["resources"] if kind in entry]


def test_a_flavor_and_a_zone_are_kept_exported_and_replaced(project, modules, offers):
    first, second = offers
    octavia = project.sdk.load_balancer

    def placement():
        (found,) = octavia.load_balancers()
        return octavia.get_flavor(found.flavor_id).name, found.availability_zone

    modules.run_all(*network("a", "10.0.0.0/24"))
    task = {"name": "lb", "vip_subnet": "a", "provider": "amphora", "flavor": first, "availability_zone": first}
    modules.run("loadbalancer", **task)
    assert placement() == (first, first)
    assert not modules.run("loadbalancer", **task)["changed"]
    (entry,) = exported(modules, "loadbalancer")
    assert (entry["flavor"], entry["availability_zone"]) == (first, first)

    for option, expected in (("flavor", (second, first)), ("availability_zone", (second, second))):
        message = modules.is_blocked("loadbalancer", name="lb", **{option: second})
        assert all(word in message for word in (option, first, second, "allow_replace: true"))
        modules.run("loadbalancer", name="lb", **{option: second}, allow_replace=True)
        assert placement() == expected

    message = modules.refuses("loadbalancer", name="lb", availability_zone="nowhere", allow_replace=True)
    assert "Invalid availability zone" in message
    assert placement() == (second, second)


def test_a_users_port_gives_the_address_and_outlives_the_load_balancer(project, modules, offers):
    port = {"name": "vip", "network": "a", "fixed_ips": [{"ip_address": "10.0.0.50"}]}
    made = modules.run_all(*network("a", "10.0.0.0/24"), {"port": port})[-1]

    def address():
        (found,) = project.sdk.load_balancer.load_balancers()
        return found.vip_port_id, found.vip_address

    modules.run("loadbalancer", name="lb", vip_port="vip")
    assert address() == (made["id"], "10.0.0.50")
    assert not modules.run("loadbalancer", name="lb", vip_port="vip")["changed"]
    assert not modules.run("port", **port)["changed"]
    assert [entry["vip_port"] for entry in exported(modules, "loadbalancer")] == ["vip"]
    assert "load balancer 'lb'" in modules.keeps("port", name="vip")

    modules.run("loadbalancer", name="lb", flavor=offers[0], allow_replace=True)
    assert address() == (made["id"], "10.0.0.50")
    modules.run("loadbalancer", name="lb", state="absent")
    assert not modules.run("port", **port)["changed"]


def test_a_topology_with_a_vip_port_is_deployed_audited_and_destroyed(project, modules):
    resources = [
        *network("a", "10.0.0.0/24"),
        {"port": {"name": "vip", "network": "a", "fixed_ips": [{"subnet": "a"}]}},
        {"loadbalancer": {"name": "lb", "vip_port": "vip"}},
        {"lb_listener": {"name": "http", "load_balancer": "lb", "protocol_port": 80}},
    ]
    modules.run("topology", name="shop", resources=resources)
    audit = modules.check("topology", name="shop", resources=resources, report_unmanaged=True)
    assert (audit["changes"], audit["unmanaged"]) == ([], [])
    modules.run("topology", name="shop", state="absent")
    assert list(project.sdk.network.networks(project_id=project.id)) == []


def test_a_topology_offers_a_flavor_and_builds_on_it(project, admin_modules):
    name = project.name
    profile = {"name": name, "provider_name": "amphora", "flavor_data": {"loadbalancer_topology": "SINGLE"}}
    resources = [
        {"loadbalancer": {"name": "lb", "vip_subnet": "a", "flavor": name}},
        {"lb_flavor": {"name": name, "flavor_profile": name}},
        {"lb_flavor_profile": profile},
        *network("a", "10.0.0.0/24"),
    ]
    try:
        admin_modules.run("topology", name="offers", resources=resources)
        assert not admin_modules.run("topology", name="offers", resources=resources)["changed"]
        assert "flavor of loadbalancer 'lb'" in admin_modules.keeps("lb_flavor", name=name)
        assert "profile of lb_flavor" in admin_modules.is_blocked("lb_flavor_profile", name=name, flavor_data={})
        admin_modules.run("lb_flavor", name=name, is_enabled=False)
        assert "is disabled" in admin_modules.is_blocked("loadbalancer", name="other", vip_subnet="a", flavor=name)
    finally:
        admin_modules.run("topology", name="offers", resources=resources, state="absent")
    assert admin_modules.run("lb_flavor_profile_info", name=name)["flavor_profiles"] == []
