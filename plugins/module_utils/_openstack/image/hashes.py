# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Tells whether an image holds the data that a file or a checksum stands for."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from typing import Any

from ..._engine.errors import InvalidInput, unless_refused
from ..._engine.schema.values import Resource, Text, Value, Values
from ..api.cloud import OpenStack, path
from .files import USUAL_ALGORITHM, ImageFile
from .service import GLANCE
from .source import SOURCE_HASH, is_converted, recorded

_ALGORITHMS = {32: "md5", 64: "sha256", 128: "sha512"}  # by the number of digits


class Checksum(Text):
    """The cloud may know several digests of an image. The given one has to be among them."""

    def parse(self, given: Any) -> str:
        named, digest = super().parse(given).strip().lower().rpartition(":")[::2]
        algorithm = _ALGORITHMS.get(len(digest))
        if not algorithm or named not in ("", algorithm) or not re.fullmatch("[0-9a-f]+", digest):
            raise InvalidInput("must be an MD5, SHA-256 or SHA-512, of 32, 64 or 128 hexadecimal digits.")
        return digest

    def load(self, observed: Any) -> Any:
        return observed

    def matches(self, wanted: Any, current: Any) -> bool:
        return wanted in current

    def relevant(self, current: Any, wanted: Any) -> Any:
        return next((one for one in current if len(one) == len(wanted)), next(iter(current), None))


class Hashes(Value):
    """Like `Checksum`, for a file's hash, which names its algorithm as the cloud may use any."""

    def matches(self, wanted: Any, current: Any) -> bool:
        return wanted in current

    def relevant(self, current: Any, wanted: Any) -> Any:
        return next((one for one in current if one.partition(":")[0] == wanted.partition(":")[0]), None)


def stored_hashes(image: Resource) -> dict[str, str]:
    """Digests by algorithm, the best first. Old images have only an MD5, and some stores give none."""
    known = ((image.get("os_hash_algo"), image.get("os_hash_value")), ("md5", image.get("checksum")))
    return {algorithm: digest for algorithm, digest in known if algorithm and digest}


def _source_hashes(image: Resource) -> dict[str, str]:
    digests = (image.get(SOURCE_HASH) or "", recorded(image).get("checksum", ""))
    return {_ALGORITHMS[len(digest)]: digest for digest in digests if len(digest) in _ALGORITHMS}


def known_hashes(image: Resource) -> list[str]:
    """Of the source and of the stored data, each as ALGORITHM:DIGEST."""
    return [f"{name}:{digest}" for name, digest in (*_source_hashes(image).items(), *stored_hashes(image).items())]


def known_digests(image: Resource) -> list[str]:
    return [one.partition(":")[2] for one in known_hashes(image)]


def file_hash(file: ImageFile, image: Resource, values: Values) -> str:
    """The file's hash, in the algorithm in which it can be compared with the image."""
    algorithm = "sha256" if _is_imported(image, values) else next(iter(stored_hashes(image)), USUAL_ALGORITHM)
    return f"{algorithm}:{file.digest(algorithm)}"


def _is_imported(image: Resource, values: Values) -> bool:
    return bool(image.get(SOURCE_HASH) and (values.get("use_import") or is_converted(image)))


def check_file(file: ImageFile, checksum: str) -> None:
    algorithm = _ALGORITHMS[len(checksum)]
    if (actual := file.digest(algorithm)) != checksum:
        title = algorithm.upper().replace("SHA", "SHA-")
        raise InvalidInput(f"checksum: is {checksum}, but the {title} of the file is {actual}.")


def has_checksum(cloud: OpenStack, image: Resource, values: Values, file: ImageFile | None) -> bool | None:
    """Whether the image's data, or what that was converted from, has the declared checksum. None if nothing tells."""
    checksum = values["checksum"]
    algorithm = _ALGORITHMS[len(checksum)]
    if checksum in known_digests(image):
        return True
    is_as_sent = not is_converted(image) and not _is_imported(image, values)
    if algorithm in _source_hashes(image) or (is_as_sent and algorithm in stored_hashes(image)):
        return False
    if file and known_hashes(image):
        check_file(file, checksum)
        return file_hash(file, image, values) in known_hashes(image)
    if is_converted(image):
        return None
    digest = stored_hashes(image).get(algorithm) or _downloaded_digest(cloud, image, algorithm)
    return digest == checksum if digest else None


def _downloaded_digest(cloud: OpenStack, image: Resource, algorithm: str) -> str | None:
    """An image's data never changes, so a run reads it only once. None if this user may not download it."""
    key = f"{algorithm} of image {image['id']}"
    digest = cloud.run_cache.get(key)

    def read(chunks: Iterator[bytes]) -> None:
        nonlocal digest
        hasher = hashlib.new(algorithm, usedforsecurity=False)
        for chunk in chunks:
            hasher.update(chunk)
            cloud.deadline.restart()
        digest = hasher.hexdigest()
        cloud.run_cache.put(key, digest)

    if not digest:
        with unless_refused():
            cloud.send(GLANCE, "GET", path("images", image["id"], "file"), sink=read)
    return digest or None
