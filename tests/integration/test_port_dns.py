"""`dns_name` and `dns_domain` of Neutron's ports and networks."""

import pytest

from tests.support import faults
from tests.support.scenario import network

pytestmark = pytest.mark.exhaustive


def test_names_and_domains_are_set_changed_and_cleared(modules):
    def settle(kind, **options):
        """What Neutron holds after a task that changes something, and only once."""
        result = modules.run(kind, name="a", **options)
        assert result["changed"]
        assert not modules.run(kind, name="a", **options)["changed"]
        return [result[kind][name] for name in options if name.startswith("dns_")]

    assert settle("network", dns_domain="Example.ORG") == ["example.org."]
    assert settle("port", network="a", dns_name="Web", dns_domain="Example.NET") == ["web", "example.net."]
    assert not modules.run("port", name="a", dns_name="WEB", dns_domain="example.net.")["changed"]
    exported = {kind: options for one in modules.run("topology_info")["resources"] for kind, options in one.items()}
    assert exported["network"]["dns_domain"] == "example.org."
    assert (exported["port"]["dns_name"], exported["port"]["dns_domain"]) == ("web", "example.net.")

    assert settle("network", dns_domain="example.com.") == ["example.com."]
    assert settle("port", dns_name="DB.lab.test.", dns_domain="example.com") == ["db.lab.test.", "example.com."]
    assert settle("port", dns_name=False, dns_domain=False) == ["", ""]
    assert settle("network", dns_domain=False) == [""]


def test_the_domain_of_a_port_needs_an_extension_of_its_own(modules, proxy):
    modules.run("network", name="a")
    proxy.add(faults.hide_extension("dns-domain-ports", "dns_domain"), service="neutron")
    message = modules.through(proxy).is_blocked("port", name="a", network="a", dns_domain="example.org")
    assert "dns-domain-ports" in message


def test_the_name_that_nova_gives_to_a_port_does_not_break_an_export(modules, project):
    server = {"name": "Web 1", "image": "cirros", "flavor": "m1.tiny", "nics": [{"port": "front"}]}
    entries = [*network("a", "10.0.0.0/24"), {"port": {"name": "front", "network": "a"}}, {"server": server}]
    built = modules.run("topology", name="shop", resources=entries)["resources"]
    assert project.sdk.network.get_port(built["port"]["front"]["id"]).dns_name == "web-1"
    project.sdk.compute.update_server(built["server"]["Web 1"]["id"], name="renamed")

    exported = modules.run("topology_info")["resources"]
    assert modules.check("topology", name="shop", resources=exported)["changes"] == []
    modules.run("topology", name="shop", state="absent")
    modules.run("topology", name="shop", resources=exported)
    assert modules.check("topology", name="shop", resources=exported)["changes"] == []
