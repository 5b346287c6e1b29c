# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Health monitors of pools."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Proposal
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Integer, Resource, Text, Values, without
from ..._engine.traits import Implying, StackView
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN
from ..api.quotas import Counted
from ..api.rest import NAME
from .base import ENABLED, TAGS, ids
from .child import IN_LOAD_BALANCER, LOAD_BALANCER, Child, ChildQuery, narrowing
from .service import OCTAVIA

_TYPES = ("HTTP", "HTTPS", "PING", "TCP", "TLS-HELLO", "UDP-CONNECT", "SCTP")
_METHODS = ("GET", "HEAD", "POST", "PUT", "DELETE", "TRACE", "OPTIONS", "PATCH", "CONNECT")


class _Codes(Text):
    def matches(self, wanted: Any, current: Any) -> bool:
        return set(wanted.replace(" ", "").split(",")) == set(current.replace(" ", "").split(","))


_HTTP_FIELDS = (
    Field("http_method", Text(_METHODS), "The method of an HTTP check."),
    Field("url_path", Text(longest=2048), "The path of an HTTP check."),
    Field("expected_codes", _Codes(), "The healthy statuses, such as V(200), V(200,204) or V(200-204)."),
    Field("http_version", Text(("1.0", "1.1")), "The version of an HTTP check."),
    Field("domain_name", Text(), "The Host header of an HTTP check, which needs version 1.1.", clearable=True),
)


def _refuse_http_fields(values: Values, monitor_type: str) -> None:
    given = [field.name for field in _HTTP_FIELDS if values.get(field.name)]
    if given and monitor_type not in ("HTTP", "HTTPS"):
        raise InvalidInput(f"{', '.join(given)}: only for monitors of type HTTP or HTTPS, not {monitor_type}.")


class HealthMonitor(Child, Implying[OpenStack]):
    name = "lb_health_monitor"
    summary = "Manage the health monitor of a pool"
    returned_as = "health_monitor"
    parent = "pool"
    collection, singular, plural = "/lbaas/healthmonitors", "healthmonitor", "healthmonitors"
    usage = Counted(OCTAVIA, "health_monitor")
    sdk_class = "load_balancer.v2.health_monitor.HealthMonitor"
    nullable = ("domain_name",)
    fields = (
        NAME,
        LOAD_BALANCER,
        Field(
            "pool",
            Ref("lb_pool", within=IN_LOAD_BALANCER, on_delete=OnDelete.PARENT),
            "The pool whose members it checks. A pool has at most one monitor.",
            Role.KEY,
            required_to_create=True,
            wire="pool_id",
        ),
        Field("type", Text(_TYPES), "The kind of check.", Role.FIXED, default="HTTP"),
        Field("delay", Integer(), "Seconds between checks.", required_to_create=True),
        Field(
            "health_monitor_timeout",
            Integer(),
            "Seconds allowed for one check.",
            aliases=("resp_timeout",),
            required_to_create=True,
            wire="timeout",
        ),
        Field("max_retries", Integer(1, 10), "Good checks in a row that bring a member up.", required_to_create=True),
        Field("max_retries_down", Integer(1, 10), "Failed checks in a row that take a member down.", cloud_default=3),
        *_HTTP_FIELDS,
        ENABLED,
        TAGS,
    )

    def prepare(self, values: Values) -> Values:
        if not values.get("url_path", "/").startswith("/"):
            raise InvalidInput(f"url_path: must start with '/', unlike {quoted(values['url_path'])}.")
        return values

    def reshape(self, row: Resource) -> Resource:
        return super().reshape(row) | {"pool_id": ids(row["pools"])[0]}

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept = self.export(cloud, replacement.resource) | {"type": replacement.resource["type"]}
        if replacement.values.get("type", kept["type"]) not in ("HTTP", "HTTPS"):
            kept = without(kept, *(field.name for field in _HTTP_FIELDS))
        return kept | replacement.values

    def place(self, values: Values) -> str:
        return "pool's monitor"

    def rivals(self, cloud: OpenStack, values: Values) -> list[Resource]:
        return self.find(cloud, {"pool": values["pool"]}) if "pool" in values else []

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        merged = (resource or {}) | values
        _refuse_http_fields(values, merged["type"])
        if merged.get("domain_name") and str(merged.get("http_version")) != "1.1":
            raise InvalidInput("domain_name needs `http_version: 1.1`.")
        return super().complete(cloud, values, resource)

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        if resource["type"] not in ("HTTP", "HTTPS"):
            return without(usual, *(field.name for field in _HTTP_FIELDS))
        # Octavia shows no version until one is set, and then never none again.
        http = {"http_method": "GET", "url_path": "/", "expected_codes": "200"}
        http["http_version"] = "1.0" if resource.get("http_version") else ""
        return usual | {name: value for name, value in http.items() if name in usual}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        # Octavia checks a new version against the stored domain name, even when the same call clears that.
        if delta.changed.get("domain_name") == "" and "http_version" in delta.changed:
            super().update(cloud, resource, replace(delta, changed={"domain_name": ""}))
        super().update(cloud, resource, delta)

    def body(self, values: Values) -> dict[str, Any]:
        return super().body(values) | (
            {"http_version": float(values["http_version"])} if "http_version" in values else {}
        )


class HealthMonitorInfo(ChildQuery):
    name = "lb_health_monitor_info"
    summary = "List health monitors of pools"
    kind, returned_as = "lb_health_monitor", "health_monitors"
    fields = (NAME_PATTERN, LOAD_BALANCER, narrowing("pool", "lb_pool"), FILTERS, ALL_PROJECTS)
