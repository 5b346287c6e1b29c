import threading

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.scheduler import (
    Job,
    State,
    break_circles,
    run_jobs,
)


def test_independent_jobs_run_together():
    meeting = threading.Barrier(3, timeout=30)
    jobs = [Job(str(number), meeting.wait) for number in range(3)]
    run_jobs(jobs, concurrency=3)
    assert {step.state for step in jobs} == {State.DONE}


def test_a_lock_keeps_jobs_apart_without_holding_a_thread():
    free_job_ran, events = threading.Event(), []

    def locked():
        events.append("in")
        assert free_job_ran.wait(30)
        events.append("out")

    jobs = [*(Job("locked", locked, lock="balancer") for number in range(3)), Job("free", free_job_ran.set)]
    run_jobs(jobs, concurrency=2)
    assert events == ["in", "out"] * 3


def test_only_a_need_passes_a_failure_on():
    broken = Job("broken", lambda: 1 / 0)
    needy, later = Job("needy", list, needs={broken}), Job("later", list, after={broken})
    run_jobs([needy, later, broken], concurrency=2)
    assert (broken.state, needy.state, later.state) == (State.FAILED, State.SKIPPED, State.DONE)


def test_a_circle_is_named_and_can_be_broken_at_its_weakest_edge():
    first, second = Job("first", list), Job("second", list)
    first.needs, second.after = {second}, {first}
    with pytest.raises(InvalidInput, match=r"first needs second|second needs first"):
        run_jobs([first, second], concurrency=1)
    break_circles([first, second])
    assert (first.needs, second.after) == ({second}, set())
