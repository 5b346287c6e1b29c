# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Single members of a pool."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any

from ..._engine.errors import InvalidInput, joined, quoted
from ..._engine.kind import Proposal
from ..._engine.marks import CLUSTER
from ..._engine.schema.containers import MapOf
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Note, Role, Unset
from ..._engine.schema.pending import is_pending, pending_id
from ..._engine.schema.references import Link, OnDelete, Ref, Target
from ..._engine.schema.values import Boolean, Resource, Values, without
from ..._engine.traits import Bundle, Draft, Serving, WithExtraResults
from ..api import marks
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN
from ..api.quotas import Counted
from ..api.rest import NAME
from ..compute.server.ports import ordered_ports
from .base import ENABLED, OVN, TAGS
from .child import IN_LOAD_BALANCER, LOAD_BALANCER, ChildQuery, NestedChild, narrowing, nested_kind
from .member_health import await_health
from .pool_members import ADDRESS, MEMBER_SETTINGS, PROTOCOL_PORT, endpoint
from .service import OCTAVIA
from .turns import ROOT, resting_root

# Marks, and so a stored format.
_FORMER_WEIGHT = "weight"
_WAS_ENABLED = "enabled"
_DISABLES = Note("draining disables", default=False)
# Of several addresses of `server` the first will do, and the member gets its subnet. A pool's machines need both.
AT_FIRST_ADDRESS = Note("at_first_address", False)


@dataclass(frozen=True)
class _MembersOfOnePool:
    pool_id: str

    def create(self, cloud: OpenStack, drafts: Sequence[Draft]) -> None:
        kind, pool = nested_kind(cloud, "lb_member"), drafts[0].values["pool"]

        def send() -> None:
            # A batch would overwrite a member that is already there.
            taken = set(map(endpoint, kind.under(cloud, pool.resource)))
            new = [
                kind.marked_body(cloud, draft.values, draft.marks)
                for draft in drafts
                if endpoint(draft.values) not in taken
            ]
            url_path = kind.collection_path({"pool": pool})
            cloud.request(OCTAVIA, "PUT", url_path, {"members": new}, params={"additive_only": "true"})

        kind.write(cloud, {ROOT: pool.resource[ROOT], "pool_id": pool}, send)
        resting_root(cloud, pool.resource[ROOT])


def fixed_addresses(cloud: OpenStack, server: Resource, values: Values) -> list[Resource]:
    """Those that a member with these values may have, in the order of the server's interfaces and IPv4 first."""
    fitting = [
        address
        for port in ordered_ports(cloud, server)
        for address in port["fixed_ips"]
        if values.get("network") in (None, port["network_id"])
        and values.get("subnet_id") in (None, "", address["subnet_id"])
    ]
    return sorted(fitting, key=lambda address: ":" in address["ip_address"])


def is_at(cloud: OpenStack, member: Resource, machine: Resource, values: Values) -> bool:
    """Whether the member leads to the machine, and to an address that these resolved values allow."""
    return _place(member) in _places(cloud, machine, values)


def _places(cloud: OpenStack, machine: Resource, values: Values) -> list[tuple[str, str]]:
    return [(one["subnet_id"], one["ip_address"]) for one in fixed_addresses(cloud, machine, values)]


def _place(member: Resource) -> tuple[str, str]:
    return member["subnet_id"], member["address"]


def by_machine(
    cloud: OpenStack, members: Iterable[Resource], machines: Iterable[Resource]
) -> dict[str | None, list[Resource]]:
    """The members by the id of the machine that has their address, and under None if none has."""
    holders = {place: machine["id"] for machine in machines for place in _places(cloud, machine, {})}
    grouped: dict[str | None, list[Resource]] = {}
    for member in sorted(members, key=lambda one: (one["pool_id"], one["protocol_port"], one["id"])):
        grouped.setdefault(holders.get(_place(member)), []).append(member)
    return grouped


