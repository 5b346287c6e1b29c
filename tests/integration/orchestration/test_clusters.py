"""Magnum. Its driver is a stand-in, which the label `lab_most_nodes` makes fail."""

import json

import pytest

from tests.lab.services.magnum import call_magnum
from tests.lab.steps import wait_for
from tests.support import database, faults
from tests.support.magnum import GIVEN, IMAGE, TEMPLATE
from tests.support.servers import TINY
from tests.support.stacks import resource

pytestmark = pytest.mark.usefixtures("magnum", "heat")


@pytest.fixture(scope="module")
def magnum_modules(shared_modules):
    shared_modules.run_all(*GIVEN)
    return shared_modules


def test_a_failed_resize_is_tried_again_and_only_a_failed_creation_is_replaced(magnum_modules):
    task = {"name": "tight", "cluster_template_id": "small", "labels": {"lab_most_nodes": 2}}
    message = magnum_modules.attempt("coe_cluster", node_count=3, **task)["msg"]
    assert "CREATE_FAILED: A node group failed; default-worker: No valid host" in message
    assert "allow_replace: true" in magnum_modules.refuses("coe_cluster", node_count=2, **task)
    made = magnum_modules.run("coe_cluster", node_count=2, allow_replace=True, **task)

    for _attempt in range(2):
        message = magnum_modules.attempt("coe_cluster", node_count=3, allow_replace=True, **task)["msg"]
        assert "UPDATE_FAILED" in message
        assert "allow_replace" not in message
    healed = magnum_modules.run("coe_cluster", node_count=1, allow_replace=True, **task)
    assert (healed["id"], healed["cluster"]["status"]) == (made["id"], "UPDATE_COMPLETE")


def test_a_protected_cluster_is_neither_deleted_nor_replaced_nor_pruned(magnum_modules):
    cluster = {"name": "kept", "cluster_template_id": "small", "labels": {"admin_passwd": "sesame"}, "protect": True}
    magnum_modules.run("topology", name="kept", resources=[{"coe_cluster": cluster}])
    assert not magnum_modules.run("coe_cluster", **cluster)["changed"]
    assert "is protected" in magnum_modules.keeps("coe_cluster", name="kept")
    assert "is protected" in magnum_modules.refuses("coe_cluster", name="kept", master_count=3, allow_replace=True)
    assert "is protected" in magnum_modules.refuses("topology", name="kept", resources=[], state="absent")
    left_out = magnum_modules.run("topology_info")["left_out"]
    assert {f"the {what} of coe_cluster 'kept'." for what in ("labels", "protection")} <= set(left_out)

    assert magnum_modules.run("coe_cluster", name="kept", protect=False)["changed"]
    assert magnum_modules.run("coe_cluster", name="kept", state="absent")["changed"]


def test_a_stack_does_not_take_a_protected_cluster_along(magnum_modules, save):
    def template(name=None):
        parts = {"kube": resource("OS::Magnum::Cluster", name=name, cluster_template="small")} if name else {}
        return save(f"{name}.yaml", resources=parts)

    magnum_modules.run("stack", name="outer", template=template("built"))
    magnum_modules.run("coe_cluster", name="built", protect=True)
    for change in ({"state": "absent"}, {"template": template()}, {"template": template("renamed")}):
        message = magnum_modules.is_blocked("stack", name="outer", allow_replace=True, allow_data_loss=True, **change)
        assert "coe_cluster 'kube'" in message
        assert "is protected" in message
    magnum_modules.run("coe_cluster", name="built", protect=False)
    magnum_modules.run("stack", name="outer", state="absent")
    assert magnum_modules.run("coe_cluster_info", name="built")["clusters"] == []


