# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which resources a topology made, for the kinds that cannot carry a mark, such as rules and keypairs.

A notice `made.OWNER.KIND=DIGESTS` on the project's board holds digests of their ids. Before a resource is created, a
digest of its entry's key stands in for that, so that a kill between creating and recording leaks nothing.
The KIND `in_project` stands for the other projects in which the topology has resources.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Set
from functools import partial
from typing import NamedTuple, cast

from .board import Board, Reading
from .cloud import Cloud
from .kind import Tenancy
from .marks import fingerprint
from .schema.references import Link

_DIGITS = 10
_IN = "in_"
_NOTICE = re.compile(r"made\.([0-9a-f]+)\.(\w+)=([0-9a-f]+)")


class Made(NamedTuple):
    kind: str
    digest: str

    @classmethod
    def of(cls, cloud: Cloud, kind: str, id_or_key: str) -> Made:
        """Each user has keypairs of their own, so there one id can mean two resources."""
        user = [cloud.user_id] if cloud.kinds[kind].tenancy is Tenancy.USER else []
        return cls(kind, fingerprint(id_or_key, *user, digits=_DIGITS))

    @classmethod
    def of_scope(cls, scope: Link) -> Made:
        return cls(_IN + scope.kind, fingerprint(scope.id, digits=_DIGITS))

    @property
    def scope_kind(self) -> str:
        """Empty for the record of a resource."""
        return self.kind.removeprefix(_IN) if self.kind.startswith(_IN) else ""


def _maker(mark: str) -> str:
    return fingerprint(mark, digits=8)


def _parsed(reading: Reading | None) -> Iterator[tuple[str, str, set[Made]]]:
    for notice in reading.notices if reading else ():
        if found := _NOTICE.fullmatch(notice):
            maker, kind, digests = found.groups()
            yield notice, maker, {Made(kind, digests[at : at + _DIGITS]) for at in range(0, len(digests), _DIGITS)}


def made_by(reading: Reading | None, mark: str) -> set[Made]:
    """`mark` is the topology's name as `mark_value` gives it."""
    return {one for notice, maker, made in _parsed(reading) if maker == _maker(mark) for one in made}


def made_by_others(reading: Reading | None, mark: str) -> set[Made]:
    return {one for notice, maker, made in _parsed(reading) if maker != _maker(mark) for one in made}


def write_records(cloud: Cloud, mark: str, wanted: Set[Made]) -> None:
    """Leave the topology with exactly these records. What stays is posted anew before its old notice is withdrawn."""
    reading, board = cloud.read_board(), cast(Board, cloud.board)
    own = {notice: made for notice, maker, made in _parsed(reading) if maker == _maker(mark)}
    # A board holds few notices, so one that has room left is merged with the new records.
    full = {notice for notice, made in own.items() if made <= wanted and len(notice) + _DIGITS > board.lengths[0]}
    rest = wanted - {one for notice in full for one in own[notice]}
    for notice in own.keys() - full - board.post_all(cloud, partial(_notices, mark, rest), own.keys()):
        board.withdraw(cloud, notice)


def _notices(mark: str, records: Set[Made], length: int) -> Iterator[str]:
    for kind, group in itertools.groupby(sorted(records), lambda one: one.kind):
        start, digests = f"made.{_maker(mark)}.{kind}=", [one.digest for one in group]
        room = (length - len(start)) // _DIGITS
        yield from (start + "".join(digests[at : at + room]) for at in range(0, len(digests), room))
