"""What pools and clusters do only on OpenStack: topologies, addresses, volumes and load balancers."""

import pytest

from tests.support.modules import summary
from tests.support.scenario import network
from tests.support.servers import TINY, changes

pytestmark = pytest.mark.exhaustive

BARE = TINY | {"nics": []}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"replicas": 1, "min_replicas": 1, "max_replicas": 2}, "not both"),
        ({"min_replicas": 3, "max_replicas": 2}, "above"),
        ({"replicas": 1001}, "1000"),
        ({"replicas": 1, "max_surge": 0}, "both 0"),
        ({"replicas": 1, "cluster": None}, "cluster"),
        ({"replicas": 1, "template": None}, "requires: template"),
        ({"replicas": 2, "availability_zones": ["nova", "mars"]}, "no zone 'mars'"),
        ({"replicas": 2, "template": BARE | {"flavour": "x"}}, "Did you mean 'flavor'"),
        ({"replicas": 2, "template": BARE | {"image": "nope"}}, "no image 'nope'"),
        ({"replicas": 2, "template": TINY | {"nics": [{"port-name": "one"}]}}, "only one machine"),
    ],
)
def test_a_bad_pool_is_refused(shared_modules, options, words):
    pool = {"name": "workers", "cluster": "prod", "template": BARE}
    assert words in shared_modules.refuses("machine_pool", **pool | options)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"running_count": 2}, "above size"),
        ({"name": "C I"}, "lower-case"),
        ({"template": []}, "list of topology entries"),
        ({"template": [{"server_group": {"name": "apart", "policy": "anti-affinity"}}]}, "outlive"),
        ({"template": [{"server": {"name": "one", **TINY, "network": "nope"}}]}, "no network 'nope'"),
    ],
)
def test_a_bad_cluster_pool_is_refused(shared_modules, options, words):
    pool = {"name": "ci", "size": 1, "template": [{"network": {"name": "nodes"}}]}
    assert words in shared_modules.refuses("cluster_pool", **pool | options)


def test_a_topology_with_a_pool_is_a_cluster_that_goes_as_far_as_it_can(modules, project):
    template = TINY | {"network": "nodes", "auto_ip": True, "boot_from_volume": True, "volume_size": 1}
    pool = {"name": "workers", "replicas": 2, "template": template, "labels": {"kubernetes.io/role": "worker"}}
    rest = [
        *network("nodes", "10.0.0.0/24"),
        {"router": {"name": "edge", "network": "public", "interfaces": ["nodes"]}},
        {"loadbalancer": {"name": "api", "vip_subnet": "nodes"}},
        {"volume": {"name": "etcd", "size": 1}},
        {"server_volume": {"server": "prod-workers-0", "volume": "etcd"}},
    ]
    built = changes(modules, "topology", name="prod", resources=[{"machine_pool": pool}, *rest], prune=True)
    machines = built["resources"]["machine_pool"]["workers"]["machines"]
    assert [machine["metadata"] for machine in machines] == [{"kubernetes.io:role": "worker"}] * 2

    # Labels change in place, a machine takes its address and disk along, and a prune spares a pool of its own.
    modules.run("machine_pool", name="extra", cluster="prod", replicas=1, template=BARE)
    smaller = [{"machine_pool": pool | {"replicas": 1, "labels": {"tier": "b"}}}, *rest]
    result = changes(modules, "topology", name="prod", resources=smaller, prune=True)
    assert [(name, action) for kind, name, action, fields in summary(result) if kind == "server"] == [
        ("prod-workers-0", "update"),
        ("prod-workers-1", "delete"),
    ]
    assert len(list(project.sdk.network.ips())) == 1

    modules.run("volume", name="prod-data", size=1)
    modules.run("port", name="squatter", network="nodes")
    foreseen = {kind for kind, *others in summary(modules.check("cluster", name="prod", state="absent"))}
    assert foreseen >= {"server", "volume", "floating_ip", "loadbalancer", "router", "subnet", "network"}
    stuck = modules.attempt("cluster", name="prod", state="absent")
    assert "squatter" in stuck["msg"]
    assert {change["kind"] for change in (*stuck["failures"], *stuck["skipped_changes"])} == {"network", "subnet"}
    modules.run("port", name="squatter", state="absent")
    modules.run("cluster", name="prod", state="absent")
    assert [kind for entry in modules.run("topology_info")["resources"] for kind in entry] == ["volume"]
    assert [volume.name for volume in project.sdk.block_storage.volumes()] == ["prod-data"]


def test_each_cluster_of_a_pool_gets_resources_of_its_own_and_the_ledger_stays_out_of_sight(modules):
    template = {"topology_resources": network("nodes", "10.0.0.0/24")}
    clusters = modules.run("cluster_pool", name="ci", size=2, template=template)["cluster_pool"]["clusters"]
    exported = [(kind, one) for entry in modules.run("topology_info")["resources"] for kind, one in entry.items()]
    names = sorted(f"{cluster['name']}-nodes" for cluster in clusters)
    assert sorted((kind, one["name"]) for kind, one in exported) == [
        (k, n) for k in ("network", "subnet") for n in names
    ]
    modules.run("cluster", name=clusters[0]["name"], state="absent")
    assert modules.run("cluster_pool_info", name="ci")["cluster_pools"][0]["clusters"][0]["name"] == clusters[1]["name"]


