# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a container holds when it is to be deleted, and deleting exactly that."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from itertools import chain, islice

from ..._engine.errors import Blocked, quoted
from ..._engine.marks import HEIR, OWNER, PROTECT
from ..._engine.plan import Blocker, Loss
from ..._engine.schema.entries import MOST_ENTRIES
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.reads import once, read_each
from .account import delete_objects, head, listing, pages
from .by_products import index_container
from .object import read_object
from .segments import foreign_segments, keeps_versions, segments_of
from .service import CONTAINER_MARKS, OBJECT_MARKS

_NAMED = 5
_PAGE = 1000  # small, as an object that is overwritten between its page and its deletion goes unnoticed


def _fingerprint(row: Resource) -> int:
    """Tells an object from any other, and from a later upload under its name."""
    text = f"{row['last_modified']} {row['hash']} {row['name']}"
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "big")


def _read_contents(cloud: OpenStack, container: str) -> Resource | None:
    names: list[str] = []
    fingerprints: set[int] = set()
    size = 0
    for page in pages(cloud, container):
        names += (row["name"] for row in page[: _NAMED - len(names)])
        fingerprints.update(map(_fingerprint, page))
        size += sum(row["bytes"] for row in page)
    return {"id": container, "names": names, "size": size, "fingerprints": frozenset(fingerprints)} if names else None


def _objects(count: int, names: list[str]) -> str:
    shown = ", ".join(map(quoted, names[:_NAMED])) + (f" and {count - _NAMED} more" if count > _NAMED else "")
    return f"{count} object{'' if count == 1 else 's'} ({shown})"


def losses(cloud: OpenStack, container: str) -> Iterator[Loss]:
    """One loss stands for all objects, so a plan stays short however many there are."""
    if contents := once(cloud, _read_contents, container):
        title = f"{_objects(len(contents['fingerprints']), contents['names'])} of {contents['size']} bytes"
        yield Loss("object", f"{container}/", title, holds_data=True, members=contents["fingerprints"])


def object_blockers(cloud: OpenStack, container: Resource) -> Iterator[Blocker]:
    """One for each object, as the same plan may delete them all. No plan lists more than a topology can."""
    rows = islice(chain.from_iterable(pages(cloud, container["name"])), MOST_ENTRIES + 1)
    names = [row["name"] for row in rows]
    is_partial = len(names) > MOST_ENTRIES
    count = max(len(names), int(container["headers"]["x-container-object-count"]) if is_partial else 0)
    message = (
        f"it holds {_objects(count, names)}. To delete them too, give the container `state: absent` and "
        "`delete_with_all_objects: true`."
    )
    if is_partial:
        yield Blocker(message)
    else:
        yield from (Blocker(message, frozenset([("object", f"{container['name']}/{name}")])) for name in names)


def mark_blockers(cloud: OpenStack, container: Resource) -> Iterator[Blocker]:
    """Permission to delete a container's objects does not cover protected ones, or those of another topology."""
    name, owner = container["name"], CONTAINER_MARKS.read(container).get(OWNER)
    for found in read_each(cloud, read_object, ((name, row["name"]) for row in listing(cloud, index_container(name)))):
        marks, subject = OBJECT_MARKS.read(found), f"it would take along the object {quoted(found['name'])}, which"
        if PROTECT in marks:
            yield Blocker(f"{subject} is protected. Set `protect: false` on it in a run of its own first.")
        elif (user := marks.get(HEIR, marks.get(OWNER))) not in (None, owner):
            message = f"{subject} topology {quoted(user)} lists. Delete that object first."
            yield Blocker(message, frozenset([("object", found["id"])]))


def version_blockers(cloud: OpenStack, container: Resource) -> Iterator[Blocker]:
    """Deleting an object there only adds a version, or brings back an older one."""
    query = {"versions": ""} if "x-versions-enabled" in container["headers"] else {}
    if keeps_versions(container["headers"]) and next(pages(cloud, container["name"], limit=1, **query), None):
        yield Blocker("it keeps versions of its objects, which this module does not delete. Empty it first.")


def empty(cloud: OpenStack, container: str) -> None:
    """Delete the objects that the engine has just compared with the plan, and none that came later."""
    planned = (once(cloud, _read_contents, container) or {}).get("fingerprints", ())
    for page in pages(cloud, container, limit=_PAGE) if planned else ():
        rows = [row for row in page if _fingerprint(row) in planned]
        # Segments in other containers go first, as only their manifests lead to them.
        delete_objects(cloud, [path for row in rows for path in _segments_elsewhere(cloud, container, row)])
        delete_objects(cloud, [(container, row["name"]) for row in rows])


def _segments_elsewhere(cloud: OpenStack, container: str, row: Resource) -> list[tuple[str, str]]:
    if "slo_etag" not in row:
        return []
    segments = segments_of(cloud, container, row["name"], head(cloud, container, row["name"]) or {})
    return [path for path in foreign_segments(container, row["name"], segments or []) if path[0] != container]


def require_empty(cloud: OpenStack, container: str) -> None:
    """A listing may lag behind deletions, so it is the objects themselves that count."""
    for row in chain.from_iterable(pages(cloud, container, limit=_PAGE)):
        if head(cloud, container, row["name"]):
            raise Blocked(
                f"since the plan was made, it has gained the object {quoted(row['name'])}, which stays, as does the "
                "container. The objects that the plan showed are gone. Run again to plan anew."
            )
