"""What guards a Heat stack against a loss or a leak."""

import json

import pytest

from tests.lab.services.heat import call_heat, finished_stack
from tests.support import faults
from tests.support.scenario import network
from tests.support.servers import TINY
from tests.support.stacks import effects, lost, param, resource, value

pytestmark = pytest.mark.usefixtures("heat")

NUMBER, TEXT, HIDDEN = {"type": "number"}, {"type": "string"}, {"type": "string", "hidden": True}


def test_only_a_real_replacement_needs_allow_replace(shared_modules, proxy, save):
    """Heat's own preview takes each of these subnets for replaced, whatever changes."""
    masked = {"list_join": ["/", [param("cidr"), "24"]]}
    subnet = resource("OS::Neutron::Subnet", network=param("network"), cidr=masked, name=param("label"))
    save("subnet.yaml", parameters=dict.fromkeys(("network", "cidr", "label"), TEXT), resources={"subnet": subnet})
    cidr = {"get_attr": ["range", "value", "cidr"]}
    resources = {
        "net": resource("OS::Neutron::Net"),
        "range": value({"cidr": param("cidr")}),
        "app": resource("subnet.yaml", network={"get_resource": "net"}, cidr=cidr, label=param("label")),
    }
    template = save("root.yaml", parameters={"cidr": TEXT, "label": TEXT}, resources=resources)

    def task(cidr, label):
        return {"name": "nets", "template": template, "parameters": {"cidr": cidr, "label": label}}

    shared_modules.run("stack", **task("10.0.0.0", "a"))
    watched = shared_modules.through(proxy)
    assert effects(watched.check("stack", **task("10.0.0.0", "b"))) == [
        "Heat updates app.subnet (OS::Neutron::Subnet)."
    ]
    message = watched.refuses("stack", **task("10.0.1.0", "a"))
    assert "replace app.subnet (OS::Neutron::Subnet). Set `allow_replace: true`" in message
    assert proxy.writes == []
    assert any(request.is_preview for request in proxy.requests)

    result = shared_modules.run("stack", allow_replace=True, **task("10.0.1.0", "a"))
    (old,) = result["changes"][0]["losses"]
    (new,) = shared_modules.run("subnets_info", name="a")["subnets"]
    assert (old["kind"], new["cidr"]) == ("subnet", "10.0.1.0/24")
    assert old["id"] != new["id"]


def test_only_an_update_that_rebuilds_a_server_needs_allow_replace(shared_modules, save):
    plain = {"flavor": "m1.tiny", "networks": [{"allocate_network": "none"}], "user_data_format": "RAW"}
    server = resource("OS::Nova::Server", name=param("label"), image=param("image"), **plain)
    parameters = {"label": TEXT, "image": TEXT}
    save("web.yaml", parameters=parameters, resources={"server": server})
    web = resource("web.yaml", label=param("label"), image=param("image"))
    template = save("root.yaml", parameters=parameters, resources={"web": web})
    shared_modules.run("image", name="newer", filename=__file__, disk_format="raw")
    shared_modules.run("stack", name="web", template=template, parameters={"label": "a", "image": "cirros"})

    plan = shared_modules.check("stack", name="web", parameters={"label": "b", "image": "cirros"})
    assert (effects(plan), plan["blockers"]) == (["Heat updates web.server (OS::Nova::Server)."], [])
    message = shared_modules.refuses("stack", name="web", parameters={"label": "a", "image": "newer"})
    assert "erase the root disk of web.server (OS::Nova::Server). Set `allow_replace: true`" in message


def test_data_in_a_nested_stack_goes_only_when_allowed(shared_project, shared_modules, proxy, save):
    save("node.yaml", resources={"disk": resource("Shop::Disk", size=1)})
    resources = {
        "nodes": resource("OS::Heat::ResourceGroup", count=param("count"), resource_def={"type": "node.yaml"}),
        "archive": resource("OS::Cinder::Volume", size=1, name="archive") | {"deletion_policy": "Retain"},
    }
    template = save("root.yaml", parameters={"count": NUMBER}, resources=resources)
    aliases = save("aliases.yaml", {"resource_registry": {"Shop::Disk": "OS::Cinder::Volume"}})
    shared_modules.run("stack", name="data", template=template, environment=[aliases], parameters={"count": 2})
    watched, shrinking = shared_modules.through(proxy), {"name": "data", "parameters": {"count": 1}}

    plan = watched.check("stack", allow_replace=True, **shrinking)
    assert lost(plan) == [("volume", "nodes.1.disk")]
    assert "`allow_data_loss: true` on the stack" in plan["blockers"][0]
    message = watched.refuses("stack", name="data", state="absent")
    assert [name in message for name in ("nodes.0.disk", "nodes.1.disk", "archive")] == [True, True, False]
    assert proxy.writes == []

    shared_modules.run("stack", allow_data_loss=True, **shrinking)
    assert len(list(shared_project.sdk.block_storage.volumes())) == 2
    shared_modules.run("stack", name="data", state="absent", allow_data_loss=True)
    assert [volume.name for volume in shared_project.sdk.block_storage.volumes()] == ["archive"]


