# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The two containers that may accompany a user's container: one for segments, and one that indexes marked objects.

Their names and contents are a stored format.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator

from ..._engine.errors import NotFound
from ..._engine.marks import Marks
from ..api.cloud import OpenStack
from .account import delete_objects, head, listing, pages, post, put, surveyed_names
from .service import OBJECT_MARKS, SWIFT, Headers, address

_SEGMENTS, _INDEX = "_plumbline_segments", "_plumbline_index"
_LONGEST_STEM = 200  # bytes; a container's name has at most 256


def digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:32]


def _stem(container: str) -> str:
    return container if len(container.encode()) <= _LONGEST_STEM else digest(container)


def segment_container(container: str) -> str:
    return _stem(container) + _SEGMENTS


def index_container(container: str) -> str:
    return _stem(container) + _INDEX


def is_by_product(name: str) -> bool:
    return name.endswith((_SEGMENTS, _INDEX))


def foreign_segment_containers(container: str) -> tuple[str, ...]:
    """Where python-swiftclient and rclone, and Swift's S3 API, keep a container's segments."""
    return f"{container}_segments", f"{container}+segments"


def _segment_acl(read_acl: str) -> Headers:
    """Whoever reads a large object must be allowed to read its segments, but need not list them."""
    return {"x-container-read": ",".join(one for one in read_acl.split(",") if one != ".rlistings")}


def create_segment_container(cloud: OpenStack, container: str) -> None:
    headers = head(cloud, container) or {}
    # A storage policy is chosen once, and naming another one later is refused.
    is_new = head(cloud, segment_container(container)) is None
    policy = {name: headers[name] for name in ["x-storage-policy"] if is_new and name in headers}
    put(cloud, [segment_container(container)], policy | _segment_acl(headers.get("x-container-read", "")))


def share_segments(cloud: OpenStack, container: str, read_acl: str) -> None:
    if head(cloud, segment_container(container)):
        post(cloud, [segment_container(container)], _segment_acl(read_acl))


def add_to_index(cloud: OpenStack, container: str, name: str, marks: Marks) -> None:
    """An empty object of the same name lets a prune find a marked object among millions. It is written first.

    The object's own marks say whose it is. The copy here counts only for segments whose object does not exist.
    """
    names, headers = [index_container(container), name], OBJECT_MARKS.as_headers(marks)
    try:
        put(cloud, names, headers)
    except NotFound:
        put(cloud, names[:1], {})
        put(cloud, names, headers)


def remove_from_index(cloud: OpenStack, container: str, name: str) -> None:
    cloud.remove(SWIFT, address(index_container(container), name))


def indexed_objects(cloud: OpenStack) -> Iterator[tuple[str, str]]:
    containers = set(surveyed_names(cloud))
    for container in sorted(one for one in containers if index_container(one) in containers):
        yield from ((container, row["name"]) for row in listing(cloud, index_container(container)))


def delete_by_products(cloud: OpenStack, container: str) -> None:
    for name in filter(lambda name: head(cloud, name), (segment_container(container), index_container(container))):
        for page in pages(cloud, name):
            delete_objects(cloud, [(name, row["name"]) for row in page])
        cloud.remove(SWIFT, address(name))
