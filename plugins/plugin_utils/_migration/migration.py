# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Moves a playbook tree from openstack.cloud to this collection."""

from __future__ import annotations

from contextlib import nullcontext
from pathlib import Path
from typing import Any

from . import report
from .findings import Findings, Rank
from .mentions import note_mentions
from .settings import rewrite_settings
from .tasks import TaskMigration
from .tree import Tree, replace_files

_PLACES_BESIDE_A_FILE = 4  # further places of one reason that the result shows, when a file has them all


def migrate(path: Path, *, check_mode: bool, with_diff: bool, report_file: Path | None = None) -> dict[str, Any]:
    findings = Findings()
    tree = Tree(path, findings.notes[Rank.UNREAD])
    TaskMigration(tree, findings).rewrite()
    rewrite_settings(tree, findings)
    tree.note_passed_over()
    note_mentions(tree, findings)
    contents = {source: source.rewritten() for source in tree.edited()}
    lines = list(report.lines(findings, len(contents), check_mode=check_mode))
    with report.saving(report_file, "\n".join([*lines, ""])) if report_file else nullcontext():
        if not check_mode:
            replace_files(contents)
    if report_file:
        brief = report.lines(findings, len(contents), check_mode=check_mode, most_places=_PLACES_BESIDE_A_FILE)
        lines = [*brief, "", f"The whole report is in {report_file}"]
    result = {"changed": bool(contents), "moved": findings.moved, "files": [source.label for source in contents]}
    notes: dict[str, list[dict[str, Any]]] = {rank.key: [] for rank in Rank}
    for rank, found in findings.notes.items():
        notes[rank.key] += [note._asdict() for note in sorted(found)]
    if with_diff:
        result["diff"] = [
            {"before_header": one.label, "after_header": one.label, "before": one.data.decode(), "after": new.decode()}
            for one, new in contents.items()
        ]
    return result | notes | {"report": lines}
