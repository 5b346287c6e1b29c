# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Taking turns at a load balancer, which accepts one change at a time, be it to itself or to anything in it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from ..._engine.errors import Conflict, Failure, NotFound, quoted
from ..._engine.kind import Health
from ..._engine.schema.values import Resource
from ..._engine.waiting import settled
from ..api.cloud import OpenStack

T = TypeVar("T")

ROOT = "loadbalancer_id"  # every child carries this, though Octavia itself gives it for none

# Octavia's conflicts have no type. These two texts are sent while a change is under way, and also for ERROR.
_LOCKED = re.compile(r"is immutable|Invalid state \w+ of loadbalancer", re.IGNORECASE)
_MOST_REFUSALS_AT_REST = 5


def read_root(cloud: OpenStack, root_id: str) -> Resource | None:
    return cloud.kinds["loadbalancer"].refresh(cloud, {"id": root_id})


def refuse_failed_root(cloud: OpenStack, root: Resource) -> None:
    if cloud.kinds["loadbalancer"].health(root) is Health.FAILED:
        raise Failure(
            f"load balancer {quoted(root['name'])} ({root['id']}) is in ERROR, and accepts no change. Ask an admin to "
            "fail it over, or recreate it with `allow_replace: true` on its own task."
        )


def resting_root(cloud: OpenStack, root_id: str) -> Resource:
    """The load balancer once no change is under way."""
    root = read_root(cloud, root_id)
    root = root and settled(cloud, cloud.kinds["loadbalancer"], root)
    if root is None:
        raise NotFound(f"load balancer {root_id} was deleted meanwhile.")
    return root


def in_turn(cloud: OpenStack, root_id: str, write: Callable[[], T], *, even_if_failed: bool = False) -> T:
    """Write once the load balancer is at rest, and again whenever someone else was quicker."""
    refusals: Counter[str] = Counter()

    def attempt() -> tuple[T] | None:
        root = resting_root(cloud, root_id)
        if not even_if_failed:
            refuse_failed_root(cloud, root)
        try:
            return (write(),)
        except Conflict as conflict:
            # A rival's change may be over before it can be seen, but it moves the load balancer's time of update.
            refusals[root["updated_at"]] += 1
            if not _LOCKED.search(conflict.words) or refusals[root["updated_at"]] >= _MOST_REFUSALS_AT_REST:
                raise
            return None

    return cloud.wait(f"a turn at load balancer {root_id}, which others keep changing", attempt)[0]
