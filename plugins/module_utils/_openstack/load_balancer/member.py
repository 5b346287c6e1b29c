# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Single members of a pool."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..._engine.errors import InvalidInput, joined, quoted
from ..._engine.kind import Proposal
from ..._engine.schema.containers import MapOf
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.pending import is_pending, pending_id
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Boolean, Resource, Values, without
from ..._engine.traits import Bundle, Draft, WithExtraResults
from ..api import marks
from ..api.cloud import OpenStack
from ..api.info import FILTERS, NAME_PATTERN
from ..api.rest import NAME
from ..compute.server.ports import ordered_ports
from .base import TAGS
from .child import IN_LOAD_BALANCER, LOAD_BALANCER, ChildQuery, NestedChild, narrowing, nested_kind
from .pool_members import ADDRESS, MEMBER_SETTINGS, PROTOCOL_PORT, endpoint
from .service import OCTAVIA
from .turns import ROOT, resting_root

_FORMER_WEIGHT = "weight"  # a mark, and so a stored format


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


def _address_of(cloud: OpenStack, server: Link, values: Values) -> str:
    if server.pending or is_pending(values.get("network")) or is_pending(values.get("subnet_id")):
        return pending_id()
    ports = ordered_ports(cloud, server.resource, ())
    fitting = [
        address["ip_address"]
        for port in ports
        for address in port["fixed_ips"]
        if values.get("network") in (None, port["network_id"])
        and values.get("subnet_id") in (None, "", address["subnet_id"])
    ]
    addresses = [address for address in fitting if ":" not in address] or fitting
    name = quoted(server.resource.get("name", server.id))
    if not addresses:
        raise InvalidInput(f"server {name} has no address{' on that network or subnet' if ports else ''}.")
    if len(addresses) > 1:
        raise InvalidInput(
            f"server {name} has the addresses {joined(addresses)}. Give `network`, `subnet` or `address`."
        )
    return str(addresses[0])


class Member(NestedChild, WithExtraResults[OpenStack]):
    name = "lb_member"
    summary = "Manage one member of a pool"
    details = ("Many hosts may join one pool at once; they take turns.",)
    returned_as = "member"
    also_returns = (Field("pool", MapOf(), "The pool that it is in."),)
    parent, parent_collection = "pool", "/lbaas/pools"
    collection, singular, plural = "/members", "member", "members"
    sdk_class = "load_balancer.v2.member.Member"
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
            "V(false) restores that weight, if there is one.",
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

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        members = super().find(cloud, identity)
        return [one for one in members if "address" not in identity or endpoint(one) == endpoint(identity)]

    def place(self, values: Values) -> str:
        return f"member at {endpoint(values)}"

    def rivals(self, cloud: OpenStack, values: Values) -> list[Resource]:
        place = {name: values.get(name) for name in ("pool", "address", "protocol_port")}
        return self.find(cloud, place) if all(place.values()) else []

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if "server" in values:
            values = values | {"address": _address_of(cloud, values["server"], values)}
        # Where check mode assumes that an earlier task makes the pool, it assumes the same of a member to drain.
        if resource is None and not ("drained" in values and values["pool"].assumed):
            if values.get("drained"):
                raise InvalidInput("the pool has no such member to drain. To create a drained one, give `weight: 0`.")
            if not values.keys() >= {"address", "protocol_port"}:
                raise InvalidInput("creating it requires: protocol_port, and address or server.")
        if values.get("drained"):
            values = values | {"weight": 0}
        elif "drained" in values and resource and resource["weight"] == 0:
            former = self.marks(resource).get(_FORMER_WEIGHT, "")
            values = values | ({"weight": int(former)} if former.isdecimal() else {})
        return super().complete(cloud, values, resource)

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        """A drained member stays drained, and its mark still holds its former weight."""
        kept = self.export(cloud, replacement.resource)
        return kept | without(replacement.values, "drained")

    def bundle(self, values: Values, draft: Resource) -> Bundle:
        # A tree that needed a server's address would hold the whole load balancer back until the server is up.
        tree = None if "server" in values else super().bundle(values, draft)
        return tree or _MembersOfOnePool(values["pool"])

    def update_body(self, resource: Resource, delta: Delta) -> dict[str, Any]:
        """The former weight is stored by the call that drains, and dropped by any other change of weight."""
        body = super().update_body(resource, delta)
        former = str(resource["weight"]) if delta.wanted.get("drained") else None
        if "weight" in body and (former or _FORMER_WEIGHT in self.marks(resource)):
            body["tags"] = marks.with_mark(body.get("tags", resource["tags"]), _FORMER_WEIGHT, former)
        return body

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
    fields = (NAME_PATTERN, LOAD_BALANCER, narrowing("pool", "lb_pool"), FILTERS)
