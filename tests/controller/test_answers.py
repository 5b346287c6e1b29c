"""Wrong answers that a control plane can give under load or in part failure."""

from concurrent.futures import ThreadPoolExecutor

from tests.controller import cluster


def test_keystone_tells_concurrent_callers_apart(cloud):
    unscoped = cloud.issue_token(
        {"identity": {"methods": ["token"], "token": {"id": cloud.token}}, "scope": "unscoped"}
    )
    with ThreadPoolExecutor(16) as pool:
        answers = pool.map(lambda token: cloud.send("GET", "keystone", "/users", token), [cloud.token, unscoped] * 40)
    assert [answer.status_code for answer in answers] == [200, 403] * 40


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
