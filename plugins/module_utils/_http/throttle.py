# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Slows a run down when a service says that it is overloaded."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager


class Throttle:
    """Bounds the requests in flight: halved at each refusal for load, regained slowly."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._in_flight = 0
        self._queue: deque[object] = deque()  # first come, first served, or a polling thread starves the others
        self.limit = float("inf")

    @contextmanager
    def slot(self) -> Iterator[None]:
        with self._changed:
            self._queue.append(ticket := object())
            self._changed.wait_for(lambda: self._queue[0] is ticket and self._in_flight + 1 <= self.limit)
            self._queue.popleft()
            self._in_flight += 1
            self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                self._in_flight -= 1
                self.limit += 0.25 / self.limit
                self._changed.notify_all()

    def slow_down(self) -> None:
        with self._changed:
            self.limit = max(1.0, min(self.limit, self._in_flight + 1) / 2)
