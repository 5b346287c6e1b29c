"""Domains, groups and identity providers: in one topology, and what Keystone would delete along with them."""

import hashlib
from dataclasses import replace

import pytest
import requests

from tests.lab.configuration import cloud_entry
from tests.lab.layout import url
from tests.lab.projects import find_role
from tests.support import faults
from tests.support.database import execute
from tests.support.modules import Modules, summary

# The lab has no web server to make assertions, so a request's header stands in for one.
RULES = [{"local": [{"user": {"name": "{0}"}}], "remote": [{"type": "HTTP_X_NAME"}]}]
PASSWORD = "domain-Secret-1"
ADD_LOGIN = """
INSERT INTO federated_user (user_id, idp_id, protocol_id, unique_id, display_name)
VALUES (%s, %s, 'mapped', 'both', 'both')
"""


@pytest.fixture
def admin(tmp_path):
    return Modules(cloud_entry("admin"), tmp_path)


@pytest.fixture
def own(project, admin_sdk):
    """A name for a domain and a mapping, which are removed afterwards with all that they hold."""
    yield project.name
    for domain in list(admin_sdk.identity.domains(name=project.name)):
        admin_sdk.identity.delete_domain(admin_sdk.identity.update_domain(domain, is_enabled=False))
    admin_sdk.identity.delete_mapping(project.name)


def federation(own):
    return [
        {"identity_domain": {"name": own}},
        {"federation_mapping": {"name": own, "rules": RULES}},
        {"federation_idp": {"name": own, "domain_id": own, "enabled": True, "remote_ids": [own], "description": "SSO"}},
        {"keystone_federation_protocol": {"name": "mapped", "idp": own, "mapping": own}},
    ]


def first_login(provider, name):
    """The id of the user that Keystone makes for it."""
    with requests.Session() as session:
        session.trust_env = False
        login = f"{url('keystone')}/v3/OS-FEDERATION/identity_providers/{provider}/protocols/mapped/auth"
        answer = session.get(login, headers={"X-Name": name}, timeout=120)
    assert answer.ok, answer.text
    return answer.json()["token"]["user"]["id"]


def as_ldap(domain_id):
    """Keystone answers for such a domain with every domain's federated users, each under a new id."""

    def remap(document):
        document["users"] = [
            user | {"id": hashlib.sha256(user["id"].encode()).hexdigest(), "domain_id": domain_id}
            for user in document["users"]
            if len(user["id"]) == 64
        ]

    def act(request, forward):
        if request.query.get("domain_id") != [domain_id]:
            return forward(request)
        query = {name: value for name, value in request.query.items() if name != "domain_id"}
        return faults.edit_json(remap)(replace(request, query=query), forward)

    return act


def only_domains(*ids):
    """Other tests' domains would make the number of domains, and so the requests, a matter of chance."""
    return faults.edit_json(lambda document: document.update(domains=[{"id": one, "name": one} for one in ids]))


def lists_all(request):
    return request.path == "/v3/domains" and "name" not in request.query


def member_ids(admin_sdk, group):
    return {user.id for user in admin_sdk.identity.group_users(group["id"])}


def lost(result):
    return sorted((loss["kind"], loss["name"]) for change in result["changes"] for loss in change.get("losses", ()))


def test_a_topology_builds_prunes_and_destroys_a_domain(admin_modules, own, admin_sdk):
    inside = {"name": "team", "domain": own}
    membership = {"group_assignment": {"group": "team", "user": "team"}}
    resources = [
        {"role_assignment": {"group": "team", "role": "member", "project": "team", "domain": own}},
        {"role_assignment": {"user": "team", "role": "reader", "domain": own}},
        *({kind: inside} for kind in ("identity_group", "identity_user", "project")),
        *federation(own)[::-1],
    ]
    stack = {"name": own, "resources": [membership, *resources]}
    plan = admin_modules.check("topology", **stack)
    made = admin_modules.run("topology", **stack)
    assert summary(plan) == summary(made)
    group = made["resources"]["identity_group"]["team"]
    assert [user.domain_id for user in admin_sdk.identity.group_users(group["id"])] == [group["domain_id"]]
    audit = admin_modules.check("topology", **stack, audit=True)
    assert (audit["changes"], audit["undeclared"]) == ([], [])

    pruned = admin_modules.run("topology", name=own, resources=resources, prune=True)
    assert [(one["kind"], one["action"]) for one in pruned["changes"]] == [("group_assignment", "delete")]
    assert list(admin_sdk.identity.group_users(group["id"])) == []

    admin_modules.run("topology", name=own, resources=resources, state="absent")
    assert list(admin_sdk.identity.domains(name=own)) == []
    assert admin_sdk.identity.find_mapping(own) is None


