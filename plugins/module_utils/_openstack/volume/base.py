# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What Cinder's kinds share: names, metadata and marks."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput, ServiceError, quoted
from ..._engine.kind import Health
from ..._engine.marks import Marks
from ..._engine.schema.containers import respelled
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Boolean, Resource, Text, Values, without
from ..._engine.store import Filters
from ..api import marks, rest
from ..api.cloud import OpenStack, path
from ..api.rest import Listing, RestKind
from .service import CINDER

_KEY = re.compile(r"[a-zA-Z0-9_:. /-]+")
_CINDERS_OWN_KEYS = ("attached_mode", "readonly")
RESTORED_FROM = "src_backup_id"  # the key of the metadata in which Cinder records a volume's backup
_FILTERED_MESSAGES = "3.5"
_ALLOCATION_UNIT = 8
_BEING_COPIED = ("backing-up", "uploading")


class Stripped(Text):
    """Cinder strips names and descriptions, so text with a space at either end would never be found again."""

    def parse(self, given: Any) -> str:
        return super().parse(given).strip()


class Key(Text):
    def parse(self, given: Any) -> str:
        if not _KEY.fullmatch(key := super().parse(given)):
            raise InvalidInput("Cinder allows only ASCII letters, digits, spaces and -_:./")
        return key


class Metadata(marks.Metadata):
    def __init__(self) -> None:
        super().__init__(keys=Key())

    def parse(self, given: Any) -> dict[str, Any]:
        metadata = without(super().parse(given), RESTORED_FROM)
        for key in metadata:
            if key in _CINDERS_OWN_KEYS:
                raise InvalidInput(f"key {quoted(key)}: Cinder sets it by itself, so leave it out.")
        return metadata

    def load(self, observed: Any) -> dict[str, Any]:
        return without(super().load(observed), *_CINDERS_OWN_KEYS, RESTORED_FROM)


def set_metadata(cloud: OpenStack, url: str, resource: Resource, metadata: Values, own_marks: Marks) -> None:
    """Leave a volume or snapshot with exactly this metadata and these marks, beside what Cinder has recorded."""
    recorded = {key: item for key, item in resource["metadata"].items() if key == RESTORED_FROM}
    cloud.put(CINDER, url, {"metadata": metadata | marks.as_metadata(own_marks) | recorded})


def act(
    cloud: OpenStack, volume: Resource, action: Values, microversion: str = "", *, repeatable: bool = False
) -> None:
    url = path("volumes", volume["id"], "action")
    cloud.request(CINDER, "POST", url, action, microversion=microversion, repeatable=repeatable)


class _Metadata(Facet[OpenStack]):
    def __init__(self, collection: str) -> None:
        self._collection = collection

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        metadata, kept = delta.changed["metadata"], marks.in_metadata(resource["metadata"])
        url = self._collection + path(resource["id"], "metadata")
        if in_the_way := {key.casefold() for key in respelled(metadata, delta.current["metadata"])}:
            rest = {key: item for key, item in metadata.items() if key.casefold() not in in_the_way}
            set_metadata(cloud, url, resource, rest, kept)
        set_metadata(cloud, url, resource, metadata, kept)


NAME = replace(rest.NAME, type=Stripped(blank=True), aliases=("display_name",))
DESCRIPTION = replace(rest.DESCRIPTION, type=Stripped(free=True), aliases=("display_description",))
STATUS_FILTER = Field("status", Text(), "Only those with this status, such as V(available).", Role.KEY)
DETAILS = Field("details", Boolean(), "Has no effect, as results always come in full.", Role.SETTING)


def metadata_field(collection: str) -> Field:
    return Field("metadata", Metadata(), "The exact metadata.", facet=_Metadata(collection))


def in_whole_units(size: int) -> int:
    """The GiB that PowerFlex allocates. Cinder shows them once the volume has been made."""
    return -(-size // _ALLOCATION_UNIT) * _ALLOCATION_UNIT


def never_shrinks(volume: Resource, option: str) -> str:
    return (
        "A volume never shrinks, not even with `allow_replace: true`. "
        f"Give its present size, {volume['size']}, or name `{option}` in `ignore_changes`."
    )


class CinderKind(RestKind):
    service, list_suffix = CINDER, "/detail"
    holds_data = True
    deletion_clears_failure = shows_deletion = True
    deletion_is_repeatable = False  # Cinder answers 400 to deleting what it is already deleting

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        scope = {} if listing.project_id else {"all_tenants": True}
        return scope | {key: filters[key] for key in ("name", "status", "volume_id") if filters.get(key)}

    def reshape(self, row: Resource) -> Resource:
        return row | {"name": row.get("name") or ""}

    def health(self, resource: Resource) -> Health:
        return Health.OCCUPIED if resource.get("status") in _BEING_COPIED else super().health(resource)

    def fault(self, cloud: OpenStack, resource: Resource) -> str:
        latest = {"resource_uuid": resource["id"], "sort": "created_at:desc", "limit": 1}
        with suppress(ServiceError):  # the failure itself matters more than its reason
            found = cloud.request(CINDER, "GET", "/messages", params=latest, microversion=_FILTERED_MESSAGES)
            return "".join(message["user_message"] for message in found["messages"])
        return ""

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return super().draft(cloud, values) | {"status": "available", "metadata": values.get("metadata", {})}

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        body = self.body(values) | {"metadata": values.get("metadata", {})}
        return {key: value for key, value in body.items() if value}

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        shown = super().present(cloud, resource, values)
        return shown | {"project_id": shown["project_id"] or cloud.project_id}
