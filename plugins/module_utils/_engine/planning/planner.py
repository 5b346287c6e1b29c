# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans a whole goal: inspects every resource in order, finds what to prune, and checks that it all fits."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from types import MappingProxyType

from ..board import Reading
from ..cloud import Cloud
from ..errors import Failure, InvalidInput, explain, joined, origin
from ..kind import Tenancy
from ..plan import Plan
from ..scheduler import Job, run_jobs
from ..schema.pending import PENDING, has_pending
from ..schema.references import Link
from .attributes import Attributes, postpone_prunes
from .capacity import Capacity
from .cascade import plan_cascades
from .freezing import freeze
from .graph import inspection_jobs
from .inspection import Inspector
from .item import Goal, Item
from .lost_marks import lost_marks, new_roster
from .ownership import Held, plan_ownership
from .problems import Problems, excuse_other_users
from .protection import protect
from .reading_ahead import read_ahead, wants_many
from .recording import plan_records
from .resumption import plan_journal
from .review import check_references, review
from .scopes import scopes_to_search, takes_scope
from .steps.ordering import build_steps
from .survey import Found, inventory, marked_kinds, marked_kinds_outside_projects, read_together, surveyed_kinds
from .undeclared import Undeclared
from .unlisted import leftover_deletions


def reading_view(cloud: Cloud, goal: Goal) -> Cloud:
    view = cloud.view(timeout=cloud.deadline.seconds)
    view.check_mode = goal.check_mode
    return view.reading_many() if goal.owner or wants_many(goal) else view


def make_plan(cloud: Cloud, goal: Goal, board: Reading | None) -> Plan:
    """Read the cloud, through a view that cannot write, and say what differs and what to do about it."""
    problems = Problems(cloud, goal)
    items = _inspected(cloud, goal, board, problems)
    if goal.audit:
        excuse_other_users(cloud, goal, items, board)
        cloud.deadline.restart()  # a service that is down has used up the time
    items += list(leftover_deletions(cloud, items))
    held = _held(cloud.as_found(), goal, items, board, problems)
    items += plan_ownership(cloud, goal, items, held)
    records = plan_records(cloud, goal, items, board)
    if goal.only:
        goal.only.require_matches(items)
    undeclared = Undeclared(cloud, goal, items, board)
    if held and not goal.destroy and not goal.only:
        undeclared.look(held, problems.failed)
    postpone_prunes(items)
    added, taken_along = plan_cascades(cloud, goal, items)
    items += added
    check_references(items)
    removed = review(cloud, items, taken_along, problems)
    protect(cloud, goal, items)
    removed -= undeclared.withdraw_blocked()
    undeclared.order_repairs()
    capacity = Capacity(cloud, goal, items, taken_along)
    capacity.order_replacements()
    steps = build_steps([] if goal.audit and any(item.is_set_aside for item in items) else items)
    capacity.refuse_excess(steps)
    return Plan(
        freeze(items),
        steps,
        removed,
        frozenset(records.during),
        frozenset(records.spent),
        records.are_new,
        bool(goal.mark and goal.is_thorough and not goal.destroy and cloud.board and not board),
        new_roster(cloud, goal, items, board),
        MappingProxyType(plan_journal(goal, items, board) if board else {}),
        (*undeclared.findings, *lost_marks(goal, items, board)),
        problems.errors,
    )


def _inspected(cloud: Cloud, goal: Goal, board: Reading | None, problems: Problems) -> list[Item]:
    items = [Item(declaration, declaration.values, owner=goal.owner) for declaration in goal.declarations]
    if not goal.check_mode:
        _refuse_placeholders(items)
    inspector, attributes = Inspector(cloud, goal, board), Attributes(cloud, goal, items)

    def inspect(item: Item) -> None:
        with problems.isolating(item):
            attributes.fill(item)
            inspector.inspect(item)
        for part in item.parts:
            part.is_postponed = item.is_postponed
        if item.parts:
            _run(inspection_jobs(item.parts, inspect), goal)

    def finish(item: Item) -> None:
        with problems.isolating(item):
            inspector.finish(item)

    _run([*read_ahead(cloud, goal, board), *inspection_jobs(items, inspect)], goal)
    items = [one for item in items for one in item.with_parts()]
    _run([Job(str(item), partial(finish, item)) for item in items], goal)
    return items


def _held(cloud: Cloud, goal: Goal, items: Sequence[Item], board: Reading | None, problems: Problems) -> Held:
    """What the topology's projects hold, with None for that of the credentials and for what is in no project."""
    existing = [item for item in items if item.resource]
    if not goal.owner or not (existing or goal.is_thorough) or (goal.only and not goal.prune):
        return {}
    # A plain run only counts what is undeclared, so what its entries do not use must not hold it up.
    near = None if goal.is_thorough else {item.kind.name for item in items}
    outside = marked_kinds_outside_projects(cloud, near)
    if not cloud.has_project and (items or outside) and all(item.kind.tenancy is Tenancy.CLOUD for item in items):
        kinds = []
        if not items:
            cloud.warn("These credentials have no project, so nothing that a project holds was looked at.")
    else:
        kinds = marked_kinds(cloud) if goal.destroy else surveyed_kinds(cloud, near)
    failed = None if goal.prune and not goal.audit else problems.failed
    held: dict[Link | None, list[Found]] = {None: inventory(cloud, [*kinds, *outside], failed)}

    def read_other_projects() -> None:
        for scope in scopes_to_search(cloud, goal.mark or "", items, board):
            held[scope] = inventory(cloud.within(scope), filter(takes_scope, kinds), failed)

    read_together([read_other_projects], failed)
    return {scope: problems.without_doubtful(resources) for scope, resources in held.items()}


def _run(jobs: Sequence[Job], goal: Goal) -> None:
    run_jobs(jobs, goal.concurrency)
    # An unreadable service fails many steps with one error, which is told once.
    problems = {origin(job.error): f"{job.label}: {explain(job.error)}" for job in jobs if job.error}
    if problems:
        raise Failure(joined(list(problems.values()), "\n"))


def _refuse_placeholders(items: Sequence[Item]) -> None:
    for item in items:
        template = item.declaration.template
        if has_pending(template.options if template else item.values):
            raise InvalidInput(f"{item}: a value is {PENDING!r}, which comes from a task that ran in check mode.")
