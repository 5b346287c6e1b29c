"""The lab's optional services and Neutron's DNS extension work, directly and through the fault proxy."""

import hashlib
import json
import uuid

import openstack
import pytest
import requests
from keystoneauth1 import exceptions
from keystoneauth1.adapter import Adapter

from tests.lab.layout import url
from tests.lab.projects import admin_connection, temporary_project
from tests.lab.services import SERVICES
from tests.lab.services.designate import zone_changes
from tests.lab.steps import wait_for
from tests.support.fault_proxy import FaultProxy

pytestmark = [pytest.mark.usefixtures("designate", "swift"), pytest.mark.exhaustive]


def client(project, service_type, proxy=None):
    """Sends plain requests to the address in the catalog, and raises for an error status."""
    auth = {**project.cloud["auth"], **({"auth_url": proxy.auth_url} if proxy else {})}
    session = openstack.connect(load_yaml_config=False, load_envvars=False, auth=auth).session
    session.session.trust_env = False
    return Adapter(session, service_type=service_type, interface="public")


@pytest.fixture(params=["direct", "proxied"])
def route(request):
    return request.getfixturevalue("proxy") if request.param == "proxied" else None


@pytest.fixture
def dns(shared_project):
    return client(shared_project, "dns")


@pytest.fixture
def name():
    """Zone names are unique across all projects."""
    return f"z{uuid.uuid4().hex[:8]}.test."


def create_zone(dns, name):
    return "/v2/zones/" + dns.post("/v2/zones", json={"name": name, "email": "dns@example.org"}).json()["id"]


def create_record(dns, zone, name):
    created = dns.post(f"{zone}/recordsets", json={"name": name, "type": "A", "records": ["192.0.2.1"]})
    return f"{zone}/recordsets/{created.json()['id']}"


def outcome(dns, path):
    """The status that follows PENDING, or "gone"."""

    def status():
        answer = dns.get(path, raise_exc=False)
        return "gone" if answer.status_code == 404 else answer.json()["status"]

    wait_for(f"{path} to leave PENDING", lambda: status() != "PENDING", seconds=60)
    return status()


def test_zones_and_record_sets_become_active_and_go(shared_project, route, name):
    dns = client(shared_project, "dns", route)
    zone = create_zone(dns, name)
    assert outcome(dns, zone) == "ACTIVE"
    records = [create_record(dns, zone, f"host{number}.{name}") for number in range(20)]
    assert {outcome(dns, path) for path in (*records, zone)} == {"ACTIVE"}

    page = dns.get(f"{zone}/recordsets").json()
    assert (len(page["recordsets"]), page["metadata"]["total_count"]) == (20, 22)  # With the SOA and the NS.
    assert page["links"]["next"].startswith(route.url("designate") if route else url("designate"))
    assert len(dns.get(page["links"]["next"]).json()["recordsets"]) == 2

    for path in (records[0], zone):
        dns.delete(path)
        assert outcome(dns, path) == "gone"


def test_a_zone_can_be_made_to_fail_and_recovers_with_its_next_change(dns, name):
    with zone_changes(name, fail=True):
        zone = create_zone(dns, name)
        assert outcome(dns, zone) == "ERROR"
    dns.patch(zone, json={"ttl": 60})
    assert outcome(dns, zone) == "ACTIVE"
    with zone_changes(name, fail=True):
        record = create_record(dns, zone, f"www.{name}")
        assert (outcome(dns, record), outcome(dns, zone)) == ("ERROR", "ERROR")
        dns.delete(zone)
        assert outcome(dns, zone) == "gone"


def test_a_zone_can_be_held_in_pending(dns, name):
    with zone_changes(name, take=600):
        held = create_zone(dns, name)
        assert outcome(dns, create_zone(dns, f"later-{name}")) == "ACTIVE"
        assert dns.get(held).json()["status"] == "PENDING"
    assert outcome(dns, held) == "ACTIVE"


