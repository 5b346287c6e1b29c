# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Collects what is wrong with the input, so that one run names all of it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from ansible.errors import AnsibleFilterError

from ...module_utils._engine.schema.values import suggestion
from ...module_utils._hosts.host import HostError


class Problems:
    def __init__(self) -> None:
        self._found: list[str] = []

    def add(self, problem: str) -> None:
        if problem not in self._found:
            self._found.append(problem)

    def unknown_keys(self, variable: str, given: Iterable[str], known: Iterable[str]) -> None:
        choices = sorted(known)
        for key in sorted(set(given) - set(choices)):
            hint = suggestion(key, choices) or f" It takes {', '.join(choices)}."
            self.add(f"{variable} has no key {key!r}.{hint}")

    @contextmanager
    def collecting(self, subject: str = "") -> Iterator[None]:
        """Add the refusal of a check that the modules share, and go on after the block."""
        try:
            yield
        except HostError as error:
            self.add(f"{subject} {error}".strip())

    def refuse(self) -> None:
        if self._found:
            raise AnsibleFilterError(" ".join(self._found))


def plain(value: Any) -> Any:
    """Built-in types only, with vaulted text decrypted."""
    if value is None or isinstance(value, (bool, int, float)):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return "".join(str(value))


def on_plain_values(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def as_filter(*arguments: Any, **keywords: Any) -> Any:
        return function(*plain(arguments), **plain(keywords))

    return as_filter
