# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A server's states, and the actions that lead from one to another."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ...._engine.errors import Blocked, Failure, ServiceError, quoted
from ...._engine.kind import Health
from ...._engine.plan import Blocker, SideEffect
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field
from ...._engine.schema.values import Boolean, Resource, Text, Values
from ...._engine.waiting import existing, refreshed, settled, watch
from ...api.cloud import OpenStack, path
from ..service import NOVA

UNCONFIRMED = "VERIFY_RESIZE"
SHELVED = ("SHELVED", "SHELVED_OFFLOADED")
CONFIRMING = SideEffect("The server's open resize is confirmed, and can then no longer be reverted.")

_BUSY = (None, "BUILD", "DELETED")  # in every other passing status it also has a task
# Snapshots, backups and live migrations take many minutes, and change nothing that an option sets.
_BACKGROUND_TASKS = (
    *("image_snapshot", "image_snapshot_pending", "image_pending_upload", "image_uploading", "image_backup"),
    "migrating",
)
_POWER_STATES = {"active": "running", "building": "running", "shelved_offloaded": "shelved"}
# The statuses in which Nova accepts a change to each of a server's fields.
_CHANGEABLE = {
    "flavor": ("ACTIVE", "SHUTOFF"),
    "metadata": ("ACTIVE", "SHUTOFF", "PAUSED", "SUSPENDED"),
    "tags": ("ACTIVE", "SHUTOFF", "PAUSED", "SUSPENDED"),
    "nics": ("ACTIVE", "SHUTOFF", "PAUSED"),
}
_HYPERVISOR_OFF = 4
_WAKING = {
    "stopped": "os-start",
    "paused": "unpause",
    "suspended": "resume",
    "shelved": "unshelve",
    "rescued": "unrescue",
}


def is_busy(server: Resource) -> bool:
    return server.get("status") in _BUSY or bool(server.get("OS-EXT-STS:task_state"))


def health(server: Resource) -> Health:
    if is_busy(server):
        return Health.OCCUPIED if server.get("OS-EXT-STS:task_state") in _BACKGROUND_TASKS else Health.BUSY
    return Health.FAILED if server["status"] == "ERROR" else Health.READY


def is_built(server: Resource) -> bool:
    """Whether its ports and disks can be trusted to be all there."""
    return server["status"] not in ("BUILD", "ERROR")


def power_state(server: Resource) -> str:
    state = str(server["OS-EXT-STS:vm_state"])
    if state == "resized":
        return "stopped" if server["OS-EXT-STS:power_state"] == _HYPERVISOR_OFF else "running"
    return _POWER_STATES.get(state, state)


def send(cloud: OpenStack, server: Resource, action: str, details: Any = None) -> None:
    cloud.post(NOVA, path("servers", server["id"], "action"), {action: details})


def at_rest(cloud: OpenStack, server: Resource) -> Resource:
    """The server once Nova has finished working on it, successfully or not."""
    kind = cloud.kinds["server"]
    return existing(kind, server, settled(cloud, kind, refreshed(cloud, kind, server)))


def history(cloud: OpenStack, server: Resource) -> list[Resource]:
    """What was done to it, newest first."""
    return list(cloud.get(NOVA, path("servers", server["id"], "os-instance-actions"))["instanceActions"])


def action_failure(cloud: OpenStack, server: Resource, attempt: str, advice: str = "") -> Failure:
    """Nova can undo a failed action and show no fault, so the reason has to be read from the history."""
    request_id = history(cloud, server)[0]["request_id"]
    action = cloud.get(NOVA, path("servers", server["id"], "os-instance-actions", request_id))["instanceAction"]
    failed = [event for event in action.get("events", ()) if event.get("result") == "Error"]
    reasons = [server.get("fault", {}).get("message"), *(event.get("details") for event in failed)]
    reason = next(filter(None, reasons), "it shows this user no reason, but an admin can read it")
    step = f"step {failed[0]['event']} of " if failed else ""
    return Failure(
        f"Nova failed to {attempt}: {reason.strip().rstrip('.')} ({step}request {request_id}). "
        f"Server {server['id']} is now {server['status']}. {advice}".strip()
    )


