# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Requests to a project's Swift account that containers and objects share."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from ..._engine.errors import NotFound, ServiceError, joined
from ..._engine.schema.values import Resource
from ..api.client import Request
from ..api.cloud import OpenStack
from ..api.paging import list_all
from ..api.reads import once
from .service import SWIFT, Headers, address, decoded, encoded

REFUSED = (401, 403)  # RGW answers 401 to a user who lacks its role
_BATCH = 1000


def head(cloud: OpenStack, *names: str) -> Headers | None:
    try:
        # Without X-Newest, any replica may answer, even one that has missed the last write.
        return decoded(cloud.send(SWIFT, "HEAD", address(*names), headers={"X-Newest": "true"}).headers)
    except NotFound:
        return None


def put(cloud: OpenStack, names: Sequence[str], headers: Headers, body: Any = b"", **params: str) -> None:
    cloud.send(SWIFT, "PUT", address(*names), params=params, headers=encoded(headers), stream=lambda: body)
    cloud.deadline.restart()  # Swift may have taken long to store the last bytes


def post(cloud: OpenStack, names: Sequence[str], headers: Headers) -> None:
    cloud.send(SWIFT, "POST", address(*names), headers=encoded(headers), repeatable=True)


def read_container(cloud: OpenStack, name: str) -> Resource | None:
    headers = None if "/" in name else head(cloud, name)  # with a slash, the URL would be an object's
    if headers is not None and "x-container-object-count" not in headers:
        raise ServiceError(f"{SWIFT} answered for {address(name)} without a container's headers. Check its URL.")
    return None if headers is None else {"id": name, "name": name, "headers": headers}


def listing(cloud: OpenStack, *container: str, prefix: str = "") -> list[Resource]:
    """The account's containers, or a container's objects. On some clouds an account exists only once it is used."""
    try:
        return list_all(cloud, SWIFT, address(*container), "", {"format": "json", "prefix": prefix})
    except NotFound:
        return []


def pages(cloud: OpenStack, container: str, **query: Any) -> Iterator[list[Resource]]:
    """A container's objects a page at a time, as there may be too many to hold."""
    marker = ""
    with suppress(NotFound):
        while page := cloud.get(SWIFT, address(container), {"format": "json", "marker": marker, **query}):
            if page[-1]["name"] == marker:
                raise ServiceError(f"{SWIFT} repeats a page of {address(container)}, so the listing cannot be trusted.")
            marker = page[-1]["name"]
            yield page
            cloud.deadline.restart()


def _read_account(cloud: OpenStack) -> Resource:
    return {"id": "", "names": [row["name"] for row in listing(cloud)]}


def surveyed_names(cloud: OpenStack) -> list[str]:
    """The names of all containers, for prunes, audits and exports."""
    return list((once(cloud, _read_account) or {})["names"])


def _read_capabilities(cloud: OpenStack) -> Resource | None:
    # The document is beside the API's version, which RGW has under "/swift".
    root = re.sub(r"/v\d+(\.\d+)?(/[^/]*)?$", "", cloud.client.endpoint(SWIFT, cloud.deadline))
    try:
        return {"id": "", **cloud.client.send(Request(SWIFT, "GET", f"{root}/info"), cloud.deadline).body}
    except ServiceError as error:
        if error.status not in (*REFUSED, 404, 412):
            raise
        return None


def capabilities(cloud: OpenStack) -> Resource | None:
    """The cloud's middleware and limits, unless it keeps them to itself."""
    return once(cloud, _read_capabilities)


def delete_objects(cloud: OpenStack, paths: Sequence[tuple[str, str]]) -> None:
    """Delete objects, each given as its container and name."""
    bulk = (capabilities(cloud) or {}).get("bulk_delete") if len(paths) > 1 else None
    size = 1 if bulk is None else min(_BATCH, bulk.get("max_deletes_per_request", _BATCH))
    for start in range(0, len(paths), size):
        if bulk is None:
            cloud.remove(SWIFT, address(*paths[start]))
        else:
            _delete_in_bulk(cloud, paths[start : start + size])
        cloud.deadline.restart()


def _delete_in_bulk(cloud: OpenStack, paths: Sequence[tuple[str, str]]) -> None:
    lines = "\n".join(quote(f"/{container}/{name}") for container, name in paths).encode()
    answers: list[bytes] = []
    cloud.send(
        SWIFT,
        "POST",
        "",
        params={"bulk-delete": "true"},
        headers={"Content-Type": "text/plain"},
        stream=lambda: lines,
        sink=lambda chunks: answers.append(b"".join(chunks)),
        repeatable=True,
    )
    try:
        report = json.loads(answers[-1])
    except ValueError:
        raise ServiceError(f"{SWIFT} did not say whether it deleted the objects. Run again.") from None
    # The answer's own status is 200 whatever happens, as Swift sends it before it starts.
    if report["Errors"] or not report["Response Status"].startswith("2"):
        failures = joined([": ".join(map(str, error)) for error in report["Errors"]]) or report["Response Body"]
        raise ServiceError(f"{SWIFT} could not delete every object ({report['Response Status']}): {failures}.")
