# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The segments of large objects: which ones an object consists of, and removing those that it no longer needs."""

from __future__ import annotations

import json
from typing import Any, NamedTuple
from urllib.parse import unquote

from ..._engine.errors import NotFound, ServiceError
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from .account import REFUSED, delete_objects, head, listing, put
from .by_products import create_segment_container, digest, foreign_segment_containers, segment_container
from .service import SWIFT, Headers, address

_RETIRED = "retired"  # an object among our segments that lists another tool's, which are due for deletion

ObjectPath = tuple[str, str]  # a container's name and an object's


class Segment(NamedTuple):
    path: ObjectPath | None  # None for data that a manifest holds itself
    size: int
    md5: str  # empty where Swift knows no hash of exactly these bytes


def is_static(headers: Headers) -> bool:
    return headers.get("x-static-large-object", "").lower() == "true"


def keeps_versions(container_headers: Headers) -> bool:
    return bool(container_headers.keys() & {"x-versions-enabled", "x-versions-location", "x-history-location"})


def segments_of(cloud: OpenStack, container: str, name: str, headers: Headers) -> list[Segment] | None:
    """None for an object that is stored in one piece."""
    if is_static(headers):
        return list(map(_listed_segment, cloud.get(SWIFT, address(container, name), {"multipart-manifest": "get"})))
    if "x-object-manifest" in headers:  # a dynamic large object is whatever has this prefix
        place, prefix = _split(unquote(headers["x-object-manifest"]))
        rows = [row for row in listing(cloud, place, prefix=prefix) if (place, row["name"]) != (container, name)]
        return [Segment((place, row["name"]), row["bytes"], row["hash"]) for row in rows]
    return None


def _split(path: str) -> ObjectPath:
    container, name = path.lstrip("/").partition("/")[::2]
    return container, name


def _listed_segment(row: dict[str, Any]) -> Segment:
    """RGW may answer in the words in which the manifest was sent, where Swift has those of a listing."""
    path, md5 = row.get("name", row.get("path")), row.get("hash", row.get("etag")) or ""
    is_whole = not (row.get("range") or row.get("sub_slo"))
    return Segment(_split(path) if path else None, row.get("bytes", row.get("size_bytes", 0)), md5 if is_whole else "")


def segment_path(container: str, name: str, position: int, md5: str) -> ObjectPath:
    """Other content has other names, so an upload never disturbs the old object, and a rerun finds what was sent."""
    return segment_container(container), f"{digest(name)}/{position:06}-{md5}"


def stored_segments(cloud: OpenStack, container: str, name: str) -> set[ObjectPath]:
    """All that this collection has uploaded for an object's name and not removed since."""
    place = segment_container(container)
    try:
        return {(place, row["name"]) for row in listing(cloud, place, prefix=f"{digest(name)}/")}
    except ServiceError as error:
        if error.status not in REFUSED:  # an ACL may give a user this one container and no other
            raise
        return set()


def leftovers(cloud: OpenStack, container: str, stored: set[ObjectPath], used: list[Segment]) -> set[ObjectPath]:
    unused = stored - {segment.path for segment in used}
    # An older version of the object may still consist of them.
    return set() if unused and keeps_versions(head(cloud, container) or {}) else unused


def foreign_segments(container: str, name: str, segments: list[Segment]) -> list[ObjectPath]:
    """Those that another tool made for this object alone. A manifest may also join objects that stand on their own."""
    places = (container, *foreign_segment_containers(container))  # openstacksdk uses the object's own container
    paths = filter(None, (segment.path for segment in segments))
    return [(place, key) for place, key in paths if place in places and key.startswith(f"{name}/")]


def retire_foreign_segments(cloud: OpenStack, resource: Resource) -> None:
    """Only the manifest knows them, so they are written down before it goes. A rerun can then still remove them."""
    container, name = resource["container"], resource["name"]
    if paths := foreign_segments(container, name, resource["segments"] or []):
        create_segment_container(cloud, container)
        record = _record_path(container, name)
        put(cloud, record, {}, json.dumps(sorted({*paths, *_retired(cloud, record)})).encode())


def _record_path(container: str, name: str) -> ObjectPath:
    return segment_container(container), f"{digest(name)}/{_RETIRED}"


def _retired(cloud: OpenStack, record: ObjectPath) -> list[ObjectPath]:
    try:
        return [(pair[0], pair[1]) for pair in cloud.get(SWIFT, address(*record))]
    except NotFound:
        return []


def remove_leftovers(cloud: OpenStack, container: str, name: str) -> None:
    if not (stored := stored_segments(cloud, container, name)):
        return
    used = segments_of(cloud, container, name, head(cloud, container, name) or {}) or []
    unused, record = leftovers(cloud, container, stored, used), _record_path(container, name)
    if record in unused:
        retired = [Segment(path, 0, "") for path in _retired(cloud, record)]
        delete_objects(cloud, sorted(set(foreign_segments(container, name, retired)) - {one.path for one in used}))
    delete_objects(cloud, sorted(unused))
