# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The other projects that a network or a security group is shared with."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._engine.errors import unless_refused
from ..._engine.kind import Tenancy
from ..._engine.schema.containers import ListOf
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Resource, Text
from ..api.cloud import OpenStack
from ..api.rest import rest_kind
from .base import NeutronKind


class RbacPolicy(NeutronKind):
    name = "neutron_rbac_policy"
    collection, singular, plural = "/rbac-policies", "rbac_policy", "rbac_policies"
    extension = "rbac-policies"
    tenancy = Tenancy.CLOUD
    mark_store = None
    filterable = False  # one listing serves all of a topology's resources


def _target(policy: Resource) -> str:
    return str(policy.get("target_project") or policy["target_tenant"])


def _policies(cloud: OpenStack, resource: Resource) -> dict[str, Resource]:
    """By their words. Those for every project are left out where they show as a network's `shared` and `external`."""
    policies = cloud.where(rest_kind(cloud, RbacPolicy.name).visible(), object_id=resource["id"])
    return {
        f"{one['action']} for project {_target(one)}": one
        for one in policies
        if _target(one) != "*" or one["object_type"] != "network"
    }


def is_shared_with(cloud: OpenStack, resource: Resource, project_id: str) -> bool:
    """For an admin who works in another project. A resource's `shared` speaks only of the token's own."""
    if project_id == cloud.token_project:
        return False
    return any(_target(policy) == project_id for policy in _policies(cloud, resource).values())


class _Sharing(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        with unless_refused():
            return {SHARED_WITH.name: list(_policies(cloud, resource))}
        return {}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        for policy in _policies(cloud, resource).values():
            cloud.kinds[RbacPolicy.name].delete(cloud, policy, {})


SHARED_WITH = Field(
    "shared_with",
    ListOf(Text()),
    "Its RBAC policies.",
    cloud_default=[],
    facet=_Sharing(),
    described=False,
    option=False,
)
