# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A place in the cloud where runs leave short notices for each other.

They are a stored format, and are described in `applying/lease.py`, `records.py`, `roster.py` and `journal.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from typing import Any, ClassVar, NamedTuple

from .errors import ServiceError

REFUSALS = (400, 403)  # the statuses of a board that is full, or that these credentials may not write to


class Reading(NamedTuple):
    notices: frozenset[str]
    version: int | None  # grows by one with each notice that is posted or withdrawn, where the cloud counts that
    time: float  # by the cloud's clock, which all runs share
    taken_at: float  # the same moment by `time.monotonic`
    secret: str = ""  # random, lasting, and known only to those who can read the project


class Board:
    """One for each project. Posting and withdrawing a notice leaves all others as they are."""

    lengths: ClassVar[tuple[int, ...]]  # the longest notice that different releases of the cloud accept, longest first

    def read(self, cloud: Any) -> Reading | None:
        """None where this cloud or these credentials have no board."""
        raise NotImplementedError

    def post(self, cloud: Any, notice: str) -> None:
        raise NotImplementedError

    def withdraw(self, cloud: Any, notice: str) -> None:
        raise NotImplementedError

    def post_all(self, cloud: Any, notices: Callable[[int], Iterable[str]], present: Set[str]) -> set[str]:
        """Post a long content whole or not at all. Returns its pieces, which `notices` gives for a greatest length."""
        for length in self.lengths:
            pieces, posted = set(notices(length)), []
            try:
                for piece in sorted(pieces - present):
                    self.post(cloud, piece)
                    posted.append(piece)
                break
            except ServiceError as error:
                if error.status != 400:
                    raise
                for piece in posted:
                    self.withdraw(cloud, piece)
                if length == self.lengths[-1]:
                    raise
        return pieces
