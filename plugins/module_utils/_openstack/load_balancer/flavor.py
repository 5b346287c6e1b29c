# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Octavia's flavors, and the profiles that say what a provider makes of them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from ..._engine.errors import quoted
from ..._engine.kind import Proposal, Tenancy
from ..._engine.plan import Action, Blocker
from ..._engine.schema.containers import MapOf
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Resource, Text, Value, Values
from ..api.cloud import OpenStack
from ..api.info import KindQuery
from ..api.paging import list_all
from ..api.rest import DESCRIPTION, NAME, RestKind, rest_kind
from .service import OCTAVIA


class _Offer(RestKind):
    service, mark_store = OCTAVIA, None
    tenancy = Tenancy.CLOUD
    filterable = False


class FlavorProfile(_Offer):
    name = "lb_flavor_profile"
    summary = "Manage the profile behind flavors of load balancers"
    details = ("It takes an admin. Octavia lets a profile change or go only while no flavor has it.",)
    returned_as = "flavor_profile"
    collection, singular, plural = "/lbaas/flavorprofiles", "flavorprofile", "flavorprofiles"
    sdk_class = "load_balancer.v2.flavor_profile.FlavorProfile"
    fields = (
        NAME,
        Field(
            "provider_name", Text(), "The driver, such as V(amphora).", aliases=("provider",), required_to_create=True
        ),
        Field(
            "flavor_data",
            MapOf(Value()),
            "The exact settings for that driver, such as C(loadbalancer_topology) or C(compute_flavor).",
            default={},
            read=lambda profile: json.loads(profile["flavor_data"]),
        ),
    )

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        is_altered = proposal.action is Action.UPDATE and not {"provider_name", "flavor_data"}.isdisjoint(
            proposal.changing
        )
        if proposal.deletes or is_altered:
            advice = "Delete that first, or give it another `flavor_profile` with `allow_replace: true`."
            flavors = rest_kind(cloud, "lb_flavor").listing(cloud)
            for flavor in cloud.as_found().where(flavors, flavor_profile_id=proposal.resource["id"]):
                message = f"it is the profile of lb_flavor {quoted(flavor['name'])}. {advice}"
                yield Blocker(message, frozenset({("lb_flavor", flavor["id"])}))

    def body(self, values: Values) -> dict[str, Any]:
        data = {"flavor_data": json.dumps(values["flavor_data"], default=str)} if "flavor_data" in values else {}
        return super().body(values) | data

    def update_body(self, resource: Resource, delta: Delta) -> dict[str, Any]:
        """Octavia checks the settings against a new provider only if both are sent."""
        body = super().update_body(resource, delta)
        return {"flavor_data": resource["flavor_data"]} | body if "provider_name" in body else body


class Flavor(_Offer):
    name = "lb_flavor"
    summary = "Manage a flavor of load balancers"
    details = ("It takes an admin. A flavor cannot go while a load balancer has it, but it can be disabled.",)
    returned_as = "flavor"
    collection, singular, plural = "/lbaas/flavors", "flavor", "flavors"
    sdk_class = "load_balancer.v2.flavor.Flavor"
    fields = (
        NAME,
        DESCRIPTION,
        Field(
            "flavor_profile",
            Ref("lb_flavor_profile"),
            "The profile with its provider's settings.",
            Role.FIXED,
            wire="flavor_profile_id",
            required_to_create=True,
        ),
        Field(
            "is_enabled",
            Boolean(),
            "Whether new load balancers may use it.",
            aliases=("enabled",),
            wire="enabled",
            cloud_default=True,
        ),
    )

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.deletes:
            users = {"flavor_id": proposal.resource["id"]}
            for one in list_all(cloud, OCTAVIA, "/lbaas/loadbalancers", "loadbalancers", users):
                yield Blocker(
                    f"it is the flavor of loadbalancer {quoted(one['name'])} ({one['id']}). Delete that first, or "
                    "retire the flavor with `is_enabled: false`.",
                    frozenset({("loadbalancer", one["id"])}),
                )


class FlavorProfileInfo(KindQuery):
    name = "lb_flavor_profile_info"
    summary = "List the profiles behind flavors of load balancers"
    kind, returned_as = "lb_flavor_profile", "flavor_profiles"


class FlavorInfo(KindQuery):
    name = "lb_flavor_info"
    summary = "List flavors of load balancers"
    kind, returned_as = "lb_flavor", "flavors"
