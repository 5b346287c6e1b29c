"""The contrary profile differs as docs/lab.md says. The other tests here would pass in vain if it did not."""

import pytest

from tests.lab.layout import url
from tests.lab.profiles import PROFILE
from tests.lab.projects import connect, grant
from tests.lab.steps import wait_for


def send(sdk, service, path, method="GET", **options):
    return sdk.session.request(url(service) + path, method, raise_exc=False, **options)


def test_there_are_no_routers_or_floating_ips(shared_project):
    for path in ("routers", "floatingips", "extensions/router"):
        assert send(shared_project.sdk, "neutron", f"/v2.0/{path}").status_code == 404


def test_networks_and_subnets_get_the_clouds_defaults(shared_project):
    neutron = shared_project.sdk.network
    network = neutron.create_network()
    subnet = neutron.create_subnet(network_id=network.id, ip_version=4, cidr="10.0.0.0/24")
    assert (network.mtu, subnet.dns_nameservers) == (9000, list(PROFILE.name_servers))


@pytest.mark.parametrize(
    ("service", "path", "highest", "newer"),
    [
        ("nova", "/v2.1/servers", "compute 2.60", "compute 2.61"),
        ("cinder", "/v3/volumes", "volume 3.50", "volume 3.51"),
    ],
)
def test_newer_microversions_are_refused(shared_project, service, path, highest, newer):
    def status(version):
        return send(shared_project.sdk, service, path, headers={"OpenStack-API-Version": version}).status_code

    assert (status(highest), status(newer)) == (200, 406)
    assert send(shared_project.sdk, service, "/").json()["versions"][-1]["version"] == highest.split()[1]


def test_octavia_wants_its_own_role(project):
    assert send(project.sdk, "octavia", "/v2/lbaas/loadbalancers").status_code == 403
    grant(project, "load-balancer_member")
    assert send(project.sdk, "octavia", "/v2/lbaas/loadbalancers").status_code == 200


def test_a_server_gets_a_config_drive_and_outlasts_its_deletion(shared_project, admin_sdk):
    sdk = shared_project.sdk
    image, networks = sdk.image.find_image("cirros"), [{"uuid": sdk.network.find_network("public").id}]
    server = sdk.compute.create_server(name="a", image_id=image.id, flavor_id="1", networks=networks)
    server = sdk.compute.wait_for_server(server, interval=0.3)
    assert (server.has_config_drive, server.availability_zone) == ("True", "north-1")
    sdk.compute.delete_server(server)
    wait_for("the soft deletion", lambda: admin_sdk.compute.get_server(server.id).status == "SOFT_DELETED", seconds=60)
    assert len(list(sdk.network.ports(device_id=server.id))) == 1


def test_a_volume_falls_back_on_the_storage_zone(shared_project):
    storage = shared_project.sdk.block_storage
    volume = storage.wait_for_status(storage.create_volume(size=1, availability_zone="north-2"), interval=0.3)
    assert (volume.availability_zone, volume.volume_type) == ("storage", "replicated")


def test_a_listing_of_users_keeps_to_the_tokens_domain():
    users = send(connect("operator", PROFILE.operator_domain), "keystone", "/v3/users").json()["users"]
    assert [user["name"] for user in users] == ["operator"]


def test_the_other_region_has_only_a_neutron_that_gives_projects_no_networks(shared_project):
    sdk = shared_project.sdk
    catalog = sdk.session.auth.get_access(sdk.session).service_catalog
    offered = {kind: found for kind, found in catalog.get_endpoints(region_name="east").items() if found}
    assert {kind: {one["url"] for one in found} for kind, found in offered.items()} == {
        "network": {url("neutron-east")}
    }
    refusal = send(sdk, "neutron-east", "/v2.0/networks", "POST", json={"network": {}})
    assert (refusal.status_code, refusal.json()["NeutronError"]["type"]) == (503, "NoNetworkAvailable")


@pytest.mark.parametrize(
    ("service", "path", "plural"),
    [
        ("keystone", "/v3/users", "users"),
        ("neutron", "/v2.0/security-group-rules", "security_group_rules"),
        ("cinder", "/v3/types", "volume_types"),
    ],
)
def test_a_page_holds_two_rows(admin_sdk, service, path, plural):
    assert len(send(admin_sdk, service, path).json()[plural]) == 2
