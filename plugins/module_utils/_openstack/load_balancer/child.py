# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one mechanism for all that lives in a load balancer: find it in its parent, wait, write, wait, check."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, ClassVar, TypeVar, cast

from ..._engine.errors import Conflict, Failure, quoted
from ..._engine.kind import Health, Proposal
from ..._engine.marks import BY_EXACT_LIST, OWNER, SUCCEEDS, TWIN, Marks
from ..._engine.plan import Blocker
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.pending import is_pending, without_serials
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Resource, Values, without
from ..._engine.traits import Beside, Bundle, Bundled, Coexisting
from ..api.cloud import OpenStack, path
from ..api.info import KindQuery
from ..api.rest import Listing, rest_kind
from .base import OctaviaKind
from .service import OCTAVIA
from .tree import Tree
from .turns import ROOT, in_turn, read_root, refuse_failed_root

T = TypeVar("T")


IN_LOAD_BALANCER = (("load_balancer", "load_balancer"),)
LOAD_BALANCER = Field(
    "load_balancer",
    Ref("loadbalancer", on_delete=OnDelete.PARENT),
    "The load balancer that it is in. Other names are then looked up only there.",
    Role.KEY,
    aliases=("loadbalancer",),
    wire=ROOT,
)


class Child(OctaviaKind, Bundled, Coexisting[OpenStack]):
    """Each resource carries the ids of its parent and of its load balancer, which Octavia gives only in part."""

    parent: ClassVar[str] = LOAD_BALANCER.name  # the field that refers to what holds it
    joins_tree: ClassVar[bool] = True
    polls_by_listing = False  # a listing would not show the state of the load balancer

    @property
    def parent_key(self) -> str:
        return self.field[self.parent].api_name

    @property
    def parent_kind(self) -> str:
        return cast(Ref, self.field[self.parent].type).kind

    # Reading.

    def label(self, values: Values) -> str:
        return str(values.get("name") or f"{values.get(self.parent, '')} {self.place(values)}".strip())

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        """Without a name, all that the given parents hold."""
        parent = identity.get(self.parent)
        filters = {self.parent_key: parent} if parent else {}
        rows = [self._placed(cloud, row, parent) for row in self.rows(cloud, identity, **filters)]
        return [row for row in rows if row.get(ROOT) == identity.get("load_balancer", row.get(ROOT))]

    def rows(self, cloud: OpenStack, identity: Values, **filters: Any) -> list[Resource]:
        listing = self.listing(cloud, identity)
        if "name" in identity:
            return self.named(cloud, listing, identity["name"], **filters)
        return cloud.where(listing, **filters)

    def _placed(self, cloud: OpenStack, row: Resource, parent: Link | None) -> Resource:
        if ROOT in row:
            return row
        known = [parent.resource] if parent and ROOT in parent.resource else []
        parents = known or cloud.kinds[self.parent_kind].lookup(cloud, row[self.parent_key], {})
        return row | {ROOT: parents[0][ROOT] if parents else ""}

    def everything(self, cloud: OpenStack) -> list[Resource]:
        return self.find(cloud, {})

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        """Only by the direct parent, as the engine walks down the tree by itself."""
        return self.find(cloud, {field.name: target}) if field.name == self.parent else []

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        """A child counts as busy, and as not yet gone, until its load balancer is at rest."""
        root = read_root(cloud, resource[ROOT])
        if root is None:
            return None
        refuse_failed_root(cloud, root)
        latest = super().refresh(cloud, resource)
        latest = latest and latest | {key: resource[key] for key in (ROOT, self.parent_key)}
        return (latest or resource) | {"status": root["status"]} if self.health(root) is Health.BUSY else latest

    def fault(self, cloud: OpenStack, resource: Resource) -> str:
        return "the provider could not apply it, and only Octavia's log says why"

    # Planning.

    def place(self, values: Values) -> str:
        """What sets it apart in its parent, other than a name."""
        return ""

    def rivals(self, cloud: OpenStack, values: Values) -> list[Resource]:
        """What already has the place that these values ask for."""
        return []

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        parents = (
            value.resource for name, value in values.items() if name in self.identity(values) and _is_link(value)
        )
        root = next((one[ROOT] for one in (*parents, resource or {}) if ROOT in one), None)
        if root and "load_balancer" not in values:
            values = values | {"load_balancer": root if _is_link(root) else LOAD_BALANCER.type.load(root)}
        return values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        values = proposal.values
        rivals = self.rivals(cloud, values) if proposal.builds else []
        own = (
            {one.get("id") for one in (proposal.resource, *self.find(cloud, self.identity(values)))}
            if rivals
            else set()
        )
        for rival in (one for one in rivals if one["id"] not in own):
            yield Blocker(
                f"{self.name} {quoted(rival.get('name', ''))} ({without_serials(rival['id'])}) is already the "
                f"{self.place(values)}. Change that one, or remove it first.",
                frozenset({(self.name, rival["id"])}),
            )

    def beside(self, cloud: OpenStack, creation: Proposal) -> Beside | None:
        return None if self.rivals(cloud.as_found(), creation.values) else Beside(creation.values)

    def lock(self, values: Values, resource: Resource) -> str | None:
        return resource.get(ROOT)

    def bundle(self, values: Values, draft: Resource) -> Bundle | None:
        return Tree(draft[ROOT]) if self.joins_tree and is_pending(draft.get(ROOT)) else None

    # Writing.

    def write(self, cloud: OpenStack, resource: Resource, send: Callable[[], T]) -> T:
        """Every write goes through here. The resource may be a draft."""

        def guarded() -> T:
            if self.parent_key != ROOT:
                refuse_failed(cloud, self.parent_kind, resource[self.parent_key])
            return send()

        return in_turn(cloud, resource[ROOT], guarded)

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        body = super().create_body(cloud, values)
        return {key: value for key, value in body.items() if key != ROOT or self.parent_key == ROOT}

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        position = {ROOT: str(values["load_balancer"]), self.parent_key: str(values[self.parent])}
        post = partial(super().create, cloud, values, marks)

        def send() -> Resource:
            # Octavia allows namesakes, and a run on another machine may have had its turn first.
            if marks.keys().isdisjoint((TWIN, SUCCEEDS)) and self.find(cloud, self.identity(values)):
                raise Conflict("someone else created it meanwhile, in another form. Run again to see what differs.")
            return post()

        return self.write(cloud, position, send) | position

    def send_update(self, cloud: OpenStack, resource: Resource, body: dict[str, Any]) -> None:
        self.write(cloud, resource, partial(super().send_update, cloud, resource, body))

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        self.write(cloud, resource, partial(cloud.remove, OCTAVIA, self.url(resource)))

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        position = {key: str(resource[key]) for key in (ROOT, self.parent_key) if key in resource}
        return super().present(cloud, resource, values) | position


