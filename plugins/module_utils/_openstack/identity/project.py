# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keystone projects."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..._engine.errors import Failure, InvalidInput, joined, quoted
from ..._engine.kind import Proposal
from ..._engine.plan import Blocker, Loss, SideEffect
from ..._engine.planning.resolver import Resolver
from ..._engine.provider import KeyedQuery
from ..._engine.schema.containers import ListOf, MapOf
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.info import FILTERS, NAME_PATTERN, KindQuery
from .base import (
    DESCRIPTION,
    DOMAIN,
    ENABLED,
    IN_DOMAIN,
    ProjectOrUser,
    name_field,
    still_holding,
)

if TYPE_CHECKING:
    from .project_contents import ProjectContents

_ATTRIBUTES = frozenset(
    ("id", "name", "description", "domain_id", "enabled", "is_domain", "parent_id", "tags", "options", "links", "extra")
)
_SKIP_REGIONS = Field(
    "skip_regions",
    ListOf(Text()),
    "Other regions of the catalog in which not to look for what it holds, such as one that is shut down. Deleting the "
    "project orphans whatever it has there.",
    Role.SETTING,
)


def _properties(project: Resource) -> dict[str, Any]:
    """They lie among the project's attributes. Keystone cannot remove one, so null stands for that."""
    return {key: item for key, item in project.items() if key not in _ATTRIBUTES and item is not None}


def _contents(cloud: OpenStack, project: Resource, values: Values) -> ProjectContents:
    """Most modules refer to projects and so import this file, but few tasks delete one."""
    from .project_contents import ProjectContents

    return ProjectContents(cloud, project, values.get(_SKIP_REGIONS.name, ()))


class Project(ProjectOrUser):
    name = "project"
    summary = "Manage a project"
    details = (
        "A project that still holds servers, networks, volumes, containers or the like in any region is not deleted. "
        "Its default security group, its quotas and the application credentials for it are deleted with it.",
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
        _SKIP_REGIONS,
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
        yield from super().blockers(cloud, proposal)
        if proposal.deletes and proposal.resource["id"] != cloud.token_project:
            project = proposal.resource
            for child in cloud.where(self.listing(cloud), parent_id=project["id"], domain_id=project["domain_id"]):
                yield still_holding(Loss(self.name, child["id"], child["name"]))
            yield from _contents(cloud, project, proposal.values).blockers()

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        if proposal.deletes and proposal.resource["id"] != cloud.token_project:
            yield from _contents(cloud, proposal.resource, proposal.values).effects()

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        """The leftovers go first, as nothing would lead a rerun to them once the project is gone."""
        _contents(cloud, resource, values).remove_leftovers()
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


class ProjectContentsQuery(KeyedQuery[OpenStack]):
    name = "project_contents"
    summary = "List all that a project holds, in every service and region"
    details = (
        "These are the resources that keep M(plumbline.cloud.project) from deleting it. A listing that fails or is "
        "refused fails the task. It needs an admin who logs in to another project with a password.",
    )
    temporary_writes = (
        "With O(borrow_role), a real run may enable the project, tag it and give the user a role on it. It takes that "
        "back, and so reports a change only if it also takes back what a killed run left. Check mode does none of it, "
        "and may therefore list less."
    )
    result_fields = (
        Field("contents", ListOf(MapOf()), "Each resource's C(kind), C(name), C(id) and C(region)."),
        Field("skipped_kinds", ListOf(Text()), "The kinds that were not listed, as the task did not borrow a role."),
    )
    fields = (
        replace(DOMAIN, doc="The domain in which O(name) is looked for."),
        Field("name", Ref("project", within=(("domain", "domain"),)), "Its name or id.", Role.KEY, required=True),
        Field(
            "borrow_role",
            Boolean(),
            "Swift, Barbican and Ironic show a project only to a login to it. If the user cannot log in there, V(true) "
            "enables the project and gives the user C(admin) on it, and takes both back before the task ends. With "
            "V(false), and in check mode, the task warns that it has not looked there.",
            Role.SETTING,
            default=False,
        ),
        _SKIP_REGIONS,
    )

    def result(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        resolver = Resolver(missing="Check mode assumes that an earlier task creates it." if cloud.check_mode else "")
        link = resolver.resolve(cloud, self, values, values)["name"]
        if link.assumed:
            return {"contents": [], "skipped_kinds": []}
        project = cloud.kinds[Project.name].refresh(cloud, link.resource)  # a token tells only its project's name
        if not project:
            raise Failure(f"project {link} has just been deleted.")
        is_allowed = bool(values.get("borrow_role"))
        borrows = is_allowed and not cloud.check_mode
        contents = _contents(cloud.view(writable=borrows), project, values)
        held, gaps = contents.survey()
        if gaps:
            raise Failure(joined([f"project {quoted(project['name'])}: {gap}" for gap in gaps], "\n"))
        skipped = [] if borrows else contents.closed_kinds()
        if skipped:
            advice = "Check mode borrows no role, but a real run does." if is_allowed else "Set `borrow_role: true`."
            cloud.warn(
                f"This user cannot log in to project {quoted(project['name'])}, so the list leaves out "
                f"{joined(skipped)}. {advice}"
            )
        own_region = cloud.region.get_region_name()
        rows = [
            {"kind": resource.kind, "name": resource.name, "id": resource.id, "region": region or own_region}
            for resource, region in ((one.holding.resource, one.region) for one in held)
        ]
        return {"changed": is_allowed and contents.closes_project, "contents": rows, "skipped_kinds": skipped}
