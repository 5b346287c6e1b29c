# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Remembers what the cloud chose for an omitted option, such as a network's MTU, so that an audit can expect it.

A new resource is marked as having the usual values, which costs no write on most clouds. Only where the cloud chose
another value, or where none is usual, does a further mark hold that.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from ..cloud import Cloud
from ..errors import InvalidInput
from ..kind import Kind
from ..marks import BORN, PREFIX, Marks, fingerprint
from ..schema.fields import Field
from ..schema.values import Resource
from ..traits import Unwatched

_KNOWN, _TO_BE_READ = "known", "new"  # the values of the mark BORN
_EMPTY, _UNKNOWN, _DIGEST = "-", "~unknown", "~"
_LONGEST_TAG = 60
_NOT_KNOWN = Unwatched(
    "The cloud chooses it, and what it chose for this resource is not known. Give it to have it watched."
)


class Digest(NamedTuple):
    """An expected value that was too long for a mark."""

    mark: str

    def matches(self, field: Field, value: Any) -> bool:
        return self.mark == _as_mark(field, value)


def _omitted(kind: Kind[Any], declared: Collection[str]) -> list[Field]:
    return [field for field in kind.fields if field.cloud_chooses and field.name not in declared]


def _name(field: Field) -> str:
    return f"{BORN}_{field.name}"


def _as_mark(field: Field, value: Any) -> str:
    shown = field.type.tidy(value)
    text = quote(",".join(shown) if isinstance(shown, list) else str("" if shown is None else shown), safe="")
    fits = len(f"{PREFIX}{_name(field)}={text}") <= _LONGEST_TAG and not text.startswith((_EMPTY, _DIGEST))
    return text or _EMPTY if fits else _DIGEST + fingerprint(text, digits=12)


def birth_mark(kind: Kind[Any], declared: Collection[str]) -> Marks:
    """For a resource that a topology is about to create."""
    if not _omitted(kind, ()):
        return {}
    return {BORN: _TO_BE_READ if any(field.implied is None for field in _omitted(kind, declared)) else _KNOWN}


def chosen_marks(cloud: Cloud, kind: Kind[Any], resource: Resource, declared: Collection[str]) -> Marks:
    """For a resource that has just been created with its birth mark."""
    fields = _omitted(kind, declared)
    observed = kind.read(cloud, resource, (field.name for field in fields))
    unusual = (f for f in fields if f.name in observed and (f.implied is None or observed[f.name] != f.implied))
    return {BORN: _KNOWN} | {_name(field): _as_mark(field, observed[field.name]) for field in unusual}


def baseline_marks(cloud: Cloud, kind: Kind[Any], resource: Resource, declared: Collection[str]) -> Marks:
    """For a resource whose creation was interrupted, that an earlier release made, or that was adopted."""
    if not _omitted(kind, ()) or _state(kind, resource) == _KNOWN:
        return {}
    marks = chosen_marks(cloud, kind, resource, declared)
    # An unusual value of an older resource may be a change by hand, which must not become what audits expect.
    doubtful = [] if _state(kind, resource) else [f for f in _omitted(kind, declared) if f.implied is not None]
    return marks | {_name(field): _UNKNOWN for field in doubtful if _name(field) in marks}


def _state(kind: Kind[Any], resource: Resource) -> str | None:
    state = kind.marks(resource).get(BORN)
    return _TO_BE_READ if state and kind.mark_store and kind.mark_store.is_provisional(resource) else state


def expected_choice(cloud: Cloud, kind: Kind[Any], resource: Resource, field: Field) -> Any:
    """The value that the cloud chose for the field, a `Digest` of that, or `Unwatched`."""
    mark = kind.marks(resource).get(_name(field))
    if mark == _UNKNOWN or (mark is None and field.implied is None):
        return _NOT_KNOWN
    if mark is None:
        is_usual = kind.read(cloud, resource, [field.name]).get(field.name, field.implied) == field.implied
        return field.implied if is_usual or _state(kind, resource) == _KNOWN else _NOT_KNOWN
    if mark.startswith(_DIGEST):
        return Digest(mark)
    try:
        return field.type.load(None) if mark == _EMPTY else field.type.parse(unquote(mark))
    except InvalidInput:  # someone has edited the mark
        return _NOT_KNOWN
