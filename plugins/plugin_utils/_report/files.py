# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Writes the three report files."""

from __future__ import annotations

import json
from contextlib import ExitStack, suppress
from pathlib import Path

from ...module_utils._engine.files import atomic_write
from .junit import render_junit
from .model import Report
from .page import render_page


def _render_json(report: Report) -> str:
    # ASCII escapes carry even a lone surrogate, which UTF-8 cannot.
    return json.dumps(report.document(), indent=2, ensure_ascii=True) + "\n"


_RENDERERS = {"html": render_page, "xml": render_junit, "json": _render_json}


def report_paths(directory: Path) -> dict[str, Path]:
    return {suffix: directory.resolve() / f"drift.{suffix}" for suffix in _RENDERERS}


def write_report(report: Report, directory: Path) -> dict[str, Path]:
    """Replace the files, each in one step. On failure remove them: an earlier run's would pass for this one's."""
    paths = report_paths(directory)
    try:
        directory.mkdir(parents=True, exist_ok=True)
        with ExitStack() as replacing:  # all three are written before any is replaced, so that they agree
            for suffix, render in _RENDERERS.items():
                with replacing.enter_context(atomic_write(paths[suffix])) as file:
                    file.write(render(report).encode())
    except BaseException:
        for path in paths.values():
            with suppress(OSError):
                path.unlink()
        raise
    return paths
