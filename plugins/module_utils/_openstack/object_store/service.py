# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Swift, which keeps the state of containers and objects in headers. Ceph's RGW speaks the same API."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from ..._engine.marks import Marks, MarkStore
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.paging import UntilEmpty
from ..api.service import Service

SWIFT = Service("Swift", "object-store", "v1", UntilEmpty("name"), answers_in_json=False, optional=True)
MARK_PREFIX = "plumbline-"  # of a metadata key; gateways drop headers that have a dot in their name

Headers = dict[str, str]  # names are in lower case, and values are text


def address(*names: str) -> str:
    """The URL path of a container, or of an object in one."""
    text = "".join(f"/{name}" for name in names)
    # HTTP clients resolve "a/../b" to "b". Swift takes an encoded slash for a plain one, but some gateways refuse it.
    return quote(text, safe="" if {".", ".."} & set(text.split("/")) else "/")


def encoded(headers: Mapping[str, str]) -> Headers:
    """Swift wants UTF-8 in headers, and Python sends them as Latin-1."""
    return {name: value.encode().decode("latin-1") for name, value in headers.items()}


def decoded(headers: Mapping[str, str]) -> Headers:
    return {name.lower(): value.encode("latin-1").decode(errors="replace") for name, value in headers.items()}


def prefixed(headers: Headers, prefix: str) -> Headers:
    """The headers whose names have this prefix, by the rest of their names."""
    return {name.removeprefix(prefix): value for name, value in headers.items() if name.startswith(prefix)}


class InHeaders(MarkStore):
    """One metadata header for each mark, as in "X-Container-Meta-Plumbline-Owner: shop".

    Header names lose their letter case and their underscores, so a mark's name has "-5f" for "_", and so on.
    """

    def __init__(self, metadata_prefix: str) -> None:
        self._prefix = metadata_prefix + MARK_PREFIX

    def read(self, resource: Resource) -> Marks:
        found = prefixed(resource.get("headers", {}), self._prefix)
        return {re.sub("-([0-9a-f]{2})", lambda code: chr(int(code[1], 16)), key): found[key] for key in found}

    def as_headers(self, marks: Marks) -> Headers:
        return {self._prefix + re.sub("[^a-z0-9]", lambda one: f"-{ord(one[0]):02x}", key): marks[key] for key in marks}

    def write(self, cloud: OpenStack, kind: Any, resource: Resource, marks: Marks) -> None:
        kind.set_headers(cloud, resource, self.as_headers(dict.fromkeys(self.read(resource), "") | marks))


CONTAINER_METADATA, OBJECT_METADATA = "x-container-meta-", "x-object-meta-"
CONTAINER_MARKS, OBJECT_MARKS = InHeaders(CONTAINER_METADATA), InHeaders(OBJECT_METADATA)
