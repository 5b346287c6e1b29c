"""Containers and objects in topologies, audits and exports."""

import re

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.object_store.service import OBJECT_MARKS

from tests.lab.projects import find_role
from tests.lab.services.swift import Swift
from tests.support import faults
from tests.support.modules import Modules, summary

pytestmark = pytest.mark.usefixtures("swift")

CONTAINER = {"object_container": {"name": "site", "read_ACL": False, "metadata": {"tier": "web"}}}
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


def test_neither_an_unset_variable_nor_other_content_overwrites_what_it_should_not(modules):
    deploy(modules, CONTAINER, PAGE)
    assert "unset variable" in modules.refuses("object", **PAGE["object"] | {"data": ""})
    modules.run("object", **PAGE["object"], protect=True)
    assert "is protected" in modules.refuses("object", **PAGE["object"] | {"data": "Other"})
    assert not modules.run("object", **PAGE["object"])["changed"]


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

    pruned = deploy(modules, CONTAINER, PAGE, allow_data_loss=True)
    assert [change[1:3] for change in summary(pruned)] == [("video", "delete")]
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
    deploy(modules, CONTAINER, allow_data_loss=True)
    assert account.names("site_plumbline_segments") == account.names("site_plumbline_index") == []


def test_destroy_leaves_an_object_that_is_only_downloaded(modules, account, tmp_path):
    account.put("releases")
    account.put("releases/app", b"1.0")
    entry = {"object": {"container": "releases", "name": "app", "dest": str(tmp_path / "app")}}
    deploy(modules, entry)
    assert not deploy(modules, entry, state="absent")["changed"]
    assert "only downloaded" in modules.warnings[0]
    assert account.get("releases/app") == (tmp_path / "app").read_bytes() == b"1.0"


def test_an_export_audits_clean_and_deploys_once_it_has_content(modules, account):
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
    assert "its entry has no content" in modules.refuses("topology", name="shop", resources=exported)
    assert account.names() == []
    filled = [{"object": entry["object"] | {"data": ""}} if "object" in entry else entry for entry in exported]
    assert len(deploy(modules, *filled)["changes"]) == 2
    assert audit(modules, *exported) == ([], [])


def test_protection_holds_through_an_overwrite_and_against_the_container(modules, account):
    video, everything = VIDEO["object"], {"name": "site", "delete_with_all_objects": True}
    account.put("site")
    account.put("site/video", b"old", {"X-Object-Meta-Tier": "web"})
    modules.run("object", **video, protect=True)
    modules.run("object_container", name="site", protect=True)
    assert "is protected" in modules.keeps("object", **video)
    assert modules.keeps("object_container", **everything).count("is protected") == 2
    modules.run("object_container", name="site", protect=False)
    modules.run("object", **video, protect=False)
    assert account.get("site/video") == b"three segments"
    assert account.headers("site/video")["X-Object-Meta-Tier"] == "web"
    assert account.names("site_plumbline_index") == []

    modules.run("topology", name="films", resources=[{"object": video | {"adopt": True}}])
    assert "which topology 'films' lists" in modules.keeps("object_container", **everything)


def test_a_header_can_hold_any_mark():
    marks = {"protect": "true", "asked_read_ACL.1-2": "a%20b"}
    headers = OBJECT_MARKS.as_headers(marks)
    assert all(re.fullmatch("[a-z0-9-]+", name) for name in headers)
    assert OBJECT_MARKS.read({"headers": headers}) == marks


def test_a_refused_account_is_a_warning_unless_a_container_is_declared(modules, proxy):
    refused, group = modules.through(proxy), {"server_group": {"name": "apart", "policy": "affinity"}}
    proxy.add(faults.answer(403, "<h1>Forbidden</h1>"), service="swift")
    deploy(refused, group)
    assert audit(refused, group) == ([], [])
    assert group in refused.run("topology_info")["resources"]
    assert refused.run("topology", name="shop", state="absent")["changed"]
    assert sum("refuses this user a listing (403). What it holds was not" in one for one in refused.warnings) == 4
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
        result = modules.check("object_container", name="site", read_ACL=False)
    finally:
        admin_sdk.identity.assign_project_role_to_user(project.id, user, find_role("member"))
    assert [one["field"] for one in result["unchecked"]] == ["read_ACL"]
