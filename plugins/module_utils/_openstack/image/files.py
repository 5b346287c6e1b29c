# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Image files, read in constant memory and without using up the task's timeout."""

from __future__ import annotations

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

USUAL_ALGORITHM = "sha512"
_CHUNK = 1 << 18


class ImageFile:
    """A request body. Each pass over it starts at the first byte, so that a resend is whole."""

    def __init__(self, filename: str, deadline: Deadline) -> None:
        self._path, self._deadline = Path(filename).expanduser(), deadline
        self._digests: dict[str, str] = {}
        with self._opened() as file:
            self._size = os.fstat(file.fileno()).st_size
        if not self._size:
            raise InvalidInput(f"filename: {self._path} is empty.")

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[bytes]:
        return self._chunks(USUAL_ALGORITHM)

    def digest(self, algorithm: str) -> str:
        """Costs nothing more if the file has just been sent and the algorithm is the usual one."""
        if algorithm not in self._digests:
            deque(self._chunks(algorithm), maxlen=0)
        return self._digests[algorithm]

    def _chunks(self, algorithm: str) -> Iterator[bytes]:
        try:
            hasher = hashlib.new(algorithm, usedforsecurity=False)
        except ValueError:
            raise Failure(f"This Python lacks {quoted(algorithm)}, with which Glance hashed the image.") from None
        left, since = self._size, time.monotonic()
        with self._opened() as file:
            while chunk := file.read(_CHUNK):
                left -= len(chunk)
                if left < 0:
                    break
                hasher.update(chunk)
                yield chunk
                now = time.monotonic()
                self._deadline.extend(now - since)
                since = now
        if left:
            raise Failure(f"{self._path} changed while it was being read. Run again once it is complete.")
        self._digests[algorithm] = hasher.hexdigest()

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        try:
            if not stat.S_ISREG(self._path.stat().st_mode):  # opening a pipe would block
                raise InvalidInput(f"filename: {self._path} is not a regular file.")
            with self._path.open("rb") as file:
                yield file
        except OSError as error:
            raise InvalidInput(f"filename: cannot read {self._path}: {error.strerror}.") from None
