# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The processes of Nova, as it has registered them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..._engine.errors import Failure, InvalidInput, joined, quoted
from ..._engine.kind import Kind, Proposal, Tenancy
from ..._engine.plan import Blocker, SideEffect
from ..._engine.provider import Query
from ..._engine.schema.containers import ListOf, MapOf
from ..._engine.schema.declaration import STATE
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.values import Boolean, Resource, Text, Values, suggestion, without
from ..._engine.traits import WithExtraResults
from ..api.cloud import OpenStack, path
from ..api.paging import list_all
from ..api.sdk_words import in_sdk_words
from .service import NOVA

_COMPUTE = "nova-compute"
_MOST_NAMED = 5


def _services(cloud: OpenStack, values: Values) -> list[Resource]:
    query: Values = {name: values[name] for name in ("host", "binary") if name in values}
    return list_all(cloud, NOVA, "/os-services", "services", query)


def _shown(service: Resource) -> dict[str, Any]:
    return in_sdk_words("compute.v2.service.Service", service)


class ComputeService(Kind[OpenStack], WithExtraResults[OpenStack]):
    name = "compute_service"
    summary = "Enable, disable, force down or delete one of Nova's services"
    details = (
        "A service registers itself when it first starts, so this never creates one.",
        "Deleting a C(nova-compute) service whose host has servers fails, and names them.",
    )
    tenancy = Tenancy.CLOUD
    is_action = True
    fields = (
        Field("host", Text(), "The host.", Role.KEY, required=True),
        Field("binary", Text(), "The program, such as V(nova-compute).", Role.KEY, required=True),
        replace(STATE, doc="With V(absent), Nova forgets the service. Stop its process first."),
        Field("status", Text(("enabled", "disabled")), "Whether it gets new servers.", unset=Unset.REFUSED),
        Field("disabled_reason", Text(), "Why it is disabled. It has no effect with O(status=enabled)."),
        Field(
            "is_forced_down",
            Boolean(),
            "Whether it counts as down at once, so that its servers can be evacuated. Fence the host first.",
            aliases=("forced_down",),
            wire="forced_down",
        ),
    )
    also_returns = (Field("compute_services", ListOf(MapOf()), "RV(compute_service) in a list, or an empty one."),)

    def prepare(self, values: Values) -> Values:
        if "disabled_reason" in values and "status" not in values:
            raise InvalidInput("disabled_reason: needs `status: disabled`.")
        return without(values, "disabled_reason") if values.get("status") == "enabled" else values

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        found = _services(cloud, identity)
        if any("id" not in service for service in found):
            raise Failure("Nova cannot reach the cell of this host, so the state of its service is not known.")
        return found

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        return next((one for one in self.find(cloud, resource) if one["id"] == resource["id"]), None)

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if not resource:
            hosts = {one["host"] for one in _services(cloud, without(values, "host"))}
            hint = suggestion(values["host"], hosts)
            raise InvalidInput(f"Nova has no such service. One registers itself when it first starts.{hint}")
        if resource["status"] == "disabled" and not values.keys() & {"status", "is_forced_down"}:
            cloud.warn(f"{values['binary']} on {quoted(values['host'])} stays disabled without `status: enabled`.")
        return values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        service = proposal.resource
        if proposal.deletes and service["binary"] == _COMPUTE:
            query = {"all_tenants": True, "host": service["host"], "limit": _MOST_NAMED}
            if servers := cloud.get(NOVA, "/servers", query)["servers"]:
                names = joined([f"{quoted(server['name'])} ({server['id']})" for server in servers])
                yield Blocker(f"its host has servers, among them {names}. Migrate, evacuate or delete them first.")

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        service = proposal.resource
        if proposal.deletes and service["binary"] == _COMPUTE:
            yield SideEffect("The host leaves its aggregates and its cell, and its resource providers are deleted.")
        if proposal.deletes and service["state"] == "up":
            yield SideEffect("Nova has heard from it lately. If its process still runs, it registers itself again.")

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        body = {self.field[name].api_name: value for name, value in delta.changed.items()}
        if "disabled_reason" in body:  # Nova takes a reason only beside the status.
            body["status"] = "disabled"
        cloud.put(NOVA, path("os-services", resource["id"]), body)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        cloud.remove(NOVA, path("os-services", resource["id"]))

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return _shown(resource)

    def extra_results(self, cloud: OpenStack, resource: Resource | None, values: Values) -> dict[str, Any]:
        return {"compute_services": [_shown(resource)] if resource else []}


class ComputeServiceInfo(Query[OpenStack]):
    name = "compute_service_info"
    summary = "List Nova's services"
    returned_as = "compute_services"
    returns = "The services, with the attribute names of openstacksdk. Those of a cell that is down have no C(id)."
    fields = (
        Field("binary", Text(), "Only those of this program, such as V(nova-compute).", Role.KEY),
        Field("host", Text(), "Only those of this host.", Role.KEY),
    )

    def answer(self, cloud: OpenStack, values: Values) -> list[dict[str, Any]]:
        return [_shown(service) for service in _services(cloud, values)]
