# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Marks as OpenStack stores them: "plumbline.owner=shop" as a tag, or "plumbline.owner" as a metadata key."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ..._engine.marks import CLUSTER, HEIR, KEY, OWNER, PREFIX, SEAL, SUCCEEDS, Marks, MarkStore, fingerprint, is_mark
from ..._engine.schema.containers import ListOf, MapOf
from ..._engine.schema.values import Resource, without

if TYPE_CHECKING:
    from .cloud import OpenStack
    from .rest import RestKind

_SUFFIX = re.compile(r" ?\[(plumbline\.[^\[\]]+)\]$")
_DESCRIBED = "marks_in_description"


def as_tags(marks: Marks) -> list[str]:
    return [f"{PREFIX}{name}={value}" for name, value in marks.items()]


def _is_own_mark(tag: str) -> bool:
    """A name with a further dot is a notice on the project's board, and no mark of the resource that bears it."""
    return is_mark(tag) and "." not in tag.removeprefix(PREFIX).partition("=")[0]


def in_tags(tags: Iterable[str] | None) -> Marks:
    return _parsed(tuple(tags or ())).copy()


@lru_cache(maxsize=2**15)  # a plan asks for the marks of each resource dozens of times
def _parsed(tags: tuple[str, ...]) -> Marks:
    return dict(tag.removeprefix(PREFIX).split("=", 1) for tag in tags if _is_own_mark(tag) and "=" in tag)


def keeping_marks(wanted: Iterable[str], current: Iterable[str] | None) -> list[str]:
    return [*wanted, *filter(is_mark, current or ())]


def with_marks(tags: Iterable[str] | None, marks: Marks) -> list[str]:
    """The user's tags, and exactly these marks."""
    return [tag for tag in tags or () if not _is_own_mark(tag)] + as_tags(marks)


def with_mark(tags: Iterable[str] | None, name: str, value: str | None) -> list[str]:
    """The tags with one mark set to this value, or removed."""
    return [tag for tag in tags or () if name not in in_tags([tag])] + as_tags({} if value is None else {name: value})


def as_metadata(marks: Marks) -> dict[str, str]:
    return {PREFIX + name: value for name, value in marks.items()}


def in_metadata(metadata: Mapping[str, str] | None) -> Marks:
    return {key.removeprefix(PREFIX): value for key, value in (metadata or {}).items() if is_mark(key)}


class Tags(ListOf):
    """A user's tags, among which marks are invisible."""

    def parse(self, given: Any) -> list[str]:
        return [tag for tag in super().parse(given) if not is_mark(tag)]

    def load(self, observed: Any) -> list[str]:
        return [tag for tag in super().load(observed) if not is_mark(tag)]


class Metadata(MapOf):
    """A user's metadata, in which marks are invisible."""

    def parse(self, given: Any) -> dict[str, Any]:
        return {key: item for key, item in super().parse(given).items() if not is_mark(key)}

    def load(self, observed: Any) -> dict[str, Any]:
        return {key: item for key, item in super().load(observed).items() if not is_mark(key)}


class BodyStore(MarkStore):
    """Marks that travel in the body of a REST resource."""

    def stamp(self, body: dict[str, Any], marks: Marks) -> dict[str, Any]:
        """The body of a creation, with the marks added."""
        raise NotImplementedError

    def keep(self, body: dict[str, Any], resource: Resource) -> dict[str, Any]:
        """The body of an update, with the marks that it would otherwise overwrite."""
        raise NotImplementedError

    def extract(self, row: Resource) -> Resource:
        """A resource from the API, with its marks taken out of the attributes that users see."""
        return row


class InTags(BodyStore):
    def read(self, resource: Resource) -> Marks:
        return in_tags(resource.get("tags"))

    def stamp(self, body: dict[str, Any], marks: Marks) -> dict[str, Any]:
        return body | {"tags": with_marks(body.get("tags"), marks)} if marks else body

    def keep(self, body: dict[str, Any], resource: Resource) -> dict[str, Any]:
        return body | {"tags": keeping_marks(body["tags"], resource["tags"])} if "tags" in body else body

    def write(self, cloud: OpenStack, kind: RestKind, resource: Resource, marks: Marks) -> None:
        kind.send_update(cloud, resource, {"tags": with_marks(resource["tags"], marks)})


@lru_cache(maxsize=2**15)
def _seal(resource_id: str) -> str:
    return fingerprint(resource_id, digits=12)


def _stored(resource: Resource) -> Marks:
    """A key whose name ends in another resource's id holds a mark of the link to that, such as an attachment."""
    return {name: value for name, value in in_metadata(resource.get("metadata")).items() if "." not in name}


class InMetadata(BodyStore):
    """Restoring a backup copies metadata, and so do tools that clone. Such a copy belongs to nobody."""

    def read(self, resource: Resource) -> Marks:
        marks = _stored(resource)
        is_copy = marks[SEAL] != _seal(resource["id"]) if SEAL in marks else self.is_unsealed_copy(resource, marks)
        return without(marks, OWNER, CLUSTER, HEIR, KEY, SUCCEEDS, SEAL) if is_copy else marks

    def is_unsealed_copy(self, resource: Resource, marks: Marks) -> bool:
        """Marks have no seal if an earlier release wrote them, or if a run was killed just after the creation."""
        return False

    def seal(self, resource: Resource) -> Marks:
        return {SEAL: _seal(resource["id"])}

    def stamp(self, body: dict[str, Any], marks: Marks) -> dict[str, Any]:
        return body | {"metadata": body.get("metadata", {}) | as_metadata(marks)} if marks else body

    def keep(self, body: dict[str, Any], resource: Resource) -> dict[str, Any]:
        kept = as_metadata(in_metadata(resource["metadata"]))
        return body | {"metadata": body["metadata"] | kept} if "metadata" in body else body

    def write(self, cloud: OpenStack, kind: RestKind, resource: Resource, marks: Marks) -> None:
        if new := as_metadata(dict(marks.items() - _stored(resource).items())):
            cloud.request(kind.service, "POST", kind.url(resource, "metadata"), {"metadata": new}, repeatable=True)
        # Another's seal goes last, as a copy would pass for the original without it.
        for name in sorted(_stored(resource).keys() - marks.keys(), key=lambda name: name == SEAL):
            cloud.remove(kind.service, kind.url(resource, "metadata", PREFIX + name))


class InDescription(BodyStore):
    """Marks end the description, as in "The shop [plumbline.owner=shop]"."""

    def __init__(self, longest: int) -> None:
        self._longest = longest

    def extract(self, row: Resource) -> Resource:
        if found := _SUFFIX.search(row.get("description") or ""):
            return row | {"description": row["description"][: found.start()], _DESCRIBED: in_tags(found[1].split())}
        return row

    def read(self, resource: Resource) -> Marks:
        return dict(resource.get(_DESCRIBED, {}))

    def stamp(self, body: dict[str, Any], marks: Marks) -> dict[str, Any]:
        suffix = f" [{' '.join(as_tags(marks))}]"
        text = (body.get("description") or "")[: self._longest - len(suffix)]
        return body | {"description": text + suffix} if marks else body

    def keep(self, body: dict[str, Any], resource: Resource) -> dict[str, Any]:
        return self.stamp(body, resource.get(_DESCRIBED, {})) if "description" in body else body

    def write(self, cloud: OpenStack, kind: RestKind, resource: Resource, marks: Marks) -> None:
        kind.send_update(cloud, resource, self.stamp({"description": resource["description"] or ""}, marks))
