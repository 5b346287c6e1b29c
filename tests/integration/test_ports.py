"""What is particular to ports. Their ordinary life is in the scenario suite."""

import pytest

from tests.support.scenario import network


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
