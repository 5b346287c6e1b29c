# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which entries of a topology have a resource with its mark, so that an audit notices when the mark is gone.

Replacing a resource's tags or metadata wipes its marks. A notice `roster.OWNER=DIGESTS` on the project's board holds a
short digest for each such entry. It leads only to findings, never to a write, and takes few of the board's places.
"""

from __future__ import annotations

import base64
from collections.abc import Iterator, Set
from functools import partial
from typing import cast

from .board import REFUSALS, Board, Reading
from .cloud import Cloud
from .errors import ServiceError
from .marks import fingerprint

_DIGITS = 4
_MOST_NOTICES = 4
_CROWDED = 30  # notices of other kinds, which matter more


def roster_digest(kind_name: str, key_digest: str) -> str:
    return base64.b32encode(bytes.fromhex(fingerprint(kind_name, key_digest, digits=6))).decode()[:_DIGITS].lower()


def _start(mark: str) -> str:
    return f"roster.{fingerprint(mark, digits=8)}="


def _posted(reading: Reading | None, mark: str) -> set[str]:
    return {notice for notice in reading.notices if notice.startswith(_start(mark))} if reading else set()


def read_roster(reading: Reading | None, mark: str) -> set[str]:
    texts = (notice.partition("=")[2] for notice in _posted(reading, mark))
    return {text[at : at + _DIGITS] for text in texts for at in range(0, len(text), _DIGITS)}


def _notices(mark: str, roster: Set[str], length: int) -> Iterator[str]:
    digests, room = sorted(roster), (length - len(_start(mark))) // _DIGITS
    for at in range(0, len(digests), room)[:_MOST_NOTICES]:
        yield _start(mark) + "".join(digests[at : at + room])


def is_outdated(board: Board, reading: Reading, mark: str, roster: Set[str]) -> bool:
    posted = _posted(reading, mark)
    has_room = bool(posted) or len(reading.notices) < _CROWDED
    return has_room and all(posted != set(_notices(mark, roster, length)) for length in board.lengths)


def write_roster(cloud: Cloud, reading: Reading, mark: str, roster: Set[str]) -> None:
    board, posted = cast(Board, cloud.board), _posted(reading, mark)
    try:
        for notice in posted - board.post_all(cloud, partial(_notices, mark, roster), posted):
            board.withdraw(cloud, notice)
    except ServiceError as error:
        if error.status not in REFUSALS:
            raise
