"""An audit expects a server that names no network on the only one of its time. The cloud is the stand-in."""

import pytest

from tests.benchmark import shapes
from tests.benchmark.stand_in import StandIn
from tests.support.modules import Modules


@pytest.mark.parametrize(("other_is_from", "is_watched"), [("2025", False), ("2027", True)])
def test_only_older_networks_leave_a_doubt(other_is_from, is_watched, tmp_path):
    parts = list(shapes.unplaced(4))
    held = shapes.holdings(parts)
    held["networks"][-1]["created_at"] = f"{other_is_from}-01-01T00:00:00Z"
    with StandIn(held) as cloud:
        modules = Modules(cloud.cloud, tmp_path)
        result = modules.run("topology", name=shapes.TOPOLOGY, resources=shapes.entries(parts), audit=True)
    assert not result["undeclared"]
    assert [one["name"] for one in result["unchecked"] if one["field"] == "network"] == (
        [] if is_watched else ["s0", "s1"]
    )
