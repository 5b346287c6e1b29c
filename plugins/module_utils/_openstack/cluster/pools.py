# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Machine pools, clusters, cluster pools and claims on OpenStack."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from ..._engine.kind import Order
from ..._engine.schema.references import Target
from ..._engine.schema.values import Values
from ..._engine.traits import Group, Regrouping
from ..._pools import cluster, cluster_claim, cluster_pool, machine_pool
from ..api.cloud import OpenStack
from . import regrouping
from .platform import POOL_FIELDS, SERVERS


class MachinePool(machine_pool.MachinePool, Regrouping[OpenStack]):
    name, platform = "machine_pool", SERVERS
    part_kinds = ("server", "lb_member")
    fields = (*machine_pool.MachinePool.fields, *POOL_FIELDS)

    def order(self, values: Values) -> Order:
        """Its machines may be members of pools that it does not name."""
        order = super().order(values)
        return order._replace(follows=(*order.follows, "lb_pool"))

    def regrouped(
        self, cloud: OpenStack, entries: Mapping[Target, Values], leave_out: Callable[[str], None]
    ) -> Iterable[Group]:
        return regrouping.pools(cloud, entries, leave_out)


class MachinePoolInfo(machine_pool.MachinePoolInfo):
    name, platform = "machine_pool_info", SERVERS


class Cluster(cluster.Cluster):
    name, platform = "cluster", SERVERS


class ClusterInfo(cluster.ClusterInfo):
    name, platform = "cluster_info", SERVERS


class ClusterPool(cluster_pool.ClusterPool):
    name, platform = "cluster_pool", SERVERS


class ClusterPoolInfo(cluster_pool.ClusterPoolInfo):
    name, platform = "cluster_pool_info", SERVERS


class ClusterClaim(cluster_claim.ClusterClaim):
    name, platform = "cluster_claim", SERVERS


class ClusterClaimInfo(cluster_claim.ClusterClaimInfo):
    name, platform = "cluster_claim_info", SERVERS
