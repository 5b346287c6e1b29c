# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""An object's content as sizes and hashes, by which a file is compared with it without a transfer."""

from __future__ import annotations

import hashlib
import re
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from ..._engine.schema.values import Resource, Values
from ..api.cloud import OpenStack
from ..api.files import FileBody
from .service import SWIFT, address

_MD5 = re.compile("[0-9a-f]{32}")

Body: TypeAlias = "FileBody | bytes"


class Part(NamedTuple):
    """A run of bytes: a whole object, or one of its segments."""

    size: int
    md5: str


def new_md5(data: bytes = b"") -> hashlib._Hash:
    return hashlib.md5(data, usedforsecurity=False)


def summary(size: int, etag: str) -> str:
    """The content as plans show it."""
    return f"{size} bytes, ETag {etag}"


def summary_of(parts: Sequence[Part]) -> str:
    """The ETag of a large object is the MD5 of its segments' MD5s."""
    etag = parts[0].md5 if len(parts) == 1 else new_md5("".join(part.md5 for part in parts).encode()).hexdigest()
    return summary(sum(part.size for part in parts), etag)


def declared_body(cloud: OpenStack, values: Values) -> Body:
    return FileBody(values["filename"], cloud.deadline) if "filename" in values else values.get("data", "").encode()


def split(body: Body, sizes: Sequence[int]) -> Iterator[Body]:
    for start, size in zip(accumulate(sizes, initial=0), sizes, strict=False):
        yield body[start : start + size] if isinstance(body, bytes) else body.range(start, size)


def hashed(body: Body, sizes: Sequence[int]) -> Iterator[Part]:
    for piece in split(body, sizes):
        yield Part(len(piece), new_md5(piece).hexdigest() if isinstance(piece, bytes) else piece.digest("md5"))


def stream(cloud: OpenStack, resource: Resource, sink: Callable[[Iterator[bytes]], None]) -> None:
    """Pass the object's bytes to `sink`, from the start in each attempt. Progress does not use up the timeout."""

    def progressing(chunks: Iterator[bytes]) -> Iterator[bytes]:
        since = time.monotonic()
        for chunk in chunks:
            yield chunk
            now = time.monotonic()
            cloud.deadline.extend(now - since)
            since = now

    # Python misses a Content-Length that follows a non-ASCII header name, and then reads until the connection closes.
    headers = {"X-Newest": "true", "Connection": "close"}
    url_path = address(resource["container"], resource["name"])
    cloud.send(SWIFT, "GET", url_path, headers=headers, sink=lambda chunks: sink(progressing(chunks)))


def parts_of(cloud: OpenStack, resource: Resource) -> list[Part]:
    segments = resource["segments"]
    whole = [Part(resource["size"], resource["etag"])]
    parts = whole if segments is None else [Part(segment.size, segment.md5) for segment in segments]
    if all(_MD5.fullmatch(part.md5) for part in parts) and sum(part.size for part in parts) == resource["size"]:
        return parts

    # Only reading tells the hash of a manifest with ranges or other manifests in it, or of an S3 upload to RGW.
    def measure(chunks: Iterator[bytes]) -> None:
        hasher = new_md5()
        for chunk in chunks:
            hasher.update(chunk)
        whole[0] = Part(resource["size"], hasher.hexdigest())

    stream(cloud, resource, measure)
    return whole


def has_content(cloud: OpenStack, resource: Resource, body: Body) -> bool:
    """The body is hashed in the object's own segments, so it does not matter which tool chose their sizes."""
    if len(body) != resource["size"]:
        return False
    parts = parts_of(cloud, resource)
    return all(ours == theirs for ours, theirs in zip(hashed(body, [part.size for part in parts]), parts, strict=True))
