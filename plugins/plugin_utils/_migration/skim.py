# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Tells from their bytes which files need no parsing, as that is slow and most files of a large tree cannot matter."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from .names import has_a_name
from .report import is_report
from .source import VAULT_HEADER

ROLE_FOLDERS = ("tasks", "handlers", "meta")

_HANDS_DOWN = re.compile(rb"""collections["']?\s*:""")
_LEADS_ON = (b"include", b"import_", b"roles", b"dependencies")
_WORD = re.compile(rb"\w+")


class Skim:
    def __init__(self, contents: Iterable[tuple[Path, bytes]]) -> None:
        self.mentioning: list[Path] = []  # text files that may have something to report
        # These name neither collection and lead to no file that does, so only what they inherit can make them matter.
        self.inert: set[Path] = set()
        leading_to: dict[bytes, set[Path]] = defaultdict(set)  # by each word, which may be a file's or a role's name
        mattering, handing_down = [], set()
        for file, data in contents:
            if b"\0" in data or data.startswith(VAULT_HEADER.encode()) or is_report(data):
                continue
            is_named = has_a_name(data)
            if is_named or b"openstack" in data:
                self.mentioning.append(file)
            if is_named:
                mattering.append(file)
                continue
            if _HANDS_DOWN.search(data):
                handing_down.add(file)
            self.inert.add(file)
            if any(word in data for word in _LEADS_ON) and file.suffix.lower() in ("", ".yml", ".yaml"):
                for word in set(_WORD.findall(data)):
                    leading_to[word].add(file)
        followed: set[frozenset[bytes]] = set()
        for file in mattering:  # which grows meanwhile
            for words in set(_names_of(file)) - followed:
                followed.add(words)
                leaders = self.inert.intersection(*(leading_to[word] for word in words))
                self.inert -= leaders
                mattering += leaders
        self.inert -= handing_down  # another collection may have a module of the same short name


def _names_of(file: Path) -> Iterator[frozenset[bytes]]:
    """The words with which another file would include it, or its role."""
    roles = [folder.parent.name for folder in file.parents if folder.name in ROLE_FOLDERS]
    names = [file.name, *roles] if file.stem != "main" else roles or [file.parent.parent.name]  # too common a name
    return (frozenset(_WORD.findall(os.fsencode(name))) for name in names)
