# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds where a topology's stack differs from what its file would build, in what the file leaves out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from ..board import Reading
from ..cloud import Cloud
from ..errors import Failure, concerning, joined
from ..kind import Health
from ..marks import OWNER
from ..plan import Action, Blocker, UndeclaredDrift
from ..scheduler import Job, run_jobs
from ..schema.references import Target
from ..traits import Orchestrating, Resettable
from .graph import reliances
from .item import Goal, Item, Stage
from .loans import additions, borrowers
from .omissions import compare_omissions
from .ownership import Held, pruned
from .patterns import ignores, matches_any
from .recording import unlisted_records
from .resolver import Resolver
from .stack import PlannedStack
from .strays import Stray, as_stray, finding_of, joined_pairs, removal, stray_finding, unsurveyed_children
from .survey import Found
from .unlisted import deletion

_NOT_OWNED = (
    "This topology did not make it, so only the options that its entry gives are compared. "
    "`adopt: true` makes it the topology's own."
)
_NOT_ON_RECORD = (
    "This login has no place to record who made it, so only the options that its entry gives are compared, and destroy "
    "leaves it. To own it, deploy with `adopt: true` and a login to a project whose default security group takes tags."
)
_BUILT_BY_CLOUD = "Its own options are compared, but not the resources that the cloud has built for it."
NO_LONGER_LISTED = "This topology made it, and no longer lists it. `prune` deletes it."


@contextmanager
def _reporting(failed: Callable[[Exception], None]) -> Iterator[None]:
    """A read that fails hides only what needs it."""
    try:
        yield
    except Failure as error:
        failed(error)


def _advice(item: Item, names: Sequence[str]) -> str:
    """For the differences that no update removes."""
    if not names:
        return ""
    fields = [item.kind.field[name] for name in names]
    if all(field.option or field.watched for field in fields):
        acceptance = "name it in `ignore_changes`"
    else:
        patterns = [f"`{item.kind.name}.{item.declaration.label}.{name}`" for name in names]
        acceptance = f"add {joined(patterns)} to `audit_ignore`"
    return f"`exact` cannot put {joined(names)} back. Do that by hand, or {acceptance}."


