# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""When a member counts as healthy."""

from __future__ import annotations

import time

from ..._engine.errors import Failure, Timeout, quoted
from ..._engine.kind import Health
from ..._engine.schema.values import Resource
from ..._engine.waiting import refreshed
from ..api.cloud import OpenStack

_ADVICE = (
    "What it was to take over from is still in place. If the machine is broken, correct or restore the template. "
    "If the provider reports no health, set `wait_for_health: false`."
)


def monitor_of(cloud: OpenStack, member: Resource) -> Resource | None:
    return cloud.derived(_monitors_by_pool).get(member["pool_id"])


def _monitors_by_pool(cloud: OpenStack) -> dict[str, Resource]:
    return {one["pool_id"]: one for one in cloud.kinds["lb_health_monitor"].everything(cloud) if one["admin_state_up"]}


def ailment(member: Resource, monitor: Resource | None) -> str:
    """Why the member cannot be relied on, if it cannot."""
    if member["provisioning_status"] == "ERROR":
        return "in ERROR"
    if not member["admin_state_up"] or not member["weight"]:
        return "disabled or drained"
    status = member["operating_status"]
    return "" if status == "ONLINE" or (not monitor and status != "ERROR") else status


def await_health(cloud: OpenStack, member: Resource) -> None:
    kind, monitor = cloud.kinds["lb_member"], monitor_of(cloud, member)
    if not monitor:
        cloud.warn(
            f"Pool {quoted(member['pool_id'])} has no health monitor, so its members counted as healthy at once."
        )
    # A balancer may call a new member ONLINE until its first check, so that must last for one round of checks.
    probation = monitor["delay"] + monitor["timeout"] if monitor else 0
    cloud.deadline.extend(probation)
    state, well_since = "", None

    def has_stayed_well() -> bool:
        nonlocal state, well_since
        latest = refreshed(cloud, kind, member)
        if state := ailment(latest, monitor):
            well_since = None
            return False
        well_since = well_since or time.monotonic()
        return kind.health(latest) is Health.READY and time.monotonic() - well_since >= probation

    try:
        cloud.wait(lambda: f"the load balancer to call it healthy (it is {state or 'not steady'})", has_stayed_well)
    except Timeout as error:
        raise Failure(f"{error} {_ADVICE}") from None
