# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Freezes the planner's working items into the changes of a plan."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from ..marks import OWNER
from ..plan import Change, Inputs
from ..schema.pending import is_pending
from ..schema.references import Link
from .graph import dependencies
from .item import Item


def freeze(items: Sequence[Item]) -> tuple[Change, ...]:
    positions = {item: position for position, item in enumerate(items)}
    depends_on = dependencies([item for item in items if item.declared])
    return tuple(_change(item, positions, depends_on.get(item, set())) for item in items)


def _refers_to(item: Item) -> tuple[tuple[str, str], ...]:
    """Where a name may mean one of several kinds, its link tells which."""
    links = (link for field, ref, link in item.kind.references(item.values) if isinstance(link, Link))
    meant = {(link.kind, text) for link in links for text in (link, link.id, link.resource.get("name"))}
    return tuple(
        (next((kind for kind in ref.or_kinds if (kind, text) in meant), ref.kind), text)
        for field, ref, text in item.kind.references(item.declaration.values)
    )


def _change(item: Item, positions: Mapping[Item, int], depends_on: set[Item]) -> Change:
    declaration, kind, resource = item.declaration, item.kind, item.resource
    written = declaration.unfilled or declaration
    return Change(
        kind=kind.name,
        name=declaration.label,
        key=MappingProxyType(declaration.key),
        id=None if not resource or is_pending(resource["id"]) else resource["id"],
        action=item.action,
        fields=MappingProxyType(item.differences),
        forcing=frozenset(item.differences if item.successor else item.forcing),
        side_effects=tuple(dict.fromkeys(effect.text for effect in item.side_effects)),
        losses=tuple(dict.fromkeys(item.losses)),
        blockers=tuple(dict.fromkeys(f"{item}: {blocker.message}" for blocker in item.blockers)),
        problem=item.problem,
        unchecked=MappingProxyType(item.unchecked),
        new_marks=MappingProxyType(item.new_marks),
        is_recorded=item.is_recorded,
        is_claimed=item.is_claimed,
        owner=kind.marks(resource).get(OWNER) if resource else None,
        origin=declaration.origin,
        declared=item.declared,
        present=declaration.present,
        is_leftover=item.is_leftover,
        is_postponed=item.is_postponed,
        best_effort=item.best_effort,
        refers_to=_refers_to(item),
        depends_on=tuple(sorted(positions[other] for other in depends_on)),
        parts=tuple(positions[part] for part in item.parts),
        successor=positions[item.successor] if item.successor else None,
        inputs=Inputs(
            values=MappingProxyType(item.values),
            declared=declaration.values if item.declared else {},
            written=written.values if item.declared else {},
            entry=written.key_digest if item.declared else "",
            observed=MappingProxyType(item.observed),
            resource=resource,
            draft=item.draft,
            marks=MappingProxyType(item.marks),
            reset=None if item.reset is None else MappingProxyType(item.reset),
            scope=item.scope,
            twin_id=declaration.twin_id,
            namesakes=item.namesakes,
            predecessor=item.predecessor,
            may_linger=item.may_linger,
            timeout=declaration.timeout,
            warm_up=declaration.warm_up,
        ),
    )
