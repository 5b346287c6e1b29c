# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron."""

from __future__ import annotations

from ..._engine.marks import Marks
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.marks import InDescription, in_tags, with_marks
from ..api.paging import LINKS_LIST
from ..api.rest import RestKind
from ..api.service import Service, by_project_id
from .quotas import read_quotas


class _TagsAfterDescription(InDescription):
    """Neutron takes no tags on creation. Until they are set, marks end the description, so a kill leaks nothing.

    On a cloud without tags, marks stay in the description.
    """

    def read(self, resource: Resource) -> Marks:
        return in_tags(resource.get("tags")) | super().read(resource)

    def is_provisional(self, resource: Resource) -> bool:
        return "tags" in resource and bool(super().read(resource))

    def write(self, cloud: OpenStack, kind: RestKind, resource: Resource, marks: Marks) -> None:
        if "tags" in resource:
            cloud.put(NEUTRON, kind.url(resource, "tags"), {"tags": with_marks(resource["tags"], marks)})
        if "tags" not in resource or self.is_provisional(resource):
            super().write(cloud, kind, resource, {} if "tags" in resource else marks)


NEUTRON = Service(
    "Neutron",
    "network",
    "v2.0",
    LINKS_LIST,
    _TagsAfterDescription(longest=255),
    project_query=by_project_id,
    read_quotas=read_quotas,
    needs_project=True,
)
