"""Logging in, paging, rates, ETags, tasks and lost answers."""

import json
import select
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.prism.api import CATEGORIES, ID, TASKS, VMS, Refusal, Reply
from tests.support.prism.modules import DOMAIN, TEMPLATE
from tests.support.prism.server import API_KEY, PASSWORD, USERNAME, make_certificates

MACHINE = {"name": "one", **TEMPLATE, **DOMAIN}
RECORD = {"ledger": "claims", "name": "one"}
POWER_ON = VMS + ID + r"/\$actions/power-on"


def request_ids(calls):
    return [call.headers["ntnx-request-id"] for call in calls]


def test_an_api_key_logs_in(nutanix):
    assert nutanix.run("cluster_record", **RECORD, nutanix_password=None, nutanix_api_key=API_KEY)["changed"]


def test_variables_log_in(nutanix, prism, monkeypatch):
    for name, value in prism.environment.items():
        monkeypatch.setenv(name, value)
    prism.options.clear()
    assert nutanix.run("cluster_record", **RECORD)["changed"]


def test_a_file_logs_in(nutanix, prism, tmp_path):
    file = tmp_path / "prism.json"
    settings = {"host": f"https://127.0.0.1:{prism.port}/", "username": USERNAME, "password": PASSWORD}
    file.write_text(json.dumps(settings | {"ca_cert": prism.ca_cert}))
    prism.options.clear()
    assert nutanix.run("cluster_record", **RECORD, credentials_file=str(file))["changed"]


def test_a_wrong_password_is_tried_once(nutanix, prism):
    message = nutanix.refuses("machine", **MACHINE, nutanix_password="not-this-one")
    assert "answered 401" in message
    assert "Check the user and password" in message
    assert len(prism.calls) == 1


def test_an_untrusted_certificate_gets_no_login(nutanix, prism, tmp_path):
    for ca_cert in (None, str(make_certificates(tmp_path) / "ca.pem")):
        assert "untrusted certificate" in nutanix.refuses("cluster_record", **RECORD, ca_cert=ca_cert)
    assert not prism.calls
    assert nutanix.run("cluster_record", **RECORD, ca_cert=None, validate_certs=False)["changed"]


def test_a_certificate_for_another_name_is_untrusted(nutanix):
    assert "untrusted certificate" in nutanix.refuses("cluster_record", **RECORD, nutanix_host="localhost")


def test_a_ca_file_may_come_from_windows(nutanix, prism_certificates, tmp_path):
    file = tmp_path / "ca.pem"
    file.write_text(f"Büro\n{(prism_certificates / 'ca.pem').read_text()}", encoding="utf-16", newline="\r\n")
    assert nutanix.run("cluster_record", **RECORD, ca_cert=str(file))["changed"]


