# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Lets one run at a time work on something, though the runs share nothing but the cloud.

A run posts a notice and then reads the board. If it sees another's notice there, it withdraws its own and tries again
later. Of two that post at once, at least one sees the other, so this needs no atomic operation of the cloud. A notice
expires unless it is renewed, so a killed run holds others up only briefly.
"""

from __future__ import annotations

import random
import threading
import time
import uuid
from contextlib import suppress
from typing import cast

from ..board import REFUSALS, Board, Reading
from ..cloud import Cloud
from ..errors import Failure, ServiceError
from ..marks import fingerprint
from ..polling import Deadline, wait_until

LIFETIME = 20  # seconds; this also gives the last requests of a killed run time to arrive
JITTER = 1.0  # the longest pause after two runs have seen each other, so that they do not meet again
_RENEWALS = 3  # in one lifetime
_BRIEFLY = 2  # seconds for a read that only decides how a failing run goes on


def _prefix(subject: str) -> str:
    return f"lease.{fingerprint(subject, digits=12)}."


def is_or_was_taken(cloud: Cloud, subject: str, seen: Reading) -> bool:
    """Whether another run may have worked on the subject since the board was `seen`."""
    with suppress(Failure):
        now = cloud.view(timeout=_BRIEFLY).read_board() or seen
        return now.version != seen.version or any(one.startswith(_prefix(subject)) for one in now.notices)
    return False


class Lease:
    """A context manager. Where the cloud has no board, or refuses the notice, the run goes on without a lease."""

    def __init__(self, cloud: Cloud, subject: str, seen: Reading | None) -> None:
        self._cloud, self._subject, self._seen = cloud, subject, seen
        self._prefix, self._runner = _prefix(subject), uuid.uuid4().hex[:8]
        self._notice = ""
        self._clock_offset = self._expiry = 0.0  # both relative to `time.monotonic`
        self._follows_a_kill = False
        self._done = threading.Event()
        self._renewer = threading.Thread(target=self._keep, daemon=True)
        self.reading = seen  # the board once the lease is held
        self.was_contested = False  # another run may have worked on the subject since `seen`

    @property
    def is_exclusive(self) -> bool:
        """Whether no other run, living or killed, can be creating the same resources."""
        return time.monotonic() < self._expiry and not self._follows_a_kill

    def __enter__(self) -> Lease:
        if self._seen:
            try:
                wait_until(self._try, Deadline(self._cloud.deadline.seconds), lambda: f"another run of {self._subject}")
            except ServiceError as error:
                if error.status not in REFUSALS:
                    raise
                if error.status == 403:  # so these credentials could keep no records either
                    self.reading = None
                self.was_contested, self._notice = True, ""
                return self
            self._renewer.start()
        return self

    def __exit__(self, *error: object) -> None:
        if self._renewer.is_alive():
            self._done.set()
            self._renewer.join()
        with suppress(Failure):  # it then expires
            self._withdraw(self._notice)

    def _try(self) -> bool:
        before = self._view().read_board() if self.was_contested else self._seen
        self.was_contested |= bool(self._others(before))
        if before is None or self._is_taken(before):
            return before is None
        self._clock_offset = before.time - before.taken_at
        self._post()
        after = self.reading = self._view().read_board()
        if self._is_taken(after):
            self._withdraw(self._notice)
            self._expiry, self.was_contested = 0, True
            time.sleep(random.uniform(0, JITTER))
            return False
        self.was_contested |= after is None or before.version is None or after.version != before.version + 1
        for expired in self._others(after):
            self._follows_a_kill = True
            self._withdraw(expired)
        return True

    def _keep(self) -> None:
        while not self._done.wait(LIFETIME / _RENEWALS):
            former = self._notice
            with suppress(Failure):  # the next renewal may work, and `is_exclusive` tells if none does
                self._post()
                self._withdraw(former)

    def _post(self) -> None:
        expiry = time.monotonic() + LIFETIME
        self._notice = f"{self._prefix}{self._runner}={expiry + self._clock_offset:.0f}"
        cast(Board, self._cloud.board).post(self._view(), self._notice)
        self._expiry = expiry

    def _withdraw(self, notice: str) -> None:
        if notice:
            cast(Board, self._cloud.board).withdraw(self._view(), notice)

    def _others(self, reading: Reading | None) -> list[str]:
        notices = reading.notices if reading else ()
        return [one for one in notices if one.startswith(self._prefix) and self._runner not in one]

    def _is_taken(self, reading: Reading | None) -> bool:
        expiries = (notice.partition("=")[2] for notice in self._others(reading))
        return any(reading and expiry.isdecimal() and int(expiry) > reading.time for expiry in expiries)

    def _view(self) -> Cloud:
        """Renewing and withdrawing are of no use once the notice has expired."""
        timeout = self._cloud.deadline.seconds
        return self._cloud.view(timeout=min(timeout, LIFETIME) if self._renewer.ident else timeout, writable=True)
