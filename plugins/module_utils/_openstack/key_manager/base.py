# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What secrets and containers share: listings, marks, and being replaced while they are in use."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, cast

from ..._engine.errors import NotOffered, ServiceError
from ..._engine.kind import Order, Proposal
from ..._engine.marks import Marks, is_bookkeeping
from ..._engine.plan import Blocker
from ..._engine.planning.identity import without_leftovers
from ..._engine.planning.survey import Found
from ..._engine.schema.pending import PENDING, is_pending
from ..._engine.schema.values import Resource, Text, Values
from ..._engine.store import Filters
from ..._engine.traits import Succeeding
from ..api.cloud import OpenStack
from ..api.info import KindQuery
from ..api.marks import BodyStore
from ..api.paging import Paging, list_all
from ..api.project_login import Holding, NeedsProjectLogin
from ..api.reads import once, read_each
from ..api.rest import NAME, UUID, Listing, RestKind
from .metadata import as_keys, change_keys, marks_in, read_metadata
from .references import KIND, URL, as_written, at_url
from .service import BARBICAN
from .users import OCTAVIA_KINDS, load_balancer_users

MARKS = "marks"  # the attribute is missing where they cannot be read
# Barbican gives at most 100 rows, and sorts them by a time in whole seconds or not at all. Rows of one second may
# swap places from page to page, so each further attempt ends its pages elsewhere.
_PAGE_SIZES = (100, 97, 89, 83)


KEY_MANAGER_NAME = replace(NAME, type=Text(blank=True, trimmed=True))


@dataclass
class _Offsets(Paging):
    """The pages of one listing. If a row goes meanwhile, an offset skips another one, which only the totals reveal."""

    totals: set[int] = field(default_factory=set)
    parameter = "offset"

    def next_start(self, page: Any, rows: Sequence[Resource], read: int) -> str | None:
        self.totals.add(page["total"])
        return str(read) if rows and read < page["total"] else None


class _OnSecret(BodyStore):
    def read(self, resource: Resource) -> Marks:
        return dict(resource.get(MARKS, {}))

    def can_write(self, resource: Resource) -> bool:
        return MARKS in resource

    def write(self, cloud: OpenStack, kind: BarbicanKind, resource: Resource, marks: Marks) -> None:
        if place := kind.mark_place(resource):
            secret_id, prefix = place
            change_keys(cloud, secret_id, as_keys(self.read(resource), prefix), as_keys(marks, prefix))


MARK_STORE = _OnSecret()


class BarbicanKind(RestKind, Succeeding, NeedsProjectLogin):
    service, mark_store, singular = BARBICAN, MARK_STORE, ""
    can_be_renamed = polls_by_listing = False
    url_attribute: ClassVar[str]

    def mark_place(self, resource: Resource) -> tuple[str, str] | None:
        """The secret whose metadata holds the resource's marks, and the start of their keys."""
        raise NotImplementedError

    def order(self, values: Values) -> Order:
        return Order(outlasts=("loadbalancer", *OCTAVIA_KINDS))

    # Reading.

    def reshape(self, row: Resource) -> Resource:
        return row | {"name": row.get("name") or ""} | at_url(row[self.url_attribute])

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        # Barbican decodes a name twice and takes it for an SQL pattern, in which "_" is any one character.
        name = {"name": re.sub("[^A-Za-z0-9.-]", "_", filters["name"])} if filters.get("name") else {}
        for size in _PAGE_SIZES:
            pages = _Offsets()
            rows = list_all(
                cloud, replace(BARBICAN, paging=pages), self.collection, self.plural, name | {"limit": size}
            )
            distinct = {row[self.url_attribute]: row for row in rows}
            if pages.totals == {len(distinct)}:
                return list(distinct.values())
        raise ServiceError(f"{BARBICAN} keeps changing {self.collection} between its pages, so it cannot be trusted.")

    def named(self, cloud: OpenStack, listing: Listing, text: str, **filters: Any) -> list[Resource]:
        """Only a listing tells that a resource is the project's own."""
        by_id = [row for row in cloud.where(listing) if row["id"] == text] if UUID.fullmatch(text) else []
        return by_id or cloud.where(listing, name=text)

    def detailed(self, cloud: OpenStack, rows: Sequence[Resource]) -> list[Resource]:
        """The rows with what takes a request for each, and without those that have just gone."""
        places = (self.mark_place(row) for row in rows if not is_pending(row["id"]))
        read_each(cloud, read_metadata, [place[:1] for place in places if place])
        return list(filter(None, (row if is_pending(row["id"]) else self.with_details(cloud, row) for row in rows)))

    def with_details(self, cloud: OpenStack, row: Resource) -> Resource | None:
        raise NotImplementedError

    def stored_marks(self, cloud: OpenStack, resource: Resource) -> Resource:
        """The attribute with the marks, if they can be read."""
        if place := self.mark_place(resource):
            found = once(cloud, read_metadata, place[0]) or {"metadata": {}}
            return {MARKS: marks_in(found["metadata"], place[1])} if "metadata" in found else {}
        return {}

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        return self.detailed(cloud, super().find(cloud, identity))

    def holdings(self, cloud: OpenStack, project_id: str) -> list[Holding]:
        return [Holding(Found(self, one).loss(one["name"]), can_be_entry=False) for one in self.candidates(cloud)]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        latest = super().refresh(cloud, resource)
        return latest and self.with_details(cloud, latest)

    def everything(self, cloud: OpenStack) -> list[Resource]:
        """What has no name is a by-product, such as the key of an encrypted volume."""
        return self.detailed(cloud, [row for row in super().everything(cloud) if row["name"]])

    def lookup(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        if "://" in text or (UUID.fullmatch(text) and not cloud.offers(BARBICAN.type)):
            resource = as_written(text)
            return [resource] if resource[KIND] == self.name else []
        if UUID.fullmatch(text) and (found := self._with_id(cloud, text)) is not None:
            return found
        try:
            found = cloud.where(self.listing(cloud), name=text)
        except NotOffered:
            return []
        return without_leftovers(self, self.detailed(cloud, found))[0] if len(found) > 1 else found

    def _with_id(self, cloud: OpenStack, text: str) -> list[Resource] | None:
        """It may be another project's. Empty if this user may not see it, and None if there is none."""
        try:
            return cloud.where(self.listing(cloud), id=text) or cloud.where(self.visible(), id=text) or None
        except ServiceError as error:
            if error.status != 403:
                raise
            return []

    # Planning.

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.deletes:
            if self.mark_place(proposal.resource) and MARKS not in proposal.resource:
                yield Blocker("this user may not read its marks, so it may be protected. Ask its creator to delete it.")
            yield from load_balancer_users(cloud, proposal.resource, self.url(proposal.resource, "acl"))

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return {KIND: self.name, "name": values["name"]}

    # Reporting.

    def shown(self, resource: Resource, attributes: Mapping[str, str]) -> dict[str, Any]:
        """Only the listed attributes, as a draft also holds its payload."""
        names = {"id": "id", "name": "name", "status": "status", "created_at": "created", "updated_at": "updated"}
        marks = {name: text for name, text in self.marks(resource).items() if not is_bookkeeping(f"plumbline.{name}")}
        shown = {name: resource.get(attribute) for name, attribute in {**names, **attributes}.items()}
        return shown | {self.url_attribute: resource.get(URL, PENDING), MARKS: marks}


class BarbicanQuery(KindQuery):
    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        return cast(BarbicanKind, cloud.kinds[self.kind]).detailed(cloud, super().resources(cloud, values))
