"""Requests sent by the clock, whether or not earlier ones have been answered."""

import threading
import time
from collections.abc import Callable
from itertools import count, pairwise
from typing import Generic, TypeVar

T = TypeVar("T")


class Traffic(Generic[T]):
    """Calls `request` during a `with` block. A false result, or no answer, is a failure."""

    def __init__(self, request: Callable[[], T], interval: float) -> None:
        self.answers: list[tuple[float, T | None]] = []
        self.started = self.stopped = time.monotonic()
        self._request = request
        self._stopping = threading.Event()
        self._senders: list[threading.Thread] = []
        self._clock = threading.Thread(target=self._tick, args=(interval,), daemon=True)

    def __enter__(self) -> "Traffic[T]":
        self.started = time.monotonic()
        self._clock.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self.stopped = time.monotonic()
        self._stopping.set()
        self._clock.join()
        for sender in self._senders:
            sender.join()

    def _tick(self, interval: float) -> None:
        for sent in count():
            if self._stopping.wait(self.started + sent * interval - time.monotonic()):
                return
            self._senders.append(threading.Thread(target=self._send, daemon=True))
            self._senders[-1].start()

    def _send(self) -> None:
        try:
            result = self._request()
        except OSError:
            result = None
        self.answers.append((time.monotonic(), result))

    @property
    def sent(self) -> int:
        return len(self._senders)

    @property
    def failed(self) -> int:
        return self.sent - sum(bool(result) for _moment, result in self.answers)

    @property
    def gap(self) -> float:
        return longest_gap(self.started, self.stopped, [at for at, result in self.answers if result])


def longest_gap(start: float, end: float, successes: list[float]) -> float:
    """The longest time without a success. An outage that never ends lasts until `end`."""
    return max(
        later - earlier for earlier, later in pairwise([start, *sorted(at for at in successes if at < end), end])
    )
