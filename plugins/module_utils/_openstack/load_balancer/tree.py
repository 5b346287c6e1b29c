# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Creates a load balancer with its listeners, pools, monitors and members in one call."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..._engine.traits import Draft
from ..api.cloud import OpenStack
from ..api.rest import rest_kind
from .base import OVN
from .service import OCTAVIA
from .tls import TLS_SETTINGS
from .turns import ROOT

_LINKS = (ROOT, "listener_id", "pool_id", "default_pool_id")  # in a tree, a part's place says what these would


@dataclass(frozen=True)
class Tree:
    root_id: str

    def create(self, cloud: OpenStack, drafts: Sequence[Draft]) -> None:
        by_kind: dict[str, list[Draft]] = defaultdict(list)
        for draft in drafts:
            by_kind[draft.kind.name].append(draft)
        if _may_be_ovn(by_kind):
            return
        pools = _pools(cloud, by_kind)
        listeners = {draft.id: _part(cloud, draft) for draft in by_kind["lb_listener"]}
        pairs = [(draft.values.get("listener", ""), draft.id) for draft in by_kind["lb_pool"]]
        pairs += [(draft.id, draft.values.get("default_pool", "")) for draft in by_kind["lb_listener"]]
        for listener_id, pool_id in pairs:
            if listener_id in listeners and pool_id in pools:
                listeners[listener_id]["default_pool"] = {"name": pools[pool_id]["name"]}
        (root,) = by_kind["loadbalancer"]
        kind = rest_kind(cloud, root.kind.name)
        tree = _part(cloud, root) | {"listeners": list(listeners.values()), "pools": list(pools.values())}
        cloud.post(OCTAVIA, kind.collection, kind.wrap(tree))


def _may_be_ovn(by_kind: dict[str, list[Draft]]) -> bool:
    """Up to 2023.1 that provider drops or mangles parts of a tree. It takes single calls well.

    No API tells which provider is the default, but OVN has only layer 4 and one algorithm.
    """
    (root,) = by_kind["loadbalancer"]
    if "provider" in root.values:
        return bool(root.values["provider"] == OVN)
    is_layer_4 = all(draft.values["protocol"] in ("TCP", "UDP", "SCTP") for draft in by_kind["lb_listener"])
    return is_layer_4 and all(draft.values["lb_algorithm"] == "SOURCE_IP_PORT" for draft in by_kind["lb_pool"])


def _pools(cloud: OpenStack, by_kind: dict[str, list[Draft]]) -> dict[str, dict[str, Any]]:
    """A tree refers to its pools by name, so one without a name of its own is left to be created singly."""
    uses = Counter(draft.values["name"] for draft in by_kind["lb_pool"])
    pools: dict[str, dict[str, Any]] = {
        draft.id: _part(cloud, draft) | {"members": []}
        for draft in by_kind["lb_pool"]
        if draft.values["name"] and uses[draft.values["name"]] == 1 and not _needs_tls_defaults(draft)
    }
    for draft in by_kind["lb_health_monitor"]:
        if pool := pools.get(draft.values["pool"]):
            pool["healthmonitor"] = _part(cloud, draft)
    for draft in by_kind["lb_member"]:
        if pool := pools.get(draft.values["pool"]):
            pool["members"].append(_part(cloud, draft))
    return pools


def _needs_tls_defaults(pool: Draft) -> bool:
    """Octavia fills these in only for a pool that is created singly. In a tree it answers 500."""
    return bool(pool.values.get("tls_enabled")) and any(field.name not in pool.values for field in TLS_SETTINGS)


def _part(cloud: OpenStack, draft: Draft) -> dict[str, Any]:
    body = rest_kind(cloud, draft.kind.name).marked_body(cloud, draft.values, draft.marks)
    return {key: value for key, value in body.items() if key not in _LINKS}
