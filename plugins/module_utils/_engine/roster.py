# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which entries of a topology have a resource with its mark, so that an audit notices when the mark is gone.

Replacing a resource's tags or metadata wipes its marks. A notice `roster.OWNER=DIGESTS` on the project's board holds a
short digest for each such entry. It leads only to findings, never to a write, and takes few of the board's places.

Where those digests do not fit, the roster is inverted: it holds a checksum of them, and then the digests of the entries
that have no mark. Each of the checksum's two words starts with a digit that no digest has.
"""

from __future__ import annotations

import base64
from collections.abc import Iterator, Set
from functools import partial
from typing import NamedTuple, cast

from .board import REFUSALS, Board, Reading
from .cloud import Cloud
from .errors import ServiceError
from .marks import fingerprint

_DIGITS = 4
_MOST_NOTICES = 4
_CROWDED = 30  # notices of other kinds, which matter more
_CHECKSUM_STARTS = "01"


class Roster(NamedTuple):
    marked: Set[str] = frozenset()
    unmarked: Set[str] = frozenset()  # such as resources that existed before they were listed


def checksum(marked: Set[str]) -> set[str]:
    digests = sorted(marked)
    return {start + fingerprint(start, digests, digits=_DIGITS - 1) for start in _CHECKSUM_STARTS}


def is_inverted(words: Set[str]) -> bool:
    return any(word[0] in _CHECKSUM_STARTS for word in words)


def roster_digest(kind_name: str, key_digest: str) -> str:
    return base64.b32encode(bytes.fromhex(fingerprint(kind_name, key_digest, digits=6))).decode()[:_DIGITS].lower()


def _start(mark: str) -> str:
    return f"roster.{fingerprint(mark, digits=8)}="


def _posted(reading: Reading | None, mark: str) -> set[str]:
    return {notice for notice in reading.notices if notice.startswith(_start(mark))} if reading else set()


def read_roster(reading: Reading | None, mark: str) -> set[str]:
    texts = (notice.partition("=")[2] for notice in _posted(reading, mark))
    return {text[at : at + _DIGITS] for text in texts for at in range(0, len(text), _DIGITS)}


def _notices(mark: str, roster: Roster, length: int) -> Iterator[str]:
    room = (length - len(_start(mark))) // _DIGITS
    fits = len(roster.marked) <= room * _MOST_NOTICES
    words = sorted(roster.marked) if fits else [*sorted(checksum(roster.marked)), *sorted(roster.unmarked)]
    for at in range(0, len(words), room)[:_MOST_NOTICES]:
        yield _start(mark) + "".join(words[at : at + room])


def is_crowded_out(reading: Reading | None, mark: str) -> bool:
    """Whether the topology has no roster, and the board no room for one."""
    return reading is not None and len(reading.notices) >= _CROWDED and not _posted(reading, mark)


def is_outdated(board: Board, reading: Reading, mark: str, roster: Roster) -> bool:
    posted = _posted(reading, mark)
    differs = all(posted != set(_notices(mark, roster, length)) for length in board.lengths)
    return differs and not is_crowded_out(reading, mark)


def write_roster(cloud: Cloud, reading: Reading, mark: str, roster: Roster) -> None:
    board, posted = cast(Board, cloud.board), _posted(reading, mark)
    try:
        for notice in posted - board.post_all(cloud, partial(_notices, mark, roster), posted):
            board.withdraw(cloud, notice)
    except ServiceError as error:
        if error.status not in REFUSALS:
            raise
