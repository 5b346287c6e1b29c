# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A role that a user or group has on a project, a domain or the system."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from ..._engine.errors import InvalidInput, NotFound
from ..._engine.kind import Kind, Tenancy
from ..._engine.marks import Marks
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Resource, Text, Values
from ..._engine.store import Filters
from ..._engine.traits import WithCandidates
from ..api.cloud import OpenStack, path
from ..api.paging import list_all
from .base import KEYSTONE_ID, ONE_AT_A_TIME, reference_with_domain
from .service import KEYSTONE

_PARTS = ("user", "group", "role", "project", "domain", "system", "inheritance")


def _url(grant: Resource) -> str:
    scope = next((path(f"{one}s", grant[f"{one}_id"]) for one in ("project", "domain") if f"{one}_id" in grant), None)
    actor = "user" if "user_id" in grant else "group"
    url = (scope or "/system") + path(f"{actor}s", grant[f"{actor}_id"], "roles", grant["role_id"])
    return f"/OS-INHERIT{url}/inherited_to_projects" if grant.get("inheritance") else url


@dataclass(frozen=True)
class _Grants:
    kind = "role_assignment"

    def reads_whole(self, many_wanted: bool) -> bool:
        return many_wanted

    def read(self, cloud: OpenStack, filters: Filters) -> list[Resource]:
        query = {re.sub("^(?=project|domain)", "scope.", name).replace("_", "."): filters[name] for name in filters}
        grants = []
        for row in list_all(cloud, KEYSTONE, "/role_assignments", "role_assignments", query):
            parts = {name: part.get("id", "all") for name, part in (row | row["scope"]).items() if name in _PARTS}
            inheritance = {"inheritance": "inherited"} if "OS-INHERIT:inherited_to" in row["scope"] else {}
            grants.append(cloud.kinds[self.kind].draft(cloud, parts | inheritance))
        return grants


class RoleAssignment(Kind[OpenStack], WithCandidates[OpenStack]):
    name = "role_assignment"
    summary = "Give a user or group a role"
    details = (
        "Give O(user) or O(group), and O(project), O(domain) or O(system).",
        "Only the direct assignment counts: not a role that is implied, inherited or held through a group.",
    )
    tenancy = Tenancy.CLOUD
    is_link = True
    fields = (
        *reference_with_domain("user", "identity_user", "The user who has the role."),
        *reference_with_domain("group", "identity_group", "The group that has the role."),
        *reference_with_domain("role", "identity_role", "The role.", required=True, domain_key="domain_id"),
        *reference_with_domain("project", "project", "The project on which the role is held."),
        Field(
            "domain",
            Ref("identity_domain", on_delete=OnDelete.PARENT),
            "Without O(project), the domain on which the role is held. It is also where the names of the user, group "
            "and project are looked for, unless their own options say otherwise.",
            Role.KEY,
            wire="domain_id",
        ),
        Field("system", Text(("all",)), "The role is held on the whole deployment.", Role.KEY),
        Field("inheritance", Text(), "Set if the role is held on the projects below.", Role.KEY, option=False),
    )

    def prepare(self, values: Values) -> Values:
        if ("user" in values) == ("group" in values):
            raise InvalidInput("give either user or group.")
        if ("system" in values) == ("project" in values or "domain" in values):
            raise InvalidInput("give either project, domain or system. To narrow a name, use user_domain and its like.")
        for name in ("user", "group", "project"):
            if "domain" in values and name in values and not KEYSTONE_ID.fullmatch(values[name]):
                values.setdefault(f"{name}_domain", values["domain"])
        if "project" in values:
            values.pop("domain", None)
        return values

    def label(self, values: Values) -> str:
        return "/".join(values[part] for part in _PARTS if part in values)

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        grant = self.refresh(cloud, self.draft(cloud, identity))
        return [grant] if grant else []

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        return cloud.where(_Grants(), **{field.api_name: target.id})

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        return cloud.where(_Grants())

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        try:
            cloud.get(KEYSTONE, _url(resource))
        except NotFound:
            return None
        return resource

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        grant: dict[str, Any] = {self.field[part].api_name: values[part] for part in _PARTS if part in values}
        return grant | {"id": self.label(values)}

    def lock(self, values: Values, resource: Resource) -> Hashable:
        return ONE_AT_A_TIME

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        grant = self.draft(cloud, values)
        cloud.put(KEYSTONE, _url(grant), None)
        return grant

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        cloud.remove(KEYSTONE, _url(resource))
