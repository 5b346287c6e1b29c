# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Types of Ironic's values, and which parts of them are secret."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.marks import is_mark
from ..._engine.schema.containers import MapOf
from ..._engine.schema.values import Text, Value
from ..api.rest import UUID

STARS = "******"  # what Ironic shows in place of a secret
NAME_PATTERN = re.compile(r"[A-Za-z0-9._~-]+")

# Ironic masks fewer: it shows an SNMP community, IPMI's Kg key, and a password in a URL.
_SECRET_KEY = re.compile(r"passw|passphrase|pass$|pswd|secret|token|key$|community|configdrive", re.IGNORECASE)
_SECRET_TEXT = re.compile(r"://[^/@\s]*:[^/\s]*@|(passw|secret|token|sig)\w*\s*=|--passw|\*{6}", re.IGNORECASE)
_MAC = re.compile(r"[0-9a-f]{2}(:[0-9a-f]{2}){5}")


def masked(value: Any, key: str = "") -> Any:
    """A copy with stars in place of each secret, at any depth."""
    if isinstance(value, Mapping):
        return {name: masked(item, str(name)) for name, item in value.items()}
    if isinstance(value, list):
        return [masked(item, key) for item in value]
    return STARS if _SECRET_KEY.search(key) or _SECRET_TEXT.search(str(value)) else value


def secrets_in(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, (Mapping, list)):
        for name, item in value.items() if isinstance(value, Mapping) else ((key, item) for item in value):
            yield from secrets_in(item, str(name))
    elif value and masked(value, key) == STARS:
        yield str(value)


class Document(MapOf):
    """A mapping that Ironic stores as JSON. A key that is null counts as left out."""

    def __init__(self) -> None:
        super().__init__(Value())

    def parse(self, given: Any) -> dict[str, Any]:
        return dict(json.loads(json.dumps(super().parse(_without_nulls(given)), default=str)))

    def load(self, observed: Any) -> dict[str, Any]:
        return dict(_without_nulls(observed or {}))

    def tidy(self, value: Any) -> Any:
        return masked(value)


def _without_nulls(given: Any) -> Any:
    return {key: item for key, item in given.items() if item is not None} if isinstance(given, Mapping) else given


class Extra(Document):
    """A user's part of `extra`, in which marks are invisible."""

    def parse(self, given: Any) -> dict[str, Any]:
        return self.load(super().parse(given))

    def load(self, observed: Any) -> dict[str, Any]:
        return {key: item for key, item in super().load(observed).items() if not is_mark(key)}


class Mac(Text):
    def parse(self, given: Any) -> str:
        if isinstance(given, int):
            raise InvalidInput("must be text, but YAML reads a MAC address of digits as a number: quote it.")
        text = super().parse(given).strip().lower().replace("-", ":")
        if not _MAC.fullmatch(text):
            raise InvalidInput(f"{quoted(given)} is not a MAC address such as '52:54:00:12:34:56'.")
        return text


class Uuid(Text):
    def parse(self, given: Any) -> str:
        digits = super().parse(given).strip().lower().replace("-", "")
        if not UUID.fullmatch(digits):
            raise InvalidInput(f"{quoted(given)} is not a UUID.")
        return "-".join((digits[:8], digits[8:12], digits[12:16], digits[16:20], digits[20:]))


class Name(Text):
    def parse(self, given: Any) -> str:
        text = super().parse(given)
        if not NAME_PATTERN.fullmatch(text):
            raise InvalidInput(f"{quoted(text)} may hold only ASCII letters, digits and -._~")
        return text


class Trait(Text):
    def parse(self, given: Any) -> str:
        text = super().parse(given)
        if not (re.fullmatch(r"[A-Z0-9_]+", text) or UUID.fullmatch(text)):
            raise InvalidInput(f"{quoted(text)} is not the name of a trait, such as 'CUSTOM_RAID1'.")
        return text
