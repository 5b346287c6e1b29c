# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Lets an audit go on past what it cannot plan or read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..board import Reading
from ..cloud import Cloud
from ..errors import (
    Ambiguous,
    Duplicate,
    Failure,
    InvalidInput,
    NotInCatalog,
    ServiceError,
    Timeout,
    Unresolved,
    explain,
    origin,
)
from ..kind import Kind, Tenancy
from ..marks import KEY, OWNER
from ..plan import Action, Blocker
from ..records import Made, made_by
from ..traits import WithCandidates
from .composite import Composite
from .item import Goal, Item
from .survey import Found

_OTHER_USER = "It belongs to the user who deployed it, and no other user can see it."


class Problems:
    def __init__(self, cloud: Cloud, goal: Goal) -> None:
        self._cloud, self._goal = cloud, goal
        self._errors: dict[str, str] = {}  # by cause: an unreadable service fails many steps, and is told once
        self._unplanned: dict[tuple[str, str], Item] = {}

    @property
    def errors(self) -> tuple[str, ...]:
        return tuple(self._errors.values())

    def failed(self, error: Exception) -> None:
        """For a read that only looks for what is undeclared, and that a plain run can do without."""
        if not isinstance(error, Failure) or (self._goal.exact and not self._goal.audit):
            raise error
        if self._goal.audit:
            self._errors.setdefault(str(origin(error)), explain(error))
        elif not isinstance(error, NotInCatalog):  # no entry uses that service, or the run would have failed
            self._cloud.warn(f"The run could not look for what the file leaves out. {explain(origin(error))}")

    @contextmanager
    def isolating(self, item: Item) -> Iterator[None]:
        """In an audit, a failure is about this item alone."""
        try:
            yield
        except Failure as error:
            if not self._goal.audit:
                raise
            self._set_aside(item, error)

    def _set_aside(self, item: Item, error: Failure) -> None:
        names = (name for ref, name in item.kind.named_targets(item.declaration.values))
        cause = next((self._unplanned[name] for name in names if name in self._unplanned), None)
        is_bad_input = isinstance(error, Duplicate) or (isinstance(error, InvalidInput) and not item.resource)
        if cause and isinstance(error, (Unresolved, Ambiguous)):
            item.unchecked[None] = f"It depends on {cause}, which could not be compared."
        elif is_bad_input or isinstance(error, (ServiceError, Timeout)):
            self._errors.setdefault(str(origin(error)), f"{item}: {error}")
            item.unchecked[None] = str(error)
        else:
            item.problem = str(error)
            item.blockers = [Blocker(item.problem)]
        self._unplanned[item.kind.name, item.declaration.label] = item
        is_missing = item.problem and item.action is Action.CREATE
        item.action = Action.CREATE if is_missing else Action.NONE
        item.values, item.draft, item.parts, item.differences, item.new_marks = {}, None, [], {}, {}
        item.is_set_aside = True

    def without_doubtful(self, held: Iterable[Found]) -> list[Found]:
        """Without the marked resources that may be those of an entry whose own was not found."""
        lost = [item.kind for item in self._unplanned.values() if not item.resource]
        kinds = {name for kind in lost for name in (kind.part_kinds if isinstance(kind, Composite) else (kind.name,))}

        def is_doubtful(found: Found) -> bool:
            """One without a key was made for another resource, as a server's floating IP is."""
            marks = found.kind.marks(found.resource)
            return marks.get(OWNER) == self._goal.mark and (found.kind.name in kinds or KEY not in marks)

        return [found for found in held if not (lost and is_doubtful(found))]


def excuse_other_users(cloud: Cloud, goal: Goal, items: Sequence[Item], board: Reading | None) -> None:
    """An auditor cannot see the keypairs of the user who deployed, so there they are not missing."""
    for kind in {item.kind for item in items if item.kind.tenancy is Tenancy.USER and item.action is Action.CREATE}:
        of_kind = [item for item in items if item.kind is kind]
        if _was_deployed_by_another(cloud, goal, kind, items, board):
            for item in (item for item in of_kind if item.action is Action.CREATE):
                item.action, item.differences, item.unchecked[None] = Action.NONE, {}, _OTHER_USER
                item.is_set_aside = True


def _was_deployed_by_another(
    cloud: Cloud, goal: Goal, kind: Kind[Any], items: Sequence[Item], board: Reading | None
) -> bool:
    if records := {one for one in made_by(board, goal.mark or "") if one.kind == kind.name}:
        names = [item.declaration.label for item in items if item.kind is kind]
        names += [row["id"] for row in kind.candidates(cloud.as_found())] if isinstance(kind, WithCandidates) else []
        return records.isdisjoint(Made.of(cloud, kind.name, name) for name in names)
    users = {item.resource.get("user_id") for item in items if item.resource and kind.name in item.kind.referred_kinds}
    return bool(users - {None}) and cloud.user_id not in users
