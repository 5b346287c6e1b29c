"""A replacement keeps whatever the task omits, and loses nothing when it fails. The rows are in replacements/."""

import importlib
import itertools
import json
import multiprocessing
import socket
from pathlib import Path

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.fields import Role
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

from tests.support import faults
from tests.support.cloud_state import Reader
from tests.support.plan_check import Witness, differing
from tests.support.replacement import run_task, what_differs
from tests.support.scenario import network, undone
from tests.support.servers import TINY

pytestmark = pytest.mark.slow

ROWS = [
    row
    for file in sorted(Path(__file__).with_name("replacements").glob("*.py"))
    for row in importlib.import_module(f"tests.integration.replacements.{file.stem}").REPLACEMENTS
]
WITHOUT_A_ROW = {
    "floating_ip": "Only its network is fixed, and every test's project would see a second external one.",
    "federation_idp": "Its replacement has the same id, and test_domains_and_federation.py checks what that keeps.",
    "volume_backup": "Only one that has failed is replaced, as a new one would hold other data.",
}
REPLACEABLE = sorted(
    name
    for name, kind in OPENSTACK.kinds.items()
    if kind.is_entry and any(field.option and (field.role is Role.FIXED or field.fixed_when) for field in kind.fields)
)
NOTHING_IS_LEFT = "The old one is deleted first, so nothing is left if the cloud then refuses the new one."


def test_every_replaceable_kind_has_a_row():
    assert sorted({row.kind for row in ROWS} | WITHOUT_A_ROW.keys()) == REPLACEABLE


@pytest.mark.parametrize("name", sorted({row.kind for row in ROWS}))
def test_every_field_and_attachment_has_a_sample_or_a_reason(name):
    kind, rows = OPENSTACK.kinds[name], [row for row in ROWS if row.kind == name]
    needed = {field.name for field in kind.fields if field.compared and field.option}
    needed |= {child.name for child in OPENSTACK.kinds.deleted_with(name)}
    values = [item for row in rows for item in (*row.samples.items(), *row.change.items())]
    sampled = {option for option, value in values if kind.field[option].is_significant(value)}
    sampled |= {child for row in rows for entry in row.attached for child in entry}
    excused = {option for row in rows for option in row.unsampled}
    assert needed - sampled == excused


class Subject:
    """A row's resource, built with its samples and attachments."""

    def __init__(self, row, request, proxy, admin_sdk):
        for service in row.services:  # before the project logs in, so that its catalog lists them
            request.getfixturevalue(service)
        self.row, self.project = row, request.getfixturevalue("project")
        modules = request.getfixturevalue("admin_modules" if row.admin else "modules")
        self.witness = Witness(modules, proxy, Reader(self.project, admin_sdk if row.admin else None))
        self.modules = self.witness.modules
        self._closed_port = socket.socket()
        request.addfinalizer(self._closed_port.close)
        self._closed_port.bind(("127.0.0.1", 0))
        if row.admin:  # what belongs to no project would outlive this one
            request.addfinalizer(lambda: modules.run_all(*undone(self._filled(row.given))))
            request.addfinalizer(lambda: modules.run(row.kind, state="absent", **self._filled(row.key)))
        self.modules.run_all(*self._filled(row.given))
        made = self.modules.run(row.kind, **self._filled(row.key | row.samples | row.unreadable))
        self.modules.run_all(*self._filled(row.attached))
        row.by_hand(self.project.sdk, made)

    def _filled(self, options):
        text = json.dumps(options).replace("CLOSED_PORT", "{}:{}".format(*self._closed_port.getsockname()))
        return json.loads(text.replace("PROJECT", self.project.name))

    def task(self, change):
        return self._filled(self.row.key | self.row.unreadable | change | {"allow_replace": True})

    def await_rest(self):
        """Octavia shows a write's values at once, while the load balancer around them is still at work on it."""
        for key in (key for key in self.witness.state() if key.kind == "loadbalancer"):
            self.project.sdk.load_balancer.wait_for_load_balancer(key.id, interval=0.2)

    def assert_only_the_change(self, before, after):
        kind = OPENSTACK.kinds[self.row.kind]
        changed = {f"{kind.name}.{kind.field[name].api_name}" for name in self.row.change}
        found = what_differs(before, after, self.row.change)
        unexpected = found - changed - set(self.row.follows)
        assert not unexpected, sorted(unexpected)
        assert found


def by_risk(row):
    could_lose_data = row.kind == "server" or OPENSTACK.kinds[row.kind].holds_data
    return pytest.param(row, id=row.title, marks=() if could_lose_data else pytest.mark.exhaustive)


@pytest.mark.parametrize("row", [by_risk(row) for row in ROWS])
def test_a_replacement_keeps_what_the_task_omits(row, request, proxy, admin_sdk):
    subject = Subject(row, request, proxy, admin_sdk)
    task, witness = subject.task(row.change), subject.witness
    plan = subject.modules.check(row.kind, **task)
    before = witness.state()

    if NOTHING_IS_LEFT not in plan["changes"][0]["side_effects"]:
        refusal = proxy.add(faults.answer(400, {"message": "Not today."}), method="POST", write=True, times=1)
        result = subject.modules.attempt(row.kind, **task)
        assert refusal.fired
        assert f"The old {row.kind} is as it was." in result["msg"]
        assert_untouched(before, witness.state())

    _plan, _result, evidence = witness.run(row.kind, **task)
    subject.assert_only_the_change(before, evidence.after)
    assert not subject.modules.run(row.kind, **task)["changed"]


