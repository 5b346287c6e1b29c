# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a cloud brings to the engine, and the read-only queries that it offers beside its kinds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, ClassVar, Generic

from .cloud import Cloud
from .kind import Kind
from .registry import Registry
from .run_cache import RunCache
from .schema.facets import C
from .schema.fields import Field
from .schema.table import Table
from .schema.values import Values


class Query(Table, Generic[C]):
    """A question. It sends no write, unless `temporary_writes` tells of some, and never one in check mode."""

    name: ClassVar[str]
    summary: ClassVar[str]
    details: ClassVar[tuple[str, ...]] = ()
    kind: ClassVar[str] = ""  # the kind that it lists, if there is one
    is_movable: ClassVar[bool] = False  # a playbook of the collection asks it, so its module takes `chdir`
    temporary_writes: ClassVar[str] = ""  # for users: what it changes in order to read, and takes back before it ends
    returned_as: ClassVar[str]
    returns: ClassVar[str]  # describes the list that `answer` gives

    def answer(self, cloud: C, values: Values) -> list[dict[str, Any]]:
        raise NotImplementedError


class KeyedQuery(Query[C]):
    """A query whose result is not one list."""

    result_fields: ClassVar[tuple[Field, ...]]

    def result(self, cloud: C, values: Values) -> dict[str, Any]:
        raise NotImplementedError


class OfflineQuery(Query[C]):
    """A query about the settings, which logs in nowhere."""

    def offline_answer(self, values: Values, cache: RunCache, timeout: float) -> list[dict[str, Any]]:
        raise NotImplementedError


@dataclass(frozen=True)
class Provider:
    name: str  # also the name of its action group and its documentation fragment
    options: tuple[Field, ...]
    kinds: Registry[Kind[Any]]
    queries: Registry[Query[Any]]
    connect: Callable[[Values, float, RunCache], AbstractContextManager[Cloud]]  # options, timeout, cache
    secrets: Callable[[Mapping[str, Any]], set[str]]  # the true secrets among the connection options
    requirements: tuple[str, ...]
    is_installed: bool  # whether this Python meets them

    def preload(self, names: Iterable[str]) -> None:
        """Import these kinds and all that they refer to or read, apart from what is seldom used.

        A module does this while the controller imports it, or every forked worker would compile them again.
        """
        seen: set[str] = set()
        unseen = set(names)
        while unseen:
            seen.add(name := unseen.pop())
            needed = (self.kinds[name].referred_kinds | self.kinds[name].reads) - seen
            unseen |= {other for other in needed if not self.kinds.registrations[other].seldom_used}
