# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""An image's fields, and the checks across them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.schema.containers import ListOf
from ..._engine.schema.declaration import STATE
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Boolean, Integer, Path, Resource, Text, Values
from ..api.cloud import OpenStack, path
from ..api.marks import Tags
from ..api.rest import NAME, PROJECT, UUID
from . import from_volume, rotation
from .content import SOURCES, Content
from .hashes import Checksum, Hashes
from .members import SharedWith
from .properties import Properties, properties_of
from .service import GLANCE
from .source import VOLUME

FIXED, SETTING = Role.FIXED, Role.SETTING
_CONTENT = Content()


class _Lowercase(Text):
    def parse(self, given: Any) -> str:
        return super().parse(given).strip().lower()


class _Activation(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        action = "reactivate" if delta.changed["is_active"] else "deactivate"
        cloud.post(GLANCE, path("images", resource["id"], "actions", action), None)


FIELDS = (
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
        unwatched="Clouds add properties of their own.",
    ),
    Field("tags", Tags(Text()), "The exact tags."),
    Field("filename", Path(), "The file to upload. Once the image has data, another file means replacing it.", SETTING),
    Field(
        "rotate",
        Boolean(),
        "With another O(filename) or O(checksum), upload a new image and then give the old one a dated name, such "
        "as V(debian-20250131-3fa85f64). The old one is kept, and the new one gets what the task leaves out.",
        SETTING,
    ),
    Field("uri", Text(longest=8192), "A URL from which Glance fetches the data.", Role.CREATE_ONLY, secret=True),
    Field("use_import", Boolean(), "Send the file through Glance's import, which may convert it.", SETTING),
    Field(
        "import_method",
        Text(("web-download", "glance-download")),
        "O(uri) implies V(web-download). V(glance-download) is refused, as no option names its source.",
        SETTING,
    ),
    Field(
        VOLUME,
        Ref("volume", on_delete=OnDelete.KEEP),
        "The volume that Cinder copies, which must not be attached. The task waits for the copy, even with "
        "O(wait=false). Another volume means replacing the image, and later writes to this one do not.",
        FIXED,
        facet=_CONTENT,
        described=False,
    ),
    Field(
        "checksum",
        Checksum(),
        "The MD5, SHA-256 or SHA-512 that the data must have. It also selects among images of one name. If none "
        "has it, a new one is uploaded beside them, unless O(allow_replace) is set or a topology made the image.",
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
    Field(
        "shared_with",
        ListOf(Text()),
        "The projects that are its members.",
        cloud_default=[],
        facet=SharedWith(),
        described=False,
        option=False,
    ),
    # It comes last, so that the old image makes way only for one that is complete.
    Field(
        rotation.PREDECESSORS,
        ListOf(Text()),
        "The older images that still have its name.",
        facet=rotation.Predecessors(),
        described=False,
        option=False,
    ),
)


def prepared(values: Values) -> Values:
    if (method := values.pop("import_method", None)) and (method != "web-download" or "uri" not in values):
        raise InvalidInput("import_method: only web-download is supported, and it needs `uri`.")
    if len(values.keys() & SOURCES) > 1:
        raise InvalidInput("give only one of filename, uri and volume.")
    from_volume.check_options(values)
    values = rotation.prepared(values)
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
