"""A read is retried within the timeout, and one that fails never counts as "absent"."""

import re
import threading
import time
from email.utils import formatdate

import pytest

from tests.support.fault_proxy import FaultProxy
from tests.support.faults import answer, call, drop, hang, trickle, truncate
from tests.support.modules import Modules
from tests.support.scenario import PUBLIC_KEY

pytestmark = pytest.mark.usefixtures("short_pauses")

PAGE = "<html><body><h1>Back soon</h1></body></html>"
FAULTS = {
    **{str(status): answer(status, PAGE) for status in (200, 404, 408, 429, 500, 502, 503, 504, 522)},
    "gateway's json 404": answer(404, {"message": "no Route matched"}),
    "empty": answer(200),
    "dropped": drop(),
    "truncated": truncate(),
}


@pytest.fixture(scope="module")
def keypair(shared_modules):
    """Nova is asked for a keypair by its URL, so that a false 404 would make it absent."""
    options = {"name": "kept", "public_key": PUBLIC_KEY}
    shared_modules.run("keypair", **options)
    return options


@pytest.mark.parametrize("fault", FAULTS)
def test_the_login_the_version_document_and_a_lookup_are_retried(flaky, proxy, keypair, fault):
    places = ({"path": "^/v3/?$"}, {"path": "/auth/tokens"}, {"path": "^/v2.1/$"}, {"path": "/os-keypairs"})
    rules = [proxy.add(FAULTS[fault], **place, times=2) for place in places]
    assert not flaky.run("keypair", **keypair)["changed"]
    assert all(rule.fired for rule in rules)
    assert proxy.writes == []


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lookup_that_keeps_failing_is_not_absence(flaky, proxy, keypair, fault):
    flaky.run("keypair", **keypair)
    rule = proxy.add(FAULTS[fault], path="/os-keypairs")
    message = flaky.refuses("keypair", **keypair, timeout=3)
    assert f"keypair 'kept': Nova (compute) at GET {proxy.url('nova')}" in message
    assert "<" not in message
    assert (rule.fired > 1, proxy.writes) == (True, [])


@pytest.mark.parametrize("body", [{"itemNotFound": {"message": "No such page."}}, {"status": "ok"}])
def test_a_bad_version_document_is_not_absence_and_is_not_kept(flaky, proxy, keypair, body):
    rule = proxy.add(answer(404 if "itemNotFound" in body else 200, body), path="^/v2.1/$", times=1)
    assert "Nova (compute)" in flaky.refuses("keypair", name="kept", state="absent")
    assert rule.fired == 1
    assert not flaky.run("keypair", **keypair)["changed"]


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (429, {"Retry-After": "1"}),
        (413, {"Retry-After": "1"}),
        (503, {"Date": formatdate(1000, usegmt=True), "Retry-After": formatdate(1001, usegmt=True)}),
    ],
)
def test_retry_after_is_obeyed(flaky, proxy, keypair, status, headers):
    arrivals = []
    proxy.add(call(lambda request: arrivals.append(time.monotonic())), path="/os-keypairs")
    proxy.add(answer(status, PAGE, headers), path="/os-keypairs", times=1)
    flaky.run("keypair", **keypair)
    assert arrivals[1] - arrivals[0] >= 1


def test_retry_after_beyond_the_timeout_fails_at_once(flaky, proxy, keypair):
    rule = proxy.add(answer(429, PAGE, {"Retry-After": "3600"}), path="/os-keypairs")
    flaky.defaults.clear()
    assert re.search(r"429: Back soon.*wait 3600 s.*timeout of 180 s", flaky.refuses("keypair", **keypair))
    assert rule.fired == 1


def test_one_silent_read_leaves_time_for_another(flaky, proxy, keypair):
    flaky.run("keypair", **keypair)
    rule = proxy.add(hang(), path="/os-keypairs", times=1)
    assert not flaky.run("keypair", **keypair, timeout=12)["changed"]
    assert rule.fired == 1


@pytest.mark.parametrize("service", ["keystone", "nova"])
def test_a_service_that_never_answers_is_named(flaky, proxy, keypair, service):
    if service != "keystone":
        flaky.run("keypair", **keypair)
    rule = proxy.add(hang(), service=service)
    message = flaky.refuses("keypair", **keypair, timeout=2)
    assert re.search(rf"{service.title()} .*{proxy.url(service)}.* did not answer in time.*timeout of 2 s", message)
    assert 1 <= rule.fired <= 2  # a login tries discovery first


@pytest.mark.parametrize("service", ["keystone", "nova"])
def test_an_answer_that_trickles_in_is_given_up_at_the_timeout(flaky, proxy, keypair, service):
    if service != "keystone":
        flaky.run("keypair", **keypair)
    rule = proxy.add(trickle(seconds_a_byte=0.1), service=service, times=1)
    assert "did not answer in time" in flaky.refuses("keypair", **keypair, timeout=2)
    assert rule.fired == 1


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ({"refuse": ["keystone"]}, r"Keystone \(identity\) at http://\S+ cannot be reached: .*refused"),
        ({"refuse": ["neutron"]}, r"Neutron \(network\) at GET http://\S+ cannot be reached: .*refused"),
        ({"omit": ["neutron"]}, r"Neutron \(network\) has no public endpoint in region RegionOne .* http://"),
    ],
)
def test_a_service_that_is_not_there_is_named(shared_project, tmp_path, trouble, words):
    with FaultProxy(**trouble) as proxy:
        assert re.search(words, Modules(shared_project.cloud, tmp_path).through(proxy).refuses("network", name="a"))


def test_a_topology_lowers_its_concurrency(flaky, proxy, name):
    """The gateway takes two writes at a time, and holds the first ones until five have arrived."""
    admitted, crowds, five_have_arrived = [], [], threading.Event()

    def gateway(request, forward):
        admitted.append(request)
        crowds.append(len(admitted))
        try:
            is_crowded = len(admitted) > 2
            if len(admitted) >= 5:
                five_have_arrived.set()
            assert five_have_arrived.wait(120)
            time.sleep(0.1)
            return (answer(429) if is_crowded else call(id))(request, forward)
        finally:
            admitted.pop()

    proxy.add(gateway, method="POST", path="os-keypairs")
    resources = [{"keypair": {"name": f"{name}-{number}", "public_key": PUBLIC_KEY}} for number in range(16)]
    assert len(flaky.run("topology", name=name, resources=resources)["changes"]) == 16
    assert max(crowds[:16]) > 4 >= max(crowds[16:])
