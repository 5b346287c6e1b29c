# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Tells an export from a file that someone wrote. The documentation is in unedited_export.yml."""

from __future__ import annotations

from collections.abc import Callable

from ..module_utils._engine.errors import InvalidInput
from ..module_utils._engine.files import read_text
from ..plugin_utils._export_seal import is_sealed

_MOST_BYTES = 64 * 2**20


def unedited_export(path: str) -> bool:
    try:
        text = read_text(str(path), _MOST_BYTES)
    except InvalidInput:
        return False
    return not text or is_sealed(text)


class TestModule:
    def tests(self) -> dict[str, Callable[[str], bool]]:
        return {"unedited_export": unedited_export}
