# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One-off actions on a server."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..._engine.applying.operations import took_effect
from ..._engine.errors import Failure, InvalidInput, Uncertain, quoted
from ..._engine.kind import Health, Kind, Proposal
from ..._engine.marks import PROTECT
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.planning.protection import protected
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.rest import rest_kind
from ..features import Feature
from .server import states
from .server.boot import booted_image, root_volume
from .server.states import CONFIRMING, SHELVED, UNCONFIRMED, action_failure, at_rest, confirmed, history, send


@dataclass(frozen=True)
class _Action:
    call: str
    ends_in: tuple[str, ...]
    details: Any = None
    repeats: bool = False  # it is done even to a server that is already as it would leave it


_ACTIONS = {
    "lock": _Action("lock", ("locked",)),
    "pause": _Action("pause", ("PAUSED",)),
    "reboot_hard": _Action("reboot", ("ACTIVE",), {"type": "HARD"}, repeats=True),
    "reboot_soft": _Action("reboot", ("ACTIVE",), {"type": "SOFT"}, repeats=True),
    "rebuild": _Action("rebuild", ("ACTIVE", "SHUTOFF"), repeats=True),
    "resume": _Action("resume", ("ACTIVE",)),
    "shelve": _Action("shelve", SHELVED),
    "shelve_offload": _Action("shelveOffload", ("SHELVED_OFFLOADED",)),
    "start": _Action("os-start", ("ACTIVE",)),
    "stop": _Action("os-stop", ("SHUTOFF",)),
    "suspend": _Action("suspend", ("SUSPENDED",)),
    "unlock": _Action("unlock", ("unlocked",)),
    "unpause": _Action("unpause", ("ACTIVE",)),
    "unshelve": _Action("unshelve", ("ACTIVE",)),
}


def _condition(server: Resource) -> list[str]:
    is_moving_live = server["status"] == "MIGRATING" and server["OS-EXT-STS:vm_state"] == "active"
    return ["ACTIVE" if is_moving_live else server["status"], "locked" if server["locked"] else "unlocked"]


def _is_reached(action: _Action, condition: Sequence[str]) -> bool:
    return not set(action.ends_in).isdisjoint(condition)


class _Choice(Text):
    """An action, which is compared with the server's condition."""

    def load(self, observed: Any) -> str:
        return ", ".join(observed)

    def matches(self, wanted: Any, current: Any) -> bool:
        return not _ACTIONS[wanted].repeats and _is_reached(_ACTIONS[wanted], current.split(", "))


class ServerAction(Kind[OpenStack]):
    name = "server_action"
    summary = "Start, stop, reboot, rebuild, shelve or lock a server"
    details = (
        "An action whose outcome already holds changes nothing. Reboots and rebuilds happen on every run.",
        "To declare a lasting state, in a topology too, use C(power_state) of M(plumbline.cloud.server).",
    )
    returned_as = "server"
    is_action = True
    fields = (
        Field("name", Ref("server"), "The server.", Role.KEY, aliases=("server",), required=True),
        Field("name_anywhere", Text(), "The server, in whichever project.", Role.KEY, option=False),
        Field("all_projects", Boolean(), "Look in every project, for admins.", Role.SETTING, default=False),
        Field("action", _Choice(tuple(_ACTIONS)), "What to do.", required=True, read=_condition),
        Field(
            "image",
            Ref("image"),
            "For V(rebuild), the image. Without it, the present one.",
            Role.SETTING,
            unset=Unset.REFUSED,
        ),
        Field("admin_password", Text(), "For V(rebuild), the new password.", Role.SETTING, secret=True),
    )

    def prepare(self, values: Values) -> Values:
        if values["action"] != "rebuild":
            values = {name: value for name, value in values.items() if name not in ("image", "admin_password")}
        if values.get("all_projects"):
            values["name_anywhere"] = values.pop("name")
        return values

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        servers = rest_kind(cloud, "server")
        if "name" in identity:
            return [identity["name"].resource]
        if found := servers.named(cloud, servers.visible(), identity["name_anywhere"]):
            return found
        raise Failure(f"there is no server {quoted(identity['name_anywhere'])} in any project.")

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return cloud.kinds["server"].refresh(cloud, resource)

    def health(self, resource: Resource) -> Health:
        """Never failed, since a reboot or a rebuild is how a server in ERROR is mended."""
        health = states.health(resource)
        return Health.READY if health is Health.FAILED else health

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if values["action"] != "rebuild" or not resource:
            return values
        if image := values.get("image") or Ref("image").load(booted_image(cloud, resource)):
            return values | {"image": image}
        raise InvalidInput("its boot volume was made from no image, so give one to rebuild it from.")

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.action is not Action.UPDATE or proposal.values["action"] != "rebuild":
            return
        server = proposal.resource
        if PROTECT in cloud.kinds["server"].marks(server):
            yield protected("a rebuild wipes the root disk, and the server")
        if root := root_volume(cloud, server):
            yield from Feature.REBUILDING_VOLUME.blockers(cloud)
            if PROTECT in cloud.kinds["volume"].marks(root):
                yield protected("a rebuild wipes the boot volume, which")

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        action = proposal.values["action"]
        if proposal.resource.get("status") == UNCONFIRMED and action not in ("lock", "unlock"):
            yield CONFIRMING
        if action == "rebuild":
            yield SideEffect("All that is on the server's root disk is lost.")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return dict(values["name"].resource)

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        name = delta.changed["action"]
        action = _ACTIONS[name]
        if name not in ("lock", "unlock"):
            resource = confirmed(cloud, resource)
        if name == "shelve_offload" and resource["status"] != "SHELVED":
            resource = self._do(cloud, resource, "shelve", delta.wanted, wait=True)
        if action.repeats or not _is_reached(action, _condition(resource)):
            self._do(cloud, resource, name, delta.wanted, wait=delta.wait)

    def _do(self, cloud: OpenStack, server: Resource, name: str, values: Values, *, wait: bool) -> Resource:
        action = _ACTIONS[name]
        if action.repeats:
            self._send_once(cloud, server, action, _rebuilding(values) if name == "rebuild" else action.details)
        else:
            send(cloud, server, action.call)
        if not wait:
            return server
        server = at_rest(cloud, server)
        # After a failed reboot or rebuild a server can look just as it would after a good one.
        if not _is_reached(action, _condition(server)) or (action.repeats and history(cloud, server)[0]["message"]):
            raise action_failure(cloud, server, f"{action.call.removeprefix('os-')} the server")
        return server

    @staticmethod
    def _send_once(cloud: OpenStack, server: Resource, action: _Action, details: Any) -> None:
        """Only the server's history tells whether a request whose answer was lost got through."""
        known = {entry["request_id"] for entry in history(cloud, server)}

        def new_entry() -> Resource | None:
            entries = (entry for entry in history(cloud, server) if entry["request_id"] not in known)
            return next((entry for entry in entries if entry["action"] == action.call), None)

        try:
            send(cloud, server, action.call, details)
        except Uncertain as error:
            if not took_effect(cloud, error, new_entry):
                raise

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return cloud.kinds["server"].present(cloud, resource, {})


def _rebuilding(values: Values) -> dict[str, str]:
    return {"imageRef": values["image"]} | (
        {"adminPass": values["admin_password"]} if "admin_password" in values else {}
    )
