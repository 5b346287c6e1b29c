# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which of the images that a user sees are meant for the task's project."""

from __future__ import annotations

from ..._engine.errors import NotFound
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack, path
from .service import GLANCE


def needs_asking(cloud: OpenStack, image: Resource) -> bool:
    """Admins see every image, and a new one is "shared" though it has no members, so only its members tell."""
    sees_all = bool(cloud.scope or cloud.is_admin)
    return sees_all and image["visibility"] == "shared" and image["owner"] != cloud.project_id


def is_offered(cloud: OpenStack, image: Resource, *, by_id: bool = False) -> bool:
    """A member can use an image by its id without having accepted it."""
    if not needs_asking(cloud, image):
        return bool(image["owner"] == cloud.project_id or image["visibility"] != "private")
    try:
        member = cloud.get(GLANCE, path("images", image["id"], "members", cloud.project_id))
    except NotFound:
        return False
    return by_id or bool(member["status"] == "accepted")
