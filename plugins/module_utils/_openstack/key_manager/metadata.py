# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A secret's metadata, which also holds the marks of the secret and of containers."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..._engine.errors import InvalidInput, NotFound, ServiceError
from ..._engine.marks import Marks
from ..._engine.schema.values import Resource, Text
from ..api.cloud import OpenStack, path
from .service import BARBICAN

# Barbican allows no dot in a key, and folds it to lower case.
MARK_PREFIX = "plumbline-"
_KEY = re.compile("[a-z0-9_-]+")


class Key(Text):
    def parse(self, given: Any) -> str:
        key = super().parse(given).lower()
        if not _KEY.fullmatch(key):
            raise InvalidInput("may hold only letters, digits, '-' and '_'.")
        if key.startswith(MARK_PREFIX):
            raise InvalidInput(f"must not start with '{MARK_PREFIX}', which is how marks are kept.")
        return key


def read_metadata(cloud: OpenStack, secret_id: str) -> Resource | None:
    """None if the secret is gone. The answer has no `metadata` where another user has made the secret private."""
    try:
        return {"id": secret_id, "metadata": cloud.get(BARBICAN, path("secrets", secret_id, "metadata"))["metadata"]}
    except NotFound:
        return None
    except ServiceError as error:
        if error.status != 403:
            raise
        return {"id": secret_id}


def without_marks(metadata: Mapping[str, str]) -> dict[str, str]:
    return {key: text for key, text in metadata.items() if not key.startswith(MARK_PREFIX)}


def marks_in(metadata: Mapping[str, str], prefix: str) -> Marks:
    """A name with a further dash belongs to a longer prefix."""
    marks = {key.removeprefix(prefix): text for key, text in metadata.items() if key.startswith(prefix)}
    return {name: text for name, text in marks.items() if "-" not in name}


def as_keys(marks: Marks, prefix: str) -> dict[str, str]:
    return {prefix + name: text for name, text in marks.items()}


def change_keys(cloud: OpenStack, secret_id: str, current: Mapping[str, str], wanted: Mapping[str, str]) -> None:
    """One key at a time, as writing the whole mapping could undo what another step has just written."""
    url_path = path("secrets", secret_id, "metadata")
    for key, text in wanted.items():
        body = {"key": key, "value": text}
        if key not in current:
            try:
                cloud.request(BARBICAN, "POST", url_path, body, repeatable=True)
                continue
            except ServiceError as error:
                if error.status != 409:  # the key exists after all
                    raise
        if current.get(key) != text:
            cloud.put(BARBICAN, url_path + path(key), body)
    for key in current.keys() - wanted.keys():
        cloud.remove(BARBICAN, url_path + path(key))
