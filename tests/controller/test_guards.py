"""What stands between the default settings and a loss or a leak."""

import json
import os
import re
import shlex
from uuid import uuid4

import pytest

from tests.controller import cluster
from tests.controller.deployment import PLAYBOOK, PUBLIC_VIP, eventually
from tests.hosts.commands import HostsError

OPEN_PORTS = """
import socket, sys
from concurrent.futures import ThreadPoolExecutor
def is_open(port):
    with socket.socket() as connection:
        connection.settimeout(3)
        return connection.connect_ex((sys.argv[1], int(port))) == 0
with ThreadPoolExecutor(64) as pool:
    print(*(port for port, found in zip(sys.argv[2:], pool.map(is_open, sys.argv[2:])) if found))
"""


def listening(cloud, host):
    rows = cloud.shell(host, "ss --listening --tcp --numeric --no-header").splitlines()
    return [tuple(row.split()[3].rsplit(":", 1)) for row in rows]


def reachable(cloud, source, target):
    """Of the ports that the target has open on its internal address."""
    address = target.address("internal")
    ports = {port for own, port in listening(cloud, target) if own in (address, "0.0.0.0", "*")}
    return set(cloud.shell(source, shlex.join(["python3", "-c", OPEN_PORTS, address, *ports])).split())


def test_only_ssh_and_the_virtual_ip_listen_on_the_public_network(cloud):
    for host in cloud.controllers + cloud.hypervisors:
        outside = [one for one in listening(cloud, host) if not re.match(r"127\.|\[::1\]|10\.77\.1\.", one[0])]
        assert {port for address, port in outside if address != PUBLIC_VIP} == {"22"}


def test_a_hypervisor_reaches_only_the_ports_that_it_needs(cloud, guests):
    controller, hypervisor = cloud.controllers[0], cloud.hypervisors[0]
    assert reachable(cloud, "ctl2", controller) >= {"11211", "3306", "4567", "9200", "25672", "6641", "9293", "18774"}
    assert reachable(cloud, "compute2", controller) == {"22", "5672", "6642"}
    assert "5900" in reachable(cloud, "ctl2", hypervisor)
    assert reachable(cloud, "compute2", hypervisor) == {"22", "8022", "16514"}


@pytest.mark.parametrize("port", [15000, 18774, 5672, 25672, 4567, 6641, 6642, 6643, 9293])
def test_an_internal_port_has_a_certificate_from_the_clouds_authority(cloud, port):
    tls = "-CAfile ca.pem -cert host.pem -key host.key -verify_ip 10.77.1.11"
    said = cloud.shell(
        "ctl2", f"cd /etc/plumbline/tls; openssl s_client -brief {tls} 10.77.1.11:{port} 2>&1 >/dev/null </dev/null; :"
    )
    assert "Verification: OK" in said


def test_the_database_refuses_a_client_without_tls(cloud):
    cluster.sql(cloud, "ctl1", "CREATE USER IF NOT EXISTS onlooker")
    client = "mariadb --host=127.0.0.1 --user=onlooker --skip-column-names --execute 'SELECT 1'"
    assert (
        eventually("the user", lambda: cloud.shell("ctl1", f"{client} --ssl-ca=/etc/plumbline/tls/ca.pem"), 30) == "1"
    )
    with pytest.raises(HostsError, match=r"insecure transport|Access denied"):
        cloud.shell("ctl1", f"{client} --skip-ssl")


