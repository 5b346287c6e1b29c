# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keeps the project's board true around a run: a topology's records, and the journal of replacements."""

from __future__ import annotations

from collections.abc import Sequence

from ..board import Reading
from ..cloud import Cloud
from ..journal import erase_journal, write_journal
from ..plan import Plan
from ..records import Made, write_records
from ..scheduler import State
from .execution import Outcome


def has_notices(plan: Plan) -> bool:
    return plan.has_new_records or bool(plan.journal) or not plan.records.isdisjoint(plan.spent_records)


def post_before(cloud: Cloud, plan: Plan, mark: str | None, reading: Reading | None) -> None:
    """What a rerun must know if this run is killed."""
    if mark and plan.has_new_records:
        write_records(cloud, mark, plan.records)
    for key, inheritance in plan.journal.items():
        if inheritance and reading:
            write_journal(cloud, reading, key, inheritance)


def tidy_after(cloud: Cloud, plan: Plan, mark: str | None, outcomes: Sequence[Outcome]) -> None:
    """After a failure all records stay, as it may be unknown what exists."""
    is_whole = all(outcome.state is State.DONE for outcome in outcomes)
    made = {Made.of(one.change.kind, one.resource["id"]) for one in outcomes if one.change.is_recorded and one.resource}
    records = (plan.records - plan.spent_records if is_whole else plan.records) | made
    if mark and records != plan.records:
        write_records(cloud, mark, records)
    stayed = {one.change.id for one in outcomes if one.resource and one.resource["id"] == one.change.id}
    spent = [key for key, one in plan.journal.items() if is_whole or (one and one.replaced_id in stayed)]
    reading = cloud.read_board() if spent else None
    for key in spent:
        erase_journal(cloud, reading, key)
