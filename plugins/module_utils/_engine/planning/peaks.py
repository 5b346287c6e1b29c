# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The most that a plan holds of each quota at one time, found by walking its steps in their order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

from ..plan import Operation, Step
from ..quotas import Quota, Share
from .item import Item

_BUILDING = (Operation.CREATE, Operation.UPDATE)


class Peak(NamedTuple):
    """What a plan has taken and freed up to some moment."""

    taken: int
    freed: int

    @property
    def net(self) -> int:
        return self.taken - self.freed


def totals(shares: Iterable[Share]) -> Counter[Quota]:
    amounts: Counter[Quota] = Counter()
    for share in shares:
        amounts[share.quota] += share.amount
    return amounts


def distinct(shares: Iterable[Share], seen: set[tuple[Quota, Hashable]] | None = None) -> Iterator[Share]:
    seen = set() if seen is None else seen
    for share in shares:
        if share.of is None or (share.quota, share.of) not in seen:
            seen.add((share.quota, share.of))
            yield share


def peaks(
    steps: Sequence[Step],
    items: Sequence[Item],
    takes: Mapping[Item, list[Share]],
    frees: Mapping[Item | None, list[Share]],
) -> dict[Quota, Peak]:
    """A replacement counts as built after the deletion, as it comes first only where there is room for that."""
    takes, frees = dict(takes), dict(frees)
    seen_taken: set[tuple[Quota, Hashable]] = set()
    seen_freed: set[tuple[Quota, Hashable]] = set()
    taken: Counter[Quota] = Counter()
    freed = totals(distinct(frees.pop(None, ()), seen_freed))
    highest: dict[Quota, Peak] = {}
    for wave in _waves(steps):
        # Even the last step to take some of a quota still holds what it frees only afterwards.
        still_held: dict[Quota, int] = {}
        for step, item in ((step, items[step.change]) for step in wave if step.change is not None):
            builds = step.operation in _BUILDING
            given = (
                list(distinct(frees.pop(item, ()), seen_freed)) if builds or step.operation is Operation.DELETE else []
            )
            needed = totals(distinct(takes.pop(item, ()), seen_taken) if builds and not step.interim else ())
            late = totals(share for share in given if share.is_late)
            still_held |= {quota: min(late[quota], still_held.get(quota, late[quota])) for quota in needed}
            taken.update(needed)
            freed.update(totals(given))
        for quota, held in still_held.items():
            now = Peak(taken[quota], freed[quota] - held)
            if quota not in highest or now.net > highest[quota].net:
                highest[quota] = now
    return highest


def _waves(steps: Sequence[Step]) -> Iterator[list[Step]]:
    """The steps that start together. Only building takes time here, so that all else frees as early as it can."""
    sorter = TopologicalSorter({place: (*step.needs, *step.after) for place, step in enumerate(steps)})
    sorter.prepare()
    building: list[int] = []
    while sorter.is_active():
        ready = sorter.get_ready()
        building += (place for place in ready if steps[place].operation in _BUILDING)
        wave = [place for place in ready if steps[place].operation not in _BUILDING]
        if not wave:
            wave, building = building, []
        yield [steps[place] for place in wave]
        sorter.done(*wave)
