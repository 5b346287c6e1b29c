# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Domain names in one spelling: in lower case, and with the final dot."""

from __future__ import annotations

import re

from ..._engine.errors import InvalidInput, quoted

_LABEL = re.compile(r"(?!-)[a-z0-9_-]{1,63}(?<!-)")
_LONGEST = 254  # with the final dot


def absolute(name: str) -> str:
    return name.strip().lower().removesuffix(".") + "."


def checked(name: str, *, wildcard: bool = False) -> str:
    """The absolute form of a name that Designate accepts."""
    name = absolute(name)
    if len(name) > _LONGEST:
        raise InvalidInput(f"{quoted(name)} is {len(name)} characters long; the limit is {_LONGEST}.")
    if not name.isascii():
        raise InvalidInput(f"{quoted(name)} is not ASCII. Write an international name in its 'xn--' form.")
    for label in (name.removeprefix("*.") if wildcard else name)[:-1].split("."):
        if not _LABEL.fullmatch(label):
            raise InvalidInput(
                f"{quoted(name)} is not a domain name: its label {quoted(label)} must be 1 to 63 letters, digits, "
                "underscores and inner hyphens."
            )
    return name


def is_below(name: str, zone: str) -> bool:
    return name.endswith(f".{zone}")


def is_within(name: str, zone: str) -> bool:
    return name == zone or is_below(name, zone)


def qualified(name: str, zone: str) -> str:
    """The full name of a record set. A name is relative to the zone unless it ends in a dot or in the zone's name."""
    full = zone if name == "@" else absolute(name)
    if not is_within(full, zone):
        if name.endswith("."):
            raise InvalidInput(f"{quoted(name)} is not in zone {quoted(zone)}. A relative name has no final dot.")
        full += zone
    return checked(full, wildcard=True)
