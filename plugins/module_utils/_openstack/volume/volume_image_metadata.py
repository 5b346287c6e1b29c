# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Some of the image properties that a volume carries, leaving the rest alone."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ..._engine.errors import InvalidInput, NotFound
from ..._engine.kind import Kind, Tenancy
from ..._engine.marks import Marks
from ..._engine.schema.containers import MapOf
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Resource, Text, Value, Values
from ..._engine.traits import WithExtraResults
from ..api.cloud import OpenStack
from .base import Key, act
from .service import CINDER

_ALL = "volume_image_metadata"


def _part(volume: Resource, keys: Iterable[str]) -> Resource:
    present = {key: item for key, item in volume.get(_ALL, {}).items() if key in keys}
    return {"id": f"{volume['id']}/{','.join(keys)}", "volume": volume, "keys": keys, "image_metadata": present}


class VolumeImageMetadata(Kind[OpenStack], WithExtraResults[OpenStack]):
    """It exists while the volume has any of its keys."""

    name = "volume_image_metadata"
    summary = "Set or remove some of a volume's image properties"
    details = (
        "Nova reads these, such as C(hw_disk_bus), when it creates a server that boots from the volume.",
        "Other keys stay as they are. With O(state=absent) the keys are removed whatever their values.",
    )
    returned_as = "volume"
    tenancy = Tenancy.CLOUD  # Nothing tells these keys from those that an image gave, so there is nothing to survey.
    optional_service = CINDER.type
    fields = (
        Field(
            "volume",
            Ref("volume", on_delete=OnDelete.PARENT, completes=True),
            "The volume.",
            Role.KEY,
            required=True,
            read=lambda part: part["volume"]["id"],
        ),
        Field("keys", Value(), "The keys of the properties.", Role.KEY, option=False, described=False),
        Field(
            "image_metadata", MapOf(Text(longest=65535, free=True), Key()), "The keys and their values.", required=True
        ),
    )

    def prepare(self, values: Values) -> Values:
        if not values["image_metadata"]:
            raise InvalidInput("image_metadata: name at least one key.")
        return values | {"keys": sorted(values["image_metadata"])}

    def label(self, values: Values) -> str:
        return str(values["volume"])

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        volumes = cloud.kinds["volume"].lookup(cloud.as_found(), identity["volume"].id, {})
        return [part for volume in volumes if (part := _part(volume, identity["keys"]))["image_metadata"]]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        volume = cloud.kinds["volume"].refresh(cloud, resource["volume"])
        return part if volume and (part := _part(volume, resource["keys"]))["image_metadata"] else None

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        volume = values["volume"].resource
        return _part(volume | {_ALL: volume.get(_ALL, {}) | values["image_metadata"]}, values["keys"])

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        self._merge(cloud, values["volume"].resource, values["image_metadata"])
        return self.draft(cloud, values)

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        self._merge(cloud, resource["volume"], delta.changed["image_metadata"])

    @staticmethod
    def _merge(cloud: OpenStack, volume: Resource, metadata: Values) -> None:
        act(cloud, volume, {"os-set_image_metadata": {"metadata": metadata}}, repeatable=True)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        for key in resource["image_metadata"]:
            with suppress(NotFound):
                act(cloud, resource["volume"], {"os-unset_image_metadata": {"key": key}}, repeatable=True)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return cloud.kinds["volume"].present(cloud, resource["volume"], {})

    def extra_results(self, cloud: OpenStack, resource: Resource | None, values: Values) -> dict[str, Any]:
        """The volume is returned after its keys are removed, too."""
        kind, link = cloud.kinds["volume"], values["volume"]
        volumes = kind.lookup(cloud, link.id, {}) if not resource and isinstance(link, Link) else []
        return {"volume": kind.present(cloud, volumes[0], {})} if volumes else {}
