# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Compares the options that an entry omits with what creating the resource would have given."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..cloud import Cloud
from ..errors import ServiceError
from ..kind import Kind
from ..plan import Difference
from ..schema.containers import ListOf, Struct
from ..schema.fields import Field, Role
from ..schema.values import Resource, Values, without
from ..traits import Implying, PartlyExported, StackView, Unwatched
from .baseline import Digest, expected_choice
from .item import Item
from .resolver import shown

_NOT_SHOWN = "The cloud does not show it to this user, or not at present."
_AS_CREATED = "(as the cloud chose it)"


class Omissions(NamedTuple):
    differences: dict[str, Difference]
    observed: Values
    repairs: Values  # the values that remove those differences which an update can remove
    errors: list[ServiceError]  # of the reads that failed, whose fields are unchecked


def compare_omissions(cloud: Cloud, item: Item, resource: Resource, stack: StackView) -> Omissions:
    """Also notes on the item what cannot be compared."""
    kind, expected = item.kind, _expected(cloud, item, resource, stack)
    for name in [name for name, value in expected.items() if isinstance(value, Unwatched)]:
        item.unchecked.setdefault(name, expected.pop(name).reason)
    observed: Values = {}
    found = Omissions({}, observed, {}, [])
    for fields in kind.facets(expected).values():
        try:
            observed |= kind.read(cloud, resource, (field.name for field in fields))
        except ServiceError as error:
            found.errors.append(error)
    for name, wanted in expected.items():
        field = kind.field[name]
        if name not in observed:
            item.unchecked.setdefault(name, _NOT_SHOWN)
        elif isinstance(wanted, Digest):
            if not wanted.matches(field, observed[name]):
                found.differences[name] = Difference(shown(cloud, field, observed[name]), _AS_CREATED)
        elif not field.type.matches(wanted, observed[name]):
            before = observed[name] if observed[name] is None else field.type.relevant(observed[name], wanted)
            after = shown(cloud, field, wanted) if wanted or not field.secret else None
            found.differences[name] = Difference(shown(cloud, field, before), after)
            found.repairs.update({name: wanted} if field.role is Role.UPDATABLE else {})
    return found


def _expected(cloud: Cloud, item: Item, resource: Resource, stack: StackView) -> Values:
    kind, values = item.kind, item.declaration.values | item.values
    # The items of such a list are resources, and are looked at one by one.
    lists = {ref.exact_list for child in cloud.kinds.deleted_with(kind.name) for field, ref in child.single_refs}
    usual: Values = {}
    for field in (field for field in kind.fields if field.watched):
        if field.name in item.values:
            usual |= _with_usual_parts(field, item.values[field.name])
        if field.name in values or field.name in lists or field.required_to_create:
            continue
        if field.unwatched:
            usual[field.name] = Unwatched(field.unwatched)
        else:
            usual[field.name] = expected_choice(cloud, kind, resource, field) if field.cloud_chooses else field.usual
    if isinstance(kind, Implying):
        usual = kind.implied(cloud, resource, values, usual, stack)
    return without(usual, *item.declaration.ignore_changes)


def _with_usual_parts(field: Field, value: Any) -> Values:
    """A given list of structs, such as a pool's members, with what its structs omit."""
    struct = field.type.item if isinstance(field.type, ListOf) else None
    parts = {f.name: f.implied for f in struct.fields if f.implied is not None} if isinstance(struct, Struct) else {}
    return {field.name: [parts | one for one in value]} if parts and value else {}


def unexportable(cloud: Cloud, kind: Kind[Any], resource: Resource) -> list[str]:
    """The names of what the resource has and a copy would lack: what no option can ask for, or no export tells."""
    untold = (f for f in kind.fields if f.watched and (not f.option or (not f.described and (f.secret or f.unwatched))))
    usual = {field.name: field.usual for field in untold}
    names = [field.name for field in kind.differing(usual, kind.read(cloud, resource, usual))]
    return kind.left_out(cloud, resource, names) if isinstance(kind, PartlyExported) else names
