"""Four times the entries take about four times the work, which is counted in calls and not timed."""

import itertools
import json
import sys
import threading

import pytest
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.files import write_report
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.findings import Findings

from tests.benchmark.shapes import SHAPES, TOPOLOGY, entries, holdings
from tests.benchmark.stand_in import StandIn
from tests.support.modules import Modules

pytestmark = pytest.mark.exhaustive

STEP = 40


def audit(modules, resources):
    result = modules.run("topology", name=TOPOLOGY, resources=resources, audit=True, report_unmanaged=True)
    assert not result["changes"]
    findings = Findings()
    findings.add_plan(result)
    write_report(findings.report(TOPOLOGY), modules.directory)
    return result


def plan(modules, resources):
    return modules.check("topology", name=TOPOLOGY, resources=resources, only=["*.*"], return_approval=True)


def destroy(modules, resources):
    return modules.check("topology", name=TOPOLOGY, resources=resources, state="absent")


def export(modules, resources):
    return modules.run("topology_info")


def delete_rules(modules, resources):
    group, *rules = resources
    gone = [{kind: options | {"state": "absent"}} for rule in rules for kind, options in rule.items()]
    result = modules.run("topology", name=TOPOLOGY, resources=[group, *gone])
    assert len(result["changes"]) == len(rules)
    return result


def narrow_rules(modules, resources):
    """The group has no key, like one that release 0.1.0 made, so each new rule is compared with the old ones."""
    group, *rules = resources
    narrow = [{kind: options | {"remote_ip_prefix": "10.1.0.0/16"}} for rule in rules for kind, options in rule.items()]
    result = modules.check("topology", name=TOPOLOGY, resources=[group, *narrow], prune=True)
    assert [change["action"] for change in result["changes"]].count("delete") == len(rules)
    return result


def cost(step, shape, size, directory):
    """The calls from the collection's code in all threads, and the sizes of the result and of the cloud's answers."""
    parts, calls = list(SHAPES[shape](size)), itertools.count()
    directory.mkdir()
    for _path, row in parts[0].rows if step is narrow_rules else ():
        row["tags"] = [tag for tag in row["tags"] if not tag.startswith("plumbline.key=")]

    def count(frame, event, argument):
        # The stand-in's threads and the sockets' reads make more calls when the machine is busy.
        if "/plugins/" in frame.f_code.co_filename:
            next(calls)

    with StandIn(holdings(part for part in parts if part.is_shared or step is not plan)) as cloud:
        for install in (threading.setprofile, sys.setprofile):
            install(count)
        try:
            result = step(Modules(cloud.cloud, directory), entries(parts))
        finally:
            for install in (threading.setprofile, sys.setprofile):
                install(None)
    return next(calls), len(json.dumps(result)), sum(cloud.answer_sizes)


@pytest.mark.parametrize("step", [audit, plan, destroy, export])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_further_entry_costs_the_same(shape, step, tmp_path):
    check_growth(step, shape, tmp_path)


@pytest.mark.parametrize("step", [delete_rules, narrow_rules])
def test_each_further_rule_that_goes_costs_the_same(step, tmp_path):
    check_growth(step, "rules", tmp_path)


def check_growth(step, shape, tmp_path):
    cost(step, shape, 6, tmp_path / "imports")
    least, more, most = (cost(step, shape, size, tmp_path / str(size)) for size in (6, 6 + STEP, 6 + 4 * STEP))
    for base, small, large in zip(least, more, most, strict=True):
        assert large - base <= 4.4 * (small - base)
