# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whatever still names openstack.cloud once the tree is rewritten, in files of any type."""

from __future__ import annotations

import re
from pathlib import Path

from .differences import OURS, THEIRS
from .findings import Findings, Rank, Remark
from .names import mentions_in
from .tree import Tree

_DOCUMENTS = (".md", ".rst", ".adoc", ".html")
_DOCUMENT_NAMES = ("readme", "changelog", "contributing")
_BY_KEY = {
    "module_name": "Another module, such as `kolla_toolbox`, runs this one, in a place that must have openstack.cloud.",
    "plugin": f"This inventory source was not rewritten. Name `{OURS}.openstack` once its reader has this collection.",
    "collections": f"Short names are still looked up in {THEIRS}. Remove it when no task needs it.",
}
_KEY = re.compile(rf"\b({'|'.join(_BY_KEY)})[\"']?\s*[:=]")


def note_mentions(tree: Tree, findings: Findings) -> None:
    told = {(note.file, note.line) for note in findings.notes[Rank.LEFT]}
    for file, lines in tree.texts():
        label, source = tree.label(file), tree.source_of(file)
        for number, (start, line) in enumerate(lines, 1):
            for found in mentions_in(line) if (label, number) not in told else ():
                if not source or not source.is_replaced(start + found.start(), start + found.end()):
                    rank, why = _remark(file, line[: found.start()], line[: found.end()])
                    findings.add(rank, label, number, why)
                    break


def _remark(file: Path, before: str, up_to_its_end: str) -> Remark:
    if file.suffix.lower() in _DOCUMENTS or file.stem.lower() in _DOCUMENT_NAMES or re.search(r"(^|\s)#", before):
        return Remark(Rank.PROSE, "It may be out of date.")
    if key := _KEY.search(up_to_its_end):
        return Remark(Rank.MENTION, _BY_KEY[key[1]])
    return Remark(Rank.MENTION, f"It is not rewritten. Keep {THEIRS} installed while this needs it.")
