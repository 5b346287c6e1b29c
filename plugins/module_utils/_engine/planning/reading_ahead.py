# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Starts reads together that would otherwise each wait for their turn. The store keeps the answers, and the errors."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from ..board import Reading
from ..cloud import Cloud
from ..errors import Failure
from ..roster import read_roster
from ..scheduler import Job, run_jobs
from ..schema.declaration import Declaration
from ..schema.fields import Role
from ..schema.pending import has_pending
from ..schema.references import Ref
from ..store import MANY
from .composite import Composite
from .item import Goal
from .survey import LISTINGS_AT_ONCE, inventory, surveyed_kinds


def wants_many(goal: Goal) -> bool:
    return len(goal.declarations) >= MANY or any(isinstance(one.kind, Composite) for one in goal.declarations)


def read_ahead(cloud: Cloud, goal: Goal, board: Reading | None) -> list[Job]:
    """Jobs to run beside the inspections. None of them fails: whatever needs an answer reports its error."""
    if wants_many(goal):
        jobs = [Job("Listing the declared kinds", partial(_list_declared, cloud, goal))]
    else:
        jobs = [job for one in goal.declarations if one.present for job in _early_lookups(cloud, one)]
    if goal.mark and not goal.destroy and not goal.only and (goal.is_thorough or read_roster(board, goal.mark)):
        jobs.append(Job("Surveying the project", partial(_survey, cloud.as_found(), goal)))
    return jobs


def _list_declared(cloud: Cloud, goal: Goal) -> None:
    kinds = dict.fromkeys(declaration.kind for declaration in goal.declarations)
    sources = filter(None, (kind.source(cloud, {}) for kind in kinds))
    run_jobs([Job(source.kind, partial(cloud.where, source)) for source in sources], LISTINGS_AT_ONCE)


def _survey(cloud: Cloud, goal: Goal) -> None:
    near = None if goal.is_thorough else {declaration.kind.name for declaration in goal.declarations}
    with suppress(Failure):
        if cloud.has_project:  # or a refusal would be reported for a listing that the plan may not need
            inventory(cloud, surveyed_kinds(cloud, near))


def _early_lookups(cloud: Cloud, declaration: Declaration) -> list[Job]:
    """For the references that need neither the resource nor each other."""
    kind, values = declaration.kind, declaration.values
    if any(field.role is Role.SCOPE and field.name in values for field in kind.fields):
        return []

    def look_up(ref: Ref, text: str) -> None:
        with suppress(Failure):  # the inspection reports it, if it needs the answer
            cloud.kinds[ref.kind].lookup(cloud, text, {})

    identity = kind.identity(values)
    references = [(field.name, ref, text) for field, ref, text in kind.references(values)]
    # The inspection looks up the identity's first reference at once, so that one needs no job.
    first = next((name for name, ref, text in references if name in identity), None)
    return [
        Job(f"Looking up {ref.kind}", partial(look_up, ref, text))
        for name, ref, text in references
        if name != first and ref.by == "id" and not ref.within and not has_pending(text)
    ]
