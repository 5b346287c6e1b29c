# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Machine pools, clusters, cluster pools and claims on Prism Central."""

from __future__ import annotations

from typing import cast

from ..._engine.cloud import Cloud
from ..._engine.errors import InvalidInput, concerning, quoted
from ..._engine.marks import mark_value
from ..._engine.planning.composite import Planning
from ..._engine.planning.item import Item
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.values import Text, Values
from ..._pools import cluster, cluster_claim, cluster_pool, machine_pool
from ..._pools.lifecycle import Estate
from ..._pools.machines import POOL
from ..cloud import Nutanix
from .clones import on_clones
from .installer import KEY_PREFIX, installed
from .platform import DOMAINS, MACHINES, POOL_FIELDS, place_of

_ON_NUTANIX = " on Nutanix"
_UNVERIFIED = (
    "This module is not yet verified on a real Prism Central. It is tested against a stand-in, and against the models "
    "of Nutanix's own SDKs. C(ansible-playbook plumbline.cloud.nutanix_verify) verifies it on yours."
)


class MachinePool(machine_pool.MachinePool):
    name, platform = "nutanix_machine_pool", MACHINES
    summary = machine_pool.MachinePool.summary + _ON_NUTANIX
    details = (*machine_pool.MachinePool.details, _UNVERIFIED)
    fields = (*machine_pool.MachinePool.fields, *POOL_FIELDS)

    def expand(self, cloud: Cloud, item: Item, planning: Planning) -> list[Item]:
        if not item.declaration.present:
            parts = super().expand(cloud, item, planning)
            return parts + self._emptied_categories(cloud, item.values, len(parts))
        # Comparing resolves every name, so a mistake shows now and not once the pool grows into that domain.
        for number, domain in enumerate(item.values.get(DOMAINS, ()), 1):
            with concerning(f"failure domain {quoted(domain.get('name', number))}"):
                values = item.values.get("template", {}) | place_of(domain)
                planning.compare(cloud, MACHINES.machine_kind(cloud), {}, MACHINES.machine.prepare(values))
        parts = super().expand(cloud, item, planning)
        if any(not part.resource and "prism_element" not in part.values for part in parts):
            raise InvalidInput(f"building a machine requires: {DOMAINS}.")
        return parts

    @staticmethod
    def _emptied_categories(cloud: Cloud, pool: Values, leaving: int) -> list[Item]:
        """The pool's own, and with the cluster's last machine all of the cluster's."""
        estate = Estate(MACHINES, cloud)
        is_last = len(estate.machines(pool["cluster"])) == leaving
        categories = (one for one in estate.resources(pool["cluster"]) if one.kind.name == "category")
        emptied = estate.removing(
            [one for one in categories if is_last or one.kind.marks(one.resource).get(POOL) == mark_value(pool["name"])]
        )
        return emptied + estate.removing(on_clones(cloud.as_found(), emptied))


class MachinePoolInfo(machine_pool.MachinePoolInfo):
    name, platform = "nutanix_machine_pool_info", MACHINES
    summary = machine_pool.MachinePoolInfo.summary + _ON_NUTANIX
    details = (f"{summary}.", _UNVERIFIED)


class Cluster(cluster.Cluster):
    name, platform = "nutanix_cluster", MACHINES
    summary = cluster.Cluster.summary + _ON_NUTANIX
    details = (
        "A cluster is the machines of its pools and the categories that mark them. It is not a Prism Element.",
        *cluster.Cluster.details[1:],
        _UNVERIFIED,
    )
    fields = (
        *cluster.Cluster.fields,
        Field(
            "infra_id",
            Text(longest=64 - len(KEY_PREFIX)),
            f"With O(state=absent), also tear down by an installer's category C({KEY_PREFIX}ID). Machines and images "
            "whose value is C(owned) are deleted, those with C(shared) only lose it, and then the category goes.",
            Role.SETTING,
            unset=Unset.REFUSED,
        ),
    )

    def prepare(self, values: Values) -> Values:
        if "infra_id" in values and values.get("state") != "absent":
            raise InvalidInput("infra_id is only for `state: absent`.")
        return super().prepare(values)

    def expand(self, cloud: Cloud, item: Item, planning: Planning) -> list[Item]:
        parts = super().expand(cloud, item, planning)
        if "infra_id" in item.values:
            leaving = {part.resource["id"] for part in parts if part.resource and part.kind.name != "sharing"}
            found = installed(cast(Nutanix, cloud), item.values["infra_id"], leaving)
            parts += Estate(MACHINES, cloud).removing(found)
        return parts


class ClusterInfo(cluster.ClusterInfo):
    name, platform = "nutanix_cluster_info", MACHINES
    summary = cluster.ClusterInfo.summary + _ON_NUTANIX
    details = (f"{summary}.", _UNVERIFIED)


class ClusterPool(cluster_pool.ClusterPool):
    name, platform = "nutanix_cluster_pool", MACHINES
    summary = cluster_pool.ClusterPool.summary + _ON_NUTANIX
    details = (
        *cluster_pool.ClusterPool.details,
        "Each entry of O(template) is a M(plumbline.cloud.nutanix_machine_pool) without C(cluster).",
        _UNVERIFIED,
    )


class ClusterPoolInfo(cluster_pool.ClusterPoolInfo):
    name, platform = "nutanix_cluster_pool_info", MACHINES
    summary = cluster_pool.ClusterPoolInfo.summary + _ON_NUTANIX
    details = (f"{summary}.", _UNVERIFIED)


class ClusterClaim(cluster_claim.ClusterClaim):
    name, platform = "nutanix_cluster_claim", MACHINES
    summary = cluster_claim.ClusterClaim.summary + _ON_NUTANIX
    details = (*cluster_claim.ClusterClaim.details, _UNVERIFIED)


class ClusterClaimInfo(cluster_claim.ClusterClaimInfo):
    name, platform = "nutanix_cluster_claim_info", MACHINES
    summary = cluster_claim.ClusterClaimInfo.summary + _ON_NUTANIX
    details = (f"{summary}.", _UNVERIFIED)
