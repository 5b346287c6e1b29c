"""Wrong answers that a control plane can give under load or in part failure."""

import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.controller import cluster
from tests.controller.deployment import PORTS, PUBLIC_VIP


def test_keystone_tells_concurrent_callers_apart(cloud):
    unscoped = cloud.issue_token(
        {"identity": {"methods": ["token"], "token": {"id": cloud.token}}, "scope": "unscoped"}
    )
    with ThreadPoolExecutor(16) as pool:
        answers = pool.map(lambda token: cloud.send("GET", "keystone", "/users", token), [cloud.token, unscoped] * 40)
    assert [answer.status_code for answer in answers] == [200, 403] * 40


def test_clients_that_are_slow_to_log_in_occupy_no_worker(cloud):
    token, tls = cloud.token, ssl.create_default_context(cafile=cloud.settings["cacert"])
    start = (
        b"POST /v3/auth/tokens HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: 99999\r\n\r\n"
    )
    with ExitStack() as clients:
        for _client in range(30):
            connection = socket.create_connection((PUBLIC_VIP, PORTS["keystone"]))
            if cloud.scheme == "https":
                connection = tls.wrap_socket(connection, server_hostname=PUBLIC_VIP)
            clients.enter_context(connection).sendall(start + b" " * 50000)
        assert cloud.send("GET", "keystone", "/users", token, timeout=20).status_code == 200


def test_an_unreadable_cell_is_an_error_and_not_an_empty_list(cloud):
    cluster.sql(cloud, "ctl1", "RENAME TABLE nova.instances TO nova.hidden")
    try:
        answer = cloud.send("GET", "nova", "/servers", headers={"X-OpenStack-Nova-API-Version": "2.68"})
    finally:
        cluster.sql(cloud, "ctl1", "RENAME TABLE nova.hidden TO nova.instances")
    assert answer.status_code == 500


def test_a_busy_api_is_slow_and_not_dead(cloud):
    token = cloud.token
    with ThreadPoolExecutor(300) as pool:
        answers = pool.map(lambda _turn: cloud.send("GET", "nova", "/servers", token, timeout=300), range(600))
    assert [answer.status_code for answer in answers] == [200] * 600