def test_a_proxy_is_used(nutanix, prism, monkeypatch):
    def tunnel():
        with listener.accept()[0] as client, socket.create_connection(("127.0.0.1", prism.port)) as server:
            with client.makefile("rb", buffering=0) as lines:
                request = b"".join(iter(lines.readline, b"\r\n"))
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            ends = {client: server, server: client}
            while (ready := select.select(ends, [], [], 60)[0]) and (data := ready[0].recv(65536)):
                ends[ready[0]].sendall(data)
            return request

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as threads:
        listener.settimeout(60)
        monkeypatch.setenv("https_proxy", f"user:word@127.0.0.1:{listener.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "elsewhere.example")
        request = threads.submit(tunnel)
        assert nutanix.run("cluster_record", **RECORD)["changed"]
        assert f"CONNECT 127.0.0.1:{prism.port} ".encode() in request.result()
        assert b"Basic dXNlcjp3b3Jk" in request.result()


def test_a_redirect_is_not_followed(nutanix, prism):
    prism.intercept("GET", CATEGORIES, lambda call: Reply(302, "Moved", {"Location": "/console"}))
    assert "answered 302" in nutanix.refuses("cluster_record", **RECORD)
    assert len(prism.calls) == 1


@pytest.mark.parametrize("others", [96, 97, 98, 250])
def test_every_page_is_read(nutanix, prism, others):
    for number in range(others):
        prism.add_category("Filler", str(number))
    prism.add_category("Team", "last")
    assert nutanix.run("category", name="Team:last", state="absent")["changed"]
    assert "Team:last" not in prism.category_names()


def test_a_deletion_between_pages_hides_nothing(nutanix, prism):
    fillers = [prism.add_category("Filler", str(number)) for number in range(98)]
    prism.add_category("Team", "first-of-page-two")

    def answer_then_delete(call):
        reply = prism.answer(call)
        del prism.categories[fillers.pop()]
        return reply

    prism.intercept("GET", CATEGORIES, prism.answer)  # the login
    prism.intercept("GET", CATEGORIES, answer_then_delete)
    assert nutanix.check("category", name="Team:first-of-page-two", state="absent")["changed"]


@pytest.mark.parametrize(
    "reply",
    [Reply(429), Reply(503, "<h1>Upgrading</h1>"), Reply(200, "<html>Log in</html>"), Reply(200, {}), None],
    ids=["too many", "unavailable", "a web page", "no metadata", "dropped"],
)
def test_a_failed_read_is_repeated_and_not_taken_for_absence(nutanix, prism, reply):
    prism.add_vm("one")
    prism.intercept("GET", VMS, lambda call: reply)
    assert not nutanix.run("machine", name="one")["changed"]


def test_an_api_that_is_not_there_is_no_absence(nutanix, prism):
    prism.intercept("GET", VMS, lambda call: Refusal(404, "PLAT-10002", "No such API.").reply(call.path))
    assert "pc.2024.3 or newer" in nutanix.refuses("machine", name="one", state="absent")


def test_a_write_whose_answer_is_lost_is_resent_with_its_id(nutanix, prism):
    prism.intercept("POST", VMS, lambda call: prism.answer(call) and None)
    prism.intercept("POST", POWER_ON, lambda call: prism.answer(call) and Reply(504))
    nutanix.run("machine", **MACHINE)
    for pattern in (VMS, POWER_ON):
        first, second = request_ids(prism.sent("POST", pattern))
        assert first == second
    assert [vm["powerState"] for vm in prism.vms.values()] == ["ON"]


def test_an_etag_conflict_in_a_task_is_submitted_anew(nutanix, prism):
    def meddle(call):
        prism.vms.named("one")["description"] = "edited"
        return prism.answer(call)

    prism.intercept("POST", POWER_ON, meddle)
    nutanix.run("machine", **MACHINE)
    assert [task["status"] for task in prism.tasks.values()] == ["SUCCEEDED", "FAILED", "SUCCEEDED"]
    assert prism.vms.named("one")["powerState"] == "ON"


def test_a_failed_task_is_told_in_its_own_words(nutanix, prism):
    prism.no_room_for = lambda body: True
    message = nutanix.attempt("machine", **MACHINE)["msg"]
    assert "FAILED: VMM-30500 The storage container is full (task ZXJnb24=:" in message
    prism.no_room_for = lambda body: False
    assert nutanix.run("machine", **MACHINE)["machine"]["power_state"] == "running"


def test_a_canceled_task_fails_and_a_suspended_one_is_awaited(nutanix, prism):
    prism.add_vm("one")
    for status in ("SUSPENDED", "CANCELING", "CANCELED"):
        task = {"data": {"extId": "t", "status": status}}
        prism.intercept("GET", TASKS + ID, lambda call, task=task: Reply(200, task))
    prism.tasks_wait = True
    assert "ended as CANCELED" in nutanix.attempt("machine", name="one", state="absent")["msg"]


@pytest.mark.parametrize("ending", [{"status": "CANCELED"}, {"status": "FAILED", "legacyErrorMessage": "No room."}])
def test_a_former_creation_that_ended_without_a_code_is_passed_over(nutanix, prism, ending):
    prism.no_room_for = lambda body: True
    assert nutanix.attempt("machine", **MACHINE)["failed"]
    (task,) = prism.tasks.values()
    del task["errorMessages"]
    task |= ending
    prism.no_room_for = lambda body: False
    assert nutanix.run("machine", **MACHINE)["machine"]["power_state"] == "running"


def test_a_creation_that_fails_at_once_is_not_taken_for_a_former_one(nutanix, prism):
    def fail_at_once(call):
        reply = prism.answer(call)
        prism.advance()
        prism.tasks[reply.body["data"]["extId"]]["createdTime"] = "2999-01-01T00:00:00Z"
        return reply

    prism.no_room_for = lambda body: True
    prism.intercept("POST", VMS, fail_at_once)
    assert "The storage container is full" in nutanix.attempt("machine", **MACHINE)["msg"]
    assert len(prism.tasks) == 1


@pytest.mark.parametrize("former_lives", [0, 2])
def test_a_rerun_joins_the_creation_that_is_still_queued(nutanix, prism, former_lives):
    for _life in range(former_lives):
        nutanix.run("machine", **MACHINE)
        nutanix.run("machine", name="one", state="absent")
    former_tasks = len(prism.tasks)
    prism.tasks_wait = True
    prism.intercept("GET", TASKS + ID, prism.answer, times=former_lives)
    prism.intercept("GET", TASKS + ID, lambda call: Reply(403, "Cuts the run short."))
    assert nutanix.attempt("machine", **MACHINE)["failed"]
    assert len(prism.tasks) == former_tasks + 1

    def go_on(call):
        prism.tasks_wait = False
        return prism.answer(call)

    prism.intercept("POST", VMS, prism.answer, times=former_lives)
    prism.intercept("POST", VMS, go_on)
    nutanix.run("machine", **MACHINE)
    assert len(prism.vms) == 1


def test_a_deleted_machine_can_be_made_again(nutanix, prism):
    first = nutanix.run("machine", **MACHINE)["id"]
    nutanix.run("machine", name="one", state="absent")
    assert nutanix.run("machine", **MACHINE)["id"] != first
    assert len(prism.vms) == 1
