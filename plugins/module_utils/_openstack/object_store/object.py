# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Swift objects."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from ..._engine.errors import Blocked, Conflict, InvalidInput, quoted
from ..._engine.kind import Kind, Proposal
from ..._engine.marks import PROTECT, Marks
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.planning.protection import protected
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Note, Role, Unset
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Integer, Path, Resource, Text, Values
from ..._engine.traits import Resettable
from ..._engine.waiting import refreshed
from ..api.cloud import OpenStack
from ..api.reads import once, read_each
from ..api.sdk_words import in_sdk_words
from .account import head, listing, post, read_container
from .by_products import add_to_index, index_container, indexed_objects, remove_from_index, segment_container
from .content import Part, declared_body, has_content, summary, summary_of
from .download import Download, folder_problem
from .segments import (
    foreign_segments,
    leftovers,
    remove_leftovers,
    retire_foreign_segments,
    segments_of,
    stored_segments,
)
from .service import OBJECT_MARKS, OBJECT_METADATA, SWIFT, Headers, address
from .upload import DEFAULT_SEGMENT_SIZE, plan_parts, upload
from .values import Name

SETTING = Role.SETTING
_PARTS: Note[tuple[Part, ...]] = Note("parts", ())
_ONLY_IF_NEW = {"if-none-match": "*"}
# Swift drops these, and all metadata, unless each PUT or POST repeats them.
_SETTINGS = (
    *("content-type", "content-disposition", "content-encoding", "content-language"),
    *("cache-control", "expires", "x-robots-tag", "x-delete-at"),
)
# Other tools compare files by these, which would be wrong for other content.
_ABOUT_CONTENT = tuple(OBJECT_METADATA + key for key in ("x-sdk-md5", "x-sdk-sha256", "x-shade-", "mtime"))


def read_object(cloud: OpenStack, container: str, name: str) -> Resource | None:
    """The segments that an interrupted run has left count as a resource too, so that the next run deals with them."""
    headers, stored = head(cloud, container, name), stored_segments(cloud, container, name)
    segments = segments_of(cloud, container, name, headers or {})
    unused = leftovers(cloud, container, stored, segments or [])
    if headers is None and not unused:
        return None
    resource = {"id": f"{container}/{name}", "container": container, "name": name, "segments": segments}
    if headers is None:
        marks = head(cloud, index_container(container), name) or {}
        return resource | {"exists": False, "headers": marks, "content": "missing", "leftover_segments": len(unused)}
    size, etag = int(headers.get("content-length", 0)), headers.get("etag", "").strip('"')
    # Swift reports a large object as whole though segments are gone. A listing lags, so each unlisted one is asked for.
    ours = (one.path for one in segments or () if one.path and one.path[0] == segment_container(container))
    is_damaged = any(path not in stored and head(cloud, *path) is None for path in ours)
    return resource | {
        "exists": True,
        "headers": headers,
        "size": size,
        "etag": etag,
        "is_damaged": is_damaged,
        "content": summary(size, etag) + (", with segments missing" if is_damaged else ""),
        "leftover_segments": len(unused),
    }


def _kept_headers(resource: Resource) -> Headers:
    kept = (OBJECT_METADATA, *(_SETTINGS if resource["exists"] else ()))
    return {name: value for name, value in resource["headers"].items() if name.startswith(kept) and name.isascii()}


