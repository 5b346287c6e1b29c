# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The rules that keep a run from deleting data, or a protected resource, unless the user says so of it."""

from __future__ import annotations

from collections.abc import Sequence

from ..cloud import Cloud
from ..errors import quoted
from ..marks import OWNER, PROTECT, SUCCEEDS, TRIAL
from ..plan import Action, Blocker, Loss
from ..traits import Resumable, Succeeding
from .item import Goal, Item
from .ownership import spare

_KEEPING = "Detach it first, or keep a boot volume with `terminate_volume: false`."


def protect(cloud: Cloud, goal: Goal, items: Sequence[Item]) -> None:
    """Add a blocker for each loss that nobody has allowed."""
    staying = {item.found: item for item in items if item.declaration.present and not item.removes}
    deleted = {item.found for item in items if item.removes}
    with_their_holder = {loss.target for item in items for loss in item.losses if _goes_with(goal, item, loss)}
    for item in (item for item in items if not item.is_impossible):
        if _is_protected(item):
            item.blockers.append(protected("it"))
        for loss in () if item.is_leftover else item.losses:
            is_own = loss.target == item.found
            subject = "it" if is_own else f"it would take along {loss}, which"
            if loss.is_protected:
                item.blockers.append(protected(subject))
            elif not is_own and loss.target in staying:
                advice = _KEEPING if loss.holds_data else loss.advice or "Detach it first."
                item.blockers.append(Blocker(f"{subject} is declared as {staying[loss.target]}. {advice}"))
            elif not loss.holds_data or goal.allow_data_loss:
                continue
            elif not is_own and loss.listed_by and loss.target not in deleted:
                item.blockers.append(Blocker(f"{subject} is an entry of topology {quoted(loss.listed_by)}. {_KEEPING}"))
            elif loss.target in with_their_holder or _may_lose_data(goal, item):
                continue
            elif is_own and not item.declared and not (item.resource or {}).get("name"):
                # No entry could list it, so a refusal would stop every prune from now on.
                cloud.warn(f"{loss} stays, as it holds data. To delete it, list its id with `state: absent`.")
                spare(item)
                item.losses, item.blockers, item.side_effects = [], [], []
            else:
                item.blockers.append(Blocker(f"{subject} holds data, and {_advice(goal, item, loss)}"))


def _is_protected(item: Item) -> bool:
    """An entry's `protect` counts before any deploy has made a mark of it."""
    # What a Succeeding kind leaves over is the old resource, unless it is an empty shell.
    is_old = isinstance(item.kind, Succeeding) and item.kind.marks(item.resource or {}).get(SUCCEEDS) != TRIAL
    is_unused_copy = item.is_leftover and not is_old
    if not (item.removes and item.resource) or item.reset is not None or is_unused_copy:
        return False
    return PROTECT in item.kind.marks(item.resource) or bool(item.declaration.is_entry and item.declaration.protect)


def protected(subject: str) -> Blocker:
    return Blocker(f"{subject} is protected. First give it `protect: false`, in a task or entry, in a run of its own.")


def _is_owned(goal: Goal, item: Item) -> bool:
    return item.kind.marks(item.resource or {}).get(OWNER) == goal.mark


def _goes_with(goal: Goal, item: Item, loss: Loss) -> bool:
    """`terminate_volume` counts, but not in the destroy of a topology that never made the server."""
    return loss.is_intended and (not goal.destroy or item.declaration.is_explicit or _is_owned(goal, item))


def _may_lose_data(goal: Goal, item: Item) -> bool:
    """Whether the item's own data may go, and with it that of its parts, such as a container's objects."""
    kind, resource = item.kind, item.resource or {}
    is_empty = isinstance(kind, Resumable) and item.draft is not None and kind.is_unfinished(resource, item.values)
    return kind.holds_data and (item.declaration.is_explicit or is_empty or (goal.destroy and _is_owned(goal, item)))


def _advice(goal: Goal, item: Item, loss: Loss) -> str:
    everything = " Or set `allow_data_loss: true` for the whole run." if goal.owner else ""
    if loss.target != item.found:
        return f"nothing says that it may go. {loss.advice or 'Detach or delete it first.'}{everything}"
    if item.action is Action.REPLACE:
        return f"replacing it deletes that. To allow this, set `allow_replace: true` on its own entry.{everything}"
    cause = "this topology did not make it." if item.declared else "it is no longer listed. Was a name mistyped?"
    return f"{cause} To delete it, list it with `state: absent`.{everything}"
