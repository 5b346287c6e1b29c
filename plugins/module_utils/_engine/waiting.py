# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Waiting for a resource to be ready, or gone."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from .cloud import Cloud
from .errors import Failure
from .kind import Health, Kind
from .polling import SharedPoll
from .schema.values import Resource
from .traits import Recoverable

_REPLACING = "Fix the cause, then run again with `allow_replace: true`."
_AT_REST = (Health.READY, Health.FAILED)
ACTIVITY = "activity"  # the attribute that says what the cloud is doing to a resource, where its status does not


def watch(
    cloud: Cloud, kind: Kind[Any], resource: Resource, what: str, done: Callable[[Resource], bool]
) -> Resource | None:
    """Poll until `done` holds and return the resource, or None once it is gone."""
    source = kind.source(cloud, resource) if kind.polls_by_listing else None
    poll = cloud.polls.setdefault(source, SharedPoll()) if source else SharedPoll()
    latest: Resource | None = resource
    since = time.monotonic()

    def probe() -> bool:
        nonlocal latest, since
        polled = poll.look(resource["id"], since, lambda: source.read(cloud, {})) if source else None
        latest = polled or kind.refresh(cloud, resource)
        since = time.monotonic()
        return latest is None or done(latest)

    def awaited() -> str:
        seen = latest or resource
        activity = f", {seen[ACTIVITY]}" if seen.get(ACTIVITY) else ""
        return f"{kind.name} {resource['id']} {what} (it is {status_of(seen)}{activity})"

    with poll.watching():
        cloud.wait(awaited, probe)
    return latest


def settled(cloud: Cloud, kind: Kind[Any], resource: Resource) -> Resource | None:
    """The resource once the cloud has stopped working on it, be it ready or failed."""
    if kind.health(resource) in _AT_REST:
        return resource
    return watch(cloud, kind, resource, "to be ready", lambda latest: kind.health(latest) in _AT_REST)


def ready(cloud: Cloud, kind: Kind[Any], resource: Resource, advice: str = _REPLACING) -> Resource:
    latest = existing(kind, resource, settled(cloud, kind, resource))
    if kind.health(latest) is Health.FAILED:
        advice = "Fix the cause, then run again." if is_recoverable(kind, latest) else advice
        raise Failure(f"{failure_message(cloud, kind, latest)} {advice}".rstrip())
    return latest


def is_recoverable(kind: Kind[Any], resource: Resource) -> bool:
    return isinstance(kind, Recoverable) and kind.can_recover(resource)


def gone(cloud: Cloud, kind: Kind[Any], resource: Resource) -> None:
    # A resource that had already failed may stay so until it disappears. Only a new failure means that deleting failed.
    could_fail = kind.deletion_clears_failure or kind.health(resource) is not Health.FAILED
    ends = {Health.FAILED: could_fail, Health.READY: kind.shows_deletion}
    left = watch(cloud, kind, resource, "to go", lambda latest: ends.get(kind.health(latest), False))
    if left and kind.health(left) is Health.READY:
        raise Failure(
            f"the cloud accepted the deletion and then gave it up, so {failure_message(cloud, kind, left)} "
            "The usual cause is a copy that still depends on it."
        )
    if left:
        raise Failure(failure_message(cloud, kind, left))


def existing(kind: Kind[Any], resource: Resource, latest: Resource | None) -> Resource:
    if latest is None:
        raise Failure(f"{kind.name} {resource['id']} was deleted by someone else meanwhile. Run again to recreate it.")
    return latest


def refreshed(cloud: Cloud, kind: Kind[Any], resource: Resource) -> Resource:
    cloud.store.forget()
    return existing(kind, resource, kind.refresh(cloud, resource))


def failure_message(cloud: Cloud, kind: Kind[Any], resource: Resource) -> str:
    """A sentence that gives a resource's status and the cloud's reason for it."""
    fault = kind.fault(cloud, resource).strip().rstrip(".")
    return f"{kind.name} {resource['id']} is in {status_of(resource)}" + (f": {fault}." if fault else ".")


def status_of(resource: Resource) -> str:
    return str(resource.get("status", "in an unknown state"))
