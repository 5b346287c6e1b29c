# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Items for resources that the user did not list, but that the plan deletes, rebuilds or hands over."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..cloud import Cloud
from ..plan import SideEffect
from ..schema.declaration import Declaration
from ..schema.fields import Role
from ..schema.references import Ref
from ..schema.values import Values
from .differences import plan_deletion
from .item import Item
from .survey import Found


def unlisted(cloud: Cloud, found: Found, values: Values | None = None) -> Item:
    """An item for a resource that the user did not declare."""
    declaration = Declaration(found.kind, found.naming(cloud), present=False, timeout=cloud.deadline.seconds)
    return Item(declaration, values or {}, declared=False, scope=cloud.scope, resource=found.resource)


def deletion(cloud: Cloud, found: Found, values: Values | None = None) -> Item:
    """It refers to its project, as an entry would, so that it goes before that."""
    scope, refs = cloud.scope, ((field.name, field.type) for field in found.kind.fields if field.role is Role.SCOPE)
    place = {name: scope for name, ref in refs if scope and isinstance(ref, Ref) and ref.kind == scope.kind}
    item = unlisted(cloud, found, place | (values or {}))
    plan_deletion(cloud, item, found.resource)
    return item


def with_resources(items: Iterable[Item]) -> list[tuple[Found, Values]]:
    """With the options under `ignore_changes` too, which still account for what they made."""
    return [
        (Found(item.kind, item.resource), item.declaration.values | item.values if item.declared else item.values)
        for item in items
        if item.resource
    ]


def leftover_deletions(cloud: Cloud, items: Iterable[Item]) -> Iterator[Item]:
    """A replacement that was begun and never put to use holds nothing, so it goes without asking."""
    for item in items:
        for resource in item.leftovers:
            leftover = deletion(cloud.as_found().within(item.scope), Found(item.kind, resource))
            leftover.is_leftover, leftover.predecessor = True, None if item.removes else item.resource
            leftover.side_effects.append(SideEffect(f"It is what an interrupted run left of replacing {item}."))
            yield leftover
