# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keystone groups, and their members."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..._engine.errors import Failure, NotFound, quoted, unless_refused
from ..._engine.kind import Kind, Proposal, Tenancy
from ..._engine.marks import Marks
from ..._engine.plan import Blocker
from ..._engine.schema.containers import ListOf
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Note
from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Resource, Values, Visitor
from ..._engine.traits import WithCandidates
from ..api.cloud import OpenStack, path
from ..api.info import FILTERS, NAME_PATTERN, KindQuery
from ..api.rest import rest_kind
from .base import (
    DESCRIPTION,
    DOMAIN,
    IN_DOMAIN,
    KEYSTONE_ID,
    ONE_AT_A_TIME,
    InDomain,
    default_domain,
    hidden_by_scope,
    name_field,
    reference_with_domain,
    token_domain,
)
from .directory import InDirectory
from .service import KEYSTONE, RAISE_LIST_LIMIT

_UNSTATED_DOMAIN = Note("domain", "")  # the id of the group's domain, where the declaration leaves that out
_EXPIRY = "membership_expires_at"  # set where a federated login has put the user into the group for a while


def _membership(group_id: str, user_id: str) -> Resource:
    return {"id": f"{group_id}/users/{user_id}", "group_id": group_id, "user_id": user_id}


def _url(group_id: str, user_id: str) -> str:
    return path("groups", group_id, "users", user_id)


class _Page(NamedTuple):
    rows: list[Resource]
    is_cut: bool


def _related(cloud: OpenStack, collection: str, resource_id: str, related: str, **filters: str) -> _Page:
    """A group's users, or a user's groups. Keystone cuts these at its `list_limit`, and offers no further page."""
    try:
        page = cloud.get(KEYSTONE, path(collection, resource_id, related), filters)
    except NotFound:
        return _Page([], is_cut=False)
    return _Page(page[related], bool(page.get("truncated")))


def _all_members(cloud: OpenStack, group: Resource, alternative: str) -> list[str]:
    users, is_cut = _related(cloud, "groups", group["id"], "users")
    if is_cut:
        shown = f"Keystone lists only {len(users)} of the members of group {quoted(group['name'])}."
        raise Failure(f"{shown} {RAISE_LIST_LIMIT} Or {alternative}.")
    return [user["id"] for user in users]


def _expiry(cloud: OpenStack, group_id: str, user_id: str) -> str | None:
    """When the membership of a user who is in the group ends, or None for one that lasts."""
    with unless_refused():  # a policy may let someone manage a group and not see a user's other groups
        groups, is_cut = _related(cloud, "users", user_id, "groups")
        if is_cut:
            name = cloud.get(KEYSTONE, path("groups", group_id))["group"]["name"]
            groups = _related(cloud, "users", user_id, "groups", name=name).rows
        ends = [group.get(_EXPIRY) or "" for group in groups if group["id"] == group_id]
        return str(max(ends)) if ends and all(ends) else None
    return None


class _Member(Ref):
    """A name means a user of the group's own domain, as anyone who manages another domain could create a namesake."""

    def rewrite(self, value: Any, visit: Visitor, siblings: Mapping[str, Any]) -> Any:
        if KEYSTONE_ID.fullmatch(value):
            return visit(self, value, {})
        domain = siblings.get("domain") or DOMAIN.type.load(_UNSTATED_DOMAIN.of(siblings))
        return visit(self, value, {"domain": domain})


class _Members(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"members": _all_members(cloud, resource, "use group_assignment in place of `members`")}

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
            ListOf(_Member("identity_user", within=(("domain", "domain"),))),
            "The exact users in it. A name means a user of the group's domain, so give any other by its id. To add or "
            "remove only one, use M(plumbline.cloud.group_assignment).",
            facet=_Members(),
            late=True,  # the names are looked up once the group, and so its domain, is known
            unwatched="Other topologies and identity providers may put users into it.",
            described=False,
        ),
    )

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if "members" not in values or "domain" in values:
            return values
        return values | _UNSTATED_DOMAIN.set(resource["domain_id"] if resource else default_domain(cloud))

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        if "members" in proposal.values and not proposal.deletes and token_domain(cloud):
            why = hidden_by_scope("the members from other domains")
            yield Blocker(f"`members` cannot be made exact. {why} Or use group_assignment.")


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
        *reference_with_domain("group", "identity_group", "The group.", required=True, exact_list="members"),
        *reference_with_domain("user", "identity_user", "The user.", required=True),
    )

    def label(self, values: Values) -> str:
        return f"{values['group']}/{values['user']}"

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        return list(filter(None, [self.refresh(cloud, self.draft(cloud, identity))]))

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        group_id, user_id = resource["group_id"], resource["user_id"]
        try:
            cloud.get(KEYSTONE, _url(group_id, user_id))
        except NotFound:
            return None
        # Keystone confirms an expiring membership too, which no call can remove.
        if expiry := _expiry(cloud, group_id, user_id):
            cloud.warn(
                f"An identity provider's mapping keeps user {user_id} in group {group_id} until {expiry}, and each "
                "login extends that. It does not count as a group_assignment, and none can end it."
            )
        return None if expiry else resource

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        """They only show what a deletion takes along, so a listing that is cut does not stop it."""
        if field.name == "group":
            rows, is_cut = _related(cloud, "groups", target.id, "users")
            found = [_membership(target.id, user["id"]) for user in rows]
        else:
            rows, is_cut = [], False
            with unless_refused():  # a policy may let someone delete users and not see their groups
                rows, is_cut = _related(cloud, "users", target.id, "groups")
            found = [_membership(group["id"], target.id) for group in rows if not group.get(_EXPIRY)]
        if is_cut:
            cloud.warn(
                f"Keystone's `list_limit` shows only {len(rows)} of the memberships of {field.name} {target.id}. "
                "The others go with it too."
            )
        return found

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        """Keystone has no listing of all memberships."""
        found: list[Resource] = []
        for group in rest_kind(cloud, "identity_group").candidates(cloud):
            members = _all_members(cloud, group, "keep the entry of each group_assignment, with `state: absent`")
            found += (_membership(group["id"], user_id) for user_id in members)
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
