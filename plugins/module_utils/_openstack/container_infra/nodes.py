# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A cluster's node groups, and the resources that Magnum's drivers build for them."""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.errors import NotFound, ServiceError
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Loss
from ..._engine.planning.survey import Found
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack, path
from ..api.rest import UUID
from ..orchestration.losses import protected_in
from .service import MAGNUM

_NODE_GROUPS = "1.9"  # a microversion
_DEFAULT_WORKERS = "default-worker"
_WORKER_PARTS = ("kube_minions", "swarm_nodes", "mesos_slaves")  # in the templates of the Heat drivers
_LONGEST_PREFIX = 58  # Cluster API cuts a name here, before it appends five random characters


def _worker_groups(cloud: OpenStack, cluster: Resource) -> list[Resource]:
    """The default one comes first. There is none just after creation."""
    url = path("clusters", cluster["id"], "nodegroups")
    try:
        listed = cloud.request(MAGNUM, "GET", url, microversion=_NODE_GROUPS)["nodegroups"]
    except NotFound:
        return []
    except ServiceError as error:
        if error.status != 406:
            raise
        return [cluster | {"name": _DEFAULT_WORKERS}]  # this Magnum has no further groups
    return [group for group in listed if group["role"] != "master"]


def default_workers(cloud: OpenStack, cluster: Resource) -> Resource | None:
    """A cluster's own count is that of all its node groups, but a resize sets this one's."""
    return next(iter(_worker_groups(cloud, cluster)), None)


def _has_heat_stack(cluster_or_group: Resource) -> bool:
    """The drivers for Cluster API have a name in its place, with which they start the names of the servers."""
    return bool(UUID.fullmatch(cluster_or_group.get("stack_id") or ""))


def heat_stack_ids(cloud: OpenStack, cluster: Resource) -> list[str]:
    """The default groups share the cluster's stack, and each further group has one of its own."""
    holders = [cluster, *_worker_groups(cloud, cluster)] if _has_heat_stack(cluster) else []
    return list(dict.fromkeys(one["stack_id"] for one in holders if _has_heat_stack(one)))


def lost_with_cluster(cloud: OpenStack, cluster: Resource) -> Iterator[Loss]:
    """The groups that no replacement gets, and whatever is protected."""
    yield from (Loss("coe_node_group", group["uuid"], group["name"]) for group in _worker_groups(cloud, cluster)[1:])
    for stack_id in heat_stack_ids(cloud, cluster):
        yield from protected_in(cloud, stack_id)
    if cluster.get("stack_id") and not _has_heat_stack(cluster):
        yield from _protected_servers(cloud, f"{cluster['stack_id']}-")


def protected_workers(cloud: OpenStack, cluster: Resource, group: Resource) -> Iterator[Loss]:
    """Magnum chooses the workers that go, so a smaller group may lose any of them."""
    if _has_heat_stack(cluster):
        yield from protected_in(cloud, cluster["stack_id"], _WORKER_PARTS)
    elif cluster.get("stack_id"):
        yield from _protected_servers(cloud, f"{cluster['stack_id']}-{group['name']}-")


def _protected_servers(cloud: OpenStack, prefix: str) -> Iterator[Loss]:
    """With the protected volumes that are deleted with a server."""
    kind, prefix = cloud.kinds["server"], prefix[:_LONGEST_PREFIX]
    for server in (one for one in kind.everything(cloud.as_found()) if one["name"].startswith(prefix)):
        effects = [Found(kind, server).loss(server["name"]), *kind.effects(cloud, Proposal(Action.DELETE, {}, server))]
        yield from (one for one in effects if isinstance(one, Loss) and one.is_protected)
