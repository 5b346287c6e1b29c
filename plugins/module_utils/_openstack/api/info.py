# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The base of the queries that list one kind."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any, ClassVar

from ..._engine.planning.resolver import Resolver
from ..._engine.provider import Query
from ..._engine.schema.containers import MapOf
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Boolean, Resource, Text, Value, Values
from .cloud import OpenStack
from .rest import Listing, RestKind, rest_kind

NAME_PATTERN = Field("name", Text(), "A name or id. If nothing has exactly this name, it is a shell pattern.", Role.KEY)
FILTERS = Field(
    "filters", MapOf(Value()), "Attributes that a resource must have, as the result names them.", Role.SETTING
)
ALL_PROJECTS = Field("all_projects", Boolean(), "List those of every project, for admins.", Role.SETTING, default=False)


class KindQuery(Query[OpenStack]):
    """Options whose role is KEY, other than the name, must equal the attribute that `wire` names."""

    fields: ClassVar[tuple[Field, ...]] = (NAME_PATTERN, FILTERS)
    returns = "The matching resources, with the attribute names of openstacksdk."

    def listings(self, cloud: OpenStack, kind: RestKind, values: Values) -> list[Listing]:
        """Where to look: the task's project, unless the caller asks for another."""
        listing = kind.listing(cloud, values)
        if values.get("all_projects") and not cloud.scope:
            return [replace(listing, project_id=None)]
        return [replace(listing, project_id=self.project_id(cloud, values)) if listing.project_id else listing]

    @staticmethod
    def project_id(cloud: OpenStack, values: Values) -> str:
        wanted = values.get("filters", {})
        return str(values.get("project_id") or wanted.get("project_id") or wanted.get("tenant_id") or cloud.project_id)

    def reader(self, cloud: OpenStack, listed: list[Resource]) -> OpenStack:
        """The view in which `admits` and `present` read what else they need."""
        return cloud.reading_many() if len(listed) > 1 else cloud

    def admits(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        return True

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return cloud.kinds[self.kind].present(cloud, resource, {})

    def answer(self, cloud: OpenStack, values: Values) -> list[dict[str, Any]]:
        cloud, values = self._resolved(cloud, values)
        if values.get("all_projects") and cloud.is_admin is False:
            cloud.warn("These credentials lack the role admin, so `all_projects` lists only what they may see.")
        listed = self.resources(cloud, values)
        reader = self.reader(cloud, listed)
        found = [resource for resource in listed if self.admits(reader, resource, values)]
        presented = ((resource, self.present(reader, resource, values)) for resource in found)
        return [shown for resource, shown in presented if _has(resource | shown, values.get("filters", {}))][
            : values.get("limit")
        ]

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        kind = rest_kind(cloud, self.kind)
        listings, name = self.listings(cloud, kind, values), values.get("name")
        exact = {f.api_name: values[f.name] for f in self.fields if f.role is Role.KEY and f.name in values}
        exact.pop("name", None)
        found = [row for listing in listings for row in kind.named(cloud, listing, name, **exact)] if name else []
        if not found and (name is None or set(name) & set("*?[")):
            rows = (row for listing in listings for row in cloud.where(listing, **exact))
            found = [row for row in rows if name is None or fnmatchcase(row.get("name") or "", name)]
        return list({row["id"]: row for row in found}.values())

    def _resolved(self, cloud: OpenStack, values: Values) -> tuple[OpenStack, Values]:
        resolver = Resolver(missing="Nothing can match.")
        for field in sorted(self.fields, key=lambda field: field.role is not Role.SCOPE):
            values = resolver.resolve(cloud, self, values, [field.name])
            if field.role is Role.SCOPE:
                cloud = cloud.within(values.get(field.name))
        return cloud, values


def _has(attributes: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    return all(_fits(attributes.get(key), value) for key, value in wanted.items())


def _fits(actual: Any, wanted: Any) -> bool:
    if isinstance(wanted, Mapping):
        return isinstance(actual, Mapping) and _has(actual, wanted)
    if isinstance(actual, list):
        return all(
            any(_fits(item, one) for item in actual) for one in (wanted if isinstance(wanted, list) else [wanted])
        )
    if isinstance(actual, bool) or isinstance(wanted, bool):
        return str(actual).lower() == str(wanted).lower()
    return str(actual) == str(wanted)
