# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Custom properties, which Glance keeps beside an image's own attributes, and the patch that changes both."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.schema.containers import PartialMap
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack, path
from .service import GLANCE

_RENAMED = {"protected": "is_protected", "os_hidden": "is_hidden", "kernel_id": "kernel", "ramdisk_id": "ramdisk"}
_OPTIONS = (
    *("id", "name", "owner", "visibility", "tags", "checksum", "min_disk", "min_ram"),
    *("disk_format", "container_format", *_RENAMED),
)
_READ_ONLY = (
    *("status", "size", "virtual_size", "os_hash_algo", "os_hash_value", "created_at", "updated_at"),
    *("direct_url", "locations", "stores", "self", "file", "schema"),
)


def _is_read_only(key: str) -> bool:
    return key in _READ_ONLY or key.startswith("os_glance")


def describes_data(key: str) -> bool:
    """Whether a property holds a hash, a signature or the id of a key, which would be wrong for other data."""
    return key.startswith(("owner_specified.openstack.", "img_signature", "cinder_encryption_key_"))


class Properties(PartialMap):
    def parse(self, given: Any) -> dict[str, Any]:
        properties = super().parse(given)
        for key in properties:
            if key in _OPTIONS:
                raise InvalidInput(f"key {quoted(key)}: use the option `{_RENAMED.get(key, key)}` for this.")
            if _is_read_only(key):
                raise InvalidInput(f"key {quoted(key)}: only Glance can set this.")
        return properties


def properties_of(image: Resource) -> dict[str, Any]:
    return {key: value for key, value in image.items() if key not in _OPTIONS and not _is_read_only(key)}


def patch(cloud: OpenStack, image: Resource, attributes: Mapping[str, Any]) -> None:
    """Set attributes and properties alike. None removes one."""
    changes = [
        {"path": "/" + key.replace("~", "~0").replace("/", "~1")}
        | ({"op": "remove"} if value is None else {"op": "add", "value": value})
        for key, value in attributes.items()
    ]
    headers = {"Content-Type": "application/openstack-images-v2.1-json-patch"}
    cloud.request(GLANCE, "PATCH", path("images", image["id"]), changes, headers=headers)
