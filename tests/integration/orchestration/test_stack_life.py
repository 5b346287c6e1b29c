"""Files, failures and topologies of Heat stacks."""

import functools
import http.server
import shutil
import threading

import pytest

from tests.lab.projects import connect
from tests.support import faults
from tests.support.modules import ref
from tests.support.stacks import effects, lost, param, resource, value

pytestmark = [pytest.mark.usefixtures("heat"), pytest.mark.exhaustive]

TEXT = {"type": "string"}
FLAKY = "OS::Heat::TestResource"


def with_files(save):
    save("lib/motd.txt", "Grüezi\r\n")
    save("lib/motd.yaml", outputs={"text": {"value": {"get_file": "motd.txt"}}})
    save("lib/plain.yaml", parameters={"word": TEXT}, outputs={"text": {"value": param("word")}})
    template = save(
        "root.yaml",
        parameters={"size": {"type": "number"}},
        resources={"motd": resource("lib/motd.yaml"), "word": resource("Shop::Word")},
        outputs={name: {"value": {"get_attr": [name, "text"]}} for name in ("motd", "word")},
    )
    base = {"resource_registry": {"Shop::Word": "../lib/plain.yaml"}, "parameter_defaults": {"word": "one"}}
    later = {"parameter_defaults": {"word": "two"}, "parameters": {"size": 3}}
    return template, [save("env/base.yaml", base), save("env/later.yaml", later)]


def test_a_stack_counts_by_the_contents_of_its_files(shared_project, shared_modules, save, tmp_path):
    template, environment = with_files(save)
    # The call that openstack.cloud makes, which names each file by its absolute path.
    connect(shared_project.name).create_stack("files", template_file=template, environment_files=environment, size="3")
    elsewhere = shutil.copytree(tmp_path, tmp_path.with_name("elsewhere"))
    task = {
        "template": f"{elsewhere}/root.yaml",
        "environment": [f"{elsewhere}/env/{n}.yaml" for n in ("base", "later")],
    }

    result = shared_modules.run("stack", name="files", **task)  # it waits for the creation
    assert (result["changed"], result["stack"]["output_values"]) == (False, {"motd": "Grüezi\r\n", "word": "two"})
    (elsewhere / "lib/motd.txt").write_text("Salut")
    result = shared_modules.run("stack", name="files", template=task["template"])
    assert result["stack"]["output_values"] == {"motd": "Salut", "word": "two"}
    assert not shared_modules.run("stack", name="files", **task)["changed"]
    assert len(shared_modules.run("stack_info", owner="files")["stacks"]) == 2


def test_a_template_from_a_url(shared_modules, save, tmp_path):
    with_files(save)
    save("greedy.yaml", outputs={"text": {"value": {"get_file": f"file://{tmp_path}/lib/motd.txt"}}})
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        result = shared_modules.run("stack", name="remote", template=f"{site}/lib/motd.yaml")
        local = shared_modules.refuses("stack", name="remote", template=f"{site}/greedy.yaml")
        missing = shared_modules.refuses("stack", name="remote", template=f"{site}/none.yaml?signature=sesame")
        server.shutdown()
    assert result["stack"]["output_values"] == {"text": "Grüezi\r\n"}
    assert "must not name the local file" in local
    assert "answered 404" in missing
    assert "sesame" not in missing


def test_a_failure_names_the_nested_resource_and_a_rerun_heals(shared_modules, proxy, save):
    def task(*, fail, **options):
        save("inner.yaml", resources={"worker": resource(FLAKY, fail=fail)})
        return {"name": "flaky", "template": save("root.yaml", resources={"app": resource("inner.yaml")}), **options}

    message = shared_modules.attempt("stack", **task(fail=True))["msg"]
    assert f"resource app.worker ({FLAKY}) is in CREATE_FAILED: ValueError" in message
    (listed,) = shared_modules.run("stack_info", status="FAILED")["stacks"]
    assert [one["name"] for one in listed["failures"]] == ["app.worker"]
    assert shared_modules.run("stack", **task(fail=False))["stack"]["status"] == "UPDATE_COMPLETE"

    def miss_the_failure(document):
        """Heat shows UPDATE_FAILED for a moment before it rolls back, and a poll may or may not see that."""
        if document.get("stack", {}).get("stack_status") == "UPDATE_FAILED":
            document["stack"]["stack_status"] = "UPDATE_IN_PROGRESS"

    proxy.add(faults.edit_json(miss_the_failure), service="heat", method="GET")
    message = shared_modules.through(proxy).attempt("stack", **task(fail=True, rollback=True))["msg"]
    assert "ROLLBACK_COMPLETE" in message
    assert "resources.worker" in message
    assert shared_modules.run("stack", **task(fail=False, allow_replace=True))["stack"]["status"] == "UPDATE_COMPLETE"
    assert not shared_modules.run("stack", **task(fail=False))["changed"]


