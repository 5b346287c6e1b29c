from xml.etree import ElementTree

import pytest
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.junit import render_junit
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.settings import stays_on

from tests.unit.report.samples import OPEN_PORT, meddled, node, only_undeclared, report_of, worded

RULE = node("security_group_rule", "db tcp/5432")
STRAY = {"undeclared": [worded(RULE, OPEN_PORT, action="delete")], "unmanaged": [RULE]}


def cases(report):
    root = ElementTree.fromstring(render_junit(report))
    return [(case.get("classname"), case.get("name"), *(each.tag for each in case)) for case in root.iter("testcase")]


def test_json_keeps_every_entry_whole_and_puts_risks_first():
    result = meddled()
    document = report_of(result, result).document()
    assert document["undeclared"] == result["undeclared"][::-1]
    assert document["changes"] == [result["changes"][index] for index in (2, 0, 1)]
    assert document["unmanaged"] == result["unmanaged"]
    assert report_of().document()["undeclared"] == []


def test_junit_puts_risks_first_and_has_a_stray_once():
    found = cases(report_of(meddled()))
    assert found[:3] == [
        ("undeclared.security_group_rule", "app1-api tcp/5432", "failure"),
        ("lb_listener", "app1-api", "failure"),
        ("undeclared.server", "app1-web1", "failure"),
    ]
    assert [case for case in found if case[0].startswith("unmanaged")] == [("unmanaged.volume", "app1", "skipped")]
    assert f'message="delete (exposes): {OPEN_PORT}"' in render_junit(report_of(meddled()))


@pytest.mark.parametrize(
    ("options", "status", "verdict"),
    [
        ({}, "drifted", "failure"),
        ({"undeclared_is_drift": False}, "clean", "skipped"),
        ({"undeclared_is_drift": False, "unmanaged_is_drift": True}, "drifted", "failure"),
    ],
)
def test_status_and_junit_agree_on_a_stray(options, status, verdict):
    report = report_of(STRAY, **options)
    assert (report.status, report.summary()["undeclared"]) == (status, 1)
    assert cases(report) == [("undeclared.security_group_rule", RULE["name"], verdict)]


def test_turning_it_off_hides_no_declared_drift():
    assert report_of(only_undeclared(), undeclared_is_drift=False).status == "clean"
    assert report_of(meddled(), undeclared_is_drift=False).status == "drifted"


def test_what_another_task_declares_is_no_stray():
    report = report_of(STRAY, {"graph": [RULE]})
    assert (report.status, report.undeclared, report.unmanaged) == ("clean", [], [])


def test_only_a_clear_no_turns_it_off():
    assert not any(map(stays_on, [False, "false", "No", " off ", 0, "0"]))
    assert all(map(stays_on, [True, None, "", "flase", "maybe", [], {}]))
