# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A project's access to a private flavor."""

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
from ..api.cloud import OpenStack, path
from .service import NOVA

_IS_PUBLIC = "os-flavor-access:is_public"


class FlavorAccess(Kind[OpenStack]):
    name = "compute_flavor_access"
    summary = "Let a project use a private flavor"
    returned_as = "flavor"
    tenancy = Tenancy.CLOUD
    is_link = True
    fields = (
        Field(
            "name",
            Ref("compute_flavor", on_delete=OnDelete.PARENT),
            "The flavor.",
            Role.KEY,
            required=True,
            wire="flavor_id",
        ),
        Field("project_domain", Ref("identity_domain"), "Narrows the project's name.", Role.KEY),
        Field(
            "project",
            Ref("project", within=(("domain", "project_domain"),)),
            "The project.",
            Role.KEY,
            required=True,
            wire="tenant_id",
        ),
    )

    def label(self, values: Values) -> str:
        return f"{values['name']}/{values['project']}"

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        grant = self.refresh(cloud, self.draft(cloud, identity))
        return [grant] if grant else []

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        project_ids = _project_ids(cloud, target.id)
        return [self.draft(cloud, {"name": target.id, "project": project_id}) for project_id in project_ids]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return resource if resource["tenant_id"] in _project_ids(cloud, resource["flavor_id"]) else None

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.builds and proposal.values["name"].resource.get(_IS_PUBLIC):
            advice = " Take away the projects' access first." if proposal.replaced else ""
            yield Blocker(f"the flavor is public, so every project may already use it.{advice}")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return {"id": self.label(values), "flavor_id": values["name"], "tenant_id": values["project"]}

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        grant = self.draft(cloud, values)
        self._act(cloud, grant, "addTenantAccess")
        return grant

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        self._act(cloud, resource, "removeTenantAccess")

    @staticmethod
    def _act(cloud: OpenStack, grant: Resource, action: str) -> None:
        cloud.post(NOVA, path("flavors", grant["flavor_id"], "action"), {action: {"tenant": grant["tenant_id"]}})

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return cloud.kinds["compute_flavor"].present(cloud, {"extra_specs": {}} | values["name"].resource, {})


def _project_ids(cloud: OpenStack, flavor_id: str) -> list[str]:
    try:
        grants = cloud.get(NOVA, path("flavors", flavor_id, "os-flavor-access"))["flavor_access"]
    except NotFound:  # the flavor is gone, or public
        return []
    return [grant["tenant_id"] for grant in grants]
