"""An export audits clean where it was taken, and builds the same stack in an empty project."""

import json
import re

import pytest

from tests.lab.projects import temporary_project
from tests.support.modules import Modules
from tests.support.playbook import Ansible
from tests.support.scenario import PUBLIC_KEY, network

pytestmark = [pytest.mark.slow, pytest.mark.exhaustive]

SSH = {"protocol": "tcp", "port_range_min": 22, "port_range_max": 22}


def without_ids(resources):
    return sorted(re.sub(r"[0-9a-f]{8}-[0-9a-f-]{27}", "ID", json.dumps(entry)) for entry in resources)


def test_awkward_names_and_twins_survive_the_round_trip(modules, project, tmp_path):
    neutron = project.sdk.network
    router = neutron.create_router(name="no", description="{% raw %} 12:30")
    for number, name in enumerate(("{{ 7 * 7 }}", "01234", "twin", "twin", "")):
        made = neutron.create_network(name=name, description=f"number {number}")
        cidr = f"10.0.{number}.0/24"
        subnet = neutron.create_subnet(name=name and "main", network_id=made.id, cidr=cidr, ip_version=4)
        neutron.add_interface_to_router(router, subnet=subnet.id)
    left, right = (neutron.create_security_group(name="null", description=side) for side in ("left", "right"))
    for group, remote in ((left, right), (right, left), (neutron.find_security_group("default"), left)):
        neutron.create_security_group_rule(security_group_id=group.id, direction="ingress", remote_group_id=remote.id)
    for owner in ("prod", "a topology whose name is much too long to fit in a mark"):
        modules.run("topology", name=owner, resources=[{"network": {"name": owner}}])

    with temporary_project("test", quick_login=True) as empty:
        ansible = Ansible(tmp_path, source=project.cloud, empty=empty.cloud)
        ansible.run("plumbline.cloud.export", "-e", "cloud=source export_file=new/stack.yml")
        ansible.run("plumbline.cloud.audit", "-e", "@new/stack.yml", "-e", "cloud=source audit_unmanaged_is_drift=true")
        ansible.run("plumbline.cloud.deploy", "-e", "@new/stack.yml", "-e", "cloud=empty")

        original, copy = modules.run("topology_info"), Modules(empty.cloud, tmp_path)
        assert not copy.run("topology", name=original["name"], resources=original["resources"])["changed"]
        for entry in original["resources"]:
            entry.get("network", {}).pop("marked_by", None)
        assert without_ids(copy.run("topology_info")["resources"]) == without_ids(original["resources"])


def test_an_export_says_only_what_matters_even_for_an_admin(admin_modules):
    rule = {"direction": "ingress", "ether_type": "IPv4", **SSH}
    pools = [{"start": "10.0.2.10", "end": "10.0.2.20"}]
    tidy = [
        {"network": {"name": "shop", "mtu": 1400}},
        network("shop", "10.0.0.0/24")[1],
        {"subnet": {"name": "side", "network": "shop", "cidr": "10.0.1.0/24", "is_dhcp_enabled": False}},
        {"subnet": {"name": "small", "network": "shop", "cidr": "10.0.2.0/24", "allocation_pools": pools}},
        {"router": {"name": "shop", "network": "public", "interfaces": [{"subnet": "shop"}]}},
        {"security_group": {"name": "closed", "security_group_rules": []}},
        {"security_group": {"name": "ssh", "security_group_rules": [rule]}},
    ]
    admin_modules.run("topology", name="my shop", resources=tidy)
    exported = admin_modules.run("topology_info")
    assert (exported["name"], exported["resources"]) == ("my shop", tidy)


APPLICATION = [
    {"keypair": {"name": "deploy", "public_key": PUBLIC_KEY}},
    *network("shop", "10.0.0.0/24"),
    {"router": {"name": "shop", "network": "public", "interfaces": ["shop"]}},
    {"floating_ip": {"name": "spare", "network": "public"}},
    {
        "server": {
            "name": "web",
            "image": "cirros",
            "flavor": "m1.tiny",
            "network": "shop",
            "key_name": "deploy",
            "boot_from_volume": True,
            "volume_size": 1,
            "terminate_volume": True,
            "auto_ip": True,
        }
    },
    {"volume": {"name": "data", "size": 1}},
    {"server_volume": {"server": "web", "volume": "data"}},
    {"loadbalancer": {"name": "shop", "vip_subnet": "shop", "floating_ip": "public"}},
    {"lb_listener": {"name": "http", "load_balancer": "shop", "protocol": "HTTP", "protocol_port": 80}},
    {"lb_pool": {"name": "web", "listener": "http", "protocol": "HTTP", "lb_algorithm": "ROUND_ROBIN"}},
    {"lb_member": {"name": "web", "pool": "web", "address": "192.0.2.1", "protocol_port": 80}},
]


def test_an_application_is_covered_copied_and_deleted_by_its_marks(modules, project, tmp_path):
    modules.run("topology", name="shop", resources=APPLICATION)
    exported = modules.run("topology_info")["resources"]
    for resources in (APPLICATION, exported):
        audit = modules.check("topology", name="shop", resources=resources, prune=True, report_unmanaged=True)
        assert (audit["changes"], audit["unmanaged"]) == ([], [])
    (pool,) = (entry["lb_pool"] for entry in exported if "lb_pool" in entry)
    assert pool["members"] == [{"name": "web", "address": "192.0.2.1", "protocol_port": 80}]

    with temporary_project("test", quick_login=True) as empty:
        copy = Modules(empty.cloud, tmp_path)
        copy.run("topology", name="shop", resources=exported)
        assert without_ids(copy.run("topology_info")["resources"]) == without_ids(exported)

    guest = {"name": "guest", "load_balancer": "shop", "protocol": "TCP", "protocol_port": 22}
    modules.run("lb_listener", **guest)
    assert "lb_listener 'guest'" in modules.refuses("topology", name="shop", state="absent")
    modules.run("topology", name="shop", state="absent", resources=[{"lb_listener": guest}])
    assert modules.run("topology_info")["resources"] == []
    assert [*project.sdk.block_storage.volumes(), *project.sdk.network.ips()] == []
