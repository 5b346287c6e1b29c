# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The findings as text: the most harmful first, and each reason once with all of its places."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...module_utils._engine.errors import InvalidInput
from ...module_utils._engine.files import atomic_write
from .differences import OURS
from .findings import Findings, Note

_FIRST_WORDS = re.compile(rf"\d+ tasks? (would move|moved) to {re.escape(OURS)}, ".encode())


def lines(findings: Findings, files: int, *, check_mode: bool, most_places: int | None = None) -> Iterator[str]:
    verb = "would move" if check_mode else "moved"
    yield f"{_counted(findings.moved, 'task')} {verb} to {OURS}, with edits to {_counted(files, 'file')}."
    for rank, notes in findings.notes.items():
        if notes:
            yield from ("", f"{rank.heading} ({len(notes)}):")
        for first, *others in _by_reason(notes):
            yield f"  {first.file}:{first.line}: {first.why}"
            shown = others[:most_places]
            yield from (f"      also {note.file}:{note.line}" for note in shown)
            if len(others) > len(shown):
                yield f"      and {len(others) - len(shown)} more"
    if findings.moved:
        yield from (
            "",
            "docs/migrating.md lists what differs in every module. Run your plays with --check --diff first.",
        )


def _by_reason(notes: set[Note]) -> list[list[Note]]:
    """The most frequent first."""
    groups = defaultdict(list)
    for note in sorted(notes):
        groups[note.why].append(note)
    return sorted(groups.values(), key=len, reverse=True)


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def is_report(data: bytes) -> bool:
    return bool(_FIRST_WORDS.match(data))


@contextmanager
def saving(path: Path, text: str) -> Iterator[None]:
    """The file is written aside before the block, so that a bad path stops the run first, and is kept if that ends."""
    try:
        if path.exists() and not _may_be_replaced(path):
            raise InvalidInput(f"{path} holds something other than a report. Name another file for the report.")
        with atomic_write(path.resolve()) as file:
            file.write(text.encode(errors="replace"))
            yield
    except OSError as error:
        raise InvalidInput(f"Cannot write the report to {path}: {error.strerror}.") from None


def _may_be_replaced(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(100)
    return not start or is_report(start)
