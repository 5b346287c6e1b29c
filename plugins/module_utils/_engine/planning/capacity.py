# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Fits a plan into the quotas: decides which replacements have room beside the old resources, and refuses the rest."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..cloud import Cloud
from ..errors import Failure
from ..kind import Proposal
from ..plan import Action, Blocker, Step
from ..quotas import Keeper, Quota, Room, Share
from ..scheduler import Job, run_jobs
from ..schema.references import Target
from .item import Goal, Item
from .peaks import Peak, distinct, peaks, totals

_PATIENCE = 16  # seconds for all that one service is asked. A request may stay silent for half of that.


class Capacity:
    """Knows only the quotas that are tight: those without room for all that the plan takes, if it freed nothing."""

    def __init__(self, cloud: Cloud, goal: Goal, items: Sequence[Item], taken_along: Collection[Target]) -> None:
        self._cloud, self._items = cloud, items
        self._takes = {item: shares for item in items if not goal.audit and (shares := self._taken_by(item))}
        self._frees: dict[Item | None, list[Share]] = {}  # under None, what goes along with other resources
        self._rooms = {} if self._is_one_call(goal) else self._tight_rooms()
        if self._rooms:
            try:
                self._frees = {item: self._freed_by(item) for item in items} | {None: list(self._along(taken_along))}
            except Failure:
                self._rooms = {}

    def order_replacements(self) -> None:
        """A replacement for which there is no room beside the old resource and the earlier ones is built after."""
        if not self._rooms:
            return
        at_the_end = totals(distinct(_flat(self._takes.values())))
        at_the_end.subtract(totals(distinct(_flat(self._frees.values()))))
        # Where the plan does not fit either way, the cloud must get to refuse the new one while the old one exists.
        rooms = {quota: room for quota, room in self._rooms.items() if self._fits(quota, at_the_end[quota])}
        taken: Counter[Quota] = Counter()
        leftovers = (item for item in self._items if item.is_leftover)  # they are deleted before anything is built
        taken.subtract(totals(distinct(share for item in leftovers for share in self._frees[item])))
        # Trials come last, as each is gone again before the next.
        for item in sorted(self._takes, key=lambda item: bool(item.beside and item.beside.is_trial)):
            if not (beside := item.beside):
                continue
            needs = totals(self._shares(item, replace(item.proposal(Action.CREATE), values=beside.values)))
            if any(room.used + taken[one] + needs[one] > room.limit for one, room in rooms.items() if needs[one]):
                item.beside = None
            elif not beside.is_trial:
                taken.update(needs)

    def refuse_excess(self, steps: Sequence[Step]) -> None:
        """One blocker a quota, on the first change that takes some of it."""
        for quota, peak in peaks(steps, self._items, self._takes, self._frees).items() if self._rooms else ():
            if (room := self._rooms.get(quota)) and room.is_certain and not self._fits(quota, peak.net):
                first = next(item for item, shares in self._takes.items() if totals(shares)[quota])
                first.blockers.append(Blocker(_shortage(room._replace(limit=self._limit(quota)), peak)))

    def _fits(self, quota: Quota, amount: int) -> bool:
        limit = self._limit(quota)
        return limit < 0 or self._rooms[quota].used + amount <= limit

    def _limit(self, quota: Quota) -> int:
        """The present one, or a higher one that the plan sets."""
        limits = [self._rooms[quota].limit]
        for item in self._items:
            if item.kind.usage and item.action is not Action.NONE:
                limits.append(item.kind.usage.limits(item.values | (item.reset or {})).get(quota, 0))
        return -1 if min(limits) < 0 else max(limits)

    # What the changes take and free.

    def _shares(self, item: Item, proposal: Proposal) -> list[Share]:
        with suppress(Failure):
            if usage := item.kind.usage:
                return [one for one in usage.takes(self._cloud.within(item.scope), proposal) if one.amount > 0]
        return []

    def _taken_by(self, item: Item) -> list[Share]:
        is_incomplete = item.blockers and not item.beside
        is_in_new_project = item.scope and item.scope.pending
        if not item.builds or is_incomplete or is_in_new_project or item.best_effort:
            return []
        return self._shares(item, item.proposal(Action.CREATE if item.action is Action.REPLACE else item.action))

    def _freed_by(self, item: Item) -> list[Share]:
        usage = item.kind.usage
        if not usage or not (item in self._takes or (item.resource and item.action is not Action.NONE)):
            return []
        cloud = self._cloud.within(item.scope).as_found()
        halves = [Action.DELETE if item.removes else item.action]
        halves += [Action.CREATE] if item.action is Action.REPLACE and item in self._takes else []
        return [share for half in halves for share in usage.frees(cloud, item.proposal(half))]

    def _along(self, taken_along: Collection[Target]) -> Iterator[Share]:
        """Which project such a resource is in is not known, so each that the plan deletes in gets the credit."""
        planned = {item.found for item in self._items if item.removes}
        for scope in {item.scope for item in self._items if item.removes}:
            for kind, resource_id in (target for target in taken_along if target not in planned):
                if usage := self._cloud.kinds[kind].usage:
                    proposal = Proposal(Action.DELETE, {}, {"id": resource_id})
                    yield from usage.frees(self._cloud.within(scope).as_found(), proposal)

    # What room there is.

    def _is_one_call(self, goal: Goal) -> bool:
        """Whether a lone task's first write takes all that it needs, so that the cloud's own refusal is as good."""
        if goal.owner or len(self._items) != 1:
            return False
        (item,) = self._items
        return item.action is Action.CREATE and not any(share.is_late for share in self._takes.get(item, ()))

    def _tight_rooms(self) -> dict[Quota, Room]:
        wanted: dict[tuple[Keeper, str], dict[str, int]] = defaultdict(dict)
        for quota, amount in totals(_flat(self._takes.values())).items():
            wanted[quota.keeper, quota.project][quota.name] = amount
        tight = {}

        def read(keeper: Keeper, project: str) -> None:
            cloud = self._cloud.view(timeout=_PATIENCE, store=self._cloud.store.as_found())
            amounts = wanted[keeper, project]
            for name, room in keeper.rooms(cloud, project, amounts).items():
                if name in amounts and 0 <= room.limit < room.used + amounts[name]:
                    tight[Quota(keeper, project, name)] = room

        if wanted:
            # A job that fails, even over an answer of another shape, only leaves its quotas unchecked.
            run_jobs([Job("Reading quotas", partial(read, *key)) for key in wanted], len(wanted))
            self._cloud.deadline.restart()  # a service that is down has used up the time
        return tight


def _flat(lists: Iterable[list[Share]]) -> Iterator[Share]:
    return (share for shares in lists for share in shares)


def _shortage(room: Room, peak: Peak) -> str:
    freed = f" and frees {peak.freed} first" if peak.freed else ""
    return (
        f"{room.what} is too small: the plan needs {peak.taken}{freed}, the project uses {room.used}, and the limit "
        f"is {room.limit}. Free {room.used + peak.net - room.limit}, or have the quota raised."
    )
