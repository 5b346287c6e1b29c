# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A project's access to a private volume type."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._engine.errors import NotFound
from ..._engine.kind import Kind, Proposal, Tenancy
from ..._engine.marks import Marks
from ..._engine.plan import Blocker
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Resource, Values
from ..._engine.traits import WithCandidates, WithExtraResults
from ..api.cloud import OpenStack, path
from ..api.rest import rest_kind
from .service import CINDER


def project_ids(cloud: OpenStack, type_id: str) -> list[str]:
    try:
        grants = cloud.get(CINDER, path("types", type_id, "os-volume-type-access"))["volume_type_access"]
    except NotFound:  # the type is gone, or public
        return []
    return [grant["project_id"] for grant in grants]


def _grant(type_id: str, project_id: str) -> Resource:
    return {"id": f"{type_id}/{project_id}", "volume_type_id": type_id, "project_id": project_id}


def _act(cloud: OpenStack, grant: Resource, action: str) -> None:
    cloud.post(CINDER, path("types", grant["volume_type_id"], "action"), {action: {"project": grant["project_id"]}})


class VolumeTypeAccess(Kind[OpenStack], WithCandidates[OpenStack], WithExtraResults[OpenStack]):
    name = "volume_type_access"
    summary = "Let a project use a private volume type"
    details = ("The volumes that a project has of the type stay when it loses its access.",)
    returned_as = "volume_type"
    tenancy = Tenancy.CLOUD
    optional_service = CINDER.type
    is_link = True
    fields = (
        Field(
            "name",
            Ref("volume_type", on_delete=OnDelete.PARENT),
            "The volume type.",
            Role.KEY,
            required=True,
            wire="volume_type_id",
        ),
        Field("project_domain", Ref("identity_domain"), "Narrows the project's name.", Role.KEY),
        Field(
            "project",
            Ref("project", within=(("domain", "project_domain"),)),
            "The project.",
            Role.KEY,
            required=True,
            wire="project_id",
        ),
    )

    def label(self, values: Values) -> str:
        return f"{values['name']}/{values['project']}"

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        grant = self.refresh(cloud, self.draft(cloud, identity))
        return [grant] if grant else []

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        return [_grant(target.id, project_id) for project_id in project_ids(cloud, target.id)]

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        private = (one["id"] for one in rest_kind(cloud, "volume_type").candidates(cloud) if not one["is_public"])
        return [_grant(type_id, project_id) for type_id in private for project_id in project_ids(cloud, type_id)]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return resource if resource["project_id"] in project_ids(cloud, resource["volume_type_id"]) else None

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.builds and (volume_type := proposal.values["name"]).resource.get("is_public"):
            message = "the type is public, so every project may already use it. Give it `is_public: false` first."
            yield Blocker(message, frozenset({volume_type.target}), or_updating=("is_public",))

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return _grant(values["name"], values["project"])

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        _act(cloud, grant := self.draft(cloud, values), "addProjectAccess")
        return grant

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        _act(cloud, resource, "removeProjectAccess")

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return cloud.kinds["volume_type"].present(cloud, values["name"].resource, {})

    def extra_results(self, cloud: OpenStack, resource: Resource | None, values: Values) -> dict[str, Any]:
        """The type is returned once the access is gone, too."""
        return {"volume_type": self.present(cloud, {}, values)} if isinstance(values["name"], Link) else {}