def confirmed(cloud: OpenStack, server: Resource) -> Resource:
    """The server with no resize left open. Reverting one would lose what was written since."""
    if server["status"] != UNCONFIRMED:
        return server
    try:
        send(cloud, server, "confirmResize")
    except ServiceError as error:
        # A killed run, or the cloud's own timer, may have got there first.
        if error.status not in (400, 409) or "locked" in error.words:
            raise
    watch(cloud, cloud.kinds["server"], server, "to be confirmed", lambda latest: latest["status"] != UNCONFIRMED)
    return at_rest(cloud, server)


def _is_one_action_away(current: str, wanted: str) -> bool:
    return "running" in (current, wanted) or current == wanted or (wanted == "shelved" and current != "rescued")


def bring_to(cloud: OpenStack, server: Resource, wanted: str, *, wait: bool = True) -> Resource:
    server = confirmed(cloud, server)
    current = power_state(server)
    if current == wanted:
        return server
    if wanted == "running":
        action = _WAKING[current]
    elif _is_one_action_away(current, wanted):
        action = "os-stop" if wanted == "stopped" else "shelve"
    else:
        return bring_to(cloud, bring_to(cloud, server, "running"), wanted, wait=wait)
    send(cloud, server, action)
    if wait and power_state(server := at_rest(cloud, server)) != wanted:
        raise action_failure(cloud, server, f"{action.removeprefix('os-')} the server")
    return server


def accepts(server: Resource, name: str) -> bool:
    """Whether Nova would change this field now."""
    return server["status"] in _CHANGEABLE[name]


def _refused_fields(server: Resource, changing: Collection[str]) -> list[str]:
    """Those that Nova would not change in the server's present status."""
    if is_busy(server) or server["status"] == UNCONFIRMED:
        return []
    return [name for name, statuses in _CHANGEABLE.items() if name in changing and server["status"] not in statuses]


def blockers(server: Resource, wanted: Values, changing: Collection[str]) -> list[Blocker]:
    """A server is woken for a change only if `power_state` says where to leave it afterwards."""
    refused = [] if "power_state" in wanted else _refused_fields(server, changing)
    return [
        Blocker(
            f"Nova cannot change the {name.replace('nics', 'interfaces')} of {quoted(server['name'])} while it is "
            f"{server['status']}. Give the server a `power_state`: "
            "it is then woken for the change and left in that state.",
            frozenset({("server", server["id"])}),
            or_updating=("power_state",),
        )
        for name in refused
    ]


def effects(server: Resource, wanted: Values, changing: Collection[str]) -> Iterator[SideEffect]:
    if server.get("status") == UNCONFIRMED and not {"power_state", *_CHANGEABLE}.isdisjoint(changing):
        yield CONFIRMING
    if "flavor" in changing:
        yield SideEffect("Resizing restarts the server if it runs.")
    state = wanted.get("power_state")
    takes_a_detour = "power_state" in changing and not _is_one_action_away(power_state(server), str(state))
    if state and (takes_a_detour or _refused_fields(server, changing)):
        yield SideEffect(f"The server is started for this change, and then left {state}.", restores=("power_state",))


def fit_to_change(cloud: OpenStack, server: Resource, wanted: Values, name: str) -> Resource:
    """The server in a status in which Nova accepts a change to this field."""
    server = confirmed(cloud, server)
    if found := blockers(server, wanted, [name]):  # the status has changed since the plan was made
        raise Blocked(found[0].message)
    return bring_to(cloud, server, "running") if _refused_fields(server, [name]) else server


class _Power(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"power_state": power_state(resource)}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        bring_to(cloud, resource, delta.changed["power_state"], wait=delta.wait)


class _Lock(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        send(cloud, resource, "unlock")


LOCKED = Field(
    "locked",
    Boolean(),
    "Whether it is locked.",
    cloud_default=False,
    facet=_Lock(),
    described=False,
    option=False,
)
BUILT = Field(
    "built",
    Boolean(),
    "Whether it has booted. It makes a task without `wait` stay for what can only be set afterwards.",
    read=is_built,
    described=False,
    option=False,
)
POWER_STATE = Field(
    "power_state",
    Text(("running", "stopped", "shelved")),
    "Whether it runs. If it is given, a shelved or suspended server is woken for changes that need that.",
    cloud_default="running",
    facet=_Power(),
)
