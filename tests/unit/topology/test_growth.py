"""Four times the entries take about four times the work, which is counted in calls and not timed."""

import itertools
import json
import sys
import threading

import pytest
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.files import write_report
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.findings import Findings

from tests.benchmark.shapes import SHAPES, TOPOLOGY, entries, holdings
from tests.benchmark.stand_in import serving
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


def cost(step, shape, size, directory):
    """The calls from the collection's code in all threads, and the size of the result."""
    parts, calls = list(SHAPES[shape](size)), itertools.count()
    directory.mkdir()

    def count(frame, event, argument):
        # The stand-in's threads and the sockets' reads make more calls when the machine is busy.
        if "/plugins/" in frame.f_code.co_filename:
            next(calls)

    with serving(holdings(part for part in parts if part.is_shared or step is not plan)) as cloud:
        for install in (threading.setprofile, sys.setprofile):
            install(count)
        try:
            result = step(Modules(cloud.cloud, directory), entries(parts))
        finally:
            for install in (threading.setprofile, sys.setprofile):
                install(None)
    return next(calls), len(json.dumps(result))


@pytest.mark.parametrize("step", [audit, plan, destroy, export])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_further_entry_costs_the_same(shape, step, tmp_path):
    cost(step, shape, 6, tmp_path / "imports")
    least, more, most = (cost(step, shape, size, tmp_path / str(size)) for size in (6, 6 + STEP, 6 + 4 * STEP))
    for base, small, large in zip(least, more, most, strict=True):
        assert large - base <= 4.4 * (small - base)
