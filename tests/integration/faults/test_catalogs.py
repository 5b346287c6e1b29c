"""Catalogs, scopes and settings that are not the lab's."""

import re

import pytest

from tests.lab.configuration import cloud_entry
from tests.support.faults import answer, edit_json, hang
from tests.support.modules import Modules

pytestmark = pytest.mark.exhaustive


def edit_endpoints(proxy, edit):
    """`edit` takes a service's name and its list of endpoints."""

    def each(body):
        for service in body["token"].get("catalog", ()):
            edit(service["name"], service["endpoints"])

    return proxy.add(edit_json(each), path="/auth/tokens")


def admin(directory, **scope):
    auth = {key: value for key, value in cloud_entry("admin")["auth"].items() if not key.startswith("project")}
    return Modules({"auth": auth | scope}, directory)


def test_old_versions_in_the_catalog_are_replaced(proxy, tmp_path):
    def age(name, endpoints):
        old = {"keystone": "v2.0", "nova": "v2/%(tenant_id)s", "glance": "v1"}
        for endpoint in endpoints if name in old else ():
            endpoint["url"] = f"{proxy.url(name)}/{old[name]}"

    rule = edit_endpoints(proxy, age)
    modules = Modules(cloud_entry("admin"), tmp_path).through(proxy)
    assert not modules.check("project", name="demo")["changed"]
    assert modules.run("compute_flavor_info", name="m1.tiny")["flavors"]
    assert modules.run("image_info", name="cirros")["images"]
    assert rule.fired == 1


def test_a_service_in_several_regions_needs_a_region(flaky, proxy):
    def spread(name, endpoints):
        far = {"region": "Far", "region_id": "Far"}
        if name in ("neutron", "keystone"):
            endpoints[:0] = [one | far | {"url": f"{proxy.url(name)}/far"} for one in endpoints]
        elif name == "glance":
            endpoints += [one | far for one in endpoints]

    edit_endpoints(proxy, spread)
    del flaky.cloud["region_name"]
    assert "network in several regions: Far, RegionOne" in flaky.refuses("network", name="a", state="absent")
    assert not [request for request in proxy.requests if request.service == "neutron"]
    assert flaky.check("network", name="a", region_name="RegionOne")["changed"]
    assert flaky.run("image_info", name="cirros")["images"]


def test_a_service_that_is_switched_off_gets_no_request(flaky, proxy, name):
    flaky.cloud |= {"has_load_balancer": False, "has_block_storage": "false"}
    flaky.run("topology", name=name, resources=[{"security_group": {"name": name}}], prune=True)
    assert flaky.run("topology", name=name, state="absent")["changed"]
    assert "`has_block_storage: false`" in flaky.refuses("volume", name=name, state="absent")
    assert not {"octavia", "cinder"} & {request.service for request in proxy.requests}


def test_neutron_is_not_read_with_a_system_token(shared_modules, shared_project, name, tmp_path):
    shared_modules.run("network", name=name)
    system = admin(tmp_path, system_scope="all")
    assert "not scoped to a project" in system.refuses("network", name=name, project=shared_project.id, state="absent")
    assert "not scoped to a project" in system.refuses("networks_info", filters={"project_id": shared_project.id})


def test_a_system_token_does_not_serve_an_unscoped_login(proxy, tmp_path):
    for scope in ({"system_scope": "all"}, {}, {"system_scope": "all"}):
        admin(tmp_path, **scope).through(proxy).attempt("project", name="demo", check_mode=True)
    assert [login.json["auth"].get("scope") for login in proxy.logins] == [{"system": {"all": True}}, None]


def test_a_refusal_by_policy_is_no_used_up_quota(flaky, shared_project):
    message = flaky.refuses("quota", name=shared_project.id, instances=7)
    assert re.search(r"403: .*quota-sets.* has the role", message)


def test_a_lasting_503_fails_at_once(flaky, proxy, name):
    fault = {"NeutronError": {"type": "NoNetworkAvailable", "message": "No project network is available."}}
    rule = proxy.add(answer(503, fault), method="POST", path="/networks$")
    assert re.search(r"No project network is available.* operator", flaky.refuses("network", name=name, timeout=20))
    assert rule.fired == 1


def test_a_wait_that_ends_in_a_slow_look_says_what_it_waited_for(flaky, proxy, name):
    flaky.check("volume", name=name, size=1)
    proxy.add(edit_json(lambda body: body["volume"].update(status="creating")), method="POST", path="/volumes$")
    rule = proxy.add(hang(), method="GET", path="/volumes/[0-9a-f-]{36}$")
    message = flaky.attempt("volume", name=name, size=1, timeout=8)["msg"]
    assert re.search(r"timed out after 8 s waiting for volume .*it is creating", message)
    assert rule.fired


@pytest.fixture
def federated(flaky, proxy):
    """The lab has no identity provider, so the proxy answers for one, on Placement's port."""
    auth = flaky.cloud["auth"]
    auth |= {"identity_provider": "sso", "protocol": "openid", "client_id": "cli", "client_secret": "cli-secret"}
    auth["access_token_endpoint"] = f"{proxy.url('placement')}/token"
    del auth["user_domain_name"]
    flaky.cloud["auth_type"] = "v3oidcpassword"
    return flaky


def test_a_federated_login_is_shared(federated, proxy, shared_project):
    provider = proxy.add(answer(200, {"access_token": "a"}), path="^/token$")
    token = {"token": {"methods": ["mapped"], "expires_at": "2999-01-01T00:00:00Z"}}
    proxy.add(answer(201, token, {"X-Subject-Token": shared_project.sdk.auth_token}), path="/OS-FEDERATION/")
    for name in "abc":
        federated.check("network", name=name)
    assert provider.fired == 1


@pytest.mark.parametrize("status", [400, 401])
def test_a_password_that_the_identity_provider_refuses_is_sent_once(federated, proxy, status):
    refusal = {"error": "invalid_grant", "error_description": "Invalid user credentials"}
    provider = proxy.add(answer(status, refusal), path="^/token$")
    for name in "abc":
        message = federated.refuses("network", name=name)
        assert f"The identity provider at {proxy.url('placement')}/token answered {status}: Invalid user" in message
    assert provider.fired == 1


@pytest.mark.usefixtures("short_pauses")
def test_an_identity_provider_that_sends_no_token_is_no_crash(federated, proxy):
    proxy.add(answer(200, "<p>Sign in</p>"), path="^/token$")
    assert "an answer without a token" in federated.refuses("network", name="a")
