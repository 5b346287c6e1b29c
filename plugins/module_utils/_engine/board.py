# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A place in the cloud where runs leave short notices for each other: leases, and records of what a topology made.

The notices are a stored format.
"""

from __future__ import annotations

from typing import Any, ClassVar, NamedTuple


class Reading(NamedTuple):
    notices: frozenset[str]
    version: int | None  # grows by one with each notice that is posted or withdrawn, where the cloud counts that
    time: float  # by the cloud's clock, which all runs share
    taken_at: float  # the same moment by `time.monotonic`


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
