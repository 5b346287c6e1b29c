# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the tasks share that act on a volume without declaring it."""

from __future__ import annotations

from typing import Any

from ..._engine.kind import Health, Kind
from ..._engine.schema.values import Resource, Values
from ..api.cloud import OpenStack
from ..api.rest import UUID, rest_kind
from .service import CINDER
from .volume import Volume


def volumes_called(cloud: OpenStack, text: str) -> list[Resource]:
    """A name means a volume of the project. An id means any that the user can see, which for an admin is every one."""
    kind = rest_kind(cloud, "volume")
    by_id = cloud.where(kind.visible(), id=text) if UUID.fullmatch(text) else []
    return by_id or cloud.where(kind.listing(cloud), name=text)


class VolumeAction(Kind[OpenStack]):
    returned_as = "volume"
    optional_service = CINDER.type
    is_action = True

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return cloud.kinds["volume"].refresh(cloud, resource)

    def health(self, resource: Resource) -> Health:
        return Volume().health(resource)

    def fault(self, cloud: OpenStack, resource: Resource) -> str:
        return cloud.kinds["volume"].fault(cloud, resource)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return cloud.kinds["volume"].present(cloud, resource, {})
