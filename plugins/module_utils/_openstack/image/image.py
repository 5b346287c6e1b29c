# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Glance images."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby
from typing import Any

from ..._engine.errors import Conflict, InvalidInput, NotFound, ServiceError, quoted
from ..._engine.kind import Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Note
from ..._engine.schema.values import Resource, Values, without
from ..._engine.store import Filters
from ..._engine.traits import Beside, Coexisting, Implying, PartlyComparable, Resumable, Selecting, StackView, Unwatched
from ..api.cloud import OpenStack
from ..api.rest import Listing, RestKind
from . import from_volume, rotation
from .content import has_data, has_source, with_content
from .interim import ImageMarks
from .members import visible_members
from .namesakes import joins_namesakes, may_be_another, select_among
from .options import FIELDS, prepared
from .properties import describes_data, patch
from .service import GLANCE
from .source import FORMATS, VOLUME, recorded, source_formats
from .visibility import is_offered

_PAGE = 1000  # Glance's own default is 25
# The keys of the properties that a replacement takes over. Property protections may let a user read but not set them.
_INHERITED: Note[Sequence[str]] = Note("inherited_properties", ())


def _protect_again(cloud: OpenStack, image: Resource) -> None:
    cloud.deadline.restart()  # the deletion may have used up the time
    try:
        with suppress(NotFound):
            patch(cloud, image, {"protected": True})
    except ServiceError as error:
        cloud.warn(f"image {quoted(image['name'])} was not deleted, and has lost its `is_protected`. {error}")


