# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""An image's sharing with one project, which its owner offers and that project accepts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Kind, Proposal, Tenancy
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Resource, Text, Values, without
from ..._engine.traits import WithCandidates
from ..api.cloud import OpenStack, path
from ..api.rest import PROJECT, rest_kind
from ..identity.base import KEYSTONE_ID
from .members import as_member, members_of, share, visible_members
from .service import GLANCE

KEY = Role.KEY


class _ProjectId(Text):
    """Glance takes any text for a member, so a name would share the image with nobody and no error."""

    def parse(self, given: Any) -> str:
        text = super().parse(given).strip()
        if not KEYSTONE_ID.fullmatch(text):
            raise InvalidInput(f"{quoted(text)} is not the id of a project. An admin can give a name as `project`.")
        return text


def _member_id(cloud: OpenStack, values: Values) -> str:
    return str(values.get("project") or values.get("project_id") or cloud.token_project)


def _url(member: Resource) -> str:
    return path("images", member["image_id"], "members", member["member_id"])


def _image(cloud: OpenStack, image_id: str) -> Resource | None:
    return next(iter(cloud.as_found().where(rest_kind(cloud, "image").visible(), id=image_id)), None)


class ImageMember(Kind[OpenStack], WithCandidates[OpenStack]):
    name = "image_member"
    summary = "Share an image with a project, or accept one that is shared"
    details = (
        "The owner names the other project. That project gives the image's id and a O(status). An admin can do both "
        "in one task.",
        "A member can use the image by its id at once, and by its name once it has accepted.",
    )
    returned_as = "member"
    # No listing has the members. An audit reads those of a topology's own images, as their `shared_with`.
    tenancy = Tenancy.CLOUD
    is_link = True
    fields = (
        replace(PROJECT, name="owner", doc="The project that owns the image, for admins."),
        Field(
            "image",
            Ref("image", on_delete=OnDelete.PARENT, asked_by=("shared_with",)),
            "The image, whose visibility must be V(shared).",
            KEY,
            required=True,
            wire="image_id",
        ),
        Field(
            "project_id",
            _ProjectId(),
            "The id of the project to share it with. Without this and O(project), that of the credentials.",
            KEY,
            wire="member_id",
        ),
        Field("project_domain", Ref("identity_domain"), "Narrows O(project).", KEY, described=False),
        Field(
            "project",
            Ref("project", within=(("domain", "project_domain"),)),
            "The project to share it with, for users who may look up projects.",
            KEY,
            described=False,
        ),
        Field(
            "status",
            Text(("pending", "accepted", "rejected")),
            "The member's answer, which only that project or an admin can give.",
            unwatched="The other project decides it.",
        ),
    )

    def prepare(self, values: Values) -> Values:
        if "project" in values and "project_id" in values:
            raise InvalidInput("give project or project_id, not both.")
        if "project_domain" in values and "project" not in values:
            raise InvalidInput("project_domain: needs `project`.")
        return values

    def label(self, values: Values) -> str:
        return "/".join(filter(None, (values["image"], values.get("project") or values.get("project_id"))))

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        members = members_of(cloud, identity["image"].resource)
        return [member for member in members if member["member_id"] == _member_id(cloud, identity)]

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        return visible_members(cloud, target.resource) or []

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        return [member for image in cloud.kinds["image"].everything(cloud) for member in members_of(cloud, image)]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        cloud.store.forget()
        image = _image(cloud, resource["image_id"])
        return next((one for one in members_of(cloud, image) if one["id"] == resource["id"]), None) if image else None

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept = self.export(cloud, replacement.resource)
        if "project" in replacement.values:
            del kept["project_id"]
        return (kept if cloud.is_admin else without(kept, "status")) | replacement.values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        values, member = proposal.values, proposal.resource
        if proposal.deletes and cloud.is_admin is False and member["member_id"] == cloud.project_id:
            yield Blocker("only the image's owner can end the sharing. To turn the image down, set `status: rejected`.")
        if proposal.action is Action.CREATE:
            yield from self._cannot_be_shared(cloud, values)
        answers = "status" in proposal.changing if member else values.get("status", "pending") != "pending"
        if proposal.builds and answers and cloud.is_admin is False and _member_id(cloud, values) != cloud.project_id:
            yield Blocker("status: only the other project or an admin can set it. Leave it out.")

    @staticmethod
    def _cannot_be_shared(cloud: OpenStack, values: Values) -> Iterator[Blocker]:
        link = values["image"]
        if link.assumed:
            return
        if link.resource["visibility"] != "shared":
            message = f"the image is {link.resource['visibility']}. Give it `visibility: shared` first."
            yield Blocker(message, frozenset({link.target}), or_updating=("visibility",))
        if _member_id(cloud, values) == link.resource["owner"]:
            yield Blocker("the image is that project's own. Name another with `project_id` or `project`.")

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        was_accepted = (proposal.replaced or {}).get("status") == "accepted"
        if proposal.builds and was_accepted and "status" not in proposal.values:
            yield SideEffect("The other project has to accept the new image.")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        member = {"image_id": values["image"], "member_id": _member_id(cloud, values)}
        return as_member(member | {"status": values.get("status", "pending")})

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        return share(cloud, values["image"], _member_id(cloud, values))

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        cloud.put(GLANCE, _url(resource), delta.changed)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        cloud.remove(GLANCE, _url(resource))

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return {key: resource.get(key) for key in ("image_id", "member_id", "status", "created_at", "updated_at")}