@pytest.mark.exhaustive
def test_a_member_that_a_removal_policy_names_by_id_is_a_loss(shared_project, shared_modules, save):
    """Heat's own preview says that no member goes."""
    disk, policies = resource("OS::Cinder::Volume", size=1, name="member-%index%"), [{"resource_list": param("remove")}]
    disks = resource("OS::Heat::ResourceGroup", count=2, resource_def=disk, removal_policies=policies)
    parameters = {"remove": {"type": "comma_delimited_list", "default": []}}
    template = save("root.yaml", parameters=parameters, resources={"disks": disks})
    shared_modules.run("stack", name="members", template=template)
    storage = shared_project.sdk.block_storage
    removing = {"name": "members", "parameters": {"remove": [storage.find_volume("member-0").id]}}

    assert lost(shared_modules.check("stack", **removing)) == [("volume", "disks.0")]
    assert "`allow_data_loss: true` on the stack" in shared_modules.refuses("stack", **removing)
    shared_modules.run("stack", allow_data_loss=True, **removing)
    assert sorted(one.name for one in storage.volumes() if one.name.startswith("member-")) == ["member-1", "member-2"]
    shared_modules.run("stack", name="members", state="absent", allow_data_loss=True)


def test_a_stack_takes_nothing_protected_along(shared_modules, save):
    resources = {
        "net": resource("OS::Neutron::Net", name="built"),
        "pool": resource("OS::Neutron::SubnetPool", name="built", prefixes=["10.7.0.0/16"]),
    }
    shared_modules.run("stack", name="guarded", template=save("root.yaml", resources=resources))
    shared_modules.run("subnet_pool", name="built", protect=True)
    shared_modules.run("subnet", name="added", network="built", cidr="10.6.0.0/24", protect=True)
    message = shared_modules.keeps("stack", name="guarded", allow_data_loss=True)
    assert [f"take along {what}" in message for what in ("subnet_pool 'pool'", "subnet 'added'")] == [True, True]


@pytest.mark.exhaustive
@pytest.mark.usefixtures("designate", "barbican")
def test_a_stack_finds_its_parts_in_every_service(project, modules, save):
    def of(heat_type, **properties):
        links = {key: {"get_resource": item[1:]} for key, item in properties.items() if str(item).startswith("@")}
        return resource(f"OS::{heat_type}", **properties | links)

    modules.run_all(*network("a", "10.0.0.0/24"))
    zone = modules.run("dns_zone", name=f"{project.id}.test.", email="dns@shop.test")["id"]
    resources = {
        "loadbalancer": of("Octavia::LoadBalancer", vip_subnet="a"),
        "lb_listener": of("Octavia::Listener", loadbalancer="@loadbalancer", protocol="HTTP", protocol_port=80),
        "lb_pool": of("Octavia::Pool", listener="@lb_listener", protocol="HTTP", lb_algorithm="ROUND_ROBIN"),
        "lb_member": of("Octavia::PoolMember", pool="@lb_pool", address="10.0.0.9", protocol_port=80),
        "lb_health_monitor": of(
            "Octavia::HealthMonitor", pool="@lb_pool", type="TCP", delay=5, timeout=3, max_retries=2
        ),
        "lb_l7policy": of("Octavia::L7Policy", listener="@lb_listener", action="REJECT"),
        "lb_l7rule": of("Octavia::L7Rule", l7policy="@lb_l7policy", type="PATH", compare_type="EQUAL_TO", value="/a"),
        "recordset": of(
            "Designate::RecordSet", zone=zone, name=f"www.{project.id}.test.", type="A", records=["192.0.2.1"]
        ),
        "secret_container": of("Barbican::GenericContainer", name="keys"),
        "port": of("Neutron::Port", network="a"),
        "trunk": of("Neutron::Trunk", port="@port"),
        "volume": of("Cinder::Volume", size=1),
        "server": of("Nova::Server", **TINY, networks=[{"allocate_network": "none"}], user_data_format="RAW"),
        "server_volume": of("Cinder::VolumeAttachment", instance_uuid="@server", volume_id="@volume"),
    }
    modules.run("stack", name="wide", template=save("root.yaml", resources=resources))
    (change,) = modules.check("stack", name="wide", state="absent", allow_data_loss=True)["changes"]
    assert sorted((loss["kind"], loss["name"]) for loss in change["losses"]) == sorted(
        zip(resources, resources, strict=True)
    )


