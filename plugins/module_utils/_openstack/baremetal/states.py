# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A node's provision states, the moves between them, and which of those erase its disks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..._engine.errors import Failure
from ..._engine.kind import Health
from ..._engine.marks import PROTECT
from ..._engine.plan import Blocker, Loss
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Boolean, Resource, Values
from ..._engine.waiting import existing, watch
from ..api.cloud import OpenStack, path
from ..api.marks import in_metadata
from .base import write
from .service import IRONIC

ENROLL, MANAGEABLE, AVAILABLE, ACTIVE = "enroll", "manageable", "available", "active"
DEPLOYING = ("deploying", "wait call-back", "deploy hold")
_SERVICED = ("rescuing", "rescue wait", "unrescuing", "servicing", "service wait", "service hold")
RUNNING = (ACTIVE, *DEPLOYING, *_SERVICED, "rescue", "rescue failed", "unrescue failed", "service failed")
DEPLOYED = (*RUNNING, "deploy failed", "error")  # "error" is an undeployment that has failed
_PREPARING = (
    *("verifying", "inspecting", "inspect wait", "adopting"),
    *("deleting", "cleaning", "clean wait", "clean hold"),
)
_ENDS_IN = {
    "manage": MANAGEABLE,
    "inspect": MANAGEABLE,
    "provide": AVAILABLE,
    "deleted": AVAILABLE,
    "active": ACTIVE,
    "rebuild": ACTIVE,
}
# Up to Ironic 16.0, a node could only ask for cleaning, and false had no effect. 16.1 obeys it, but is 1.68 as 16.0 is.
_OBEYS_AUTOMATED_CLEAN = "1.69"

ALLOW_CLEANING = Field(
    "allow_cleaning",
    Boolean(),
    "Whether this node's disks may be erased. Most clouds clean a node on its way to V(available), so that way is "
    "refused without this, unless the node has automated cleaning turned off.",
    Role.SETTING,
    default=False,
)


def health(node: Resource) -> Health:
    """Never failed: each failed state has a way out, and replacing the record would mend no hardware."""
    if node.get("status") in _PREPARING:
        return Health.BUSY
    is_occupied = node.get("status") in (*DEPLOYING, *_SERVICED) or node.get("target_power_state")
    return Health.OCCUPIED if is_occupied else Health.READY


def moves_to(wanted: str, current: str) -> list[str]:
    """The verbs that take a node which is not deployed to `manageable` or `available`."""
    if wanted in (current, ENROLL):
        return []
    return ["manage"] * (current != MANAGEABLE) + ["provide"] * (wanted == AVAILABLE)


def can_skip_cleaning(cloud: OpenStack) -> bool:
    return cloud.speaks(IRONIC, _OBEYS_AUTOMATED_CLEAN)


def may_be_cleaned(cloud: OpenStack, values: Values, node: Resource) -> bool:
    """No call shows whether the cloud is set up to clean its nodes, so only a node that opts out is safe."""
    return values.get("automated_clean", node.get("automated_clean")) is not False or not can_skip_cleaning(cloud)


def disk_loss(node: Resource, name: str) -> Loss:
    """It counts as intended because the kinds refuse whatever their own options do not allow."""
    return Loss(
        "disk_contents",
        f"{node.get('id', name)}/disks",
        node.get("name") or name,
        holds_data=True,
        is_intended=True,
        is_protected=PROTECT in in_metadata(node.get("extra")),
    )


def providing_blockers(cloud: OpenStack, values: Values, node: Resource, alternative: str) -> Iterator[Blocker]:
    if may_be_cleaned(cloud, values, node) and not values.get(ALLOW_CLEANING.name):
        yield Blocker(
            f"on its way to available the node may be cleaned, which erases all of its disks. To allow that, set "
            f"`allow_cleaning: true`. {alternative}".rstrip()
        )
    if node.get("retired"):
        yield Blocker("the node is retired, so Ironic does not make it available.")
    if values.get("maintenance", node.get("maintenance")):
        yield in_maintenance(node)


def in_maintenance(node: Resource) -> Blocker:
    reason = f" ({node['maintenance_reason']})" if node.get("maintenance_reason") else ""
    return Blocker(f"the node is in maintenance{reason}. End that with `maintenance: false` of baremetal_node_action.")


def ironics_protection(node: Resource) -> Iterator[Blocker]:
    if node.get("protected"):
        yield Blocker("Ironic protects the node. Lift that with `openstack baremetal node unset --protected`.")


def move(
    cloud: OpenStack, node: Resource, verbs: Sequence[str], *, wait: bool = True, details: Values | None = None
) -> Resource:
    """Send each verb once the one before it has worked. `details` go with the last."""
    for place, verb in enumerate(verbs, 1):
        is_last = place == len(verbs)
        body = {"target": verb} | (details if details and is_last else {})
        write(cloud, "PUT", path("nodes", node["id"], "states", "provision"), body)
        if wait or not is_last:
            node = arrived(cloud, node, "status", _ENDS_IN[verb])
    return node


def arrived(cloud: OpenStack, node: Resource, attribute: str, wanted: str) -> Resource:
    """The node once Ironic has finished with it. Raises if that was in vain."""
    kind = cloud.kinds["baremetal_node"]
    latest = existing(kind, node, watch(cloud, kind, node, f"to be {wanted}", lambda now: health(now) is Health.READY))
    if latest[attribute] != wanted:
        reason = str(latest.get("last_error") or "Ironic gives no reason").strip().rstrip(".")
        raise Failure(f"the node is {latest[attribute]} and not {wanted}: {reason}. Fix the cause, then run again.")
    return latest
