"""The collection's playbooks and the drift callback, in the real ansible-playbook."""

import json
import re

import pytest
import yaml

from tests.support import faults
from tests.support.playbook import Ansible
from tests.support.scenario import PUBLIC_KEY, network

pytestmark = [pytest.mark.slow, pytest.mark.exhaustive]

SERVER = {"image": "cirros", "flavor": "m1.tiny", "network": "shop", "security_groups": ["web"]}
SHOP = [
    {"keypair": {"name": "deploy", "public_key_file": "keys/deploy.pub"}},
    {"network": {"name": "shop", "mtu": 1400}},
    {"subnet": {"name": "shop", "network": "shop", "cidr": "10.0.0.0/24", "dns_nameservers": ["192.0.2.53"]}},
    *network("backend", "10.0.1.0/24"),
    {"router": {"name": "shop", "network": "public", "interfaces": ["shop", "backend"]}},
    {"security_group": {"name": "web"}},
    {"security_group_rule": {"security_group": "web", "protocol": "tcp", "port_range_min": 80, "port_range_max": 80}},
    {"security_group": {"name": "db", "security_group_rules": [{"protocol": "tcp", "remote_group": "web"}]}},
    {"server": {"name": "web1", **SERVER, "metadata": {"tier": "web"}}},
    {"server": {"name": "web2", **SERVER}},
    {"volume": {"name": "data", "size": 1, "description": "orders"}},
]
TEN_CHANGES = {
    ("keypair", "deploy"): "create",
    ("network", "shop"): ["mtu"],
    ("subnet", "shop"): ["dns_nameservers"],
    ("subnet", "backend"): "create",
    ("router", "shop"): ["interfaces"],
    ("security_group_rule", "web tcp/80 from 0.0.0.0/0"): "create",
    ("security_group", "db"): ["security_group_rules"],
    ("server", "web1"): ["metadata"],
    ("server", "web2"): ["security_groups"],
    ("volume", "data"): ["description"],
}


def make_ten_changes(sdk):
    neutron, nova, cinder = sdk.network, sdk.compute, sdk.block_storage
    web, db = neutron.find_security_group("web"), neutron.find_security_group("db")
    backend = neutron.find_subnet("backend")
    nova.delete_keypair("deploy")
    neutron.update_network(neutron.find_network("shop"), mtu=1300)
    neutron.update_subnet(neutron.find_subnet("shop"), dns_nameservers=[])
    neutron.remove_interface_from_router(neutron.find_router("shop"), subnet=backend.id)
    neutron.delete_subnet(backend)
    neutron.delete_security_group_rule(next(neutron.security_group_rules(security_group_id=web.id, protocol="tcp")))
    neutron.create_security_group_rule(security_group_id=db.id, direction="ingress")
    nova.set_server_metadata(nova.find_server("web1"), tier="db")
    neutron.update_port(next(neutron.ports(device_id=nova.find_server("web2").id)), security_group_ids=[db.id])
    cinder.update_volume(cinder.find_volume("data"), description="scratch")


def report(directory):
    return json.loads((directory / "drift.json").read_text())


def findings(directory):
    changes = report(directory)["changes"]
    found = {(c["kind"], c["name"]): list(c["fields"]) if c["action"] == "update" else c["action"] for c in changes}
    assert len(found) == len(changes)
    return found


@pytest.fixture
def ansible(modules, proxy, tmp_path):
    """Finds its clouds.yaml in the working directory, and reaches the cloud through the proxy."""
    ansible = Ansible(tmp_path / "work")
    del ansible.environment["OS_CLIENT_CONFIG_FILE"]
    ansible.write("clouds.yaml", {"clouds": {"shop": modules.through(proxy).cloud, "other": {}}})
    ansible.environment["ANSIBLE_SHOW_CUSTOM_STATS"] = "true"
    return ansible


def test_ten_changes_are_reported_and_one_run_repairs_them(ansible, project, proxy):
    ansible.write("keys/deploy.pub", PUBLIC_KEY)
    stack = yaml.safe_dump({"topology_name": "shop", "topology_resources": SHOP})
    ansible.write("stack.yml", "\ufeff" + stack.replace("\n", "\r\n"))
    given = ("-e", "@stack.yml", "-e", "cloud=shop topology_prune=false audit_report_dir=out")
    out = ansible.directory / "out"

    assert '"changes": 12' in ansible.run("plumbline.cloud.deploy", *given).output
    make_ten_changes(project.sdk)
    stray = project.sdk.network.create_network(name="stray")
    written = len(proxy.writes)

    audit = ansible.attempt("plumbline.cloud.audit", *given)
    assert audit.code != 0
    assert findings(out) == TEN_CHANGES
    assert report(out)["unmanaged"] == [{"kind": "network", "name": "stray", "id": stray.id}]
    assert str(out / "drift.html") in audit.output
    assert '"status": "drifted"' in audit.output
    ansible.run("plumbline.cloud.audit", *given, "-e", "audit_fail_on_drift=false")

    tasks = [{f"plumbline.cloud.{kind}": options} for entry in SHOP for kind, options in entry.items()]
    environment = {"ANSIBLE_CALLBACKS_ENABLED": "plumbline.cloud.drift", "OS_CLOUD": "shop"}
    ansible.run(ansible.play(tasks), "--check", "-e", "audit_report_dir=tasks", environment=environment)
    assert findings(ansible.directory / "tasks") == TEN_CHANGES
    assert len(proxy.writes) == written

    assert '"changes": 10' in ansible.run("plumbline.cloud.deploy", *given).output
    ansible.run("plumbline.cloud.audit", *given, environment={"PLUMBLINE_IN_PROCESS": "0"})
    assert (report(out)["status"], report(out)["changes"]) == ("clean", [])

    ansible.run("plumbline.cloud.destroy", *given)
    assert [one.name for one in project.sdk.network.networks(project_id=project.id)] == ["stray"]
    assert [*project.sdk.compute.servers(), *project.sdk.compute.keypairs()] == []


@pytest.mark.guard
def test_what_cannot_be_read_is_never_clean_nor_exported(ansible, proxy):
    ansible.write("stack.yml", {"topology_name": "shop", "topology_resources": [], "cloud": "shop"})
    before = (ansible.directory / "stack.yml").read_text()
    proxy.add(faults.answer(403), service="neutron", path="/routers")

    audit = ansible.attempt("plumbline.cloud.audit", "-e", "@stack.yml", "-e", "audit_fail_on_drift=false")
    assert audit.code != 0
    assert report(ansible.directory / "drift-report")["status"] == "error"
    assert re.search(r"^  ERROR +.*router", audit.output, re.MULTILINE)
    assert '"graph"' not in audit.output

    export = ansible.attempt("plumbline.cloud.export", "-e", "cloud=shop export_file=stack.yml export_overwrite=true")
    assert export.code != 0
    assert "Listing router" in export.output
    assert (ansible.directory / "stack.yml").read_text() == before


@pytest.mark.parametrize("playbook", ["deploy", "destroy"])
def test_an_undefined_variable_in_an_entry_stops_the_run(ansible, proxy, playbook):
    ansible.write("stack.yml", {"topology_name": "a", "topology_resources": [{"network": {"name": "{{ typo }}"}}]})
    run = ansible.attempt(f"plumbline.cloud.{playbook}", "-e", "@stack.yml", "-e", "cloud=shop topology_prune=true")
    assert run.code != 0
    assert "'typo' is undefined" in run.output
    assert proxy.requests == []
