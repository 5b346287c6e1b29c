# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What Ironic's kinds share: two ways to be found, JSON patches, and the lock on a node."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from ..._engine.errors import Conflict, InvalidInput, NotFound, Transient
from ..._engine.kind import Tenancy
from ..._engine.marks import Marks
from ..._engine.retry import retrying
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.values import Resource, Values, without
from ..._engine.store import Filters
from ..api.cloud import OpenStack, path
from ..api.rest import UUID, Listing, RestKind
from .service import IRONIC
from .values import NAME_PATTERN, Extra, Uuid, masked

ID = Field(
    "id",
    Uuid(),
    "Its id, which a new one is given. With this, a resource is found by it alone.",
    Role.KEY,
    aliases=("uuid",),
    wire="uuid",
    unset=Unset.OMITTED,
    described=False,
)
EXTRA = Field("extra", Extra(), "The exact free-form data.", unwatched="Inspection and other tools write there too.")

_NO_NAMES = ("detail", "validate", ".", "..")  # in a URL, these mean something else
_FILTERS = {"address": "address", "node_uuid": "node", "portgroup_uuid": "portgroup"}


class _Locked(Transient):
    """A conductor holds the node, as it does briefly whenever it checks the power state."""


def write(cloud: OpenStack, method: str, url_path: str, body: Any = None, *, repeatable: bool = False) -> Any:
    def attempt() -> Any:
        try:
            return cloud.request(IRONIC, method, url_path, body, repeatable=repeatable)
        except Conflict as error:
            if "is locked by" in error.words:
                raise _Locked(str(error), status=error.status, words=error.words) from None
            raise

    return retrying(attempt, _Locked, cloud.deadline)


def patch(cloud: OpenStack, url_path: str, changes: Mapping[str, Any]) -> None:
    """Set each attribute, or with None remove it. A key may lead into a mapping, as "properties/cpus" does."""
    operations = [
        {"op": "remove", "path": f"/{key}"} if value is None else {"op": "add", "path": f"/{key}", "value": value}
        for key, value in changes.items()
    ]
    if operations:
        write(cloud, "PATCH", url_path, operations, repeatable=None not in changes.values())


@dataclass(frozen=True)
class _Listing(Listing):
    """Ironic cannot filter by name or id, but takes either in a URL."""

    takes_names: bool = True

    def reads_whole(self, many_wanted: bool) -> bool:
        return many_wanted

    def read(self, cloud: OpenStack, filters: Filters) -> list[Resource]:
        name = filters.get("name", "") if self.takes_names else ""
        if address := filters.get("uuid") or (name not in _NO_NAMES and NAME_PATTERN.fullmatch(name) and name):
            return list(filter(None, [self.of.fetch(cloud, self.url_path + path(address))]))
        try:
            return super().read(cloud, filters)
        except NotFound:
            if filters.keys().isdisjoint(("node_uuid", "portgroup_uuid")):
                raise
            return []  # the parent has just gone


class IronicKind(RestKind):
    """A resource is found by its id if that is given, and the `natural_key` can then change in place."""

    service = IRONIC
    tenancy = Tenancy.CLOUD
    singular, list_suffix = "", "/detail"
    polls_by_listing = False
    natural_key: ClassVar[str] = "name"

    def prepare(self, values: Values) -> Values:
        if UUID.fullmatch(values.get("name", "")):
            values = {"id": ID.type.parse(values["name"])} | without(values, "name")
        if not values.keys() & {"id", self.natural_key}:
            raise InvalidInput(f"give {self.natural_key} or id.")
        return values

    def identity(self, values: Values) -> Values:
        return next(({name: values[name]} for name in ("id", self.natural_key) if values.get(name)), {})

    def label(self, values: Values) -> str:
        return str(values.get(self.natural_key) or values.get("id", ""))

    def listing(self, cloud: OpenStack, values: Mapping[str, Any] | None = None) -> Listing:
        return self.visible()

    def visible(self) -> Listing:
        return _Listing(of=self, url_path=self.collection, project_id=None, takes_names=self.natural_key == "name")

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        """Ironic takes one filter at a time."""
        return next(({word: filters[key]} for key, word in _FILTERS.items() if key in filters), {})

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        if "name" in identity:
            return self.named(cloud, self.visible(), identity["name"])
        return cloud.where(self.visible(), **{self.field[name].api_name: value for name, value in identity.items()})

    def named(self, cloud: OpenStack, listing: Listing, text: str, **filters: Any) -> list[Resource]:
        """By `uuid` and not `id`, so that a reference finds the draft of a resource whose id is given."""
        if UUID.fullmatch(text.lower()):
            return cloud.where(listing, uuid=ID.type.parse(text), **filters)
        return cloud.where(listing, name=text, **filters)

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return {key: value for key, value in self.body(values).items() if value != ""}

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        return self.unwrap(write(cloud, "POST", self.collection, self.marked_body(cloud, values, marks)))

    def send_update(self, cloud: OpenStack, resource: Resource, body: dict[str, Any]) -> None:
        patch(cloud, self.url(resource), {key: None if value == "" else value for key, value in body.items()})

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        write(cloud, "DELETE", self.url(resource), repeatable=True)

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        documents = {key: masked(item) for key, item in resource.items() if isinstance(item, (dict, list))}
        return super().present(cloud, resource | documents, values)
