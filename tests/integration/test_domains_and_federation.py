"""Domains, groups and identity providers: in one topology, and what Keystone would delete along with them."""

import pytest

from tests.lab.configuration import cloud_entry
from tests.support.modules import Modules, summary

RULES = [{"local": [{"user": {"name": "{0}"}}], "remote": [{"type": "NAME"}]}]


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
        {"keystone_federation_protocol": {"name": "openid", "idp": own, "mapping": own}},
    ]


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


def test_a_domain_keeps_what_is_in_it(admin, own, proxy):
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
    gone = admin.run("identity_domain", name=own, state="absent", delete_with_users=True)
    assert lost(gone) == [("identity_group", "team"), ("identity_user", "team")]


def test_a_provider_keeps_its_users_and_a_protocol_its_mapping(admin, own, admin_sdk, proxy):
    domain = admin.run_all(*federation(own))[0]
    origin = {"idp_id": own, "protocols": [{"protocol_id": "openid", "unique_id": "ada"}]}
    admin_sdk.identity.post("/users", json={"user": {"name": "ada", "domain_id": domain["id"], "federated": [origin]}})
    admin.run("identity_user", name="local", domain=own)
    watched = admin.through(proxy)
    for kind, task in {
        "federation_idp": {"id": own},
        "keystone_federation_protocol": {"id": "openid", "idp": own},
    }.items():
        message = watched.keeps(kind, **task)
        assert "identity_user 'ada'" in message
        assert "'local'" not in message
        assert ("identity_user", "ada") in lost(watched.check(kind, **task, state="absent", delete_with_users=True))
    assert "'ada'" in watched.is_blocked("federation_idp", id=own, domain_id="default", allow_replace=True)
    assert "protocol 'openid'" in watched.keeps("federation_mapping", name=own)
    assert proxy.writes == []


@pytest.mark.exhaustive
def test_a_replaced_provider_keeps_its_options_and_protocols(admin, own, request):
    before = admin.run_all(*federation(own))[2]["identity_provider"]
    request.addfinalizer(lambda: admin.run("federation_idp", id=own, state="absent"))
    after = admin.run("federation_idp", id=own, domain_id="default", allow_replace=True)["identity_provider"]
    assert after == before | {"domain_id": "default"}
    (protocol,) = admin.run("keystone_federation_protocol_info", idp_name=own, id="openid")["protocols"]
    assert (protocol["id"], protocol["name"], protocol["mapping_id"]) == ("openid", "openid", own)


@pytest.mark.exhaustive
def test_new_rules_keep_the_schema_version(admin, own):
    admin.run("federation_mapping", name=own, rules=RULES, schema_version="2.0")
    assert admin.run("federation_mapping", name=own, rules=RULES * 2)["mapping"]["schema_version"] == "2.0"
