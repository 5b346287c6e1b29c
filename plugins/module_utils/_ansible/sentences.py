# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Says a difference in a person's words, and how much it matters."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from .._engine.cloud import Cloud
from .._engine.contrast import Pointed, narrowed, type_of
from .._engine.kind import Kind
from .._engine.plan import HIDDEN, STATUS, Action, Difference
from .._engine.schema.containers import ListOf, Struct
from .._engine.schema.values import Value, Values

_NONE = "none"
_LONGEST = 600
_FEW = 8  # plain items that are said in full, as "none" would otherwise seem to mean an empty list


def summary(kind: Kind[Any], name: str, action: Action, fields: Mapping[str, Difference]) -> list[str]:
    if action is Action.CREATE and fields:
        return [_sentence(_NONE, _whole(kind, name, {key: sides.after for key, sides in fields.items()}))]
    if action is Action.DELETE and all(sides.after is None for sides in fields.values()):
        return [_sentence(_whole(kind, name, {key: sides.before for key, sides in fields.items()}), _NONE)]
    return [f"{key}: {_difference(kind, key, sides)}" for key, sides in fields.items()]


def risk(cloud: Cloud, kind_name: str, action: Action, fields: Collection[str]) -> str:
    """Whether the stack, as it was found, may be open to others or may fail to serve."""
    if action is Action.DELETE:
        return "exposes" if kind_name in cloud.exposing else ""
    if action is not Action.CREATE and not cloud.exposing.isdisjoint(fields):
        return "exposes"
    is_down = action is not Action.UPDATE or not fields or STATUS in fields
    return "endangers" if is_down or not cloud.endangering.isdisjoint(fields) else ""


def _difference(kind: Kind[Any], name: str, sides: Difference) -> str:
    if sides.before and sides.after == HIDDEN:
        return "It differs, and its value is secret."
    if sides.before == sides.after and HIDDEN in str(sides.after):
        return "It differs in a part that is secret."
    return _sentence(*contrast(kind, name, sides))


def _sentence(found: str, declared: str) -> str:
    return f"Found: {found.rstrip('.')}. Declared: {declared.rstrip('.')}."


def _whole(kind: Kind[Any], name: str, values: Values) -> str:
    return (kind.words(values) if values else "") or name or "one without a name"


def contrast(kind: Kind[Any], name: str, sides: Difference, most: int | None = _LONGEST) -> tuple[str, str]:
    value_type = type_of(kind, name)
    before, after = narrowed(value_type, sides)
    is_short_list = all(isinstance(side, list) and len(side) <= _FEW and dict not in map(type, side) for side in sides)
    if is_short_list or before == after:  # or they differ only in their order, or behind a mask
        before, after = sides
    return words(value_type, before, most), words(value_type, after, most)


def words(value_type: Value, value: Any, most: int | None = _LONGEST) -> str:
    """Cut to `most` characters, or with None whole."""
    text = _words(value_type, value)
    return text if most is None or len(text) <= most else f"{text[:most]}..."


def _words(value_type: Value, value: Any) -> str:
    if value in (None, "", [], {}):
        return _NONE
    if isinstance(value, list):
        item_type = value_type.item if isinstance(value_type, ListOf) else Value()
        return (" and " if isinstance(value[0], dict) else ", ").join(_words(item_type, item) for item in value)
    if isinstance(value, dict) and isinstance(value_type, Struct) and value_type.title:
        # What its title does not say: the points of difference, or else all that is not as usual.
        usual = {field.name: field.implied for field in value_type.fields if field.implied is not None}
        points = (
            value.points if isinstance(value, Pointed) else {k: v for k, v in value.items() if usual.get(k, v) != v}
        )
        return value_type.title(value) + (f" with {_words(Value(), points)}" if points else "")
    if isinstance(value, dict):
        types = {field.name: field.type for field in value_type.fields} if isinstance(value_type, Struct) else {}
        return ", ".join(f"{key}={_words(types.get(key, Value()), item)}" for key, item in value.items())
    return str(value).lower() if isinstance(value, bool) else str(value)