def test_hidden_values_are_compared_and_never_shown(shared_project, shared_modules, proxy, save):
    save("inner.yaml", parameters={"token": HIDDEN})
    letters = HIDDEN | {"constraints": [{"allowed_pattern": "[a-z-]+"}]}
    template = save(
        "root.yaml",
        parameters={"password": letters, "size": NUMBER | {"default": 1}},
        resources={"inner": resource("inner.yaml"), "copy": value(param("password"))},
        outputs={
            "is_second": {"value": {"yaql": {"expression": "$.data = 'sesame-' + 'two'", "data": param("password")}}}
        },
    )
    results = []

    def run(how, password="sesame-one", token="sesame-token", **options):
        environment = [save("secrets.yaml", {"parameter_defaults": {"token": token}})]
        given = {"template": template, "environment": environment, "parameters": {"password": password}}
        results.append(how("stack", name="vault", **given, **options))
        return results[-1]

    made = run(shared_modules.run)
    assert not run(shared_modules.run)["changed"]
    assert "parameter_defaults.token (new secret)" in str(run(shared_modules.check, token="sesame-new")["diff"])
    assert "does not match pattern" in run(shared_modules.refuses, password="sesame-4")

    call_heat(shared_project.sdk, "PATCH", f"/stacks/vault/{made['id']}", parameters={"password": "sesame-by-hand"})
    finished_stack(shared_project.sdk, "vault")
    assert run(shared_modules.check)["diff"]["after"]["parameters"] == {"password": "(new secret)"}

    assert run(shared_modules.run, password="sesame-two")["stack"]["output_values"] == {"is_second": True}
    kept = shared_modules.run("stack", name="vault", tags=["shop"])["stack"]
    assert (kept["tags"], kept["output_values"]) == (["shop"], {"is_second": True})

    proxy.add(faults.answer(403, {"error": {"message": "Readers may not."}}), path="/preview$")
    auditor = shared_modules.through(proxy)
    assert [one["field"] for one in run(auditor.check)["unchecked"]] == ["hidden_parameters"]
    assert "sesame" not in json.dumps([results, kept, shared_modules.warnings, auditor.warnings])


def test_what_a_stack_built_is_neither_unmanaged_nor_taken_off_nor_exported(project, modules, proxy, save):
    rules = [{"protocol": "tcp", "port_range_min": 22, "port_range_max": 22}]
    resources = {
        "port": resource("OS::Neutron::Port", network="shop"),
        "group": resource("OS::Neutron::SecurityGroup", rules=rules),
    }
    topology = {"name": "shop", "resources": network("shop", "10.0.0.0/24")}
    modules.run("topology", **topology)
    modules.run("stack", name="guest", template=save("root.yaml", resources=resources))

    audit = modules.run("topology", audit=True, report_unmanaged=True, exact=True, prune=True, **topology)
    assert (audit["changes"], [one["kind"] for one in audit["undeclared"]]) == ([], ["port"])
    assert "built by stack 'guest'" in audit["undeclared"][0]["advice"]
    assert modules.run("topology", audit=True, audit_ignore=["stack.guest"], **topology)["undeclared"] == []
    assert [(one["kind"], one["name"]) for one in audit["unmanaged"]] == [("stack", "guest")]
    proxy.add(faults.answer(403), service="heat")
    assert modules.through(proxy).check("topology", exact=True, **topology)["changes"] == []
    exported = modules.run("topology_info")
    assert sorted(kind for entry in exported["resources"] for kind in entry) == ["network", "stack", "subnet"]
    assert "the template, environment and parameters of stack 'guest'." in exported["left_out"]
