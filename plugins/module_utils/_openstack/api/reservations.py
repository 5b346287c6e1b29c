# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron counts what it is still creating twice, as a row and as a reservation, and so may refuse what would fit."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TypeVar

from ..._engine.errors import ServiceError

T = TypeVar("T")


class Reservations:
    """The creations that a run sends to one URL."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._under_way = self._made = 0

    def create(self, post: Callable[[], T]) -> T:
        """Repeat a refusal for quota only after another creation has succeeded, so that a full quota soon ends it."""
        while True:
            made_before = self._made
            try:
                return self._counted(post)
            except ServiceError as error:
                if error.code != "OverQuota" or not self._await_another(made_before):
                    raise

    def _counted(self, post: Callable[[], T]) -> T:
        with self._changed:
            self._under_way += 1
        has_succeeded = False
        try:
            answer, has_succeeded = post(), True
            return answer
        finally:
            with self._changed:
                self._under_way -= 1
                self._made += has_succeeded
                self._changed.notify_all()

    def _await_another(self, made_before: int) -> bool:
        """Each creation that is under way has its own deadline."""
        with self._changed:
            self._changed.wait_for(lambda: self._made > made_before or not self._under_way)
            return self._made > made_before
