# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""References from one resource to another: the type of such a field, and its value once resolved."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from .pending import is_pending
from .values import Resource, Text, Value, Visitor

ASSUMED = "assumed"


Target = tuple[str, str]  # a kind's name and a resource's id


class OnDelete(Enum):
    """What deleting the target of a reference means for the resource that refers to it."""

    RESTRICT = auto()  # The resource must go first, or let go of the target.
    KEEP = auto()  # The resource lives on, as a volume survives its image. So replacing the target does not replace it.
    CASCADE = auto()  # The cloud deletes the resource too, though it is no part of the target: a subnet, say.
    PARENT = auto()  # The resource is part of the target, and the target's deletion removes it: a listener, say.


class Link(str):
    """A resolved reference. It is the text that the API wants, so it compares and serialises as that."""

    __slots__ = ("id", "kind", "resource")

    kind: str
    id: str
    resource: Resource  # holds only the id when the link was read off another resource

    @property
    def target(self) -> Target:
        return self.kind, self.id

    @property
    def pending(self) -> bool:
        return is_pending(self.id)

    @property
    def assumed(self) -> bool:
        """Whether check mode found no target, and trusts an earlier task to create it."""
        return ASSUMED in self.resource


@dataclass(frozen=True)
class Ref(Value):
    """The name or id of a resource of another kind."""

    kind: str
    by: str = "id"  # the attribute by which the API refers to the target
    within: tuple[tuple[str, str], ...] = ()  # (the target's key field, the sibling field that gives its value)
    on_delete: OnDelete = OnDelete.RESTRICT
    completes: bool = False  # whatever uses the target waits for this resource too, as with a network's subnets
    exact_list: str = ""  # the target's field that lists all such resources, as a pool's `members` does

    asked_by: tuple[str, ...] = ()  # the target's other options that ask for such a resource
    or_kinds: tuple[str, ...] = ()  # further kinds that the name may mean. `link` must then tell them apart.
    shape = "str"

    @property
    def kinds(self) -> tuple[str, ...]:
        return self.kind, *self.or_kinds

    @property
    def cascades(self) -> bool:
        return self.on_delete in (OnDelete.CASCADE, OnDelete.PARENT)

    def parse(self, given: Any) -> str:
        return Text().parse(given)

    def load(self, observed: Any) -> str:
        return self.link({"id": observed, self.by: observed}) if observed else ""

    def rewrite(self, value: Any, visit: Visitor, siblings: Mapping[str, Any]) -> Any:
        return visit(self, value, siblings) if value else value

    def link(self, resource: Resource) -> Link:
        link = Link(resource[self.by])
        link.kind, link.id, link.resource = self.kind, resource["id"], resource
        return link


def references(value_type: Value, value: Any) -> list[tuple[Ref, Any]]:
    """Every reference in a value: text before it is resolved, a Link after."""
    found: list[tuple[Ref, Any]] = []

    def collect(ref: Ref, reference: Any, siblings: Mapping[str, Any]) -> Any:
        found.append((ref, reference))
        return reference

    value_type.rewrite(value, collect, {})
    return found
