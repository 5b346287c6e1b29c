# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""An image's data: sending or importing it, and comparing it with what is declared."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._engine.errors import Failure, quoted
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Note
from ..._engine.schema.values import Resource, Values, without
from ..._engine.waiting import existing, refreshed, watch
from ..api.cloud import OpenStack, path
from .files import ImageFile
from .hashes import check_file, file_hash, has_checksum, known_digests, known_hashes, stored_hashes
from .properties import patch
from .service import GLANCE
from .source import FORMATS, SOURCE_HASH, VOLUME, is_converted, record, recorded, source_formats

SOURCES = ("filename", "uri", VOLUME)
_PRESENT = "present"
_IMPORT_LOCK = "os_glance_import_task"  # there from the request until the import has ended, since Victoria
_IMPORT_TRACES = (_IMPORT_LOCK, "os_glance_failed_import", "os_glance_importing_to_stores")
# The checksum of an image that exists without data. There is nothing to compare it with until the data is sent.
_AWAITED: Note[str] = Note("awaited_checksum", "")


def has_data(image: Resource) -> bool:
    return image["status"] in ("active", "deactivated")


def is_being_imported(image: Resource) -> bool:
    return image["status"] == "importing" or _IMPORT_LOCK in image


def has_source(values: Values) -> bool:
    return not values.keys().isdisjoint(SOURCES)


def file_of(cloud: OpenStack, values: Values) -> ImageFile | None:
    return ImageFile(values["filename"], cloud.deadline) if "filename" in values else None


def with_content(cloud: OpenStack, values: Values, image: Resource | None) -> Values:
    """Turn the file or URL into the fields that are compared."""
    file = file_of(cloud, values)
    if image and has_data(image):
        if file and "file_hash" not in values:  # a large file is hashed once
            values = values | {"file_hash": file_hash(file, image, values)}
        return _without_met_checksum(cloud, _without_converted_formats(values, image, file), image, file)
    if file and "checksum" in values and "data" not in values:
        check_file(file, values["checksum"])
    if not has_source(values):
        return values
    if image and "checksum" in values:
        values = without(values, "checksum") | _AWAITED.set(values["checksum"])
    return values | {"data": _PRESENT}


def _without_converted_formats(values: Values, image: Resource, file: ImageFile | None) -> Values:
    """The declared formats are those of the source, so what an import has made of them is no difference."""
    differing = [name for name in FORMATS if values.get(name, image.get(name)) != image.get(name)]
    if differing and file and not is_converted(image) and values["file_hash"] == f"sha256:{image.get(SOURCE_HASH)}":
        # Its importer kept no formats. If Glance stored other data than this very file, it has converted that.
        return values if _is_stored_as_is(file, image) else without(values, *differing)
    return without(values, *(name for name in differing if values[name] == source_formats(image).get(name)))


def _without_met_checksum(cloud: OpenStack, values: Values, image: Resource, file: ImageFile | None) -> Values:
    """Only a checksum that the image shows, or is known not to have, is left to be compared."""
    if "checksum" not in values or values["checksum"] in known_digests(image):
        return values
    verdict = has_checksum(cloud, image, values, file)
    if verdict is None:
        _warn_unverified(cloud, image)
    return values if verdict is False else without(values, "checksum")


def _warn_unverified(cloud: OpenStack, image: Resource) -> None:
    reason = "has converted the data" if is_converted(image) else "has no such hash, and refuses a download"
    cloud.warn(f"image {quoted(image['name'])}: checksum was not compared, as Glance {reason}.")


def _is_stored_as_is(file: ImageFile, image: Resource) -> bool:
    return all(file.digest(name) == digest for name, digest in list(stored_hashes(image).items())[:1])


class Content(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        if not has_data(resource):
            return {"data": "missing", VOLUME: None}
        origin = {"file_hash": known_hashes(resource), VOLUME: recorded(resource).get(VOLUME)}
        known = {name: value for name, value in origin.items() if value}
        return {"data": _PRESENT, "checksum": known_digests(resource)} | known

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        values, kind, file = delta.wanted, cloud.kinds["image"], file_of(cloud, delta.wanted)
        if awaited := _AWAITED.of(values):
            values = values | {"checksum": awaited}
        is_intact: bool | None = True
        if file is None:
            image = _import(cloud, resource, {"name": "web-download", "uri": values["uri"]})
            is_intact = "checksum" not in values or has_checksum(cloud, image, values, None)
        elif values.get("use_import"):
            patch(cloud, resource, {SOURCE_HASH: file.digest("sha256")})
            _send(cloud, resource, "stage", file)
            image = _import(cloud, resource, {"name": "glance-direct"})
        else:
            _send(cloud, resource, "file", file)
            image = refreshed(cloud, kind, resource)
            is_intact = _is_stored_as_is(file, image)
        if is_intact is None:
            _warn_unverified(cloud, image)
        elif not is_intact:
            kind.delete(cloud, image, {"is_protected": False})
            raise Failure("Glance stored data whose hash is not the expected one, so the image was deleted again.")
        if "checksum" in values and values["checksum"] not in known_digests(image):
            record(cloud, image, {"checksum": values["checksum"]})


def _send(cloud: OpenStack, image: Resource, target: str, file: ImageFile) -> None:
    # Told the size, Glance refuses an upload that was cut short.
    headers = {"Content-Type": "application/octet-stream", "X-OpenStack-Image-Size": str(len(file))}
    url_path = path("images", image["id"], target)
    cloud.request(GLANCE, "PUT", url_path, headers=headers, stream=lambda: file, repeatable=False)
    cloud.deadline.restart()  # Glance may have taken long to store the last bytes


def _import(cloud: OpenStack, image: Resource, method: dict[str, str]) -> Resource:
    has_begun = False

    def has_ended(latest: Resource) -> bool:
        """A failed import goes back to the status that it began with. Only a Glance with several stores says more."""
        nonlocal has_begun
        is_running = latest["status"] == "saving" or is_being_imported(latest)
        has_begun = has_begun or is_running or any(key in latest for key in _IMPORT_TRACES)
        # The image turns active before the task has ended, whose last save would undo a write of ours.
        is_done = has_data(latest) and _IMPORT_LOCK not in latest
        return is_done or latest["status"] == "killed" or (has_begun and not is_running)

    kind = cloud.kinds["image"]
    record(cloud, image, {name: image[name] for name in FORMATS if image.get(name)})
    cloud.post(GLANCE, path("images", image["id"], "import"), {"method": method})
    latest = existing(kind, image, watch(cloud, kind, image, "to be imported", has_ended))
    if not has_data(latest):
        raise Failure("Glance could not import the data. `openstack image task list` has its reason.")
    return latest
