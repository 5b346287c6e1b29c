"""An audit notices wiped marks, whether or not the board has room for a digest of each entry."""

import pytest

from tests.support.toy_cloud import ToyCloud

pytestmark = pytest.mark.parametrize("size", [5, 32, 33, 60])  # the toy's board holds 32 digests


def nets(size, *others):
    return [{"net": {"name": name}} for name in (*(f"n{number}" for number in range(size)), *others)]


def lost(cloud, entries):
    return [one.name for one in cloud.reconcile(entries, check_mode=True).plan.undeclared if "owner" in one.fields]


def deployed(entries, *existing):
    cloud = ToyCloud()
    cloud.reconcile(nets(0, *existing), owner=None)
    cloud.reconcile(entries)
    return cloud


def test_each_loss_is_noticed_and_no_other(size):
    entries = nets(size, "old")
    cloud = deployed(entries, "old")
    assert lost(cloud, entries) == []
    for row in (row for row in cloud.all("net") if row["name"] != "old"):
        marks, row["marks"] = row["marks"], {}
        assert lost(cloud, entries) == [row["name"]]
        row["marks"] = marks


def test_a_loss_outlasts_deploys_until_the_resource_is_adopted(size):
    cloud, grown = deployed(nets(size)), nets(size + 1)
    next(row for row in cloud.all("net") if row["name"] == "n0")["marks"] = {}
    for _run in range(2):
        cloud.reconcile(grown)
        assert lost(cloud, grown) == ["n0"]
    cloud.reconcile([{"net": {"name": "n0", "adopt": True}}, *grown[1:]])
    assert lost(cloud, grown) == []


def test_an_existing_resource_that_is_listed_later_has_lost_nothing(size):
    cloud, grown = deployed(nets(size), "old"), nets(size + 1, "old")
    assert lost(cloud, grown) == []
    cloud.reconcile(grown)
    assert lost(cloud, grown) == lost(cloud, grown[1:]) == []


def test_a_rerun_writes_nothing_and_destroy_leaves_no_roster(size):
    cloud = deployed(nets(size))
    assert cloud.reconcile(nets(size)).plan.roster is None
    cloud.reconcile(nets(size), destroy=True)
    assert not cloud.board.notices


def test_a_loss_is_noticed_where_the_board_has_no_room_for_a_roster(size):
    cloud, entries = ToyCloud(), nets(size)
    cloud.board.notices.update(f"other.{number}" for number in range(30))
    cloud.reconcile(entries)
    assert (len(cloud.board.notices), lost(cloud, entries)) == (30, [])
    next(row for row in cloud.all("net") if row["name"] == "n0")["marks"] = {}
    assert lost(cloud, entries) == ["n0"]


def test_a_topology_that_was_never_deployed_has_lost_nothing_on_a_crowded_board(size):
    cloud = ToyCloud()
    cloud.reconcile(nets(size), owner=None)
    cloud.board.notices.update(f"other.{number}" for number in range(30))
    assert lost(cloud, nets(size)) == []
