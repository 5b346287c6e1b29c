# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Creating, updating and deleting one resource, so that a lost answer leaves no twin and a rerun finishes the job."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from ..cloud import Cloud
from ..errors import Ambiguous, Conflict, Failure, NotFound, ServiceError, Timeout, Uncertain
from ..kind import Health, Kind
from ..marks import Marks
from ..polling import Deadline, backoff, wait_until
from ..retry import retrying
from ..schema.facets import Delta, Facet
from ..schema.fields import Field, Role
from ..schema.values import Resource, Values
from ..traits import Recoverable
from ..waiting import existing, gone, ready, refreshed, settled

T = TypeVar("T")


def retry_uncertain(cloud: Cloud, attempt: Callable[[], T], has_progressed: Callable[[], object]) -> T:
    """Repeat `attempt` for as long as the outcome of its writes is unknown. It must write only what is left to do."""
    pauses = backoff(first=0.02, longest=3, growth=1.5)

    def while_progressing() -> T:
        while True:
            try:
                return attempt()
            except ServiceError as error:
                if not took_effect(cloud, error, has_progressed) or not cloud.deadline.remaining:
                    raise
            time.sleep(next(pauses))

    return retrying(while_progressing, Uncertain, cloud.deadline)


def took_effect(cloud: Cloud, error: ServiceError, look: Callable[[], object]) -> bool:
    """Whether a write that ended in this error worked all the same."""

    def afresh() -> object:
        cloud.store.forget()
        return look()

    if not error.uncertain_for:
        return False
    try:
        wait_until(afresh, Deadline(min(error.uncertain_for, cloud.deadline.remaining / 2)), lambda: "a write to show")
    except Timeout:
        return False
    except Failure as read_error:
        cloud.written.set()
        raise Failure(f"{error} It may have worked, but that cannot be checked: {read_error}") from None
    cloud.written.set()
    return True


def create(
    cloud: Cloud, kind: Kind[Any], values: Values, marks: Marks, find: Callable[[], Resource | None]
) -> Resource:
    sent = 0

    def look() -> Resource | None:
        cloud.store.forget()
        return find()

    def attempt() -> Resource:
        nonlocal sent
        if sent and (found := look()):
            cloud.written.set()
            return found
        sent += 1
        try:
            return kind.create(cloud, values, marks)
        except Conflict:
            # Another run made it first. That one will do, if updates can turn it into what was asked for.
            if (twin := look()) and not _fixed_differences(cloud, kind, twin, values):
                return twin
            raise

    made = retry_uncertain(cloud, attempt, look)
    if sent > 1:
        try:
            look()
        except Ambiguous:  # An earlier attempt came through after all. Only the later one is known to be ours.
            delete(cloud, kind, made, values, wait=True)
            return existing(kind, made, look())
    return made


def _fixed_differences(cloud: Cloud, kind: Kind[Any], resource: Resource, values: Values) -> list[Field]:
    fixed = [field.name for field in kind.fields if field.role is Role.FIXED and field.name in values]
    return kind.differing(values, kind.read(cloud, resource, fixed))


def finish_marking(cloud: Cloud, kind: Kind[Any], resource: Resource) -> Resource:
    if not (kind.mark_store and kind.mark_store.is_provisional(resource)):
        return resource
    kind.mark_store.write(cloud, kind, resource, kind.marks(resource))
    return refreshed(cloud, kind, resource)


def converge(
    cloud: Cloud,
    kind: Kind[Any],
    resource: Resource,
    values: Values,
    names: Iterable[str],
    *,
    wait: bool = True,
    check: Callable[[Delta], None] = lambda delta: None,
) -> Resource:
    """Bring the named fields to their values, one facet after another. `check` may stop a write by raising."""
    stale = False
    written_over: Values = {}

    def delta_of(fields: list[Field]) -> Delta:
        current = kind.read(cloud, resource, (field.name for field in fields))
        changed = {field.name: values[field.name] for field in kind.differing(values, current)}
        return Delta(changed, current, values, wait)

    def attempt(facet: Facet[Any], fields: list[Field]) -> None:
        nonlocal resource, stale, written_over
        if stale:
            resource, stale = refreshed(cloud, kind, resource), False
        delta = delta_of(fields)
        if delta.changed and kind.health(resource) is not Health.READY:
            resource = _writable(cloud, kind, resource)
            delta = delta_of(fields)
        if delta.changed:
            check(delta)
            stale, written_over = True, delta.current
            facet.update(cloud, resource, delta)

    def has_progressed() -> bool:
        latest = refreshed(cloud, kind, resource)
        return kind.health(latest) is not Health.READY or kind.read(cloud, latest, written_over) != written_over

    updatable = (name for name in names if name in values and kind.field[name].role is Role.UPDATABLE)
    for facet, fields in kind.facets(updatable).items():
        retry_uncertain(cloud, partial(attempt, facet, fields), has_progressed)
    return refreshed(cloud, kind, resource) if stale else resource


def _writable(cloud: Cloud, kind: Kind[Any], resource: Resource) -> Resource:
    if isinstance(kind, Recoverable):  # the write may be the very cure
        return existing(kind, resource, settled(cloud, kind, resource))
    return ready(cloud, kind, resource)


def recover(cloud: Cloud, kind: Kind[Any], resource: Resource) -> Resource:
    if not isinstance(kind, Recoverable) or kind.health(resource) is not Health.FAILED:
        return resource
    kind.recover(cloud, resource)
    return refreshed(cloud, kind, resource)


def delete(
    cloud: Cloud,
    kind: Kind[Any],
    resource: Resource,
    values: Values,
    *,
    wait: bool,
    check: Callable[[Resource], None] = lambda latest: None,
) -> None:
    """`check` is given the resource as it is just before the call, and may stop that by raising."""
    latest: Resource | None = None

    def attempt() -> None:
        nonlocal latest
        cloud.store.forget()
        latest = kind.refresh(cloud, resource)
        if latest and not kind.deletable_while_busy:
            latest = settled(cloud, kind, latest)
        if latest:
            check(latest)
            try:
                kind.delete(cloud, latest, values)
            except NotFound:
                if kind.refresh(cloud, resource):  # so something else was missing
                    raise

    retry_uncertain(cloud, attempt, lambda: kind.refresh(cloud, resource) != latest)
    if latest and wait:
        gone(cloud, kind, latest)
