"""What the roles conclude from all controllers' health."""

import pytest
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.backup_source import nova_ha_backup_source
from ansible_collections.plumbline.cloud.plugins.plugin_utils._nova_ha.replacement import nova_ha_lost_images


def found(*gibs, faults=(), synced=True):
    disks = [{"free": int(free * 2**30)} for free in gibs] or None
    return {"faults": faults, "health": {"database": {"synced": synced}, "disks": disks}}


@pytest.mark.parametrize(
    ("first", "second", "source"),
    [
        (found(9, faults=["It lacks copies of images."]), found(2), "b"),
        (found(9, 2), found(3), "b"),
        (found(3.1), found(3.9), "a"),
        (found(), found(1), "b"),
        (found(9, synced=False), found(), "b"),
        ({"unreachable": True}, {"faults": [], "health": {"database": None}}, ""),
    ],
)
def test_a_backup_comes_from_the_soundest_controller_in_step(first, second, source):
    assert nova_ha_backup_source({"b": second, "a": first}) == source


@pytest.mark.parametrize(
    ("lacking", "lost"), [([["b.1", "a.1"], ["c.1", "b.1"]], ["b"]), ([["a.1"], []], []), ([], [])]
)
def test_an_image_is_lost_if_every_controller_lacks_it(lacking, lost):
    assert nova_ha_lost_images(lacking) == lost
