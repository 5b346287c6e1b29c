# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""An image's data: sending or importing it, and telling whether it is that of a file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._engine.errors import Failure, InvalidInput
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Resource, Value, Values
from ..._engine.waiting import existing, refreshed, watch
from ..api.cloud import OpenStack, path
from .files import USUAL_ALGORITHM, ImageFile
from .properties import patch
from .service import GLANCE

# An import may convert the data, so the file's own hash is kept where openstacksdk keeps it.
_SOURCE_HASH = "owner_specified.openstack.sha256"
_PRESENT = "present"


def has_data(image: Resource) -> bool:
    return image["status"] in ("active", "deactivated")


def has_source(values: Values) -> bool:
    return "filename" in values or "uri" in values


def _stored_hashes(image: Resource) -> dict[str, str]:
    """Digests by algorithm, the best first. Old images have only an MD5, and some stores give none."""
    known = ((image.get("os_hash_algo"), image.get("os_hash_value")), ("md5", image.get("checksum")))
    return {algorithm: digest for algorithm, digest in known if algorithm and digest}


class Hashes(Value):
    """The cloud may know several hashes of an image. A file's hash has to be among them."""

    def matches(self, wanted: Any, current: Any) -> bool:
        return wanted in current

    def relevant(self, current: Any, wanted: Any) -> Any:
        return next((one for one in current if one.partition(":")[0] == wanted.partition(":")[0]), None)


def with_content(cloud: OpenStack, values: Values, image: Resource | None) -> Values:
    """Turn the file or URL into the fields that are compared."""
    file = ImageFile(values["filename"], cloud.deadline) if "filename" in values else None
    if image and has_data(image):
        if file is None or "file_hash" in values:  # a large file is hashed once
            return values
        is_imported = values.get("use_import") and image.get(_SOURCE_HASH)
        algorithm = "sha256" if is_imported else next(iter(_stored_hashes(image)), USUAL_ALGORITHM)
        return values | {"file_hash": f"{algorithm}:{file.digest(algorithm)}"}
    if file and "checksum" in values and "data" not in values and file.digest("md5") != values["checksum"]:
        raise InvalidInput(f"checksum: is {values['checksum']}, but the MD5 of the file is {file.digest('md5')}.")
    return values | ({"data": _PRESENT} if has_source(values) else {})


class Content(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        if not has_data(resource):
            return {"data": "missing"}
        hashes = [f"{algorithm}:{digest}" for algorithm, digest in _stored_hashes(resource).items()]
        hashes += [f"sha256:{resource[_SOURCE_HASH]}"] if resource.get(_SOURCE_HASH) else []
        return {"data": _PRESENT} | {
            name: value for name, value in (("file_hash", hashes), ("checksum", resource.get("checksum"))) if value
        }

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        values, kind = delta.wanted, cloud.kinds["image"]
        if "uri" in values:
            image = _import(cloud, resource, {"name": "web-download", "uri": values["uri"]})
            is_converted = image["disk_format"] != resource["disk_format"]  # so its checksum is another one
            is_intact = is_converted or values.get("checksum") in (None, image["checksum"])
        elif values.get("use_import"):
            file = ImageFile(values["filename"], cloud.deadline)
            patch(cloud, resource, {_SOURCE_HASH: file.digest("sha256")})
            _send(cloud, resource, "stage", file)
            _import(cloud, resource, {"name": "glance-direct"})
            return
        else:
            file = ImageFile(values["filename"], cloud.deadline)
            _send(cloud, resource, "file", file)
            image = refreshed(cloud, kind, resource)
            is_intact = all(file.digest(name) == digest for name, digest in list(_stored_hashes(image).items())[:1])
        if not is_intact:
            kind.delete(cloud, image, {"is_protected": False})
            raise Failure("Glance stored data whose hash is not the expected one, so the image was deleted again.")


def _send(cloud: OpenStack, image: Resource, target: str, file: ImageFile) -> None:
    # Told the size, Glance refuses an upload that was cut short.
    headers = {"Content-Type": "application/octet-stream", "X-OpenStack-Image-Size": str(len(file))}
    url_path = path("images", image["id"], target)
    cloud.request(GLANCE, "PUT", url_path, headers=headers, stream=lambda: file, repeatable=False)
    cloud.deadline.restart()  # Glance may have taken long to store the last bytes


def _import(cloud: OpenStack, image: Resource, method: dict[str, str]) -> Resource:
    def has_ended(latest: Resource) -> bool:
        return has_data(latest) or bool(latest.get("os_glance_failed_import")) or latest["status"] == "killed"

    kind = cloud.kinds["image"]
    cloud.post(GLANCE, path("images", image["id"], "import"), {"method": method})
    latest = existing(kind, image, watch(cloud, kind, image, "to be imported", has_ended))
    if not has_data(latest):
        raise Failure("Glance could not import the data. `openstack image task list` has its reason.")
    return latest
