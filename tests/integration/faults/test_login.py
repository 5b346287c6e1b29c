"""Tokens that stop working, credentials that never did, and every way to give them."""

import os
import re
import subprocess
from datetime import datetime, timedelta, timezone

import pytest
import yaml

from tests.lab.layout import PASSWORD
from tests.support.fault_proxy import FaultProxy
from tests.support.faults import answer, edit_json
from tests.support.modules import Modules
from tests.support.playbook import Ansible

pytestmark = [pytest.mark.usefixtures("short_pauses"), pytest.mark.exhaustive]

UNAUTHORIZED = answer(401, {"error": {"message": "The request you have made requires authentication."}})


@pytest.fixture(autouse=True)
def no_settings(monkeypatch, tmp_path):
    for variable in [name for name in os.environ if name.startswith("OS_")]:
        monkeypatch.delenv(variable)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def probe(shared_modules):
    """Only a login to the right project finds this network."""
    return shared_modules.run("network", name="probe")["id"]


@pytest.fixture
def logs_in(probe, tmp_path):
    return lambda **options: Modules(None, tmp_path).check("network", name="probe", **options)["id"] == probe


@pytest.fixture
def auth(shared_project):
    return shared_project.cloud["auth"]


def test_a_revoked_token_is_replaced_once_for_all_threads_and_later_tasks(flaky, proxy, shared_project, name):
    resources = [{"network": {"name": f"{name}-{number}"}} for number in range(4)]
    flaky.check("topology", name=name, resources=resources)
    token = proxy.requests[-1].headers["x-auth-token"]
    rule = proxy.add(UNAUTHORIZED, write=True, when=lambda request: request.headers["x-auth-token"] == token)
    assert len(flaky.run("topology", name=name, resources=resources)["changes"]) == 4
    assert not flaky.run("topology", name=name, resources=resources)["changed"]
    assert (rule.fired > 0, len(proxy.logins)) == (True, 2)


def test_a_service_that_refuses_every_token_gets_one_new_login(flaky, proxy):
    rule = proxy.add(UNAUTHORIZED, service="neutron")
    assert re.search(r"Neutron.* 401", flaky.refuses("network", name="a"))
    assert (rule.fired, len(proxy.logins)) == (2, 2)


def test_a_token_that_seems_expired_on_arrival_is_renewed_once_a_task(flaky, proxy, name):
    past = (datetime.now(timezone.utc) - timedelta(hours=1)).isoformat()
    rule = proxy.add(edit_json(lambda body: body["token"].update(expires_at=past)), path="/auth/tokens")
    flaky.run_all({"network": {"name": name}}, {"network": {"name": name, "mtu": 1300}})
    assert rule.fired == 2


@pytest.mark.parametrize("path", ["", "/v3"])
def test_a_keystone_that_refuses_even_discovery_ends_the_task(flaky, proxy, path):
    flaky.cloud["auth"]["auth_url"] = proxy.url("keystone") + path
    rule = proxy.add(UNAUTHORIZED, service="keystone")
    assert "401" in flaky.refuses("network", name="a")
    assert rule.fired <= 2


@pytest.mark.parametrize("fault", [answer(503, "<p>Busy</p>"), answer(200, "<p>Welcome</p>")], ids=["503", "html"])
def test_discovery_at_a_url_without_a_version_is_retried(flaky, proxy, fault):
    flaky.cloud["auth"]["auth_url"] = proxy.url("keystone")
    rule = proxy.add(fault, service="keystone", method="GET", times=2)
    flaky.check("network", name="a")
    assert rule.fired == 2


@pytest.mark.parametrize("in_process", ["1", "0"])
def test_a_wrong_password_is_tried_once_by_all_forks_and_tasks(flaky, proxy, tmp_path, in_process):
    flaky.cloud["auth"]["password"] = "not-the-password"
    ansible = Ansible(tmp_path, wrong=flaky.cloud)
    task = {"plumbline.cloud.network": {"name": "a"}, "ignore_errors": True}
    play = ansible.play([task, dict(task)] if in_process == "1" else [task], hosts="all")
    run = ansible.run(play, *ansible.hosts(3), "-vvvv", environment={"PLUMBLINE_IN_PROCESS": in_process})
    user = flaky.cloud["auth"]["username"]
    assert f"credentials of user '{user}' for project '{user}' were refused" in run.output
    assert proxy.auth_url in run.output
    assert "not-the-password" not in run.output
    assert (run.count("ignored") >= 3, len(proxy.logins)) == (True, 1)


def test_auth_and_a_cloud_mapping(logs_in, auth, shared_project):
    assert logs_in(auth=auth)
    assert logs_in(cloud=shared_project.cloud)
    assert logs_in(cloud={"auth": auth | {"password": "wrong"}}, auth={"password": PASSWORD})


