import threading

import pytest
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.errors import InvalidInput
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.scheduler import (
    Job,
    State,
    break_circles,
    check_order,
    run_jobs,
)
from hypothesis import given, settings
from hypothesis import strategies as st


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


EDGES = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=10)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(needs=EDGES, after=EDGES)
def test_no_circle_is_left_and_a_need_goes_only_from_a_circle_of_needs(needs, after):
    jobs = [Job(str(number)) for number in range(6)]
    for name, edges in (("needs", needs), ("after", after)):
        for first, then in edges:
            getattr(jobs[then], name).add(jobs[first])

    def leads(start, end, edges):
        reached = {start}
        for _job in jobs:
            reached |= {then for first, then in edges if first in reached}
        return end in reached

    break_circles(jobs)
    check_order(jobs)
    assert all(jobs[first] in jobs[then].needs or leads(then, first, needs) for first, then in needs)
    assert all(jobs[first] in jobs[then].after or leads(then, first, needs | after) for first, then in after)


def test_each_further_circle_costs_the_same():
    class CountedJob(Job):
        looks = 0

        def __hash__(self):
            CountedJob.looks += 1
            return id(self)

    def cost(circles):
        join = CountedJob("")
        jobs = [CountedJob(str(number), after={join}) for number in range(circles)]
        join.needs, CountedJob.looks = set(jobs), 0
        break_circles([*jobs, join])
        assert not any(job.after for job in jobs)
        return CountedJob.looks

    assert cost(400) <= 11 * cost(40)


def test_queued_jobs_do_not_run_after_an_interruption():
    interrupted, ran, threads = threading.Event(), [], []

    def interrupt(job):
        raise KeyboardInterrupt

    first = Job("first", lambda: threads.append(threading.current_thread()))
    jobs = [first, Job("slow", lambda: interrupted.wait(30)), Job("queued", lambda: ran.append("queued"))]
    with pytest.raises(KeyboardInterrupt):
        run_jobs(jobs, concurrency=1, finished=interrupt)
    interrupted.set()
    threads[0].join(30)
    assert not threads[0].is_alive()
    assert not ran
