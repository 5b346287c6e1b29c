# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Pools of a load balancer."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Proposal
from ..._engine.marks import CLUSTER
from ..._engine.plan import Action, Blocker, Loss, SideEffect
from ..._engine.schema.containers import Struct
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Address, Boolean, Integer, Resource, Text, Values, without
from ..._engine.traits import Beside, Implying, StackView, Unwatched
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN
from ..api.rest import DESCRIPTION, NAME, rest_kind
from ..key_manager.references import TO_CERTIFICATE, TO_SECRET
from .base import ENABLED, TAGS, ids
from .child import IN_LOAD_BALANCER, LOAD_BALANCER, Child, ChildQuery, narrowing, nested_kind
from .listener import unfit_protocols
from .pool_members import MEMBERS, dropped_members, moved_members, refuse_repeated_members
from .service import OCTAVIA
from .tls import TLS_SETTINGS, unusable_certificates, without_empty_tls_settings
from .turns import ROOT, in_turn
from .usage import WithExactList

BESIDE_LISTENER = "the load balancer of listener"  # narrows a lookup, and reads as a place in its error

_OVER_TCP = re.compile("tls|alpn|container_ref|session_persistence")  # options that UDP and SCTP do not share with TCP
_PROTOCOLS = ("HTTP", "HTTPS", "TCP", "PROXY", "PROXYV2", "UDP", "SCTP")
_ALGORITHMS = ("ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP", "SOURCE_IP_PORT")


def _checked_persistence(values: Values) -> Values:
    if values and "type" not in values:
        raise InvalidInput("needs a type, unless it is empty.")
    if (values.get("type") == "APP_COOKIE") != ("cookie_name" in values):
        raise InvalidInput("cookie_name is required for type APP_COOKIE, and allowed for no other.")
    return values


class _Persistence(Struct):
    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(wanted == current)


_PERSISTENCE = _Persistence(
    (
        Field("type", Text(("SOURCE_IP", "HTTP_COOKIE", "APP_COOKIE")), "What a client is known by."),
        Field("cookie_name", Text(), "The application's cookie, for V(APP_COOKIE)."),
        Field("persistence_timeout", Integer(), "Seconds for which a UDP or SCTP flow is remembered."),
        Field("persistence_granularity", Address(), "The netmask that groups UDP or SCTP clients."),
    ),
    canonical=_checked_persistence,
)


class _OneOfItsListeners(Ref):
    """Listeners may share a pool, and naming any of them is right."""

    def load(self, observed: Any) -> str:
        return self.link({"id": observed[0], "sharing": observed}) if observed else ""

    def matches(self, wanted: Any, current: Any) -> bool:
        return bool(current) and wanted in current.resource["sharing"]


def _default_pools(cloud: OpenStack, listener_id: str) -> list[Resource]:
    listeners = cloud.kinds["lb_listener"].lookup(cloud, listener_id, {})
    pool_ids = filter(None, (listener["default_pool_id"] for listener in listeners))
    return [pool for pool_id in pool_ids for pool in cloud.kinds["lb_pool"].lookup(cloud, pool_id, {})]


