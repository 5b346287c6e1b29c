"""What a topology cannot see, which its audit must say, and what it sees only through its records."""

import base64

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.planning.composite import Composite
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.traits import WithCandidates
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

from tests.support import faults
from tests.support.modules import Modules


def test_a_prune_can_find_every_kind_that_has_no_marks():
    unmarked = (kind for kind in OPENSTACK.kinds.values() if kind.is_entry and not kind.mark_store)
    unfound = {kind.name for kind in unmarked if not isinstance(kind, (WithCandidates, Composite))}
    assert unfound == {"quota", "server_metadata", "volume_image_metadata"}  # they only set values, which stay


@pytest.mark.parametrize(
    ("parent", "options"), [("compute_flavor", {"ram": 64, "vcpus": 1, "disk": 1}), ("volume_type", {})]
)
def test_a_prune_takes_back_only_the_access_that_the_topology_gave(admin_modules, project, parent, options):
    access, private = f"{parent}_access", {"name": project.name, "is_public": False, **options}
    given, by_hand = ({"name": project.name, "project": name} for name in (project.name, "demo"))
    admin_modules.run(parent, **private)
    try:
        admin_modules.run(access, **by_hand)
        admin_modules.run("topology", name="access", resources=[{access: given}])
        pruned = admin_modules.run("topology", name="access", resources=[], prune=True)
        assert [(one["kind"], one["action"]) for one in pruned["changes"]] == [(access, "delete")]
        assert [admin_modules.check(access, **one)["changed"] for one in (given, by_hand)] == [True, False]
    finally:
        admin_modules.run(parent, name=project.name, state="absent")


def test_without_a_place_for_records_an_audit_and_a_prune_say_what_they_miss(modules, proxy):
    def without_tags(document):
        for group in document["security_groups"]:
            del group["tags"]

    stack = {"name": "shop", "resources": [{"server_group": {"name": "web", "policy": "affinity"}}]}
    modules.run("topology", **stack)
    assert modules.run("topology", **stack, audit=True)["unchecked"] == []
    proxy.add(faults.edit_json(without_tags), path="/security-groups$", when=lambda one: "fields" in one.query)
    untagged = modules.through(proxy)
    assert untagged.run("topology", **stack)["unchecked"] == []
    audit = untagged.run("topology", **stack, audit=True)
    assert [(one["kind"], one["name"]) for one in audit["unchecked"]] == [("topology", "shop")]
    assert not untagged.run("topology", name="shop", resources=[], prune=True)["changed"]
    assert "neither audited nor pruned" in untagged.warnings[-1]


def test_user_data_is_unchecked_after_a_rebuild(modules, project, proxy):
    def is_unchecked(auditor):
        return "userdata" in [one["field"] for one in auditor.run("topology", **stack, audit=True)["unchecked"]]

    web = {"name": "web", "image": "cirros", "flavor": "m1.tiny", "nics": [], "userdata": "one"}
    stack = {"name": "shop", "resources": [{"server": web}]}
    server = modules.run("topology", **stack)["resources"]["server"]["web"]
    proxied, compute = modules.through(proxy), project.sdk.compute
    assert not proxied.run("topology", **stack)["changed"]
    assert not any("os-instance-actions" in request.path for request in proxy.requests)

    assert not is_unchecked(proxied)
    rebuild = {"imageRef": server["image"]["id"], "user_data": base64.b64encode(b"two").decode()}
    compute.post(f"/servers/{server['id']}/action", json={"rebuild": rebuild}, microversion="2.57").raise_for_status()
    compute.wait_for_server(compute.get_server(server["id"]), interval=0.2)
    assert is_unchecked(proxied)


def test_an_audit_tells_a_login_to_the_system_why_it_owns_no_role(designate, admin_modules, project, tmp_path):
    """Designate would refuse this login a listing, which an audit of roles has no need of."""
    auth = {name: value for name, value in admin_modules.cloud["auth"].items() if not name.startswith("project")}
    system = Modules({"auth": auth | {"system_scope": "all"}}, tmp_path)
    stack = {"name": "roles", "resources": [{"identity_role": {"name": project.name}}]}
    system.run("topology", **stack)
    try:
        role, topology = system.run("topology", **stack, audit=True)["unchecked"]
        assert (role["kind"], topology["kind"]) == ("identity_role", "topology")
        assert "no place to record" in role["reason"]
    finally:
        system.run("identity_role", name=project.name, state="absent")
