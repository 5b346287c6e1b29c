# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Types for what Swift limits or respells: names, metadata and ACLs."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.schema.containers import MapOf
from ..._engine.schema.values import Text
from .service import MARK_PREFIX

_KEY = re.compile(r"[a-z0-9!#$%&'*+.^`|~-]{1,128}")
_REFERRER = (".r", ".ref", ".referer", ".referrer")
# openstack.cloud sends these keys as headers of their own. Taking them for plain metadata would not do what is meant.
_SYSTEM_KEYS = (
    *("read-acl", "write-acl", "sync-to", "sync-key", "versions-location", "history-location"),
    *("x-container-read", "x-container-write", "x-container-sync-to", "x-container-sync-key"),
    *("x-versions-location", "x-history-location"),
)


class Name(Text):
    """Swift's limits count bytes."""

    def parse(self, given: Any) -> str:
        text = super().parse(given)
        if (size := len(text.encode())) > self.longest:
            raise InvalidInput(f"is {size} bytes long in UTF-8; the limit is {self.longest}.")
        return text


class HeaderValue(Name):
    """HTTP drops the white space around a value."""

    def parse(self, given: Any) -> str:
        text = super().parse(given).strip(" \t\r\n")
        if re.search(r"[\x00-\x08\x0a-\x1f\x7f]", text):
            raise InvalidInput("must be one line of text without control characters.")
        return text


def canonical_key(key: str) -> str:
    """A header's name has no letter case, and web servers drop it or respell it if it has an underscore."""
    return key.lower().replace("_", "-")


class MetadataKey(Text):
    def parse(self, given: Any) -> str:
        key = canonical_key(super().parse(given)).removeprefix("x-container-meta-")
        if not _KEY.fullmatch(key):
            raise InvalidInput("must be the name of an HTTP header: up to 128 ASCII letters, digits and hyphens.")
        if key.startswith(MARK_PREFIX):
            raise InvalidInput(f"keys that start with {MARK_PREFIX!r} hold this collection's marks.")
        if key in _SYSTEM_KEYS:
            raise InvalidInput("is system metadata, of which only the options `read_ACL` and `write_ACL` can be set.")
        return key


class Metadata(MapOf):
    def parse(self, given: Any) -> dict[str, Any]:
        metadata = super().parse(given)
        if isinstance(given, Mapping) and len(metadata) < len(given):
            raise InvalidInput("has two keys that differ only in letter case, or in `_` and `-`. Swift sees one key.")
        return metadata


class Acl(HeaderValue):
    """In the spelling in which Swift stores it."""

    def parse(self, given: Any) -> str:
        return ",".join(map(_grant, filter(None, map(str.strip, super().parse(given).split(",")))))

    def matches(self, wanted: Any, current: Any) -> bool:
        """RGW gives the grants back in an order of its own. Order matters only where a referrer is denied."""
        ours, theirs = ([one.strip() for one in text.split(",")] for text in (wanted, current))
        return ours == theirs if ".r:-" in wanted else set(ours) == set(theirs)


def _grant(text: str) -> str:
    designator, colon, host = map(str.strip, text.partition(":"))
    if not colon or not designator.startswith("."):
        return text
    sign, host = ("-", host[1:].strip()) if host.startswith("-") else ("", host)
    host = host if host == "*" else host.removeprefix("*").strip()
    if designator not in _REFERRER or host in ("", "."):
        raise InvalidInput(f"{quoted(text)} is no grant. A referrer is written as in `.r:*` or `.r:example.com`.")
    return f".r:{sign}{host}"
