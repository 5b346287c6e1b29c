# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Writes down on an item how its resource differs from its declaration, in the form that users read."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import Any

from ..cloud import Cloud
from ..errors import quoted
from ..kind import Kind
from ..plan import HIDDEN, Action, Difference
from ..schema.fields import Field, Role
from ..schema.pending import is_pending
from ..schema.references import OnDelete
from ..schema.values import Resource, Values, without
from ..traits import PartlyComparable
from .item import Item
from .resolver import all_shown, shown

AS_BUILT = Difference(f"{HIDDEN} as it was built", HIDDEN)  # for a field that only a digest tells of


def compared_names(kind: Kind[Any], values: Values) -> set[str]:
    return {field.name for field in kind.fields if field.compared and field.name in values}


def early_names(kind: Kind[Any]) -> list[str]:
    return [field.name for field in kind.fields if not field.late]


def add_differences(cloud: Cloud, item: Item, fields: Iterable[Field]) -> None:
    for field in fields:
        before, after = item.observed.get(field.name), item.values[field.name]
        before = before if before is None else field.type.relevant(before, after)
        item.differences[field.name] = Difference(shown(cloud, field, before), shown(cloud, field, after))


def plan_deletion(cloud: Cloud, item: Item, resource: Resource) -> None:
    item.action, item.resource = Action.DELETE, resource
    item.observed = item.kind.describe(cloud, resource)
    for name, value in all_shown(cloud, item.kind, item.observed).items():
        if item.kind.field[name].option and value not in (None, "", [], {}):
            item.differences[name] = Difference(value, None)


def add_unchecked(cloud: Cloud, item: Item, compared_by_mark: Container[Field]) -> None:
    for field in (field for field in item.kind.fields if field.name in item.values and field not in compared_by_mark):
        if field.role is Role.CREATE_ONLY:
            item.unchecked[field.name] = "It is used only on creation and cannot be read back."
        elif field.compared and field.name not in item.observed:
            warn_unchecked(cloud, item, field, "The cloud does not show it to this user, or not at present.")
        elif field.blind_spot and field.name not in item.differences:
            reason = field.blind_spot(item.values[field.name], item.observed[field.name])
            item.unchecked |= {field.name: reason} if reason else {}


def warn_unchecked(cloud: Cloud, item: Item, field: Field, reason: str) -> None:
    item.unchecked[field.name] = reason
    cloud.warn(f"{item}: {field.name} was not compared. {reason}")


def without_incomparable(cloud: Cloud, item: Item) -> Values:
    kind = item.kind
    reasons = kind.incomparable(cloud, item.values, item.observed) if isinstance(kind, PartlyComparable) else {}
    for name, reason in reasons.items():
        warn_unchecked(cloud, item, item.kind.field[name], reason)
    return without(item.values, *reasons)


def without_lost_sources(cloud: Cloud, item: Item) -> Values:
    """Once the image that a server came from is deleted, only its id is left, which cannot be compared with a name."""
    values = dict(item.values)
    for field, ref, link in item.kind.references(item.observed):
        kind, text = cloud.kinds[ref.kind], values.get(field.name)
        if not (ref.on_delete is OnDelete.KEEP and ref.by == "id" and text) or is_pending(text):
            continue
        if kind.id_pattern and kind.id_pattern.fullmatch(text):
            continue
        if not kind.lookup(cloud, text, {}) and not kind.lookup(cloud.as_found(), link.id, {}):
            reason = f"It was made from {ref.kind} {link.id}, which is gone, and none is called {quoted(text)}."
            warn_unchecked(cloud, item, field, reason)
            del values[field.name]
    return values
