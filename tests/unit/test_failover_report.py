from dataclasses import replace

import pytest

from tests.failover.report import Outage, Restart
from tests.failover.traffic import longest_gap

GOOD = Outage("crash", "writer", 4.0, 330, 35, 100, 0, 41.0)


@pytest.mark.parametrize(
    ("successes", "gap"),
    [([9, 1, 2, 7], 5), ([], 10), ([1, 2], 8), ([1, 2, 40], 8), ([8, 9], 8)],
)
def test_the_gap_includes_outages_at_either_end(successes, gap):
    assert longest_gap(0, 10, successes) == gap


def test_results_within_the_targets_miss_nothing():
    assert [*GOOD.misses(), *Restart(500, 0, 0.3).misses()] == []


@pytest.mark.parametrize(
    ("result", "miss"),
    [
        (replace(GOOD, gap=5.1), "the virtual IP did not answer"),
        (replace(GOOD, guests_failed=1), "requests to running guests failed"),
        (replace(GOOD, boot="it is in ERROR"), "no new guest answered"),
        (Restart(500, 1, 0.3), "1 requests failed"),
    ],
)
def test_each_target_can_be_missed(result, miss):
    (found,) = result.misses()
    assert miss in found