class NestedChild(Child):
    """One whose URL lies under its parent's, so that it is listed once for each parent."""

    parent_collection: ClassVar[str]

    def collection_path(self, values: Mapping[str, Any]) -> str:
        return self.parent_collection + path(values.get(self.parent) or values[self.parent_key]) + self.collection

    def source(self, cloud: OpenStack, values: Values) -> Listing | None:
        return self.listing(cloud, values) if self.parent in values else None

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        if self.parent in identity:
            return super().find(cloud, identity)
        parents = cloud.kinds[self.parent_kind].find(cloud, {k: v for k, v in identity.items() if k == "load_balancer"})
        return [row for parent in parents if parent.get(self.plural) for row in self.under(cloud, parent, identity)]

    def under(self, cloud: OpenStack, parent: Resource, identity: Values | None = None) -> list[Resource]:
        return self.find(cloud, (identity or {}) | {self.parent: Ref(self.parent_kind).link(parent)})

    def rows(self, cloud: OpenStack, identity: Values, **filters: Any) -> list[Resource]:
        return [row | {self.parent_key: str(identity[self.parent])} for row in super().rows(cloud, identity)]

    def list_entry_marks(self, cloud: OpenStack, parent: Resource) -> Marks:
        """What an exact list adds gets no owner, or it would be pruned once the list is omitted."""
        return {BY_EXACT_LIST: "true"} if OWNER in cloud.kinds[self.parent_kind].marks(parent) else {}

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return {key: value for key, value in super().create_body(cloud, values).items() if key != self.parent_key}


def nested_kind(cloud: OpenStack, name: str) -> NestedChild:
    return cast(NestedChild, cloud.kinds[name])


def refuse_failed(cloud: OpenStack, kind_name: str, resource_id: str) -> None:
    """A parent in ERROR refuses changes to what it holds, in the words that a busy load balancer uses."""
    kind = rest_kind(cloud, kind_name)
    found = kind.fetch(cloud, kind.url({"id": resource_id}))
    if found and kind.health(found) is Health.FAILED:
        raise Failure(
            f"{kind_name} {quoted(found['name'])} ({resource_id}) is in ERROR, so nothing in it can change. "
            "Recreate it with `allow_replace: true` on its own task."
        )


def _is_link(value: object) -> bool:
    return isinstance(value, Link)


def narrowing(name: str, kind: str) -> Field:
    """An option of a query that names a parent."""
    return Field(name, Ref(kind, within=IN_LOAD_BALANCER), f"Only those of this {name}.", Role.KEY)


class ChildQuery(KindQuery):
    def answer(self, cloud: OpenStack, values: Values) -> list[dict[str, Any]]:
        """With `all_projects`, the parents too are looked for in every project."""
        view = cloud.within(None)
        view.lists_all_projects = bool(values.get("all_projects"))
        return super().answer(view, values)

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        kind, pattern = cloud.kinds[self.kind], values.get("name")
        identity = {f.name: values[f.name] for f in self.fields if f.role is Role.KEY and f.name in values}
        found = [] if pattern is None else kind.find(cloud, identity)
        if found or (pattern is not None and not set(pattern) & set("*?[")):
            return found
        rows = kind.find(cloud.reading_many(), without(identity, "name"))  # which lists the parents once
        return [row for row in rows if pattern is None or fnmatchcase(row["name"], pattern)]
