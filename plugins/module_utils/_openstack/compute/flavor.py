# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Nova flavors."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from typing import Any

from ..._engine.errors import InvalidInput, quoted, unless_refused
from ..._engine.kind import Proposal, Tenancy
from ..._engine.schema.containers import MapOf, respelled
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.values import Boolean, Integer, Number, Resource, Text, Values, without
from ..._engine.store import Filters
from ..api.cloud import OpenStack, path
from ..api.info import NAME_PATTERN, KindQuery
from ..api.rest import NAME, Listing
from .base import NovaKind
from .service import NOVA

FIXED = Role.FIXED


def _extra_specs(cloud: OpenStack, flavor: Resource) -> dict[str, str] | None:
    """They come with the flavor from microversion 2.61 on. None where policy hides them."""
    with unless_refused():
        holder = flavor if "extra_specs" in flavor else cloud.get(NOVA, path("flavors", flavor["id"], "os-extra_specs"))
        return dict(holder["extra_specs"])
    return None


class _ExtraSpecs(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        specs = _extra_specs(cloud, resource)
        return {} if specs is None else {"extra_specs": specs}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        wanted, current = delta.changed["extra_specs"], delta.current["extra_specs"]
        url = path("flavors", resource["id"], "os-extra_specs")
        in_the_way = respelled(wanted, current)
        for key in in_the_way:
            cloud.remove(NOVA, url + path(key))
        if new := dict(wanted.items() - current.items()):
            cloud.request(NOVA, "POST", url, {"extra_specs": new}, repeatable=True)
        for key in current.keys() - wanted.keys() - in_the_way:
            cloud.remove(NOVA, url + path(key))


class Flavor(NovaKind):
    name = "compute_flavor"
    summary = "Manage a flavor"
    details = ("The description and extra specs change in place and keep the id. A replacement keeps the access list.",)
    returned_as = "flavor"
    collection, singular, plural, list_suffix = "/flavors", "flavor", "flavors", "/detail"
    sdk_class = "compute.v2.flavor.Flavor"
    tenancy = Tenancy.CLOUD
    filterable = False
    can_be_renamed = False
    fields = (
        NAME,
        Field("id", Text(), "The id. With V(auto) or without it, Nova picks one.", FIXED, aliases=("flavorid",)),
        Field("vcpus", Integer(least=1), "The number of virtual CPUs.", FIXED, required_to_create=True),
        Field("ram", Integer(least=1), "Memory, in MiB.", FIXED, required_to_create=True),
        Field("disk", Integer(), "The root disk, in GiB.", FIXED, required_to_create=True),
        Field(
            "ephemeral",
            Integer(),
            "The ephemeral disk, in GiB.",
            FIXED,
            wire="OS-FLV-EXT-DATA:ephemeral",
        ),
        Field("swap", Integer(), "Swap space, in MiB.", FIXED),
        Field("rxtx_factor", Number(), "The network bandwidth factor.", FIXED),
        Field(
            "is_public",
            Boolean(),
            "Whether every project may use it.",
            FIXED,
            wire="os-flavor-access:is_public",
            unset=Unset.REFUSED,
        ),
        Field("description", Text(longest=65535, free=True), "A description."),
        Field("extra_specs", MapOf(), "The exact extra specs.", facet=_ExtraSpecs()),
    )

    def prepare(self, values: Values) -> Values:
        return {name: value for name, value in values.items() if (name, value) != ("id", "auto")}

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        return {"is_public": "None"}  # or an admin would not see the private ones

    def reshape(self, row: Resource) -> Resource:
        return row | {"swap": row.get("swap") or 0}  # empty text before microversion 2.75

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        return without(self.export(cloud, replacement.resource), "id") | replacement.values

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return super().draft(cloud, values) | {"extra_specs": values.get("extra_specs", {})}

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return super().present(cloud, resource, values) | {"extra_specs": _extra_specs(cloud, resource)}


_SIZES = {"ram": "ram", "vcpus": "vcpus", "ephemeral": "OS-FLV-EXT-DATA:ephemeral"}
_COMPARISONS = {"": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class FlavorInfo(KindQuery):
    name = "compute_flavor_info"
    summary = "List flavors"
    kind, returned_as = "compute_flavor", "flavors"
    fields = (
        NAME_PATTERN,
        *(
            Field(size, Text(), "A size such as V(4), V(>=4) or V(<4), or V(MIN) or V(MAX).", Role.SETTING)
            for size in _SIZES
        ),
        Field("limit", Integer(least=1), "Return at most this many.", Role.SETTING),
    )

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        flavors = super().resources(cloud, values)
        for size in (size for size in _SIZES if size in values and flavors):
            sizes = [flavor[_SIZES[size]] for flavor in flavors]
            text = values[size].strip().upper()
            bound = re.fullmatch(r"([<>]=?|)\s*(\d+)", str({"MIN": min(sizes), "MAX": max(sizes)}.get(text, text)))
            if not bound:
                raise InvalidInput(f"{size}: {quoted(text)} is not a size such as 4, >=4, MIN or MAX.")
            flavors = [flavor for flavor in flavors if _COMPARISONS[bound[1]](flavor[_SIZES[size]], int(bound[2]))]
        return flavors