def test_a_domain_keeps_what_is_in_it(admin, own, project, proxy):
    kinds = ("project", "identity_user", "identity_group")
    admin.run_all(*federation(own), *({kind: {"name": "team", "domain": own}} for kind in kinds))
    watched = admin.through(proxy)
    message = watched.keeps("identity_domain", name=own)
    assert all(f"still holds {kind} '" in message for kind in (*kinds, "federation_idp"))
    message = watched.keeps("identity_domain", name=own, delete_with_users=True)
    assert [kind for kind in kinds if f"holds {kind} '" in message] == ["project"]
    assert "logs in with" in watched.keeps("identity_domain", name="default", delete_with_users=True)
    assert proxy.writes == []

    admin.run("project", name="team", domain=own, state="absent")
    admin.run("federation_idp", name=own, state="absent")
    user = {"user": "team", "user_domain": own, "project": project.id}
    admin.run("identity_user", name="team", domain=own, password=PASSWORD, update_password="always")
    admin.run("role_assignment", **user, role="member")
    admin.run("application_credential", **user, name="elsewhere", user_password=PASSWORD)
    gone = admin.run("identity_domain", name=own, state="absent", delete_with_users=True)
    assert lost(gone) == [
        ("application_credential", "elsewhere"),
        ("identity_group", "team"),
        ("identity_user", "team"),
        ("role_assignment", f"team/member/{project.name}"),
    ]


def test_a_provider_keeps_its_users_and_a_protocol_its_mapping(admin, own, proxy):
    admin.run_all(*federation(own))
    first_login(own, "ada")
    admin.run("identity_user", name="local", domain=own)
    watched = admin.through(proxy)
    for kind, task in {
        "federation_idp": {"id": own},
        "keystone_federation_protocol": {"id": "mapped", "idp": own},
    }.items():
        message = watched.keeps(kind, **task)
        assert "identity_user 'ada'" in message
        assert "'local'" not in message
        assert ("identity_user", "ada") in lost(watched.check(kind, **task, state="absent", delete_with_users=True))
    assert "'ada'" in watched.is_blocked("federation_idp", id=own, domain_id="default", allow_replace=True)
    assert "protocol 'mapped'" in watched.keeps("federation_mapping", name=own)
    assert proxy.writes == []


def test_a_provider_takes_only_users_without_another_login_and_leaves_no_orphans(admin, own, project, admin_sdk):
    identity, second = admin_sdk.identity, f"{own}-second"
    domain = admin.run_all(*federation(own))[0]
    admin.run("federation_idp", id=second, domain_id=own)
    admin.run("keystone_federation_protocol", name="mapped", idp=second, mapping=own)
    ada, both = first_login(own, "ada"), first_login(own, "both")
    execute("keystone", ADD_LOGIN, both, second)
    identity.update_user(both, description="The update clears Keystone's cache.")
    login = {"idp_id": own, "protocols": [{"protocol_id": "mapped", "unique_id": "local"}]}
    local = {"name": "local", "domain_id": domain["id"], "federated": [login]}
    identity.post("/users", json={"user": local}, raise_exc=True)
    admin.run("role_assignment", user=ada, role="member", project=project.id)

    gone = admin.run("federation_idp", id=own, state="absent", delete_with_users=True)
    assert [loss for loss in lost(gone) if loss[0] != "keystone_federation_protocol"] == [
        ("identity_user", "ada"),
        ("role_assignment", f"ada/member/{project.name}"),
    ]
    assert sorted(user.name for user in identity.users(domain_id=domain["id"])) == ["both", "local"]
    assert list(identity.role_assignments(user_id=ada)) == []
    assert "identity_user 'both'" in admin.keeps("federation_idp", id=second)


def test_a_keystone_that_ignores_the_providers_filter_loses_no_other_user(admin, own, admin_sdk, proxy):
    def before_ussuri(request, forward):
        query = {name: value for name, value in request.query.items() if name != "idp_id"}
        return forward(replace(request, query=query | {"domain_id": [domain["id"]]}))

    domain = admin.run_all(*federation(own))[0]
    admin.run("federation_idp", id=f"{own}-second", domain_id=own)
    ada = first_login(own, "ada")
    proxy.add(before_ussuri, method="GET", path="/v3/users$")
    admin.through(proxy).run("federation_idp", id=f"{own}-second", state="absent", delete_with_users=True)
    assert admin_sdk.identity.find_user(ada)


