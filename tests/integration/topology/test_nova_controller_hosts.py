"""The lab's servers never boot, so a local connection stands in for SSH."""

import json
import sys

import pytest

from tests.support.playbook import Ansible
from tests.support.scenario import PUBLIC_KEY

pytestmark = pytest.mark.exhaustive

PLAYBOOK = "plumbline.cloud.nova_controller_hosts"
VIPS = {"public": "10.5.0.2", "internal": "10.5.1.10"}
SETTINGS = {
    "nova_ha_networks": {
        "internal": "10.5.1.0/24",
        "public": "10.5.0.0/24",
        "admin": "10.5.1.0/24",
        "database": "10.5.2.0/28",
    },
    "nova_ha_vips": list(VIPS.values()),
    "nova_hosts_image": "cirros",
    "nova_hosts_flavor": "m1.tiny",
    "nova_hosts_key_name": "operator",
    "nova_hosts_external_network": "public",
    "nova_hosts_api_from": ["192.0.2.0/24"],
    "ansible_connection": "local",
    "ansible_become": False,
    "ansible_python_interpreter": sys.executable,
}


def arguments(**changes):
    return "-e", json.dumps({name: value for name, value in (SETTINGS | changes).items() if value is not None})


def test_hosts_are_built_handed_to_the_next_playbook_and_removed(project, modules, tmp_path):
    modules.run("keypair", name="operator", public_key=PUBLIC_KEY)
    ansible, network = Ansible(tmp_path, lab=project.cloud), project.sdk.network
    report = {"ansible.builtin.debug": {"msg": "{{ inventory_hostname }} is {{ ansible_user }}@{{ ansible_host }}"}}
    following = ansible.play([report], hosts="nova_controllers")

    assert ansible.run(PLAYBOOK, "--check", *arguments()).count("changed") == 1
    assert list(network.networks(project_id=project.id)) == []
    built = ansible.run(PLAYBOOK, following, *arguments())
    assert "[WARNING]" not in built.output

    servers = list(project.sdk.compute.servers())
    assert len({server.host_id for server in servers}) == len(servers) == 3
    (group,) = project.sdk.compute.server_groups()
    assert (group.policy, len(group.member_ids)) == ("anti-affinity", 3)
    ports = {port.name: port for port in network.ports()}
    floating = {address.port_id: address.floating_ip_address for address in network.ips()}
    security = network.find_security_group("nova")
    for server in servers:
        for purpose in ("public", "internal", "database"):
            port = ports[f"{server.name}-{purpose}"]
            assert (port.device_id, port.security_group_ids) == (server.id, [security.id])
            assert [pair["ip_address"] for pair in port.allowed_address_pairs] == [*filter(None, [VIPS.get(purpose)])]
        assert f"{server.name} is debian@{floating[ports[f'{server.name}-public'].id]}" in built.output
    assert {purpose: ports[f"nova-vip-{purpose}"].fixed_ips[0]["ip_address"] for purpose in VIPS} == VIPS
    assert [subnet.name for subnet in network.subnets(project_id=project.id) if subnet.gateway_ip] == ["nova-public"]
    rules = [rule for rule in security.security_group_rules if rule["direction"] == "ingress"]
    assert {rule["protocol"] for rule in rules if rule["remote_group_id"]} & {"vrrp", "112"}
    assert {rule["port_range_min"] for rule in rules if rule["remote_ip_prefix"] == "192.0.2.0/24"} >= {5000, 8774}
    for port in (5672, 6642, 6081, 16514):
        assert [rule["remote_ip_prefix"] for rule in rules if rule["port_range_min"] == port] == ["10.5.1.0/24"]

    again = ansible.run(PLAYBOOK, following, "--check", *arguments())
    assert (again.count("changed"), again.output.count(" is debian@")) == (0, 3)
    ansible.run(PLAYBOOK, *arguments(nova_hosts_state="absent"))
    assert modules.run("topology_info")["resources"] == []


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"nova_hosts_image": None}, "Set nova_hosts_image."),
        ({"nova_hosts_count": 4}, "must be 3, 5 or 7"),
        ({"nova_ha_vips": ["10.6.0.10"]}, "10.6.0.10 is in none of"),
    ],
)
def test_bad_settings_are_refused_without_a_cloud(changes, cause, tmp_path):
    run = Ansible(tmp_path).attempt(PLAYBOOK, *arguments(**changes))
    assert run.code != 0
    assert cause in run.output
