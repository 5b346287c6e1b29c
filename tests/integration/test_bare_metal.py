"""What keeps a node's disks and its BMC's password safe, and the ways to reach Ironic."""

import base64
import json
import uuid

import pytest

from tests.lab.layout import PASSWORD, url
from tests.lab.services.ironic import call_ironic, system_cloud
from tests.support import faults
from tests.support.modules import Modules

IMAGE = {"image_source": "http://127.0.0.1/first.qcow2"}
REFUSAL = {"error_message": json.dumps({"faultcode": "Client", "faultstring": "No."})}


@pytest.fixture
def operator(ironic, proxy, tmp_path):
    return Modules(system_cloud(), tmp_path).through(proxy)


@pytest.fixture
def name(ironic):
    """For a node, which is removed afterwards in whatever state it is."""
    chosen = f"test-{uuid.uuid4().hex[:8]}"
    yield chosen
    if chosen in [node["name"] for node in call_ironic("GET", "/nodes")["nodes"]]:
        call_ironic("PUT", f"/nodes/{chosen}/maintenance", {})
        call_ironic("DELETE", f"/nodes/{chosen}")


def verbs(proxy):
    return [write.json["target"] for write in proxy.writes if write.path.endswith("/provision")]


def losses(result):
    return [(loss["kind"], loss["holds_data"]) for change in result["changes"] for loss in change.get("losses", ())]


def test_a_node_is_cleaned_only_when_its_task_says_so(operator, proxy, name):
    node = operator.run("baremetal_node", name=name, driver="fake-hardware", protect=True)["node"]
    assert (node["provision_state"], verbs(proxy)) == ("manageable", ["manage"])
    assert "stays manageable" in operator.warnings[0]

    providing = {"name": name, "provision_state": "available"}
    assert "is protected" in operator.is_blocked("baremetal_node", allow_cleaning=True, **providing)
    assert "is protected" in operator.keeps("baremetal_node", name=name)
    operator.run("baremetal_node", name=name, protect=False)
    assert "allow_cleaning" in operator.refuses("baremetal_node", allow_replace=True, **providing)
    assert "allow_cleaning" in operator.refuses("baremetal_node_action", name=name, instance_info=IMAGE)
    stack = {"name": name, "resources": [{"baremetal_node": providing}], "allow_data_loss": True}
    assert "allow_cleaning" in operator.refuses("topology", **stack)
    assert losses(operator.check("baremetal_node", automated_clean=False, **providing)) == []
    assert losses(operator.check("baremetal_node", allow_cleaning=True, **providing)) == [("disk_contents", True)]
    assert verbs(proxy) == ["manage"]

    assert operator.run("baremetal_node", allow_cleaning=True, **providing)["node"]["provision_state"] == "available"
    assert "allow_cleaning" in operator.refuses("baremetal_inspect", name=name)

    # A run that fails half-way leaves the node manageable, and the next one still brings it back.
    proxy.add(faults.answer(400, REFUSAL), when=lambda request: request.json == {"target": "inspect"}, times=1)
    assert "answered 400: No." in operator.attempt("baremetal_inspect", name=name, allow_cleaning=True)["msg"]
    node = operator.run("baremetal_inspect", name=name, allow_cleaning=True)["node"]
    assert (node["provision_state"], node["extra"]) == ("available", {})


def test_an_older_ironic_is_not_trusted_to_skip_cleaning(operator, proxy, name):
    def as_victoria(document):
        document["version"]["version"] = "1.68"

    proxy.add(faults.edit_json(as_victoria), service="ironic", path="^/v1/$")
    task = {"name": name, "driver": "fake-hardware", "automated_clean": False, "provision_state": "available"}
    assert operator.refuses("baremetal_node", **task).count("allow_cleaning") == 1
    assert proxy.writes == []


