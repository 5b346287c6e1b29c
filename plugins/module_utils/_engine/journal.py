# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a replacement inherits, written down on the project's board while the old resource goes.

Once that is deleted, nothing else knows its omitted options and its children. If the run is killed, or the cloud
refuses the new resource, the next run takes them from here. Notices `kept.KEY.NUMBER=TEXT` hold them as compressed
JSON in base32.
"""

from __future__ import annotations

import base64
import json
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from .board import Board, Reading
from .cloud import Cloud
from .marks import Marks, fingerprint
from .schema.declaration import Declaration
from .schema.values import Values

_LIFETIME = 7 * 24 * 3600  # seconds, after which a resource of that name counts as a new one
_NUMBER_DIGITS = 4


class Kept(NamedTuple):
    """One resource. References are ids, or the names of what is replaced with it."""

    kind: str
    values: Values
    marks: Marks


class Inheritance(NamedTuple):
    replaced_id: str
    resource: Kept
    children: Sequence[Kept]


def journal_key(declaration: Declaration) -> str:
    return fingerprint(declaration.kind.name, declaration.key_digest, digits=12)


def _notices(reading: Reading | None, key: str) -> list[str]:
    return sorted(notice for notice in (reading.notices if reading else ()) if notice.startswith(f"kept.{key}."))


def journal_keys(reading: Reading | None) -> set[str]:
    return {notice.split(".")[1] for notice in (reading.notices if reading else ()) if notice.startswith("kept.")}


def _decoded(reading: Reading, key: str) -> tuple[float, Inheritance] | None:
    """None also for an entry that a run is writing, or was killed while writing, and so before it deleted anything."""
    text = "".join(notice.partition("=")[2] for notice in _notices(reading, key))
    try:
        expiry, replaced_id, resource, children = json.loads(
            zlib.decompress(base64.b32decode(text + "=" * (-len(text) % 8), casefold=True))
        )
    except (ValueError, zlib.error):
        return None
    return expiry, Inheritance(replaced_id, Kept(*resource), [Kept(*one) for one in children])


def read_journal(reading: Reading, key: str) -> Inheritance | None:
    entry = _decoded(reading, key)
    return entry[1] if entry and entry[0] > reading.time else None


def has_expired(reading: Reading, key: str) -> bool:
    entry = _decoded(reading, key)
    return entry is not None and entry[0] <= reading.time


def _as_json(content: Sequence[object]) -> str:
    return json.dumps(content, default=sorted, sort_keys=True)


def write_journal(cloud: Cloud, reading: Reading, key: str, inheritance: Inheritance) -> None:
    earlier = _decoded(reading, key)
    if earlier and earlier[0] > reading.time + _LIFETIME / 2 and _as_json(earlier[1]) == _as_json(inheritance):
        return  # rewriting it would leave a moment without it
    data = _as_json([round(reading.time) + _LIFETIME, *inheritance]).encode()
    text = base64.b32encode(zlib.compress(data)).decode().rstrip("=").lower()

    def notices(length: int) -> Iterator[str]:
        room = length - len(f"kept.{key}.=") - _NUMBER_DIGITS
        return (f"kept.{key}.{at // room:0{_NUMBER_DIGITS}}={text[at : at + room]}" for at in range(0, len(text), room))

    erase_journal(cloud, reading, key)
    cast(Board, cloud.board).post_all(cloud, notices, frozenset())


def erase_journal(cloud: Cloud, reading: Reading | None, key: str) -> None:
    for notice in _notices(reading, key):
        cast(Board, cloud.board).withdraw(cloud, notice)