class _Serving(Facet[OpenStack]):
    """Being a listener's default pool, which Octavia stores on the listener."""

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        # A pool's own list also holds the listeners that only redirect to it.
        found = (one for key in ids(resource["listeners"]) for one in cloud.kinds["lb_listener"].lookup(cloud, key, {}))
        return {"listener": [listener["id"] for listener in found if listener["default_pool_id"] == resource["id"]]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        listeners, listener_id = rest_kind(cloud, "lb_listener"), delta.changed["listener"]
        body = listeners.wrap({"default_pool_id": resource["id"]})
        in_turn(cloud, resource[ROOT], partial(cloud.put, OCTAVIA, listeners.url({"id": listener_id}), body))


class Pool(Child, Implying[OpenStack]):
    name = "lb_pool"
    summary = "Manage a pool of a load balancer and, if wanted, its exact members"
    details = ("Creating one requires O(listener) or O(load_balancer).",)
    returned_as = "pool"
    collection, singular, plural = "/lbaas/pools", "pool", "pools"
    usage = WithExactList("pool", "members", "member")
    sdk_class = "load_balancer.v2.pool.Pool"
    nullable = ("session_persistence", "tls_container_ref", "ca_tls_container_ref", "crl_container_ref")
    fields = (
        NAME,
        LOAD_BALANCER,
        Field(
            "listener",
            _OneOfItsListeners("lb_listener", within=IN_LOAD_BALANCER),
            "The listener whose default pool this is. A pool that only other listeners use is never taken for it.",
            facet=_Serving(),
            described=False,
            unset=Unset.REFUSED,
        ),
        DESCRIPTION,
        Field("protocol", Text(_PROTOCOLS), "What members speak.", Role.FIXED, default="HTTP"),
        Field("lb_algorithm", Text(_ALGORITHMS), "How a member is chosen.", default="ROUND_ROBIN"),
        Field("session_persistence", _PERSISTENCE, "How a client stays with one member. An empty mapping means not."),
        Field(
            "tls_enabled",
            Boolean(),
            "Whether traffic to members is encrypted.",
            cloud_default=False,
            unset=Unset.REFUSED,
        ),
        Field(
            "tls_container_ref",
            TO_CERTIFICATE,
            "The certificate to show to members, as a secret or a secret_container, or its URL.",
            clearable=True,
        ),
        Field(
            "ca_tls_container_ref",
            TO_SECRET,
            "The CA that signs members' certificates, as a secret or its URL.",
            clearable=True,
            unset=Unset.REFUSED,
        ),
        Field(
            "crl_container_ref",
            TO_SECRET,
            "That CA's revocation list, as a secret or its URL.",
            clearable=True,
            unset=Unset.REFUSED,
        ),
        *TLS_SETTINGS,
        ENABLED,
        TAGS,
        MEMBERS,
    )

    def prepare(self, values: Values) -> Values:
        refuse_repeated_members(values.get("members", []))
        return without_empty_tls_settings(values)

    def identity(self, values: Values) -> Values:
        return {name: values[name] for name in ("name", "load_balancer", "listener") if name in values}

    def reshape(self, row: Resource) -> Resource:
        return super().reshape(row) | {ROOT: ids(row["loadbalancers"])[0]}

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        pools = super().find(cloud, identity)
        if listener := identity.get("listener"):
            pools = _beside(listener, pools)
            # One that no listener uses has been detached, or has outlived its listener.
            unused = [pool for pool in pools if not pool["listeners"]]
            return [pool for pool in pools if listener in ids(pool["listeners"])] or unused
        return pools

    def lookup(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        pools = super().lookup(cloud, text, within)
        return _beside(within[BESIDE_LISTENER], pools) if BESIDE_LISTENER in within else pools

    def place(self, values: Values) -> str:
        return "listener's default pool" if "listener" in values else "pool"

    def rivals(self, cloud: OpenStack, values: Values) -> list[Resource]:
        return _default_pools(cloud, values["listener"]) if "listener" in values else []

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if resource is None and not values.keys() & {"listener", "load_balancer"}:
            raise InvalidInput("creating it requires one of: listener, load_balancer.")
        return super().complete(cloud, values, resource)

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        """Which pool serves a listener is audited at the listener."""
        late = Unwatched("The cloud chose it when TLS was turned on. Give it to have it watched.")
        chosen = [
            field.name for field in TLS_SETTINGS if resource.get(field.name) and usual.get(field.name) in ("", [])
        ]
        return without(usual, "listener") | dict.fromkeys(chosen, late)

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return super().create_body(cloud, values) | (
            {"listener_id": values["listener"]} if "listener" in values else {}
        )

    def update_body(self, resource: Resource, delta: Delta) -> dict[str, Any]:
        body = super().update_body(resource, delta)
        if body.get("session_persistence"):  # Octavia merges, which would keep a cookie name that no longer applies
            body["session_persistence"] = {f.name: None for f in _PERSISTENCE.fields} | body["session_persistence"]
        return body

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        """An exact list would take its members away from a machine pool."""
        kind, values = nested_kind(cloud, "lb_member"), super().export(cloud, resource)
        has_machines = any(CLUSTER in kind.marks(member) for member in kind.under(cloud, resource))
        return without(values, "members") if has_machines else values

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        old, declared = replacement.resource, replacement.values
        kept = without(self.export(cloud, old), "members")  # each is rebuilt by itself, with its tags
        kept |= {name: link for name, link in self.read(cloud, old, ["listener"]).items() if link}
        if "protocol" in replacement.changing and not {"UDP", "SCTP"}.isdisjoint(
            (old["protocol"], declared["protocol"])
        ):
            kept = {name: value for name, value in kept.items() if not _OVER_TCP.search(name)}
        return kept | declared

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        yield from unusable_certificates(cloud, self, proposal)
        pool, values = proposal.resource, proposal.values
        if proposal.action is Action.CREATE and "listener" in values:
            yield from unfit_protocols(values["listener"].resource, values)
        if proposal.action is Action.UPDATE and "members" in proposal.changing:
            yield from moved_members(cloud, pool, values["members"])
        if proposal.deletes:
            yield from self._redirections(cloud, pool)

    def beside(self, cloud: OpenStack, creation: Proposal) -> Beside | None:
        """It becomes the listener's default pool once the old one is gone."""
        return Beside(without(creation.values, "listener"))

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        if proposal.action is Action.UPDATE and "members" in proposal.changing:
            yield from dropped_members(cloud, proposal.resource, proposal.values["members"])
        if proposal.deletes and (served := self.read(cloud, proposal.resource, ["listener"])["listener"]):
            for listener_id in served.resource["sharing"]:
                until = (
                    " until the replacement is built"
                    if proposal.replaced and listener_id == proposal.values.get("listener")
                    else ""
                )
                yield SideEffect(f"Listener {listener_id} has no default pool{until}.")

    def _redirections(self, cloud: OpenStack, resource: Resource) -> Iterator[Blocker]:
        for policy in cloud.where(rest_kind(cloud, "lb_l7policy").listing(cloud), redirect_pool_id=resource["id"]):
            ties = {"lb_l7policy": policy["id"], "lb_listener": policy["listener_id"], "loadbalancer": resource[ROOT]}
            yield Blocker(
                f"it is the redirect_pool of lb_l7policy {quoted(policy['name'])} ({policy['id']}). "
                "Give that another target, or remove it, first.",
                frozenset(ties.items()),
                or_updating=("action", "redirect_pool"),
            )

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return super().draft(cloud, values) | {
            "listeners": [{"id": values["listener"]}] if "listener" in values else []
        }

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        listener_id = values.get("listener") or next(iter(ids(resource.get("listeners"))), None)
        return super().present(cloud, resource, values) | {"listener_id": listener_id and str(listener_id)}


def _beside(listener: Link, pools: list[Resource]) -> list[Resource]:
    return [pool for pool in pools if pool.get(ROOT) == listener.resource.get(ROOT)]


class PoolInfo(ChildQuery):
    name = "lb_pool_info"
    summary = "List pools of load balancers"
    kind, returned_as = "lb_pool", "pools"
    fields = (NAME_PATTERN, LOAD_BALANCER, narrowing("listener", "lb_listener"), FILTERS, ALL_PROJECTS)

    def admits(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        return "listener" not in values or values["listener"] in ids(resource["listeners"])
