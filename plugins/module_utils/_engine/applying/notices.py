# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Keeps the project's board true around a run: a topology's records and roster, and the journal of replacements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..board import REFUSALS, Reading
from ..cloud import Cloud
from ..errors import ServiceError
from ..journal import erase_journal, write_journal
from ..plan import JournalEntry, Plan
from ..planning.scopes import other_scopes
from ..records import Made, write_records
from ..roster import write_roster
from ..scheduler import State
from .outcome import Outcome

_UNRECORDED = "Prune and destroy will leave the new rules, keypairs and the like, as the topology cannot record them."


def has_notices(plan: Plan) -> bool:
    has_records = plan.has_new_records or not plan.records.isdisjoint(plan.spent_records)
    return has_records or bool(plan.journal) or plan.roster is not None


def post_before(cloud: Cloud, plan: Plan, mark: str | None, reading: Reading | None) -> None:
    """What a rerun must know if this run is killed."""
    for key, entry in plan.journal.items():
        if entry.inheritance and reading:
            with _warning_if_refused(
                cloud, "If a replacement is cut short, the next run cannot know what it inherits."
            ):
                write_journal(cloud, reading, key, entry.inheritance)
    if mark and plan.has_new_records:
        with _warning_if_refused(cloud, _UNRECORDED):
            write_records(cloud, mark, plan.records)


@contextmanager
def _warning_if_refused(cloud: Cloud, consequence: str) -> Iterator[None]:
    try:
        yield
    except ServiceError as error:
        if error.status not in REFUSALS:
            raise
        cloud.warn(f"{consequence} The cloud refused the tag for that: {error.words}")


def tidy_after(cloud: Cloud, plan: Plan, mark: str | None, outcomes: Sequence[Outcome], seen: Reading | None) -> None:
    """`seen` is the board as it was before the run."""
    spent = [key for key, entry in plan.journal.items() if _is_spent(entry, outcomes)]
    reading = cloud.read_board() if spent else None
    for key in spent:
        erase_journal(cloud, reading, key)
    # After a failure all records stay, as it may be unknown what exists.
    is_whole = all(outcome.state is State.DONE for outcome in outcomes)
    made = {
        Made.of(cloud, one.change.kind, one.resource["id"])
        for one in outcomes
        if one.change.is_recorded and one.resource
    }
    # The plan could not record a project that the run itself has made.
    scopes = other_scopes(cloud, (one.scope for one in outcomes if one.change.present and seen))
    made.update(map(Made.of_scope, scopes))
    records = (plan.records - plan.spent_records if is_whole else plan.records) | made
    if mark and records != plan.records:
        with _warning_if_refused(cloud, _UNRECORDED):
            write_records(cloud, mark, records)
    if mark and seen and is_whole and plan.roster is not None:
        write_roster(cloud, seen, mark, plan.roster)


def _is_spent(entry: JournalEntry, outcomes: Sequence[Outcome]) -> bool:
    """The replacement is finished, or the old resource still has all that the entry holds."""
    own = [outcomes[position] for position in entry.changes]
    return all(one.state is State.DONE for one in own) or bool(entry.inheritance and own[0].old_one_stays)
