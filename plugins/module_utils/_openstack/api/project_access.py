# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The base of the kinds that let a project use something private, such as a flavor."""

from __future__ import annotations

from typing import ClassVar

from ..._engine.kind import Kind, Tenancy
from ..._engine.marks import Marks
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Resource, Values
from ..._engine.traits import WithCandidates
from .cloud import OpenStack
from .rest import rest_kind


def access_fields(parent_kind: str, doc: str) -> tuple[Field, ...]:
    return (
        Field("name", Ref(parent_kind, on_delete=OnDelete.PARENT), doc, Role.KEY, required=True, wire="parent_id"),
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


def _grant(parent_id: str, project_id: str) -> Resource:
    """A topology's records store the id."""
    return {"id": f"{parent_id}/{project_id}", "parent_id": parent_id, "project_id": project_id}


class ProjectAccess(Kind[OpenStack], WithCandidates[OpenStack]):
    tenancy = Tenancy.CLOUD
    is_link = True
    parent_kind: ClassVar[str]
    public_attribute: ClassVar[str]

    def project_ids(self, cloud: OpenStack, parent_id: str) -> list[str]:
        """Empty if the parent is gone, or public."""
        raise NotImplementedError

    def set_access(self, cloud: OpenStack, parent_id: str, project_id: str, *, allowed: bool) -> None:
        raise NotImplementedError

    def label(self, values: Values) -> str:
        return f"{values['name']}/{values['project']}"

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        grant = self.refresh(cloud, self.draft(cloud, identity))
        return [grant] if grant else []

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        return self._grants(cloud, target.id)

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        parents = rest_kind(cloud, self.parent_kind).candidates(cloud)
        return [grant for one in parents if not one[self.public_attribute] for grant in self._grants(cloud, one["id"])]

    def _grants(self, cloud: OpenStack, parent_id: str) -> list[Resource]:
        return [_grant(parent_id, project_id) for project_id in self.project_ids(cloud, parent_id)]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return resource if resource["project_id"] in self.project_ids(cloud, resource["parent_id"]) else None

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return _grant(values["name"], values["project"])

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        self.set_access(cloud, values["name"], values["project"], allowed=True)
        return self.draft(cloud, values)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        self.set_access(cloud, resource["parent_id"], resource["project_id"], allowed=False)