def assert_untouched(before, after):
    assert after.keys() == before.keys()
    assert {key: names for key in before if (names := differing(key.kind, before[key], after[key]))} == {}
    assert [row.get("status") for row in before.values()] == [after[key].get("status") for key in before]


def was_killed(modules, proxy, kind, task, **write):
    """Run the task, and kill it after this write. A run that never sends the write must succeed."""
    arguments = modules.cloud, modules.directory, kind, task
    process = multiprocessing.get_context("forkserver").Process(target=run_task, args=arguments)
    rule = proxy.add(faults.after_forwarding(faults.call(lambda request: process.kill())), **write)
    process.start()
    process.join()
    proxy.rules.remove(rule)
    assert rule.fired or process.exitcode == 0
    return bool(rule.fired)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "row", [row for row in ROWS if row.is_killed and row.change.keys() <= row.samples.keys()], ids=lambda row: row.title
)
def test_a_rerun_heals_a_replacement_that_was_killed_at_any_write(row, request, proxy, admin_sdk):
    """The changed field goes back and forth, and each run is killed one write later than the last."""
    subject = Subject(row, request, proxy, admin_sdk)
    modules = subject.modules
    back = {name: row.samples[name] for name in row.change}
    assert modules.check(row.kind, **subject.task(row.change))["changed"]
    before = subject.witness.state()
    for nth in itertools.count(1):
        task = subject.task(row.change)
        if not was_killed(modules, proxy, row.kind, task, write=True, nth=nth):
            break
        if not modules.run(row.kind, **task)["changed"]:
            subject.await_rest()
        subject.assert_only_the_change(before, subject.witness.state())
        modules.run(row.kind, **subject.task(back))
        before = subject.witness.state()
    assert nth > 2


def test_a_subnet_stays_if_its_replacement_would_overlap_another(project, modules, proxy):
    modules.run_all(*network("a", "10.0.0.0/24"), {"subnet": {"name": "b", "network": "a", "cidr": "10.0.1.0/24"}})
    message = modules.through(proxy).is_blocked("subnet", name="a", cidr="10.0.0.0/23", allow_replace=True)
    assert "10.0.1.0/24" in message
    assert proxy.writes == []


def test_a_server_stays_if_nova_would_refuse_its_replacement(project, modules, proxy, admin_sdk):
    modules.run("server", name="db", nics=[], **TINY)
    modules.run("image", name="large", filename=__file__, disk_format="raw", min_disk=500)
    admin_sdk.compute.put(f"/os-quota-sets/{project.id}", json={"quota_set": {"ram": 1, "force": True}})
    for change, reason in (
        ({"availability_zone": "nowhere"}, "there is no zone 'nowhere'"),
        ({"image": "large"}, "needs a disk of 500 GiB"),
        ({"config_drive": True, "flavor": "m1.small"}, "MiB of memory"),
    ):
        assert reason in modules.through(proxy).is_blocked("server", name="db", allow_replace=True, **change)
    assert proxy.writes == []


def test_an_unfinished_replacement_that_is_itself_replaced_passes_all_on(project, modules, proxy):
    modules.run_all(
        *network("a", "10.0.0.0/24"),
        {"router": {"name": "edge", "network": "public", "interfaces": ["a"]}},
        {"volume": {"name": "data", "size": 1}},
        {"server": {"name": "db", "network": "a", "auto_ip": True, "volumes": ["data"], **TINY}},
    )
    watched, booting = modules.through(proxy), {"service": "nova", "method": "POST", "path": "/servers$", "nth": 2}
    for change in ({"userdata": "first", "description": "Orders"}, {"userdata": "second"}):
        assert was_killed(watched, proxy, "server", {"name": "db", "allow_replace": True, **change}, **booting)
    server_id = modules.run("server", name="db", userdata="second", allow_replace=True)["id"]
    ((address,), (port,)) = project.sdk.network.ips(), project.sdk.network.ports(device_id=server_id)
    assert address.port_id == port.id
    assert [one["server_id"] for one in project.sdk.block_storage.find_volume("data").attachments] == [server_id]


ENABLING_A_TRUNK = {"method": "PUT", "path": "/trunks/[^/]+$"}
KILLS = {
    "deleting a server": ("server-key_name", [{"service": "nova", "method": "DELETE"}]),
    "building a server": ("server-config_drive", [{"service": "nova", "method": "POST", "nth": 2}]),
    "stopping a server": ("server-config_drive", [{"service": "nova", "method": "POST", "path": "/action$"}]),
    "moving a floating IP": ("loadbalancer-vip_address", [{"method": "PUT", "path": "/floatingips/[^/]+$"}]),
    "deleting a network": (
        "network-provider_segmentation_id",
        [{"method": "DELETE", "path": "/(networks|subnets)/[^/]+$"}],
    ),
    "enabling a trunk": ("trunk-port", [ENABLING_A_TRUNK]),
    "erasing the journal": ("trunk-port", [ENABLING_A_TRUNK, {"method": "DELETE", "path": r"/tags/.*kept\."}]),
}


@pytest.mark.parametrize(("title", "writes"), KILLS.values(), ids=KILLS)
def test_a_rerun_inherits_all_after_a_kill(title, writes, request, proxy, admin_sdk):
    """One run is killed at each of the writes."""
    (row,) = (row for row in ROWS if row.title == title)
    subject = Subject(row, request, proxy, admin_sdk)
    modules, task = subject.modules, subject.task(row.change)
    assert modules.check(row.kind, **task)["changed"]
    before = subject.witness.state()
    for write in writes:
        assert was_killed(modules, proxy, row.kind, task, **{"nth": 1} | write)
    modules.run(row.kind, **task)
    subject.assert_only_the_change(before, subject.witness.state())
