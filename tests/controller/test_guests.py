import base64
import hmac
import re

from tests.controller import console
from tests.controller.deployment import INTERNAL_VIP, PUBLIC_VIP, eventually
from tests.controller.guests import USER_DATA

CONSOLES = {"novnc": ("vnc", "novnc", b"RFB"), "spice": ("spice", "spice-html5", b"REDQ")}


def test_each_guest_has_its_lease_and_its_user_data_and_answers_at_its_floating_ip(guests):
    assert [guest.hypervisor for guest in guests] == ["compute1", "compute2"]
    assert [guest.get("lease") for guest in guests] == ["10.77.9.11", "10.77.9.12"]


def test_guests_reach_each_other_where_the_security_group_admits_it(guests):
    one, two = guests
    assert two.get("cgi-bin/try?10.77.9.12").split() == ["ping", "8080", "8081"]
    assert one.get("cgi-bin/try?10.77.9.12").split() == ["ping", "8080"]


def test_the_router_has_a_gateway_on_each_hypervisor(cloud, guests):
    listed = cloud.shell("ctl1", "ovn-nbctl --no-leader-only --bare --columns=chassis_name list Gateway_Chassis")
    assert len(set(listed.split())) == 2


def test_novas_listener_gives_metadata_only_for_a_signed_request(cloud, guests):
    server = guests[0].server

    def ask(secret):
        signature = hmac.new(secret.encode(), server["id"].encode(), "sha256").hexdigest()
        headers = {
            "X-Instance-ID": server["id"],
            "X-Tenant-ID": server["tenant_id"],
            "X-Instance-ID-Signature": signature,
        }
        return cloud.request("GET", f"{cloud.scheme}://{INTERNAL_VIP}:8775/openstack/latest/user_data", headers=headers)

    assert ask(base64.b64decode(cloud.scenario["metadata_secret"]).decode()).text.strip() == USER_DATA.strip()
    assert ask("another").status_code == 403


def test_each_hypervisor_has_a_metadata_proxy_on_the_guests_network(cloud, guests):
    listening = "ip -all netns exec ss --listening --tcp --numeric --processes | grep ':80 .*haproxy'"
    for host in cloud.hypervisors:
        assert eventually("the proxy", lambda host=host: cloud.shell(host, listening), 120)
    agents = cloud.call("GET", "neutron", "/agents")["agents"]
    assert sorted(agent["host"] for agent in agents if agent["alive"]) == ["compute1"] * 2 + ["compute2"] * 2


def test_the_agent_gives_its_proxies_a_guests_metadata(cloud, guests):
    """At the agent's socket, with the user and the headers of a proxy."""
    (network,) = cloud.call("GET", "neutron", "/networks?name=inside")["networks"]
    ask = (
        "runuser --user neutron -- curl --fail --silent --show-error --unix-socket /var/lib/neutron/metadata_proxy"
        f" --header 'X-OVN-Network-ID: {network['id']}' --header 'X-Forwarded-For: 10.77.9.11'"
        " http://localhost/openstack/latest/user_data"
    )
    assert cloud.shell("compute1", ask) == USER_DATA.strip()


def test_the_guest_answers_in_a_console(cloud, guests):
    protocol, kind, expected = CONSOLES[cloud.scenario["console_protocol"]]
    request = {"remote_console": {"protocol": protocol, "type": kind}}
    page = cloud.call("POST", "nova", f"/servers/{guests[0].id}/remote-consoles", request)["remote_console"]["url"]
    assert page.startswith(f"{cloud.scheme}://{PUBLIC_VIP}:")
    assert cloud.request("GET", page).status_code == 200
    assert expected in console.greeting(page, cloud.settings["cacert"])
    logs = "".join(cloud.shell(host, "journalctl --unit=nova-console --unit=haproxy") for host in cloud.controllers)
    assert "token=***" in logs
    assert re.search("token(?:=|%3D)([^&]+)", page)[1] not in logs


def test_placement_has_the_examples_ratios(cloud):
    provider = cloud.shell("compute1", "cat /var/lib/nova/compute_id")
    found = cloud.call("GET", "placement", f"/resource_providers/{provider}/inventories")["inventories"]
    assert (found["VCPU"]["allocation_ratio"], found["MEMORY_MB"]["allocation_ratio"]) == (4.0, 1.0)