def test_a_deployed_node_is_erased_only_when_its_task_says_so(operator, proxy, name):
    def act(**options):
        return operator.run("baremetal_node_action", name=name, **options)

    def refused(**options):
        return operator.refuses("baremetal_node_action", name=name, **options)

    operator.run("baremetal_node", name=name, driver="fake-hardware", provision_state="enroll")
    deployed = act(instance_info=IMAGE, allow_cleaning=True, config_drive={"user_data": "private words"})
    assert (deployed["node"]["provision_state"], losses(deployed)) == ("active", [("disk_contents", True)])
    assert "private words" not in json.dumps(deployed)
    assert not act(instance_info=IMAGE, rebuild=True)["changed"]
    assert not operator.run("baremetal_node", name=name, provision_state="available")["changed"]
    assert "write `state: absent`" in refused(state=False)
    assert "use two" in refused(state="absent", maintenance=True)
    node = act(state="absent", deploy=False, power=False, maintenance=True, maintenance_reason="A fan")["node"]
    assert (node["power_state"], node["maintenance_reason"]) == ("power off", "A fan")
    assert "Undeploy it first" in operator.refuses("baremetal_node", name=name, state="absent")

    newer = {"instance_info": {"image_source": "http://127.0.0.1/second.qcow2"}, "maintenance": False}
    assert "rebuild: true" in refused(**newer)
    assert verbs(proxy) == ["manage", "provide", "active"]
    # The node has been told its new image by then, which must not pass for running it.
    proxy.add(faults.answer(400, REFUSAL), path="/provision", times=1)
    assert operator.attempt("baremetal_node_action", name=name, rebuild=True, **newer)["failed"]
    assert not act(instance_info=IMAGE, rebuild=True)["changed"]
    assert [act(rebuild=True, **newer)["changed"] for _run in range(2)] == [True, False]

    undeployed = act(state="absent")
    assert (undeployed["node"]["provision_state"], losses(undeployed)) == ("available", [("disk_contents", True)])
    assert not act(state="absent")["changed"]


def test_a_project_stays_while_it_has_a_node(operator, name, admin_modules, shared_project):
    node = {"name": name, "driver": "fake-hardware", "provision_state": "enroll", "owner": shared_project.id}
    operator.run("baremetal_node", **node)
    message = admin_modules.refuses("project", name=shared_project.name, state="absent")
    assert f"still holds baremetal_node '{name}'" in message


def test_a_node_that_is_no_longer_listed_goes_as_data_does(operator, name):
    nics = [{"mac": f"52:54:{uuid.uuid4().bytes[:4].hex(':')}"}]
    node = {"name": name, "driver": "fake-hardware", "provision_state": "enroll", "nics": nics}
    emptied = {"name": name, "resources": []}

    def deploy(**options):
        operator.run("topology", name=name, resources=[{"baremetal_node": node | options}])

    def exists():
        return bool(operator.run("baremetal_node_info", name=name)["nodes"])

    deploy(protect=True)
    (finding,) = operator.run("topology", audit=True, **emptied)["undeclared"]
    assert (finding["kind"], finding["name"], finding["action"]) == ("baremetal_node", name, "delete")
    assert "is protected" in operator.refuses("topology", prune=True, allow_data_loss=True, **emptied)
    assert "is protected" in operator.refuses("topology", name=name, state="absent")
    deploy(protect=False)
    assert "holds data" in operator.is_blocked("topology", prune=True, **emptied)
    assert losses(operator.run("topology", prune=True, allow_data_loss=True, **emptied))[0] == ("baremetal_node", True)
    assert not exists()

    operator.run("baremetal_node", **node)
    deploy()
    assert not operator.run("topology", name=name, state="absent")["changed"]
    deploy(adopt=True)
    assert [operator.run("topology", name=name, state="absent")["changed"] for _run in range(2)] == [True, False]
    assert not exists()


def test_a_namesake_of_the_topology_in_another_project_leaves_its_nodes(operator, name, admin_modules):
    node = {"name": name, "driver": "fake-hardware", "provision_state": "enroll"}
    admin_modules.run("topology", name=name, resources=[{"baremetal_node": node}])
    assert operator.run("baremetal_node_info", name=name)["nodes"]
    assert not operator.run("topology", name=name, state="absent")["changed"]
    assert admin_modules.run("topology", name=name, state="absent")["changed"]


