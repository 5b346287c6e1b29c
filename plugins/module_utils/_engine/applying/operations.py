# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Creating, updating and deleting one resource, so that a lost answer leaves no twin and a rerun finishes the job."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

from ..cloud import Cloud
from ..errors import Conflict, Failure, NotFound, ServiceError, Timeout, Uncertain, joined
from ..kind import Health, Kind
from ..marks import Marks, MarkStore, belonging
from ..planning.resolver import created_at
from ..polling import Deadline, backoff, wait_until
from ..retry import retrying
from ..schema.facets import Delta, Facet
from ..schema.fields import Field, Role
from ..schema.values import Resource, Values
from ..traits import Lingering, Recoverable
from ..waiting import existing, gone, ready, refreshed, settled

T = TypeVar("T")

_RIVAL_TIMEOUT = 120  # seconds in which another run is expected to delete its twin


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
    cloud: Cloud,
    kind: Kind[Any],
    values: Values,
    marks: Marks,
    find: Callable[[], list[Resource]],
    *,
    has_rivals: bool = False,
) -> Resource:
    """`has_rivals` says that another run may be creating the same resource at this moment."""
    sent = 0

    def look() -> list[Resource]:
        cloud.store.forget()
        return find()

    def attempt() -> Resource:
        nonlocal sent
        if sent and (found := look()):
            cloud.written.set()
            return min(found, key=_seniority)
        sent += 1
        try:
            return kind.create(cloud, values, marks)
        except Conflict:
            # Another run made it first. That one will do, if updates can turn it into what was asked for.
            if len(found := look()) == 1 and not fixed_differences(cloud, kind, found[0], values):
                return found[0]
            raise

    made = retry_uncertain(cloud, attempt, look)
    return _without_twin(cloud, kind, made, values, look) if has_rivals or sent > 1 else made


def _seniority(resource: Resource) -> tuple[str, str]:
    return created_at(resource), resource["id"]


def _without_twin(
    cloud: Cloud, kind: Kind[Any], made: Resource, values: Values, look: Callable[[], list[Resource]]
) -> Resource:
    """Leave one resource where two runs, or two attempts, have each made one. A run deletes only its own.

    The run that made the younger twin deletes it. If that does not happen in time, as that run looked too early, the
    run that made the older twin deletes its own.
    """

    def rivals() -> list[Resource]:
        return [one for one in look() if one["id"] != made["id"]]

    found = look()
    if all(one["id"] == made["id"] for one in found):
        return made
    if min(found, key=_seniority)["id"] == made["id"]:
        with suppress(Timeout):
            wait_until(lambda: not rivals(), Deadline(min(_RIVAL_TIMEOUT, cloud.deadline.remaining / 2)), str)
            return made
    overridden = fixed_differences(cloud, kind, refreshed(cloud, kind, made), values)
    delete(cloud, kind, made, {}, wait=True)
    rival = ready(cloud, kind, existing(kind, made, min(rivals(), key=_seniority, default=None)))
    if names := sorted(fixed_differences(cloud, kind, rival, values).keys() - overridden.keys()):
        raise Failure(f"another run has just created it ({rival['id']}), with a different {joined(names)}.")
    return rival


def fixed_differences(cloud: Cloud, kind: Kind[Any], resource: Resource, values: Values) -> Values:
    """The resource's values in which it differs, and that no update can change."""
    names = [f.name for f in kind.fields if (f.role is Role.FIXED or f.fixed_when) and f.name in values]
    current = kind.read(cloud, resource, names)
    differing = kind.differing(values, current)
    return {f.name: current[f.name] for f in differing if f.needs_replacement(values[f.name], current[f.name])}


def write_marks(cloud: Cloud, kind: Kind[Any], resource: Resource, changes: Mapping[str, str | None]) -> None:
    marks = {name: value for name, value in (kind.marks(resource) | dict(changes)).items() if value is not None}
    cast(MarkStore, kind.mark_store).write(cloud, kind, resource, marks | seal(kind, resource, marks))


def change_marks(cloud: Cloud, kind: Kind[Any], resource: Resource, changes: Mapping[str, str | None]) -> Resource:
    write_marks(cloud, kind, resource, changes)
    return refreshed(cloud, kind, resource)


def seal(kind: Kind[Any], resource: Resource, marks: Marks) -> Marks:
    """Only marks that say whose a resource is can do harm on a copy of it."""
    return kind.mark_store.seal(resource) if kind.mark_store and belonging(marks) else {}


def finish_marking(cloud: Cloud, kind: Kind[Any], resource: Resource, further: Marks | None = None) -> Resource:
    is_provisional = kind.mark_store and kind.mark_store.is_provisional(resource)
    lacks_any = further and not further.items() <= kind.marks(resource).items()
    return change_marks(cloud, kind, resource, further or {}) if is_provisional or lacks_any else resource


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

    def delta_of(fields: Sequence[Field]) -> Delta:
        current = kind.read(cloud, resource, (field.name for field in fields))
        changed = {
            name: values[name] for name in current if not kind.field[name].type.matches(values[name], current[name])
        }
        return Delta(changed, current, values, wait)

    def attempt(facet: Facet[Any], fields: Sequence[Field]) -> None:
        nonlocal resource, stale, written_over
        if stale:
            resource, stale = refreshed(cloud, kind, resource), False
        delta = delta_of(fields)
        if delta.changed and kind.health(resource) is not Health.READY:
            resource = writable(cloud, kind, resource)
            delta = delta_of(fields)
        if delta.changed:
            check(delta)
            stale, written_over = True, delta.current
            facet.update(cloud, resource, delta)

    def has_progressed() -> bool:
        latest = refreshed(cloud, kind, resource)
        return kind.health(latest) is not Health.READY or kind.read(cloud, latest, written_over) != written_over

    for facet, fields in kind.facets(name for name in names if name in values).items():
        retry_uncertain(cloud, partial(attempt, facet, fields), has_progressed)
    return refreshed(cloud, kind, resource) if stale else resource


def writable(cloud: Cloud, kind: Kind[Any], resource: Resource) -> Resource:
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
    may_linger: bool = False,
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
    is_purged = isinstance(kind, Lingering) and not may_linger and kind.purge(cloud, resource)
    if wait and (latest or is_purged):
        gone(cloud, kind, latest or resource)
