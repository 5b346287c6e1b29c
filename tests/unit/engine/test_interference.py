"""Replacements and deletions while the cloud is slow, or another run or a person gets in between."""

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine import reconcile
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.applying import operations
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import Blocked, Failure, Timeout
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.planning.identity import succession_mark

from tests.support.toy_cloud import KINDS, ToyCloud

LABELLED = {"net": {"name": "n", "size": 1, "labels": {"tier": "web"}}}
RESIZED = {"net": {"name": "n", "size": 2, "allow_replace": True}}


@pytest.fixture
def cloud():
    return ToyCloud()


def by_hand(cloud, kind, **values):
    row = dict.fromkeys(KINDS[kind].field) | {"id": f"by-hand-{len(cloud.rows)}", "kind": kind, "status": "ACTIVE"}
    cloud.rows[row["id"]] = row = row | {"marks": {}} | values
    return row


def refuse(cloud, name):
    def fault(verb, row):
        if (verb, row["name"]) == ("create", name):
            raise Failure("Refused.")

    cloud.faults["before"] = fault


def after_planning(monkeypatch, act):
    apply_plan = reconcile.apply_plan
    monkeypatch.setattr(reconcile, "apply_plan", lambda *arguments: (act(), apply_plan(*arguments))[1])


def errors(report):
    return " ".join(str(outcome.error) for outcome in report.outcomes if outcome.error)


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        (LABELLED, RESIZED, "labels"),
        (
            {"disk": {"name": "d", "zone": "a", "note": "kept"}},
            {"disk": {"name": "d", "zone": "b", "allow_replace": True}},
            "note",
        ),
    ],
)
def test_a_deletion_that_outlasts_the_wait_loses_nothing(cloud, monkeypatch, old, new, kept):
    def too_slow(*arguments):
        raise Timeout("Still deleting.")

    cloud.reconcile([old])
    with monkeypatch.context() as patch:
        patch.setattr(operations, "gone", too_slow)
        assert "Still deleting." in errors(cloud.reconcile([new]))
    cloud.reconcile([new])
    ((kind, values),) = old.items()
    assert [row[kept] for row in cloud.all(kind)] == [values[kept]]


def test_a_replacement_leaves_a_namesake_alone(cloud):
    theirs, ours = by_hand(cloud, "net", name="n", size=7), by_hand(cloud, "net", name="n", size=1)
    cloud.reconcile([{"net": RESIZED["net"] | {"name": ours["id"]}}], owner=None)
    assert cloud.rows[theirs["id"]] == theirs
    assert sorted(row["size"] for row in cloud.all("net")) == [2, 7]


def test_a_leftover_that_has_become_the_only_copy_stays(cloud, monkeypatch):
    old = by_hand(cloud, "disk", name="d", zone="a")
    new = by_hand(cloud, "disk", name="d", zone="b", marks={"succeeds": succession_mark(old)})
    after_planning(monkeypatch, lambda: cloud.rows.pop(old["id"]))
    assert "has taken the place" in errors(cloud.reconcile([{"disk": {"name": "d"}}], owner=None))
    assert cloud.all("disk") == [new]


def test_a_rival_with_other_fixed_values_is_not_taken_for_an_override(cloud):
    def rival_creates_its_own(verb, row):
        if verb == "create":
            by_hand(cloud, "disk", name="d", zone="a")

    cloud.faults["after"] = rival_creates_its_own
    assert "with a different zone" in errors(cloud.reconcile([{"disk": {"name": "d", "zone": "b"}}], owner=None))
    assert [(row["zone"], row["marks"]) for row in cloud.all("disk")] == [("a", {})]


def test_a_finished_replacement_inherits_no_more_though_its_run_failed(cloud):
    cloud.reconcile([LABELLED])
    refuse(cloud, "other")
    assert errors(cloud.reconcile([RESIZED, {"box": {"name": "other"}}]))
    cloud.all("net")[0]["labels"] = {"tier": "edited"}
    cloud.reconcile([RESIZED])
    assert cloud.all("net")[0]["labels"] == {"tier": "edited"}


def test_destroy_forgets_an_unfinished_replacement(cloud):
    cloud.reconcile([LABELLED])
    refuse(cloud, "n")
    assert errors(cloud.reconcile([RESIZED]))
    assert cloud.board.notices
    cloud.reconcile([], destroy=True)
    assert not cloud.board.notices


def test_protect_counts_before_it_is_deployed(cloud):
    cloud.reconcile([{"disk": {"name": "d"}}])
    with pytest.raises(Blocked, match="is protected"):
        cloud.reconcile([{"disk": {"name": "d", "protect": True}}], destroy=True)


def test_a_child_that_is_protected_after_planning_keeps_its_parent(cloud, monkeypatch):
    cloud.reconcile([{"net": {"name": "n"}}, {"segment": {"name": "s", "net": "n"}}])
    after_planning(monkeypatch, lambda: cloud.all("segment")[0]["marks"].update(protect="true"))
    assert "protected" in errors(cloud.reconcile([{"net": {"name": "n", "state": "absent"}}], owner=None))
    assert len(cloud.rows) == 2


@pytest.mark.parametrize(("is_destroyed", "left"), [(False, 1), (True, 0)])
def test_a_key_that_a_stack_without_records_lists_is_destroyed_but_never_pruned(cloud, is_destroyed, left):
    by_hand(cloud, "key", name="mine")
    by_hand(cloud, "net", name="n", size=1, marks={"owner": "toy"})
    stack = [{"net": {"name": "n"}}, {"key": {"name": "mine"}}]
    cloud.reconcile(stack, prune=True)
    cloud.reconcile(stack, prune=True)
    cloud.reconcile(stack if is_destroyed else stack[:1], prune=True, destroy=is_destroyed)
    assert len(cloud.all("key")) == left


def test_a_second_heir_changes_nothing(cloud):
    cloud.reconcile([{"disk": {"name": "d"}}], owner="shop")
    for heir in ("first", "second"):
        cloud.reconcile([{"disk": {"name": "d", "marked_by": "shop"}}], owner=heir)
    assert cloud.all("disk")[0]["marks"]["heir"] == "first"


def test_records_that_come_one_by_one_share_notices(cloud):
    for count in range(1, 10):
        cloud.reconcile([{"key": {"name": f"k{number}"}} for number in range(count)])
    assert len(cloud.board.notices) == 3  # of three records each


def test_a_full_board_stops_no_run(cloud):
    cloud.reconcile([LABELLED])
    cloud.board.capacity = 0
    assert not errors(cloud.reconcile([RESIZED, {"key": {"name": "k"}}]))
    assert [row["size"] for row in cloud.all("net")] == [2]
    assert any("cannot record them" in warning for warning in cloud.warnings)
