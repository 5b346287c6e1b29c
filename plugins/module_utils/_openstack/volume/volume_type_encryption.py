# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How the volumes of a type are encrypted."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..._engine.errors import NotFound
from ..._engine.kind import Kind, Proposal, Tenancy
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.pending import is_pending
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Integer, Resource, Text, Values
from ..._engine.traits import WithCandidates
from ..api.cloud import OpenStack, path
from ..api.rest import rest_kind
from ..api.sdk_words import in_sdk_words
from .service import CINDER
from .volume_type import in_use

_MAY_BE_EMPTY = replace(CINDER, answers_in_json=False)  # For a type without encryption, Cinder answers `{}`.


def _url(type_id: str) -> str:
    return path("types", type_id, "encryption")


def _row(type_id: str, attributes: Resource) -> Resource:
    """A type has one at most, and creating that tells no id."""
    return attributes | {"id": f"{type_id}/encryption", "volume_type_id": type_id}


def encryptions(cloud: OpenStack, type_id: str) -> list[Resource]:
    try:
        found = cloud.get(_MAY_BE_EMPTY, _url(type_id))
    except NotFound:
        return []
    return [_row(type_id, found)] if found else []


class VolumeTypeEncryption(Kind[OpenStack], WithCandidates[OpenStack]):
    name = "volume_type_encryption"
    summary = "Encrypt the volumes of a type"
    details = (
        "Cinder sets, changes or removes the encryption only while the type has no volumes.",
        "In a topology, the type's volumes are created after this.",
    )
    returned_as = "encryption"
    tenancy = Tenancy.CLOUD
    optional_service = CINDER.type
    fields = (
        Field(
            "volume_type",
            Ref("volume_type", on_delete=OnDelete.PARENT, completes=True),
            "The volume type.",
            Role.KEY,
            required=True,
            wire="volume_type_id",
        ),
        Field("encryption_provider", Text(), "The format, such as V(luks).", required_to_create=True, wire="provider"),
        Field("encryption_cipher", Text(), "The cipher, such as V(aes-xts-plain64).", wire="cipher"),
        Field("encryption_key_size", Integer(least=1), "The key's bits, such as V(256) or V(512).", wire="key_size"),
        Field(
            "encryption_control_location",
            Text(("front-end", "back-end")),
            "Whether Nova encrypts, as the front end, or Cinder does.",
            default="front-end",
            wire="control_location",
        ),
    )

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        return encryptions(cloud, identity["volume_type"])

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        return encryptions(cloud, target.id)

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        volume_types = rest_kind(cloud, "volume_type").candidates(cloud)
        return [found for one in volume_types for found in encryptions(cloud, one["id"])]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return next(iter(encryptions(cloud, resource["volume_type_id"])), None)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        type_id = proposal.resource.get("volume_type_id") or proposal.values["volume_type"].id
        if proposal.action is not Action.NONE:
            for volume_type in cloud.kinds["volume_type"].lookup(cloud, type_id, {}):
                yield from in_use(cloud, volume_type, "change the encryption of")

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        if proposal.deletes:
            yield SideEffect("New volumes of the type are not encrypted.")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return _row(values["volume_type"], super().draft(cloud, values))

    def _body(self, values: Values) -> dict[str, Any]:
        return {"encryption": {f.api_name: values[f.name] for f in self.fields if f.compared and f.name in values}}

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        cloud.post(CINDER, _url(values["volume_type"]), self._body(values))
        return self.draft(cloud, values)

    # Cinder wants one more segment in these URLs, and does not read it.

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        cloud.put(CINDER, f"{_url(resource['volume_type_id'])}/provider", self._body(delta.changed))

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        cloud.remove(CINDER, f"{_url(resource['volume_type_id'])}/provider")

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        if "encryption_id" not in resource and not is_pending(resource["id"]):  # it has just been created
            resource = self.refresh(cloud, resource) or resource
        return in_sdk_words("block_storage.v3.type.TypeEncryption", resource | {"id": resource.get("encryption_id")})