def test_a_password_is_written_when_it_changes_and_never_shown(operator, proxy, name):
    def task(password, **more):
        info = {"fake_username": "root", "fake_password": password, "snmp_community": "hush-community", **more}
        return {"name": name, "driver": "fake-hardware", "provision_state": "enroll", "driver_info": info}

    results = [operator.check("baremetal_node", **task("hush-1"))]
    results += [operator.run("baremetal_node", **task(password)) for password in ("hush-1", "hush-1", "hush-2")]
    assert [result["changed"] for result in results] == [True, True, False, True]
    assert [[one["field"] for one in result["unchecked"]] for result in results[2:]] == [["driver_passwords"], []]
    assert {"op": "add", "path": "/driver_info/fake_password", "value": "hush-2"} in proxy.writes[-1].json

    copied = results[-1]["node"]["driver_info"] | {"fake_username": "admin"}
    results.append(operator.run("baremetal_node", name=name, driver_info=copied))
    assert proxy.writes[-1].json == [{"op": "add", "path": "/driver_info/fake_username", "value": "admin"}]

    stack = {"name": name, "resources": [{"baremetal_node": task("hush-3")}]}
    results += [operator.check("topology", audit=True, **stack), operator.run("baremetal_node_info", name=name)]
    assert results[-1]["nodes"] == results[-1]["baremetal_nodes"] != []
    echo = {"error_message": json.dumps({"faultstring": "Cannot use hush-3"})}
    proxy.add(faults.answer(400, echo), method="PATCH")
    results.append(operator.attempt("topology", **stack))
    assert "Cannot use" in results[-1]["msg"]
    assert "hush" not in json.dumps([results, operator.warnings, operator.progress])


@pytest.mark.exhaustive
def test_a_locked_node_is_waited_for_and_an_older_ironic_is_spoken_to(operator, proxy, name):
    def as_rocky(document):
        document["version"]["version"] = "1.46"

    proxy.add(faults.edit_json(as_rocky), service="ironic", path="^/v1/$")
    task = {"name": name, "driver": "fake-hardware", "provision_state": "manageable"}
    assert "needs Ironic microversion 1.51" in operator.refuses("baremetal_node", description="a", **task)
    assert "1.55" in operator.refuses("baremetal_deploy_template", name="CUSTOM_A", state="absent")
    locked = {"error_message": json.dumps({"faultstring": f"Node {name} is locked by host lab, please retry."})}
    rule = proxy.add(faults.answer(409, locked), path="/provision", times=2)
    assert operator.run("baremetal_node", **task)["node"]["provision_state"] == "manageable"
    assert rule.fired == 2
    assert {write.headers["x-openstack-ironic-api-version"] for write in proxy.writes} == {"1.46"}


@pytest.mark.exhaustive
@pytest.mark.usefixtures("ironic_standalone")
def test_a_topology_lives_without_keystone(proxy, tmp_path):
    login = {"endpoint": url("ironic_standalone"), "username": "admin", "password": PASSWORD}
    basic = Modules({"auth_type": "http_basic", "auth": login}, tmp_path)
    node_id, mac, other_mac = str(uuid.uuid4()), *(f"52:54:{uuid.uuid4().bytes[:4].hex(':')}" for _each in range(2))
    node = {"id": node_id, "driver": "fake-hardware", "nics": [{"mac": mac}], "provision_state": "manageable"}
    entries = [
        {"baremetal_node": node | {"driver_info": {"fake_password": "hush"}}},
        {"baremetal_port_group": {"name": f"bond-{node_id}", "node": node_id}},
        {"baremetal_port": {"address": other_mac, "node": node_id, "port_group": f"bond-{node_id}"}},
    ]
    assert len(basic.run("topology", name="rack", resources=entries)["changes"]) == 3
    audit = basic.run("topology", name="rack", resources=entries, audit=True, report_unmanaged=True)
    assert (audit["changes"], audit["undeclared"]) == ([], [])
    audit = basic.run("topology", name="rack", resources=entries[:2], audit=True)
    assert [one["name"] for one in audit["undeclared"]] == [other_mac]

    def as_if_open(request, forward):
        assert "authorization" not in request.headers
        request.headers["authorization"] = f"Basic {base64.b64encode(f'admin:{PASSWORD}'.encode()).decode()}"
        return forward(request)

    proxy.add(as_if_open)
    anyone = Modules({"auth_type": "none", "auth": {"endpoint": proxy.url("ironic_standalone")}}, tmp_path)
    assert [found["id"] for found in anyone.run("baremetal_node_info", mac=mac)["nodes"]] == [node_id]
    basic.run("topology", name="rack", resources=entries, state="absent")
    assert anyone.run("baremetal_node_info", name=node_id)["nodes"] == []
