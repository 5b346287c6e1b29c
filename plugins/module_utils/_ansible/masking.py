# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Hides secrets in messages, which may repeat whatever a service or a library was given.

Data is never masked. With the password "shop", an export would otherwise rename the volume "shop-data", and deploying
that export would prune the real one.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import unquote

from .._engine.kind import Kind
from .._engine.schema.entries import kind_name
from .._engine.schema.fields import Field
from .._engine.schema.values import Values
from .arguments import spellings

_STARS = "********"
_MESSAGE_KEYS = frozenset(("msg", "exception", "blockers", "reason", "summary", "advice", "plan"))
_LISTS_WITH_MESSAGES = frozenset(("changes", "failures", "skipped_changes", "unchecked", "undeclared"))
_URL = re.compile(r"\w+://(?:[^/:]*:(?P<password>[^/]*)@)?[^?]*(?:\?(?P<query>.*))?")
_LONGEST_PUBLIC_START = 60
_SHORTEST_SIGNATURE = 16


class Mask:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets = set(filter(str.strip, secrets))
        self._urls = set(filter(_URL.fullmatch, self._secrets))
        self._lengths: dict[str, set[int]] = defaultdict(set)  # of the secrets that start with each character
        for secret in self._secrets:
            self._lengths[secret[0]].add(len(secret))

    def including(self, secrets: Iterable[str]) -> Mask:
        return Mask({*self._secrets, *secrets})

    def text(self, message: str) -> str:
        # Plain replacement, as compiling a pattern from every server's user data would take seconds.
        for secret in sorted(self._urls.union(self._candidates(message)), key=len, reverse=True):
            message = message.replace(secret, _STARS)
            if url := _URL.fullmatch(secret):
                message = _without_url(message, url)
        return message

    def _candidates(self, message: str) -> Iterable[str]:
        """At least the secrets that it holds. Trying thousands of them on each of thousands of lines takes minutes."""
        if len(self._secrets) < len(message):
            return self._secrets
        pieces = (
            message[at : at + length] for at, first in enumerate(message) for length in self._lengths.get(first, ())
        )
        return self._secrets.intersection(pieces)

    def result(self, result: Mapping[str, Any]) -> dict[str, Any]:
        """A module's result with its messages masked."""
        return {
            key: list(map(self._messages_masked, value)) if key in _LISTS_WITH_MESSAGES else value
            for key, value in self._messages_masked(result).items()
        }

    def _messages_masked(self, record: Mapping[str, Any]) -> dict[str, Any]:
        masked = dict(record)
        for key in _MESSAGE_KEYS & record.keys():
            masked[key] = self.text(record[key]) if isinstance(record[key], str) else list(map(self.text, record[key]))
        return masked


def _without_url(message: str, url: re.Match[str]) -> str:
    """A service may repeat a URL cut short, decoded or in parts."""
    first_secret = min((url.start(part) for part in ("password", "query") if url[part]), default=None)
    start = url.string[:first_secret][:_LONGEST_PUBLIC_START]
    message = re.sub(re.escape(start) + r"\S*", _STARS, message)
    parameters = (pair.partition("=")[2] for pair in (url["query"] or "").split("&"))
    for part in filter(None, (url["password"], *(one for one in parameters if len(one) >= _SHORTEST_SIGNATURE))):
        message = message.replace(part, _STARS).replace(unquote(part), _STARS)
    return message


def secret_options(options: Values, fields: Iterable[Field], kinds: Mapping[str, Kind[Any]]) -> set[str]:
    """The values of the secret options, at any depth: a list of entries may hold a template with more entries."""
    secrets: set[str] = set()
    unseen: list[tuple[Any, dict[str, Field]]] = [(options, _secret_fields(fields))]
    while unseen:
        value, names = unseen.pop()
        if isinstance(value, list):
            unseen += ((item, names) for item in value if isinstance(item, (list, Mapping)))
            continue
        for key, item in value.items():
            if isinstance(item, Mapping) and len(value) == 1 and kind_name(key) in kinds:
                unseen.append((item, _secret_fields(kinds[kind_name(key)].fields)))
            elif key in names and (secrets_in := names[key].secrets_in):
                secrets.update(secrets_in(item))
            elif isinstance(item, (list, Mapping)):
                unseen.append((item, names))
            elif key in names and item:
                secrets.add(str(item))
    return secrets


def _secret_fields(fields: Iterable[Field]) -> dict[str, Field]:
    return {name: field for field in fields if field.secret or field.secrets_in for name in spellings([field])}
