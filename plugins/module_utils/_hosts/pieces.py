# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Copies a piece of one file into another."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from .._backup.layout import CHUNK_BYTES, private
from .host import Host


def copy(host: Host, src: str, dest: str, src_offset: int, dest_offset: int, length: int) -> dict[str, Any]:
    length = max(0, min(length, Path(src).stat().st_size - src_offset))
    if host.change(f"copy {length} bytes to {dest}"):
        if not dest_offset:
            Path(dest).unlink(missing_ok=True)  # it may be a link to a file that is in use
        with Path(src).open("rb") as source, open(dest, "ab", opener=private) as target:
            directory = Path(dest).parent.stat()
            os.fchown(target.fileno(), directory.st_uid, directory.st_gid)
            target.truncate(dest_offset)
            source.seek(src_offset)
            for start in range(0, length, CHUNK_BYTES):
                target.write(source.read(min(CHUNK_BYTES, length - start)))
    return {"length": length}
