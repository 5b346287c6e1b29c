"""What the shared scenarios do not show of users, roles, the catalog, quotas and aggregates."""

import copy
import json
import re
from contextlib import ExitStack
from dataclasses import replace

import pytest
import requests
import yaml

from tests.lab.configuration import cloud_entry
from tests.lab.layout import APIS, COMPUTES, url
from tests.lab.projects import find_role
from tests.support import faults
from tests.support.fault_proxy import FaultProxy
from tests.support.modules import Modules, summary
from tests.support.playbook import ROOT, Ansible

pytestmark = pytest.mark.exhaustive

OLD, NEW = "first-Secret-1", "second-Secret-2"


@pytest.fixture
def own(shared_project, admin_sdk, request):
    """A name for whatever belongs to no project. All that bears it is removed afterwards."""
    name, identity = f"{shared_project.name}-{request.node.originalname[5:25]}", admin_sdk.identity

    def remove(find, delete):
        for found in find(name=name):
            delete(found)

    with ExitStack() as cleanup:
        cleanup.callback(identity.delete_region, name)
        for thing in ("service", "user", "group", "role", "project"):
            cleanup.callback(remove, getattr(identity, f"{thing}s"), getattr(identity, f"delete_{thing}"))
        yield name


@pytest.fixture
def admin(tmp_path):
    return Modules(cloud_entry("admin"), tmp_path)


def can_log_in(user_id, password):
    identity = {"methods": ["password"], "password": {"user": {"id": user_id, "password": password}}}
    with requests.Session() as session:
        session.trust_env = False
        return session.post(f"{url('keystone')}/v3/auth/tokens", json={"auth": {"identity": identity}}, timeout=120).ok


def refused_logins(proxy):
    return sum(request.is_login and request.status == 401 for request in proxy.requests)


def registration(name):
    return [
        *(
            {"endpoint": {"service": name, "endpoint_interface": one, "region": name, "url": "http://192.0.2.1:8774"}}
            for one in ("public", "internal", "admin")
        ),
        {"role_assignment": {"user": name, "role": name, "project": name, "domain": "Default"}},
        {"role_assignment": {"user": name, "role": name, "system": "all"}},
        {"identity_user": {"name": name, "default_project": name, "password": OLD, "update_password": "always"}},
        {"identity_role": {"name": name}},
        {"project": {"name": name}},
        {"catalog_service": {"name": name, "type": name, "enabled": False}},
    ]


def test_a_service_registers_where_there_is_only_keystone(admin, own, admin_sdk):
    with FaultProxy(omit=[service for service in APIS if service != "keystone"]) as proxy:
        modules, stack = admin.through(proxy), {"name": own, "resources": registration(own), "interface": "internal"}
        plan = modules.check("topology", **stack)
        assert proxy.writes == []
        made = modules.run("topology", **stack)
        assert summary(plan) == summary(made)
        assert len(made["changes"]) == len(stack["resources"])
        assert not modules.run("topology", **stack)["changed"]
        assert OLD not in json.dumps([plan, made])
        assert (modules.warnings, refused_logins(proxy)) == ([], 0)
    user_id = made["resources"]["identity_user"][own]["id"]
    assert can_log_in(user_id, OLD)
    assert len(list(admin_sdk.identity.role_assignments(user_id=user_id))) == 2
    assert len(list(admin_sdk.identity.endpoints(region_id=own))) == 3

    assert f"spells it '{own}'" in admin.refuses(
        "endpoint", **registration(own)[0]["endpoint"] | {"region": own.upper()}
    )
    leaving = [{kind: given | {"state": "absent"}} for entry in registration(own) for kind, given in entry.items()]
    assert len(admin.run("topology", name=own, resources=leaving)["changes"]) == len(leaving)
    assert not admin.run("topology", name=own, resources=leaving)["changed"]


def test_what_shares_a_grant_is_deleted_in_turn(admin, own, proxy):
    stack = registration(own)
    admin.run("topology", name=own, resources=stack)
    unanswered = []

    def note_overlap(request):
        unanswered.append(sum(write.real_status is None for write in proxy.writes))

    proxy.add(faults.delay(0.2), method="DELETE", service="keystone")
    proxy.add(faults.call(note_overlap), method="DELETE", service="keystone")
    leaving = [{kind: given | {"state": "absent"}} for entry in stack for kind, given in entry.items()]
    admin.through(proxy).run("topology", name=own, resources=leaving)
    assert len(unanswered) >= 3
    assert set(unanswered) == {1}


