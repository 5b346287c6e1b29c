# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The reads of one phase of one task, each made once."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar, cast

from .schema.pending import is_pending
from .schema.values import Resource

Filters = Mapping[str, Any]
Keys = Callable[[Resource], Iterable[Hashable]]  # all that a resource is found by, such as the addresses of a port
T = TypeVar("T")

MANY = 4  # from this many resources on, listing a kind once is cheaper than asking for each


class Source(Hashable, Protocol):
    """A list of resources in the cloud."""

    @property
    def kind(self) -> str: ...

    def reads_whole(self, many_wanted: bool) -> bool:
        """Whether one unfiltered listing beats a filtered one for each question."""

    def read(self, cloud: Any, filters: Filters) -> list[Resource]:
        """At least the resources that match. The store does the exact comparison."""


class _Table:
    """Resources, indexed on first use by each combination of attributes that is asked for."""

    def __init__(self, rows: Iterable[Resource] = ()) -> None:
        self.rows = list(rows)
        self._indexes: dict[tuple[tuple[str, ...], Keys | None], dict[tuple[Any, ...], list[Resource]]] = {}

    def add(self, row: Resource) -> None:
        self.rows.append(row)
        for names, keys in self._indexes:
            self._enter(row, names, keys)

    def _enter(self, row: Resource, names: tuple[str, ...], keys: Keys | None) -> None:
        for key in set(keys(row)) if keys else [None]:
            self._indexes[names, keys][(key, *map(row.get, names))].append(row)

    def select(self, filters: Filters, keys: Keys | None, wanted: Iterable[Hashable]) -> Iterable[Resource]:
        names = tuple(filters)
        if (names, keys) not in self._indexes:
            self._indexes[names, keys] = defaultdict(list)
            for row in self.rows:
                self._enter(row, names, keys)
        index = self._indexes[names, keys]
        return {id(row): row for key in wanted for row in index.get((key, *filters.values()), ())}.values()


class Store:
    """Answers questions about the cloud as it will be: what a plan creates is in, what it replaces is out."""

    def __init__(self, *, many_wanted: bool = False) -> None:
        self.many_wanted = many_wanted
        self._lock = threading.Lock()
        self._reads: dict[Hashable, Future[Any]] = {}
        self._by_id: dict[tuple[Source, str], Resource] = {}
        self._drafts: dict[Source, _Table] = defaultdict(_Table)
        self._hidden: set[tuple[str, str]] = set()

    def where(
        self,
        cloud: Any,
        source: Source,
        filters: Filters,
        keys: Keys | None = None,
        wanted: Sequence[Hashable] = (None,),
    ) -> list[Resource]:
        table = self._table(cloud, source, filters)
        with self._lock:
            found = (row for row in table.select(filters, keys, wanted) if (source.kind, row["id"]) not in self._hidden)
            return [*found, *self._drafts[source].select(filters, keys, wanted)]

    def assume(self, source: Source, draft: Resource) -> None:
        with self._lock:
            self._drafts[source].add(draft)

    def hide(self, kind: str, resource_id: str) -> None:
        self._hidden.add((kind, resource_id))

    def as_found(self) -> Store:
        """A store that shares this one's reads, and knows nothing of the plan."""
        store = Store(many_wanted=self.many_wanted)
        store._lock, store._reads, store._by_id = self._lock, self._reads, self._by_id
        return store

    def forget(self) -> None:
        with self._lock:
            self._reads.clear()
            self._by_id.clear()

    def _table(self, cloud: Any, source: Source, filters: Filters) -> _Table:
        if any(map(is_pending, filters.values())):
            return _Table()
        if seen := self._by_id.get((source, filters.get("id", ""))):
            return _Table([seen])
        sent = {} if source.reads_whole(self.many_wanted) else filters

        def read() -> _Table:
            table = _Table(source.read(cloud, sent))
            if sent:
                self._by_id.update({(source, row["id"]): row for row in table.rows})
            return table

        return self.once((source, tuple(sorted(sent.items()))), read)

    def once(self, key: Hashable, read: Callable[[], T]) -> T:
        """The first thread to ask reads; the others get its answer, or its error."""
        if future := self._reads.get(key):
            return cast(T, future.result())
        mine: Future[T] = Future()
        with self._lock:
            future = self._reads.setdefault(key, mine)
        if future is mine:
            try:
                mine.set_result(read())
            except Exception as error:
                mine.set_exception(error)
                raise
        return cast(T, future.result())
