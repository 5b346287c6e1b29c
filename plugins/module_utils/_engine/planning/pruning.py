# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a topology deletes because it made it and no longer lists it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..cloud import Cloud
from ..marks import mark_value
from ..schema.declaration import Declaration
from ..schema.values import Values
from .differences import record_deletion
from .item import Goal, Item
from .survey import Found, marked_kinds, undeclared


def unlisted(cloud: Cloud, found: Found, values: Values | None = None) -> Item:
    """An item for a resource that the user did not declare."""
    declaration = Declaration(found.kind, found.naming(cloud), present=False, timeout=cloud.deadline.seconds)
    return Item(declaration, values or {}, declared=False, scope=cloud.scope, resource=found.resource)


def deletion(cloud: Cloud, found: Found, values: Values | None = None) -> Item:
    item = unlisted(cloud, found, values)
    record_deletion(cloud, item, found.resource)
    return item


def with_resources(items: Iterable[Item]) -> list[tuple[Found, Values]]:
    return [(Found(item.kind, item.resource), item.values) for item in items if item.resource]


def plan_pruning(cloud: Cloud, goal: Goal, items: Sequence[Item]) -> list[Item]:
    if goal.owner is None or not goal.prune:
        return []
    cloud, mark = cloud.as_found(), mark_value(goal.owner)
    leaving = {item.found for item in items if not item.declaration.present}
    # A machine that a roll deletes later still accounts for its floating IP.
    lasting = with_resources(item for item in items if item.declaration.present or item.needs)
    others = undeclared(cloud, marked_kinds(cloud), lasting)
    return [deletion(cloud, found) for found in others if found.owner == mark and found.target not in leaving]