class Undeclared:
    """With `exact`, it adds the repairs to the plan's items. What they do not repair is in `findings`."""

    def __init__(self, cloud: Cloud, goal: Goal, items: list[Item], board: Reading | None) -> None:
        self._cloud, self._goal, self._items, self._board = cloud, goal, items, board
        self._stack = PlannedStack(cloud.as_found(), goal, list(items), board)
        self.findings: list[UndeclaredDrift] = []

    def look(self, held: Held, failed: Callable[[Exception], None]) -> None:
        pairs = set(joined_pairs(self._items))
        jobs = {item: Job(str(item), partial(self._compare, item)) for item in self._stack.owned.values()}
        run_jobs(list(jobs.values()), self._goal.concurrency)
        for error in filter(None, (job.error for job in jobs.values())):
            failed(error)
        self.findings.sort(key=lambda one: one[:3])
        for item in self._items:
            is_listed = item.declared and item.declaration.present and item.resource and not item.draft
            if is_listed and item.found not in self._stack.owned and self._could_own(item):
                item.unchecked.setdefault(None, _NOT_OWNED if item.kind.mark_store or self._board else _NOT_ON_RECORD)
            if is_listed and isinstance(item.kind, Orchestrating):
                item.unchecked[None] = f"{item.unchecked.get(None, '')} {_BUILT_BY_CLOUD}".strip()
        unlisted: dict[Target | None, Item] = {}
        with _reporting(failed):
            unlisted = {} if self._goal.prune else self._no_longer_listed(held)
        pairs.update(joined_pairs(unlisted.values()))
        for cloud, found in self._candidates(held, failed):
            with _reporting(failed):
                stray = as_stray(cloud, self._stack, found, pairs)
                # Only a prune deletes what the topology made, unless that is just a part of what it still lists.
                if stray and (found.is_part_of_parent or found.owner != self._goal.mark):
                    unlisted.pop(found.target, None)
                    self._take_off(cloud, stray)
        self.findings += (finding_of(item)._replace(advice=NO_LONGER_LISTED) for item in unlisted.values())
        with _reporting(failed):
            self.findings += self._unasked()
        with _reporting(failed):
            for users in borrowers(self._cloud.as_found(), self._stack):
                added = additions(self._cloud.as_found(), self._stack, users)
                self.findings += (one for one in added if (one.kind, one.id) not in unlisted)

    def _candidates(self, held: Held, failed: Callable[[Exception], None]) -> Iterable[tuple[Cloud, Found]]:
        """All that may hang on the stack, each once, with a view of its project."""
        cloud = self._cloud.as_found()
        pairs = [(cloud.within(scope), found) for scope, resources in held.items() for found in resources]
        for item in self._stack.owned.values():
            with _reporting(failed):
                pairs += ((cloud, found) for found in unsurveyed_children(cloud, item))
        return {found.target: (view, found) for view, found in pairs}.values()

    def _unasked(self) -> Iterator[UndeclaredDrift]:
        for item in (item for item in self._stack.owned.values() if item.unasked):
            found = Found(item.kind, item.resource or {})
            if not self._stack.ignores(item.kind.name, found.resource):
                yield finding_of(deletion(self._cloud.as_found(), found))._replace(advice=item.unasked)

    @staticmethod
    def _could_own(item: Item) -> bool:
        """One that another topology owns is watched by that one's audit."""
        is_watched = any(field.watched for field in item.kind.fields) and not isinstance(item.kind, Resettable)
        return is_watched and not item.is_set_aside and OWNER not in item.kind.marks(item.resource or {})

    def _compare(self, item: Item) -> None:
        resource = item.resource or {}
        if item.is_set_aside or item.kind.health(resource) is Health.FAILED:
            return  # it is drift already, and shows little else
        cloud, label = self._cloud.within(item.scope), item.declaration.label
        with concerning(str(item)):
            differences, observed, repairs, errors = compare_omissions(cloud.as_found(), item, resource, self._stack)
            for name in list(differences):
                if matches_any(self._goal.ignored, item.kind.name, label, resource["id"], f"{label}.{name}"):
                    del differences[name]
                    repairs.pop(name, None)
                elif self._goal.exact and name in repairs:
                    item.values = item.values | Resolver().resolve(cloud, item.kind, {name: repairs[name]}, [name])
                    item.observed[name], item.differences[name] = observed[name], differences.pop(name)
                    item.action = Action.UPDATE
                elif name in item.differences:
                    del differences[name]
        advice = _advice(item, [name for name in differences if name not in repairs])
        if differences:
            self.findings.append(
                UndeclaredDrift(item.kind.name, label, resource["id"], Action.UPDATE, differences, "", advice)
            )
        self._stack.repairs[item.found] = repairs
        with concerning(str(item)):
            if errors:
                raise errors[0]

    def _no_longer_listed(self, held: Held) -> dict[Target | None, Item]:
        cloud, goal = self._cloud.as_found(), self._goal
        items = [
            *pruned(cloud, goal.mark or "", self._items, held),
            *unlisted_records(cloud, goal, self._items, self._board),
        ]
        return {
            item.found: item
            for item in items
            if item.action is Action.DELETE
            and not (item.kind.holds_data and not (item.resource or {}).get("name"))  # a boot volume that was to stay
            and not ignores(cloud.within(item.scope), goal.ignored, Found(item.kind, item.resource or {}))
        }

    def _take_off(self, cloud: Cloud, stray: Stray) -> None:
        finding, repair = stray_finding(cloud, self._stack, stray), removal(cloud, self._stack, stray)
        if isinstance(repair, Item) and self._goal.exact:
            repair.repairs = finding
            self._items.append(repair)
        else:
            self.findings.append(finding._replace(advice=repair if isinstance(repair, str) else ""))

    def withdraw_blocked(self) -> set[Target | None]:
        """A stray that cannot come off stays a finding, and stops only a change that needs it to. Returns those."""
        blocked = {item: item.repairs for item in self._items if item.repairs and item.blockers}
        self._items[:] = [item for item in self._items if item not in blocked]
        for item, finding in blocked.items():
            self.findings.append(finding._replace(advice=f"`exact` leaves it, as {item.blockers[0].message}"))
        for item in self._items if blocked else ():
            for stray in (one for stage in item.needs for one in stage.items if one in blocked):
                item.blockers.append(Blocker(f"{stray} has to change first, but {stray.blockers[0].message}"))
        return {item.found for item in blocked}

    def order_repairs(self) -> None:
        """A repair writes a stray's whole list, and would put back an element that another change had just deleted."""
        repairs = {item.found: item for item in self._items if item.repairs and item.action is Action.UPDATE}
        for item in (item for item in self._items if repairs and item.removes):
            for one in reliances(item, item.values | item.observed):
                if (repair := repairs.get(one.target)) and one.ref.exact_list in repair.differences:
                    item.needs = [*item.needs, Stage([repair])]
