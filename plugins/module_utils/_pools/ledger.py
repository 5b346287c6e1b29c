# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a cluster pool writes down in the cloud. A record's name is unique there, which makes a claim atomic."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from .._engine.cloud import Cloud
from .._engine.kind import Kind
from .._engine.schema.fields import Field, Role
from .._engine.schema.values import Resource, Text

# A cloud's record kind has these fields, and its resources these keys. Its `create` raises Conflict for a second
# record of one name in one ledger, whoever races with whom, and its `everything` lists the records of all ledgers.
RECORD_FIELDS = (
    Field("ledger", Text(), "The name of the cluster pool.", Role.KEY),
    Field("name", Text(), "The cluster's name, a dot and the fact.", Role.KEY),
    Field("note", Text(longest=200, free=True), "Details of the fact.", Role.FIXED),
)

MEMBER = "member"  # written first; its note is the cluster's number and the digests of its template
READY = "ready"  # written once all is built, and removed before anything else is
TAKEN = "taken"  # its note is that of a claim, RETIRING or STOPPING

RETIRING = "retiring"
STOPPING = "stopping"  # the pool holds a spare while it hibernates it, and then lets go
_CLAIM = "claim "


def claim_note(claim: str) -> str:
    return _CLAIM + claim


@dataclass
class Member:
    """One cluster of a pool."""

    pool: str
    name: str
    records: dict[str, Resource] = field(default_factory=dict)  # by fact

    def note(self, fact: str) -> str:
        return str(self.records[fact]["note"]) if fact in self.records else ""

    @property
    def number(self) -> int:
        number = self.note(MEMBER).partition(" ")[0]
        return int(number) if number.isdecimal() else 0

    @property
    def digests(self) -> list[str]:
        """Of its template, with the ids of its images and without them. Release 0.1.0 wrote only the first."""
        return self.note(MEMBER).split()[1:]

    @property
    def claim(self) -> str | None:
        note = self.note(TAKEN)
        return note.removeprefix(_CLAIM) if note.startswith(_CLAIM) else None

    @property
    def is_spare(self) -> bool:
        return MEMBER in self.records and (TAKEN not in self.records or self.is_stopping)

    @property
    def is_stopping(self) -> bool:
        return self.note(TAKEN) == STOPPING

    @property
    def is_ready(self) -> bool:
        return READY in self.records

    @property
    def is_claimable(self) -> bool:
        return self.is_spare and self.is_ready and not self.is_stopping

    @property
    def is_leftover(self) -> bool:
        """Whether it is what an interrupted retirement left."""
        return not self.is_spare and self.claim is None


def members(cloud: Cloud, kind: Kind[Any], pool: str | None = None) -> list[Member]:
    """The clusters of one pool, or of all, oldest first."""
    records: dict[tuple[str, str], dict[str, Resource]] = defaultdict(dict)
    for record in kind.everything(cloud):
        if pool in (None, record["ledger"]):
            cluster, _dot, fact = record["name"].rpartition(".")
            records[record["ledger"], cluster][fact] = record
    found = (Member(*key, facts) for key, facts in records.items())
    return sorted(found, key=lambda member: (member.pool, member.number, member.name))
