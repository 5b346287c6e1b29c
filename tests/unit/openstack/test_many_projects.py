"""An admin sees the resources of every project, and must not pay a request for each. The cloud is the stand-in."""

import json
import re
from collections import Counter
from operator import methodcaller

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.run_cache import RunCache
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK
from ansible_collections.plumbline.cloud.plugins.plugin_utils._inventory.servers import Selection, read_servers

from tests.benchmark import shapes
from tests.benchmark.stand_in import StandIn
from tests.support.crowded_cloud import FIRST, CrowdedCloud
from tests.support.modules import Modules

PROJECTS = 20
FEW, MANY = 6, 8  # with fewer, asking each project or domain is rightly taken to be cheaper than one whole listing

INFO_MODULES = [*(name for name in OPENSTACK.queries if name.endswith("_info")), "topology_info"]
WIDENING = ("all_projects", "tree")
OF_ONE_SIZE = ("cloud_info", "share_type_info")  # their results do not grow with the cloud

# What a service tells only of one resource at a time.
CONTAINER = "object-store/v1/*"
EXPORTS = "shared-file-system/v2/shares/*/export_locations"
FORWARDINGS = "network/v2.0/floatingips/*/port_forwardings"
MEMBERS = "load-balancer/v2/lbaas/pools/*/members"
NODE_GROUPS = "container-infrastructure-management/v1/clusters/*/nodegroups"
RECORD_SETS = "dns/v2/zones/*/recordsets"
SECRET_METADATA = "key-manager/v1/secrets/*/metadata"
SHARE_ACCESS = "shared-file-system/v2/share-access-rules"
STACK, STACK_PARTS = "orchestration/v1/stacks/*/*", "orchestration/v1/stacks/*/*/resources"
MAY_HAVE_MARKS = {CONTAINER, MEMBERS, RECORD_SETS, SECRET_METADATA}
ONE_EACH = {
    "cloud_info": {*MAY_HAVE_MARKS, FORWARDINGS, SHARE_ACCESS},
    "cluster_info": MAY_HAVE_MARKS,
    "lb_member_info": {MEMBERS},
    "loadbalancer_info": {MEMBERS},
    "object_containers_info": {CONTAINER},
    "port_forwarding_info": {FORWARDINGS},
    "secret_container_info": {SECRET_METADATA},
    "secret_info": {SECRET_METADATA},
    "share_info": {EXPORTS},
    "stack_info": {STACK, STACK_PARTS},
    "topology_info": {*MAY_HAVE_MARKS, FORWARDINGS, NODE_GROUPS, SHARE_ACCESS, STACK_PARTS},
}


def growth(read, role, tmp_path_factory):
    """The requests that a larger cloud adds, by path without ids and names, and the bytes that the result gains."""
    requests, sizes = [], []
    for count in (FEW, MANY):
        with CrowdedCloud(count, role) as cloud:
            sizes.append(len(json.dumps(read(Modules(cloud.cloud, tmp_path_factory.mktemp("run"))))))
        paths = (request.partition(" /")[2].partition("?")[0] for request in cloud.requests)
        requests.append(Counter(re.sub(r"[0-9a-f-]{32,36}|(own|other)\d+", "*", path) for path in paths))
    return requests[1] - requests[0], sizes[1] - sizes[0]


@pytest.mark.parametrize("role", ["admin", "member"])
@pytest.mark.parametrize("name", INFO_MODULES)
def test_the_requests_of_an_info_module_do_not_grow(name, role, tmp_path_factory):
    fields = Modules.load(name).options
    required = {field.name: FIRST for field in fields if field.required}
    widening = {field.name: True for field in fields if field.name in WIDENING}
    for options in (required, required | widening) if widening else (required,):
        added, gained = growth(methodcaller("run", name, **options), role, tmp_path_factory)
        assert gained > 0 or name in OF_ONE_SIZE
        assert added.keys() <= ONE_EACH.get(name, set())
        assert max(added.values(), default=0) <= 2 * (MANY - FEW)  # so many resources of each kind were added


@pytest.mark.parametrize("role", ["admin", "member"])
@pytest.mark.parametrize("all_projects", [False, True])
def test_the_requests_of_an_inventory_do_not_grow(all_projects, role, tmp_path_factory):
    selection = Selection(all_projects=all_projects, expand_hostvars=True, server_filters={}, timeout=900)

    def read(modules):
        return read_servers(modules.connection, selection, RunCache(str(modules.directory)))

    added, gained = growth(read, role, tmp_path_factory)
    assert gained > 0
    assert not added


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
    with StandIn(held) as cloud:
        subnets = Modules(cloud.cloud, tmp_path).run("subnets_info")["subnets"]
    assert [one["name"] for one in subnets] == ["sub0"]  # it is on the project's own network
    assert len(cloud.requests) <= 5


def test_the_servers_of_every_project(tmp_path):
    with StandIn(spread(shapes.servers, "servers", "ports")) as cloud:
        servers = Modules(cloud.cloud, tmp_path).run("server_info", all_projects=True)["servers"]
    assert [server["interfaces"][0]["network"] for server in servers] == ["net"] * PROJECTS
    assert len(cloud.requests) <= 8


def test_an_inventory_of_every_project(tmp_path):
    selection = Selection(all_projects=True, expand_hostvars=True, server_filters={}, timeout=900)
    with StandIn(spread(shapes.servers, "servers", "ports", "volumes")) as cloud:
        hosts = read_servers({"cloud": cloud.cloud}, selection, RunCache(str(tmp_path)))
    assert [(host["interfaces"][0]["network"], len(host["volumes"])) for host in hosts] == [("net", 1)] * PROJECTS
    assert len(cloud.requests) <= 13
