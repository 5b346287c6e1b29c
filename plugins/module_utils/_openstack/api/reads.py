# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads of one resource each, for what no listing shows."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from ..._engine.scheduler import Job, run_jobs
from ..._engine.schema.values import Resource
from ..._engine.store import Filters
from .cloud import OpenStack

_READS_AT_ONCE = 8


@dataclass(frozen=True)
class _Read:
    """One read as a source, so that the store makes it once until the next write."""

    kind: str
    function: Callable[..., Resource | None]
    arguments: tuple[str, ...]

    def reads_whole(self, many_wanted: bool) -> bool:
        return True

    def read(self, cloud: OpenStack, filters: Filters) -> list[Resource]:
        return list(filter(None, [self.function(cloud, *self.arguments)]))


def source_of(function: Callable[..., Resource | None], *names: str) -> _Read:
    return _Read(function.__name__, function, tuple(map(str, names)))


def once(cloud: OpenStack, function: Callable[..., Resource | None], *names: str) -> Resource | None:
    """What `function(cloud, *names)` reads, or the draft that the plan has put in its place."""
    return next(iter(cloud.where(source_of(function, *names))), None)


def read_each(
    cloud: OpenStack, function: Callable[..., Resource | None], keys: Iterable[tuple[str, ...]]
) -> list[Resource]:
    """Listings show no metadata, so each resource takes a request. Those that have just gone are left out."""
    found: dict[tuple[str, ...], Resource | None] = dict.fromkeys(keys)

    def read(key: tuple[str, ...]) -> None:
        found[key] = once(cloud, function, *key)
        cloud.deadline.restart()

    jobs = [Job("/".join(key), partial(read, key)) for key in found]
    run_jobs(jobs, _READS_AT_ONCE)
    for error in filter(None, (job.error for job in jobs)):
        raise error
    return list(filter(None, found.values()))
