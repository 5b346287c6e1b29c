# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Images. Machines are made from them, and a teardown deletes those that an installer owns."""

from __future__ import annotations

from ..._engine.kind import Order
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Resource, Text, Values
from ..base import PrismKind
from ..cloud import Nutanix


class Image(PrismKind):
    name = "image"
    path = "/api/vmm/v4.0/content/images"
    fields = (Field("name", Text(), "Its name or id.", Role.KEY, required=True),)

    def order(self, values: Values) -> Order:
        return Order(outlasts=("machine",))  # an installer's machines have images in their CD-ROM drives

    def reshape(self, cloud: Nutanix, answer: Resource) -> Resource:
        return super().reshape(cloud, answer) | {"category_ids": answer.get("categoryExtIds", [])}

    def drop_category(self, cloud: Nutanix, resource: Resource, category_id: str) -> None:
        def without(image: Resource) -> Resource:
            return image | {"categoryExtIds": [one for one in image.get("categoryExtIds", ()) if one != category_id]}

        cloud.change("PUT", self.path_of(resource), f"take a category off image {resource['id']}", body=without)
