import json
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from xml.etree import ElementTree

import pytest
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report import fleet, slices
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.files import write_report
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.model import Error, Report
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.unit.report.samples import awkward, change, estate, meddled, node, only_undeclared, report_of

MISSING = node("network", "shop", id=None)
STRAY = {"unmanaged": [node("volume", "scratch")]}
AUDITS = {
    "awkward": report_of(awkward()),
    "clean": report_of({"graph": [node("network", "shop")]}),
    "down": Report("shop", errors=[Error("audit", None, "Keystone does not answer.")]),
    "drifted": report_of(estate()),
    "empty1": report_of({"graph": [MISSING], "changes": [change(MISSING, "create")]}),
    "empty2": report_of({"graph": [MISSING], "changes": [change(MISSING, "create")]}),
    "lenient": report_of(STRAY),
    "meddled": report_of(meddled()),
    "tolerant": report_of(only_undeclared(), undeclared_is_drift=False),
    "undeclared": report_of(only_undeclared()),
    "strict": report_of(STRAY, unmanaged_is_drift=True),
}


def joined(*hosts, expected=()):
    return fleet.join([(host, AUDITS[host]) for host in hosts], expected, None)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.permutations(list(AUDITS)), st.integers(1, len(AUDITS)))
def test_any_slicing_merges_into_the_report_of_one_run(hosts, count):
    artifacts = [slices.pack(joined(*hosts[offset::count])) for offset in range(count)]
    merged = fleet.join([audit for each in artifacts for audit in slices.unpack(each).items()], hosts, None)
    assert merged.document() == joined(*AUDITS).document()


@pytest.mark.parametrize(
    ("hosts", "expected", "status"),
    [
        (["clean", "lenient"], [], "clean"),
        (["clean", "strict"], [], "drifted"),
        (["clean", "tolerant"], [], "clean"),
        (["tolerant", "undeclared"], [], "drifted"),
        (["drifted", "down"], [], "error"),
        (["clean"], ["clean", "lost"], "error"),
        (["clean", "clean"], [], "error"),
        ([], [], "error"),
    ],
)
def test_a_fleet_is_clean_only_if_every_host_was_seen_once_and_is_clean(hosts, expected, status):
    assert joined(*hosts, expected=expected).status == status


def test_namesakes_in_different_clouds_stay_apart(tmp_path):
    paths = write_report(fleet.join(AUDITS.items(), ["lost"], None, [Error("merge", None, "Unreadable.")]), tmp_path)
    changes = json.loads(paths["json"].read_text())["changes"]
    assert [each["host"] for each in changes if each["name"] == "shop"] == ["empty1", "empty2"]
    root = ElementTree.parse(paths["xml"]).getroot()
    exposed = ["meddled", "tolerant", "undeclared"]
    assert [suite.get("name") for suite in root] == [*exposed, *sorted({*AUDITS, "lost"} - {*exposed}), "shop"]
    assert int(root.get("errors")) == len(root.findall(".//error")) == 3
    assert root.find("*/testcase[@classname='empty2.network']/failure") is not None


def test_a_merged_report_is_as_old_as_its_oldest_slice():
    old = replace(AUDITS["clean"], time=AUDITS["clean"].time.replace(year=2020, month=1, day=1))
    assert fleet.join([("old", old), ("new", AUDITS["clean"])], [], None).time == old.time


@pytest.mark.parametrize(("seconds", "status"), [(60, "drifted"), (7200, "error")])
def test_a_stale_slice_is_an_error_that_keeps_its_findings(seconds, status):
    audit = replace(AUDITS["meddled"], time=datetime.now(timezone.utc) - timedelta(seconds=seconds))
    report = slices.flag_if_stale(audit, 3600)
    assert (report.status, len(report.findings)) == (status, 5)


def test_a_slice_from_before_undeclared_is_read(tmp_path):
    document = joined("drifted").document()
    host = document["hosts"]["drifted"]
    del document["undeclared"], host["undeclared"], host["undeclared_is_drift"]
    (tmp_path / "drift.json").write_text(json.dumps(document))
    assert slices.read(tmp_path)["drifted"].summary() == AUDITS["drifted"].summary()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_slice_that_windows_saved_is_read(tmp_path, encoding):
    path = write_report(joined("drifted"), tmp_path)["json"]
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert slices.read(tmp_path)["drifted"].summary() == AUDITS["drifted"].summary()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda whole: json.dumps(whole)[:-9], "cut short"),
        (lambda whole: [whole], "format 1"),
        (lambda whole: whole | {"format": 2}, "format 1"),
        (lambda whole: Report.unfinished("shop").document(), "did not finish"),
        (lambda whole: whole | {"changes": []}, "does not follow from its findings"),
        (lambda whole: whole | {"hosts": {"drifted": 1}}, "damaged"),
        (lambda whole: whole | {"errors": [{"task": "merge", "host": None, "message": ""}]}, "findings of no host"),
    ],
)
def test_a_damaged_slice_is_refused_with_the_cause(tmp_path, damage, cause):
    content = damage(joined("drifted").document())
    (tmp_path / "drift.json").write_text(content if isinstance(content, str) else json.dumps(content))
    with pytest.raises(slices.UnreadableSliceError, match=cause):
        slices.read(tmp_path)


def test_a_damaged_or_oversized_artifact_is_refused(monkeypatch):
    artifact = slices.pack(joined("drifted"))
    for damaged in ("", "**********", "\u00e9", artifact[:400], artifact[8:]):
        with pytest.raises(slices.UnreadableSliceError):
            slices.unpack(damaged)
    monkeypatch.setattr(slices, "MOST_BYTES", 1000)
    with pytest.raises(slices.UnreadableSliceError, match="larger than"):
        slices.unpack(artifact)
