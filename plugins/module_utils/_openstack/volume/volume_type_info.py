# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The query for volume types, which also tells who may use one and how it is encrypted."""

from __future__ import annotations

from typing import Any

from ..._engine.errors import quoted, unless_refused
from ..._engine.planning.resolver import Resolver
from ..._engine.provider import KeyedQuery
from ..._engine.schema.containers import ListOf, MapOf
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.rest import rest_kind
from .volume_type_access import project_ids
from .volume_type_encryption import VolumeTypeEncryption, encryptions


class VolumeTypeInfo(KeyedQuery[OpenStack]):
    name = "volume_type_info"
    summary = "Describe a volume type, or list all"
    kind, returned_as = "volume_type", "volume_types"
    fields = (Field("name", Ref("volume_type"), "The type to describe, which must exist.", Role.KEY),)
    result_fields = (
        Field("volume_types", ListOf(MapOf()), "The named type, or all that the user can see."),
        Field("volume_type", MapOf(), "With O(name), the type."),
        Field("encryption", MapOf(), "With O(name), its encryption, whose keys are null if it has none. For admins."),
        Field(
            "access_project_ids",
            ListOf(Text()),
            "With O(name), the projects that may use it, or null if it is public. For admins.",
        ),
    )

    def result(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        kind = rest_kind(cloud, self.kind)
        if "name" not in values:
            return {"volume_types": [kind.present(cloud, one, {}) for one in kind.candidates(cloud)]}
        resolver = Resolver(missing="An earlier task may create it." if cloud.check_mode else "")
        link = resolver.resolve(cloud, self, values, ["name"])["name"]
        if link.assumed:
            return {"volume_types": []}
        shown = kind.present(cloud, link.resource, {})
        return {"volume_types": [shown], "volume_type": shown} | _for_admins(cloud, link.resource)


def _for_admins(cloud: OpenStack, volume_type: Resource) -> dict[str, Any]:
    """What Cinder refuses is left out, as null would claim that the type is public or not encrypted."""
    found: dict[str, Any] = {}
    with unless_refused():
        encryption = next(iter(encryptions(cloud, volume_type["id"])), {"encryption_id": None})
        found["encryption"] = VolumeTypeEncryption().present(cloud, encryption, {})
    with unless_refused():
        found["access_project_ids"] = None if volume_type["is_public"] else project_ids(cloud, volume_type["id"])
    if refused := [key for key in ("encryption", "access_project_ids") if key not in found]:
        cloud.warn(f"Cinder does not show this user the {' or '.join(refused)} of type {quoted(volume_type['name'])}.")
    return found