def test_the_manuals_example_runs(admin, own):
    block = (ROOT / "docs/identity.md").read_text().split("## Register a service")[1].split("```")[1]
    block = block.removeprefix("yaml").replace("{{ billing_password }}", OLD)
    (task,) = yaml.safe_load(re.sub("billing|invoices|north", own, block))
    stack = task["plumbline.cloud.topology"]
    assert len(admin.run("topology", **stack)["changes"]) == len(stack["resources"])


def test_a_changed_password_converges_after_one_failed_login(admin, own, proxy, admin_sdk):
    modules = admin.through(proxy)
    user_id = modules.run("identity_user", name=own, password=OLD)["id"]
    kept = modules.run("identity_user", name=own, password=NEW)
    assert (kept["changed"], [one["field"] for one in kept["unchecked"]]) == (False, ["password"])

    task = {"name": own, "password": NEW, "update_password": "always"}
    audit = modules.check("identity_user", **task)
    assert ([one["field"] for one in audit["unchecked"]], refused_logins(proxy)) == (["password"], 0)
    assert "could lock the account" in modules.warnings[-1]

    modules.run("identity_user", name=own, ignore_lockout_failure_attempts=True)
    results = [modules.check("identity_user", **task), modules.check("identity_user", **task)]
    assert can_log_in(user_id, OLD)
    results.append(modules.run("identity_user", **task))
    assert all(summary(one) == [("identity_user", own, "update", ["new_password"])] for one in results)
    assert NEW not in json.dumps(results)
    assert can_log_in(user_id, NEW)
    settled = modules.run("identity_user", **task)
    assert (settled["changed"], settled["unchecked"], refused_logins(proxy)) == (False, [], 1)

    admin_sdk.identity.update_user(user_id, password=OLD)
    assert modules.run("identity_user", **task)["changed"]
    assert can_log_in(user_id, NEW)


def test_a_user_who_cannot_log_in_is_no_perpetual_change(admin, own, admin_sdk):
    user_id = admin.run("identity_user", name=own, password=OLD, enabled=False)["id"]
    task = {"name": own, "password": NEW, "update_password": "always"}
    assert not admin.run("identity_user", **task)["changed"]
    assert "is disabled" in admin.warnings[0]
    admin.run("identity_user", **task, enabled=True)
    assert can_log_in(user_id, NEW)

    second_factor = {"multi_factor_auth_enabled": True, "multi_factor_auth_rules": [["password", "token"]]}
    admin_sdk.identity.patch(f"/users/{user_id}", json={"user": {"options": second_factor}})
    assert not can_log_in(user_id, NEW)
    assert not admin.run("identity_user", **task)["changed"]


@pytest.mark.guard
def test_passwords_stay_out_of_verbose_output(own, tmp_path):
    log = tmp_path / "sdk.log"
    task = {"name": own, "update_password": "always", "sdk_log_path": str(log), "sdk_log_level": "DEBUG"}
    tasks = [
        {"plumbline.cloud.identity_user": task | {"password": OLD}},
        {"plumbline.cloud.identity_user": task | {"password": NEW}, "environment": {"PLUMBLINE_IN_PROCESS": "0"}},
    ]
    ansible = Ansible(tmp_path, lab=cloud_entry("admin"))
    run = ansible.run(ansible.play(tasks), "-vvvv", "--diff")
    assert run.count("changed") == 2
    assert "-Secret-" not in run.output + log.read_text()


@pytest.mark.guard
def test_a_task_keeps_its_own_credentials_usable(admin, own, tmp_path):
    admin.run_all(
        {"project": {"name": own}},
        {"identity_user": {"name": own, "password": OLD}},
        {"role_assignment": {"user": own, "role": "admin", "project": own}},
    )
    cloud = copy.deepcopy(cloud_entry(own))
    cloud["auth"]["password"] = OLD
    itself = Modules(cloud, tmp_path)
    assert "cannot delete the project" in itself.refuses("project", name=own, state="absent")
    assert "cannot disable the user" in itself.refuses("identity_user", name=own, enabled=False)
    assert "cannot change the pass" in itself.refuses("identity_user", name=own, password=NEW, update_password="always")


