# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What clusters and their templates share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._engine.kind import Proposal
from ..._engine.schema.fields import Field, Note
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Resource, Values, without
from ..._engine.store import Filters
from ..._engine.traits import PartlyExported
from ..api.cloud import OpenStack
from ..api.rest import Listing, RestKind
from .labels import masked, secret_labels
from .service import MAGNUM

FLAVOR = Ref("compute_flavor", on_delete=OnDelete.KEEP)
KEYPAIR = Ref("keypair", by="name", on_delete=OnDelete.KEEP)

_AS_WRITTEN: Note[Values] = Note("as_written", {})


class MagnumKind(RestKind, PartlyExported[OpenStack]):
    """Magnum stores a reference as the name or id that it was sent, and looks a name up for each new node.

    A name is therefore sent as a name, and read as the resource that has it now. So a newer image under the same name
    is no difference, which matters as a template that is in use cannot change.
    """

    service = MAGNUM
    singular = ""
    filterable = False
    polls_by_listing = False

    def prepare(self, values: Values) -> Values:
        return values | _AS_WRITTEN.set({f.name: values[f.name] for f, ref in self.single_refs if f.name in values})

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        """Magnum refuses every filter."""
        return {}

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        observed = super().observe(cloud, resource, fields)
        for field in fields:
            if isinstance(field.type, Ref) and field.type.by == "id" and (text := observed.get(field.name)):
                found = cloud.kinds[field.type.kind].lookup(cloud.as_found(), text, {})
                observed[field.name] = found[0]["id"] if len(found) == 1 else text
        return observed

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        for labels in (values.get("labels"), (resource or {}).get("labels")):
            cloud.secret_values.update(secret_labels(labels).values())
        return values

    def as_sent(self, values: Values, declared: Values) -> dict[str, Any]:
        """The body for these values, with the name where the declaration gives one."""
        body, written = self.body(values), _AS_WRITTEN.of(declared)
        for name, text in written.items():
            link = values.get(name)
            if isinstance(link, Link) and link.resource.get("name") == text and link.kind != "coe_cluster_template":
                body[self.field[name].api_name] = text
        return body

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return {name: value for name, value in self.as_sent(values, values).items() if value != ""}

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        return without(super().export(cloud, resource), *(["labels"] if secret_labels(resource["labels"]) else []))

    def left_out(self, cloud: OpenStack, resource: Resource, names: list[str]) -> list[str]:
        return [*names, *(["labels"] if secret_labels(resource["labels"]) else [])]

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        return super().export(cloud, replacement.resource) | replacement.values

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        labels = {"labels": masked(resource.get("labels") or {})}
        return super().present(cloud, resource | labels, values) | {"id": resource["id"], "uuid": resource["id"]}
