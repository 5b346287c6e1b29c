# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A project's access to a private volume type."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._engine.errors import NotFound
from ..._engine.kind import Proposal
from ..._engine.plan import Blocker
from ..._engine.schema.references import Link
from ..._engine.schema.values import Resource, Values
from ..._engine.traits import WithExtraResults
from ..api.cloud import OpenStack, path
from ..api.project_access import ProjectAccess, access_fields
from .service import CINDER


def project_ids(cloud: OpenStack, type_id: str) -> list[str]:
    try:
        grants = cloud.get(CINDER, path("types", type_id, "os-volume-type-access"))["volume_type_access"]
    except NotFound:  # the type is gone, or public
        return []
    return [grant["project_id"] for grant in grants]


class VolumeTypeAccess(ProjectAccess, WithExtraResults[OpenStack]):
    name = "volume_type_access"
    summary = "Let a project use a private volume type"
    details = ("The volumes that a project has of the type stay when it loses its access.",)
    returned_as = "volume_type"
    optional_service = CINDER.type
    parent_kind, public_attribute = "volume_type", "is_public"
    fields = access_fields(parent_kind, "The volume type.")

    def project_ids(self, cloud: OpenStack, parent_id: str) -> list[str]:
        return project_ids(cloud, parent_id)

    def set_access(self, cloud: OpenStack, parent_id: str, project_id: str, *, allowed: bool) -> None:
        action = "addProjectAccess" if allowed else "removeProjectAccess"
        cloud.post(CINDER, path("types", parent_id, "action"), {action: {"project": project_id}})

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.builds and (volume_type := proposal.values["name"]).resource.get("is_public"):
            message = "the type is public, so every project may already use it. Give it `is_public: false` first."
            yield Blocker(message, frozenset({volume_type.target}), or_updating=("is_public",))

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return cloud.kinds["volume_type"].present(cloud, values["name"].resource, {})

    def extra_results(self, cloud: OpenStack, resource: Resource | None, values: Values) -> dict[str, Any]:
        """The type is returned once the access is gone, too."""
        return {"volume_type": self.present(cloud, {}, values)} if isinstance(values["name"], Link) else {}