class Image(
    RestKind, Coexisting[OpenStack], Implying[OpenStack], PartlyComparable[OpenStack], Resumable, Selecting[OpenStack]
):
    name = "image"
    summary = "Manage an image"
    details = (
        "The file is streamed, checked against the hash that Glance computes, and compared with it on later runs.",
        "A rerun finishes an interrupted upload. An image that stays in C(saving) for 30 seconds, or for half of "
        "O(timeout) if that is less, counts as interrupted, and is deleted and sent again.",
        "Time spent reading or sending the file does not count toward O(timeout).",
    )
    service, collection, singular, plural = GLANCE, "/images", "", "images"
    sdk_class = "image.v2.image.Image"
    project_attribute = "owner"
    mark_store = ImageMarks()
    deletable_while_busy = holds_data = True
    polls_by_listing = False  # the listing holds every image that the project can see
    busy_states = ("saving", "uploading", "importing")
    failed_states = ("killed",)
    fields = FIELDS

    def prepare(self, values: Values) -> Values:
        return prepared(values)

    # Reading. The project's images are picked from all that it sees, so a reference needs one listing.

    def listing(self, cloud: OpenStack, values: Any = None) -> Listing:
        return self.visible()

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        # Without the operator, Glance would take one from a name such as "debian:13".
        name = {"name": f"eq:{filters['name']}"} if filters.get("name") else {}
        return {"limit": _PAGE, "visibility": "all", **filters} | name

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        """Hiding an image is how a newer one takes over its name."""
        text, own = identity.get("id") or identity["name"], {"owner": cloud.project_id}
        return self.named(cloud, self.visible(), text, **own) or cloud.where(
            self.visible(), name=text, os_hidden=True, **own
        )

    def keeps_namesakes(self, values: Values) -> bool:
        return bool(values.get("rotate"))

    def select(self, cloud: OpenStack, namesakes: list[Resource], values: Values) -> list[Resource]:
        return select_among(cloud, namesakes, values)

    def lookup(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        def rank(image: Resource) -> tuple[bool, ...]:
            is_foreign = image["owner"] != cloud.project_id
            from_anyone = is_foreign and image["visibility"] == "community"
            return from_anyone, image["status"] != "active", bool(image.get("os_hidden")), is_foreign

        found = self.named(cloud, self.visible(), text)
        if not any(image["id"] == text or rank(image)[:2] == (False, False) for image in found):
            found = [*found, *cloud.where(self.visible(), name=text, os_hidden=True)]
        for images in (group for key, group in groupby(sorted(found, key=rank), rank)):
            if offered := {one["id"]: one for one in images if is_offered(cloud, one, by_id=one["id"] == text)}:
                return list(offered.values())
        return []

    def everything(self, cloud: OpenStack) -> list[Resource]:
        """Without the images that Nova keeps of shelved servers."""
        listings = (cloud.where(self.visible(), owner=cloud.project_id, os_hidden=hidden) for hidden in (False, True))
        return [one for one in chain(*listings) if not (one.get("instance_uuid") and one["name"].endswith("-shelved"))]

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        return [
            one
            for one in cloud.where(self.visible())
            if cloud.project_id == one["owner"] or one["visibility"] == "public"
        ]

    def reshape(self, row: Resource) -> Resource:
        return row | {"name": row.get("name") or "", "owner": row.get("owner")}

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"kernel": None, "ramdisk": None} | super().observe(cloud, resource, fields)

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        """With the formats of the source, which is what an entry's `filename` or `uri` would be."""
        formats = source_formats(resource).items()
        rest = without(super().export(cloud, resource), *FORMATS)
        return {name: value for name, value in formats if self.field[name].is_significant(value)} | rest

    # Planning.

    def incomparable(self, cloud: OpenStack, values: Values, observed: Values) -> dict[str, str]:
        is_unknown = VOLUME in values and VOLUME not in observed
        return {VOLUME: "Nothing records a volume that the image was copied from."} if is_unknown else {}

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if resource and "id" in values and values["name"] != values["id"]:
            values = values | {"image_name": values["name"]}
        if not values["is_active"] and not has_source(values) and not (resource and has_data(resource)):
            raise InvalidInput("an image without data cannot be inactive. Give `filename`, `uri` or `volume`.")
        if rotation.PREDECESSORS not in values and rotation.takes_over(values, resource or {}):
            earlier = [] if resource else rotation.predecessors(cloud, values["name"])
            values = self.inherit(cloud, Proposal(Action.CREATE, values, earlier[-1])) if earlier else values
            values = values | {rotation.PREDECESSORS: []}
        return with_content(cloud, values, resource)

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        if VOLUME in recorded(resource):
            passed_on = (name for name in ("kernel", "ramdisk") if name in usual and resource.get(f"{name}_id"))
            usual = usual | dict.fromkeys(passed_on, Unwatched("Cinder takes it from the volume."))
        if "shared_with" not in usual:
            return usual
        members = visible_members(cloud, resource) or ()
        return usual | {"shared_with": [one["member_id"] for one in members if stack.accounts_for("image_member", one)]}

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        old, declared = replacement.resource, replacement.values
        kept: Values = {**self.export(cloud, old), **source_formats(old)}
        properties = {key: item for key, item in kept.get("properties", {}).items() if not describes_data(key)}
        values = {name: value for name, value in kept.items() if value} | declared
        given = declared.get("properties", {})
        return values | {"properties": properties | given} | _INHERITED.set(sorted(properties.keys() - given.keys()))

    def is_unfinished(self, resource: Resource, values: Values) -> bool:
        return has_source(values) and resource["status"] in ("queued", "saving", "uploading", "killed")

    def takes_up(self, cloud: OpenStack, values: Values) -> list[Resource]:
        return from_volume.earlier_copies(cloud, values)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        image, values = proposal.resource, proposal.values
        yield from rotation.blockers(cloud, proposal)
        yield from from_volume.blockers(cloud, proposal)
        if proposal.action is Action.REPLACE and "id" in values:
            yield Blocker("Glance never gives out an id twice, so it cannot be replaced either. Leave `id` out.")
        elif proposal.action is Action.REPLACE and has_data(image) and not has_source(values):
            yield Blocker(
                "To replace it, give its data with `filename`, `uri` or `volume`, and set `allow_replace: true`."
            )
        elif (
            proposal.deletes
            and image["protected"]
            and values.get("is_protected", True)
            and not self.is_unfinished(image, values)
        ):
            yield Blocker("its `is_protected` is set in Glance. Add `is_protected: false` to delete it all the same.")
        elif proposal.deletes and not proposal.replaced and may_be_another(cloud, proposal):
            yield Blocker("nothing tells whether it has this checksum. Give its id, or leave `checksum` out.")
        elif not has_source(values) and joins_namesakes(cloud, proposal):
            yield Blocker("the image of this name has another checksum. To add one, give `filename` or `uri`.")

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        yield from from_volume.effects(cloud, proposal)
        if proposal.values.get("rotate"):
            yield from rotation.effects(cloud, proposal)
        elif not proposal.values.get("is_hidden") and joins_namesakes(cloud, proposal):
            yield SideEffect(
                "An image with another checksum has this name too. Until that is hidden, renamed or deleted, "
                "references need an id."
            )

    def lock(self, values: Values, resource: Resource) -> Hashable | None:
        """Cinder makes one copy of a volume at a time."""
        return ("copying", str(values[VOLUME])) if VOLUME in values else None

    def beside(self, cloud: OpenStack, creation: Proposal) -> Beside | None:
        """Glance protects it only once it is the sole one, as a protected image could not be discarded."""
        return Beside(without(creation.values, "is_protected")) if has_data(creation.replaced or {}) else None

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        status = "queued" if not has_source(values) else "active" if values["is_active"] else "deactivated"
        return {"visibility": "shared", "os_hidden": False} | super().draft(cloud, values) | {"status": status}

    # Writing.

    def body(self, values: Values) -> dict[str, Any]:
        body = super().body(values)
        body.pop("uri", None)
        body |= {key: None for key in ("kernel_id", "ramdisk_id") if body.get(key) == ""}
        return dict(body.pop("properties", {})) | body

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        body = self.body(values) | {"owner": cloud.scope}
        return {key: value for key, value in body.items() if value is not None}

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        if VOLUME in values:
            return from_volume.create(cloud, values, marks)
        try:
            return super().create(cloud, values, marks)
        except ServiceError as error:
            if error.status != 403 or not _INHERITED.of(values):
                raise
        declared = without(values["properties"], *_INHERITED.of(values))
        return super().create(cloud, values | {"properties": declared}, marks)

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        body = self.update_body(resource, delta)
        inherited = [key for key in _INHERITED.of(delta.wanted) if key in body]
        self.send_update(cloud, resource, without(body, *inherited))
        for key in inherited:
            try:
                self.send_update(cloud, resource, {key: body[key]})
            except ServiceError as error:
                if error.status != 403:
                    raise
                cloud.warn(
                    f"image {quoted(resource['name'])}: the property {quoted(key)} was not copied from the old image, "
                    "as Glance does not let this user set it."
                )

    def send_update(self, cloud: OpenStack, resource: Resource, body: dict[str, Any]) -> None:
        if changes := {key: value for key, value in body.items() if resource.get(key) != value}:
            patch(cloud, resource, changes)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        if resource["protected"]:
            patch(cloud, resource, {"protected": False})
        try:
            super().delete(cloud, resource, values)
        except ServiceError as error:
            if resource["protected"]:
                _protect_again(cloud, resource)
            if error.status != 409:
                raise
            cause = "Its store keeps it while volumes or servers are clones of it. Delete or flatten those first."
            raise Conflict(f"{error} {cause}", status=error.status, code=error.code, words=error.words) from None
