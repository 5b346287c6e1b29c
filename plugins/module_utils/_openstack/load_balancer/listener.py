# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Listeners of a load balancer."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..._engine.errors import quoted
from ..._engine.kind import Proposal
from ..._engine.marks import OWNER
from ..._engine.plan import Action, Blocker
from ..._engine.schema.containers import ListOf, MapOf
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.pending import is_pending
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Cidr, Integer, Resource, Text, Values, without
from ..._engine.traits import Beside, Implying, StackView
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN
from ..api.quotas import Counted
from ..api.rest import DESCRIPTION, NAME
from ..key_manager.references import TO_CERTIFICATE, TO_SECRET, target_id
from .base import ENABLED, PORT, TAGS, ids
from .child import IN_LOAD_BALANCER, LOAD_BALANCER, Child, ChildQuery
from .service import OCTAVIA
from .tls import TLS_SETTINGS, unusable_certificates, without_empty_tls_settings
from .turns import ROOT

_PROTOCOLS = ("HTTP", "HTTPS", "TCP", "TERMINATED_HTTPS", "UDP", "SCTP", "PROMETHEUS")
_CLIENT_FACTS = ("Verify", "Has-Cert", "DN", "CN", "SHA1", "Not-Before", "Not-After")
_HEADERS = (
    *(f"X-Forwarded-{fact}" for fact in ("For", "Port", "Proto")),
    *(f"X-SSL-Client-{fact}" for fact in _CLIENT_FACTS),
    "X-SSL-Issuer",
)
_TLS_OPTION = re.compile("tls_|alpn_|hsts_|client_|sni_|default_tls_")
_CLIENT_CA, _CLIENT_CRL = "client_ca_tls_container_ref", "client_crl_container_ref"
_HIGHEST_PORT = 65535
# The protocols of the pools that each kind of listener can use.
_PROXIED = ("PROXY", "PROXYV2")
_POOL_PROTOCOLS = {
    "HTTP": ("HTTP", *_PROXIED),
    "TERMINATED_HTTPS": ("HTTP", *_PROXIED),
    "HTTPS": ("HTTPS", "TCP", *_PROXIED),
    "TCP": ("HTTP", "HTTPS", "TCP", *_PROXIED),
    "UDP": ("UDP",),
    "SCTP": ("SCTP",),
}


def unfit_protocols(listener: Mapping[str, Any], pool: Mapping[str, Any]) -> Iterator[Blocker]:
    """Either may be a resource, a draft or values."""
    fitting = _POOL_PROTOCOLS.get(listener.get("protocol", ""))
    if fitting and pool.get("protocol", fitting[0]) not in fitting:
        yield Blocker(
            f"listener {quoted(listener['name'])} speaks {listener['protocol']}, so pool {quoted(pool['name'])} must "
            f"speak {' or '.join(fitting)}, not {pool['protocol']}."
        )


def _transport(protocol: str) -> str:
    return protocol if protocol in ("UDP", "SCTP") else "TCP"


