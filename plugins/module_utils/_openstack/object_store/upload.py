# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Uploads an object, in segments if it is large. Readers see the old content until the new one is complete."""

from __future__ import annotations

import json
from collections.abc import Sequence

from ..._engine.errors import Failure, InvalidInput, ServiceError
from ..api.cloud import OpenStack
from .account import capabilities, head, put
from .by_products import create_segment_container
from .content import Body, Part, hashed, split
from .segments import segment_path, stored_segments
from .service import Headers

DEFAULT_SEGMENT_SIZE = 512 << 20
_USUAL_LARGEST, _USUAL_MOST_SEGMENTS = 5 << 30, 1000
_HASH_MISMATCH = 422


def plan_parts(cloud: OpenStack, body: Body, segment_size: int) -> tuple[Part, ...]:
    """The pieces to send, as near to the wanted size as the cloud's limits allow."""
    total, offered = len(body), capabilities(cloud) or {"slo": {}}
    largest, limits = offered.get("swift", {}).get("max_file_size", _USUAL_LARGEST), offered.get("slo")
    most = 1 if limits is None else limits.get("max_manifest_segments", _USUAL_MOST_SEGMENTS)
    if total > largest * most:
        raise InvalidInput(f"the content has {total} bytes, and an object in this cloud at most {largest * most}.")
    size = min(largest, max(segment_size, (limits or {}).get("min_segment_size", 1), -(-total // most)))
    return tuple(hashed(body, [min(size, total - start) for start in range(0, total, size)] or [0]))


def upload(cloud: OpenStack, container: str, name: str, body: Body, parts: Sequence[Part], headers: Headers) -> None:
    """Swift checks each piece against the hash that the plan took, so it stores no other content."""
    changed = "The file has changed since the plan was made, or was damaged on the way. Run again."
    if len(body) != sum(part.size for part in parts):
        raise Failure(changed)
    try:
        if len(parts) == 1:
            put(cloud, (container, name), headers | {"etag": parts[0].md5}, body)
        else:
            manifest = _send_segments(cloud, container, name, body, parts)
            put(cloud, (container, name), headers, manifest, **{"multipart-manifest": "put"})
    except ServiceError as error:
        if error.status == _HASH_MISMATCH:
            raise Failure(f"{error} {changed}") from None
        raise


def _send_segments(cloud: OpenStack, container: str, name: str, body: Body, parts: Sequence[Part]) -> bytes:
    """Returns the manifest."""
    create_segment_container(cloud, container)
    stored, manifest = stored_segments(cloud, container, name), []
    for position, (part, piece) in enumerate(zip(parts, split(body, [part.size for part in parts]), strict=True)):
        path = segment_path(container, name, position, part.md5)
        # A listing may still show a segment that has been deleted.
        if path not in stored or (head(cloud, *path) or {}).get("etag", "").strip('"') != part.md5:
            put(cloud, path, {"etag": part.md5, "content-type": "application/octet-stream"}, piece)
        manifest.append({"path": "/" + "/".join(path), "etag": part.md5, "size_bytes": part.size})
    return json.dumps(manifest).encode()
