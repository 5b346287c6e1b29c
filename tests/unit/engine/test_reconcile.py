import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._ansible.results import common_result
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import Failure, Uncertain

from tests.support.toy_cloud import ToyCloud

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
