"""The less obvious ways into a stack are drift, and what services do to it by themselves is not."""

import pytest

from tests.support import faults
from tests.support.fault_proxy import FaultProxy
from tests.support.scenario import PUBLIC_KEY, network

pytestmark = pytest.mark.slow

SERVER = {"image": "cirros", "flavor": "m1.tiny"}
SSH = {"direction": "ingress", "protocol": "tcp", "port_range_min": 22, "port_range_max": 22}


def run(modules, resources, **options):
    return modules.run("topology", name="shop", resources=resources, **options)


def drift(modules, resources, **options):
    result = run(modules, resources, audit=True, **options)
    assert result["changes"] == []
    return listed(result)


def listed(result):
    found = result["undeclared"]
    return sorted((one["kind"], *(sorted(one["fields"]) if one["action"] == "update" else ())) for one in found)


def reasons(result, kind):
    return {one["field"]: one["reason"] for one in result["unchecked"] if one["kind"] == kind}


@pytest.mark.exhaustive
def test_a_server_that_says_nothing_is_watched(modules, project):
    neutron, nova = project.sdk.network, project.sdk.compute
    modules.run_all(*network("theirs", "10.0.0.0/24"), {"keypair": {"name": "theirs", "public_key": PUBLIC_KEY}})
    default = neutron.find_security_group("default")
    neutron.create_security_group_rule(security_group_id=default.id, direction="ingress", protocol="icmp")
    stack = [{"server": {"name": "db", **SERVER}}]
    server = run(modules, stack)["resources"]["server"]["db"]
    result = run(modules, stack, audit=True)
    assert listed(result) == []
    assert "icmp from 0.0.0.0/0" in reasons(result, "server")["security_groups"]
    assert "cannot be read back" in reasons(result, "server")["userdata"]

    port_id = server["interfaces"][0]["port_id"]
    rule = neutron.create_security_group_rule(security_group_id=default.id, **SSH)
    addresses = [{"ip_address": server["private_v4"]}, {"ip_address": "10.0.0.2"}]
    neutron.update_port(port_id, name="named", security_groups=[], port_security_enabled=False, fixed_ips=addresses)
    assert drift(modules, stack) == [("server", "further_addresses", "port_settings")]
    neutron.update_port(port_id, fixed_ips=addresses[:1])
    run(modules, stack, exact=True)
    assert neutron.get_port(port_id).security_group_ids == [default.id]
    (finding,) = run(modules, stack, exact=True)["undeclared"]
    assert (finding["id"], finding["risk"]) == (rule.id, "exposes")
    assert "audit_ignore" in finding["advice"]
    stack.append({"security_group_rule": {"security_group": "default", **SSH}})
    assert drift(modules, stack) == []

    modules.run_all(*network("later", "10.0.1.0/24"), {"server": {"name": "db", "nics": []}})
    assert drift(modules, stack) == [("server", "nics")]
    modules.run("server", name="db", network="later")
    assert drift(modules, stack) == [("server", "nics")]
    (interface,) = run(modules, stack, exact=True)["resources"]["server"]["db"]["interfaces"]
    assert interface["network"] == "theirs"

    rebuild = {"rebuild": {"imageRef": server["image"]["id"], "key_name": "theirs"}}
    nova.post(f"/servers/{server['id']}/action", json=rebuild, microversion="2.54", raise_exc=True)
    nova.wait_for_server(nova.get_server(server["id"]), interval=0.5)
    assert drift(modules, stack) == [("server", "key_name")]

    modules.run("server_action", name="db", action="pause")
    assert "the power_state of server 'db'." in modules.run("topology_info")["left_out"]


def test_ports_keep_what_their_users_give_them(modules, project, proxy):
    neutron = project.sdk.network
    neutron.create_security_group(name="theirs")
    stack = [
        *network("shop", "10.0.0.0/24"),
        {"security_group": {"name": "web", "ignore_changes": ["security_group_rules"]}},
        *({"port": {"name": name, "network": "shop"}} for name in ("web", "vip", "plain")),
        {"port": {"name": "guest", "network": "shop", "security_groups": ["theirs"]}},
        {"volume": {"name": "data", "size": 1}},
        {"server": {"name": "web", **SERVER, "nics": [{"port": "web"}], "security_groups": ["web"]}},
        {"server_volume": {"server": "web", "volume": "data"}},
        {"loadbalancer": {"name": "lb", "vip_port": "vip"}},
    ]
    built = run(modules, stack)["resources"]
    ports, web = {name: port["id"] for name, port in built["port"].items()}, built["security_group"]["web"]["id"]
    # The amphora provider does this, and the lab's stand-in for it does not.
    octavias = neutron.create_security_group(name=f"lb-{built['loadbalancer']['lb']['id']}")
    neutron.update_port(ports["vip"], security_groups=[octavias.id])
    neutron.delete_security_group_rule(next(neutron.security_group_rules(security_group_id=web)))
    result = run(modules, stack, audit=True)
    assert (result["changes"], result["undeclared"]) == ([], [])
    assert any("security_group 'theirs'" in one["reason"] for one in result["unchecked"] if one["name"] == "guest")

    neutron.update_port(ports["plain"], security_groups=[], port_security_enabled=False)
    place = {"network_id": built["network"]["shop"]["id"], "security_groups": []}
    pod = neutron.create_port(name="pod", device_owner="compute:kuryr", **place)
    expected = [("port",), ("port", "is_port_security_enabled", "security_groups")]
    assert drift(modules, stack) == expected

    outage = proxy.add(faults.answer(400, {"badRequest": {"message": "Broken."}}), service="cinder")
    for prune in (False, True):
        options = {"resources": stack, "audit": True, "report_unmanaged": True, "prune": prune}
        result = modules.through(proxy).attempt("topology", name="shop", **options)
        assert outage.fired
        assert "Broken" in result["msg"]
        assert listed(result) == expected

    (finding,) = run(modules, stack, exact=True)["undeclared"]
    assert "in use by compute:kuryr" in finding["advice"]
    assert neutron.get_port(pod.id)
    assert neutron.get_port(ports["plain"]).is_port_security_enabled
    assert [neutron.get_port(ports[name]).security_group_ids for name in ("web", "vip")] == [[web], [octavias.id]]
    assert len(list(neutron.security_group_rules(security_group_id=web))) == 1


@pytest.mark.usefixtures("designate")
def test_what_neutron_publishes_in_a_zone_is_no_stray(modules, project):
    zone = f"{project.name}.test."
    stack = [
        {"dns_zone": {"name": zone, "email": "dns@shop.example"}},
        {"network": {"name": "shop", "dns_domain": zone}},
        {"subnet": {"name": "shop", "network": "shop", "cidr": "10.0.0.0/24"}},
        {"port": {"name": "web", "network": "shop", "dns_name": "web", "fixed_ips": [{"ip_address": "10.0.0.9"}]}},
    ]
    run(modules, stack)
    # The lab's Neutron publishes nothing, so this writes what its driver for Designate would.
    record = {"zone": zone, "name": "web", "recordset_type": "A"}
    modules.run("recordset", **record, records=["10.0.0.9"])
    assert drift(modules, stack) == []
    modules.run("recordset", **record, records=["10.0.0.9", "192.0.2.1"])
    assert drift(modules, stack) == [("recordset",)]


def test_a_plain_run_does_not_miss_services_that_it_does_not_use(modules):
    stack = network("shop", "10.0.0.0/24")
    run(modules, stack)
    with FaultProxy(omit=["nova", "glance"]) as proxy:
        limited = modules.through(proxy)
        assert not run(limited, stack)["changed"]
    assert limited.warnings == []
