from dataclasses import replace

from ansible_collections.plumbline.cloud.plugins.plugin_utils._report import fleet
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.console import render_console
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.model import Error

from tests.unit.report.samples import AWKWARD_NAMES, NEVER_SHRINKS, OPEN_PORT, awkward, estate, meddled, report_of


def lines(report, full=False):
    return [" ".join(line.split()) for line in render_console(report, full=full)]


def test_each_finding_takes_a_line_or_two_and_risks_come_first():
    assert lines(report_of(meddled())) == [
        f"EXPOSES security_group_rule app1-api tcp/5432 (undeclared): {OPEN_PORT}",
        "ENDANGERS server app1-web1 (changed, also undeclared): "
        "power: Found: stopped. Declared: running. tags: Found: debug. Declared: none.",
        "ENDANGERS lb_listener app1-api (blocked): Two listeners have this name.",
        "changed subnet app1: enable_dhcp: Found: false. Declared: true.",
        "undeclared volume app1-data0: size: Found: 2. Declared: 1.",
        NEVER_SHRINKS,
        "unmanaged volume app1",
    ]


def test_a_result_without_summaries_is_put_into_words():
    assert "changed lb_member app1-api2: weight: Found: 0. Declared: 1." in lines(report_of(estate()))


def test_a_long_list_ends_in_a_count_unless_all_is_asked_for():
    report = report_of(meddled(30))
    short = lines(report)
    assert len(short) == 50 + 1 + 10 + 1
    assert "100 more that differ (endangers: 40)" in short[50]
    assert len(lines(report, full=True)) == 30 * 7


def test_text_from_the_cloud_stays_on_its_line():
    report = replace(report_of(awkward()), errors=[Error(name, name, name) for name in AWKWARD_NAMES])
    printed = list(render_console(fleet.join([("odd\x1b[2J\nhost", report)], [], None), full=False))
    assert all(line.startswith("  ") and line.isprintable() and len(line) < 4000 for line in printed)
    assert any("{{ 7 * 7 }}" in line for line in printed)
