# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One YAML file, and edits that leave the rest of its bytes alone."""

from __future__ import annotations

import re
from itertools import count
from pathlib import Path

from ...module_utils._engine.errors import InvalidInput
from .nodes import Entry, Node, Unparsable, parse

VAULT_HEADER = "$ANSIBLE_VAULT;"

_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n|[\r\n]|\Z")
_COLON = re.compile(r"[ \t]*:")


class Source:
    def __init__(self, path: Path, label: str, data: bytes) -> None:
        self.path, self.label, self.data = path, label, data
        try:
            text = data.decode()
        except UnicodeDecodeError as error:
            raise Unparsable("It is not UTF-8 text. Save it as UTF-8.", data.count(b"\n", 0, error.start) + 1) from None
        self._bom = _BOM if text.startswith(_BOM) else ""
        self._text = text.removeprefix(_BOM)
        if self._text.startswith(VAULT_HEADER):
            raise Unparsable("It is encrypted. If it holds tasks or plays, decrypt it and run again.")
        self.documents = parse(self._text)
        self._edits: dict[tuple[int, int, str], None] = {}  # ordered, and an aliased node is edited once
        self._new_anchors = (f"cloud_defaults{f'_{number}' if number > 1 else ''}" for number in count(1))

    @property
    def is_edited(self) -> bool:
        return bool(self._edits)

    def is_replaced(self, start: int, end: int) -> bool:
        """Whether an edit takes away some of this part of the text."""
        return any(max(start, edit[0]) < min(end, edit[1]) for edit in self._edits)

    def rewritten(self) -> bytes:
        pieces, position = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            pieces += [self._text[position:start], text]
            position = end
        text = "".join([*pieces, self._text[position:]])
        try:
            parse(text)
        except Unparsable as error:
            raise self._refusal(error.line) from None
        return (self._bom + text).encode()

    def rename(self, scalar: Node, old: str, new: str) -> None:
        """Replace the word that a scalar starts with, inside its quotes and after its anchor, tag or block header."""
        preamble = r"(?:[&!]\S*\s+|#.*\s+|[|>][-+\d]*\s+)*[\"']?\s*"
        found = re.compile(f"{preamble}({re.escape(old)})").match(self._text, scalar.start, scalar.end)
        if not found:
            raise self._refusal(scalar.line)
        self._edits[found.start(1), found.end(1), new] = None

    def share_value(self, entry: Entry, name: str) -> None:
        """Add a key with the same value. It is an alias, as two copies of credentials would grow apart."""
        before_key = self._text[self._line_start(entry.key.start) : entry.key.start]
        colon = _COLON.match(self._text, entry.key.end)
        if not colon or entry.key.start < entry.mapping.start:
            raise self._refusal(entry.key.line)
        if not entry.value.anchor:
            entry.value.anchor = next(anchor for anchor in self._new_anchors if f"&{anchor}" not in self._text)
            gap = "" if self._text[colon.end() : colon.end() + 1].isspace() else " "
            self._edits[colon.end(), colon.end(), f" &{entry.value.anchor}{gap}"] = None
        self._add(entry.mapping, entry.end, " " * len(before_key), f"{name}: *{entry.value.anchor}")

    def add_item(self, sequence: Node, after: Node, text: str) -> None:
        end = sequence.ends[sequence.items.index(after)]
        dashes = re.findall(r"(?m)^ *-(?=\s) *", self._text[self._line_start(sequence.start) : sequence.ends[0]])
        self._add(sequence, end, f"{dashes[0].rstrip()} " if dashes else "", text)

    def _add(self, collection: Node, after: int, indent: str, text: str) -> None:
        if collection.is_flow:
            self._edits[after, after, f", {text}"] = None
            return
        if self._line_start(after) == after:  # a block scalar includes its line breaks
            after = len(self._text[:after].removesuffix("\n").removesuffix("\r"))
        line_end = next(_LINE_END.finditer(self._text, after))
        newline = line_end[0] or next(_LINE_END.finditer(self._text))[0]
        self._edits[line_end.start(), line_end.start(), f"{newline}{indent}{text}"] = None

    def _line_start(self, position: int) -> int:
        return max(self._text.rfind(sign, 0, position) for sign in "\r\n") + 1

    def _refusal(self, line: int) -> InvalidInput:
        return InvalidInput(
            f"{self.label}:{line}: this YAML cannot be rewritten safely. Write it as a plain `name: value`, "
            "without escapes, `?` or an alias as the key, and run again."
        )
