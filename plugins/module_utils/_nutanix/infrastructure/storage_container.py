# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Storage containers, each of which belongs to one Prism Element."""

from __future__ import annotations

from ..._engine.schema.values import Resource, Values
from ..base import PrismKind
from ..cloud import Nutanix


class StorageContainer(PrismKind):
    name = "storage_container"
    path = "/api/clustermgmt/v4.0/config/storage-containers"

    def reshape(self, cloud: Nutanix, answer: Resource) -> Resource:
        return answer | {"id": answer["containerExtId"]}  # these come without an extId

    def find(self, cloud: Nutanix, identity: Values) -> list[Resource]:
        """For a pool's template, which names no Prism Element, it is enough that any has one."""
        found, element = super().find(cloud, identity), identity.get("prism_element")
        return [one for one in found if one.get("clusterExtId") == element] if element else found[:1]
