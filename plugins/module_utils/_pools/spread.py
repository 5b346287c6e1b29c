# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Decides which healthy machines of a pool stay, and in which zones new ones go."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Machine:
    number: int  # the higher, the sooner it goes
    place: int | None  # None for a zone that is no longer listed
    outdated: bool = False
    idle: bool = False
    gets_no_traffic: bool = False  # it goes before any that does, whatever its zone


@dataclass(frozen=True)
class Spread:
    kept: list[Machine]
    surplus: list[Machine]
    added: list[int]  # the place of each further machine
    replaced: dict[Machine, int]  # with the place of each successor
    is_even: bool


def spread(machines: Sequence[Machine], places: int, count: int, *, rebalance: bool) -> Spread:
    """Only `rebalance` replaces a machine merely because its zone has too many."""
    homes: list[list[Machine]] = [[] for place in range(places)]
    strays: list[Machine] = []
    for machine in sorted(machines, key=lambda one: (one.gets_no_traffic, one.outdated, one.idle, one.number)):
        (strays if machine.place is None else homes[machine.place]).append(machine)

    def urge_to_shrink(group: list[Machine]) -> tuple[object, ...]:
        last = group[-1]
        return last.gets_no_traffic, group is strays, len(group), last.outdated, last.idle, last.place

    surplus = [max(filter(None, (strays, *homes)), key=urge_to_shrink).pop() for each in range(len(machines) - count)]
    leaving = strays + [machine for home in homes for machine in home if machine.outdated]
    homes = [[machine for machine in home if not machine.outdated] for home in homes]
    totals = list(map(len, homes))
    vacancies = []

    def fill_emptiest() -> None:
        vacancies.append(totals.index(min(totals)))
        totals[vacancies[-1]] += 1

    while sum(totals) < count:
        fill_emptiest()
    while rebalance and max(totals) - min(totals) > 1:
        crowded = totals.index(max(totals))
        leaving.append(homes[crowded].pop())
        totals[crowded] -= 1
        fill_emptiest()
    replaced = _paired(leaving, vacancies)
    kept = sorted((machine for home in homes for machine in home), key=lambda machine: machine.number)
    return Spread(kept, surplus, vacancies, replaced, is_even=max(totals) - min(totals) <= 1)


def _paired(leaving: Sequence[Machine], vacancies: list[int]) -> dict[Machine, int]:
    """Takes a vacancy for each machine, in its own zone where there is one, so that zones stay even meanwhile."""
    places = {}
    for machine in leaving:
        if machine.place in vacancies:
            places[machine] = vacancies.pop(vacancies.index(machine.place))
    in_order = sorted(leaving, key=lambda machine: (not machine.idle, machine.number))
    return {machine: places[machine] if machine in places else vacancies.pop() for machine in in_order}
