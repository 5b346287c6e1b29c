"""An admin sees the resources of every project, and must not pay a request for each. The cloud is the stand-in."""

from ansible_collections.plumbline.cloud.plugins.module_utils._engine.run_cache import RunCache
from ansible_collections.plumbline.cloud.plugins.plugin_utils._inventory.servers import Selection, read_servers

from tests.benchmark import shapes
from tests.benchmark.stand_in import serving
from tests.support.modules import Modules

PROJECTS = 20


def spread(shape, *paths):
    """What the shape's cloud holds, with each row of these collections in a project of its own."""
    held = shapes.holdings(shape(2 * PROJECTS + 2))
    for path in paths:
        for number, row in enumerate(held[path]):
            row |= dict.fromkeys(("project_id", "tenant_id"), f"project{number}")
    return held


def test_subnets_on_the_networks_of_others(tmp_path):
    held = spread(shapes.subnets, "subnets")
    for number, subnet in enumerate(held["subnets"][1:]):
        subnet["network_id"] = f"{number:032x}"
    with serving(held) as cloud:
        subnets = Modules(cloud.cloud, tmp_path).run("subnets_info")["subnets"]
    assert [one["name"] for one in subnets] == ["sub0"]  # it is on the project's own network
    assert len(cloud.requests) <= 5


def test_the_servers_of_every_project(tmp_path):
    with serving(spread(shapes.servers, "servers", "ports")) as cloud:
        servers = Modules(cloud.cloud, tmp_path).run("server_info", all_projects=True)["servers"]
    assert [server["interfaces"][0]["network"] for server in servers] == ["net"] * PROJECTS
    assert len(cloud.requests) <= 8


def test_an_inventory_of_every_project(tmp_path):
    selection = Selection(all_projects=True, expand_hostvars=True, server_filters={}, timeout=900)
    with serving(spread(shapes.servers, "servers", "ports", "volumes")) as cloud:
        hosts = read_servers({"cloud": cloud.cloud}, selection, RunCache(str(tmp_path)))
    assert [(host["interfaces"][0]["network"], len(host["volumes"])) for host in hosts] == [("net", 1)] * PROJECTS
    assert len(cloud.requests) <= 13
