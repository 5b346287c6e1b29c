# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Share types."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput, Unresolved, quoted
from ..._engine.kind import Proposal, Tenancy
from ..._engine.plan import Blocker
from ..._engine.planning.resolver import only
from ..._engine.provider import KeyedQuery
from ..._engine.schema.containers import MapOf
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.values import Boolean, Resource, Text, Values, without
from ..._engine.store import Filters
from ..api.cloud import OpenStack, path
from ..api.rest import DESCRIPTION, NAME, Listing, RestKind, rest_kind
from .service import MANILA, UNPAGED

_SERVERS = "driver_handles_share_servers"
_IS_PUBLIC = "share_type_access:is_public"


def handles_servers(share_type: Resource) -> bool | None:
    """None where that is not known, as of a type that an earlier task has yet to create."""
    spec = share_type.get("extra_specs", {}).get(_SERVERS)
    return None if spec is None else Boolean().load(str(spec).removeprefix("<is> "))


def _specs(values: Values) -> dict[str, str]:
    return dict(values.get("extra_specs", {}) | ({_SERVERS: str(values[_SERVERS])} if _SERVERS in values else {}))


class _ExtraSpecs(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        """Manila shows others than admins only a few."""
        specs = {} if cloud.is_admin is False else {"extra_specs": without(resource["extra_specs"], _SERVERS)}
        return specs | {_SERVERS: handles_servers(resource)}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        url = path("types", resource["id"], "extra_specs")
        if "extra_specs" in delta.changed:
            for key in delta.current["extra_specs"].keys() - delta.changed["extra_specs"].keys():
                cloud.remove(MANILA, url + path(key))
        if specs := _specs(delta.changed):
            cloud.request(MANILA, "POST", url, {"extra_specs": specs}, repeatable=True)


_SPECS = _ExtraSpecs()


class ShareType(RestKind):
    name = "share_type"
    summary = "Manage a share type"
    service = UNPAGED
    tenancy = Tenancy.CLOUD
    collection, singular, plural = "/types", "share_type", "share_types"
    filterable = False
    fields = (
        replace(NAME, type=Text()),
        DESCRIPTION,
        Field(
            "is_public",
            Boolean(),
            "Whether every project may use it.",
            default=True,
            wire=_IS_PUBLIC,
            unset=Unset.REFUSED,
        ),
        Field(_SERVERS, Boolean(), "Whether its shares need a share network.", default=True, facet=_SPECS),
        Field("extra_specs", MapOf(), "The exact further specs, by which a back end is chosen.", facet=_SPECS),
    )

    def prepare(self, values: Values) -> Values:
        if _SERVERS not in values.get("extra_specs", {}):
            return values
        among_specs = handles_servers(values)
        if values.get(_SERVERS, among_specs) != among_specs:
            raise InvalidInput(f"{_SERVERS} is also among extra_specs, with another value. Keep one.")
        return values | {_SERVERS: among_specs, "extra_specs": without(values["extra_specs"], _SERVERS)}

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        return {"is_public": "all"}

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.deletes and cloud.is_admin and cloud.token_project:
            for share in cloud.where(rest_kind(cloud, "share").visible(), share_type=proposal.resource["id"]):
                message = f"the share {quoted(share['name'])} ({share['id']}) has this type. Delete that first."
                yield Blocker(message, frozenset({("share", share["id"])}))

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return self.create_body(cloud, values)

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return self.body(values) | {"extra_specs": _specs(values)}

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        specs = resource["extra_specs"]
        return {
            **{key: resource.get(key) for key in ("id", "name", "is_default", _IS_PUBLIC)},
            "description": resource.get("description") or "",
            "is_public": resource.get(_IS_PUBLIC),
            _SERVERS: handles_servers(resource),
            "extra_specs": specs,
            "required_extra_specs": {key: item for key, item in specs.items() if key == _SERVERS},
            "optional_extra_specs": without(specs, _SERVERS),
        }


class ShareTypeInfo(KeyedQuery[OpenStack]):
    name = "share_type_info"
    summary = "Describe a share type"
    details = ("The task fails if there is no such type.",)
    kind = returned_as = "share_type"
    fields = (Field("name", Text(), "The name or id.", Role.KEY, required=True),)
    result_fields = (Field("share_type", MapOf(), "The type, with its required and optional extra specs."),)

    def result(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        kind, name = cloud.kinds[self.kind], values["name"]
        if not (found := only(kind, name, kind.lookup(cloud, name, {}))):
            raise Unresolved(f"there is no share_type {quoted(name)} that this user may see.")
        return {"share_type": kind.present(cloud, found, {})}
