# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a migration has to tell."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple


class Rank(Enum):
    """The sections of the report, the most harmful first: a heading, and the key in the result."""

    BREAKING = "Edit these, or a play may fail or act on another cloud", "differences"
    DESTRUCTIVE = "May now remove or overwrite something", "differences"
    SILENT = "May give another outcome without failing", "differences"
    UNREAD = "Not read", "unread"
    MINOR = "Will behave differently in other ways", "differences"
    LEFT = "Left with openstack.cloud", "left"
    MENTION = "Other mentions of openstack.cloud", "mentions"
    PROSE = "Mentions in comments and documents", "mentions"

    def __init__(self, heading: str, key: str) -> None:
        self.heading, self.key = heading, key


class Remark(NamedTuple):
    """A note that has no place yet."""

    rank: Rank
    why: str


class Note(NamedTuple):
    file: str
    line: int
    why: str


@dataclass
class Findings:
    moved: int = 0
    needs_ours: bool = False  # once the tree is rewritten
    notes: dict[Rank, set[Note]] = field(default_factory=lambda: {rank: set() for rank in Rank})

    def add(self, rank: Rank, file: str, line: int, why: str) -> None:
        self.notes[rank].add(Note(file, line, why))