@pytest.mark.parametrize("allowing", ["identity_domain", "keystone_federation_protocol"])
def test_users_that_would_go_only_after_their_provider_stop_the_plan(admin_modules, own, proxy, allowing):
    def leaving(allowed):
        entries = ((kind, given) for entry in federation(own) for kind, given in entry.items())
        flags = {allowed: {"delete_with_users": True}}
        return [{kind: given | {"state": "absent"} | flags.get(kind, {})} for kind, given in entries]

    admin_modules.run_all(*federation(own))
    first_login(own, "ada")
    message = admin_modules.through(proxy).is_blocked("topology", name=own, resources=leaving(allowing))
    assert message.startswith(f"federation_idp '{own}' (entry 3): it still holds identity_user 'ada'")
    assert proxy.writes == []
    assert len(admin_modules.run("topology", name=own, resources=leaving("federation_idp"))["changes"]) == 4


def test_a_domain_in_ldap_doubles_no_federated_user(admin, own, proxy):
    domain = admin.run_all(*federation(own))[0]
    user_id = first_login(own, f"{own}-ada")
    proxy.add(only_domains("default", domain["id"], "ldap"), when=lists_all)
    proxy.add(as_ldap("ldap"), method="GET", path="/v3/users$")
    watched = admin.through(proxy)
    assert watched.check("identity_user", name=f"{own}-ada")["id"] == user_id
    (blocker,) = watched.check("federation_idp", id=own, state="absent")["blockers"]
    assert user_id in blocker
    assert any(request.query.get("domain_id") == ["ldap"] for request in proxy.requests)


def test_a_login_to_the_system_finds_a_user_in_ldap_among_many_domains(admin, own, project, admin_sdk, proxy, tmp_path):
    def without_ldap(document):
        document["users"] = [user for user in document["users"] if user["domain_id"] != domain["id"]]

    domain = admin.run("identity_domain", name=own)
    user = admin.run("identity_user", name=f"{own}-ada", domain=own)
    grant = {"user": f"{own}-ada", "role": "member", "project": project.id}
    admin.run("role_assignment", **grant)
    proxy.add(only_domains("default", *(f"{number:032}" for number in range(11)), domain["id"]), when=lists_all)
    proxy.add(faults.edit_json(without_ldap), path="/v3/users$", when=lambda one: "domain_id" not in one.query)
    auth = {name: value for name, value in admin.cloud["auth"].items() if not name.startswith("project")}
    system = Modules({"auth": auth | {"system_scope": "all"}}, tmp_path).through(proxy)
    assert system.run("role_assignment", **grant, state="absent")["changed"]
    assert list(admin_sdk.identity.role_assignments(user_id=user["id"])) == []


def test_an_expiring_membership_is_no_group_assignment(admin, own, admin_sdk):
    admin.run_all(*federation(own))
    group = admin.run("identity_group", name="team", domain=own)
    rules = [RULES[0] | {"local": [*RULES[0]["local"], {"group": {"id": group["id"]}}]}]
    admin.run_all(
        {"federation_mapping": {"name": own, "rules": rules}}, {"federation_idp": {"id": own, "authorization_ttl": 60}}
    )
    task = {"group": group["id"], "user": first_login(own, "ada"), "timeout": 60}
    assert not admin.run("group_assignment", **task, state="absent")["changed"]
    assert "mapping keeps user" in admin.warnings[-1]
    assert [admin.run("group_assignment", **task)["changed"] for run in range(2)] == [True, False]
    assert member_ids(admin_sdk, group) == {task["user"]}
    assert admin.run("group_assignment", **task, state="absent")["changed"]
    assert member_ids(admin_sdk, group) == set()


def test_a_members_name_means_a_user_of_the_groups_domain(admin, own, project, admin_sdk):
    outsider, name = project.sdk.current_user_id, f"{own}-team"
    admin.run("identity_domain", name=own)
    assert f"in domain '{own}'" in admin.refuses("identity_group", name=name, domain=own, members=[project.name])
    insider = admin.run("identity_user", name=project.name, domain=own)["id"]
    group = admin.run("identity_group", name=name, domain=own, members=[project.name])
    assert member_ids(admin_sdk, group) == {insider}
    assert not admin.run("identity_group", name=name, members=[project.name])["changed"]
    admin.run("identity_group", name=name, domain=own, members=[project.name, outsider])
    assert member_ids(admin_sdk, group) == {insider, outsider}
    new = admin.check("identity_group", name=f"{name}-new", members=[project.name])
    assert new["changes"][0]["fields"]["members"]["after"] == [project.name]