def test_an_upload_needs_two_controllers_and_the_third_catches_up(cloud):
    data, image = os.urandom(2**21), cloud.new_image("copied")
    try:
        for host in cloud.controllers:
            cloud.shell(host, "systemctl stop glance-replicas")
        assert cloud.upload(image, data).status_code == 503
        assert cloud.call("GET", "glance", f"/images/{image}")["status"] == "queued"
    finally:
        for host in cloud.controllers:
            cloud.shell(host, "systemctl start glance-replicas")
    eventually("an upload", lambda: cloud.upload(image, data).ok, 60)
    eventually("three copies", lambda: cluster.copies(cloud, image, cloud.controllers) == 3, 120)

    for host in cloud.controllers[1:]:
        cloud.shell(host, f"rm /var/lib/glance/images/{image}*")
    assert [cloud.download(image) == data for _host in cloud.controllers] == [True] * 3
    eventually("the lost copies", lambda: cluster.copies(cloud, image, cloud.controllers) == 3, 120)
    cloud.call("DELETE", "glance", f"/images/{image}")
    eventually("no copy", lambda: cluster.copies(cloud, image, cloud.controllers) == 0, 120)


def test_glance_offers_no_way_to_fetch_a_url(cloud):
    assert cloud.call("GET", "glance", "/info/import")["import-methods"]["value"] == []


@pytest.fixture
def user(cloud):
    made = cloud.call("POST", "keystone", "/users", {"user": {"name": uuid4().hex, "password": "hush-user"}})["user"]
    (project,) = cloud.call("GET", "keystone", "/projects?name=admin")["projects"]
    (role,) = cloud.call("GET", "keystone", "/roles?name=member")["roles"]
    cloud.call("PUT", "keystone", f"/projects/{project['id']}/users/{made['id']}/roles/{role['id']}")
    yield made | {"token": cloud.log_in(made["name"], "hush-user")}
    cloud.call("DELETE", "keystone", f"/users/{made['id']}")


def test_a_revocation_holds_on_every_controller_although_the_caches_stall(cloud, user):
    def statuses():
        ask = "curl --silent --output /dev/null --write-out '%{http_code}' http://127.0.0.1:5000/v3/auth/catalog"
        return [cloud.shell(host, f"{ask} --header 'X-Auth-Token: {user['token']}'") for host in cloud.controllers]

    assert statuses() == ["200"] * 3
    try:
        for host in cloud.controllers:
            cloud.shell(host, "systemctl kill --signal=STOP memcached")
        cloud.call("PATCH", "keystone", f"/users/{user['id']}", {"user": {"enabled": False}})
    finally:
        for host in cloud.controllers:
            cloud.shell(host, "systemctl kill --signal=CONT memcached")
    assert statuses() == ["401"] * 3


def test_an_application_credential_may_do_what_its_access_rules_say(cloud, user):
    rule = {"service": "compute", "method": "GET", "path": "/v2.1/flavors"}
    body = {"application_credential": {"name": "narrow", "access_rules": [rule]}}
    made = cloud.send("POST", "keystone", f"/users/{user['id']}/application_credentials", user["token"], json=body)
    login = {key: made.json()["application_credential"][key] for key in ("id", "secret")}
    token = cloud.issue_token({"identity": {"methods": ["application_credential"], "application_credential": login}})
    assert [cloud.send("GET", "nova", path, token).status_code for path in ("/flavors", "/servers")] == [200, 401]


def test_another_credential_key_is_refused_before_any_change(cloud):
    secrets = "{{ test_secrets | combine({'keystone_credentials': 'hush-another-0123456789abcdefghijklmnop'}) }}"
    said = cloud.playbook(PLAYBOOK, "--extra-vars", json.dumps({"nova_ha_secrets": secrets}), refused=True)
    assert "Put the former secret back" in " ".join(said.split())
    assert not re.search("changed=[1-9]", said)


def test_the_access_log_names_the_client_and_leaves_out_the_query(cloud):
    cloud.call("GET", "nova", "/flavors/detail?minRam=424242")
    log = "journalctl --unit=haproxy --output=cat | grep /flavors/detail"
    assert re.search(
        r'10\.77\.0\.1:\d+ nova-api/ctl\d 200 .* GET "/v2.1/flavors/detail"', cloud.shell(cluster.holder(cloud), log)
    )
