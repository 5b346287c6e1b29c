# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds what hangs on a topology's resources though no entry asks for it, and plans how it comes off."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from ..cloud import Cloud
from ..errors import joined, quoted
from ..marks import PROTECT
from ..plan import Action, UndeclaredDrift
from ..schema.containers import ListOf
from ..schema.fields import Role
from ..schema.references import OnDelete, Target
from ..schema.values import Values
from ..traits import Occupiable
from .differences import add_differences
from .graph import Reliance, reliances
from .item import Item
from .stack import PlannedStack
from .survey import Found, unchecked_if_refused
from .unlisted import deletion, unlisted


class Stray(NamedTuple):
    found: Found
    observed: Values
    holds: list[Reliance]  # its references to the topology's resources


def joined_pairs(items: Iterable[Item]) -> Iterator[tuple[Target, Target]]:
    """The resources that these items join, in both orders, as an interface joins a subnet to someone else's router."""
    for item in (item for item in items if item.kind.is_link):
        values = item.values if item.declared else item.values | item.observed
        yield from permutations({one.target for one in reliances(item, values)}, 2)


def as_stray(cloud: Cloud, stack: PlannedStack, found: Found, pairs: Container[tuple[Target, Target]]) -> Stray | None:
    """Data, such as a snapshot, is what a stack is for, and so is never a stray.

    `pairs` are the `joined_pairs` of the topology's entries, listed or dropped, which account for those references.
    """
    kind = found.kind
    if kind.holds_data or kind.referred_kinds.isdisjoint(stack.owned_kinds) or stack.accounts_directly_for(found):
        return None
    observed = kind.describe(cloud, found.resource)
    links = [Reliance(field, ref, link.target) for field, ref, link in kind.references(observed)]
    holds = [one for one in links if one.target in stack.owned and one.ref.on_delete is not OnDelete.KEEP]
    holds = [one for one in holds if (found.target, one.target) not in pairs]
    parents = [one for one in links if one.ref.on_delete is OnDelete.PARENT]
    # Someone's own rule may name the topology's group, and their own pool may reach a member through its subnet.
    is_part_of_anothers = parents and not kind.is_link and not any(one in holds for one in parents)
    is_ignored = any(
        stack.ignores_option(one.target, name) for one in holds for name in (one.ref.exact_list, *one.ref.asked_by)
    )
    if not holds or is_part_of_anothers or is_ignored or stack.accounts_for(kind.name, found.resource):
        return None
    return Stray(found, observed, holds)


def unsurveyed_children(cloud: Cloud, parent: Item) -> Iterator[Found]:
    """What belongs to no project, such as the roles that are held on one."""
    if not cloud.kinds.registrations[parent.kind.name].surveyed:
        for kind in cloud.kinds.deleted_with(parent.kind.name):
            for field, ref in kind.single_refs:
                if ref.cascades and ref.kind == parent.kind.name:
                    with unchecked_if_refused(cloud, kind):
                        rows = kind.referrers(cloud, field, ref.link(parent.resource or {}))
                        yield from (Found(kind, row) for row in rows)


def stray_finding(cloud: Cloud, stack: PlannedStack, stray: Stray) -> UndeclaredDrift:
    holders = [stack.owned[one.target] for one in stray.holds]
    names = joined(list(dict.fromkeys(f"{one.kind.name} {quoted(one.declaration.label)}" for one in holders)))
    is_in_label = stray.found.is_part_of_parent and all(one.field.role is Role.KEY for one in stray.holds)
    return finding_of(deletion(cloud, stray.found))._replace(attachment="" if is_in_label else f"It is on {names}.")


def finding_of(deleting: Item) -> UndeclaredDrift:
    resource_id = (deleting.resource or {})["id"]
    return UndeclaredDrift(
        deleting.kind.name, deleting.declaration.label, resource_id, Action.DELETE, deleting.differences
    )


def removal(cloud: Cloud, stack: PlannedStack, stray: Stray) -> Item | str:
    """The item that takes the stray off the topology's resources, or else the advice for doing that by hand."""
    found, observed, holds = stray
    if PROTECT in found.kind.marks(found.resource):
        return "It is protected, so `exact` leaves it."
    if builder := stack.builders.of(found):
        name = f"{builder.kind.name} {quoted(builder.label(cloud))}"
        return f"It was built by {name}, so `exact` leaves it. List that, or name it in `audit_ignore`."
    if stack.unread or stack.builders.is_refused:
        return "It is not known whether an orchestration service built it, so `exact` leaves it."
    if parents := [stack.owned[one.target] for one in holds if one.field.role is Role.KEY]:
        if not found.kind.is_link and any(parent.kind.holds_data for parent in parents):
            return "It is data, which `exact` never deletes. List it, or delete it with `state: absent`."
        if isinstance(found.kind, Occupiable) and (occupant := found.kind.occupant(cloud, found.resource, stack)):
            return f"It is in use by {occupant}, so `exact` leaves it. List it, or name it in `audit_ignore`."
        return deletion(cloud, found)
    fields = [one.field for one in holds]
    if not all(one.role is Role.UPDATABLE and (one.clearable or isinstance(one.type, ListOf)) for one in fields):
        return "It cannot be detached, and `exact` deletes nobody's own resource. List it, or remove it."
    names = {one.field.name for one in holds}
    kept = found.kind.without_references_to({name: observed[name] for name in names}, {one.target for one in holds})
    item = unlisted(cloud, found, found.kind.identity(observed) | dict.fromkeys(names, "") | kept)
    item.declaration = replace(item.declaration, present=True)
    item.action, item.observed = Action.UPDATE, observed
    add_differences(cloud, item, (found.kind.field[name] for name in sorted(names)))
    return item
