"""A fault or a kill at every write of a deployment and of its removal leaves the same cloud as a calm run."""

import itertools
import os
import signal
import threading

import pytest

from tests.lab.steps import wait_for
from tests.support.fault_stack import NETWORKING, NETWORKING_CENSUS, STACK, STACK_CENSUS, census, topology_process
from tests.support.faults import (
    after_forwarding,
    answer,
    call,
    cap_microversion,
    clock_ahead,
    drop,
    in_turn,
    novel,
    truncate,
)
from tests.support.playbook import Ansible, finish

pytestmark = pytest.mark.slow

PHASES = (("present", STACK_CENSUS), ("absent", {}))


def deploy_and_destroy(flaky, project, record_property, rule):
    for state, expected in PHASES:
        before = rule.fired
        assert flaky.run("topology", name="shop", resources=STACK, state=state)["changed"]
        assert census(project) == expected
        assert flaky.check("topology", name="shop", resources=STACK, state=state)["changes"] == []
        assert rule.fired - before >= 10
        record_property(f"faulted writes to {state}", rule.fired - before)


def test_every_write_loses_its_answer(modules, project, proxy, record_property):
    losses = in_turn(*map(after_forwarding, (drop(), answer(500), answer(504, "<h1>Gateway Time-out</h1>"))))
    rule = proxy.add(losses, write=True, when=novel())
    deploy_and_destroy(modules.through(proxy), project, record_property, rule)


@pytest.mark.usefixtures("short_pauses")
@pytest.mark.exhaustive
def test_every_write_fails_once_on_an_old_cloud_with_flaky_reads_and_short_tokens(
    modules, project, proxy, record_property
):
    count, uses = itertools.count(1), {}

    def is_worn_out(request):
        token = request.headers.get("x-auth-token")
        uses[token] = uses.get(token, 0) + 1
        return token and uses[token] > 40

    expired = proxy.add(answer(401, {"error": {"message": "The token has expired."}}), when=is_worn_out)
    rule = proxy.add(in_turn(answer(500), answer(503), answer(429)), write=True, when=novel())
    unread = proxy.add(
        in_turn(answer(502), drop(), truncate()), method="GET", when=lambda request: next(count) % 5 == 0
    )
    proxy.add(cap_microversion("2.60"), service="nova")
    deploy_and_destroy(modules.through(proxy), project, record_property, rule)
    assert min(expired.fired, unread.fired) > 3


def test_a_kill_after_each_write_in_turn(modules, project, proxy, record_property):
    """Each run gets one new write through, and is killed before it hears the answer."""
    flaky, one_at_a_time = modules.through(proxy), threading.Lock()
    is_new, runs = novel(), []

    def kill(request, forward):
        process = runs[-1]
        with one_at_a_time:
            if process.was_killed:
                return drop()(request, forward)
            response = forward(request)
            if response.status < 400 and is_new(request):
                process.was_killed = True
                os.kill(process.pid, signal.SIGKILL)
            return response

    proxy.add(clock_ahead(lambda: 3600 * len(runs)), method="GET", path="/security-groups$")
    proxy.add(kill, write=True)
    for state, expected in PHASES:
        for kills in range(60):
            process = topology_process(flaky, name="shop", resources=STACK, state=state)
            process.was_killed = False
            runs.append(process)
            process.start()
            process.join()
            if not process.was_killed:
                record_property(f"kills on the way to {state}", kills)
                break
        assert (process.exitcode, kills >= 10) == (0, True)
        assert census(project) == expected


@pytest.mark.exhaustive
def test_a_destroy_bears_a_deletion_that_ends_while_it_reads(modules, project, proxy):
    """A killed run leaves Octavia at work, so a pool can be listed and then be gone when its members are read."""
    kinds = {"network", "subnet", "loadbalancer", "lb_listener", "lb_pool", "lb_member"}
    resources = [entry for entry in STACK if kinds & set(entry)]
    made = modules.run("topology", name="shop", resources=resources)["resources"]["loadbalancer"]["shop"]

    def finish_deleting(request):
        project.sdk.load_balancer.delete_load_balancer(made["id"], cascade=True)
        wait_for("the load balancer to go", lambda: not list(project.sdk.load_balancer.load_balancers()))

    rule = proxy.add(call(finish_deleting), path="/members$", times=1)
    modules.through(proxy).run("topology", name="shop", resources=resources, state="absent")
    assert (rule.fired, census(project)) == (1, {})


@pytest.fixture
def interruptible():
    """A shell's background job ignores SIGINT, and so would every program that it starts."""
    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, former)


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "SIGKILL"])
@pytest.mark.exhaustive
def test_an_interrupted_playbook_is_finished_by_a_rerun(modules, project, proxy, tmp_path, how):
    ansible = Ansible(tmp_path, shop=modules.through(proxy).cloud)
    stack = ansible.write(
        "stack.yml", {"topology_name": "shop", "topology_timeout": 600, "topology_resources": NETWORKING}
    )
    for playbook, expected in (("deploy", NETWORKING_CENSUS), ("destroy", {})):
        arguments = f"plumbline.cloud.{playbook}", "-e", f"@{stack}"
        process = ansible.start(*arguments)
        rule = proxy.add(call(lambda request, group=process.pid: os.killpg(group, how)), write=True, nth=2)
        interrupted = finish(process)
        assert (rule.fired, interrupted.code != 0, "Traceback" in interrupted.output) == (1, True, False)
        ansible.run(*arguments)
        assert census(project) == expected
