# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The servers that a volume is attached to."""

from __future__ import annotations

from ..._engine.errors import Blocked, joined, quoted
from ..._engine.plan import Blocker
from ..._engine.schema.references import Target
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..compute import soft_deletion
from ..features import Feature


def holder_ids(volume: Resource) -> list[str]:
    return [attachment["server_id"] for attachment in volume.get("attachments", ()) if attachment["server_id"]]


def holders(cloud: OpenStack, volume: Resource, *, besides: str = "") -> list[Resource]:
    """A server that the plan replaces, or that is already gone, holds nothing."""
    others = (server_id for server_id in holder_ids(volume) if server_id != besides)
    return [server for server_id in others for server in cloud.kinds["server"].lookup(cloud, server_id, {})]


def held_by_deleted(cloud: OpenStack, volume: Resource) -> list[Blocker]:
    unseen = (one for one in holder_ids(volume) if not cloud.kinds["server"].lookup(cloud.as_found(), one, {}))
    return [
        Blocker(f"volume {quoted(volume.get('name') or volume['id'])} is attached to {soft_deletion.described(one)}.")
        for one in unseen
        if soft_deletion.is_kept(cloud, one)
    ]


def attached_to(volume: Resource, servers: list[Resource]) -> str:
    names = joined([f"server {quoted(server['name'])} ({server['id']})" for server in servers])
    return f"volume {quoted(volume.get('name') or volume['id'])} is attached to {names}."


def attachment_id(server_id: str, volume_id: str) -> str:
    return f"{server_id}/{volume_id}"


def ties(server: Resource, volume: Resource) -> frozenset[Target]:
    """Removing either of these frees the volume from the server."""
    return frozenset({("server", server["id"]), ("server_volume", attachment_id(server["id"], volume["id"]))})


def attached_elsewhere(cloud: OpenStack, volume: Resource, server_id: str = "") -> list[Blocker]:
    """What keeps the volume from this server: another one that has it, unless it can serve several."""
    if volume.get("multiattach"):
        return Feature.MULTIATTACH.blockers(cloud)
    return held_by_deleted(cloud, volume) + [
        Blocker(
            f"{attached_to(volume, [other])} Detach it first. Only a multiattach `volume_type` can serve two servers.",
            ties(other, volume),
        )
        for other in holders(cloud, volume, besides=server_id)
    ]


def refuse_if_taken(cloud: OpenStack, volume: Resource, server_id: str = "") -> None:
    if blockers := attached_elsewhere(cloud, volume, server_id):
        raise Blocked(blockers[0].message)
