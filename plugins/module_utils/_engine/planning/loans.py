# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Watches what a topology's resources rely on though it is not the topology's, such as the default security group."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..cloud import Cloud
from ..errors import joined, quoted
from ..plan import UndeclaredDrift
from ..schema.references import Link, OnDelete
from ..traits import Borrowing, Loan
from .graph import reliances
from .item import Item
from .resolver import created_at, name_of
from .stack import PlannedStack
from .strays import finding_of
from .survey import Found
from .unlisted import deletion

_ADVICE = "`exact` leaves it, as others may rely on it. List it, name it in `audit_ignore`, or remove it."


class Borrower(NamedTuple):
    item: Item
    loan: Loan


def borrowers(cloud: Cloud, stack: PlannedStack) -> list[list[Borrower]]:
    """The topology's resources, grouped by what they borrow."""
    found: dict[Link, list[Borrower]] = defaultdict(list)
    for item in stack.owned.values():
        if isinstance(item.kind, Borrowing) and not item.is_set_aside:
            for loan in item.kind.loans(cloud.within(item.scope), item.resource or {}):
                if loan.lender.target not in stack.owned:
                    found[loan.lender].append(Borrower(item, loan))
    return list(found.values())


def additions(cloud: Cloud, stack: PlannedStack, users: list[Borrower]) -> Iterator[UndeclaredDrift]:
    """The parts that a default has gained since the topology began to use it. All else is noted as unchecked."""
    cloud, lender = cloud.within(users[0].item.scope), users[0].loan.lender
    title = f"{lender.kind} {quoted(name_of(cloud, lender))}"
    by_omission = [one.item for one in users if _is_by_omission(one)]
    if not by_omission or stack.is_anothers(lender.kind, lender.resource):
        _note(users, f"It uses {title}, which is not this topology's, so changes to that are not seen.")
        return
    since = min(created_at(item.resource or {}) for item in by_omission)
    names = joined([f"{item.kind.name} {quoted(item.declaration.label)}" for item in by_omission])
    older = []
    for part in _unasked_parts(cloud, stack, lender):
        if since and created_at(part.resource) > since:
            attachment = f"It applies to {names}, by default."
            yield finding_of(deletion(cloud, part))._replace(attachment=attachment, advice=_ADVICE)
        else:
            older.append(quoted(part.label(cloud)))
    if older:
        _note(users, f"It uses {title}. What that had before is taken as meant: {joined(older)}.")


def _is_by_omission(user: Borrower) -> bool:
    item, loan = user
    is_named = any(one.target == loan.lender.target for one in reliances(item, item.values))
    return loan.is_default and not is_named and loan.field not in item.declaration.ignore_changes


def _unasked_parts(cloud: Cloud, stack: PlannedStack, lender: Link) -> Iterator[Found]:
    for kind in cloud.kinds.deleted_with(lender.kind):
        for field, ref in kind.single_refs:
            is_part = ref.kind == lender.kind and ref.on_delete is OnDelete.PARENT
            if is_part and not stack.ignores_option(lender.target, ref.exact_list):
                rows = kind.referrers(cloud, field, lender)
                yield from (Found(kind, row) for row in rows if not stack.accounts_for(kind.name, row))


def _note(users: list[Borrower], reason: str) -> None:
    for item, loan in users:
        item.unchecked[loan.field] = f"{item.unchecked.get(loan.field, '')} {reason}".strip()
