# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Puts the attributes of other entries into the options that refer to them, as far as the plan knows them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, NamedTuple

from ..cloud import Cloud
from ..contrast import type_of
from ..errors import InvalidInput, Unresolved, concerning, quoted
from ..schema.containers import ListOf, Struct
from ..schema.pending import has_pending
from ..schema.templates import Attribute
from ..schema.values import Value, suggestion
from ..traits import WithExtraResults
from .composite import Composite
from .entry_index import LABELS, EntryIndex, influences_on
from .item import Goal, Item


class _Source(NamedTuple):
    entry: Item
    influencers: list[Item]


class Attributes:
    def __init__(self, cloud: Cloud, goal: Goal, items: Sequence[Item]) -> None:
        self._cloud, self._goal = cloud, goal
        templated = [item for item in items if item.declaration.template]
        self._items = {item.declaration: item for item in items} if templated else {}
        self._index = EntryIndex(self._items)
        self._sources: dict[Attribute, _Source | None] = {}
        for item in templated:
            with concerning(str(item)):
                self._link(item)

    def _link(self, item: Item) -> None:
        for attribute in _referred(item):
            if attribute not in self._sources:
                self._sources[attribute] = self._source(attribute)
            if not (source := self._sources[attribute]):
                continue
            if item.declaration.present and not source.entry.declaration.present:
                raise InvalidInput(f"refers to the {attribute}, which is declared absent.")
            for other in (source.entry, *source.influencers):
                other.declaration = replace(other.declaration, wait=True)
                item.reads.append(other)

    def _source(self, attribute: Attribute) -> _Source | None:
        known = self._index.named
        entries = known.get(attribute.entry, [])
        if not entries and self._goal.destroy:  # which goes by marks and records then
            return None
        if not entries:
            hint = suggestion(attribute.name, (name for kind, name in known if kind == attribute.kind))
            hint = hint or suggestion(attribute.kind, {kind for kind, name in known} - {attribute.kind})
            raise InvalidInput(f"refers to the {attribute}, and no entry has that kind and name.{hint}")
        if len(entries) > 1:
            raise InvalidInput(f"refers to the {attribute}, which {len(entries)} entries are called. Use a `twin_id`.")
        (entry,) = entries
        if isinstance(entry.kind, Composite):
            raise InvalidInput(f"refers to the {attribute}, which stands for other resources and has no attributes.")
        return _Source(self._items[entry], [self._items[one] for one in self._index.influencers(entry, attribute)])

    def fill(self, item: Item) -> None:
        """Before the item is inspected, and after those that it reads."""
        if not item.declaration.template:
            return
        values = {attribute: self._value(attribute) for attribute in _referred(item)}
        known = {attribute: value for attribute, value in values.items() if value is not None}
        item.declaration = item.declaration.filled(known)
        item.values = item.declaration.values
        item.is_postponed = item.declaration.present and len(known) < len(values)

    def _value(self, attribute: Attribute) -> str | None:
        """None while it is known only after apply."""
        if not (source := self._sources[attribute]):
            return None
        entry, kind = source.entry, source.entry.kind
        if entry.is_set_aside:
            raise Unresolved(f"the {attribute} is not known.")
        if not (resource := entry.draft or entry.resource):
            return None
        cloud, values = self._cloud.within(entry.scope), entry.values if entry.declaration.present else {}
        shown = kind.present(cloud, resource, values)
        if isinstance(kind, WithExtraResults):
            shown = kind.extra_results(cloud, resource, values) | shown
        if attribute.first not in shown:
            hint = suggestion(attribute.first, shown) or f" Known: {', '.join(sorted(shown))}."
            raise InvalidInput(f"refers to the {attribute}, but a {kind.name} has no such attribute.{hint}")
        value = _follow(shown, attribute, type_of(kind, attribute.first))
        if isinstance(value, (dict, list)):
            raise InvalidInput(f"the {attribute} is a list or a mapping. Name a part, as in `{attribute.first}.0`.")
        if self._goal.destroy:
            return None if value in (None, "") else str(value)
        if _may_move(source, attribute):
            return None
        if value in (None, ""):
            raise Unresolved(f"the {attribute} is empty.")
        return str(value).lower() if isinstance(value, bool) else str(value)


def postpone_prunes(items: Sequence[Item]) -> None:
    """An entry that is found by an attribute which is not known yet may turn out to be what the plan would prune."""
    kinds = {item.kind for item in items if item.is_postponed and has_pending(item.declaration.key)}
    for item in items:
        item.is_postponed |= item.kind in kinds and item.removes and not (item.declared or item.is_leftover)


def _referred(item: Item) -> list[Attribute]:
    return item.declaration.template.attributes if item.declaration.template else []


def _may_move(source: _Source, attribute: Attribute) -> bool:
    entry, fields = source.entry, source.entry.kind.field
    deciding = influences_on(entry.declaration, attribute).fields
    for name in entry.differences:
        if name in deciding or attribute.first in (fields[name].result_names if name in fields else (name,)):
            return True
    return bool(entry.draft) or any(one.draft or one.differences.keys() - LABELS for one in source.influencers)


def _follow(value: Any, attribute: Attribute, first_type: Value) -> Any:
    """None where the path leads past what is there, as it does in the forecast of a new resource."""
    struct = first_type.item if isinstance(first_type, ListOf) else first_type
    declarable = [name for field in struct.fields for name in field.result_names] if isinstance(struct, Struct) else []
    for step in attribute.path.split("."):
        if isinstance(value, list) and not step.isdecimal():
            raise InvalidInput(f"refers to the {attribute}, but {quoted(step)} is no position in a list.")
        if isinstance(value, list):
            value = value[int(step)] if int(step) < len(value) else None
            continue
        # A forecast may lack keys, so only a near miss is known to be a slip.
        known = [*(value if isinstance(value, dict) else ()), *declarable]
        if step not in known and not step.isdecimal() and get_close_matches(step, known, cutoff=0.8):
            raise InvalidInput(f"refers to the {attribute}, but there is no {quoted(step)}.{suggestion(step, known)}")
        value = value.get(step) if isinstance(value, dict) else None
    return value
