import itertools
from contextlib import suppress
from dataclasses import FrozenInstanceError

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._ansible.results import common_result
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import Failure, Uncertain
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.kind import Order

from tests.support.toy_cloud import KINDS, ToyCloud

STACK = [
    {"box": {"name": "x", "nets": ["a"]}},
    {"box": {"name": "y", "nets": ["b"]}},
    {"segment": {"name": "s", "net": "a"}},
    {"net": {"name": "a"}},
    {"net": {"name": "b"}},
]


@pytest.fixture
def cloud():
    return ToyCloud()


def names(changes):
    return sorted(change["name"] for change in changes)


def test_a_failure_stops_only_its_dependants(cloud):
    def refuse(verb, row):
        if row["name"] == "a":
            raise Failure("No.")

    cloud.faults["before"] = refuse
    result = common_result(cloud.reconcile(STACK, concurrency=3))
    assert [names(result[key]) for key in ("changes", "failures", "skipped_changes")] == [["b", "y"], ["a"], ["s", "x"]]
    assert "Could not create net 'a' (entry 4): No." in result["msg"]


def test_a_lost_answer_leaves_no_twin(cloud):
    def lose(verb, row):
        raise Uncertain("The answer was lost.")

    cloud.faults["after"] = lose
    assert common_result(cloud.reconcile(STACK))["failures"] == []
    assert len(cloud.rows) == len(cloud.writes) == len(STACK)


def test_one_refusal_prevents_every_write(cloud):
    cloud.reconcile([{"net": {"name": "a"}}])
    with pytest.raises(Failure, match=r"size is 1 but should be 2.*allow_replace: true"):
        cloud.reconcile([{"net": {"name": "new"}}, {"net": {"name": "a", "size": 2}}])
    assert cloud.writes == [("create", "net", "a")]


def test_a_default_applies_only_on_creation(cloud):
    cloud.reconcile([{"net": {"name": "a", "size": 2}}])
    assert common_result(cloud.reconcile([{"net": {"name": "a"}}]))["changes"] == []


def test_a_replacement_by_a_lone_task_keeps_the_marks(cloud):
    cloud.reconcile([{"net": {"name": "a"}}])
    cloud.reconcile([{"net": {"name": "a", "size": 2}}], allow_replace=True, owner=None)
    assert [(row["size"], row["marks"]["owner"]) for row in cloud.all("net")] == [(2, "toy")]


def test_a_replacement_keeps_its_name_and_what_the_declaration_leaves_out(cloud):
    cloud.reconcile([{"net": {"name": "a", "labels": {"k": "v"}}}])
    cloud.reconcile([{"net": {"name": "id-1", "size": 2}}], allow_replace=True)
    assert [(row["name"], row["size"], row["labels"]) for row in cloud.all("net")] == [("a", 2, {"k": "v"})]


def test_a_large_plan_lists_each_kind_once(cloud):
    entries = [{"net": {"name": f"n{i}"}} for i in range(50)]
    entries += [{"box": {"name": f"b{i}", "nets": [f"n{i}"]}} for i in range(50)]
    cloud.reconcile(entries, check_mode=True, concurrency=8)
    assert sorted(cloud.log) == [("list", "box"), ("list", "net")]


def test_what_is_still_referred_to_is_not_pruned(cloud):
    cloud.reconcile(STACK)
    with pytest.raises(Failure, match=r"box 'y'.*net 'b', which this run would delete"):
        cloud.reconcile(STACK[:-1], prune=True)


def test_a_kind_cannot_write_while_planning(cloud):
    with pytest.raises(RuntimeError, match="while planning"):
        cloud.view().about_to_write()


def dying_at(last):
    """Lets so many writes and notices through, as a run that is then killed."""
    left = iter(range(last))

    def die(*write):
        if next(left, None) is None:
            raise Failure("killed")

    return {"before": die, "notice": die}


@pytest.mark.parametrize("owner", ["toy", None])
def test_a_replacement_that_is_killed_at_any_write_still_inherits(owner):
    replacement = {"entries": [{"net": {"name": "a", "size": 2}}], "allow_replace": True, "owner": owner}
    for last in itertools.count():
        cloud = ToyCloud()
        cloud.reconcile(
            [{"net": {"name": "a", "labels": {"k": "v"}}}, {"segment": {"name": "s", "net": "a", "note": "n"}}]
        )
        calm = dict(cloud.faults)
        cloud.faults |= dying_at(last)
        with suppress(Failure):
            cloud.reconcile(**replacement)
        passing = [notice for notice in cloud.board.notices if not notice.startswith("roster.")]
        was_whole = not passing and cloud.all("net")[:1] and cloud.all("net")[0]["size"] == 2
        cloud.faults |= calm
        cloud.board.time += 3600
        assert common_result(cloud.reconcile(**replacement))["failures"] == []
        (net,), (segment,) = cloud.all("net"), cloud.all("segment")
        assert (net["size"], net["labels"], net["marks"]["owner"]) == (2, {"k": "v"}, "toy")
        assert (segment["net"], segment["note"], segment["marks"]["owner"]) == (net["id"], "n", "toy")
        assert not [notice for notice in cloud.board.notices if notice.startswith("kept.")]
        if was_whole:
            break
    assert last > 3


def test_a_plan_is_frozen(cloud):
    (change,) = cloud.reconcile([{"net": {"name": "a"}}], check_mode=True).plan.changes
    with pytest.raises(FrozenInstanceError):
        change.action = None
    for mapping in (change.fields, change.key, change.inputs.values):
        with pytest.raises(TypeError):
            mapping["size"] = 2


def test_many_that_wait_for_many_make_a_graph_of_linear_size(cloud, monkeypatch):
    monkeypatch.setattr(type(KINDS["box"]), "order", lambda self, values: Order(follows=("net",), outlasts=("disk",)))
    entries = [{kind: {"name": f"n{number}"}} for kind in ("net", "box", "disk") for number in range(100)]
    for options in ({}, {"destroy": True}):
        steps = cloud.reconcile(entries, **options).plan.steps
        assert len(entries) < sum(len(step.needs) + len(step.after) for step in steps) < 5 * len(entries)
