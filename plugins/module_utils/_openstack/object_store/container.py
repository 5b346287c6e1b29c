# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Swift containers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ..._engine.errors import Conflict, InvalidInput
from ..._engine.kind import Kind, Proposal
from ..._engine.marks import Marks
from ..._engine.plan import HIDDEN, Blocker, Loss
from ..._engine.provider import Query
from ..._engine.schema.containers import ListOf
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Note, Role
from ..._engine.schema.values import Boolean, Resource, Text, Values
from ..._engine.store import Source
from ..._engine.traits import Implying, StackView
from ..api.cloud import OpenStack
from ..api.project_login import Holding, NeedsProjectLogin
from ..api.reads import read_each, source_of
from ..api.sdk_words import in_sdk_words
from . import emptying
from .account import listing, post, put, read_container, surveyed_names
from .by_products import delete_by_products, foreign_segment_containers, is_by_product, share_segments
from .service import CONTAINER_MARKS, CONTAINER_METADATA, MARK_PREFIX, SWIFT, Headers, address, prefixed
from .values import Acl, HeaderValue, Metadata, MetadataKey, Name, canonical_key

_DECLARED_METADATA: Note[dict[str, str] | None] = Note("declared metadata", None)
_SECRET_KEYS = {"temp-url-key": "temp_url_key", "temp-url-key-2": "temp_url_key_2"}
_SECRET_HEADERS = ("x-container-sync-key", *(CONTAINER_METADATA + key for key in _SECRET_KEYS))
_QUOTAS = ("quota-bytes", "quota-count")  # operators set these
# Swift does not tell which roles own an account, and Keystone gives `reader` to every member too.
_OPERATOR_ROLE = re.compile("_?member_?|.*(admin|operator|swift|object).*", re.IGNORECASE)


def _metadata(resource: Resource) -> dict[str, str]:
    """Without secrets and marks, and without keys that Python could not send in order to change them."""
    found = {canonical_key(key): text for key, text in prefixed(resource["headers"], CONTAINER_METADATA).items()}
    return {key: found[key] for key in found if key.isascii() and not key.startswith((MARK_PREFIX, *_SECRET_KEYS))}


def _secret(name: str, doc: str) -> Field:
    wire = CONTAINER_METADATA + canonical_key(name)
    return Field(name, HeaderValue(longest=256), doc, wire=wire, secret=True, described=False)


def _is_only_a_reader(cloud: OpenStack) -> bool:
    token = cloud.client.access(cloud.deadline)
    roles = token.role_names if token else ()
    return "reader" in map(str.lower, roles) and not any(map(_OPERATOR_ROLE.fullmatch, roles))