def test_a_cluster_does_not_take_along_what_is_protected_of_its_stack(magnum_modules, save):
    template = save("nodes.yaml", resources={"private": resource("OS::Neutron::Net", name="private")})
    stack = magnum_modules.run("stack", name="nodes", template=template, protect=True)
    magnum_modules.run("coe_cluster", name="held", cluster_template_id="small", labels={"lab_stack_id": stack["id"]})
    magnum_modules.run("network", name="private", protect=True)
    message = magnum_modules.keeps("coe_cluster", name="held")
    assert [f"take along {what}" in message for what in ("stack 'nodes'", "network 'private'")] == [True, True]
    magnum_modules.run_all(
        {"stack": {"name": "nodes", "protect": False}}, {"network": {"name": "private", "protect": False}}
    )
    assert magnum_modules.run("coe_cluster", name="held", state="absent")["changed"]


def test_a_smaller_cluster_does_not_lose_a_protected_worker_of_its_stack(magnum_modules, save):
    """Networks stand in for the nodes, as they are quicker to build."""
    parts = {name: resource("OS::Neutron::Net", name=name) for name in ("kube_masters", "kube_minions")}
    stack = magnum_modules.run("stack", name="groups", template=save("groups.yaml", resources=parts))
    cluster = {"name": "shrinking", "cluster_template_id": "small", "labels": {"lab_stack_id": stack["id"]}}
    magnum_modules.run("coe_cluster", node_count=2, **cluster)
    magnum_modules.run_all(*({"network": {"name": name, "protect": True}} for name in parts))
    assert "network 'kube_minions'" in magnum_modules.is_blocked("coe_cluster", node_count=1, **cluster)
    magnum_modules.run("network", name="kube_minions", protect=False)
    assert magnum_modules.run("coe_cluster", node_count=1, **cluster)["changed"]


@pytest.mark.parametrize(
    ("stack_id", "ending"),
    [
        pytest.param("kube-x7k2p", "-default-worker-f9c4d", id="whole"),
        pytest.param("payments-production-europe-wes-q3zk7w2mxv5a", "-default-workerf9c4d", id="cut"),
    ],
)
def test_the_protected_nodes_of_cluster_api_are_known_by_their_names(magnum_modules, stack_id, ending):
    cluster = {"name": stack_id, "cluster_template_id": "small", "labels": {"lab_stack_id": stack_id}}
    magnum_modules.run("coe_cluster", node_count=2, **cluster)
    worker = {"name": stack_id + ending}
    magnum_modules.run("server", protect=True, nics=[], **worker, **TINY)
    for change in ({"node_count": 1}, {"state": "absent"}, {"master_count": 3, "allow_replace": True}):
        message = magnum_modules.is_blocked("coe_cluster", **cluster, **change)
        assert f"server '{worker['name']}'" in message
        assert "is protected" in message
    assert magnum_modules.check("coe_cluster", node_count=3, **cluster)["blockers"] == []
    magnum_modules.run("server", protect=False, **worker)
    assert magnum_modules.run("coe_cluster", node_count=1, **cluster)["changed"]
    magnum_modules.run("server", state="absent", **worker)


def test_a_replacement_names_the_further_node_groups_as_losses(magnum_modules, shared_project):
    made = magnum_modules.run("coe_cluster", name="grouped", cluster_template_id="small")
    # Magnum adds groups only to a cluster with an address, and the lab's driver gives none.
    database.execute("magnum", "UPDATE cluster SET api_address = '192.0.2.1' WHERE uuid = %s", made["id"])
    sdk, groups = shared_project.sdk, f"/clusters/{made['id']}/nodegroups"
    group = call_magnum(sdk, "POST", groups, {"name": "gpu", "node_count": 1})
    wait_for("the node group", lambda: len(call_magnum(sdk, "GET", groups)["nodegroups"]) == 3)
    (change,) = magnum_modules.run("coe_cluster", name="grouped", master_count=3, allow_replace=True)["changes"]
    assert [(one["kind"], one["name"], one["id"]) for one in change["losses"]] == [
        ("coe_node_group", "gpu", group["uuid"])
    ]


