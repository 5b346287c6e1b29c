# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A Nova with `reclaim_instance_interval` only stops and hides a deleted server, which keeps its ports and volumes."""

from __future__ import annotations

from contextlib import suppress

from ..._engine.errors import NotFound, ServiceError, unless_refused
from ..api.cloud import OpenStack, path
from .service import NOVA

SOFT_DELETED = "SOFT_DELETED"
_BEGUN = "soft-deleting"


def _state(cloud: OpenStack, server_id: str) -> str:
    """Its task, or else its status. Empty for one that is gone or out of sight."""
    with unless_refused():
        server = cloud.get(NOVA, path("servers", server_id))["server"]
        return str(server.get("OS-EXT-STS:task_state") or server["status"])
    return ""


def is_kept(cloud: OpenStack, server_id: str) -> bool:
    return _state(cloud, server_id) in (_BEGUN, SOFT_DELETED)


def described(server_id: str) -> str:
    return f"server {server_id} (deleted, but kept by Nova until `openstack server delete --force {server_id}`)"


def force(cloud: OpenStack, server_id: str) -> bool:
    """Returns whether Nova was keeping the server, and now deletes it."""
    if not is_kept(cloud, server_id):
        return False
    # Forced any earlier, Nova drops both deletions, and the server stays in "deleting" until an admin resets it.
    cloud.wait(f"Nova to stop the deleted server {server_id}", lambda: _state(cloud, server_id) != _BEGUN)
    try:
        with suppress(NotFound):
            cloud.request(NOVA, "POST", path("servers", server_id, "action"), {"forceDelete": None}, repeatable=True)
    except ServiceError as error:
        if error.status != 403:
            raise
        cloud.warn(
            f"Nova keeps the deleted server {server_id} for a while, with its ports and volumes, "
            "and does not let this user force the deletion."
        )
        return False
    return True