class Container(Kind[OpenStack], Implying[OpenStack], NeedsProjectLogin):
    name = "object_container"
    summary = "Manage an object storage container"
    details = (
        "A container that holds objects is deleted only with O(delete_with_all_objects), or by a run that deletes "
        "each of them. Objects that arrive after the plan was made are never deleted.",
    )
    returned_as = "container"
    optional_service, mark_store, holds_data = SWIFT.type, CONTAINER_MARKS, True
    service, reseller_role = SWIFT, "ResellerAdmin"
    can_be_renamed = False
    fields = (
        Field("name", Name(forbidden="/"), "The name.", Role.KEY, aliases=("container",), required=True),
        Field(
            "read_ACL",
            Acl(longest=8000),
            "Who else may read it, such as V(.r:*,.rlistings) for everyone.",
            wire="x-container-read",
            clearable=True,
        ),
        Field("write_ACL", Acl(longest=8000), "Who else may write to it.", wire="x-container-write", clearable=True),
        Field(
            "metadata",
            Metadata(HeaderValue(longest=256, free=True), MetadataKey()),
            "The exact metadata, unless O(delete_metadata_keys) is given. Quotas and keys for temporary URLs stay "
            "unless they are named. Keys are ASCII and have no letter case, C(_) means C(-), and an empty value "
            "removes a key.",
        ),
        Field(
            "delete_metadata_keys",
            ListOf(MetadataKey()),
            "Keys to remove, unless O(metadata) sets them. With this option, even as an empty list, other keys stay.",
            Role.SETTING,
            aliases=("keys",),
        ),
        _secret("temp_url_key", "The key that signs temporary URLs. To remove it, name it in O(delete_metadata_keys)."),
        _secret("temp_url_key_2", "A second such key, for rotating the first."),
        Field(
            "sync_to",
            Text(),
            "The container that Swift copies its objects to.",
            Role.FIXED,
            cloud_default="",
            wire="x-container-sync-to",
            described=False,
            option=False,
        ),
        Field(
            "delete_with_all_objects",
            Boolean(),
            "Whether deleting the container may delete the objects in it.",
            Role.SETTING,
            default=False,
        ),
    )

    def prepare(self, values: Values) -> Values:
        if is_by_product(values["name"]):
            raise InvalidInput("name: this collection keeps segments or an index there. Manage the objects' container.")
        if ".r:" in values.get("write_ACL", ""):
            raise InvalidInput("write_ACL: Swift allows referrers only in `read_ACL`.")
        for key, option in _SECRET_KEYS.items():
            if key in values.get("metadata", {}):
                secret = values["metadata"].pop(key)
                if values.setdefault(option, secret) != secret:
                    raise InvalidInput(f"metadata and {option} disagree.")
            elif key in values.get("delete_metadata_keys", ()):
                values.setdefault(option, "")
        return values

    # Reading.

    def source(self, cloud: OpenStack, values: Values) -> Source | None:
        return source_of(read_container, values["name"]) if "name" in values else None

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        return cloud.where(source_of(read_container, identity["name"]))

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return read_container(cloud, resource["name"])

    def everything(self, cloud: OpenStack) -> list[Resource]:
        names = [name for name in surveyed_names(cloud) if not is_by_product(name)]
        for_segments = {other for name in names for other in foreign_segment_containers(name)}
        found = read_each(cloud, read_container, ((name,) for name in names))
        return [one for one in found if one["name"] not in for_segments or self.marks(one)]

    def holdings(self, cloud: OpenStack, project_id: str) -> list[Holding]:
        """With the containers for segments. Objects need no mention, as each is in one of these."""
        return [Holding(Loss(self.name, row["name"], row["name"]), can_be_entry=False) for row in listing(cloud)]

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        # Swift leaves out ACLs and keys for a user who may only read, which looks as if there were none.
        shown = () if _is_only_a_reader(cloud) else (field for field in fields if field.wire)
        headers = {field.name: resource["headers"].get(field.wire, "") for field in shown}
        return {"name": resource["name"], "metadata": _metadata(resource)} | headers

    # Planning.

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        """Work out all the metadata that the container is to have."""
        if not values.keys() & {"metadata", "delete_metadata_keys"}:
            return values
        declared = _DECLARED_METADATA.of(values)
        declared = values.get("metadata", {}) if declared is None else declared
        current, unwanted = _metadata(resource) if resource else {}, values.get("delete_metadata_keys")
        kept = {key: current[key] for key in current if (key in _QUOTAS if unwanted is None else key not in unwanted)}
        wanted = {key: text for key, text in (kept | declared).items() if text}
        return values | {"metadata": wanted} | _DECLARED_METADATA.set(declared)

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        return usual | {name: self.complete(cloud, {name: {}}, resource)[name] for name in usual.keys() & {"metadata"}}

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.deletes:
            yield from emptying.version_blockers(cloud, proposal.resource)
            if proposal.values.get("delete_with_all_objects"):
                yield from emptying.mark_blockers(cloud, proposal.resource)
            else:
                yield from emptying.object_blockers(cloud, proposal.resource)

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Loss]:
        if proposal.deletes and proposal.values.get("delete_with_all_objects"):
            yield from emptying.losses(cloud, proposal.resource["name"])

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        counts = {"x-container-object-count": "0", "x-container-bytes-used": "0"}
        return {"name": values["name"], "headers": counts | {k: v for k, v in self._headers(values).items() if v}}

    # Writing.

    def _headers(self, values: Values) -> Headers:
        metadata = {CONTAINER_METADATA + key: text for key, text in values.get("metadata", {}).items()}
        return metadata | {f.wire: values[f.name] for f in self.fields if f.wire and f.name in values}

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        # A PUT also succeeds for a container that exists, and would put our marks on someone else's.
        if read_container(cloud, values["name"]):
            raise Conflict("someone else has just created it.")
        put(cloud, [values["name"]], self._headers(values) | CONTAINER_MARKS.as_headers(marks))
        return read_container(cloud, values["name"]) or self.draft(cloud, values) | {"id": values["name"]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        removed = dict.fromkeys(delta.current["metadata"] if "metadata" in delta.changed else (), "")
        if "read_ACL" in delta.changed:  # first, as a rerun compares only the container's own
            share_segments(cloud, resource["name"], delta.changed["read_ACL"])
        self.set_headers(cloud, resource, self._headers({"metadata": removed}) | self._headers(delta.changed))

    def set_headers(self, cloud: OpenStack, resource: Resource, headers: Headers) -> None:
        """An empty value removes a header. Gateways may drop empty headers, so Swift's other spelling goes too."""
        removals = {name.replace("x-", "x-remove-", 1): "x" for name, text in headers.items() if not text}
        post(cloud, [resource["name"]], headers | removals)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        name = resource["name"]
        if values.get("delete_with_all_objects"):
            emptying.empty(cloud, name)
        emptying.require_empty(cloud, name)
        delete_by_products(cloud, name)  # the container goes last, so that a rerun still has something to delete
        cloud.remove(SWIFT, address(name))

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        headers = {name: HIDDEN if name in _SECRET_HEADERS else text for name, text in resource["headers"].items()}
        shown = in_sdk_words("object_store.v1.container.Container", headers)
        counts = {"count": shown["object_count"], "bytes": shown["bytes_used"]}
        return shown | counts | {"id": resource["id"], "name": resource["name"], "metadata": _metadata(resource)}


class ContainersInfo(Query[OpenStack]):
    name = "object_containers_info"
    summary = "List object storage containers"
    details = ("Each container takes a request, as the account's listing has no metadata and its counts lag.",)
    kind, returned_as = "object_container", "containers"
    returns = "The matching containers, with the attribute names of openstacksdk and with secrets hidden."
    fields = (
        Field("name", Text(longest=256), "The exact name.", Role.KEY, aliases=("container",)),
        Field("prefix", Text(), "What the names start with.", Role.SETTING),
    )

    def answer(self, cloud: OpenStack, values: Values) -> list[dict[str, Any]]:
        prefix = values.get("prefix", "")
        names = [values["name"]] if "name" in values else [row["name"] for row in listing(cloud, prefix=prefix)]
        found = read_each(cloud, read_container, ((name,) for name in names if name.startswith(prefix)))
        return [cloud.kinds[self.kind].present(cloud, container, {}) for container in found]
