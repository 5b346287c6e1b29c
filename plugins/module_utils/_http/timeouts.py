# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Holds a blocking call to a deadline. A socket's timeout does not: each byte of a trickling answer restarts it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from .._engine.polling import Deadline

T = TypeVar("T")

_GRACE = 2  # seconds, so that the last look of a wait can be answered
_SHORTEST_TIMEOUT, _LONGEST_TIMEOUT = 5, 120


def read_timeout(deadline: Deadline, chosen: float) -> float:
    """How long a request may stay silent. The default leaves time to recover from one lost answer."""
    default = min(max(deadline.seconds / 2, _SHORTEST_TIMEOUT), _LONGEST_TIMEOUT)
    return min(chosen or default, max(deadline.remaining, _GRACE))


def bounded(call: Callable[[], T], deadline: Deadline) -> T:
    """Raises TimeoutError, and leaves the call to end by itself."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:  # noqa: BLE001 (the caller gets it)
            error.__cause__ = error.__cause__ or error.__context__  # raising it again may overwrite the context
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    if wait([outcome], deadline.remaining + _GRACE).not_done:
        raise TimeoutError
    return outcome.result()
