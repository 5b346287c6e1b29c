# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads Octavia's quotas. It tells only the limits, so what is used is counted."""

from __future__ import annotations

from collections.abc import Mapping

from ..._engine.quotas import Room
from ..api.cloud import OpenStack, path
from ..api.quotas import ask, room
from ..api.rest import Listing, rest_kind
from ..api.service import Service

# For each quota its words, the kind to list, and the attribute to count in place of the listed resources.
_QUOTAS = {
    "load_balancer": ("load balancers", "loadbalancer", ""),
    "listener": ("listeners", "lb_listener", ""),
    "pool": ("pools", "lb_pool", ""),
    "member": ("members", "lb_pool", "members"),
    "health_monitor": ("health monitors", "lb_health_monitor", ""),
    "l7policy": ("layer 7 policies", "lb_l7policy", ""),
    "l7rule": ("layer 7 rules", "lb_l7policy", "rules"),
}


def read_quotas(cloud: OpenStack, service: Service, project: str, wanted: Mapping[str, int]) -> dict[str, Room]:
    limits, rooms = ask(cloud, service, path("lbaas", "quotas", project))["quota"], {}
    for name in wanted:
        limit = limits.get(name, limits.get(name.replace("_", "")))
        if limit is not None and limit >= 0:
            what, kind_name, attribute = _QUOTAS[name]
            kind = rest_kind(cloud, kind_name)
            rows = cloud.where(Listing(kind, kind.collection, project))
            used = sum(len(row.get(attribute) or ()) for row in rows) if attribute else len(rows)
            rooms[name] = room(service, what, used, limit)
    return rooms