def test_a_cluster_that_is_losing_its_node_groups_fails_no_read(magnum_modules, proxy):
    words = "Invalid input for field/attribute master_count. Value: '0'. Value should be greater or equal to 1"
    rule = proxy.add(faults.answer(400, {"errors": [{"detail": words}]}), path="/clusters/detail", times=2)
    assert magnum_modules.through(proxy).run("coe_cluster_info", name="none")["clusters"] == []
    assert rule.fired == 2


@pytest.mark.exhaustive
def test_after_a_lost_answer_a_resize_is_awaited_and_a_deletion_is_not_repeated(magnum_modules, shared_project, proxy):
    made = magnum_modules.run("coe_cluster", name="unheard", cluster_template_id="small")
    flaky, url = magnum_modules.through(proxy), f"/clusters/{made['id']}"
    proxy.add(faults.after_forwarding(faults.drop()), write=True)
    # Magnum shows the cluster as it was for as long as the driver takes to accept the resize.
    proxy.add(
        faults.edit_json(lambda cluster: cluster.update(status="CREATE_COMPLETE")),
        path=f"{url}$",
        when=lambda request: all(write.method != "DELETE" for write in (request, *proxy.writes)),
    )
    assert flaky.run("coe_cluster", name="unheard", node_count=2)["changed"]
    groups = call_magnum(shared_project.sdk, "GET", f"{url}/nodegroups")["nodegroups"]
    assert [(one["node_count"], one["status"]) for one in groups if one["role"] == "worker"] == [(2, "UPDATE_COMPLETE")]
    magnum_modules.run("coe_cluster", name="unheard")  # which waits for the cluster's own status
    assert flaky.run("coe_cluster", name="unheard", state="absent")["changed"]
    assert [write.method for write in proxy.writes] == ["POST", "DELETE"]


def test_passwords_in_labels_and_proxies_are_never_shown(magnum_modules):
    def task(password):
        secrets = {"labels": {"grafana_admin_passwd": password}, "http_proxy": f"http://ops:{password}@proxy.test:3128"}
        return {"name": "secret", **TEMPLATE, **secrets}

    results = [magnum_modules.run("coe_cluster_template", **task(word)) for word in ("sesame1", "sesame2", "sesame2")]
    assert [result["changed"] for result in results] == [True, True, False]
    results += [magnum_modules.run("coe_cluster_template_info"), magnum_modules.run("topology_info")]
    assert "sesame" not in json.dumps(results)
    assert "the labels of coe_cluster_template 'secret'." in results[-1]["left_out"]


@pytest.mark.exhaustive
def test_a_template_in_use_stays_as_it_is_though_its_image_is_rotated(magnum_modules):
    magnum_modules.run("coe_cluster", name="user", cluster_template_id="small")
    assert "cluster 'user' uses it" in magnum_modules.keeps("coe_cluster_template", name="small")
    assert "flavor_id cannot change" in magnum_modules.is_blocked(
        "coe_cluster_template", name="small", flavor_id="m1.small"
    )
    magnum_modules.run("image", name="kube", state="absent")
    magnum_modules.run("image", **IMAGE)
    assert not magnum_modules.run("coe_cluster_template", name="small", **TEMPLATE)["changed"]


@pytest.mark.exhaustive
def test_a_cluster_in_a_topology_stands_for_its_heat_stack(modules, save):
    stack = modules.run("stack", name="nodes", template=save("k.yaml", resources={"n": resource("OS::Neutron::Net")}))
    cluster = {"name": "shop", "cluster_template_id": "small", "labels": {"lab_stack_id": stack["id"]}}
    topology = {"name": "shop", "resources": [{"coe_cluster": cluster}, *GIVEN]}
    modules.run("topology", **topology)
    audit = modules.run("topology", audit=True, report_unmanaged=True, **topology)
    assert (audit["changes"], audit["undeclared"], audit["unmanaged"]) == ([], [], [])
    modules.run("topology", state="absent", **topology)
    assert [list(entry) for entry in modules.run("topology_info")["resources"]] == [["stack"]]
