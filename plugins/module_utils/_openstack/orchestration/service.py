# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Heat."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ..._engine.schema.values import Resource
from ..._engine.store import Filters
from ..api.cloud import path
from ..api.paging import NextLink
from ..api.service import Service

if TYPE_CHECKING:
    from ..api.cloud import OpenStack

T = TypeVar("T")

_PAGING = NextLink(lambda page: next((one["href"] for one in page.get("links", ()) if one["rel"] == "next"), None))

# An admin's listing holds every project's stacks by itself.
HEAT = Service(
    "Heat",
    "orchestration",
    "v1",
    _PAGING,
    status_attribute="stack_status",
    optional=True,
    project_query=lambda project_id: {},
)


def stack_url(stack: Resource, *more: object) -> str:
    """Heat answers a shorter form with a redirect, which may name a host that only the cloud can reach."""
    return "/stacks" + path(stack["name"], stack["id"], *more)


@dataclass(frozen=True)
class _Reading:
    key: Hashable
    produce: Callable[[], Any] = field(compare=False)
    kind = "stack_detail"

    def reads_whole(self, many_wanted: bool) -> bool:
        return True

    def read(self, cloud: OpenStack, filters: Filters) -> list[Resource]:
        return [{"id": "", "value": self.produce()}]


def read_once(cloud: OpenStack, key: Hashable, produce: Callable[[], T]) -> T:
    """Keep what is read of a stack in the view's store, as a listing is kept."""
    return cast(T, cloud.where(_Reading(key, produce))[0]["value"])
