# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Files as request bodies, read in constant memory and without using up the task's timeout."""

from __future__ import annotations

import copy
import hashlib
import os
import stat
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..._engine.errors import Failure, InvalidInput, quoted
from ..._engine.polling import Deadline

_CHUNK = 1 << 18


class FileBody:
    """A file, or a range of one. Each pass over it starts at its first byte, so that a resend is whole."""

    def __init__(self, filename: str, deadline: Deadline, algorithm: str = "", option: str = "filename") -> None:
        """Sending the file also hashes it with `algorithm`, if given. Errors name the file by its `option`."""
        self.path, self._deadline = Path(filename).expanduser(), deadline
        self._algorithm, self._option = algorithm, option
        self._digests: dict[str, str] = {}
        with self._opened() as file:
            self._file_size = os.fstat(file.fileno()).st_size
        self._start, self._size = 0, self._file_size

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[bytes]:
        return self._hashed(self._algorithm) if self._algorithm else self._chunks()

    def range(self, start: int, size: int) -> FileBody:
        part = copy.copy(self)
        part._start, part._size, part._digests = start, size, {}
        return part

    def digest(self, algorithm: str) -> str:
        if algorithm not in self._digests:
            deque(self._hashed(algorithm), maxlen=0)
        return self._digests[algorithm]

    def _hashed(self, algorithm: str) -> Iterator[bytes]:
        try:
            hasher = hashlib.new(algorithm, usedforsecurity=False)
        except ValueError:
            raise Failure(f"This Python lacks {quoted(algorithm)}, with which the cloud hashes the data.") from None
        for chunk in self._chunks():
            hasher.update(chunk)
            yield chunk
        self._digests[algorithm] = hasher.hexdigest()

    def _chunks(self) -> Iterator[bytes]:
        left, since = self._size, time.monotonic()
        with self._opened() as file:
            file.seek(self._start)
            while left:
                chunk = file.read(min(left, _CHUNK))
                # This comes before the last bytes are sent, as the service keeps a body once it is complete.
                if not chunk or os.fstat(file.fileno()).st_size != self._file_size:
                    raise Failure(f"{self.path} changed while it was being read. Run again once it is complete.")
                left -= len(chunk)
                yield chunk
                now = time.monotonic()
                self._deadline.extend(now - since)
                since = now

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        try:
            if not stat.S_ISREG(self.path.stat().st_mode):  # opening a pipe would block
                raise InvalidInput(f"{self._option}: {self.path} is not a regular file.")
            with self.path.open("rb") as file:
                yield file
        except OSError as error:
            raise InvalidInput(f"{self._option}: cannot read {self.path}: {error.strerror}.") from None
