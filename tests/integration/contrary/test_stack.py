"""A plain member deploys, audits, exports and destroys a stack, with the collection's own playbooks."""

import json

import pytest
import yaml

from tests.lab.projects import temporary_project
from tests.support.cloud_state import Reader
from tests.support.modules import Modules
from tests.support.playbook import Ansible
from tests.support.scenario import PUBLIC_KEY, network

pytestmark = pytest.mark.slow

MACHINE = {"image": "cirros", "flavor": "m1.tiny", "key_name": "deploy"}
SERVER = {**MACHINE, "security_groups": ["web"]}
PORTS = (22, 80, 443)
# Three of a kind take more than a page.
SHOP = [
    {"keypair": {"name": "deploy", "public_key": PUBLIC_KEY}},
    *({"server_group": {"name": name, "policy": "soft-anti-affinity"}} for name in ("web", "db", "cache")),
    *network("backend", "10.0.1.0/24"),
    {"security_group": {"name": "web"}},
    *(
        {"security_group_rule": {"security_group": "web", "protocol": "tcp", "port_range_min": n, "port_range_max": n}}
        for n in PORTS
    ),
    {"port": {"name": "db", "network": "backend", "fixed_ips": [{"ip_address": "10.0.1.50"}]}},
    {"server": {"name": "web1", **SERVER, "network": "public", "metadata": {"tier": "web"}, "server_group": "web"}},
    {"server": {"name": "web2", **SERVER, "nics": [{"net-name": "backend"}, {"net-name": "public"}]}},
    {"server": {"name": "db", **MACHINE, "nics": [{"port-name": "db"}]}},
    {"volume": {"name": "data", "size": 1, "availability_zone": "north-1"}},
    {"volume": {"name": "logs", "size": 1}},
    {"volume": {"name": "spare", "size": 1, "volume_type": "fast"}},
    {"server_volume": {"server": "db", "volume": "data"}},
]


def contents(project):
    """The kind and name of all that the project holds, but for its default security group."""
    rows = Reader(project).read(["nova", "neutron", "cinder"]).items()
    found = [(key.kind, row.get("name", "")) for key, row in rows if key.kind != "security_group_rule"]
    return sorted(one for one in found if one != ("security_group", "default"))


def test_a_stack_is_deployed_audited_exported_and_destroyed(project, tmp_path):
    ansible = Ansible(tmp_path, shop=project.cloud)
    ansible.write("shop.yml", {"topology_name": "shop", "topology_resources": SHOP})

    def playbook(name, *variables, file="shop.yml"):
        return ansible.attempt(f"plumbline.cloud.{name}", "-e", f"@{file}", "-e", " ".join(("cloud=shop", *variables)))

    def succeeds(name, *variables, **file):
        run = playbook(name, *variables, **file)
        assert run.code == 0, run.output
        return run

    def report():
        return json.loads((tmp_path / "drift-report/drift.json").read_text())

    assert succeeds("deploy").count("changed")
    built = contents(project)
    named = {(kind, entry["name"]) for one in SHOP for kind, entry in one.items() if "name" in entry}
    # Nova's listing of server groups has no link to its next page, so the reader sees only two of them.
    assert {one for one in named if one[0] != "server_group"} <= set(built)
    assert succeeds("deploy").count("changed") == 0

    succeeds("audit", "audit_unmanaged_is_drift=true")
    assert (report()["changes"], report()["unmanaged"]) == ([], [])
    assert "loadbalancer" in json.dumps(report()["unchecked"])

    project.sdk.compute.set_server_metadata(project.sdk.compute.find_server("web1"), tier="db")
    assert playbook("audit").code
    assert [(one["name"], list(one["fields"])) for one in report()["changes"]] == [("web1", ["metadata"])]
    assert succeeds("deploy").count("changed")

    succeeds("export", "export_file=exported.yml")
    exported = yaml.safe_load((tmp_path / "exported.yml").read_text())["topology_resources"]
    assert named <= {(kind, entry.get("name")) for one in exported for kind, entry in one.items()}
    succeeds("audit", "audit_unmanaged_is_drift=true", file="exported.yml")
    assert contents(project) == built

    succeeds("destroy")
    assert contents(project) == []


def test_an_export_builds_the_same_stack_in_another_project(project, modules, tmp_path):
    private = [entry for entry in SHOP if "public" not in json.dumps(entry.get("server"))]
    modules.run("topology", name="shop", resources=private)
    export = modules.run("topology_info")
    with temporary_project("test", quick_login=True) as other:
        copy = Modules(other.cloud, tmp_path)
        copy.run("topology", name=export["name"], resources=export["resources"])
        assert contents(other) == contents(project)
        assert copy.check("topology", name=export["name"], resources=export["resources"])["changes"] == []


def test_a_stack_with_what_the_cloud_withholds_is_refused_before_any_write(modules, proxy):
    watched = modules.through(proxy)
    for entry, words in (
        ({"router": {"name": "edge", "network": "public", "interfaces": ["a"]}}, ("extension", "router")),
        ({"loadbalancer": {"name": "lb", "vip_subnet": "a"}}, ("Octavia", "403")),
    ):
        message = watched.refuses("topology", name="shop", resources=[*network("a", "10.0.0.0/24"), entry])
        assert all(word in message for word in words), message
    assert proxy.writes == []
