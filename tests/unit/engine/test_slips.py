"""No slip of a user loses data, touches what is someone else's, or keeps a rerun from converging."""

import copy

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._ansible.results import common_result
from ansible_collections.plumbline.cloud.plugins.module_utils._engine import polling
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.applying import lease
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import Failure
from hypothesis import settings

from tests.support.slips import DATA, PLAIN, UNMARKED, Row, Slips, World
from tests.support.toy_cloud import KINDS, ToyCloud

SORTS = {DATA: "disk", PLAIN: "net", UNMARKED: "key"}
VARIANTS = {
    DATA: [{"note": "", "zone": "x"}, {"note": "edited", "zone": "x"}, {"note": "", "zone": "y"}],
    PLAIN: [{"labels": {}, "size": 1}, {"labels": {"k": "v"}, "size": 1}, {"labels": {}, "size": 2}],
    UNMARKED: [{}] * 3,
}


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    backoff = polling.backoff
    monkeypatch.setattr(polling, "backoff", lambda **policy: backoff(first=0.001, longest=0.01, growth=2))
    monkeypatch.setattr(lease, "JITTER", 0.01)


class ToyWorld(World):
    def __init__(self):
        self.cloud = ToyCloud()

    def entry(self, sort, name, variant):
        return {SORTS[sort]: {"name": name, **VARIANTS[sort][variant]}}

    def run(self, entries, state="present", name="toy", **options):
        try:
            return common_result(self.cloud.reconcile(entries, destroy=state == "absent", owner=name, **options))
        except Failure as error:
            return {"failed": True, "msg": str(error)}

    def run_until_killed(self, writes, entries, **options):
        left, faults = iter(range(writes)), dict(self.cloud.faults)

        def die(*write):
            if next(left, None) is None:
                raise Failure("killed")

        self.cloud.faults |= {"before": die, "notice": die}
        self.run(entries, **options)
        self.cloud.faults |= faults
        self.cloud.board.time += lease.LIFETIME + 1

    def rows(self):
        sorts = {kind: sort for sort, kind in SORTS.items()}
        return {key: Row(sorts[row["kind"]], row["name"], copy.deepcopy(row)) for key, row in self.cloud.rows.items()}

    def add_stranger(self, sort, name):
        KINDS[SORTS[sort]].create(self.cloud.view(writable=True), {"name": name, **VARIANTS[sort][0]}, {})

    def rename(self, resource_id, name):
        self.cloud.rows[resource_id]["name"] = name


class ToySlips(Slips):
    def __init__(self):
        super().__init__(ToyWorld())


TestSlips = ToySlips.TestCase
TestSlips.settings = settings(max_examples=60, stateful_step_count=15, derandomize=True, deadline=None, database=None)