def _address_of(cloud: OpenStack, server: Link, values: Values) -> Values:
    if server.pending or is_pending(values.get("network")) or is_pending(values.get("subnet_id")):
        return {"address": pending_id()}
    fitting = fixed_addresses(cloud, server.resource, values)
    if fitting and AT_FIRST_ADDRESS.of(values):
        subnet = values.get("subnet_id") or Ref("subnet").load(fitting[0]["subnet_id"])
        return {"address": fitting[0]["ip_address"], "subnet_id": subnet}
    every = [address["ip_address"] for address in fitting]
    addresses = [address for address in every if ":" not in address] or every
    name = quoted(server.resource.get("name", server.id))
    if not addresses:
        ports = ordered_ports(cloud, server.resource)
        raise InvalidInput(f"server {name} has no address{' on that network or subnet' if ports else ''}.")
    if len(addresses) > 1:
        raise InvalidInput(
            f"server {name} has the addresses {joined(addresses)}. Give `network`, `subnet` or `address`."
        )
    return {"address": addresses[0]}


def _endpoints(member: Resource) -> list[str]:
    """Check mode may assume a member of which it knows only the name."""
    return [endpoint(member)] if member.keys() >= {"address", "protocol_port"} else []


def _ignores_weights(cloud: OpenStack, values: Values) -> bool:
    root = values.get("load_balancer")
    if not root:  # check mode has assumed the pool
        return False
    is_known = root.pending or "provider" in root.resource
    found = [root.resource] if is_known else cloud.kinds["loadbalancer"].lookup(cloud, root, {})
    return any(one.get("provider") == OVN for one in found)


def _draining(cloud: OpenStack, values: Values) -> Values:
    """The values that keep new connections from a member."""
    if not _ignores_weights(cloud, values):
        return {"weight": 0}
    if values.get(ENABLED.name):
        raise InvalidInput(f"the provider ovn drains a member only by disabling it, so leave {ENABLED.name} out.")
    is_for_draining = ENABLED.name not in values or _DISABLES.of(values)
    return {"weight": 0, ENABLED.name: False} | _DISABLES.set(is_for_draining)


def before_draining(cloud: OpenStack, member: Resource) -> Values:
    kept = cloud.kinds["lb_member"].marks(member)
    former = kept.get(_FORMER_WEIGHT, "")
    weight = {"weight": int(former)} if member["weight"] == 0 and former.isdecimal() else {}
    return weight | ({ENABLED.name: True} if _WAS_ENABLED in kept else {})


