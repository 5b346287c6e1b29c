# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A topology's resources as one plan has found them, and whose everything else is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from ..board import Reading
from ..cloud import Cloud
from ..marks import OWNER, belonging
from ..records import Made, made_by_others
from ..schema.references import Target
from ..schema.values import Resource, Values
from .graph import reliances
from .item import Goal, Item
from .orchestration import Builders
from .patterns import ignores
from .survey import Coverage, Found
from .unlisted import with_resources


class PlannedStack:
    """The engine's `StackView`."""

    def __init__(self, cloud: Cloud, goal: Goal, items: Sequence[Item], board: Reading | None) -> None:
        self._cloud, self._goal, self._items = cloud, goal, items
        self.is_thorough = goal.is_thorough
        self._planned = {item.found: item for item in items}
        self._made_by_others = made_by_others(board, goal.mark or "")
        self.owned = {item.found: item for item in items if self._is_owned(item)}
        self.owned_kinds = {item.kind.name for item in self.owned.values()}
        self.unread: list[Exception] = []
        self.repairs: dict[Target | None, Values] = {}

    def _is_owned(self, item: Item) -> bool:
        if not (item.declared and item.declaration.present and item.resource) or item.draft:
            return False
        marks = item.kind.marks(item.resource) | item.new_marks
        return item.is_recorded or marks.get(OWNER) == self._goal.mark

    @cached_property
    def _covered(self) -> Coverage:
        return Coverage(self._cloud, with_resources(self._items))

    @cached_property
    def builders(self) -> Builders:
        """A failed read leaves more strays, never fewer, and is kept in `unread`."""
        return Builders(self._cloud, self.unread.append)

    @cached_property
    def _entries(self) -> dict[tuple[str, Target], list[Values]]:
        entries = defaultdict(list)
        for item in (item for item in self._items if item.declared):
            for target in {one.target for one in reliances(item, item.values)}:
                entries[item.kind.name, target].append(item.values)
        return entries

    def entries(self, kind: str, target: Target) -> Sequence[Values]:
        return self._entries.get((kind, target), ())

    def ignores_option(self, target: Target, name: str) -> bool:
        return target in self._planned and name in self._planned[target].declaration.ignore_changes

    def wanted(self, target: Target) -> Values:
        return self._planned[target].values | self.repairs.get(target, {}) if target in self._planned else {}

    def is_removed(self, target: Target) -> bool:
        return target in self._planned and self._planned[target].removes

    def is_enclosed(self, target: Target) -> bool:
        return self._covered.encloses(target)

    def accounts_directly_for(self, found: Found) -> bool:
        """Unlike `accounts_for`, this asks no orchestration service."""
        kind, resource = found.kind.name, found.resource
        if found.target in self._planned or self.is_anothers(kind, resource):
            return True
        return found in self._covered or self.ignores(kind, resource)

    def accounts_for(self, kind: str, resource: Resource) -> bool:
        found = Found(self._cloud.kinds[kind], resource)
        if self.accounts_directly_for(found):
            return True
        builder = self.builders.of(found)
        return builder is not None and self.accounts_for(builder.kind.name, builder.resource)

    def ignores(self, kind: str, resource: Resource) -> bool:
        return ignores(self._cloud, self._goal.ignored, Found(self._cloud.kinds[kind], resource))

    def is_anothers(self, kind: str, resource: Resource) -> bool:
        """A pool that a task made has no owner, but its machines belong to a cluster."""
        whose = belonging(self._cloud.kinds[kind].marks(resource))
        if whose:
            return whose.get(OWNER) != self._goal.mark
        return bool(self._made_by_others) and Made.of(self._cloud, kind, resource["id"]) in self._made_by_others
