# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans for what the cloud deletes along with a resource, such as a network's subnets or a pool's members.

Each of these is rebuilt with a replacement, named as a loss, or a reason to refuse.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ..cloud import Cloud
from ..errors import concerning, joined
from ..marks import mark_value
from ..plan import Action, Blocker, Loss, SideEffect
from ..schema.fields import Role
from ..schema.references import OnDelete, Target
from ..traits import Orchestrating
from .creation import begin_replacement, follow_replacements, inherit, plan_creation
from .item import Goal, Item
from .survey import Coverage, Found, dependants
from .unlisted import deletion, unlisted, with_resources


def plan_cascades(cloud: Cloud, goal: Goal, items: Sequence[Item]) -> tuple[list[Item], set[Target]]:
    """The items that this adds to the plan, and every resource that goes along with another."""
    doomed = [item for item in items if item.removes and item.reset is None and not item.is_impossible]
    if not doomed:
        return [], set()
    cascades = _Cascades(cloud, goal, items)
    for item in doomed:
        with concerning(str(item)):
            cascades.follow(item)
    follow_replacements([*items, *cascades.added])
    for item in (item for item in cascades.added if item.action is Action.REPLACE):
        with concerning(str(item)):
            plan_creation(cloud.within(item.scope), item)
    return cascades.added, cascades.taken_along


class _Cascades:
    def __init__(self, cloud: Cloud, goal: Goal, items: Sequence[Item]) -> None:
        self._cloud, self._goal = cloud, goal
        self._planned = {item.found: item for item in items}
        self._removed = {item.found for item in items if item.removes}
        self._deleted = {item.found for item in items if item.action is Action.DELETE}
        # Only an exact list accounts for a resource here. What a declaration encloses, the cloud does not delete.
        self._in_exact_lists = Coverage(cloud.as_found(), with_resources(items), enclosed=False)
        self.added: list[Item] = []
        self.taken_along: set[Target] = set()

    def follow(self, item: Item) -> None:
        cloud, parent = self._cloud.within(item.scope), Found(item.kind, item.resource or {})
        reader, strangers = cloud.as_found(), []
        for found in dependants(reader, parent, stop_at=self._removed):
            self.taken_along.add(found.target)
            if item.is_leftover or self._goes_with_its_builder(found):
                item.losses.append(_loss(reader, found))
            elif found.target not in self._planned and found in self._in_exact_lists:
                loss = _loss(reader, found)  # a replacement's exact list builds it again
                item.losses += [loss] if item.action is Action.DELETE or loss.is_protected else []
            elif found.target in self._planned or not self._may_go(item, parent, found):
                strangers.append(str(_loss(reader, found)))
            elif item.action is Action.REPLACE and self._can_be_rebuilt(reader, found):
                self._add(_rebuilding(cloud, found, item))
            elif found.owner and self._goal.owner and not found.is_part_of_parent:
                self._add(deletion(reader, found))
            else:
                item.losses.append(_loss(reader, found))
        if strangers:
            listing = ", or list it with `state: absent`" if self._goal.owner else ""
            message = f"deleting it would take along what this run was not told to delete: {joined(strangers)}."
            item.blockers.append(Blocker(f"{message} Remove that first{listing}."))

    @cached_property
    def _built_by_deleted(self) -> set[str]:
        ids: set[str] = set()
        for item in (item for item in self._planned.values() if item.action is Action.DELETE and item.resource):
            if isinstance(item.kind, Orchestrating):
                ids.update(item.kind.built_ids(self._cloud.as_found().within(item.scope), item.resource or {}))
        return ids

    def _goes_with_its_builder(self, found: Found) -> bool:
        """Such as a subnet that a Heat stack has put on the network, where the run deletes that stack too."""
        is_anyones = found.owner or found.target in self._planned
        return not is_anyones and found.resource["id"] in self._built_by_deleted

    def _add(self, item: Item) -> None:
        self.added.append(item)
        self._removed.add(item.found)

    def _goes(self, target: Target) -> bool:
        return target in self._removed or target in self.taken_along

    def _may_go(self, item: Item, parent: Found, found: Found) -> bool:
        goal = self._goal
        parents = [field.name for field, ref in found.kind.single_refs if ref.on_delete is OnDelete.PARENT]
        if found.is_part_of_parent and any(self._goes(link.target) for ref, link in found.links(self._cloud, parents)):
            return True
        if goal.owner:
            return found.owner == mark_value(goal.owner)
        # A task that deletes a load balancer means its listeners too, unless they belong to another topology.
        return item.declared and found.owner in (None, parent.owner)

    def _can_be_rebuilt(self, cloud: Cloud, found: Found) -> bool:
        keys = [field.name for field, ref in found.kind.single_refs if field.role is Role.KEY]
        return not any(link.target in self._deleted for ref, link in found.links(cloud, keys))


def _loss(cloud: Cloud, found: Found) -> Loss:
    return found.loss(found.label(cloud))._replace(listed_by=None)  # `_may_go` has looked at its owner


def _rebuilding(cloud: Cloud, found: Found, parent: Item) -> Item:
    item = unlisted(cloud.as_found(), found)
    item.declaration = replace(item.declaration, present=True, timeout=parent.declaration.timeout)
    item.rebuilt_with = parent
    begin_replacement(cloud, item, found.resource)
    inherit(cloud, item)
    item.side_effects.append(SideEffect(f"It goes with {parent}, and is built again as it was, with a new id."))
    return item