def test_what_keystone_hides_from_a_domains_login_does_not_count_as_absent(admin, own, project, admin_sdk, proxy):
    domain, other = admin.run("identity_domain", name=own), f"{own}-other"
    user = admin.run("identity_user", name="boss", domain=own, password=PASSWORD)
    admin_sdk.identity.assign_domain_role_to_user(domain["id"], user["id"], find_role("admin"))
    admin.run("identity_group", name="team", domain=own, members=[project.sdk.current_user_id])
    auth = {"auth_url": proxy.auth_url, "user_id": user["id"], "password": PASSWORD, "domain_id": domain["id"]}
    boss, hidden = Modules({"auth": auth}, admin.directory), "scoped to a domain"
    other_id = admin.run("identity_domain", name=other)["id"]
    try:
        admin.run("identity_user", name="ada", domain=other)
        assert hidden in boss.is_blocked("identity_group", name="team", members=[])
        assert hidden in boss.refuses("identity_domain", name=other, state="absent")
        assert hidden in boss.refuses("identity_domain", name=other_id, state="absent")
        assert hidden in boss.refuses("identity_user", name="ada", domain=other_id, state="absent")
        assert proxy.writes == []
        assert not boss.run("identity_group", name="team", domain=own)["changed"]
    finally:
        admin.run("identity_domain", name=other, state="absent", delete_with_users=True)


def test_a_group_with_more_members_than_keystone_lists(admin, own, proxy):
    admin.run_all(
        {"identity_domain": {"name": own}}, *({"identity_user": {"name": one, "domain": own}} for one in "ab")
    )
    group = {"name": "team", "domain": own}
    admin.run("identity_group", **group, members=["a", "b"])
    proxy.add(faults.set_query(limit=1), path=r"/v3/groups/\w+/users$")
    watched = admin.through(proxy)
    assert "Raise `list_limit`" in watched.refuses("identity_group", **group, members=["a"])
    assert watched.run("identity_group", **group, state="absent")["changed"]
    assert "The others go with it too" in watched.warnings[-1]
    assert not any(map(lists_all, proxy.requests))


def test_a_listing_that_keystone_cuts_without_a_flag_is_read_on(admin, proxy):
    def full_page(document):
        document["groups"] = [
            {"id": f"{number:032}", "name": "filler", "domain_id": "default"} for number in range(1000)
        ]

    last = {"groups": [{"id": "f" * 32, "name": "last", "domain_id": "default"}]}
    proxy.add(faults.answer(200, last), path="/v3/groups$", when=lambda one: "marker" in one.query)
    proxy.add(faults.edit_json(full_page), path="/v3/groups$")
    assert len(admin.through(proxy).run("identity_group_info", domain="default")["groups"]) == 1001


def test_an_immutable_role_stops_the_plan(admin, project, admin_sdk):
    def set_immutable(value):
        body = {"role": {"options": {"immutable": value}}}
        admin_sdk.identity.patch(f"/roles/{role['id']}", json=body, raise_exc=True)

    role = admin.run("identity_role", name=project.name)
    set_immutable(True)
    try:
        assert "`immutable`" in admin.keeps("identity_role", name=project.name)
        assert "`immutable`" in admin.is_blocked("identity_role", name=project.name, description="new")
        assert not admin.run("identity_role", name=project.name)["changed"]
    finally:
        set_immutable(False)
        admin_sdk.identity.delete_role(role["id"])


@pytest.mark.exhaustive
def test_a_replaced_provider_keeps_its_options_and_protocols(admin, own, request):
    before = admin.run_all(*federation(own))[2]["identity_provider"]
    request.addfinalizer(lambda: admin.run("federation_idp", id=own, state="absent"))
    after = admin.run("federation_idp", id=own, domain_id="default", allow_replace=True)["identity_provider"]
    assert after == before | {"domain_id": "default"}
    (protocol,) = admin.run("keystone_federation_protocol_info", idp_name=own, id="mapped")["protocols"]
    assert (protocol["id"], protocol["name"], protocol["mapping_id"]) == ("mapped", "mapped", own)


@pytest.mark.exhaustive
def test_new_rules_keep_the_schema_version(admin, own):
    admin.run("federation_mapping", name=own, rules=RULES, schema_version="2.0")
    assert admin.run("federation_mapping", name=own, rules=RULES * 2)["mapping"]["schema_version"] == "2.0"
