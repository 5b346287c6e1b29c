# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keystone projects, and domains as targets of references."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput, joined
from ..._engine.kind import Proposal
from ..._engine.plan import Blocker
from ..._engine.schema.containers import MapOf
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.info import FILTERS, NAME_PATTERN, KindQuery
from ..api.rest import NAME
from .base import DESCRIPTION, DOMAIN, ENABLED, IN_DOMAIN, DomainMember, KeystoneKind, name_field
from .project_contents import deletion_blockers

_ATTRIBUTES = frozenset(
    ("id", "name", "description", "domain_id", "enabled", "is_domain", "parent_id", "tags", "options", "links", "extra")
)


def _properties(project: Resource) -> dict[str, Any]:
    """They lie among the project's attributes. Keystone cannot remove one, so null stands for that."""
    return {key: item for key, item in project.items() if key not in _ATTRIBUTES and item is not None}


class Domain(KeystoneKind):
    name = "identity_domain"
    collection, singular, plural = "/domains", "domain", "domains"
    filterable = False  # the id of the default domain is "default", which looks like a name
    fields = (NAME,)

    def lookup(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        # Only admins may list domains, but anyone may name those that their token does.
        token = cloud.client.access(cloud.deadline)
        for part in ("project_domain", "user_domain", "domain") if token else ():
            domain = {key: getattr(token, f"{part}_{key}") for key in ("id", "name")}
            if text in domain.values():
                return [domain]
        return super().lookup(cloud, text, within)


class Project(DomainMember):
    name = "project"
    summary = "Manage a project"
    details = ("A project that still holds servers, networks, volumes or the like is not deleted.",)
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
        yield from deletion_blockers(cloud, proposal.resource) if proposal.deletes and not refusals else refusals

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
