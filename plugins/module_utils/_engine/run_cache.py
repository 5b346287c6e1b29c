# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Small private files that the tasks of one run share: tokens and version documents, never resources."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from pathlib import Path

from .files import atomic_write


class RunCache:
    """Without a directory, or when it cannot be used, nothing is kept and callers simply ask again."""

    def __init__(self, directory: str | None = None) -> None:
        self._directory = Path(directory) if directory else None

    @property
    def is_shared(self) -> bool:
        return self._directory is not None

    def get(self, key: str) -> str | None:
        if self._directory:
            with suppress(OSError):
                return (self._directory / _file_name(key)).read_text(encoding="utf-8")
        return None

    def put(self, key: str, text: str) -> None:
        if self._directory:
            with suppress(OSError), atomic_write(self._directory / _file_name(key), 0o600) as file:
                file.write(text.encode())


def _file_name(key: str) -> str:
    return f"plumbline-{hashlib.sha256(key.encode()).hexdigest()}"
