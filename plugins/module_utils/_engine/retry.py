# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one retry policy."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

from .errors import Retryable, ServiceError
from .polling import Deadline, backoff

T = TypeVar("T")


def retrying(attempt: Callable[[], T], on: type[Retryable], deadline: Deadline) -> T:
    pauses = backoff(first=0.25, longest=8, growth=2)
    attempts = 0
    while True:
        attempts += 1
        try:
            return attempt()
        except on as error:
            pause = error.retry_after + next(pauses)
            if attempts >= error.most_attempts:
                reason = f"Gave up after {attempts} attempts. Run again once that is fixed."
            elif pause >= deadline.remaining:
                reason = (
                    f"Gave up, as the timeout of {deadline.seconds:g} s leaves no time for attempt {attempts + 1}. "
                    "Run again later, or raise `timeout`."
                )
            else:
                time.sleep(pause)
                continue
            raise ServiceError(f"{error} {reason}", status=error.status, code=error.code, words=error.words) from None
