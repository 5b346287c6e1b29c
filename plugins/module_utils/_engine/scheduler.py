# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs jobs in dependency order on a bounded number of threads."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from enum import Enum, auto
from graphlib import CycleError, TopologicalSorter
from queue import SimpleQueue
from threading import Thread

from .errors import InvalidInput, Postponed


class State(Enum):
    WAITING = auto()
    DONE = auto()
    FAILED = auto()
    SKIPPED = auto()


@dataclass(eq=False)
class Job:
    label: str
    run: Callable[[], object] | None = None  # None for a job that only joins others
    needs: set[Job] = field(default_factory=set)  # this job is skipped unless they all succeed
    after: set[Job] = field(default_factory=set)  # these only come first
    lock: Hashable | None = None
    state: State = State.WAITING
    error: Exception | None = None

    def execute(self) -> None:
        if any(need.state is not State.DONE for need in self.needs):
            self.state = State.SKIPPED
            return
        try:
            if self.run:
                self.run()
        except Postponed:
            self.state = State.SKIPPED
        except Exception as error:  # noqa: BLE001 (whatever it is, it stops only the jobs that need this one)
            self.state, self.error = State.FAILED, error
        else:
            self.state = State.DONE


def check_order(jobs: Iterable[Job]) -> TopologicalSorter[Job]:
    sorter: TopologicalSorter[Job] = TopologicalSorter()
    for job in jobs:
        sorter.add(job, *job.needs, *job.after)
    try:
        sorter.prepare()
    except CycleError as error:
        circle = " needs ".join(job.label for job in reversed(error.args[1]) if job.label)
        raise InvalidInput(f"These resources depend on each other in a circle: {circle}.") from None
    return sorter


def followers_of(jobs: Iterable[Job]) -> dict[Job, list[Job]]:
    """For each job, those of these that wait for it directly."""
    followers: dict[Job, list[Job]] = defaultdict(list)
    for job in jobs:
        for other in job.needs | job.after:
            followers[other].append(job)
    return followers


def break_circles(jobs: Sequence[Job], *, keep_needs: bool = False) -> None:
    """Drop one edge from each circle: an `after` if the circle has one, and otherwise a need, unless those are kept.

    One search in depth finds them all. It goes on from each dropped edge, as starting again would take quadratic time.
    """
    unchecked = followers_of(reversed(jobs))  # the edges that may be part of a circle; each job's last is being tried
    for start in jobs:
        path = {start: None}  # an ordered set
        while path:
            job = next(reversed(path))
            if not unchecked[job]:
                path.popitem()
            elif not unchecked[follower := unchecked[job][-1]]:
                unchecked[job].pop()
            elif follower not in path:
                path[follower] = None
            else:
                circle = [path.popitem()[0]]
                while circle[-1] is not follower:
                    circle.append(path.popitem()[0])
                first = min(reversed(circle), key=lambda one: one in unchecked[one][-1].needs)
                then = unchecked[first].pop()
                if keep_needs and first in then.needs:
                    return
                then.needs.discard(first)
                then.after.discard(first)
                path[follower] = None


class _Workers:
    """Threads that are started when needed. Unlike a pool's, they do not keep an interrupted task's process alive.

    Each takes its next job from the queue by itself. Handing over every job would cost more than most jobs do.
    """

    def __init__(self, most: int) -> None:
        """With no threads at all, `start` does the job."""
        self._most, self._threads, self._unended = most, 0, 0
        self._is_closed = False
        self._queued: SimpleQueue[Job | None] = SimpleQueue()  # None wakes a thread, so that it ends
        self._ended: SimpleQueue[Job] = SimpleQueue()

    def start(self, job: Job) -> None:
        self._unended += 1
        if not self._most:
            self._work(job)
            return
        self._queued.put(job)
        if self._threads < min(self._unended, self._most):
            self._threads += 1
            Thread(target=self._serve, daemon=True).start()

    def next_ended(self) -> Job:
        job = self._ended.get()
        self._unended -= 1
        return job

    def close(self) -> None:
        """Jobs that are still queued never run."""
        self._is_closed = True
        while self._threads:
            self._queued.put(None)
            self._threads -= 1

    def _serve(self) -> None:
        while (job := self._queued.get()) and not self._is_closed:
            self._work(job)

    def _work(self, job: Job) -> None:
        job.execute()
        self._ended.put(job)


def run_jobs(jobs: Sequence[Job], concurrency: int, finished: Callable[[Job], None] = lambda job: None) -> None:
    """Run every job whose needs succeed. `finished` is called on the caller's thread."""
    sorter = check_order(jobs)
    lock_queues: dict[Hashable, deque[Job]] = defaultdict(deque)  # the first of each has been started
    needs_threads = sum(job.run is not None for job in jobs) > 1
    with closing(_Workers(concurrency if needs_threads else 0)) as workers:
        while sorter.is_active():
            for job in sorter.get_ready():
                if job.lock:
                    lock_queues[job.lock].append(job)
                if not job.lock or lock_queues[job.lock][0] is job:
                    workers.start(job)
            job = workers.next_ended()
            sorter.done(job)
            finished(job)
            if job.lock:
                queue = lock_queues[job.lock]
                queue.popleft()
                if queue:
                    workers.start(queue[0])
