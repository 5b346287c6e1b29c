"""What is particular to ports. Their ordinary life is in the scenario suite."""

import pytest

from tests.lab.projects import grant
from tests.support import faults
from tests.support.scenario import network

pytestmark = pytest.mark.exhaustive


@pytest.fixture(scope="module")
def tasks(shared_modules):
    shared_modules.run_all(*network("a", "10.0.0.0/24"))
    return shared_modules


def addresses(result):
    return {address["ip_address"] for address in result["port"]["fixed_ips"]}


def test_turning_port_security_off_clears_what_needs_it(tasks):
    tasks.run("port", name="open", network="a", allowed_address_pairs=[{"ip_address": "10.0.0.9"}])
    assert "without port security" in tasks.refuses(
        "port", name="open", port_security_enabled=False, security_groups=["default"]
    )
    result = tasks.run("port", name="open", port_security_enabled=False)
    assert result["changes"][0]["fields"].keys() == {
        "is_port_security_enabled",
        "security_groups",
        "allowed_address_pairs",
    }
    assert (result["port"]["security_group_ids"], result["port"]["allowed_address_pairs"]) == ([], [])


def test_adding_an_address_keeps_the_one_that_neutron_chose(tasks):
    chosen = addresses(tasks.run("port", name="grows", network="a", fixed_ips=[{"subnet": "a"}]))
    grown = addresses(tasks.run("port", name="grows", fixed_ips=[{"subnet": "a"}, {"subnet": "a"}]))
    assert chosen < grown


def test_a_taken_address_names_its_holder(tasks):
    tasks.run_all(*network("b", "10.0.1.0/24"))
    wanted = {"network": "b", "fixed_ips": [{"ip_address": "10.0.1.7"}]}
    tasks.run("port", name="first", **wanted)
    assert "10.0.1.7 is in use by port 'first'" in tasks.is_blocked("port", name="second", **wanted)


def test_an_autoconfigured_address_is_no_drift(tasks):
    tasks.run_all(*network("dual", "10.0.2.0/24"))
    port = {"name": "dual", "network": "dual", "fixed_ips": [{"ip_address": "10.0.2.7"}]}
    tasks.run("port", **port)
    slaac = {"ip_version": 6, "ipv6_ra_mode": "slaac", "ipv6_address_mode": "slaac"}
    tasks.run("subnet", name="dual6", network="dual", cidr="2001:db8::/64", **slaac)
    result = tasks.run("port", **port)
    assert (result["changed"], len(addresses(result))) == (False, 2)


def test_what_nova_adds_to_a_binding_profile_stays(modules, project):
    grant(project, "service")  # Neutron lets nobody else write a profile
    modules.run("network", name="a")
    port, novas = {"name": "vf", "network": "a"}, {"pci_slot": "0000:03:00.2", "physical_network": "fast"}
    offload = {"capabilities": ["switchdev"]}
    made = modules.run("port", **port, binding_profile=offload)
    project.sdk.network.update_port(made["id"], device_id="a-server", binding_profile=offload | novas)
    assert not modules.run("port", **port, binding_profile=offload)["changed"]
    changed = modules.run("port", **port, binding_profile={"vendor": "a"})
    assert changed["port"]["binding_profile"] == novas | {"vendor": "a"}


@pytest.mark.parametrize(
    "entry",
    [
        {"port": {"network": "new", "fixed_ips": ["10.9.9.9"]}},
        {"port": {"network": "new", "fixed_ips": [{"subnet": "new", "ip_address": "10.9.9.9"}]}},
        {"loadbalancer": {"vip_subnet": "new", "vip_address": "10.9.9.9"}},
        {"loadbalancer": {"vip_network": "new", "vip_address": "10.9.9.9"}},
        {"router": {"interfaces": [{"subnet": "new", "portip": "10.9.9.9"}]}},
    ],
)
def test_an_address_outside_a_subnet_of_the_same_file_is_refused_at_once(tasks, entry):
    resources = [*network("new", "10.0.5.0/24"), {kind: {"name": "new", **options} for kind, options in entry.items()}]
    message = tasks.is_blocked("topology", name="new", resources=resources)
    assert "10.9.9.9 is " in message
    assert "which has 10.0.5.0/24" in message


def test_the_metadata_port_of_ovn_holds_no_subnet(tasks, shared_project):
    network_id = tasks.run_all(*network("ovn", "10.0.6.0/24"))[0]["id"]
    shared_project.sdk.network.create_port(network_id=network_id, device_owner="network:distributed", device_id="meta")
    assert tasks.run("subnet", name="ovn", state="absent")["changed"]


def test_a_floating_ip_follows_its_port_to_another_address(tasks, shared_project, proxy):
    def leads_to():
        return shared_project.sdk.network.get_ip(floating["id"]).fixed_ip_address

    port = {"name": "led", "network": "led"}
    tasks.run_all(*network("led", "10.0.7.0/24"), {"port": port | {"fixed_ips": ["10.0.7.10"]}})
    tasks.run("router", name="led", network="public", interfaces=["led"])
    floating = tasks.run("floating_ip", port="led")
    assert "leads to 10.0.7.10" in tasks.is_blocked("port", **port, fixed_ips=["10.0.7.11", "10.0.7.12"])
    assert addresses(tasks.run("port", **port, fixed_ips=["10.0.7.11"])) == {leads_to()} == {"10.0.7.11"}

    proxy.add(faults.answer(403, {"NeutronError": {"message": "No"}}), method="PUT", path="/floatingips/")
    assert tasks.through(proxy).attempt("port", **port, fixed_ips=["10.0.7.12"])["failed"]
    assert leads_to() == "10.0.7.11"
    assert addresses(tasks.run("port", **port, fixed_ips=["10.0.7.12"])) == {leads_to()} == {"10.0.7.12"}


def test_what_neutron_keeps_while_it_is_in_use_is_refused_at_once(admin_modules, admin_sdk):
    port = {"name": "bound", "network": "a"}
    admin_modules.run_all(*network("a", "10.0.0.0/24"), {"security_group": {"name": "held"}})
    made = admin_modules.run("port", **port, security_groups=["held"])
    assert "port 'bound'" in admin_modules.is_blocked("security_group", name="held", stateful=False)
    assert admin_modules.run("port", **port, mac_address="fa:16:3e:00:00:01")["changed"]
    admin_sdk.network.update_port(made["id"], binding_host_id="a-host")
    assert "bound to a host" in admin_modules.is_blocked("port", **port, mac_address="fa:16:3e:00:00:02")
