# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Assembles a fetched backup. It gets its name only once every file has been read back and checked."""

from __future__ import annotations

import fcntl
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ...module_utils._backup.layout import CHECKSUMS, IMAGES, MANIFEST, Backup, BackupError, flush, seal

_DRAFT = ".partial"


def assemble(parent: Path, name: str, fetch: Callable[[str, Path], None]) -> Backup:
    """`fetch` gets a file's name in the backup, and where to write it."""
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _locked(parent):
        draft = _private_draft(parent)
        for file in (MANIFEST, CHECKSUMS):
            fetch(file, draft / file)
        backup = Backup.open(draft)
        for found in [*draft.glob("keys/*"), *draft.glob(f"{IMAGES}*")]:
            if str(found.relative_to(draft)) not in backup.sizes:  # left by an interrupted run
                found.unlink()
        lacking = [file for file in backup.sizes if not _reuse(backup, file, parent)]
        if (needed := sum(backup.sizes[file] for file in lacking)) > (free := shutil.disk_usage(parent).free):
            raise BackupError(
                f"The backup needs {needed / 2**30:.1f} GiB more in {parent}, which has {free / 2**30:.1f}."
            )
        for file in lacking:
            fetch(file, draft / file)
        if damaged := [file for file in lacking if not backup.matches(file, draft / file)]:
            _leave_out(backup, damaged)
        for directory in (draft / "keys", draft / IMAGES, draft):
            flush(directory)
        if (parent / name).exists():
            raise BackupError(f"{parent / name} exists already.")
        draft.rename(parent / name)
        flush(parent)
    return Backup.open(parent / name)


def _leave_out(backup: Backup, damaged: Sequence[str]) -> None:
    """One image that has rotted on the host must not cost the backup of all else."""
    for file in damaged:
        if not file.startswith(IMAGES):
            raise BackupError(f"{file} came from the host without its checksum.")
        (backup.directory / file).unlink()
    missing = sorted([*backup.manifest["missing_images"], *(file.removeprefix(IMAGES) for file in damaged)])
    known = {file: checksum for file, checksum in backup.checksums.items() if file != MANIFEST}
    seal(backup.directory, {**backup.manifest, "missing_images": missing}, known)


def _private_draft(parent: Path) -> Path:
    draft = parent / _DRAFT
    for directory in (draft, draft / "keys", draft / IMAGES):
        directory.mkdir(mode=0o700, exist_ok=True)
    if draft.is_symlink() or draft.stat().st_mode & 0o077 or draft.stat().st_uid != os.geteuid():
        raise BackupError(f"Others could read {draft}. Remove it, or choose a file system that keeps permissions.")
    return draft


def _reuse(backup: Backup, file: str, parent: Path) -> bool:
    """An image never changes, so backups share it. One that an interrupted run has fetched is kept too."""
    target = backup.directory / file
    if backup.matches(file, target):
        return True
    for earlier in sorted(parent.glob(f"[!.]*/{file}"), reverse=True)[:1] if file.startswith(IMAGES) else ():
        target.unlink(missing_ok=True)
        with suppress(OSError):  # as on a file system without links
            os.link(earlier, target)
            return backup.matches(file, target)
    return False


@contextmanager
def _locked(directory: Path) -> Iterator[None]:
    with (directory / ".lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BackupError(f"Another run is fetching a backup into {directory}.") from None
        yield
