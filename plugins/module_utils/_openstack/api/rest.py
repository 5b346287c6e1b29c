# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The base of every kind that is an ordinary REST collection."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, cast, final

from ..._engine.errors import NotFound
from ..._engine.kind import Health, Kind, Tenancy
from ..._engine.marks import Marks, is_bookkeeping
from ..._engine.schema.containers import ListOf, Struct
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.pending import is_pending
from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Resource, Text, Value, Values
from ..._engine.store import Filters
from ..._engine.traits import WithCandidates
from .cloud import OpenStack, path
from .marks import BodyStore
from .paging import list_all
from .sdk_words import in_sdk_words
from .service import Service

UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")

NAME = Field(
    "name", Text(blank=True), "The name, matched exactly, or the id of an existing one.", Role.KEY, required=True
)
DESCRIPTION = Field("description", Text(free=True), "A description.")
PROJECT = Field(
    "project",
    Ref("project"),
    "The name or id of the project to work in, for admins. Without it, the project of the credentials.",
    Role.SCOPE,
)


@dataclass(frozen=True)
class Listing:
    """The resources of one kind in one project, or, with no project, all that the user can see."""

    of: RestKind
    url_path: str
    project_id: str | None
    is_whole: bool = False  # it is read at once though it spans all projects

    @property
    def kind(self) -> str:
        return self.of.name

    def reads_whole(self, many_wanted: bool) -> bool:
        return self.is_whole or not self.of.filterable or (many_wanted and self.project_id is not None)

    def read(self, cloud: OpenStack, filters: Filters) -> list[Resource]:
        if is_pending(self.project_id) or "known%20after%20apply" in self.url_path:
            return []
        if "id" in filters:
            rows = list(filter(None, [self.of.fetch(cloud, self.url_path + path(filters["id"]))]))
        else:
            try:
                rows = [self.of.normalize(row) for row in self.of.list_rows(cloud, self, filters)]
            except NotFound:
                if self.url_path == self.of.collection:
                    raise
                return []  # the parent in the URL has just gone, and has taken these along
        owner = self.of.project_attribute
        return [row for row in rows if self.project_id is None or row.get(owner, self.project_id) == self.project_id]


