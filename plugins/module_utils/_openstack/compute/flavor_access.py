# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A project's access to a private flavor."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._engine.errors import NotFound
from ..._engine.kind import Proposal
from ..._engine.plan import Blocker
from ..._engine.schema.values import Resource, Values
from ..api.cloud import OpenStack, path
from ..api.project_access import ProjectAccess, access_fields
from .service import NOVA


class FlavorAccess(ProjectAccess):
    name = "compute_flavor_access"
    summary = "Let a project use a private flavor"
    returned_as = "flavor"
    parent_kind, public_attribute = "compute_flavor", "os-flavor-access:is_public"
    fields = access_fields(parent_kind, "The flavor.")

    def project_ids(self, cloud: OpenStack, parent_id: str) -> list[str]:
        try:
            grants = cloud.get(NOVA, path("flavors", parent_id, "os-flavor-access"))["flavor_access"]
        except NotFound:
            return []
        return [grant["tenant_id"] for grant in grants]

    def set_access(self, cloud: OpenStack, parent_id: str, project_id: str, *, allowed: bool) -> None:
        action = "addTenantAccess" if allowed else "removeTenantAccess"
        cloud.post(NOVA, path("flavors", parent_id, "action"), {action: {"tenant": project_id}})

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.builds and proposal.values["name"].resource.get(self.public_attribute):
            advice = " Take away the projects' access first." if proposal.replaced else ""
            yield Blocker(f"the flavor is public, so every project may already use it.{advice}")

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return cloud.kinds["compute_flavor"].present(cloud, {"extra_specs": {}} | values["name"].resource, {})
