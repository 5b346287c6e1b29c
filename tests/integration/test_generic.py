"""`resource` and `resources`, which reach any type through openstacksdk."""

import json

import pytest

from tests.support import faults
from tests.support.scenario import network

pytestmark = pytest.mark.exhaustive


@pytest.fixture
def project(shared_project):
    return shared_project


def of(type_name, service="network", **attributes):
    return {"service": service, "type": type_name, "attributes": attributes}


def test_life_of_a_resource(project, modules, proxy):
    watched = modules.through(proxy)

    def change(action, **task):
        before = len(proxy.writes)
        plan = watched.check("resource", **task)
        assert proxy.writes[before:] == []
        result = watched.run("resource", **task)
        assert [one["action"] for one in result["changes"]] == [action]
        assert (plan["diff"], len(proxy.writes)) == (result["diff"], before + 1)
        assert not watched.run("resource", **task)["changed"]
        return plan, result

    made = change("create", **of("network", name="a.b (1)", mtu=1300), wait=True)[1]["resource"]
    assert made.keys() == project.sdk.network.get_network(made["id"]).to_dict(computed=False).keys()
    assert (made["name"], made["mtu"], made["status"]) == ("a.b (1)", 1300, "ACTIVE")
    plan, result = change("update", **of("network", name="a.b (1)", mtu="1200", admin_state_up=False))
    assert result["diff"]["before"] == {"attributes": {"name": "a.b (1)", "mtu": 1300, "admin_state_up": True}}
    assert (int(plan["resource"]["mtu"]), result["resource"]["mtu"]) == (1200, 1200)
    for lists in ({"non_updateable_attributes": ["mtu"]}, {"updateable_attributes": ["name"]}):
        assert not watched.run("resource", **of("network", name=made["id"], mtu=1100), **lists)["changed"]
    change("update", **of("network", id=made["id"], name="b"))
    change("create", **of("subnet", network_id=made["id"], cidr="10.0.0.0/24", ip_version=4))
    change("create", **of("port", name="p", network_id=made["id"], fixed_ips=[{"ip_address": "10.0.0.9"}]))
    change("delete", **of("port", name="p"), state="absent")
    listed = watched.run("resources", service="network", type="network", parameters={"name": "b"})["resources"]
    assert [one["id"] for one in listed] == [made["id"]]
    change("delete", **of("network", name="b"), state="absent", wait=True)
    assert sum(request.is_login for request in proxy.requests if request.method == "POST") == 1


def test_nothing_is_guessed(project, modules, proxy):
    watched = modules.through(proxy)
    only = project.sdk.network.create_network(name="only")
    for task, words in (
        (of("network", nmae="other"), "Did you mean 'name'"),
        (of("network", name=""), "must not be empty"),
        (of("network", description=None), "give an id"),
        (of("netwrok", name="only"), "Did you mean 'network'"),
        (of("network", "netwrk", name="only"), "Did you mean 'network'"),
    ):
        assert words in watched.refuses("resource", **task, state="absent")
    assert "knows no 'mut'" in watched.refuses("resource", **of("network", name="only", mut=1300))
    assert "knows no 'nmae'" in watched.refuses(
        "resources", service="network", type="network", parameters={"nmae": "a"}
    )
    assert not watched.run("resource", **of("network", name="public"), state="absent")["changed"]

    for status, body in ((403, {"NeutronError": {"message": "No."}}), (404, "<html>Not here</html>")):
        rule = proxy.add(faults.answer(status, body), service="neutron", path="/networks")
        for key in ({"name": "only"}, {"id": only.id}):
            assert str(status) in watched.refuses("resource", **of("network", **key), timeout=3)
        proxy.rules.remove(rule)
    project.sdk.network.create_network(name="only")
    assert "2 resources" in watched.refuses("resource", **of("network", name="only"), state="absent")
    assert proxy.writes == []


def test_an_attribute_that_a_creation_would_drop_is_refused(project, modules, proxy):
    watched = modules.through(proxy)
    for check_mode in (True, False):
        task = of("volume", "block_storage", name="slip", size=1, descripton="Orders")
        assert "Did you mean 'description'" in watched.refuses("resource", **task, check_mode=check_mode)
    assert proxy.writes == []
    # These are sent, so the service has the last word.
    assert "descripton" in watched.refuses("resource", **of("network", name="slip", descripton="Orders"))
    image = of("image", "image", name="slip", disk_format="raw", allow_duplicates=True, team="shop")
    assert watched.run("resource", **image)["resource"]["properties"]["team"] == "shop"


def test_a_lost_answer_leaves_no_twin(project, modules, proxy):
    proxy.add(faults.after_forwarding(faults.drop()), service="neutron", write=True, nth=1)
    assert modules.through(proxy).run("resource", **of("network", name="once"))["changed"]
    assert len(list(project.sdk.network.networks(name="once"))) == 1


@pytest.mark.guard
def test_marks_and_data_are_respected(project, modules):
    net, subnet = network("a", "10.0.0.0/24")
    volume = {"name": "data", "size": 1, "protect": True, "metadata": {"team": "shop"}}
    modules.run(
        "topology", name="shop", resources=[net, {"subnet": subnet["subnet"] | {"protect": True}}, {"volume": volume}]
    )
    assert "take along subnet 'a'" in modules.keeps("resource", **of("network", name="a"))
    assert "it is protected" in modules.keeps("resource", **of("subnet", name="a"))
    data = of("volume", "block_storage", name="data")
    assert not modules.run("resource", **of("volume", "block_storage", name="data", metadata={"team": "shop"}))[
        "changed"
    ]
    modules.run("resource", **of("volume", "block_storage", name="data", metadata={"team": "blog"}))
    assert "it is protected" in modules.keeps("resource", **data)
    modules.run("volume", name="data", protect=False)
    assert modules.run("resource", **data, state="absent", wait=True)["changed"]
    assert list(project.sdk.block_storage.volumes()) == []


@pytest.mark.guard
def test_a_password_is_never_shown(project, admin_modules, proxy):
    watched, user = (
        admin_modules.through(proxy),
        of("user", "identity", name=f"{project.name}-2", password="hunter2hunter2"),
    )
    results = [watched.check("resource", **user), watched.run("resource", **user)]
    try:
        proxy.add(faults.answer(400, {"error": {"message": "hunter2hunter2 is weak"}}), method="PATCH")
        results += [watched.attempt("resource", **user)]
    finally:
        watched.run("resource", **user, state="absent")
    assert "is weak" in results[2]["msg"]
    assert "hunter2" not in json.dumps(results)


def test_a_server_is_awaited_and_an_update_that_nova_passes_over_fails(project, modules):
    (image,) = modules.run("resources", service="image", type="image", parameters={"name": "cirros"})["resources"]
    flavors = {
        one["name"]: one["id"] for one in modules.run("resources", service="compute", type="flavor")["resources"]
    }
    task = of("server", "compute", name="web", image_id=image["id"], flavor_id=flavors["m1.tiny"], networks="none")
    task |= {"non_updateable_attributes": ["image_id", "flavor_id", "networks"], "wait": True}
    assert modules.run("resource", **task)["resource"]["status"] == "ACTIVE"
    assert not modules.run("resource", **task)["changed"]
    assert modules.attempt("resource", **of("server", "compute", name="web", flavor_id=flavors["m1.small"]))["failed"]
    modules.run("resource", **task, state="absent")
    assert list(project.sdk.compute.servers()) == []
