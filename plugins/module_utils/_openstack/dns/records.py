# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The data of records in one spelling, which Designate accepts. Designate itself stores whatever spelling it gets."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from ..._engine.errors import InvalidInput, quoted
from ..._engine.schema.values import Integer
from .names import checked

_STRING = r'"((?:[^"\\]|\\.)*)"'
_STRINGS = re.compile(rf"\s*(?:{_STRING}\s*)+", re.DOTALL)
_ESCAPE = re.compile(rb"\\(?:([01]\d\d|2[0-4]\d|25[0-5])|(.))", re.DOTALL)
_LONGEST_STRING = 253  # DNS allows 255 bytes, but Designate counts the quotes and each character of an escape


def _address(version: int, data: str) -> str:
    with suppress(ValueError):
        address = ipaddress.ip_address(data.strip())
        if address.version == version and "%" not in data:
            return str(address)
    raise InvalidInput(f"{quoted(data)} is not an IPv{version} address.")


def _host(example: str, data: str) -> str:
    """Data that ends in a host's name, after as many numbers as the example has."""
    words = data.split()
    if len(words) != len(example.split()):
        raise InvalidInput(f"{quoted(data)} must have the form {quoted(example)}.")
    *numbers, host = words
    if "." not in host:
        raise InvalidInput(f"{quoted(host)} must be a full name, such as {quoted(example.split()[-1])}.")
    parsed = (str(Integer(0, 65535).parse(number)) for number in numbers)
    return " ".join([*parsed, host if host == "." else checked(host, wildcard=True)])


def _text(data: str) -> str:
    """Data in double quotes is in the syntax of a zone file. Any other is the text itself."""
    if _STRINGS.fullmatch(data):
        strings = [_unescaped(string) for string in re.findall(_STRING, data, re.DOTALL)]
    else:
        strings = [data.encode()]
    if len(strings) == 1 and len(whole := "".join(_escapes(strings[0], quote='\\"'))) <= _LONGEST_STRING:
        return f'"{whole}"'
    # Designate splits a long record at each '" "', even if the first of those quotes is escaped with a backslash.
    return " ".join(f'"{piece}"' for string in strings for piece in _pieces(_escapes(string, quote="\\034")))


def _unescaped(string: str) -> bytes:
    return _ESCAPE.sub(lambda found: bytes([int(found[1])]) if found[1] else found[2], string.encode())


def _escapes(string: bytes, quote: str) -> list[str]:
    """Each byte as a zone file spells it."""
    special = {'"': quote, "\\": "\\\\"}
    return [special.get(chr(byte), chr(byte)) if 32 <= byte < 127 else f"\\{byte:03}" for byte in string]


def _pieces(escapes: Iterable[str]) -> list[str]:
    pieces = [""]
    for escape in escapes:
        if len(pieces[-1]) + len(escape) > _LONGEST_STRING:
            pieces.append("")
        pieces[-1] += escape
    return pieces


def _verbatim(data: str) -> str:
    if not data.strip():
        raise InvalidInput("a record must not be empty.")
    return data.strip()


_SPELLINGS: dict[str, Callable[[str], str]] = {
    "A": partial(_address, 4),
    "AAAA": partial(_address, 6),
    "CNAME": partial(_host, "www.example.org."),
    "MX": partial(_host, "10 mail.example.org."),
    "NS": partial(_host, "ns1.example.org."),
    "PTR": partial(_host, "www.example.org."),
    "SRV": partial(_host, "10 5 5060 sip.example.org."),
    "TXT": _text,
    "SPF": _text,
}
TYPES = tuple(sorted((*_SPELLINGS, "CAA", "CERT", "HTTPS", "NAPTR", "SSHFP", "SVCB", "TLSA")))


def parse_records(record_type: str, records: Iterable[str]) -> list[str]:
    """Two spellings of one record count once."""
    parsed = list(dict.fromkeys(map(_SPELLINGS.get(record_type, _verbatim), records)))
    if record_type == "CNAME" and len(parsed) > 1:
        raise InvalidInput(f"a CNAME has one record, not {len(parsed)}.")
    return parsed


def load_records(record_type: str, records: Iterable[str]) -> list[str]:
    spell = _SPELLINGS.get(record_type, _verbatim)

    def load(data: str) -> str:
        # What Designate stores is in the syntax of a zone file even where it has no quotes.
        is_bare_text = spell is _text and not data.startswith('"')
        try:
            return spell(f'"{data}"' if is_bare_text and _STRINGS.fullmatch(f'"{data}"') else data)
        except InvalidInput:
            return data

    return list(dict.fromkeys(map(load, records)))