class RestKind(Kind[OpenStack], WithCandidates[OpenStack]):
    service: ClassVar[Service]
    mark_store: ClassVar[BodyStore | None]
    collection: ClassVar[str]  # the URL path
    singular: ClassVar[str]  # the key around one resource in a body, if any
    plural: ClassVar[str]
    sdk_class: ClassVar[str] = ""  # gives results the attribute names that users know
    list_suffix: ClassVar[str] = ""
    filterable: ClassVar[bool] = True  # false where the API cannot filter, so that the whole list is read once
    project_attribute: ClassVar[str] = "project_id"
    busy_states: ClassVar[tuple[str, ...]] = ()
    failed_states: ClassVar[tuple[str, ...]] = ()
    # False where a second DELETE fails or does harm. A lost answer then raises Uncertain, and the engine looks first.
    deletion_is_repeatable: ClassVar[bool] = True
    id_pattern = UUID
    polls_by_listing = True

    def __init_subclass__(cls) -> None:
        """A class that names a service gets that service's mark store, unless it names its own."""
        if "service" in vars(cls):
            cls.mark_store = vars(cls).get("mark_store", cls.service.marks)
            cls.optional_service = cls.service.type if cls.service.optional else ""

    # Where it lives.

    def collection_path(self, values: Mapping[str, Any]) -> str:
        """Given a declaration's values or a resource, for kinds that live under a parent's URL."""
        return self.collection

    def url(self, resource: Resource, *more: object) -> str:
        return self.collection_path(resource) + path(resource["id"], *more)

    def source(self, cloud: OpenStack, values: Values) -> Listing | None:
        return self.listing(cloud, values)

    def listing(self, cloud: OpenStack, values: Mapping[str, Any] | None = None) -> Listing:
        project_id = None if self.tenancy is Tenancy.CLOUD or cloud.lists_all_projects else cloud.project_id
        return Listing(self, self.collection_path(values or {}), project_id, cloud.lists_all_projects)

    def visible(self) -> Listing:
        return Listing(self, self.collection, None)

    # Reading.

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        """Query parameters that narrow a listing. They may let too much through, but never too little."""
        scope = {"project_id": listing.project_id} if listing.project_id else {}
        return scope | {key: value for key, value in filters.items() if value not in (None, "")}

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        query, project_query = self.query(listing, filters), self.service.project_query
        if project_query and listing.project_id and listing.project_id != cloud.token_project:
            query |= project_query(listing.project_id)
        return list_all(cloud, self.service, listing.url_path + self.list_suffix, self.plural, query)

    @final
    def normalize(self, row: Resource) -> Resource:
        """A resource from the API, with `id`, `status` and its marks where the engine looks for them."""
        attributes = {"id": self.service.id_attribute, "status": self.service.status_attribute}
        row = self.reshape(row)
        row = row | {name: row[attribute] for name, attribute in attributes.items() if attribute in row}
        return self.mark_store.extract(row) if self.mark_store else row

    def reshape(self, row: Resource) -> Resource:
        """Applied to every resource that the API returns, to add or flatten attributes."""
        return row

    def unwrap(self, body: Any) -> Resource:
        return self.normalize(body[self.singular] if self.singular else body)

    def fetch(self, cloud: OpenStack, url_path: str) -> Resource | None:
        try:
            return self.unwrap(cloud.get(self.service, url_path))
        except NotFound:
            return None

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return self.fetch(cloud, self.url(resource))

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        filters = {self.field[name].api_name: value for name, value in identity.items() if name != "name"}
        listing = self.listing(cloud, identity)
        if "name" not in identity:
            return cloud.where(listing, **filters)
        return self.named(cloud, listing, identity["name"], **filters)

    def named(self, cloud: OpenStack, listing: Listing, text: str, **filters: Any) -> list[Resource]:
        """The resources that have this text as their name or id."""
        is_id = self.id_pattern and self.id_pattern.fullmatch(text)
        keys = ("id", "name") if is_id else ("name",) if self.filterable else ("name", "id")
        return next(filter(None, (cloud.where(listing, **{key: text}, **filters) for key in keys)), [])

    def lookup(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        return self.find(cloud, {**within, "name": text}) or self.lookup_shared(cloud, text, within)

    def lookup_shared(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        """What other projects offer under this name, for when the task's own has nothing."""
        return []

    def everything(self, cloud: OpenStack) -> list[Resource]:
        return cloud.where(self.listing(cloud)) if self.tenancy is Tenancy.PROJECT else []

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        return cloud.where(self.listing(cloud))

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        return cloud.where(self.listing(cloud), **{field.api_name: target.id})

    def health(self, resource: Resource) -> Health:
        status = resource.get("status")
        return (
            Health.FAILED
            if status in self.failed_states
            else Health.BUSY
            if status in self.busy_states
            else Health.READY
        )

    # Writing.

    def body(self, values: Values) -> dict[str, Any]:
        """The given values of the kind's own fields, in the API's words."""
        return {
            field.api_name: to_api(field.type, values[field.name])
            for field in self.fields
            if field.name in values and field.facet is None and field.role not in (Role.SETTING, Role.SCOPE)
        }

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return self.body(values)

    def wrap(self, body: dict[str, Any]) -> dict[str, Any]:
        return {self.singular: body} if self.singular else body

    @final
    def marked_body(self, cloud: OpenStack, values: Values, marks: Marks) -> dict[str, Any]:
        body = self.create_body(cloud, values)
        return self.mark_store.stamp(body, marks) if self.mark_store else body

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        body = self.wrap(self.marked_body(cloud, values, marks))
        return self.unwrap(cloud.post(self.service, self.collection_path(values), body))

    def update_body(self, resource: Resource, delta: Delta) -> dict[str, Any]:
        body = self.body(delta.changed)
        return self.mark_store.keep(body, resource) if self.mark_store else body

    def send_update(self, cloud: OpenStack, resource: Resource, body: dict[str, Any]) -> None:
        """Set attributes. That does no harm when repeated, whatever the verb."""
        cloud.request(self.service, self.service.update_method, self.url(resource), self.wrap(body), repeatable=True)

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        self.send_update(cloud, resource, self.update_body(resource, delta))

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        if self.deletion_is_repeatable:
            cloud.remove(self.service, self.url(resource))
        else:
            cloud.request(self.service, "DELETE", self.url(resource), repeatable=False)

    # Reporting.

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        owner = {} if self.tenancy is Tenancy.CLOUD else {self.project_attribute: cloud.project_id}
        return owner | self.body(values)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        shown = dict(resource)
        if tags := resource.get("tags"):
            shown["tags"] = [tag for tag in tags if not is_bookkeeping(tag)]
        if metadata := resource.get("metadata"):
            shown["metadata"] = {key: item for key, item in metadata.items() if not is_bookkeeping(key)}
        return in_sdk_words(self.sdk_class, shown) if self.sdk_class else shown


def rest_kind(cloud: OpenStack, name: str) -> RestKind:
    return cast(RestKind, cloud.kinds[name])


def to_api(value_type: Value, value: Any) -> Any:
    if isinstance(value_type, ListOf):
        return [to_api(value_type.item, item) for item in value]
    if isinstance(value_type, Struct) and value is not None:
        return {f.api_name: to_api(f.type, value[f.name]) for f in value_type.fields if f.name in value}
    return value
