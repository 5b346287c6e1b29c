"""Forgetting a hypervisor, against a stand-in for the moments that real services show only now and then."""

import json
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts import hypervisors
from ansible_collections.plumbline.cloud.plugins.module_utils._hosts.host import Host, HostError

HOST, TASK, ADDRESS = "OS-EXT-SRV-ATTR:host", "OS-EXT-STS:task_state", "192.0.2.22"


class Cloud:
    """One dead hypervisor with one server. Time passes only between two polls."""

    def __init__(self):
        self.server = {"id": "s", "name": "two", "status": "ACTIVE", HOST: "old", TASK: None}
        self.migrations, self.writes, self.steps = [], [], []
        agent = {"id": "a", "host": "old", "binary": "ovn", "alive": False, "configurations": {"chassis_name": "c"}}
        self.workers = [[agent] for _worker in range(12)]
        self.announced = None

    def view(self, **_options):
        return self

    def get(self, _service, path, query=None):
        node = {"id": "n", "host_ip": ADDRESS, "state": "down", "service": {"host": "old"}}
        services = [{"id": "v", "host": "old", "state": "down"}] if dict(query or {}).get("host") == "old" else []
        return {
            "/os-services": {"services": services},
            "/os-hypervisors/detail": {"hypervisors": [node]},
            "/os-migrations": {"migrations": self.migrations},
            "/servers/detail": {"servers": [dict(self.server)]},
            "/servers/s": {"server": dict(self.server)},
            "/agents": {"agents": list(self.workers[0])},
        }[path]

    def request(self, *_details, **_options):
        self.writes.append("evacuate")
        self.begin_evacuation()

    def begin_evacuation(self):
        self.server |= {"status": "REBUILD", TASK: "rebuilding"}
        self.migrations.insert(0, migration := {"status": "pre-migrating"})
        self.steps = [
            (self.server, {"status": "ACTIVE", TASK: None}),
            (self.server, {HOST: "other"}),
            (migration, {"status": "done"}),
        ]

    def remove(self, _service, path):
        if path == "/agents/a":
            self.workers[0].clear()  # The others miss Neutron's own announcement.
        self.writes.append(path)

    def ovn_sbctl(self, *arguments):
        self.announced = json.loads(arguments[-1].partition("delete_agent=")[2]) if "set" in arguments else None

    def sleep(self, _seconds):
        for agents in self.workers:
            agents[:] = [agent for agent in agents if agent["id"] != self.announced]

    def wait(self, _what, probe):
        while not (outcome := probe()):
            record, changes = self.steps.pop(0)
            record.update(changes)
        return outcome


@pytest.fixture
def cloud(monkeypatch):
    cloud = Cloud()
    monkeypatch.setattr(hypervisors, "_connected", lambda *_login: nullcontext(cloud))
    monkeypatch.setattr(Host, "run", cloud.ovn_sbctl)
    monkeypatch.setattr(hypervisors, "time", cloud)
    monkeypatch.setattr(hypervisors, "_answers", lambda _address: True)
    monkeypatch.setattr(hypervisors.sql, "column", lambda _url, _query: ["old", "removed"])
    return cloud


def forget(*others, empty_hosts=(ADDRESS,), backend="ovn", **changes):
    usual = {"name": "old", "controller": False, "reinstalled": False, "address": None, "chassis": None}
    lost = [usual | own for own in (changes, *others)]
    host = Host(SimpleNamespace(check_mode=False, no_log_values=set()))
    return hypervisors.forget(host, {}, "", "", lost, empty_hosts, evacuate=True, network_backend=backend, timeout=1)


def test_an_evacuation_is_judged_once_nova_has_recorded_the_new_host(cloud):
    cloud.migrations.append({"status": "accepted"})  # an earlier one, whose message was lost
    assert forget()["node_ids"] == {"old": "n"}
    assert (cloud.writes, cloud.steps) == (["/agents/a", "evacuate", "/os-services/v"], [])


def test_the_evacuation_of_an_interrupted_run_is_awaited(cloud):
    cloud.begin_evacuation()
    forget()
    assert (cloud.writes, cloud.server[HOST]) == (["/agents/a", "/os-services/v"], "other")


def test_a_rebuild_that_waits_for_the_dead_host_is_refused(cloud):
    cloud.server |= {"status": "REBUILD", TASK: "rebuilding"}
    with pytest.raises(HostError, match="in REBUILD"):
        forget()
    assert not cloud.writes


def test_no_worker_of_neutron_keeps_the_agent(cloud):
    forget(reinstalled=True, address=ADDRESS)
    assert (cloud.writes, any(cloud.workers), cloud.announced) == (["/agents/a", "evacuate"], False, None)


def test_an_answer_is_a_sign_of_life_unless_an_empty_host_has_the_address(cloud):
    with pytest.raises(HostError, match="old is not dead"):
        forget(empty_hosts=["192.0.2.23"])
    assert not cloud.writes


def test_a_host_that_was_reinstalled_under_another_name_is_refused(cloud):
    with pytest.raises(HostError, match="as old, but the host is now called new"):
        forget(name="new", reinstalled=True, address=ADDRESS)
    assert not cloud.writes


def test_a_misspelt_name_is_refused_before_another_host_is_forgotten(cloud):
    with pytest.raises(HostError, match=r"no record of .* called 'odl'.* Nova has old down\. Did you mean 'old'"):
        forget({"name": "odl"})
    assert not cloud.writes


@pytest.mark.parametrize("lost", [{"name": "removed"}, {"name": "ctl3", "controller": True}])
def test_a_removed_hypervisor_and_a_mere_controller_need_no_service(cloud, lost):
    assert (forget(**lost)["node_ids"], cloud.writes) == ({}, [])


def test_a_host_that_only_neutron_knows_is_forgotten_there(cloud):
    cloud.workers[0][0]["host"] = "chassis"
    forget(name="chassis")
    assert cloud.writes == ["/agents/a"]


@pytest.mark.parametrize(
    ("backend", "kind", "reinstalled", "is_deleted"),
    [
        ("agents", "Open vSwitch agent", False, True),
        ("agents", "Open vSwitch agent", True, False),
        ("agents", "L3 agent", False, False),
        (None, "Open vSwitch agent", False, False),
    ],
)
def test_without_ovn_a_removed_hosts_agents_go_too(cloud, monkeypatch, backend, kind, reinstalled, is_deleted):
    monkeypatch.delattr(Host, "run")  # There is no ovn-sbctl.
    cloud.workers[0][0] |= {"agent_type": kind, "configurations": {}}
    forget(backend=backend, reinstalled=reinstalled)
    assert ("/agents/a" in cloud.writes) == is_deleted
