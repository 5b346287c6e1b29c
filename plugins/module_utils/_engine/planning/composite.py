# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A kind with no resource of its own, which stands for others: a pool of machines, say."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

from ..cloud import Cloud
from ..kind import Kind
from ..plan import Difference
from ..schema.facets import C
from ..schema.values import Resource, Values
from .item import Item


class Planning(Protocol):
    """What the planner offers a composite."""

    def compare(self, cloud: Cloud, kind: Kind[Any], resource: Resource, declared: Values) -> dict[str, Difference]:
        """How a resource differs from declared values. Nothing is planned by asking."""

    def resolve(self, cloud: Cloud, kind: Kind[Any], values: Values) -> Values:
        """The values with links in place of names, as a part with these values would get them."""

    def miss(self, cloud: Cloud, message: str) -> None:
        """Fail for lack of something, or only warn where an earlier task of a run in check mode may create it."""


class Part(NamedTuple):
    kind: str
    resource: Resource
    values: Values


class Composite(Kind[C]):
    """It only decides what its parts are. The engine plans, applies and reports them like any other resources."""

    can_be_renamed = False
    part_kinds: ClassVar[tuple[str, ...]] = ()  # entries that refer to such a part by name are planned after it
    plans_again_after_creating: ClassVar[bool] = False  # other runs may change its parts until one of them is created

    def expand(self, cloud: C, item: Item, planning: Planning) -> list[Item]:
        """Read the cloud and return the parts, present and absent. Also called when the item is declared absent.

        If another run creates a part first, the whole plan is made again, so that this can choose another.
        """
        raise NotImplementedError

    def assemble(self, cloud: C, values: Values, parts: Sequence[Part]) -> Resource:
        """The resource that `present` is given, from the parts that exist after the run."""
        raise NotImplementedError
