"""The fault proxy does to real traffic what the reliability tests take it to do."""

import hashlib
import subprocess

import openstack
import pytest
from keystoneauth1 import exceptions

from tests.lab.layout import APIS
from tests.support import faults
from tests.support.fault_proxy import FaultProxy

pytestmark = pytest.mark.exhaustive


@pytest.fixture
def connect(shared_project):
    def through(proxy, **options):
        auth = {**shared_project.cloud["auth"], "auth_url": proxy.auth_url}
        connection = openstack.connect(load_yaml_config=False, load_envvars=False, auth=auth, **options)
        connection.session.session.trust_env = False
        return connection

    return through


@pytest.fixture
def send(proxy, connect):
    """Send one request to Neutron, with no retry."""
    session = connect(proxy).session
    session.get_token()

    def request(method, path, **options):
        return session.request(f"{proxy.url('neutron')}/v2.0{path}", method, raise_exc=False, **options)

    return request


def test_every_service_is_reached_through_the_proxy(proxy, connect):
    cloud = connect(proxy)
    listings = {
        "nova": cloud.compute.flavors,
        "neutron": cloud.network.networks,
        "glance": cloud.image.images,
        "cinder": cloud.block_storage.types,
        "octavia": cloud.load_balancer.providers,
    }
    for service, listing in listings.items():
        assert list(listing())
        assert (proxy.requests[-1].service, proxy.requests[-1].status) == (service, 200)
    assert (len(proxy.logins), proxy.writes) == (1, [])


def test_a_rule_fires_from_its_nth_match_as_many_times_as_asked(proxy, send):
    busy = proxy.add(faults.answer(429, headers={"Retry-After": "7"}), path="/networks$", nth=2, times=2)
    answers = [send("GET", path) for path in ("/networks", "/ports", "/networks", "/networks", "/networks")]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 429, 200]
    assert answers[2].headers["Retry-After"] == "7"
    assert busy.fired == 2


@pytest.mark.parametrize(
    ("name", "action", "status", "created"),
    [
        ("refused", faults.answer(500), 500, 0),
        ("misreported", faults.after_forwarding(faults.answer(500)), 500, 1),
        ("unsent", faults.drop(), None, 0),
        ("lost", faults.after_forwarding(faults.drop()), None, 1),
    ],
)
def test_a_write_fails_before_or_after_it_takes_effect(proxy, send, name, action, status, created):
    proxy.add(action, write=True)
    body = {"network": {"name": name}}
    try:
        received = send("POST", "/networks", json=body).status_code
    except exceptions.ConnectFailure:
        received = None
    assert received == status
    assert len(send("GET", f"/networks?name={name}").json()["networks"]) == created
    assert [(write.json, write.status) for write in proxy.writes] == [(body, status)]


def test_a_hanging_service_makes_the_client_time_out(proxy, send):
    proxy.add(faults.hang(), service="neutron")
    with pytest.raises(exceptions.ConnectTimeout):
        send("GET", "/networks", timeout=0.2)


def test_rules_compose_and_next_links_lead_back_to_the_proxy(proxy, connect):
    pages = []
    proxy.add(faults.set_query(limit=1), path="/flavors")
    proxy.add(faults.edit_json(pages.append), path="/flavors")
    assert {"m1.tiny", "m1.small"} <= {flavor.name for flavor in connect(proxy).compute.flavors()}
    assert {len(page["flavors"]) for page in pages[:2]} == {1}
    assert pages[0]["flavors_links"][0]["href"].startswith(proxy.url("nova"))


def test_a_cloud_can_look_older(proxy, connect):
    proxy.add(faults.cap_microversion("2.60"), service="nova")
    proxy.add(faults.hide_extension("router"), service="neutron")
    cloud = connect(proxy)
    assert cloud.compute.get_endpoint_data().max_microversion == (2, 60)
    statuses = [cloud.compute.get("/flavors", microversion=version).status_code for version in ("2.60", "2.61")]
    assert statuses == [200, 406]
    assert {"router", "security-group"} & {found.alias for found in cloud.network.extensions()} == {"security-group"}


def test_a_chunked_upload_arrives_whole(proxy, connect):
    glance = connect(proxy).image
    image = glance.post("/images", json={"name": "chunked", "disk_format": "raw", "container_format": "bare"}).json()
    chunks = [bytes([value]) * 700_001 for value in range(4)]
    glance.put(f"/images/{image['id']}/file", data=iter(chunks), headers={"Content-Type": "application/octet-stream"})
    assert proxy.writes[-1].headers["transfer-encoding"] == "chunked"
    assert glance.get_image(image["id"]).hash_value == hashlib.sha512(b"".join(chunks)).hexdigest()


def test_a_service_can_be_missing_or_refuse_connections(connect):
    with FaultProxy(omit=["octavia"], refuse=["glance"]) as proxy:
        session = connect(proxy).session
        with pytest.raises(exceptions.EndpointNotFound):
            session.get("/", endpoint_filter={"service_type": "load-balancer"})
        with pytest.raises(exceptions.ConnectFailure, match="refused"):
            session.get("/", endpoint_filter={"service_type": "image"})


def test_tls_needs_the_certificate_to_be_trusted(connect, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    with FaultProxy(tls=(certificate, key)) as proxy:
        assert connect(proxy, cacert=str(certificate)).network.find_network("public", ignore_missing=False)
        assert proxy.requests[-1].service == "neutron"
        with pytest.raises(exceptions.SSLError):
            connect(proxy).session.get(proxy.auth_url, authenticated=False)


def test_an_error_in_a_callback_fails_the_test(connect):
    def run():
        with FaultProxy() as proxy:
            proxy.add(faults.call(lambda request: 1 / 0))
            with pytest.raises(exceptions.ConnectFailure):
                connect(proxy).session.get(proxy.auth_url, authenticated=False)

    with pytest.raises(ZeroDivisionError):
        run()


def test_no_proxy_has_the_address_of_an_earlier_one():
    """Among so many, the kernel all but certainly gives out some port twice."""
    addresses = set()
    for _proxy in range(600):
        with FaultProxy(refuse=APIS) as proxy:
            assert proxy.auth_url not in addresses
            addresses.add(proxy.auth_url)
