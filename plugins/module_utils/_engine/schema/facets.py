# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reading and writing a resource's fields, in groups that share an API call."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .fields import Field, Role
from .table import Table
from .values import Resource, Values

C = TypeVar("C", bound="Cloud")

if TYPE_CHECKING:
    from ..cloud import Cloud


@dataclass(frozen=True)
class Delta:
    """What a facet has to write."""

    changed: Values  # the fields to write, with their wanted values
    current: Values  # the same fields as they are now
    wanted: Values  # the whole declaration, for context
    wait: bool = True  # false lets a facet return once its last write is accepted, without checking that it took


class Facet(Generic[C]):
    """Fields that are read and written together, such as a router's interfaces and routes."""

    def observe(self, cloud: C, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        """The fields' values in the API's form. One that is left out is reported as unchecked."""
        return {
            field.name: field.read(resource) if field.read else resource[field.api_name]
            for field in fields
            if field.read or field.api_name in resource
        }

    def update(self, cloud: C, resource: Resource, delta: Delta) -> None:
        """Write the difference. After a write whose outcome is unknown, this is called again with a new delta."""
        raise NotImplementedError


class FacetedTable(Table, Facet[C]):
    """A table whose fields can be read from a resource. It is itself the facet of each field that names no other."""

    @cached_property
    def _groupings(self) -> dict[frozenset[str], dict[Facet[C], list[Field]]]:
        """A plan asks for the same few for each resource."""
        return {}

    def facets(self, names: Iterable[str]) -> Mapping[Facet[C], Sequence[Field]]:
        """The named fields by facet, in the table's order."""
        wanted = frozenset(names)
        if wanted not in self._groupings:
            grouped: dict[Facet[C], list[Field]] = {}
            for field in (field for field in self.fields if field.name in wanted):
                grouped.setdefault(field.facet or self, []).append(field)
            self._groupings[wanted] = grouped
        return self._groupings[wanted]

    def read(self, cloud: C, resource: Resource, names: Iterable[str]) -> Values:
        """The canonical values of those named fields that the cloud shows."""
        values: Values = {}
        for facet, fields in self.facets(names).items():
            observed = facet.observe(cloud, resource, fields)
            values.update({f.name: f.type.load(observed[f.name]) for f in fields if f.name in observed})
        return values

    def describe(self, cloud: C, resource: Resource) -> Values:
        """All that can be read of a resource."""
        names = (f.name for f in self.fields if f.described and (f.compared or f.role is Role.KEY))
        return self.read(cloud, resource, names)

    def differing(self, wanted: Values, current: Values) -> list[Field]:
        return [
            field
            for field in self.fields
            if field.compared
            and field.name in wanted
            and field.name in current
            and not field.type.matches(wanted[field.name], current[field.name])
        ]
