# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Takes one cluster out of a pool, for good."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

from .._engine.cloud import Cloud
from .._engine.errors import Failure, quoted
from .._engine.planning.composite import Composite, Part, Planning
from .._engine.planning.item import Item, Stage
from .._engine.provider import Query
from .._engine.schema.declaration import STATE
from .._engine.schema.fields import Field, Role
from .._engine.schema.pending import PENDING
from .._engine.schema.values import Resource, Text, Values
from .cluster_pool import POOL_NAME
from .ledger import TAKEN, Member, claim_note, members
from .lifecycle import Estate
from .machines import HIBERNATED, power_of, presented
from .platform import RUNNING, Platform

_NAME = Field("name", Text(longest=190), "Who or what claims, such as a job.", Role.KEY, required=True)
_POOL = replace(POOL_NAME, name="pool", aliases=("cluster_pool",), doc="The pool to claim from.")
_DESCRIPTION = "C(name), C(pool), C(cluster) (its name) and C(machines)"


class ClusterClaim(Composite[Any]):
    summary = "Claim a cluster from a pool"
    details: ClassVar[tuple[str, ...]] = (
        "Takes the oldest spare cluster that runs, or else the oldest, and wakes it. A rerun gets the same cluster.",
        "Two claims never get one cluster, even from different machines. With no spare cluster ready, it fails.",
        f"The result has {_DESCRIPTION}.",
    )
    returned_as = "cluster_claim"
    is_action = True
    plans_again_after_creating = True  # until the claim is on record, the pool may hibernate the cluster
    platform: ClassVar[Platform]
    fields = (_NAME, _POOL, replace(STATE, doc="V(absent) releases the claim, which destroys its cluster."))

    def label(self, values: Values) -> str:
        return str(values["name"])

    def expand(self, cloud: Cloud, item: Item, planning: Planning) -> list[Item]:
        estate, name, pool = Estate(self.platform, cloud), item.values["name"], item.values["pool"]
        everyone = members(cloud, estate.record_kind, pool)
        mine = [member for member in everyone if member.claim == name]
        if not item.declaration.present:
            # A ledger that a killed release left empty reads as a cluster without a name.
            leaving = mine or [member for member in everyone if not member.name]
            return [part for member in leaving for part in estate.retirement(item, member)]
        if mine and not mine[0].is_ready:
            raise Failure(f"its cluster {mine[0].name} is partly destroyed. Finish that with `state: absent`.")
        member = next(iter(mine), None) or self._best_spare(cloud, estate, everyone)
        if not member and any(one.is_spare and one.is_stopping for one in everyone):
            everyone = self._once_stopped(cloud, estate, pool)
            estate = Estate(self.platform, cloud)
            member = self._best_spare(cloud, estate, everyone)
        if not member:
            message = f"Cluster pool {quoted(pool)} has no spare cluster that is ready. Run the pool's task to fill it."
            planning.miss(cloud, message)
            member = Member(pool, PENDING)
        item.values = item.values | {"cluster": member.name}
        taking, waking = (
            estate.record(item, member, TAKEN, claim_note(name)),
            estate.powering(item, member.name, RUNNING),
        )
        taken = Stage([taking])
        for machine in waking:
            machine.needs.append(taken)
        return [taking, *waking]

    @staticmethod
    def _once_stopped(cloud: Cloud, estate: Estate, pool: str) -> list[Member]:
        """The pool's clusters once it holds none for hibernating."""
        cloud.wait(
            f"cluster pool {quoted(pool)} to hibernate a spare. If the pool's run was interrupted, repeat that first",
            lambda: not any(one.is_stopping for one in members(cloud, estate.record_kind, pool)),
        )
        cloud.deadline.restart()  # waiting does not use up the time for reading
        return members(cloud, estate.record_kind, pool)

    @staticmethod
    def _best_spare(cloud: Cloud, estate: Estate, everyone: list[Member]) -> Member | None:
        def delay(member: Member) -> tuple[bool, bool]:
            state = power_of(cloud, estate.machine_kind, estate.machines(member.name))
            return state != RUNNING, state != HIBERNATED

        broken = estate.broken_clusters()
        ready = (one for one in everyone if one.is_claimable and one.name not in broken)
        return min(ready, key=delay, default=None)

    def assemble(self, cloud: Cloud, values: Values, parts: Sequence[Part]) -> Resource:
        machines = presented(cloud, self.platform.machine_kind(cloud), parts)
        return _described(values["pool"], values["name"], values["cluster"], machines)


class ClusterClaimInfo(Query[Any]):
    summary = "List claims on clusters"
    returned_as = "cluster_claims"
    returns = f"The claims, each with {_DESCRIPTION}."
    platform: ClassVar[Platform]
    fields = (replace(_NAME, required=False), replace(_POOL, required=False, doc="The name of one pool."))

    def answer(self, cloud: Cloud, values: Values) -> list[dict[str, Any]]:
        cloud = cloud.reading_many()
        estate, claims = Estate(self.platform, cloud), []
        for member in members(cloud, estate.record_kind, values.get("pool")):
            if member.claim is not None and values.get("name") in (None, member.claim):
                machines = [estate.machine_kind.present(cloud, one, {}) for one in estate.machines(member.name)]
                claims.append(_described(member.pool, member.claim, member.name, machines))
        return claims


def _described(pool: str, name: str, cluster: str, machines: list[Values]) -> Resource:
    return {"id": f"{pool}/{name}", "name": name, "pool": pool, "cluster": cluster, "machines": machines}
