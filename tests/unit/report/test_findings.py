import pytest
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.findings import Findings, MalformedPlanError
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.tasks import record_registered

from tests.unit.report.samples import change, estate, meddled, node, report_of


def task(entry, *changes):
    return {"graph": [entry], "changes": list(changes)}


def registered(result):
    findings = Findings()
    record_registered(findings, "audit", result)
    return findings.report("shop")


def test_what_several_hosts_report_counts_once():
    assert report_of(estate(), estate(), estate()).summary() == report_of(estate()).summary()


def test_changes_keep_the_shape_that_modules_return():
    assert report_of(estate()).document()["changes"] == estate()["changes"]


def test_twins_that_do_not_exist_yet_stay_apart():
    twin = node("security_group_rule", "", id=None)
    result = {"graph": [twin, twin, twin], "changes": [change(twin, "create", port=(None, n)) for n in (22, 22, 80)]}
    assert [each.change.fields["port"]["after"] for each in report_of(result, result).findings] == [22, 22, 80]


def test_namesakes_in_different_parents_stay_apart():
    members = [node("lb_member", "web", id=None, refers_to=[("lb_pool", pool)]) for pool in "ab"]
    assert len(report_of(*(task(member, change(member, "create")) for member in members)).changes) == 2


def test_tasks_on_one_resource_add_up():
    server = node("server", "web")
    (resource,) = report_of(
        task(server),
        task(server, change(server, "replace", image=("a", "b"))),
        task(server, change(server, tags=([], ["x"]))),
        task(server),
    ).resources
    assert (resource.change.action, list(resource.change.fields)) == ("replace", ["image", "tags"])


def test_references_join_tasks_by_name_or_id_but_are_never_guessed():
    references = [("network", "net"), ("keypair", "k1"), ("security_group", "twin"), ("image", "elsewhere")]
    report = report_of(
        task(node("server", "web", refers_to=references)),
        task(node("network", "net")),
        task(node("keypair", "key", id="k1")),
        task(node("security_group", "twin", id="1")),
        task(node("security_group", "twin", id="2")),
    )
    assert [parent.name for parent in report.resources[0].depends_on] == ["net", "key"]


def test_unmanaged_is_drift_only_on_request():
    result = {"unmanaged": [node("volume", "scratch")]}
    assert report_of(result).status == "clean"
    assert report_of(result, unmanaged_is_drift=True).status == "drifted"


def test_what_another_task_declares_is_not_unmanaged():
    assert report_of({"unmanaged": [node("volume", "data")]}, task(node("volume", "data"))).unmanaged == []


@pytest.mark.parametrize(
    "result",
    [
        {"changes": "many"},
        {"changes": [{"name": "web"}]},
        {"changes": [{"kind": "server", "action": "paint"}]},
        {"changes": [{"kind": "server", "action": "update", "fields": {"name": 1}}]},
        {"changes": [], "graph": [node("server", "web", depends_on=[1])]},
        {"changes": [], "undeclared": [{"kind": "server"}]},
        {"changes": [{"kind": "server", "action": "update", "summary": [1]}]},
        {"changed": False},
    ],
)
def test_a_result_of_another_shape_is_refused(result):
    with pytest.raises(MalformedPlanError):
        registered(result)


@pytest.mark.parametrize(
    "result",
    [
        {"failed": True, "msg": "503", **task(node("server", "web"))},
        {"unreachable": True},
        {"skipped": True},
        {"failed": False, "failed_when_result": False, "msg": "503"},
        {"failed": False, "failed_when_result": False, "msg": "503", **task(node("server", "web"))},
        {"results": [{"changes": []}, {"failed": True}]},
        {"results": [{"skipped": True}]},
        {"results": [], "skipped": True},
    ],
)
def test_an_audit_that_did_not_happen_is_never_clean(result):
    report = registered(result)
    assert (report.status, report.drifted, report.resources) == ("error", True, [])


def test_what_a_failed_audit_did_find_stands_beside_its_error():
    report = registered(meddled() | {"failed": True, "msg": "Cinder answered 503."})
    counts = {"changes": 3, "undeclared": 3, "unchecked": 16, "errors": 1}
    assert report.summary().items() >= counts.items()
    assert report.resources == [each for each in report.resources if each.state]  # nothing is called in sync


@pytest.mark.parametrize("entry", [node("network", "shop", id=None), node("keypair", "shop", id="shop")])
def test_namesakes_in_different_clouds_stay_apart(entry):
    paris, oslo = ({"cloud": cloud, "region": "one", "project_id": "1"} for cloud in ("paris", "oslo"))
    results = [task(entry, change(entry)) | {"target": target} for target in (paris, oslo, paris)]
    assert [each["target"] for each in report_of(*results).document()["changes"]] == [paris, oslo]
    assert report_of(results[0], results[2]).document()["changes"] == [change(entry)]


def test_a_declaration_in_one_cloud_accounts_for_nothing_in_another():
    key = node("keypair", "deploy", id="deploy")
    report = report_of(task(key) | {"target": {"cloud": "a"}}, {"unmanaged": [key], "target": {"cloud": "b"}})
    assert len(report.unmanaged) == 1


def test_one_resource_that_two_logins_see_counts_once():
    network = node("network", "shared")
    results = [task(network, change(network)) | {"target": {"cloud": cloud}} for cloud in ("admin", "member")]
    assert len(report_of(*results).changes) == 1


def test_a_registered_loop_is_read_item_by_item():
    report = registered({"results": [task(node("network", "a")), {"skipped": True}, task(node("network", "b"))]})
    assert (report.status, len(report.resources)) == ("clean", 2)
