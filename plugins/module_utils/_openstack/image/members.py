# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The projects that an image is shared with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..._engine.errors import NotFound, unless_refused
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field
from ..._engine.schema.pending import is_pending
from ..._engine.schema.values import Resource
from ..._engine.store import Filters
from ..api.cloud import OpenStack, path
from .service import GLANCE


def as_member(row: Resource) -> Resource:
    return row | {"id": f"{row['image_id']}/{row['member_id']}"}


@dataclass(frozen=True)
class _Members:
    image_id: str
    kind = "image_member"

    def reads_whole(self, many_wanted: bool) -> bool:
        return True

    def read(self, cloud: OpenStack, filters: Filters) -> list[Resource]:
        try:
            return [as_member(row) for row in cloud.get(GLANCE, path("images", self.image_id, "members"))["members"]]
        except NotFound:
            return []


def members_of(cloud: OpenStack, image: Resource) -> list[Resource]:
    """No listing has them, and Glance shows them only while the image's visibility lets them use it."""
    has_any = image["visibility"] == "shared" and not is_pending(image["id"])
    return cloud.where(_Members(image["id"])) if has_any else []


def visible_members(cloud: OpenStack, image: Resource) -> list[Resource] | None:
    """None where the cloud keeps sharing from this user."""
    with unless_refused():
        return members_of(cloud, image)
    return None


def share(cloud: OpenStack, image_id: str, project_id: str) -> Resource:
    return as_member(cloud.post(GLANCE, path("images", image_id, "members"), {"member": project_id}))


class SharedWith(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        members = visible_members(cloud, resource)
        return {} if members is None else {"shared_with": [member["member_id"] for member in members]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        for project_id in set(delta.current["shared_with"]).difference(delta.changed["shared_with"]):
            cloud.remove(GLANCE, path("images", resource["id"], "members", project_id))
