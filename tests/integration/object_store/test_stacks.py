"""Containers and objects in topologies, audits and exports."""

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

from tests.lab.projects import find_role
from tests.lab.services.swift import Swift
from tests.support import faults
from tests.support.modules import Modules, summary

pytestmark = pytest.mark.usefixtures("swift")

CONTAINER = {"object_container": {"name": "site", "read_ACL": "", "metadata": {"tier": "web"}}}
PAGE = {"object": {"container": "site", "name": "../index.html", "data": "Welcome"}}
VIDEO = {"object": {"container": "site", "name": "video", "data": "three segments", "segment_size": 5}}


@pytest.fixture
def modules(shared_project, tmp_path):
    """Removing a project takes seconds, so the tests share one, and each leaves its account empty."""
    yield Modules(shared_project.cloud, tmp_path)
    Swift().empty(shared_project, None)


def deploy(modules, *entries, **options):
    return modules.run("topology", name="shop", resources=list(entries), prune=True, **options)


def audit(modules, *entries):
    result = deploy(modules, *entries, check_mode=True, report_unmanaged=True)
    return summary(result), [(one["kind"], one["name"]) for one in result["unmanaged"]]


def test_a_stack_is_deployed_audited_pruned_and_destroyed(modules, proxy, account):
    assert len(deploy(modules, VIDEO, PAGE, CONTAINER)["changes"]) == 3
    for path in ("site/upload", "site_segments", "stray"):
        account.put(path)
    assert audit(modules.through(proxy), CONTAINER, PAGE, VIDEO) == ([], [("object_container", "stray")])
    asked = {(request.method, request.path.rpartition("/")[2]) for request in proxy.requests}
    assert not asked & {("GET", "site"), ("HEAD", "upload")}

    account.post("site", {"X-Container-Read": ".r:*"})
    account.request("DELETE", "site/../index.html")
    drift = audit(modules, CONTAINER, PAGE, VIDEO)[0]
    assert [change[::2] for change in drift] == [("object", "create"), ("object_container", "update")]
    deploy(modules, CONTAINER, PAGE, {"object": VIDEO["object"] | {"data": "other segments"}})

    assert [change[1:3] for change in summary(deploy(modules, CONTAINER, PAGE))] == [("video", "delete")]
    assert account.names("site_plumbline_segments") == []
    assert "delete_with_all_objects" in modules.keeps("topology", name="shop")
    account.request("DELETE", "site/upload")
    assert len(modules.run("topology", name="shop", state="absent")["changes"]) == 2
    assert account.names() == ["site_segments", "stray"]


def test_destroy_deletes_other_objects_when_the_entry_says_so(modules, account):
    entries = [{"object_container": {"name": "site", "delete_with_all_objects": True}}, PAGE, VIDEO]
    deploy(modules, *entries)
    account.put("site/upload")
    deploy(modules, *entries, state="absent")
    assert account.names() == []


def test_a_prune_finds_the_segments_of_a_failed_upload(modules, proxy, account):
    proxy.add(faults.answer(403), method="PUT", path="/site/video$")
    assert modules.through(proxy).attempt("topology", name="shop", resources=[CONTAINER, VIDEO])["failed"]
    assert len(account.names("site_plumbline_segments")) == 3
    deploy(modules, CONTAINER)
    assert account.names("site_plumbline_segments") == account.names("site_plumbline_index") == []


def test_destroy_leaves_an_object_that_is_only_downloaded(modules, account, tmp_path):
    account.put("releases")
    account.put("releases/app", b"1.0")
    entry = {"object": {"container": "releases", "name": "app", "dest": str(tmp_path / "app")}}
    deploy(modules, entry)
    assert not deploy(modules, entry, state="absent")["changed"]
    assert account.get("releases/app") == (tmp_path / "app").read_bytes() == b"1.0"


def test_an_export_audits_clean_and_deploys(modules, account):
    deploy(modules, CONTAINER, VIDEO)
    account.put("site/upload")
    exported = modules.run("topology_info")["resources"]
    ours = [entry for entry in exported if entry.keys() & {"object", "object_container"}]
    assert ours == [
        {"object_container": {"name": "site", "metadata": {"tier": "web"}}},
        {"object": {"container": "site", "name": "video"}},
    ]
    assert audit(modules, *exported) == ([], [])
    modules.run("object_container", name="site", state="absent", delete_with_all_objects=True)
    assert len(deploy(modules, *exported)["changes"]) == 2
    assert audit(modules, *exported) == ([], [])


@pytest.mark.parametrize("kind_name", ["object_container", "object"])
def test_any_mark_can_be_written_and_removed(kind_name, modules, account, monkeypatch):
    """The kind's update is the one place where a test can get a view of the cloud that may write."""
    deploy(modules, CONTAINER, VIDEO)
    account.post("site/video", {"X-Object-Meta-Tier": "web", "X-Object-Meta-Plumbline-Owner": "shop"})
    kind, marks, seen = OPENSTACK.kinds[kind_name], {"protect": "true", "Marked_by.1": "a%20b"}, []

    def write_marks(self, cloud, resource, delta):
        kind.mark_store.write(cloud, kind, resource, marks)
        seen.append(kind.refresh(cloud, resource))

    monkeypatch.setattr(type(kind), "update", write_marks)
    changes = {"object_container": {"name": "site", "read_ACL": ".r:*"}, "object": VIDEO["object"] | {"data": ""}}
    modules.run(kind_name, **changes[kind_name])
    assert kind.marks(seen[0]) == marks
    assert "web" in seen[0]["headers"].values()
    assert account.get("site/video") == b"three segments"


def test_a_refused_account_is_a_warning_unless_a_container_is_declared(modules, proxy):
    refused, group = modules.through(proxy), {"server_group": {"name": "apart", "policy": "affinity"}}
    proxy.add(faults.answer(403, "<h1>Forbidden</h1>"), service="swift")
    deploy(refused, group)
    assert audit(refused, group) == ([], [])
    assert group in refused.run("topology_info")["resources"]
    assert refused.run("topology", name="shop", state="absent")["changed"]
    assert len(refused.warnings) == 4
    assert all("refuses this user the project's account" in warning for warning in refused.warnings)
    for state in ("present", "absent"):
        assert "answered 403" in refused.refuses("topology", name="shop", resources=[CONTAINER], state=state)
    assert "answered 403" in refused.refuses("object_containers_info")


def test_an_acl_that_a_reader_cannot_see_is_unchecked(modules, shared_project, account, admin_sdk):
    project = shared_project
    account.put("site", headers={"X-Container-Read": ".r:*"})
    user = project.sdk.current_user_id
    admin_sdk.identity.assign_project_role_to_user(project.id, user, find_role("reader"))
    admin_sdk.identity.unassign_project_role_from_user(project.id, user, find_role("member"))
    try:
        result = modules.check("object_container", name="site", read_ACL="")
    finally:
        admin_sdk.identity.assign_project_role_to_user(project.id, user, find_role("member"))
    assert [one["field"] for one in result["unchecked"]] == ["read_ACL"]
