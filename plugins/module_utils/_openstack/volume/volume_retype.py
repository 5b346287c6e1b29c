# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Changing the type of a volume."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker
from ..._engine.quotas import Share, Usage
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.rest import UUID
from .actions import VolumeAction, volumes_called
from .updating import retype
from .usage import VolumeUsage
from .volume import Volume

_IN_CINDERS_WORDS = ("bootable", "consistencygroup_id", "encrypted", "source_volid")  # openstack.cloud documents these


def _as_update(proposal: Proposal) -> Proposal:
    """The same change, as the kind `volume` would be asked for it."""
    return replace(proposal, values={"volume_type": proposal.values["new_type"]}, changing=("volume_type",))


class _Usage(Usage):
    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        is_own = proposal.resource.get(Volume.project_attribute) in (None, cloud.project_id)
        if proposal.action is Action.UPDATE and is_own:
            yield from VolumeUsage().takes(cloud, _as_update(proposal))


class VolumeRetype(VolumeAction):
    name = "volume_retype"
    summary = "Change the type of a volume"
    details = (
        "A change that Cinder accepts and then gives up fails the task, with Cinder's reason.",
        "To declare a lasting type, in a topology too, use C(volume_type) of M(plumbline.cloud.volume).",
    )
    usage = _Usage()
    fields = (
        Field(
            "volume",
            Ref("volume"),
            "The volume. By its id, an admin can name one of any project.",
            Role.KEY,
            aliases=("name",),
            required=True,
        ),
        Field("volume_id", Text(), "The volume, in whichever project.", Role.KEY, option=False),
        Field("new_type", Ref("volume_type", by="name"), "The type.", required=True, wire="volume_type"),
        Field(
            "migration_policy",
            Text(("never", "on-demand")),
            "Whether Cinder may move the data to another back end, if the type needs that.",
            Role.SETTING,
            default="never",
        ),
    )

    def prepare(self, values: Values) -> Values:
        if UUID.fullmatch(values["volume"]):
            values["volume_id"] = values.pop("volume")
        return values

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        return [identity["volume"].resource] if "volume" in identity else volumes_called(cloud, identity["volume_id"])

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if not resource and "volume_id" in values:
            raise InvalidInput(f"there is no volume {quoted(values['volume_id'])}.")
        return values

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return {**values["volume"].resource, "volume_type": values["new_type"]}

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.action is Action.REPLACE:
            yield Blocker("Cinder does not retype a volume that has failed. Ask an admin to reset its state.")
        elif proposal.action is Action.UPDATE:
            yield from cloud.kinds["volume"].blockers(cloud, _as_update(proposal))

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        policy = delta.wanted.get("migration_policy", "never")
        retype(cloud, resource, delta.changed["new_type"], policy, wait=delta.wait)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        kind = cloud.kinds["volume_type"]
        types = kind.lookup(cloud, resource["volume_type"], {}) if resource.get("volume_type") else []
        further = {key: resource.get(key) for key in _IN_CINDERS_WORDS}
        return (
            super().present(cloud, resource, values) | further | {"volume_type_id": types[0]["id"] if types else None}
        )
