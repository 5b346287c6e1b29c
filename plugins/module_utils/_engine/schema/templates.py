# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Text that holds references to attributes of other entries, such as a server's address in user data."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..errors import InvalidInput, quoted
from ..marks import fingerprint
from .pending import PENDING


class Attribute(NamedTuple):
    kind: str
    name: str  # the entry's name, or its `twin_id`
    path: str  # such as "access_ipv4" or "fixed_ips.0.ip_address"

    @property
    def entry(self) -> tuple[str, str]:
        return self.kind, self.name

    @property
    def first(self) -> str:
        return self.path.partition(".")[0]

    def __str__(self) -> str:
        return f"{self.path} of {self.kind} {quoted(self.name)}"


Parts = Sequence[str | Attribute]
Splitter = Callable[[str], "Parts | None"]  # None for text without a reference


@dataclass(frozen=True)
class Template:
    """An entry's options as they were written, with the references in them found."""

    options: Any
    parts: Mapping[str, Parts]  # by the text that they were found in

    @classmethod
    def of(cls, options: Any, split: Splitter) -> Template | None:
        parts: dict[str, Parts] = {}

        def note(text: str) -> str:
            if found := split(text):
                parts[text] = found
            return text

        def refuse(key: str) -> None:
            if split(key):
                raise InvalidInput("a reference can be a value or a part of one, but no key.")

        _each_text(options, note, refuse)
        return cls(options, parts) if parts else None

    @property
    def attributes(self) -> list[Attribute]:
        return list(dict.fromkeys(one for parts in self.parts.values() for one in parts if isinstance(one, Attribute)))

    def filled(self, known: Mapping[Attribute, str]) -> Any:
        """The options. Text with an attribute that is not known becomes a placeholder, the same one in every run."""

        def fill(text: str) -> str:
            parts = self.parts.get(text, [text])
            if any(isinstance(part, Attribute) and part not in known for part in parts):
                return f"{PENDING}#{int(fingerprint(parts), 16)}"
            return "".join(known[part] if isinstance(part, Attribute) else part for part in parts)

        return _each_text(self.options, fill, lambda key: None)


def _each_text(value: Any, change: Callable[[str], str], see_key: Callable[[str], None]) -> Any:
    if isinstance(value, Mapping):
        for key in value:
            see_key(str(key))
        return {key: _each_text(item, change, see_key) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, change, see_key) for item in value]
    return change(value) if isinstance(value, str) else value
