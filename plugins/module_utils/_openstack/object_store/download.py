# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keeps a local file equal to an object. The file is replaced only by a download that is complete and checked."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from ..._engine.errors import Failure, InvalidInput, Transient
from ..._engine.files import atomic_write, remove_drafts
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.files import FileBody
from .content import Part, has_content, new_md5, parts_of, stream

_MOST_ATTEMPTS = 3


def _target(dest: str) -> Path:
    """A symbolic link stays, and the file behind it is replaced."""
    return Path(os.path.realpath(Path(dest).expanduser()))


def folder_problem(dest: str) -> str:
    """Why the file could not be written, if that can be known beforehand."""
    folder = _target(dest).parent
    if not (os.access(folder, os.F_OK) and folder.is_dir()):
        return f"dest: there is no folder {folder}. Create it first."
    return "" if os.access(folder, os.W_OK) else f"dest: this user may not write in {folder}."


class Download(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        if not os.access(_target(resource["dest"]), os.F_OK):
            return {"dest_content": "missing"}
        file = FileBody(resource["dest"], cloud.deadline, option="dest")
        is_same = resource["exists"] and has_content(cloud, resource, file)
        return {"dest_content": resource["content"] if is_same else f"{len(file)} bytes of other content"}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        if not resource["exists"]:
            raise Failure("the object was deleted after the plan was made. The file was left as it is.")
        parts, target = parts_of(cloud, resource), _target(resource["dest"])
        remove_drafts(target)  # each may be as large as the object
        try:
            with atomic_write(target) as file:
                stream(cloud, resource, lambda chunks: _save(chunks, file, parts))
        except OSError as error:
            raise InvalidInput(f"dest: cannot write {target}: {error.strerror}.") from None


def _save(chunks: Iterator[bytes], file: BinaryIO, parts: Sequence[Part]) -> None:
    file.seek(0)
    file.truncate()
    rest = b""
    for part in parts:
        hasher, left = new_md5(), part.size
        while left and (chunk := rest or next(chunks, b"")):
            piece, rest = chunk[:left], chunk[left:]
            hasher.update(piece)
            file.write(piece)
            left -= len(piece)
        if left or hasher.hexdigest() != part.md5:
            raise _mismatch()
    if rest or next(chunks, b""):
        raise _mismatch()


def _mismatch() -> Transient:
    error = Transient("The download does not match the object's size and hash: it is damaged, or has just changed.")
    error.most_attempts = _MOST_ATTEMPTS
    return error
