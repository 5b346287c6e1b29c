# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Spare clusters, kept ready to be claimed."""

from __future__ import annotations

import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from .._engine.cloud import Cloud
from .._engine.errors import InvalidInput, joined, quoted
from .._engine.plan import Blocker
from .._engine.planning.composite import Composite, Part, Planning
from .._engine.planning.item import Item, Stage
from .._engine.provider import Query
from .._engine.schema.declaration import ALLOW_REPLACE, FOLLOW_IMAGE, STATE
from .._engine.schema.fields import Field, Note, Role
from .._engine.schema.values import Integer, Resource, Text, Values
from .blueprint import Blueprint, Entries
from .ledger import MEMBER, READY, Member, members
from .lifecycle import Estate
from .machines import HIBERNATED, is_running, lost_data, power_of
from .platform import RUNNING, STOPPED, Platform

MOST_CLUSTERS = 100

_LONGEST_WARM_UP = 2 * 60 * 60
_NAME_BYTES = 4  # with the longest pool name, a cluster's name must still be short enough to be its own mark
_COUNT = Integer(most=MOST_CLUSTERS)
_SPARES = Note[Mapping[str, str]]("spares", {})  # the state of each spare cluster after the run, by name
_CLAIMED = Note[Sequence[Member]]("claimed", ())


class PoolName(Text):
    """It starts the names of the clusters, and so those of their machines."""

    def parse(self, given: Any) -> str:
        name = super().parse(given)
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,31}", name):
            raise InvalidInput(f"must be up to 32 lower-case letters, digits, - and _, not {quoted(name)}.")
        return name


POOL_NAME = Field("name", PoolName(), "The pool's name.", Role.KEY, required=True)
_DESCRIPTION = (
    "C(name), C(spare), C(claimed) and C(clusters), each of which has C(name), C(claim) and C(state) "
    "(C(running), C(hibernated), C(busy), C(failed), C(mixed) or C(unfinished))"
)


class ClusterPool(Composite[Any]):
    summary = "Keep spare clusters ready to be claimed"
    details: ClassVar[tuple[str, ...]] = (
        "Each run builds what claims have taken, and replaces spare clusters that have a failed machine.",
        "Claimed clusters are never touched, not even by O(state=absent).",
        f"The result has {_DESCRIPTION}.",
    )
    returned_as = "cluster_pool"
    is_action = True
    platform: ClassVar[Platform]
    fields = (
        POOL_NAME,
        Field(
            "size", _COUNT, f"How many spare clusters, up to {MOST_CLUSTERS}.", Role.SETTING, required_to_create=True
        ),
        Field(
            "running_count", _COUNT, "How many of them run, oldest first. The rest hibernate.", Role.SETTING, default=0
        ),
        Field("max_size", Integer(), "The most clusters in all, claimed ones included.", Role.SETTING),
        Field(
            "template",
            Entries(),
            "The entries of a topology, or the contents of a topology file. In each cluster, names start with the "
            "cluster's name, and references among the entries follow.",
            Role.SETTING,
            required_to_create=True,
            secret=True,
        ),
        Field(
            "warm_up",
            Integer(most=_LONGEST_WARM_UP),
            "Seconds for which each machine of a new spare runs before it is stopped or can be claimed, so that its "
            "user data can finish. They do not count against O(timeout).",
            Role.SETTING,
            default=0,
        ),
        FOLLOW_IMAGE,
        replace(STATE, doc="With V(absent), the spare clusters are destroyed."),
        replace(
            ALLOW_REPLACE,
            doc="Replace the spare clusters that came from another template, or that have failed and hold data.",
        ),
    )

    def prepare(self, values: Values) -> Values:
        values = {"running_count": 0} | values
        if values.get("state") == "absent":
            return values
        if missing := [field.name for field in self.fields if field.required_to_create and field.name not in values]:
            raise InvalidInput(f"missing required option: {', '.join(missing)}.")
        if values["running_count"] > values["size"]:
            raise InvalidInput("running_count must not be above size.")
        if values["size"] > values.get("max_size", MOST_CLUSTERS):
            raise InvalidInput("size must not be above max_size.")
        return values

    def expand(self, cloud: Cloud, item: Item, planning: Planning) -> list[Item]:
        estate, values = Estate(self.platform, cloud), item.values
        # Machines are read before records, so that one which a claim has just woken is not taken for a spare's.
        broken = estate.broken_clusters()
        everyone = members(cloud, estate.record_kind, values["name"])
        claimed = [member for member in everyone if member.claim is not None]
        if not item.declaration.present:
            if claimed:
                claims = joined([quoted(member.claim) for member in claimed])
                cloud.warn(f"{item}: claimed clusters stay until their claims are released: {claims}.")
            return _retirements(estate, item, (member for member in everyone if member.claim is None))
        blueprint = Blueprint(self.platform, cloud, values["template"], item.declaration)
        wanted = max(min(values["size"], values.get("max_size", len(claimed) + MOST_CLUSTERS) - len(claimed)), 0)
        sound = [member for member in everyone if member.is_spare and member.name not in broken]
        current = [member for member in sound if blueprint.is_source_of(member, estate.image_ids)]
        kept = sorted(current, key=lambda member: not member.is_ready)[:wanted]
        staying = {member.name for member in (*kept, *claimed)}
        parts: list[Item] = []
        for member in (member for member in everyone if member.name not in staying):
            retirement = estate.retirement(item, member)
            is_replaced = member.is_spare and len(kept) < wanted
            if is_replaced and not item.declaration.allow_replace:
                _guard_replacement(cloud, estate, member, retirement, is_outdated=member in sound)
            parts += retirement
        first = max((member.number for member in everyone), default=0) + 1
        numbers = range(first, first + wanted - len(kept))
        spares = {member.number: member for member in kept} | {n: _newcomer(values["name"]) for n in numbers}
        states, retired = {}, Stage(parts)
        for rank, (number, member) in enumerate(spares.items()):
            power = RUNNING if rank < values["running_count"] else STOPPED
            states[member.name] = RUNNING if power == RUNNING else HIBERNATED
            note = member.note(MEMBER) or " ".join((str(number), *blueprint.digests))
            enrolment, readiness = estate.record(item, member, MEMBER, note), estate.record(item, member, READY)
            enrolment.needs += [retired] if "max_size" in values else []
            entries = blueprint.items(member.name, power, 0 if member.is_ready else values.get("warm_up", 0))
            enrolled = Stage([enrolment])
            for entry in entries:
                entry.needs.append(enrolled)
            readiness.needs += (enrolled, Stage(entries))
            parts += (enrolment, *entries, readiness)
            if member.is_stopping:
                parts.append(estate.release(member, entries))
            elif member.is_ready and power == STOPPED and _has_running_machine(cloud, estate, member):
                parts += estate.held_while_stopping(item, member, entries)
        item.values = values | _SPARES.set(states) | _CLAIMED.set(claimed)
        return parts

    def assemble(self, cloud: Cloud, values: Values, parts: Sequence[Part]) -> Resource:
        spares = [{"name": name, "claim": None, "state": state} for name, state in _SPARES.of(values).items()]
        claimed = _as_they_are(cloud, Estate(self.platform, cloud), _CLAIMED.of(values))
        return _described(values["name"], [*claimed, *spares])


