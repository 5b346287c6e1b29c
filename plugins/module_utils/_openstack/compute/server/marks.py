# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A server's marks, which it passes on to a boot volume that Nova has made."""

from __future__ import annotations

from ...._engine.marks import Marks
from ...._engine.schema.values import Resource
from ...._engine.waiting import ready
from ...api.cloud import OpenStack
from ...api.marks import InTags, with_marks
from ...api.rest import RestKind
from ..service import NOVA
from . import disks, states

# Nova takes no metadata for a volume that it makes, so the server bears this tag until the volume is marked.
ROOT_UNMARKED = "plumbline.root-volume-unmarked"


class ServerMarks(InTags):
    def is_provisional(self, resource: Resource) -> bool:
        return ROOT_UNMARKED in resource.get("tags", ())

    def can_write(self, resource: Resource) -> bool:
        return states.accepts(resource, "tags")

    def write(self, cloud: OpenStack, kind: RestKind, resource: Resource, marks: Marks) -> None:
        if self.is_provisional(resource):
            resource = ready(cloud, kind, resource)
            disks.mark_root_volume(cloud, resource)
        cloud.put(NOVA, kind.url(resource, "tags"), {"tags": with_marks(resource["tags"], marks)})