@pytest.mark.guard
def test_variables_and_a_task_that_overrides_their_project(logs_in, auth, monkeypatch):
    for key, value in auth.items():
        monkeypatch.setenv(f"OS_{key.upper()}", value)
    monkeypatch.setenv("OS_INTERFACE", "publicURL")
    assert logs_in()
    monkeypatch.setenv("OS_PROJECT_NAME", "demo")
    assert logs_in(auth={"project_name": auth["project_name"]})


def test_the_sole_cloud_of_a_chosen_file(logs_in, shared_project, tmp_path, monkeypatch):
    (tmp_path / "credential").write_text(yaml.safe_dump({"clouds": {"devstack": shared_project.cloud}}))
    monkeypatch.setenv("OS_CLIENT_CONFIG_FILE", str(tmp_path / "credential"))
    assert logs_in()


@pytest.mark.parametrize("auth_type", [None, "v3applicationcredential"])
def test_an_application_credential(logs_in, auth, shared_project, name, auth_type):
    sdk = shared_project.sdk
    made = sdk.identity.create_application_credential(sdk.current_user_id, name)
    given = {"application_credential_id": made.id, "application_credential_secret": made.secret}
    assert logs_in(auth={"auth_url": auth["auth_url"], **given}, auth_type=auth_type)


@pytest.mark.parametrize("auth_type", [None, "token", "v3token"])
def test_a_token(logs_in, auth, shared_project, auth_type):
    given = {"auth_url": auth["auth_url"], "token": shared_project.sdk.auth_token, "project_id": shared_project.id}
    assert logs_in(auth=given, auth_type=auth_type)


@pytest.mark.guard
def test_a_token_that_is_not_valid_is_refused_and_not_shown(auth, shared_project, tmp_path):
    given = {"auth_url": auth["auth_url"], "token": "gAAAAAstale", "project_id": shared_project.id}
    message = Modules(None, tmp_path).refuses("network", name="a", auth=given, auth_type="token")
    assert "were refused" in message
    assert "stale" not in message


@pytest.mark.parametrize("password", ["{a}b{0}{", 31415926535, "pässwörd #1"])
def test_an_unusual_password_reaches_keystone_as_it_is(flaky, proxy, password):
    flaky.cloud["auth"]["password"] = password
    assert "were refused" in flaky.refuses("network", name="a")
    assert [login.json["auth"]["identity"]["password"]["user"]["password"] for login in proxy.logins] == [str(password)]


def test_region_and_interface_choose_the_endpoint(flaky, proxy):
    def add_endpoints(body):
        (neutron,) = (service for service in body["token"]["catalog"] if service["type"] == "network")
        for region, interface in (("Far", "public"), ("Far", "internal")):
            url = f"{proxy.url('neutron')}/{region}-{interface}"
            neutron["endpoints"].append({"region": region, "region_id": region, "interface": interface, "url": url})

    proxy.add(edit_json(add_endpoints), path="/auth/tokens")
    proxy.add(answer(200, {"networks": []}), path="^/Far")
    flaky.check("network", name="a", region_name="Far")
    flaky.check("network", name="a", region_name="Far", interface="internal")
    assert [one.path.split("/")[1] for one in proxy.requests if one.service == "neutron"] == [
        "Far-public",
        "Far-internal",
    ]
    assert "It has: internal in Far, internal in RegionOne," in flaky.refuses("network", name="a", region_name="Near")


def test_a_private_ca(shared_project, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    with FaultProxy(tls=(certificate, key)) as proxy:
        modules = Modules(shared_project.cloud, tmp_path).through(proxy)
        assert re.search(r"Keystone.*https://.*untrusted.*`ca_cert`", modules.refuses("network", name="a"))
        assert "ca_cert: cannot read" in modules.refuses("network", name="a", ca_cert="missing.pem")
        assert "failed at TLS" in modules.refuses("network", name="a", ca_cert=str(key))
        modules.check("network", name="a", ca_cert=str(certificate))
        modules.check("network", name="a", validate_certs=False)
        assert re.search(r"Neutron.*https://.*untrusted", modules.refuses("network", name="a"))


@pytest.mark.parametrize(("url", "words"), [("https://{}/v3", "failed at TLS"), ("{}/v3", "must start with https")])
def test_a_url_with_the_wrong_scheme_fails_at_once(flaky, proxy, url, words):
    flaky.cloud["auth"]["auth_url"] = url.format(proxy.url("keystone").removeprefix("http://"))
    assert words in flaky.refuses("network", name="a")


@pytest.mark.guard
def test_the_log_has_requests_and_no_secrets(flaky, proxy, name, tmp_path):
    log = tmp_path / "sdk.log"
    flaky.run("network", name=name, description="private words", sdk_log_path=str(log), sdk_log_level="DEBUG")
    text = log.read_text()
    assert re.search(r"POST \S+/networks 201 req-", text)
    for secret in (PASSWORD, proxy.requests[-1].headers["x-auth-token"], "private words"):
        assert secret not in text
    assert "cannot write to" in flaky.refuses("network", name=name, sdk_log_path=str(tmp_path / "no" / "log"))
