# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Locks between one user's processes on one machine, so that forks and parallel runs do not race to create."""

from __future__ import annotations

import fcntl
import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial

from ..errors import Failure
from ..polling import Deadline, wait_until


@lru_cache(maxsize=1)
def _lock_file() -> int:
    """Opened once, because closing any descriptor of a file drops all of the process's locks on it."""
    path = f"{tempfile.gettempdir()}/plumbline-{os.geteuid()}.lock"
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    except OSError as error:
        raise Failure(f"Cannot open the lock file {path}: {error.strerror}. Remove it, or set TMPDIR.") from None
    return descriptor


def _take(offset: int) -> bool:
    try:
        fcntl.lockf(_lock_file(), fcntl.LOCK_EX | fcntl.LOCK_NB, 1, offset)
    except (BlockingIOError, PermissionError):
        return False
    return True


@contextmanager
def locked(keys: Iterable[str], deadline: Deadline) -> Iterator[None]:
    """Each key is one byte of an empty file. The kernel frees it when its holder dies, so nothing goes stale."""
    offsets = sorted({int.from_bytes(hashlib.sha256(key.encode(errors="replace")).digest()[:7], "big") for key in keys})
    held = []
    try:
        for offset in offsets:
            wait_until(partial(_take, offset), deadline, lambda: "another run that works on the same resource")
            held.append(offset)
        yield
    finally:
        for offset in held:
            fcntl.lockf(_lock_file(), fcntl.LOCK_UN, 1, offset)