class Object(Kind[OpenStack], Resettable[OpenStack]):
    name = "object"
    summary = "Upload, download or delete an object"
    details = (
        "Content is compared by hash, so an unchanged file is neither sent nor fetched again, whichever tool uploaded "
        "the object. Other content overwrites the object, which keeps its metadata.",
        "A cut transfer leaves the old object or the old file whole. A rerun sends only the missing segments, and "
        "removes those that are no longer needed.",
        "Without O(data), O(filename) and O(dest), a task creates a missing object empty. A topology refuses that, as "
        "an export's entries have no content.",
        "Time spent reading or transferring the file does not count toward O(timeout).",
    )
    optional_service, mark_store, holds_data = SWIFT.type, OBJECT_MARKS, True
    can_be_renamed = False
    fields = (
        Field("container", Ref("object_container", by="name"), "Its container.", Role.KEY, required=True),
        Field("name", Name(longest=1024), "The name, which may hold slashes.", Role.KEY, required=True),
        Field("data", Text(longest=1 << 26, free=True), "The content, as text.", SETTING),
        Field("filename", Path(), "The file to upload.", SETTING, unset=Unset.REFUSED),
        Field(
            "dest",
            Path(),
            "The file to download the object to. The object itself is then never changed or deleted.",
            Role.KEY,
            described=False,
        ),
        Field(
            "segment_size",
            Integer(1, 1 << 50),
            "Larger content is uploaded in segments of this many bytes, or as near to it as the cloud's limits allow. "
            "Without it, 512 MiB. Changing it uploads nothing again.",
            SETTING,
        ),
        Field("content", Text(), "Its size and hash.", option=False, described=False),
        Field(
            "leftover_segments",
            Integer(),
            "Segments that it does not use.",
            option=False,
            described=False,
            is_progress=True,
        ),
        Field("dest_content", Text(), "The file's size and hash.", facet=Download(), option=False, described=False),
    )

    def prepare(self, values: Values) -> Values:
        if len(given := [name for name in ("data", "filename", "dest") if name in values]) > 1:
            raise InvalidInput(f"give only one of {' and '.join(given)}.")
        return values

    # Reading.

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        container = identity["container"]
        found = None if container.pending else once(cloud, read_object, container, identity["name"])
        return [found | {"dest": identity.get("dest")}] if found else []

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        found = read_object(cloud, resource["container"], resource["name"])
        return found and found | {"dest": resource.get("dest")}

    def everything(self, cloud: OpenStack) -> list[Resource]:
        """Only objects with marks. All others are the contents of their containers, of which there may be millions."""
        return [one for one in read_each(cloud, read_object, indexed_objects(cloud)) if self.marks(one)]

    # Planning.

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if "dest" in values:
            return values | {"dest_content": resource["content"] if resource and resource["exists"] else "unknown"}
        if "content" in values:  # a large file is hashed once
            return values
        values = values | ({"leftover_segments": 0} if resource else {})
        stored = resource if resource and resource["exists"] else None
        if stored and not values.keys() & {"data", "filename"}:
            return values
        body = declared_body(cloud, values)
        if stored and not stored["is_damaged"] and has_content(cloud, stored, body):
            return values | {"content": stored["content"]}
        parts = plan_parts(cloud, body, values.get("segment_size", DEFAULT_SEGMENT_SIZE))
        return values | {"content": summary_of(parts)} | _PARTS.set(parts)

    def reset_values(self, cloud: OpenStack, resource: Resource, values: Values) -> Values | None:
        """Destroying a topology leaves the objects that it only downloads."""
        if "dest" not in values:
            return None
        cloud.warn(f"object {quoted(resource['id'])} stays, as it is only downloaded. To delete it, leave `dest` out.")
        return {}

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        resource, values = proposal.resource, proposal.values
        if proposal.builds and "dest" in values:
            if not resource.get("exists"):
                yield Blocker("there is no such object to download. Check `container` and `name`.")
            elif resource["is_damaged"]:
                yield Blocker("some of its segments are missing, so it cannot be downloaded. Upload it again.")
            elif problem := folder_problem(values["dest"]):
                yield Blocker(problem)
        elif proposal.owner and _lacks_content(proposal):
            yield Blocker(
                'it does not exist, and its entry has no content. Give `filename` or `data`, or `data: ""` for an '
                "empty object."
            )
        elif proposal.deletes and _would_be_restored(cloud, resource):
            yield Blocker(
                "its container has X-Versions-Location, so deleting it would bring back an older version. "
                "Delete the older versions first."
            )
        elif _overwrites(proposal) and PROTECT in self.marks(resource):
            yield protected("this would overwrite its content, and it")
        elif _overwrites(proposal) and values.get("data") == "":
            yield Blocker("`data` is empty, as from an unset variable. To empty the object, delete it first.")

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        resource, overwrites = proposal.resource, _overwrites(proposal)
        if overwrites:
            yield SideEffect(f"Its present content ({resource['content']}) is overwritten.")
        if (overwrites or proposal.deletes) and (
            paths := foreign_segments(resource["container"], resource["name"], resource["segments"] or [])
        ):
            yield SideEffect(f"The {len(paths)} segments that another tool uploaded for it are deleted.")
        if proposal.builds and len(_PARTS.of(proposal.values)) > 1:
            container = quoted(segment_container(proposal.values["container"]))
            yield SideEffect(f"Its segments go to container {container}, which is created or given the same readers.")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return {"container": values["container"], "name": values["name"], "headers": {}}

    # Writing.

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        draft = self.draft(cloud, values) | {"id": f"{values['container']}/{values['name']}"}
        if marks:
            add_to_index(cloud, values["container"], values["name"], marks)
        self._upload(cloud, draft, values, OBJECT_MARKS.as_headers(marks) | _ONLY_IF_NEW)
        return refreshed(cloud, self, draft)

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        if "content" in delta.changed:
            kept = {key: text for key, text in _kept_headers(resource).items() if not key.startswith(_ABOUT_CONTENT)}
            retire_foreign_segments(cloud, resource)
            self._upload(cloud, resource, delta.wanted, kept | ({} if resource["exists"] else _ONLY_IF_NEW))
        remove_leftovers(cloud, resource["container"], resource["name"])

    def _upload(self, cloud: OpenStack, resource: Resource, values: Values, headers: Headers) -> None:
        body = declared_body(cloud, values)
        try:
            upload(cloud, resource["container"], resource["name"], body, _PARTS.of(values), headers)
        except Conflict as error:
            # The same content comes from another run, or from an attempt whose answer was lost.
            latest = self.refresh(cloud, resource)
            if not latest or not latest["exists"]:
                raise
            if latest["content"] != values["content"]:
                message = "since the plan was made, someone else has uploaded it. It was left as it is."
                raise Blocked(f"{message} Run again to plan anew.") from error

    def set_headers(self, cloud: OpenStack, resource: Resource, headers: Headers) -> None:
        """An empty value removes a header."""
        names = resource["container"], resource["name"]
        manifest = {name: text for name, text in resource["headers"].items() if name == "x-object-manifest"}
        wanted = {name: text for name, text in (_kept_headers(resource) | manifest | headers).items() if text}
        marks = self.marks({"headers": wanted})
        if marks:
            add_to_index(cloud, *names, marks)
        if resource["exists"]:
            post(cloud, names, wanted)
        if not marks:
            remove_from_index(cloud, *names)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        """The object goes before its segments, so that no reader gets a part of it."""
        names = resource["container"], resource["name"]
        retire_foreign_segments(cloud, resource)
        if resource["exists"]:
            cloud.remove(SWIFT, address(*names))
        remove_leftovers(cloud, *names)
        if self.marks(resource):
            remove_from_index(cloud, *names)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        names = {"id": resource["name"], "name": resource["name"], "container": str(resource["container"])}
        return in_sdk_words("object_store.v1.obj.Object", resource["headers"]) | names


def _lacks_content(proposal: Proposal) -> bool:
    """An export gives such entries. An empty object in place of the real one would then audit as clean."""
    is_new = proposal.builds and not proposal.resource.get("exists")
    return is_new and proposal.values.keys().isdisjoint(("data", "filename"))


def _overwrites(proposal: Proposal) -> bool:
    is_written = proposal.action is Action.UPDATE and "content" in proposal.changing and proposal.resource["exists"]
    return bool(is_written and proposal.values["content"] != proposal.resource["content"])


def _would_be_restored(cloud: OpenStack, resource: Resource) -> bool:
    container, name = once(cloud, read_container, resource["container"]), resource["name"]
    archive = container and container["headers"].get("x-versions-location")
    return bool(archive and listing(cloud, unquote(archive), prefix=f"{len(name):03x}{name}/"))
