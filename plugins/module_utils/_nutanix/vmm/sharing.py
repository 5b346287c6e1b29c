# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""That a machine or an image carries a category. Deleting this takes the category off, and spares its holder."""

from __future__ import annotations

from ..._engine.kind import Kind
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Resource, Text, Values
from ..cloud import Nutanix
from .image import Image
from .machine import Machine

HOLDERS: dict[str, Machine | Image] = {kind.name: kind for kind in (Machine(), Image())}


def sharing(holder_kind: str, holder: Resource, category: str) -> Resource:
    return {"id": holder["id"], "holder_kind": holder_kind, "holder": holder["name"], "category": category}


class Sharing(Kind[Nutanix]):
    name = "sharing"
    fields = (
        Field("holder_kind", Text(tuple(HOLDERS)), "What carries the category.", Role.KEY, required=True),
        Field("holder", Text(), "Its name.", Role.KEY, required=True),
        Field("category", Ref("category"), "The category.", Role.KEY, required=True),
    )

    def label(self, values: Values) -> str:
        return f"{values['category']} on {values['holder_kind']} {values['holder']}"

    def lock(self, values: Values, resource: Resource) -> str:
        """An image is written whole, so of two updates at once the later would bring a category back."""
        return str(resource["id"])

    def refresh(self, cloud: Nutanix, resource: Resource) -> Resource | None:
        holder = HOLDERS[resource["holder_kind"]].refresh(cloud, resource)
        return resource if holder and resource["category"] in holder["category_ids"] else None

    def delete(self, cloud: Nutanix, resource: Resource, values: Values) -> None:
        HOLDERS[resource["holder_kind"]].drop_category(cloud, resource, resource["category"])
