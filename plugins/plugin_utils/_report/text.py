# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Makes any name or value fit to be shown."""

from __future__ import annotations

import json
import re
import unicodedata
from typing import Any

from .model import Difference, Resource, Unchecked, Unmanaged

NAME_LIMIT = 300  # OpenStack's names end at 255 characters
STATES = {
    "update": "changed",
    "create": "missing",
    "replace": "to replace",
    "delete": "to delete",
    "blocked": "blocked",
    "undeclared": "undeclared",
}

# What XML or UTF-8 cannot hold, and what would reorder or hide the text around it.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_MISTAKABLE = re.compile(r"""\A(|true|false|null|not set|[-+]?\d+(\.\d*)?|[\s\["{].*|.*\s)\Z|[\n\t]""", re.DOTALL)


def printable(text: str) -> str:
    """Spell out each unprintable character as its escape. Line feeds and tabs stay."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def label(subject: Resource | Unmanaged | Unchecked) -> str:
    """One line that names a resource, which may have no name."""
    name = subject.name if subject.name.strip() else getattr(subject, "id", None) or "(no name)"
    if len(name) > NAME_LIMIT:
        name = name[:NAME_LIMIT] + "\u2026"
    return one_line(name)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def place(finding: Resource | Unmanaged | Unchecked) -> str:
    """Which cloud a finding is from. Empty where the report covers only one."""
    target = dict(finding.target)
    parts = (finding.host, target.get("cloud"), target.get("region"), target.get("project_id"))
    return one_line("/".join(filter(None, parts)))


def sentences(difference: Difference) -> list[str]:
    """The summary, or one made of the bare values where a result has none."""
    return list(difference.summary) or [
        f"{name}: Found: {value_text(sides.get('before'))}. Declared: {value_text(sides.get('after'))}."
        for name, sides in difference.fields.items()
    ]


def shorten(text: str, cells: int) -> str:
    """Fit text into cells of a monospaced font. The middle goes, since siblings tend to differ at the end."""
    widths = [2 if unicodedata.east_asian_width(character) in ("W", "F") else 1 for character in text]
    if sum(widths) <= cells:
        return text
    head, tail = _fitting(widths, cells // 2), _fitting(widths[::-1], (cells - 1) // 2)
    return f"{text[:head]}\u2026{text[len(text) - tail :]}"


def _fitting(widths: list[int], cells: int) -> int:
    for count, width in enumerate(widths):
        cells -= width
        if cells < 0:
            return count
    return len(widths)


def value_text(value: Any) -> str:
    """A JSON value on one line. Text is quoted only where it could be taken for something else, as "1" for 1."""
    if isinstance(value, str) and not _MISTAKABLE.search(value):
        return value
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