class Member(NestedChild, Serving[OpenStack], WithExtraResults[OpenStack]):
    name = "lb_member"
    summary = "Manage one member of a pool"
    details = ("Many hosts may join one pool at once; they take turns.",)
    returned_as = "member"
    also_returns = (Field("pool", MapOf(), "The pool that it is in."),)
    parent, parent_collection = "pool", "/lbaas/pools"
    collection, singular, plural = "/members", "member", "members"
    usage = Counted(OCTAVIA, "member")
    sdk_class = "load_balancer.v2.member.Member"
    checked_by = ("lb_health_monitor",)
    draining = MappingProxyType({"drained": True})
    nullable = ("subnet_id", "monitor_address", "monitor_port")
    fields = (
        replace(NAME, required=False, doc=f"{NAME.doc} Without it, the member is known by its address and port."),
        LOAD_BALANCER,
        Field(
            "pool",
            Ref("lb_pool", within=IN_LOAD_BALANCER, on_delete=OnDelete.PARENT, exact_list="members"),
            "The pool that it is in.",
            Role.KEY,
            required=True,
            wire="pool_id",
        ),
        ADDRESS,
        Field(
            "server",
            Ref("server"),
            "A server whose fixed address to use, IPv4 if it has both.",
            Role.SETTING,
            unset=Unset.REFUSED,
        ),
        Field(
            "network",
            Ref("network"),
            "The network of that address, if O(server) has several.",
            Role.SETTING,
            unset=Unset.REFUSED,
        ),
        PROTOCOL_PORT,
        *MEMBER_SETTINGS,
        Field(
            "drained",
            Boolean(),
            "V(true) sets the weight of an existing member to 0 and keeps the former weight in a tag. "
            "The provider V(ovn) ignores weights, so there it also disables the member. V(false) undoes both.",
            Role.SETTING,
        ),
        TAGS,
    )

    def prepare(self, values: Values) -> Values:
        for one, other in (("address", "server"), ("weight", "drained")):
            if one in values and other in values:
                raise InvalidInput(f"give {one} or {other}, not both.")
        if "network" in values and "server" not in values:
            raise InvalidInput("network only chooses among the addresses of a server. Give server too, or use subnet.")
        if not values.get("name") and not values.keys() >= {"address", "protocol_port"}:
            raise InvalidInput("give a name, or an address and a protocol_port.")
        return values

    def identity(self, values: Values) -> Values:
        own = ("name",) if values.get("name") else ("address", "protocol_port")
        return {name: values[name] for name in ("load_balancer", "pool", *own) if name in values}

    def reshape(self, row: Resource) -> Resource:
        return super().reshape(row) | {"address": ADDRESS.type.load(row["address"])}

    def rows(self, cloud: OpenStack, identity: Values, **filters: Any) -> list[Resource]:
        if "address" not in identity:
            return super().rows(cloud, identity)
        members = cloud.having(self.listing(cloud, identity), _endpoints, [endpoint(identity)])
        return [one | {self.parent_key: str(identity["pool"])} for one in members]

    def place(self, values: Values) -> str:
        return f"member at {endpoint(values)}"

    def words(self, values: Values) -> str:
        return self.place(values) if values.keys() >= {"address", "protocol_port"} else ""

    def rivals(self, cloud: OpenStack, values: Values) -> list[Resource]:
        place = {name: values.get(name) for name in ("pool", "address", "protocol_port")}
        return self.find(cloud, place) if all(place.values()) else []

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if "server" in values:
            values = values | _address_of(cloud, values["server"], values)
        # Where check mode assumes that an earlier task makes the pool, it assumes the same of a member to drain.
        if resource is None and not ("drained" in values and values["pool"].assumed):
            if values.get("drained"):
                raise InvalidInput("the pool has no such member to drain. To create a drained one, give `weight: 0`.")
            if not values.keys() >= {"address", "protocol_port"}:
                raise InvalidInput("creating it requires: protocol_port, and address or server.")
        values = super().complete(cloud, values, resource)
        if values.get("drained"):
            return values | _draining(cloud, values)
        if values.get("weight") == 0 and values.get(ENABLED.name, True) and _ignores_weights(cloud, values):
            cloud.warn(f"The provider ovn ignores weights, so a weight of 0 drains nothing. Set {ENABLED.name}.")
        return before_draining(cloud, resource) | values if "drained" in values and resource else values

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        """A drained member stays drained, and its mark still holds its former weight."""
        kept = self.export(cloud, replacement.resource)
        return kept | without(replacement.values, "drained")

    def bundle(self, values: Values, draft: Resource) -> Bundle:
        # A tree that needed a server's address would hold the whole load balancer back until the server is up.
        tree = None if "server" in values else super().bundle(values, draft)
        return tree or _MembersOfOnePool(values["pool"])

    def update_body(self, resource: Resource, delta: Delta) -> dict[str, Any]:
        """A former value is stored by the call that drains, and dropped by any other change of that attribute."""
        body, drains = super().update_body(resource, delta), delta.wanted.get("drained")
        formers = {_FORMER_WEIGHT: str(resource["weight"])} if "weight" in body else {}
        if ENABLED.api_name in body:
            formers[_WAS_ENABLED] = "true" if _DISABLES.of(delta.wanted) else ""
        for mark, former in formers.items():
            if (drains and former) or mark in self.marks(resource):
                body["tags"] = marks.with_mark(body.get("tags", resource["tags"]), mark, (drains and former) or None)
        return body

    def await_service(self, cloud: OpenStack, resource: Resource) -> None:
        await_health(cloud, resource)

    def backers(self, cloud: OpenStack, resources: Sequence[Resource]) -> Mapping[str, Target]:
        """Only a machine pool's members count, as nothing ties any other to the server that has its address."""
        pooled = [member for member in resources if CLUSTER in self.marks(member)]
        grouped = by_machine(cloud, pooled, cloud.kinds["server"].everything(cloud) if pooled else ())
        return {one["id"]: ("server", server) for server, members in grouped.items() if server for one in members}

    def extra_results(self, cloud: OpenStack, resource: Resource | None, values: Values) -> dict[str, Any]:
        if not resource:
            return {}
        pools, pool = cloud.kinds["lb_pool"], values["pool"]
        found = [] if pool.pending else pools.lookup(cloud, pool, {})
        return {"pool": pools.present(cloud, next(iter(found), pool.resource), {})}


class MemberInfo(ChildQuery):
    name = "lb_member_info"
    summary = "List members of pools"
    kind, returned_as = "lb_member", "members"
    fields = (NAME_PATTERN, LOAD_BALANCER, narrowing("pool", "lb_pool"), FILTERS, ALL_PROJECTS)
