"""A write whose outcome is unknown ends in one resource, and `changed` tells the truth."""

import threading
import time

import pytest

from tests.support.faults import after_forwarding, answer, call, drop, hang, in_flight, truncate

pytestmark = pytest.mark.usefixtures("short_pauses")

PAGE = "<html><body><h1>Back soon</h1></body></html>"
LOST_ANSWERS = {
    "500": after_forwarding(answer(500)),
    "502": after_forwarding(answer(502, PAGE)),
    "503": after_forwarding(answer(503, PAGE)),
    "504": after_forwarding(answer(504, PAGE)),
    "dropped": after_forwarding(drop()),
    "silent": after_forwarding(hang()),
    "truncated": truncate(),
    "html": after_forwarding(answer(200, PAGE)),
    "empty": after_forwarding(answer(201)),
    "other json": after_forwarding(answer(202, {"status": "ok"})),
}
CREATE = {"method": "POST", "path": "/networks$"}


@pytest.fixture
def networks(shared_project, name):
    return lambda: list(shared_project.sdk.network.networks(name=name))


@pytest.mark.parametrize("fault", LOST_ANSWERS)
def test_a_creation_whose_answer_is_lost_is_adopted(flaky, proxy, name, networks, fault):
    rule = proxy.add(LOST_ANSWERS[fault], **CREATE)
    result = flaky.run("network", name=name, api_timeout=4)
    assert (rule.fired, result["changed"]) == (1, True)
    assert [network.id for network in networks()] == [result["id"]]


@pytest.mark.parametrize("fault", [answer(500), answer(429)], ids=["500", "429"])
def test_a_creation_that_did_not_happen_is_sent_again(flaky, proxy, name, networks, fault):
    rule = proxy.add(fault, **CREATE, times=1)
    assert flaky.run("network", name=name)["changed"]
    assert (rule.fired, rule.matched, len(networks())) == (1, 2, 1)


def test_a_creation_still_in_flight_at_a_504_is_waited_for(flaky, proxy, name, networks):
    rule = proxy.add(in_flight(answer(504, PAGE), until=lambda: time.sleep(3)), **CREATE)
    assert flaky.run("network", name=name)["changed"]
    assert (rule.fired, len(networks())) == (1, 1)


def test_a_creation_that_comes_through_beside_its_repeat_leaves_no_twin(flaky, proxy, name, networks):
    repeated = threading.Event()

    def release_the_first(request):
        repeated.set()
        while not networks():
            time.sleep(0.05)
        time.sleep(1)  # Within one second the ids decide which is older, and the run may wait two minutes for a rival.

    first = proxy.add(in_flight(answer(503, PAGE), until=lambda: repeated.wait(60)), **CREATE, nth=1)
    proxy.add(call(release_the_first), **CREATE, when=lambda request: request.status is None)
    result = flaky.run("network", name=name)
    assert first.fired == 1
    assert [write.method for write in proxy.writes] == ["POST", "POST", "DELETE"]
    assert [network.id for network in networks()] == [result["id"]]


def test_a_creation_that_keeps_failing_says_why_and_changes_nothing(flaky, proxy, name, networks):
    fault = {"NeutronError": {"type": "HTTPInternalServerError", "message": "The database is away."}}
    rule = proxy.add(answer(500, fault, {"X-OpenStack-Request-ID": "req-17"}), **CREATE)
    message = flaky.refuses("network", name=name, timeout=8)
    for part in (f"create network '{name}'", "Neutron", "500: The database is away", "req-17", "Run again"):
        assert part in message
    assert (rule.fired > 1, networks()) == (True, [])


def test_a_creation_that_cannot_be_checked_is_not_repeated(flaky, proxy, name, networks):
    lost = proxy.add(after_forwarding(drop()), **CREATE)
    blind = proxy.add(answer(500), service="neutron", method="GET", when=lambda request: lost.fired)
    result = flaky.attempt("network", name=name)
    assert (result["failed"], result["changed"]) == (True, True)
    assert "may have worked" in result["msg"]
    assert (lost.fired, blind.fired, len(networks())) == (1, 6, 1)


def test_a_failure_after_an_adopted_creation_reports_the_change(flaky, proxy, name, networks):
    lost = proxy.add(after_forwarding(drop()), **CREATE)
    refused = proxy.add(answer(403, {"NeutronError": {"message": "No tags for you."}}), method="PUT")
    result = flaky.attempt("network", name=name, tags=["a"])
    assert (result["failed"], result["changed"], result["id"]) == (True, True, networks()[0].id)
    assert (lost.fired, refused.fired) == (1, 1)


@pytest.mark.parametrize("times", [1, None], ids=["once", "always"])
@pytest.mark.parametrize("fault", ["500", "dropped"])
def test_an_update_and_a_deletion_survive_lost_answers(flaky, proxy, name, networks, fault, times):
    flaky.run("network", name=name)
    rules = [proxy.add(LOST_ANSWERS[fault], method=method, times=times) for method in ("PUT", "DELETE")]
    assert flaky.run("network", name=name, mtu=1300)["changed"]
    assert [network.mtu for network in networks()] == [1300]
    assert flaky.run("network", name=name, state="absent")["changed"]
    assert networks() == []
    assert all(rule.fired for rule in rules)


@pytest.mark.parametrize("fault", [answer(404, PAGE), answer(404, {"message": "no Route matched"}), answer(200, PAGE)])
def test_a_gateway_cannot_make_a_deletion_look_done(flaky, proxy, name, networks, fault):
    flaky.run("network", name=name)
    rule = proxy.add(fault, method="DELETE", times=2)
    assert flaky.run("network", name=name, state="absent")["changed"]
    assert (rule.fired, networks()) == (2, [])
