# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keystone groups, and their members."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..._engine.errors import NotFound, unless_refused
from ..._engine.kind import Kind, Tenancy
from ..._engine.marks import Marks
from ..._engine.schema.containers import ListOf
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field
from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Resource, Values
from ..._engine.traits import WithCandidates
from ..api.cloud import OpenStack, path
from ..api.info import FILTERS, NAME_PATTERN, KindQuery
from ..api.paging import list_all
from ..api.rest import rest_kind
from .base import DESCRIPTION, DOMAIN, IN_DOMAIN, ONE_AT_A_TIME, InDomain, name_field, party
from .directory import InDirectory
from .service import KEYSTONE


def _membership(group_id: str, user_id: str) -> Resource:
    return {"id": f"{group_id}/users/{user_id}", "group_id": group_id, "user_id": user_id}


def _url(group_id: str, user_id: str) -> str:
    return path("groups", group_id, "users", user_id)


def _related_ids(cloud: OpenStack, collection: str, resource_id: str, related: str) -> list[str]:
    """A group's users, or a user's groups."""
    try:
        return [row["id"] for row in list_all(cloud, KEYSTONE, path(collection, resource_id, related), related, {})]
    except NotFound:
        return []


class _Members(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"members": _related_ids(cloud, "groups", resource["id"], "users")}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        wanted, current = set(delta.changed["members"]), set(delta.current["members"])
        for user_id in sorted(wanted - current):
            cloud.put(KEYSTONE, _url(resource["id"], user_id), None)
        for user_id in sorted(current - wanted):
            cloud.remove(KEYSTONE, _url(resource["id"], user_id))


class Group(InDomain, InDirectory):
    name = "identity_group"
    summary = "Manage a group of users"
    details = ("Deleting a group takes its roles from its members.",)
    returned_as = "group"
    collection, singular, plural = "/groups", "group", "groups"
    sdk_class = "identity.v3.group.Group"
    fields = (
        name_field(longest=64),
        replace(DOMAIN, aliases=("domain_id",)),
        DESCRIPTION,
        Field(
            "members",
            ListOf(Ref("identity_user")),
            "The exact users in it. To add or remove only one, use M(plumbline.cloud.group_assignment).",
            facet=_Members(),
            unwatched="Other topologies and identity providers may put users into it.",
            described=False,
        ),
    )


class GroupInfo(KindQuery):
    name = "identity_group_info"
    summary = "List groups"
    kind, returned_as = "identity_group", "groups"
    fields = (NAME_PATTERN, IN_DOMAIN, FILTERS)


class GroupAssignment(Kind[OpenStack], WithCandidates[OpenStack]):
    name = "group_assignment"
    summary = "Put a user into a group"
    tenancy = Tenancy.CLOUD
    is_link = True
    fields = (
        *party("group", "identity_group", "The group.", required=True, exact_list="members"),
        *party("user", "identity_user", "The user.", required=True),
    )

    def label(self, values: Values) -> str:
        return f"{values['group']}/{values['user']}"

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        return list(filter(None, [self.refresh(cloud, self.draft(cloud, identity))]))

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        with suppress(NotFound):
            cloud.get(KEYSTONE, _url(resource["group_id"], resource["user_id"]))
            return resource
        return None

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        if field.name == "group":
            return [_membership(target.id, one) for one in _related_ids(cloud, "groups", target.id, "users")]
        with unless_refused():  # a policy may let someone delete users and not see their groups
            return [_membership(one, target.id) for one in _related_ids(cloud, "users", target.id, "groups")]
        return []

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        """Keystone has no listing of all memberships."""
        found: list[Resource] = []
        for group in rest_kind(cloud, "identity_group").candidates(cloud):
            found += self.referrers(cloud, self.field["group"], Ref("identity_group").link(group))
            cloud.deadline.restart()
        return found

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return _membership(values["group"], values["user"])

    def lock(self, values: Values, resource: Resource) -> Hashable:
        return ONE_AT_A_TIME

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        cloud.put(KEYSTONE, _url(values["group"], values["user"]), None)
        return self.draft(cloud, values)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        cloud.remove(KEYSTONE, _url(resource["group_id"], resource["user_id"]))
