# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Glance images."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import chain, groupby
from typing import Any

from ..._engine.errors import InvalidInput, NotFound
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker
from ..._engine.schema.declaration import STATE
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Integer, Path, Resource, Text, Values, without
from ..._engine.store import Filters
from ..._engine.traits import Beside, Coexisting, Resumable
from ..api.cloud import OpenStack, path
from ..api.info import FILTERS, NAME_PATTERN, KindQuery
from ..api.marks import Tags
from ..api.rest import NAME, PROJECT, UUID, Listing, RestKind, rest_kind
from .content import Content, Hashes, has_data, has_source, with_content
from .properties import Properties, describes_data, patch, properties_of
from .service import GLANCE

FIXED, SETTING = Role.FIXED, Role.SETTING
_PAGE = 1000  # Glance's own default is 25
_CONTENT = Content()


class _Lowercase(Text):
    def parse(self, given: Any) -> str:
        return super().parse(given).strip().lower()


class _Activation(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        action = "reactivate" if delta.changed["is_active"] else "deactivate"
        cloud.post(GLANCE, path("images", resource["id"], "actions", action), None)


def _needs_asking(cloud: OpenStack, image: Resource) -> bool:
    """Admins see every image, and a new one is "shared" though it has no members, so only its members tell."""
    token = cloud.client.access(cloud.deadline)
    sees_all = bool(cloud.scope or (token and "admin" in token.role_names))
    return sees_all and image["visibility"] == "shared" and image["owner"] != cloud.project_id


def _is_offered(cloud: OpenStack, image: Resource) -> bool:
    if not _needs_asking(cloud, image):
        return bool(image["owner"] == cloud.project_id or image["visibility"] != "private")
    try:
        return bool(cloud.get(GLANCE, path("images", image["id"], "members", cloud.project_id))["status"] == "accepted")
    except NotFound:
        return False


class Image(RestKind, Coexisting[OpenStack], Resumable):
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
    deletable_while_busy = holds_data = True
    polls_by_listing = False  # the listing holds every image that the project can see
    busy_states = ("saving", "uploading", "importing")
    failed_states = ("killed",)
    fields = (
        NAME,
        Field(
            "id",
            _Lowercase(),
            "The id of the image, which is then created with it, or renamed to O(name).",
            Role.KEY,
            described=False,
        ),
        Field("image_name", Text(), "The name, where the id finds it.", wire="name", option=False, described=False),
        Field("owner_domain", Ref("identity_domain"), "Narrows O(owner).", Role.SCOPE, aliases=("project_domain",)),
        replace(PROJECT, name="owner", type=Ref("project", within=(("domain", "owner_domain"),)), aliases=("project",)),
        replace(
            STATE,
            type=Text(("present", "absent", "inactive")),
            doc="Whether the image should exist. V(inactive) keeps it but lets nobody use it.",
        ),
        Field("disk_format", _Lowercase(), "Such as V(qcow2), V(raw) or V(iso).", FIXED, default="qcow2"),
        Field("container_format", _Lowercase(), "Such as V(bare) or V(ova).", FIXED, default="bare"),
        Field(
            "visibility",
            Text(("public", "private", "shared", "community")),
            "Who may use it.",
            cloud_default="shared",
            unset=Unset.REFUSED,
        ),
        Field(
            "is_public",
            Boolean(),
            "Short for a O(visibility) of V(public) or V(private).",
            SETTING,
            unset=Unset.REFUSED,
        ),
        Field(
            "is_protected",
            Boolean(),
            "Whether deleting it fails. To delete or replace a protected image, set this to V(false).",
            aliases=("protected",),
            cloud_default=False,
            wire="protected",
        ),
        Field("is_hidden", Boolean(), "Whether listings leave it out.", cloud_default=False, wire="os_hidden"),
        Field("min_disk", Integer(), "The disk that it needs, in GiB.", cloud_default=0),
        Field("min_ram", Integer(), "The memory that it needs, in MiB.", cloud_default=0),
        Field("kernel", Ref("image"), "The image of its kernel.", wire="kernel_id", clearable=True),
        Field("ramdisk", Ref("image"), "The image of its initial RAM disk.", wire="ramdisk_id", clearable=True),
        Field(
            "properties",
            Properties(Text(longest=65535, free=True)),
            "Properties to set. Others stay, as clouds add their own.",
            read=properties_of,
        ),
        Field("tags", Tags(Text()), "The exact tags."),
        Field(
            "filename", Path(), "The file to upload. Once the image has data, another file means replacing it.", SETTING
        ),
        Field("uri", Text(longest=8192), "A URL from which Glance fetches the data.", Role.CREATE_ONLY, secret=True),
        Field("use_import", Boolean(), "Send the file through Glance's import, which may convert it.", SETTING),
        Field(
            "import_method",
            Text(("web-download", "glance-download")),
            "O(uri) implies V(web-download). V(glance-download) is refused.",
            SETTING,
        ),
        Field("volume", Text(), "Refused. Use C(openstack image create --volume) to copy a volume.", SETTING),
        Field(
            "checksum",
            _Lowercase(),
            "The MD5 that the data must have.",
            FIXED,
            facet=_CONTENT,
            described=False,
            unset=Unset.REFUSED,
        ),
        Field("file_hash", Hashes(), "The file's hash.", FIXED, facet=_CONTENT, option=False, described=False),
        Field("data", Text(), "Whether it has its data.", facet=_CONTENT, option=False, described=False),
        Field(
            "is_active",
            Boolean(),
            "V(false) is the same as O(state=inactive).",
            cloud_default=True,
            read=lambda image: image["status"] != "deactivated",
            facet=_Activation(),
        ),
    )

    def prepare(self, values: Values) -> Values:
        if "volume" in values:
            raise InvalidInput("volume: is not supported. Use `openstack image create --volume` to copy a volume.")
        if (method := values.pop("import_method", None)) and (method != "web-download" or "uri" not in values):
            raise InvalidInput("import_method: only web-download is supported, and it needs `uri`.")
        if "filename" in values and "uri" in values:
            raise InvalidInput("give filename or uri, not both.")
        if "owner_domain" in values and "owner" not in values:
            raise InvalidInput("owner_domain: needs `owner`.")
        if "id" in values and not UUID.fullmatch(values["id"]):
            raise InvalidInput("id: must be a UUID.")
        if (is_public := values.pop("is_public", None)) is not None:
            visibility = values.setdefault("visibility", "public" if is_public else "private")
            if is_public != (visibility == "public"):
                raise InvalidInput("is_public and visibility disagree.")
        is_inactive = values.get("state") == "inactive"
        if values.setdefault("is_active", not is_inactive) and is_inactive:
            raise InvalidInput("is_active and state disagree.")
        return values | ({"state": "present"} if is_inactive else {})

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

    def lookup(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        def rank(image: Resource) -> tuple[bool, ...]:
            is_foreign = image["owner"] != cloud.project_id
            from_anyone = is_foreign and image["visibility"] == "community"
            return from_anyone, image["status"] != "active", bool(image.get("os_hidden")), is_foreign

        found = self.named(cloud, self.visible(), text)
        if not any(image["id"] == text or rank(image)[:2] == (False, False) for image in found):
            found = [*found, *cloud.where(self.visible(), name=text, os_hidden=True)]
        for images in (group for key, group in groupby(sorted(found, key=rank), rank)):
            if offered := {image["id"]: image for image in images if _is_offered(cloud, image)}:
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

    # Planning.

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if resource and "id" in values and values["name"] != values["id"]:
            values = values | {"image_name": values["name"]}
        if not values["is_active"] and not has_source(values) and not (resource and has_data(resource)):
            raise InvalidInput("an image without data cannot be inactive. Give `filename` or `uri`.")
        return with_content(cloud, values, resource)

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        old, declared = replacement.resource, replacement.values
        kept = self.export(cloud, old) | self.read(cloud, old, ("disk_format", "container_format"))
        properties = {key: item for key, item in kept.get("properties", {}).items() if not describes_data(key)}
        values = {name: value for name, value in kept.items() if value} | declared
        return values | {"properties": properties | declared.get("properties", {})}

    def is_unfinished(self, resource: Resource, values: Values) -> bool:
        return has_source(values) and resource["status"] in ("queued", "saving", "uploading", "killed")

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        image, values = proposal.resource, proposal.values
        if proposal.action is Action.REPLACE and "id" in values:
            yield Blocker("Glance never gives out an id twice, so it cannot be replaced either. Leave `id` out.")
        elif proposal.action is Action.REPLACE and has_data(image) and not has_source(values):
            yield Blocker("To replace it, give its data with `filename` or `uri`, and set `allow_replace: true`.")
        elif (
            proposal.deletes
            and image["protected"]
            and values.get("is_protected", True)
            and not self.is_unfinished(image, values)
        ):
            yield Blocker("its `is_protected` is set in Glance. Add `is_protected: false` to delete it all the same.")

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

    def send_update(self, cloud: OpenStack, resource: Resource, body: dict[str, Any]) -> None:
        patch(cloud, resource, {key: value for key, value in body.items() if resource.get(key) != value})

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        if resource["protected"]:
            patch(cloud, resource, {"protected": False})
        super().delete(cloud, resource, values)


class ImageInfo(KindQuery):
    name = "image_info"
    summary = "List images"
    details = (
        "Lists the project's own images and those that are public or shared with it.",
        "Hidden images and other projects' community images are listed when O(name) or O(filters) asks for them. "
        "For admins that also holds for images that other projects share, as each takes a request.",
    )
    kind, returned_as = "image", "images"
    fields = (replace(NAME_PATTERN, aliases=("image",)), replace(FILTERS, aliases=("properties",)))

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        kind, wanted = rest_kind(cloud, self.kind), values.get("filters", {})
        wants_hidden = Boolean().load(wanted.get("is_hidden", wanted.get("os_hidden")))
        found = [] if wants_hidden else super().resources(cloud, values)
        if wants_hidden or (not found and "name" in values):
            name = values.get("name", "*")
            hidden = cloud.where(kind.visible(), os_hidden=True)
            return [one for one in hidden if name in (one["id"], one["name"]) or fnmatchcase(one["name"], name)]
        return found

    def admits(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        wanted = values.get("filters", {})
        if wanted.keys() & {"owner", "owner_id"} or values.get("name") == resource["id"]:
            return True
        is_from_anyone = resource["visibility"] == "community" and resource["owner"] != cloud.project_id
        if (is_from_anyone or _needs_asking(cloud, resource)) and "name" not in values:
            return wanted.get("visibility") == resource["visibility"] and _is_offered(cloud, resource)
        return _is_offered(cloud, resource)
