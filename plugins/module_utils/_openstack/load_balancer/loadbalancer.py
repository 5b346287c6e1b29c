# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Octavia load balancers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, cast

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Order, Proposal
from ..._engine.plan import Action, Blocker, Loss, SideEffect
from ..._engine.schema.containers import MapOf
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref, Target
from ..._engine.schema.values import Address, Boolean, Resource, Text, Values, without
from ..._engine.traits import (
    Beside,
    Bundle,
    Bundled,
    Coexisting,
    Enclosing,
    Implying,
    Reachable,
    StackView,
    WithExtraResults,
)
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN, KindQuery
from ..api.rest import DESCRIPTION, NAME
from ..network import ranges
from ..network.floating.addresses import ROUTING_KINDS, addresses_of
from ..network.port_holders import is_by_product
from . import floating
from .base import ENABLED, TAGS, OctaviaKind
from .service import OCTAVIA
from .tree import Tree
from .turns import in_turn
from .usage import BalancerUsage

_VIP_SOURCES = ("vip_subnet", "vip_network", "vip_port")


class LoadBalancer(
    OctaviaKind,
    Bundled,
    Coexisting[OpenStack],
    Enclosing[OpenStack],
    Implying[OpenStack],
    Reachable[OpenStack],
    WithExtraResults[OpenStack],
):
    name = "loadbalancer"
    summary = "Manage a load balancer"
    details = (
        "Creating one requires O(vip_subnet), O(vip_network) or O(vip_port).",
        "Deleting one deletes all that is in it, and waits until it is gone, so that its network can go next.",
    )
    returned_as = "load_balancer"
    also_returns = (Field("floating_ip", MapOf(), "Its floating IP, or null if it has none."),)
    collection, singular, plural = "/lbaas/loadbalancers", "loadbalancer", "loadbalancers"
    usage = BalancerUsage(OCTAVIA, "load_balancer")
    reads = frozenset({"floating_ip"})
    sdk_class = "load_balancer.v2.load_balancer.LoadBalancer"
    nullable = ("flavor_id", "availability_zone")
    fields = (
        NAME,
        DESCRIPTION,
        Field("vip_network", Ref("network"), "The network of its address.", Role.FIXED, wire="vip_network_id"),
        Field(
            "vip_subnet",
            Ref("subnet", within=(("network", "vip_network"),)),
            "The subnet of its address.",
            Role.FIXED,
            wire="vip_subnet_id",
        ),
        Field("vip_port", Ref("port"), "An existing port to take its address from.", Role.FIXED, wire="vip_port_id"),
        Field("vip_address", Address(), "Its address.", Role.FIXED),
        Field("provider", Text(longest=64), "The driver, such as V(amphora) or V(ovn).", Role.FIXED),
        Field("flavor", Ref("lb_flavor"), "The Octavia flavor.", Role.FIXED, wire="flavor_id"),
        Field("availability_zone", Text(), "The Octavia availability zone.", Role.FIXED),
        ENABLED,
        TAGS,
        *floating.FIELDS,
        Field(
            "vip_port_settings",
            MapOf(),
            "The security groups and other settings of the port that has its address.",
            cloud_default={},
            unwatched="The provider chooses them, and changes them with the listeners.",
            described=False,
            option=False,
        ),
    )

    def prepare(self, values: Values) -> Values:
        return floating.prepare(values)

    def order(self, values: Values) -> Order:
        return Order(follows=ROUTING_KINDS if floating.asks_for_one(values) else ())

    def encloses(
        self, cloud: OpenStack, resource: Resource, values: Values, kind: str | None = None
    ) -> Iterable[Target]:
        is_asked = kind in (None, "floating_ip") and floating.asks_for_one(values)
        addresses = floating.FLOATING.held(cloud, resource) if is_asked else []
        return [("floating_ip", address["id"]) for address in addresses]

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        values = super().export(cloud, resource)
        ports = cloud.kinds["port"].lookup(cloud, values["vip_port"], {}) if "vip_port" in values else []
        return values if ports and not is_by_product(ports[0]) else without(values, "vip_port")

    def fault(self, cloud: OpenStack, resource: Resource) -> str:
        return "only Octavia's log says why, and an admin may be able to mend it with a failover"

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if resource is None and not values.keys() & _VIP_SOURCES:
            raise InvalidInput(f"creating it requires one of: {', '.join(_VIP_SOURCES)}.")
        return floating.complete(cloud, values, resource or {})

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        addresses = floating.FLOATING.held(cloud, resource)
        is_wanted = any(stack.accounts_for("floating_ip", address) for address in addresses)
        return without(usual, "floating_ip") if is_wanted else usual

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        old, declared = replacement.resource, replacement.values
        kept = without(self.export(cloud, old), "floating_ip")
        if not set(_VIP_SOURCES).isdisjoint(replacement.changing):
            kept = without(kept, *_VIP_SOURCES, "vip_address")
        if "vip_address" in replacement.changing:
            kept = without(kept, "vip_port")
        if "provider" in replacement.changing:
            kept = without(kept, "flavor")  # a flavor belongs to one provider
        return kept | declared | floating.inherit(cloud, old, declared)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterable[Blocker]:
        values = proposal.values
        if proposal.action is Action.CREATE:
            place = values.get("vip_network"), values.get("vip_subnet")
            yield from ranges.outside(cloud, "vip_address:", values.get("vip_address"), *place)
            if (flavor := values.get("flavor")) and flavor.resource.get("enabled") is False:
                yield Blocker(f"lb_flavor {quoted(flavor.resource['name'])} is disabled. Choose another flavor.")
        yield from floating.FLOATING.blockers(cloud, proposal)

    def beside(self, cloud: OpenStack, creation: Proposal) -> Beside | None:
        values, old = without(creation.values, "floating_ip", "assign_floating_ip"), creation.replaced or {}
        if values.get("vip_address") == old["vip_address"] or values.get("vip_port") == old["vip_port_id"]:
            trial = without(values, "vip_address", "vip_port")
            return Beside(trial, is_trial=True) if trial.keys() & _VIP_SOURCES else None
        return Beside(values)

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterable[SideEffect | Loss]:
        return floating.FLOATING.effects(cloud, proposal)

    def lock(self, values: Values, resource: Resource) -> str:
        return str(resource["id"])

    def bundle(self, values: Values, draft: Resource) -> Bundle:
        return Tree(draft["id"])

    def send_update(self, cloud: OpenStack, resource: Resource, body: dict[str, Any]) -> None:
        in_turn(cloud, resource["id"], partial(super().send_update, cloud, resource, body))

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        floating.FLOATING.before_deletion(cloud, resource, values, detaches=True)
        cascade = partial(cloud.remove, OCTAVIA, self.url(resource), {"cascade": "true"})
        in_turn(cloud, resource["id"], cascade, even_if_failed=True)

    def extra_results(self, cloud: OpenStack, resource: Resource | None, values: Values) -> dict[str, Any]:
        return {"floating_ip": floating.present(cloud, resource, values)} if resource else {}

    def reached_at(self, cloud: OpenStack, resource: Resource, values: Values) -> tuple[Sequence[str], Sequence[str]]:
        port = {"id": resource["vip_port_id"], "fixed_ips": [{"ip_address": resource["vip_address"]}]}
        return addresses_of(cloud, [port] if resource["vip_port_id"] and resource["vip_address"] else [])