def test_any_name_makes_a_mark_that_nova_accepts(modules):
    changes(modules, "machine_pool", name="größere Maschinen (eu)", cluster="c" * 43, replicas=1, template=BARE)


def test_an_unchanged_pool_takes_few_requests(modules, proxy):
    modules.run_all(*network("nodes", "10.0.0.0/24"))
    pool = {"name": "workers", "cluster": "prod", "replicas": 2, "availability_zones": ["nova", "zone-b"]}
    pool["template"] = TINY | {"network": "nodes", "security_groups": ["default"]}
    modules.run("machine_pool", **pool)
    assert not modules.through(proxy).run("machine_pool", **pool)["changed"]
    assert len(proxy.requests) <= 10, [request.path for request in proxy.requests]


ON_VOLUME = BARE | {"boot_from_volume": True, "volume_size": 1}


def volume_ids(project):
    return {volume.id for volume in project.sdk.block_storage.volumes() if volume.status != "deleting"}


@pytest.mark.guard
def test_a_failed_machine_that_has_run_keeps_its_boot_volume_until_replacing_is_allowed(openstack_site, project):
    site = openstack_site
    pool = site.pool(replicas=1, template=ON_VOLUME)
    spares = {"name": "ci", "size": 1, "running_count": 1, "template": site.blueprint(ON_VOLUME)}
    site.run("machine_pool", **pool)
    site.run("cluster_pool", **spares)
    volumes = volume_ids(project)
    for machine in site.machines():
        site.fail(machine)
    for module, task in (("machine_pool", pool), ("cluster_pool", spares)):
        message = site.is_blocked(module, **task)
        assert "allow_replace: true" in message
        assert any(volume in message for volume in volumes)
        site.run(module, **task, allow_replace=True)
    assert site.states() == ["running"] * 2


@pytest.mark.guard
def test_terminate_volume_false_keeps_a_boot_volume_through_every_removal(modules, project):
    def stack(replicas):
        pool = {"name": "workers", "replicas": replicas, "template": ON_VOLUME | {"terminate_volume": False}}
        return {"name": "prod", "resources": [{"machine_pool": pool}], "prune": True}

    modules.run("topology", **stack(2))
    volumes = volume_ids(project)
    modules.run("topology", **stack(1))
    assert not modules.run("topology", **stack(1))["changed"]
    modules.run("cluster", name="prod", state="absent")
    assert "terminate_volume: false" in modules.warnings[-1]
    modules.run("topology", **stack(1), state="absent")
    assert (len(volumes), volume_ids(project), list(project.sdk.compute.servers())) == (2, volumes, [])


@pytest.mark.guard
def test_a_destroy_is_bound_by_a_pools_protection(modules):
    pool = {"name": "workers", "replicas": 1, "template": BARE, "protect": True}
    modules.run("topology", name="prod", resources=[{"machine_pool": pool}])
    assert "is protected" in modules.keeps("topology", name="prod", resources=[{"machine_pool": pool}])
    assert "is protected" in modules.is_blocked(
        "topology", name="prod", resources=[{"network": {"name": "a"}}], prune=True
    )


@pytest.mark.parametrize("cluster", [{}, {"cluster": "old"}], ids=["default cluster", "named cluster"])
def test_a_pool_moves_to_another_topology_with_its_machines(openstack_site, modules, cluster):
    def stack(name, **options):
        pool = {"name": "workers", "template": BARE | {"userdata": "hello"}} | cluster | options
        return {"name": name, "resources": [{"machine_pool": pool}], "prune": True, "allow_replace": True}

    modules.run("topology", **stack("old", replicas=1))
    grown = modules.run("topology", **stack("new", replicas=2, marked_by="old"))
    assert [change["action"] for change in grown["changes"]] == ["create"]
    machines = openstack_site.machines()
    assert "'new' lists it" in modules.keeps("cluster", name="old")

    handover = modules.run("topology", name="old", resources=[{"network": {"name": "rest"}}], prune=True)
    assert [change[2:] for change in summary(handover) if change[0] == "server"] == [("update", ["owner"])] * 2
    for listing in ({"marked_by": "old"}, {}):
        assert modules.run("topology", **stack("new", replicas=2, **listing))["changes"] == []
    modules.run("topology", name="old", state="absent")
    assert openstack_site.machines() == machines


@pytest.mark.guard
def test_a_cluster_takes_along_what_its_topology_made_and_could_not_mark(modules, project):
    def group(name):
        return {"server_group": {"name": name, "policy": "anti-affinity"}}

    modules.run_all(group("found"))
    modules.run("topology", name="prod", resources=[group("made"), group("found"), {"network": {"name": "nodes"}}])
    changes(modules, "cluster", name="prod", state="absent")
    assert [one.name for one in project.sdk.compute.server_groups()] == ["found"]
    (board,) = project.sdk.network.security_groups(project_id=project.id)
    assert board.tags == []
