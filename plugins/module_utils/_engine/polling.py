# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Deadlines, backoff and polling."""

from __future__ import annotations

import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from .errors import Timeout
from .schema.values import Resource

T = TypeVar("T")

_SHARE_FROM = 3  # below this many waits, reading each resource is cheaper than a listing
_ROWS_FOR_ONE_READ = 25  # about so many rows of a listing cost a service as much as a read of one resource


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.restart()

    def restart(self) -> None:
        self._end = time.monotonic() + self.seconds

    def extend(self, seconds: float) -> None:
        """Give back time that went into steady progress, such as sending a large file."""
        self._end += seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - time.monotonic())


def backoff(first: float, longest: float, growth: float) -> Iterator[float]:
    """Growing pauses, with jitter so that parallel runs drift apart."""
    pause = first
    while True:
        yield pause * random.uniform(0.75, 1.25)
        pause = min(pause * growth, longest)


def timed_out(deadline: Deadline, what: str) -> str:
    return f"timed out after {deadline.seconds:g} s waiting for {what}. Run again to go on, or raise `timeout`."


def wait_until(probe: Callable[[], T | None], deadline: Deadline, what: Callable[[], str]) -> T:
    """Poll until `probe` returns something true, and return that."""
    pauses = backoff(first=0.1, longest=3, growth=1.3)
    while not (outcome := probe()):
        if not deadline.remaining:
            raise Timeout(timed_out(deadline, what()))
        time.sleep(min(next(pauses), deadline.remaining))
    return outcome


class SharedPoll:
    """Lets the many waits on one kind of resource read a single listing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._watchers: set[object] = set()
        self._listing: dict[str, Resource] = {}
        self._began = self._rest_until = -1.0

    @contextmanager
    def watching(self) -> Iterator[None]:
        watcher = object()
        self._watchers.add(watcher)
        try:
            yield
        finally:
            self._watchers.remove(watcher)

    def look(self, resource_id: str, since: float, list_all: Callable[[], list[Resource]]) -> Resource | None:
        """The resource from a listing begun after `since`, or None if the caller should read it alone."""
        if len(self._watchers) < max(_SHARE_FROM, len(self._listing) / _ROWS_FOR_ONE_READ):
            return None
        with self._lock:
            if self._began < since:
                time.sleep(max(0.0, self._rest_until - time.monotonic()))
                began = time.monotonic()
                self._listing = {resource["id"]: resource for resource in list_all()}
                # Resting longer than the listing took leaves a busy service time for the work we wait on.
                self._began, self._rest_until = began, time.monotonic() + min(2 * (time.monotonic() - began), 3)
            return self._listing.get(resource_id)