class LoadBalancerInfo(KindQuery):
    name = "loadbalancer_info"
    summary = "List load balancers"
    kind, returned_as = "loadbalancer", "load_balancers"
    fields = (
        NAME_PATTERN,
        FILTERS,
        ALL_PROJECTS,
        Field(
            "tree",
            Boolean(),
            "Give C(listeners) with their C(l7_policies) and C(rules), and C(pools) with their C(members) and "
            "C(health_monitor), in full and each with its provisioning and operating status, instead of as ids.",
            Role.SETTING,
        ),
    )

    def reader(self, cloud: OpenStack, listed: list[Resource]) -> OpenStack:
        return cloud.reading_many().reading_projects(len({one["project_id"] for one in listed}))

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        shown = super().present(cloud, resource, values)
        if not values.get("tree"):
            return shown
        reader = cloud.within(Ref("project").link({"id": resource["project_id"]}))

        def inside(kind_name: str, field: str, parent: Resource) -> list[dict[str, Any]]:
            kind = cloud.kinds[kind_name]
            link = cast(Ref, kind.field[field].type).link(parent)
            return [kind.present(reader, row, {}) for row in kind.find(reader, {field: link})]

        shown["listeners"] = inside("lb_listener", "load_balancer", resource)
        for listener in shown["listeners"]:
            policies = inside("lb_l7policy", "listener", listener)
            listener["l7_policies"] = sorted(policies, key=lambda policy: policy["position"])
            for policy in policies:
                policy["rules"] = inside("lb_l7rule", "l7policy", policy) if policy["rules"] else []
        shown["pools"] = inside("lb_pool", "load_balancer", resource)
        for pool in shown["pools"]:
            pool["members"] = inside("lb_member", "pool", pool) if pool["members"] else []
            pool["health_monitor"] = next(iter(inside("lb_health_monitor", "pool", pool)), None)
        return shown
