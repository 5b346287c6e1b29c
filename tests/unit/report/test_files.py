import json
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path
from xml.etree import ElementTree

import pytest
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.comparison import compare
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.files import write_report
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.model import Error

from tests.unit.report.samples import AWKWARD_NAMES, awkward, change, estate, node, report_of


def full_report():
    time = datetime(2026, 1, 2, 3, 4, 5, tzinfo=timezone.utc)
    return replace(report_of(estate()), time=time, errors=[Error("Volumes", "localhost", "Cinder answered 503.")])


def test_format_1_keeps_every_key_and_value(tmp_path):
    stored = json.loads(Path(__file__).with_name("drift-format-1.json").read_text())
    written = json.loads(write_report(full_report(), tmp_path)["json"].read_text())
    assert {key: written[key] for key in stored} == stored


def test_junit_has_a_case_for_everything(tmp_path):
    suite = ElementTree.parse(write_report(full_report(), tmp_path)["xml"]).find("testsuite")
    found = {
        "tests": len(suite),
        "failures": len(suite.findall("*/failure")),
        "errors": len(suite.findall("*/error")),
        "skipped": len(suite.findall("*/skipped")),
    }
    assert found == {key: int(suite.get(key)) for key in found}
    assert found == {"tests": 64, "failures": 6, "errors": 1, "skipped": 2}
    failure = suite.find("testcase[@classname='volume'][@name='app1-data1']/failure")
    assert failure.get("message") == "replace: size: Found: 2. Declared: 1."
    assert failure.text.endswith("size:\n  found: 2\n  declared: 1")


def test_junit_tells_twins_apart(tmp_path):
    report = report_of({"graph": [node("server", "web", id="1"), node("server", "web", id="2")]})
    cases = ElementTree.parse(write_report(report, tmp_path)["xml"]).iter("testcase")
    assert [case.get("name") for case in cases] == ["web", "web (2)"]


def test_awkward_names_are_exact_in_json_and_text_in_xml(tmp_path):
    errors = [Error(name, name, name) for name in AWKWARD_NAMES]
    paths = write_report(replace(report_of(awkward()), name="".join(AWKWARD_NAMES), errors=errors), tmp_path)
    assert json.loads(paths["json"].read_text())["changes"] == awkward()["changes"]
    names = {case.get("name") for case in ElementTree.parse(paths["xml"]).iter("testcase")}
    assert names >= {*AWKWARD_NAMES[:5], "lone \\ud800 surrogate", "two\\nlines"}


def test_json_stays_strict_when_a_value_is_not_a_number(tmp_path):
    result = {"changes": [change(node("flavor", "odd"), factor=(float("nan"), 1))]}
    text = write_report(report_of(result), tmp_path)["json"].read_text()
    assert json.loads(text, parse_constant=pytest.fail)["changes"][0]["fields"]["factor"]["before"] == "NaN"


def test_a_failed_write_leaves_no_earlier_report_and_no_draft(tmp_path):
    paths = write_report(report_of(), tmp_path)
    paths["xml"].unlink()
    paths["xml"].mkdir()
    with pytest.raises(IsADirectoryError):
        write_report(full_report(), tmp_path)
    assert list(tmp_path.iterdir()) == [paths["xml"]]


@pytest.mark.parametrize(
    ("before", "after", "old", "new"),
    [
        (["a", "b"], ["b", "c"], ["went a", "kept b"], ["kept b", "came c"]),
        (["a", "a"], ["a"], ["kept a", "went a"], ["kept a"]),
        (["a", "b"], ["b", "a"], ["went a", "went b"], ["came b", "came a"]),
        ({"k": "1", "x": 0}, {"x": 0, "k": 1}, ['went k: "1"', "kept x: 0"], ["came k: 1", "kept x: 0"]),
        ("a\nb", "a\nc", ["kept a", "went b"], ["kept a", "came c"]),
        ("a ", "", ['went "a "'], ['came ""']),
        ("true", True, ['went "true"'], ["came true"]),
        (None, [], ["note not set"], ["note empty"]),
        (list(range(50)), list(range(51)), ["note 50 unchanged"], ["came 50", "note 50 unchanged"]),
    ],
)
def test_comparison_marks_what_came_and_went(before, after, old, new):
    sides = compare({"before": before, "after": after})
    assert [[f"{line.role} {line.text}" for line in side] for side in sides] == [old, new]
