# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. The stored format of a backup, which is a directory. Every later release must read every version of it.

    manifest.json      the version, whose backup it is, and the size of each file below
    databases.sql.gz   one snapshot of all databases
    keys/              the internal authority, and the key of Keystone's stored credentials
    images/            the images' data, except in a copy that stays on a controller
    SHA512SUMS         of all of these, as `sha512sum --check` reads it

The files of this folder use only the standard library, as the timer on each controller runs them too.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import socket
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FORMAT = 1
MANIFEST, CHECKSUMS, DUMP, AUTHORITY = "manifest.json", "SHA512SUMS", "databases.sql.gz", "keys/authority.json"
IMAGES = "images/"
CHUNK_BYTES = 2**20
# No name leads out of the backup's directory, or out of Glance's.
FILE_NAME = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)
_CHECKSUM_LINE = re.compile(rf"([0-9a-f]{{128}})  ((?:keys/|images/)?{FILE_NAME.pattern})", re.ASCII)


class BackupError(OSError):
    """Reported as its message, like a failure of the disk."""


@dataclass(frozen=True)
class Backup:
    directory: Path
    manifest: Mapping[str, Any]
    checksums: Mapping[str, str]

    @classmethod
    def open(cls, directory: Path) -> Backup:
        """Checks the manifest, and none of the other files."""
        if not directory.exists():
            raise BackupError(f"{directory} does not exist on {socket.gethostname()}.")
        if not (directory / MANIFEST).is_file():
            inside = sorted(file.parent.name for file in directory.glob(f"[!.]*/{MANIFEST}"))
            hint = f" It holds backups, so name one, such as {directory / inside[-1]}." if inside else ""
            raise BackupError(f"{directory} is not a backup, as it has no {MANIFEST}.{hint}")
        try:
            manifest = json.loads((directory / MANIFEST).read_bytes())
            version = int(manifest["format"])
        except (ValueError, KeyError, TypeError):
            raise _damaged(directory, f"{MANIFEST} cannot be parsed") from None
        if version > FORMAT:
            raise BackupError(
                f"{directory} has format {version}, and this release reads up to {FORMAT}. Use a newer one."
            )
        backup = cls(directory, manifest, _read_checksums(directory))
        if backup.checksums.get(MANIFEST) != checksum(directory / MANIFEST):
            raise _damaged(directory, f"{MANIFEST} does not have its checksum")
        if unlisted := sorted({DUMP, *backup.sizes} - backup.checksums.keys()):
            raise _damaged(directory, f"{CHECKSUMS} lacks {unlisted[0]}")
        if not all(map(FILE_NAME.fullmatch, manifest["images"])):
            raise _damaged(directory, f"{MANIFEST} has an image whose name is a path")
        return backup

    @property
    def sizes(self) -> Mapping[str, int]:
        return dict(self.manifest["files"])

    def matches(self, name: str, file: Path) -> bool:
        return has_content(file, self.sizes[name], self.checksums[name])

    def verify(self) -> None:
        for name in self.sizes:
            if not (self.directory / name).is_file():
                raise _damaged(self.directory, f"{name} is missing")
            if not self.matches(name, self.directory / name):
                raise _damaged(self.directory, f"{name} does not have its checksum")


def seal(directory: Path, manifest: Mapping[str, Any], known: Mapping[str, str]) -> None:
    """Write the manifest and the checksums. Those in `known` are not computed."""
    files = [directory / DUMP, *sorted(directory.glob("keys/*")), *sorted(directory.glob(f"{IMAGES}*"))]
    sizes = {str(file.relative_to(directory)): file.stat().st_size for file in files}
    write_private(directory / MANIFEST, json.dumps({"format": FORMAT, **manifest, "files": sizes}, indent=2).encode())
    lines = (f"{known.get(name) or checksum(directory / name)}  {name}\n" for name in (MANIFEST, *sizes))
    write_private(directory / CHECKSUMS, "".join(lines).encode())


def has_content(file: Path, size: int, sha512: str | None) -> bool:
    return file.is_file() and file.stat().st_size == size and (sha512 is None or sha512 == checksum(file))


def checksum(file: Path) -> str:
    digest = hashlib.sha512()
    for chunk in chunks(file):
        digest.update(chunk)
    return digest.hexdigest()


def chunks(file: Path) -> Iterator[bytes]:
    with file.open("rb") as data:
        yield from iter(lambda: data.read(CHUNK_BYTES), b"")


def fingerprint(text: bytes) -> str:
    """Names a certificate or a key, and does not give it away."""
    return hashlib.sha256(text.strip()).hexdigest()


def private(name: str, flags: int) -> int:
    """An opener for a file that only its owner may read."""
    return os.open(name, flags | os.O_NOFOLLOW, 0o600)


def write_private(file: Path, data: bytes) -> None:
    with open(file, "wb", opener=private) as written:
        written.write(data)
    flush(file)


def flush(path: Path) -> None:
    """Put a file or a directory's entries on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _read_checksums(directory: Path) -> dict[str, str]:
    if not (directory / CHECKSUMS).is_file():
        raise _damaged(directory, f"{CHECKSUMS} is missing")
    lines = (directory / CHECKSUMS).read_text(errors="replace").splitlines()
    return {match[2]: match[1] for match in map(_CHECKSUM_LINE.fullmatch, lines) if match}


def _damaged(directory: Path, reason: str) -> BackupError:
    return BackupError(f"The backup {directory} is damaged: {reason}.")