def test_a_domain_role_and_a_global_namesake_stay_apart(admin, own, admin_sdk):
    group = admin_sdk.identity.create_group(name=own, domain_id="default")
    grant = {"group": own, "role": own, "domain": "default"}
    roles = [{"name": own}, {"name": own, "domain_id": "default"}]
    try:
        entries = [
            *({"identity_role": role} for role in roles),
            {"role_assignment": grant | {"role_domain": "Default"}},
        ]
        admin.run("topology", name=own, resources=entries)
        (local,) = admin.run("identity_role_info", name=own, domain_id="default")["roles"]
        assert [one.role["id"] for one in admin_sdk.identity.role_assignments(group_id=group.id)] == [local["id"]]
        assert admin.check("role_assignment", **grant)["changed"]
    finally:
        admin.run("identity_role", **roles[1], state="absent")
    assert len(admin.run("identity_role_info", name=own)["roles"]) == 1


def test_later_tasks_see_a_changed_catalog(admin, own):
    elsewhere = copy.deepcopy(admin.cloud) | {"identity_service_type": own, "region_name": own}
    through_new_endpoint = Modules(elsewhere, admin.directory)
    assert "has no public endpoint" in through_new_endpoint.refuses("identity_role_info")
    admin.run("catalog_service", name=own, type=own)
    admin.run("endpoint", service=own, endpoint_interface="public", region=own, url=url("keystone"))
    assert through_new_endpoint.run("identity_role_info", name="reader")["roles"]


@pytest.mark.guard
def test_a_truncated_listing_is_never_taken_for_the_whole(admin, proxy):
    proxy.add(faults.set_query(limit=1), service="keystone", path="/v3/users")
    assert {"admin", "demo"} <= {user["name"] for user in admin.through(proxy).run("identity_user_info")["users"]}


def test_surveys_of_a_project_ask_for_nothing_cloud_wide(admin_modules, proxy):
    modules = admin_modules.through(proxy)
    modules.run("topology", name="stack", resources=[{"network": {"name": "one"}}], prune=True, report_unmanaged=True)
    assert [list(entry) for entry in modules.run("topology_info")["resources"]] == [["network"]]
    modules.run("topology", name="stack", state="absent")
    asked = {request.path for request in proxy.requests if request.service == "keystone"}
    assert asked <= {"/", "/v3", "/v3/", "/v3/auth/tokens"}
    others = [request.path for request in proxy.requests if re.search("quota|aggregate", request.path)]
    assert len(others) == 1  # to see that the new network fits
    assert re.fullmatch(r"/v2.0/quotas/\w+/details", others[0])


def test_a_quota_touches_only_what_it_names(admin, shared_project, proxy):
    modules, name = admin.through(proxy), shared_project.name
    defaults = admin.run("quota", name=name)["quotas"]
    assert set(defaults) == {"compute", "network", "volume", "load_balancer"}
    assert list(modules.run("quota", name=name, ports=70, routers=7)["quotas"]) == ["network"]
    modules.run("quota", name=name, ports=70, state="absent")
    assert {request.service for request in proxy.requests} == {"keystone", "neutron"}
    assert admin.run("quota", name=name)["quotas"] == defaults | {"network": defaults["network"] | {"routers": 7}}

    admin.run("quota", name=name, cores=7, volumes=7, load_balancers=7)
    before = len(proxy.writes)
    modules.run("quota", name=name, load_balancers=7, state="absent")
    modules.run("quota", name=name, state="absent")
    assert [write.method for write in proxy.writes[before:]] == ["DELETE"] * 4
    assert admin.run("quota", name=name)["quotas"] == defaults


def test_a_quota_without_its_service_is_an_error(admin, shared_project):
    with FaultProxy(omit=["octavia"]) as proxy:
        modules = admin.through(proxy)
        assert "load_balancer" not in modules.run("quota", name=shared_project.name)["quotas"]
        assert "Octavia" in modules.refuses("quota", name=shared_project.name, cores=3, pools=3)


def test_a_new_project_gets_its_quota_in_the_same_run(admin, own, admin_sdk):
    stack = {"name": own, "resources": [{"quota": {"name": own, "cores": 7}}, {"project": {"name": own}}]}
    plan, made = admin.check("topology", **stack), admin.run("topology", **stack)
    assert summary(plan) == summary(made)
    assert admin_sdk.compute.get_quota_set(made["resources"]["project"][own]["id"]).cores == 7
    assert len(admin.run("topology", **stack, state="absent")["changes"]) == 2