def test_an_object_keeps_its_bytes_and_metadata(shared_project, route):
    store, container = client(shared_project, "object-store", route), f"/{uuid.uuid4().hex}"
    assert store.get_endpoint().endswith(f"/v1/AUTH_{shared_project.id}")
    # The proxy parses and rewrites JSON like this for every other service.
    content = f'{{ "link":   "{url("nova")}" }}'.encode()
    headers = {"Content-Type": "application/json", "X-Object-Meta-Link": url("nova")}
    store.put(container)
    store.put(f"{container}/a%20b/c", data=content, headers=headers)
    store.request(f"{container}/a%20b/c", "COPY", headers={"Destination": f"{container}/copy"})

    assert store.get(f"{container}/copy").content == content
    described = store.head(f"{container}/a%20b/c").headers
    assert {key: described[key] for key in headers} == headers
    assert (int(described["Content-Length"]), described["Etag"]) == (len(content), hashlib.md5(content).hexdigest())
    assert [found["name"] for found in store.get(f"{container}?format=json").json()] == ["a b/c", "copy"]
    if route:
        assert [write.method for write in route.writes] == ["PUT", "PUT", "COPY"]


def test_large_objects_are_joined_from_their_segments(shared_project, route):
    store, container = client(shared_project, "object-store", route), f"/{uuid.uuid4().hex}"
    info = store.get(store.get_endpoint().partition("/v1/")[0] + "/info", authenticated=False).json()
    assert {"slo", "bulk_delete", "object_versioning"} <= set(info)
    segments = {f"{container}/part/{number}": bytes([number]) * (9 << 20) for number in range(2)}
    store.put(container)
    for path, content in segments.items():
        store.put(path, data=content)
    store.put(f"{container}/static?multipart-manifest=put", data=json.dumps([{"path": path} for path in segments]))
    store.put(f"{container}/dynamic", headers={"X-Object-Manifest": f"{container[1:]}/part/"})
    for kind in ("static", "dynamic"):
        assert store.get(f"{container}/{kind}").content == b"".join(segments.values())

    headers = {"Accept": "application/json", "Content-Type": "text/plain"}
    assert store.post("?bulk-delete", data=f"{container}/part/1", headers=headers).json()["Number Deleted"] == 1
    broken = store.get(f"{container}/static", stream=True, log=False)
    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        list(broken.iter_content(1 << 20))


@pytest.mark.parametrize(("service", "service_type"), [("designate", "dns"), ("swift", "object-store")])
def test_the_proxy_can_omit_or_refuse_an_optional_service(shared_project, service, service_type):
    with FaultProxy(omit=[service]) as proxy, pytest.raises(exceptions.EndpointNotFound):
        client(shared_project, service_type, proxy).get("/")
    with FaultProxy(refuse=[service]) as proxy, pytest.raises(exceptions.ConnectFailure, match="refused"):
        client(shared_project, service_type, proxy).get("/")


def test_clean_up_removes_zones_containers_and_every_version(name):
    with temporary_project("test", quick_login=True) as project:
        dns, store = client(project, "dns"), client(project, "object-store")
        zones = [create_zone(dns, name), create_zone(dns, f"sub.{name}")]
        store.put("/archive")
        store.put("/history", headers={"X-History-Location": "archive"})
        store.put("/versioned", headers={"X-Versions-Enabled": "true"})
        for path in ("/history/a%3F", "/versioned/a%3F") * 2:
            store.put(path, data=b"content")
        store.delete("/versioned/a%3F")
        # Nobody can read a Swift account once its project is gone, so this part of the clean-up is called early.
        SERVICES["swift"].empty(project, admin_connection())
        assert store.get("?format=json").json() == []
    for zone in zones:
        everywhere = {"X-Auth-All-Projects": "true"}
        assert (
            admin_connection().session.get(url("designate") + zone, headers=everywhere, raise_exc=False).status_code
            == 404
        )


def test_neutron_keeps_dns_names_and_domains(project):
    neutron, names = project.sdk.network, {"dns_name": "web", "dns_domain": "example.org."}
    network = neutron.create_network(dns_domain="example.net.")
    port = neutron.create_port(network_id=network.id, **names)
    address = neutron.create_ip(floating_network_id=neutron.find_network("public").id, **names)
    assert neutron.get_network(network.id).dns_domain == "example.net."
    for found in (neutron.get_port(port.id), neutron.get_ip(address.id)):
        assert {key: found[key] for key in names} == names


def test_a_connection_outlasts_the_revocation_of_its_users_tokens(project, admin_sdk):
    """Leaving a group revokes them. Several rounds, so that one renews its token within the same second."""
    user, group = project.sdk.current_user_id, admin_sdk.identity.create_group(name=project.name)
    try:
        for _round in range(4):
            admin_sdk.identity.add_user_to_group(user, group)
            admin_sdk.identity.remove_user_from_group(user, group)
            assert project.sdk.identity.get(f"/users/{user}").status_code == 200
    finally:
        admin_sdk.identity.delete_group(group)
