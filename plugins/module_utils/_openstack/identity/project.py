# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keystone projects."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..._engine.errors import InvalidInput, joined
from ..._engine.kind import Proposal
from ..._engine.plan import Blocker, Loss, SideEffect
from ..._engine.schema.containers import MapOf
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.info import FILTERS, NAME_PATTERN, KindQuery
from .base import (
    DESCRIPTION,
    DOMAIN,
    ENABLED,
    IN_DOMAIN,
    DomainMember,
    immutability_blockers,
    name_field,
    still_holding,
)

if TYPE_CHECKING:
    from .project_contents import ProjectContents

_ATTRIBUTES = frozenset(
    ("id", "name", "description", "domain_id", "enabled", "is_domain", "parent_id", "tags", "options", "links", "extra")
)


def _properties(project: Resource) -> dict[str, Any]:
    """They lie among the project's attributes. Keystone cannot remove one, so null stands for that."""
    return {key: item for key, item in project.items() if key not in _ATTRIBUTES and item is not None}


def _contents(cloud: OpenStack, project: Resource) -> ProjectContents:
    """Most modules refer to projects and so import this file, but few tasks delete one."""
    from .project_contents import ProjectContents

    return ProjectContents(cloud, project)


class Project(DomainMember):
    name = "project"
    summary = "Manage a project"
    details = (
        "A project that still holds servers, networks, volumes, containers or the like is not deleted. Its default "
        "security group, its quotas and the application credentials for it are deleted with it.",
    )
    collection, singular, plural = "/projects", "project", "projects"
    sdk_class = "identity.v3.project.Project"
    token_attribute = "project_id"
    fields = (
        name_field(longest=64),
        replace(DOMAIN, aliases=("domain_id",)),
        DESCRIPTION,
        ENABLED,
        Field(
            "extra_specs",
            MapOf(Text(longest=65535, free=True)),
            "The exact further properties.",
            aliases=("properties",),
            read=_properties,
        ),
    )

    def prepare(self, values: Values) -> Values:
        if taken := sorted(_ATTRIBUTES.intersection(values.get("extra_specs", ()))):
            raise InvalidInput(f"extra_specs: Keystone keeps these keys for itself: {joined(taken)}.")
        return values

    def lookup(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        # Only admins may list projects, but anyone may name their own.
        token = cloud.client.access(cloud.deadline)
        is_own = token and text in (token.project_id, token.project_name)
        if token and is_own and within.get("domain", token.project_domain_id) == token.project_domain_id:
            return [{"id": token.project_id, "name": token.project_name}]
        return super().lookup(cloud, text, within)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        refusals = list(super().blockers(cloud, proposal))
        yield from refusals
        if proposal.deletes and not refusals:
            project = proposal.resource
            yield from immutability_blockers(project)
            for child in cloud.where(self.listing(cloud), parent_id=project["id"], domain_id=project["domain_id"]):
                yield still_holding(Loss(self.name, child["id"], child["name"]))
            yield from _contents(cloud, project).blockers()

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        if proposal.deletes and proposal.resource["id"] != cloud.token_project:
            yield from _contents(cloud, proposal.resource).effects()

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        """The leftovers go first, as nothing would lead a rerun to them once the project is gone."""
        _contents(cloud, resource).remove_leftovers()
        super().delete(cloud, resource, values)

    def body(self, values: Values) -> dict[str, Any]:
        body = super().body(values)
        properties: dict[str, Any] = body.pop("extra_specs", {})
        return properties | body

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        former = delta.current["extra_specs"] if "extra_specs" in delta.changed else ()
        self.send_update(cloud, resource, dict.fromkeys(former) | self.body(delta.changed))

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        attributes = {key: item for key, item in resource.items() if key in _ATTRIBUTES}
        return super().present(cloud, attributes, values) | {"extra_specs": _properties(resource)}


class ProjectInfo(KindQuery):
    name = "project_info"
    summary = "List projects"
    kind, returned_as = "project", "projects"
    fields = (NAME_PATTERN, IN_DOMAIN, FILTERS)
