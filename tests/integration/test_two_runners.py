"""Runs that share nothing but the cloud."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.network.floating import assignment

from tests.support import faults
from tests.support.fault_proxy import FaultProxy
from tests.support.scenario import network


def in_parallel(modules, module, *tasks):
    """Threads share no lock, as a process's file locks are its own."""
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda options: modules.run(module, **options), tasks))


def test_two_runners_of_one_stack_make_one_of_each(modules, project):
    stack = {"name": "shop", "resources": [*network("shop", "10.0.0.0/24"), {"volume": {"name": "data", "size": 1}}]}
    assert sorted(len(result["changes"]) for result in in_parallel(modules, "topology", stack, stack)) == [0, 3]
    assert [one.name for one in project.sdk.block_storage.volumes()] == ["data"]


def test_only_a_run_that_writes_takes_a_lease(modules, proxy):
    stack, tasks = {"name": "shop", "resources": [{"network": {"name": "shop"}}]}, modules.through(proxy)
    tasks.check("topology", **stack)
    modules.run("topology", **stack)
    tasks.run("topology", **stack)
    assert not any(request.is_lease for request in proxy.requests)
    tasks.run("topology", **stack, state="absent")
    assert any(request.is_lease for request in proxy.requests)


def test_two_lone_tasks_settle_on_one_resource(modules, project, proxy):
    both_have_planned = threading.Barrier(2, timeout=120)
    proxy.add(faults.call(lambda request: both_have_planned.wait()), method="POST", path="/volumes$")
    task = {"name": "data", "size": 1}
    results = in_parallel(modules.through(proxy), "volume", task, task)
    (volume,) = project.sdk.block_storage.volumes()
    assert [result["id"] for result in results] == [volume.id] * 2


def test_a_rerun_waits_for_the_request_of_a_killed_run(modules, project, proxy):
    """The first run hears nothing more after its creation sets out, which arrives only once the rerun has begun."""
    stack, rerun_has_begun = {"name": "shop", "resources": [{"volume": {"name": "data", "size": 1}}]}, threading.Event()
    slow = proxy.add(
        faults.in_flight(faults.answer(400), lambda: rerun_has_begun.wait(300)),
        method="POST",
        path="/volumes$",
        times=1,
    )
    cut = proxy.add(faults.answer(400), method="DELETE", path="plumbline.lease")
    assert modules.through(proxy).attempt("topology", **stack)["failed"]
    with FaultProxy() as second:
        second.add(faults.call(lambda request: rerun_has_begun.set()), path="/security-groups", nth=2)
        modules.through(second).run("topology", **stack)
    assert (slow.fired, cut.fired > 0, [one.name for one in project.sdk.block_storage.volumes()]) == (1, True, ["data"])


class NeverShared:
    def setdefault(self, key, lock):
        return lock


@pytest.mark.exhaustive
def test_two_tasks_that_reach_for_one_free_floating_ip_get_one_each(modules, project, proxy, monkeypatch):
    monkeypatch.setattr(assignment, "_THREAD_LOCKS", NeverShared())
    routed = [
        *network("shop", "10.0.0.0/24"),
        {"router": {"name": "shop", "network": "public", "interfaces": ["shop"]}},
    ]
    modules.run_all(*routed, *({"port": {"name": name, "network": "shop"}} for name in "ab"))
    project.sdk.network.create_ip(floating_network_id=project.sdk.network.find_network("public").id)
    both_have_chosen = threading.Barrier(2, timeout=120)
    meeting = proxy.add(faults.call(lambda request: both_have_chosen.wait()), method="PUT", path="lease", times=2)
    tasks = ({"port": name, "network": "public", "reuse": True} for name in "ab")
    results = in_parallel(modules.through(proxy), "floating_ip", *tasks)
    assert (meeting.fired, len({result["id"] for result in results})) == (2, 2)
    assert len({address.port_id for address in project.sdk.network.ips()} - {None}) == 2
