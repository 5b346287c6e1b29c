# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The query for images."""

from __future__ import annotations

from dataclasses import replace
from fnmatch import fnmatchcase

from ..._engine.schema.values import Boolean, Resource, Values
from ..api.cloud import OpenStack
from ..api.info import FILTERS, NAME_PATTERN, KindQuery
from ..api.rest import rest_kind
from .visibility import is_offered, needs_asking


class ImageInfo(KindQuery):
    name = "image_info"
    summary = "List images"
    details = (
        "Lists the project's own images and those that are public or shared with it.",
        "Hidden images and other projects' community images are listed when O(name) or O(filters) asks for them. "
        "For admins that also holds for images that other projects share, as each takes a request.",
        "If none of those matches O(name), any image that the user can see does, which for an admin is every "
        "project's.",
    )
    kind, returned_as = "image", "images"
    fields = (replace(NAME_PATTERN, aliases=("image",)), replace(FILTERS, aliases=("properties",)))

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        wanted = values.get("filters", {})
        wants_hidden = Boolean().load(wanted.get("is_hidden", wanted.get("os_hidden")))
        seen = [] if wants_hidden else super().resources(cloud, values)
        found = [one for one in seen if self._is_near(cloud, one, values)]
        if wants_hidden or (not found and "name" in values):
            name = values.get("name", "*")
            hidden = cloud.where(rest_kind(cloud, self.kind).visible(), os_hidden=True)
            hidden = [one for one in hidden if name in (one["id"], one["name"]) or fnmatchcase(one["name"], name)]
            found, seen = [one for one in hidden if self._is_near(cloud, one, values)], seen or hidden
        return found or (seen if "name" in values else [])

    @staticmethod
    def _is_near(cloud: OpenStack, resource: Resource, values: Values) -> bool:
        wanted = values.get("filters", {})
        if wanted.keys() & {"owner", "owner_id"} or values.get("name") == resource["id"]:
            return True
        is_from_anyone = resource["visibility"] == "community" and resource["owner"] != cloud.project_id
        if (is_from_anyone or needs_asking(cloud, resource)) and "name" not in values:
            return wanted.get("visibility") == resource["visibility"] and is_offered(cloud, resource)
        return is_offered(cloud, resource)
