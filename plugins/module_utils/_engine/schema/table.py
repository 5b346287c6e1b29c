# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A table of fields, and the walks over values that follow from it."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar

from .containers import ListOf, Struct
from .fields import Field, Role
from .references import Link, Ref, Target, references
from .values import Value, Values, Visitor


class Table:
    fields: ClassVar[tuple[Field, ...]] = ()

    @cached_property
    def field(self) -> Mapping[str, Field]:
        return {field.name: field for field in self.fields}

    @cached_property
    def referred_kinds(self) -> set[str]:
        return {kind for field in self.fields for ref in _refs_in(field.type) for kind in ref.kinds}

    @cached_property
    def single_refs(self) -> list[tuple[Field, Ref]]:
        """The fields that hold one reference each and can be read from a resource."""
        return [(f, f.type) for f in self.fields if isinstance(f.type, Ref) and (f.compared or f.role is Role.KEY)]

    @cached_property
    def _referring(self) -> list[Field]:
        """The fields whose types can hold references."""
        return [field for field in self.fields if type(field.type).rewrite is not Value.rewrite]

    def rewrite(self, values: Values, visit: Visitor, names: Iterable[str] | None = None) -> Values:
        """A copy with the references of the named fields, or of all, replaced in the table's order."""
        copy = dict(values)
        chosen = set(copy if names is None else names)
        for field in self._referring:
            if field.name in chosen and copy.get(field.name) is not None:
                copy[field.name] = field.type.rewrite(copy[field.name], visit, copy)
        return copy

    def references(self, values: Values) -> list[tuple[Field, Ref, Any]]:
        return [
            (field, ref, reference)
            for field in self._referring
            if values.get(field.name) is not None
            for ref, reference in references(field.type, values[field.name])
        ]

    def named_targets(self, values: Values) -> list[tuple[Ref, tuple[str, str]]]:
        """Each unresolved reference, with every kind and name that it may mean."""
        return [(ref, (kind, text)) for field, ref, text in self.references(values) for kind in ref.kinds]

    def without_references_to(self, values: Values, targets: Container[Target | None]) -> Values:
        """A copy without the list elements, and the other values, that are linked to any of these resources."""

        def refers(value_type: Value, value: Any) -> bool:
            return any(isinstance(link, Link) and link.target in targets for ref, link in references(value_type, value))

        kept = dict(values)
        for field in (field for field in self.fields if values.get(field.name) is not None):
            if isinstance(field.type, ListOf):
                kept[field.name] = [item for item in values[field.name] if not refers(field.type.item, item)]
            elif refers(field.type, values[field.name]):
                del kept[field.name]
        return kept


def _refs_in(value_type: Value) -> Iterator[Ref]:
    if isinstance(value_type, Ref):
        yield value_type
    elif isinstance(value_type, ListOf):
        yield from _refs_in(value_type.item)
    elif isinstance(value_type, Struct):
        yield from (ref for field in value_type.fields for ref in _refs_in(field.type))