def test_heat_refuses_a_bad_template_before_any_write(shared_modules, proxy, save):
    watched = shared_modules.through(proxy)
    template = save("root.yaml", resources={"a": resource("OS::Heat::Valeu")})
    assert "OS::Heat::Valeu" in watched.refuses("stack", name="bad", template=template, check_mode=True)
    template = save("root.yaml", resources={"a": resource("OS::Neutron::Port", network="later")})
    assert watched.check("stack", name="bad", template=template)["changed"]
    assert "an earlier task or entry creates" in watched.warnings[0]
    assert proxy.writes == []


def test_a_scaling_group_is_at_risk_only_if_its_input_changes(shared_modules, save):
    member = resource("OS::Cinder::Volume", size=1)
    group = resource("OS::Heat::AutoScalingGroup", min_size=1, max_size=param("most"), resource=member)
    parameters = {"most": {"type": "number"}, "note": TEXT}
    template = save("root.yaml", parameters=parameters, resources={"group": group, "text": value(param("note"))})
    shared_modules.run("stack", name="scaled", template=template, parameters={"most": 2, "note": "a"})

    plan = shared_modules.check("stack", name="scaled", parameters={"most": 2, "note": "b"})
    assert (effects(plan), plan["blockers"]) == (["Heat updates text (OS::Heat::Value)."], [])
    plan = shared_modules.check("stack", name="scaled", parameters={"most": 1, "note": "a"})
    assert "any member of group" in plan["blockers"][0]
    assert len(lost(plan)) == 1


def test_a_stack_in_a_topology(modules, save):
    template = save(
        "root.yaml",
        parameters={"network": TEXT, "note": TEXT | {"default": ""}},
        resources={"subnet": resource("OS::Neutron::Subnet", network=param("network"), cidr="10.0.0.0/24")},
        outputs={"gateway": {"value": {"get_attr": ["subnet", "gateway_ip"]}}},
    )
    stack = {"name": "app", "template": template, "parameters": {"network": ref("network", "shop", "id")}}
    group = {"name": "app", "description": ref("stack", "app", "output_values.gateway")}
    entries = [{"security_group": group}, {"stack": stack}, {"network": {"name": "shop"}}]
    topology = {"name": "shop", "resources": entries}
    modules.run("topology", **topology)
    assert modules.run("security_group", name="app")["security_group"]["description"] == "10.0.0.1"

    modules.run(
        "stack",
        name="app",
        tags=["by-hand"],
        environment=[save("e.yaml", {"parameter_defaults": {"note": "x"}})],
        ignore_changes=["parameters"],
    )
    audit = modules.run("topology", audit=True, **topology)
    assert (audit["changes"], [sorted(one["fields"]) for one in audit["undeclared"]]) == ([], [["environment", "tags"]])
    modules.run("topology", exact=True, **topology)
    audit = modules.run("topology", audit=True, report_unmanaged=True, **topology)
    assert (audit["changes"], audit["undeclared"], audit["unmanaged"]) == ([], [], [])
    assert any(one["kind"] == "stack" and "has built for it" in one["reason"] for one in audit["unchecked"])

    modules.run("stack", name="app", protect=True)
    assert "is protected" in modules.refuses("topology", state="absent", **topology)
    modules.run("stack", name="app", protect=False)
    modules.run("topology", state="absent", **topology)
    assert modules.run("topology_info")["resources"] == []


def test_a_deletion_whose_answer_is_lost_is_not_sent_again(modules, save, proxy):
    modules.run("stack", name="unheard", template=save("unheard.yaml", resources={"word": value("hello")}))
    lost_answer = proxy.add(faults.after_forwarding(faults.drop()), service="heat", method="DELETE")
    assert modules.through(proxy).run("stack", name="unheard", state="absent")["changed"]
    assert lost_answer.fired == 1
    assert modules.run("stack_info", name="unheard")["stacks"] == []
