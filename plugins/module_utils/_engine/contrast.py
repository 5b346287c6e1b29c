# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a difference is about, without the items and keys in which its two sides agree."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .kind import Kind
from .plan import STATUS, Difference
from .schema.containers import ListOf, Struct
from .schema.values import Value, Values


class Pointed(dict[str, Any]):
    """A struct, with the keys that its title would not show and that make the difference."""

    def __init__(self, struct: Values, keys: Iterable[str]) -> None:
        super().__init__(struct)
        self.points = {key: struct.get(key) for key in sorted(keys)}


def type_of(kind: Kind[Any], name: str) -> Value:
    """Some differences, such as that in a status, are of no field."""
    return kind.field[name].type if name in kind.field else Value()


def narrowed(value_type: Value, sides: Difference) -> Difference:
    before, after = sides
    if isinstance(value_type, ListOf) and isinstance(before, list) and isinstance(after, list):
        return _differing_items(value_type, before, after)
    if isinstance(before, dict) and isinstance(after, dict):
        return Difference(_differing_keys(before, after), _differing_keys(after, before))
    return sides


def overwritten(kind: Kind[Any], name: str, sides: Difference) -> list[Any]:
    """The value that a change takes away, or else those items or keys."""
    going = narrowed(type_of(kind, name), sides).before
    pieces = list(going.items()) if isinstance(going, dict) else going if isinstance(going, list) else [going]
    return [piece for piece in pieces if piece not in (None, "")]


def _differing_keys(one: Values, other: Values) -> Values:
    return {key: item for key, item in one.items() if key not in other or other[key] != item}


def _differing_items(list_type: ListOf, before: list[Any], after: list[Any]) -> Difference:
    if not isinstance(list_type.item, Struct):
        return Difference(
            [item for item in before if item not in after], [item for item in after if item not in before]
        )
    if not list_type.key:
        return _without_met(before, after)
    unpaired, found, declared = {list_type.key(item): item for item in before}, [], []
    usual = {field.name: field.usual for field in list_type.item.fields}
    for item in after:
        partner = unpaired.pop(list_type.key(item), None)
        if partner is None:
            declared.append(item)
        elif differing := [
            key for key in {*item, *partner.keys() & {STATUS}} if partner.get(key, usual.get(key)) != item.get(key)
        ]:
            found.append(Pointed(partner, differing))
            declared.append(Pointed(item, differing))
    return Difference([*found, *unpaired.values()], declared)


def _without_met(before: list[Values], after: list[Values]) -> Difference:
    """A declared struct is met by any that has all that it says."""
    found, declared = list(before), []
    for item in after:
        if partner := next((one for one in found if all(one.get(key) == part for key, part in item.items())), None):
            found.remove(partner)
        else:
            declared.append(item)
    return Difference(found, declared)