class ClusterPoolInfo(Query[Any]):
    summary = "List cluster pools"
    returned_as = "cluster_pools"
    returns = f"The pools that have clusters, each with {_DESCRIPTION}."
    platform: ClassVar[Platform]
    fields = (replace(POOL_NAME, required=False),)

    def answer(self, cloud: Cloud, values: Values) -> list[dict[str, Any]]:
        cloud = cloud.reading_many()
        estate, pools = Estate(self.platform, cloud), defaultdict(list)
        for member in members(cloud, estate.record_kind, values.get("name")):
            if not member.is_leftover:
                pools[member.pool].append(member)
        return [_described(name, _as_they_are(cloud, estate, clusters)) for name, clusters in pools.items()]


def _newcomer(pool: str) -> Member:
    """The name is random, as an emptied pool leaves nothing in the cloud that could tell which names it has used."""
    return Member(pool, f"{pool}-{secrets.token_hex(_NAME_BYTES)}")


def _has_running_machine(cloud: Cloud, estate: Estate, member: Member) -> bool:
    return any(is_running(cloud, estate.machine_kind, machine) for machine in estate.machines(member.name))


def _guard_replacement(
    cloud: Cloud, estate: Estate, spare: Member, retirement: list[Item], *, is_outdated: bool
) -> None:
    """Refuse to replace a spare that only `allow_replace` may replace: a finished one, or one that holds data."""
    reason = "came from another template" if is_outdated and spare.is_ready else ""
    if estate.has_failed_after_running(spare.name):
        data = [str(loss) for item in retirement if item.removes for loss in lost_data(cloud, item)]
        reason = f"has a machine that failed after it had run, and holds {joined(data)}" if data else ""
    if reason:
        retirement[0].blockers.append(
            Blocker(f"spare cluster {spare.name} {reason}. Set `allow_replace: true` to replace it.")
        )
        retirement[0].best_effort = False


def _retirements(estate: Estate, pool: Item, leaving: Iterable[Member]) -> list[Item]:
    return [item for member in leaving for item in estate.retirement(pool, member)]


def _as_they_are(cloud: Cloud, estate: Estate, clusters: Iterable[Member]) -> list[Values]:
    def state(member: Member) -> str:
        return power_of(cloud, estate.machine_kind, estate.machines(member.name)) if member.is_ready else "unfinished"

    return [{"name": member.name, "claim": member.claim, "state": state(member)} for member in clusters]


def _described(name: str, clusters: list[Values]) -> Resource:
    claimed = sum(cluster["claim"] is not None for cluster in clusters)
    return {"id": name, "name": name, "spare": len(clusters) - claimed, "claimed": claimed, "clusters": clusters}