class Listener(Child, Implying[OpenStack]):
    name = "lb_listener"
    summary = "Manage a listener of a load balancer"
    returned_as = "listener"
    collection, singular, plural = "/lbaas/listeners", "listener", "listeners"
    usage = Counted(OCTAVIA, "listener")
    sdk_class = "load_balancer.v2.listener.Listener"
    nullable = ("default_pool_id", "default_tls_container_ref", _CLIENT_CA, _CLIENT_CRL)
    fields = (
        NAME,
        replace(LOAD_BALANCER, required_to_create=True),
        DESCRIPTION,
        Field("protocol", Text(_PROTOCOLS), "What clients speak.", Role.FIXED, default="HTTP"),
        Field("protocol_port", PORT, "The port to listen on.", Role.FIXED, required_to_create=True),
        Field(
            "default_pool",
            Ref("lb_pool", within=IN_LOAD_BALANCER),
            "The pool for requests that no policy matches.",
            wire="default_pool_id",
            late=True,
            clearable=True,
        ),
        Field(
            "connection_limit",
            Integer(least=-1),
            "The most connections at once, or V(-1) for no limit.",
            cloud_default=-1,
        ),
        Field(
            "timeout_client_data",
            Integer(),
            "Milliseconds for which a client may be idle.",
            cloud_default=50_000,
            cloud_chooses=True,
        ),
        Field(
            "timeout_member_connect",
            Integer(),
            "Milliseconds allowed for connecting to a member.",
            cloud_default=5_000,
            cloud_chooses=True,
        ),
        Field(
            "timeout_member_data",
            Integer(),
            "Milliseconds for which a member may be idle.",
            cloud_default=50_000,
            cloud_chooses=True,
        ),
        Field(
            "timeout_tcp_inspect",
            Integer(),
            "Milliseconds to wait for more packets to inspect.",
            cloud_default=0,
            cloud_chooses=True,
        ),
        Field(
            "allowed_cidrs",
            ListOf(Cidr()),
            "The exact networks that may connect. An empty list allows all.",
            unset=Unset.REFUSED,
        ),
        Field(
            "insert_headers",
            MapOf(Boolean(), Text(_HEADERS)),
            "The exact headers to add to requests, each with V(true) or V(false), such as C(X-Forwarded-For).",
        ),
        Field(
            "default_tls_container_ref",
            TO_CERTIFICATE,
            "The certificate and key, as a secret or a secret_container, or its URL.",
            clearable=True,
        ),
        Field(
            "sni_container_refs",
            ListOf(TO_CERTIFICATE, key=target_id),
            "The exact further certificates, for SNI. Each is a secret or a secret_container, or its URL.",
        ),
        Field(
            "client_authentication",
            Text(("NONE", "OPTIONAL", "MANDATORY")),
            "Whether clients show a certificate.",
            cloud_default="NONE",
            unset=Unset.REFUSED,
        ),
        Field(
            "client_ca_tls_container_ref",
            TO_SECRET,
            "The CA that signs clients' certificates, as a secret or its URL.",
            clearable=True,
            unset=Unset.REFUSED,
        ),
        Field(
            "client_crl_container_ref",
            TO_SECRET,
            "That CA's revocation list, as a secret or its URL.",
            clearable=True,
            unset=Unset.REFUSED,
        ),
        *TLS_SETTINGS,
        Field("hsts_max_age", Integer(), "Seconds for which browsers must insist on HTTPS."),
        Field("hsts_include_subdomains", Boolean(), "Whether that holds for subdomains too.", cloud_default=False),
        Field("hsts_preload", Boolean(), "Whether browsers may know it in advance.", cloud_default=False),
        ENABLED,
        TAGS,
    )

    def prepare(self, values: Values) -> Values:
        return without_empty_tls_settings(values)

    def reshape(self, row: Resource) -> Resource:
        return super().reshape(row) | {ROOT: ids(row["loadbalancers"])[0]}

    def place(self, values: Values) -> str:
        return f"listener on {_transport(values.get('protocol', ''))} port {values.get('protocol_port', '')}"

    def rivals(self, cloud: OpenStack, values: Values) -> list[Resource]:
        if not values.keys() >= {"load_balancer", "protocol", "protocol_port"}:
            return []
        siblings = self.find(cloud, {"load_balancer": values["load_balancer"]})
        return [sibling for sibling in siblings if self.place(sibling) == self.place(values)]

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        """A pool's own `listener` also makes it the default pool."""
        if stack.entries("lb_pool", (self.name, resource["id"])):
            return without(usual, "default_pool")
        pools = (
            cloud.kinds["lb_pool"].lookup(cloud, resource["default_pool_id"], {}) if resource["default_pool_id"] else []
        )
        owners = {cloud.kinds["lb_pool"].marks(pool).get(OWNER) for pool in pools}
        return without(usual, "default_pool") if owners - {None, self.marks(resource).get(OWNER)} else usual

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept = self.export(cloud, replacement.resource)
        protocol = replacement.values.get("protocol", replacement.resource["protocol"])
        if protocol != "TERMINATED_HTTPS":
            headers = {name: on for name, on in kept.pop("insert_headers", {}).items() if not name.startswith("X-SSL")}
            kept = {name: value for name, value in kept.items() if not _TLS_OPTION.match(name)}
            kept |= {"insert_headers": headers} if headers and protocol == "HTTP" else {}
        return kept | replacement.values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        yield from unusable_certificates(cloud, self, proposal)
        if proposal.action is Action.CREATE and (pool := proposal.values.get("default_pool")):
            yield from unfit_protocols(proposal.values, pool.resource)

    def beside(self, cloud: OpenStack, creation: Proposal) -> Beside | None:
        """Where the port is taken, a disabled trial on a free one shows whether Octavia can use the certificates."""
        if whole := super().beside(cloud, creation):
            return whole
        siblings = self.find(cloud.as_found(), {"load_balancer": creation.values["load_balancer"]})
        taken = {sibling["protocol_port"] for sibling in siblings}
        free = next(port for port in range(_HIGHEST_PORT, 0, -1) if port not in taken)
        trial = without(creation.values, "default_pool") | {"protocol_port": free, "is_admin_state_up": False}
        return Beside(trial, is_trial=True)

    def send_update(self, cloud: OpenStack, resource: Resource, body: dict[str, Any]) -> None:
        if body.get(_CLIENT_CA) and _CLIENT_CRL in body and not body[_CLIENT_CRL]:
            # Octavia would check the new CA against the revocation list that the same request removes.
            super().send_update(cloud, resource, {_CLIENT_CRL: None})
        super().send_update(cloud, resource, body)

    def body(self, values: Values) -> dict[str, Any]:
        body = super().body(values)
        if "insert_headers" in body:
            body["insert_headers"] = {header: str(on).lower() for header, on in body["insert_headers"].items()}
        return body

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        body = super().create_body(cloud, values)
        return {key: value for key, value in body.items() if not (key == "default_pool_id" and is_pending(value))}


class ListenerInfo(ChildQuery):
    name = "lb_listener_info"
    summary = "List listeners of load balancers"
    kind, returned_as = "lb_listener", "listeners"
    fields = (NAME_PATTERN, LOAD_BALANCER, FILTERS, ALL_PROJECTS)
