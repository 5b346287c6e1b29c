# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Moves files of any size to and from a host, in pieces that pass through a private directory of the login user."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ...module_utils._backup.layout import BackupError, flush, private
from .. import _core

# Where a connection moves files through a pipe, its time grows with the square of their size.
PIECE_BYTES = 2**24


class Transfer:
    def __init__(self, action: Any, task_vars: dict[str, Any], there: str, here: Path) -> None:
        self._action, self._task_vars, self._there, self._here = action, task_vars, there, here

    @classmethod
    @contextmanager
    def open(cls, action: Any, task_vars: dict[str, Any]) -> Iterator[Transfer]:
        with _core.host_directory(action) as there, tempfile.TemporaryDirectory(dir=_core.run_directory()) as here:
            yield cls(action, task_vars, f"{there.rstrip('/')}/piece", Path(here, "piece"))

    def fetch(self, source: str, target: Path) -> None:
        target.unlink(missing_ok=True)  # it may be a link into another backup
        with open(target, "xb", opener=private) as file:
            length = PIECE_BYTES
            while length == PIECE_BYTES:
                length = self._copy_piece(src=source, dest=self._there, src_offset=file.tell())
                with self._connection(source) as connection:
                    connection.fetch_file(self._there, str(self._here))
                with self._here.open("rb") as piece:
                    shutil.copyfileobj(piece, file)
        flush(target)

    def send(self, source: Path, target: str) -> None:
        with source.open("rb") as file:
            for offset in range(0, source.stat().st_size or 1, PIECE_BYTES):
                self._here.write_bytes(file.read(PIECE_BYTES))
                with self._connection(str(source)) as connection:
                    connection.put_file(str(self._here), self._there)
                self._copy_piece(src=self._there, dest=target, dest_offset=offset)

    def _copy_piece(self, **arguments: Any) -> int:
        arguments["length"] = PIECE_BYTES
        result = _core.run_module(self._action, "plumbline.cloud.file_piece", arguments, self._task_vars)
        if result.get("failed"):
            raise BackupError(f"Cannot copy {arguments['src']} to {arguments['dest']}: {result.get('msg')}")
        return int(result["length"])

    @contextmanager
    def _connection(self, name: str) -> Iterator[Any]:
        """The connection's own message can quote the data."""
        try:
            with _core.unlogged_connection(self._action) as connection:
                yield connection
        except AnsibleConnectionFailure:
            raise BackupError(f"The connection broke while {name} was on its way. Run this again.") from None
        except AnsibleError:
            raise BackupError(f"Cannot move {name} through {self._there}. See whether that disk is full.") from None
