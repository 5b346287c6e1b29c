# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads small text files as people save them, and replaces files in one step."""

from __future__ import annotations

import codecs
import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from .errors import Failure, InvalidInput


def read_text(path: str, most_bytes: int) -> str:
    """The text of a UTF-8 or UTF-16 file, without its byte order mark."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InvalidInput(f"cannot read {path}: {error.strerror}.") from None
    if len(data) > most_bytes:
        raise InvalidInput(f"{path} is larger than the limit of {most_bytes} bytes.")
    try:
        return data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InvalidInput(f"{path} is not UTF-8 text at line {line}. Save it as UTF-8.") from None


@contextmanager
def atomic_write(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` when the block ends. After an exception `path` is as it was.

    The file has `mode` before its first byte. Without one it keeps the mode and owner of the file that it replaces,
    and a new file follows the umask. The caller may close it early. Raises OSError.
    """
    replaced = path.stat() if mode is None and path.exists() else None
    if replaced:
        mode = stat.S_IMODE(replaced.st_mode)
    draft = path.with_name(_draft_prefix(path) + uuid4().hex)
    first_mode = 0o666 if mode is None else 0o600
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
            if replaced:
                with suppress(PermissionError):  # only root may give a file away
                    os.fchown(file.fileno(), replaced.st_uid, replaced.st_gid)
            if mode is not None:
                os.fchmod(file.fileno(), mode)
            yield file
        with draft.open("rb") as written:
            os.fsync(written.fileno())  # or a power cut could leave an empty file under the final name
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Remove what killed runs of `atomic_write` have left beside `path`. One that is still writing then fails."""
    for draft in path.parent.glob(f"{_draft_prefix(path)}*"):
        with suppress(OSError):  # it may be another user's
            draft.unlink()


def _draft_prefix(path: Path) -> str:
    return f".plumbline-{hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16]}-"


def can_create(file: str) -> bool:
    directory = Path(file).expanduser().parent
    return directory.is_dir() and os.access(directory, os.W_OK | os.X_OK)


def create_private(file: str, content: bytes) -> None:
    """Write a file with mode 0600 in one step, unless it exists by now."""
    path = Path(file).expanduser()
    try:
        with suppress(FileExistsError), atomic_write(path, 0o600) as draft:
            draft.write(content)
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)  # unlike the rename that follows, this fails if another run was faster
    except OSError as error:
        raise Failure(f"cannot write {file}: {error.strerror}.") from None
