# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks the entries of a topology, without the cloud."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..errors import InvalidInput, concerning, joined, quoted
from ..kind import Kind
from .containers import quoted_key
from .declaration import Declaration, declare
from .pending import is_pending
from .templates import Splitter, Template
from .values import Values, suggestion

MOST_ENTRIES = 10_000
MOST_VALUES = 1_000_000
DEEPEST = 20

_FULL_NAME = "plumbline.cloud."
_SHAPE = "must be one module's name with its options, as in `network: {name: shop}`"


def declare_all(
    kinds: Mapping[str, Kind[Any]], entries: Sequence[Any], steering: Values, split: Splitter | None = None
) -> list[Declaration]:
    """Tells of all the entries that are wrong, and not only of the first."""
    check_size(entries)
    declarations, problems = [], []
    for number, entry in enumerate(entries, 1):
        try:
            declarations.append(_declare(kinds, entry, steering, f"entry {number}", split))
        except InvalidInput as error:
            problems.append(str(error))
    if problems:
        raise InvalidInput(joined(problems, "\n"))
    return declarations


def kind_name(key: object) -> str:
    """An entry's key may be the module's full name."""
    return str(key).removeprefix(_FULL_NAME)


def check_size(entries: Sequence[Any]) -> None:
    """YAML aliases let a short file stand for an endless structure, so count before anything else walks it."""
    count = 0
    for number, entry in enumerate(entries, 1):
        unseen = [(entry, 1)]
        while unseen:
            value, depth = unseen.pop()
            inner = value.values() if isinstance(value, Mapping) else value if isinstance(value, list) else ()
            count += len(inner)
            if depth > DEEPEST:
                raise InvalidInput(f"entry {number}: is nested deeper than the limit of {DEEPEST} levels.")
            if count > MOST_VALUES:
                raise InvalidInput(f"entry {number}: takes the topology past the limit of {MOST_VALUES} values.")
            unseen += ((item, depth + 1) for item in inner)


def _declare(
    kinds: Mapping[str, Kind[Any]], entry: Any, steering: Values, origin: str, split: Splitter | None
) -> Declaration:
    with concerning(origin):
        if not isinstance(entry, Mapping) or not entry:
            raise InvalidInput(f"{_SHAPE}.")
        if len(entry) > 1:
            keys = joined([quoted_key(*pair) for pair in entry.items()])
            raise InvalidInput(f"{_SHAPE}, but has the keys {keys}. Check the indentation.")
        ((key, options),) = entry.items()
        name = kind_name(key)
        if name not in kinds or not kinds[name].is_entry:
            known = sorted(other for other, kind in kinds.items() if kind.is_entry)
            hint = suggestion(name, known) or f" Known: {', '.join(known)}."
            raise InvalidInput(f"{quoted_key(key, options)} is no kind of resource.{hint}")
        if not isinstance(options, Mapping):
            raise InvalidInput(f"{_SHAPE}, but {name} has no mapping of options.")
    title = f"{name} {quoted(options['name'])}" if isinstance(options.get("name"), (str, int)) else name
    with concerning(f"{title} ({origin})"):
        is_destroyed = steering["state"] == "absent"
        written = {**options, "state": "absent"} if is_destroyed else options
        template = Template.of(written, split) if split else None
        declaration = declare(kinds[name], template.filled({}) if template else written, steering, origin)
        if template and is_pending(declaration.values.get("name")):
            raise InvalidInput("name: cannot hold a reference, as it finds the resource.")
        is_explicit = str(options.get("state")).strip().lower() == "absent" if is_destroyed else declaration.is_explicit
        return replace(declaration, template=template, is_explicit=is_explicit)