def test_an_aggregate_keeps_its_zone_and_unlisted_hosts(admin, own):
    try:
        admin.run("host_aggregate", name=own, metadata={"availability_zone": own, "ssd": "yes"})
        assert admin.run("host_aggregate", name=own, metadata={})["aggregate"]["availability_zone"] == own
        # It loses the zone before it gets hosts, so the lab's zones stay as they are.
        assert "allow_replace: true" in admin.refuses("host_aggregate", name=own, availability_zone=False)
        admin.run("host_aggregate", name=own, availability_zone=False, allow_replace=True)
        admin.run("host_aggregate", name=own, hosts=[COMPUTES[0]])
        task = {"name": own, "hosts": [COMPUTES[1]], "purge_hosts": False}
        aggregate = admin.run("host_aggregate", **task)["aggregate"]
        assert (sorted(aggregate["hosts"]), aggregate["availability_zone"]) == (sorted(COMPUTES[:2]), None)
        assert not admin.run("host_aggregate", **task)["changed"]
        assert not admin.check("host_aggregate", name=aggregate["id"], state="absent")["changed"]
        assert admin.run("host_aggregate_info", name=aggregate["id"])["aggregates"] == [aggregate]
    finally:
        admin.run("host_aggregate", name=own, state="absent")


@pytest.fixture
def domain(own, admin_sdk):
    made = admin_sdk.identity.create_domain(name=own)
    yield made
    admin_sdk.identity.delete_domain(admin_sdk.identity.update_domain(made, is_enabled=False))


def test_a_domains_manager_deletes_a_user_and_a_project(domain, admin_sdk, tmp_path):
    manager = admin_sdk.identity.create_user(name="manager", domain_id=domain.id, password=OLD)
    admin_sdk.identity.assign_domain_role_to_user(domain, manager, find_role("manager"))
    # Beside other services, only an admin can see that a project is empty.
    with FaultProxy(omit=[service for service in APIS if service != "keystone"]) as proxy:
        auth = {"auth_url": proxy.auth_url, "user_id": manager.id, "password": OLD, "domain_id": domain.id}
        modules = Modules({"auth": auth}, tmp_path)
        for kind in ("identity_user", "project"):
            modules.run(kind, name="leaver", domain=domain.name)
            assert [modules.run(kind, name="leaver", state="absent")["changed"] for run in range(2)] == [True, False]
    assert [user.name for user in admin_sdk.identity.users(domain_id=domain.id)] == ["manager"]
    assert not list(admin_sdk.identity.projects(domain_id=domain.id))


def keep_to_default_domain(request, forward):
    """As Keystone with domain-specific drivers does for the lab's admin."""
    return forward(replace(request, query={"domain_id": ["default"]} | request.query))


def test_a_user_is_found_where_listings_keep_to_one_domain(admin, own, domain, proxy, admin_sdk):
    admin_sdk.identity.create_user(name=own, domain_id=domain.id)
    proxy.add(keep_to_default_domain, method="GET", path="/v3/users$")
    modules = admin.through(proxy)
    proxy.add(faults.answer(400), path="/v3/users$", when=lambda one: one.query["domain_id"] == [domain.id], times=1)
    assert f"'{own}' could not be" in modules.refuses("identity_user", name=own, state="absent")
    assert not modules.run("identity_user", name=own)["changed"]
    assert modules.run("identity_user", name=own, state="absent")["changed"]
    assert not list(admin_sdk.identity.users(domain_id=domain.id))


@pytest.mark.parametrize("is_narrowed", [False, True])
def test_many_domains_are_asked_only_where_listings_keep_to_one(admin, own, domain, proxy, admin_sdk, is_narrowed):
    user = admin_sdk.identity.create_user(name=own, domain_id=domain.id)
    more = [{"id": f"{number:032}", "name": f"customer {number}"} for number in range(12)]
    proxy.add(faults.edit_json(lambda document: document["domains"].extend(more)), path="/v3/domains$")
    if is_narrowed:
        proxy.add(keep_to_default_domain, method="GET", path="/v3/users$")
    assert admin.through(proxy).check("identity_user", name=own)["id"] == user.id
    assert any(request.query.get("domain_id") == [more[-1]["id"]] for request in proxy.requests) == is_narrowed


def test_a_suggestion_lists_no_directory_and_fails_no_task(admin, own, proxy):
    listings = proxy.add(faults.answer(400), path="/v3/(users|groups|roles)$", when=lambda one: "name" not in one.query)
    modules, grant = admin.through(proxy), {"role": "member", "project": "demo"}
    for party in ("user", "group"):
        assert not modules.run("role_assignment", **grant, **{party: own}, state="absent")["changed"]
    assert listings.fired == 0
    assert "there is no identity_role" in modules.refuses("role_assignment", **grant | {"role": own}, user="demo")
    assert listings.fired == 1
