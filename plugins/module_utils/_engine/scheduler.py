# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs jobs in dependency order on a bounded number of threads."""

from __future__ import annotations

import itertools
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


def _sorter(jobs: Iterable[Job]) -> TopologicalSorter[Job]:
    sorter: TopologicalSorter[Job] = TopologicalSorter()
    for job in jobs:
        sorter.add(job, *job.needs, *job.after)
    sorter.prepare()
    return sorter


def check_order(jobs: Iterable[Job]) -> TopologicalSorter[Job]:
    try:
        return _sorter(jobs)
    except CycleError as error:
        circle = " needs ".join(job.label for job in reversed(error.args[1]) if job.label)
        raise InvalidInput(f"These resources depend on each other in a circle: {circle}.") from None


def break_circles(jobs: Sequence[Job], *, keep_needs: bool = False) -> None:
    """Drop one edge from each circle: an `after` if the circle has one, and otherwise a need, unless those are kept."""
    while True:
        try:
            _sorter(jobs)
            return
        except CycleError as error:
            edges = itertools.pairwise(error.args[1])
            first, then = min(edges, key=lambda edge: edge[0] in edge[1].needs)
            if keep_needs and first in then.needs:
                return
            then.needs.discard(first)
            then.after.discard(first)


class _Workers:
    """Threads that are started when needed. Unlike a pool's, they do not keep an interrupted task's process alive."""

    def __init__(self) -> None:
        self.running = 0
        self._threads = 0
        self._started: SimpleQueue[Job | None] = SimpleQueue()  # None ends a thread
        self._ended: SimpleQueue[Job] = SimpleQueue()

    def start(self, job: Job, *, in_this_thread: bool) -> None:
        self.running += 1
        if in_this_thread:
            self._work(job)
            return
        self._started.put(job)
        if self._threads < self.running:
            self._threads += 1
            Thread(target=self._serve, daemon=True).start()

    def next_ended(self) -> Job:
        job = self._ended.get()
        self.running -= 1
        return job

    def close(self) -> None:
        while self._threads:
            self._started.put(None)
            self._threads -= 1

    def _serve(self) -> None:
        while job := self._started.get():
            self._work(job)

    def _work(self, job: Job) -> None:
        job.execute()
        self._ended.put(job)


def run_jobs(jobs: Sequence[Job], concurrency: int, finished: Callable[[Job], None] = lambda job: None) -> None:
    """Run every job whose needs succeed. `finished` is called on the caller's thread."""
    sorter = check_order(jobs)
    lock_queues: dict[Hashable, deque[Job]] = defaultdict(deque)
    free: deque[Job] = deque()  # these wait only for a thread
    is_alone = sum(job.run is not None for job in jobs) == 1
    with closing(_Workers()) as workers:
        while sorter.is_active():
            for job in sorter.get_ready():
                queue = lock_queues[job.lock or job]
                queue.append(job)
                if len(queue) == 1:
                    free.append(job)
            while free and workers.running < concurrency:
                job = free.popleft()
                workers.start(job, in_this_thread=is_alone or job.run is None)
            job = workers.next_ended()
            queue = lock_queues[job.lock or job]
            queue.popleft()
            if queue:
                free.append(queue[0])
            else:
                del lock_queues[job.lock or job]
            sorter.done(job)
            finished(job)
