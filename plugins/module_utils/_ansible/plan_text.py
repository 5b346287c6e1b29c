# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A topology's plan, or what its run did, as lines for a person to review."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from .._engine.applying.outcome import Outcome
from .._engine.cloud import Cloud
from .._engine.contrast import type_of
from .._engine.errors import explain, joined, quoted
from .._engine.kind import Kind
from .._engine.plan import Action, Plan, UndeclaredDrift
from .._engine.planning.item import Goal
from .._engine.planning.undeclared import NO_LONGER_LISTED
from .._engine.reconcile import Report
from .._engine.scheduler import State
from .results import shown_changes
from .sentences import contrast, words

_SIGNS = {Action.DELETE: "-", Action.REPLACE: "-/+", Action.UPDATE: "~", Action.CREATE: "+"}  # the most drastic first
_DONE = {"create": "created", "update": "updated", "replace": "replaced", "delete": "deleted"}
_INDENT = " " * 8
_WIDTH = 112
MARKDOWN_START = "<!-- A plan of plumbline.cloud -->"


def target_words(target: Mapping[str, str]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {part}" for name, part in target.items())


def plan_lines(report: Report, goal: Goal, public: Mapping[str, Sequence[str]]) -> list[str]:
    """`public` gives the public addresses of each resource. The last line has the counts."""
    order = list(_SIGNS)
    shown = sorted(shown_changes(report), key=lambda pair: order.index(pair[1]))
    lines = [line for outcome, action in shown for line in _change_lines(report.cloud, outcome, action, goal)]
    claims = (outcome.change for outcome in report.outcomes if outcome.change.is_claimed)
    lines += (f"    claim {one.subject}{f' from topology {quoted(one.owner)}' if one.owner else ''}" for one in claims)
    lines += (line for error in report.plan.errors for line in error.splitlines())
    lines += (f"Refused: {objection}" for objection in report.plan.unapproved)
    if goal.only:
        lines.append(f"Only {', '.join(goal.only.patterns)} and what that needs was looked at.")
    if report.plan.undeclared:
        lines.append(left_alone(report.plan.undeclared, goal))
    lines += (f"{subject} is at {', '.join(addresses)}" for subject, addresses in public.items() if addresses)
    return [*lines, _counts(shown, report.plan, goal)]


def left_alone(findings: Sequence[UndeclaredDrift], goal: Goal) -> str:
    count = sum(len(one.fields) if one.action is Action.UPDATE else 1 for one in findings)
    start = f"Left {count} undeclared difference{'s' if count > 1 else ''} as found"
    if goal.exact:
        return f"{start}: " + joined([f"{one.kind} {quoted(one.name)}: {one.advice}" for one in findings], " ")
    names = joined([f"{one.kind} {quoted(one.name)}" for one in findings])
    cures = ["`exact` repairs them"] * any(not one.advice for one in findings)
    cures += ["`prune` deletes what is no longer listed"] * any(one.advice == NO_LONGER_LISTED for one in findings)
    return f"{start}, in {names}. " + ", and ".join(["The audit shows them", *cures]) + "."


def _change_lines(cloud: Cloud, outcome: Outcome, action: Action, goal: Goal) -> Iterator[str]:
    change, kind = outcome.change, cloud.kinds[outcome.change.kind]
    verb = change.verb if action is Action.DELETE else action.value
    state = "" if outcome.state is State.DONE else f": {outcome.state.name.lower()}"
    yield f"{_SIGNS[action]:<3} {verb} {change.subject}{state}"
    if action is Action.CREATE and goal.check_mode:
        given = {
            name: sides.after for name, sides in change.fields.items() if name != "name" and _is_option(kind, name)
        }
        phrases = (f"{name}: {words(type_of(kind, name), value, most=None)}" for name, value in given.items())
        yield from _filled(phrases)
    elif action is not Action.CREATE and verb != Action.DELETE.value:
        for name, sides in change.fields.items():
            remark = " (forces replacement)" if name in change.forcing and action is Action.REPLACE else ""
            yield f"{_INDENT}{name}: {' -> '.join(contrast(kind, name, sides, most=None))}{remark}"
    if outcome.state is State.DONE:
        yield from (f"{_INDENT}lost: {loss}{', with its data' if loss.holds_data else ''}" for loss in change.losses)
    if goal.check_mode:
        if action is Action.REPLACE and change.successor is None:
            yield f"{_INDENT}goes down: until its replacement is ready"
        yield from (f"{_INDENT}note: {effect}" for effect in change.side_effects)
        yield from (f"{_INDENT}refused: {blocker.removeprefix(f'{change}: ')}" for blocker in change.blockers)
    if outcome.error:
        yield from (_INDENT + line for line in explain(outcome.error).splitlines())


def _filled(phrases: Iterable[str]) -> list[str]:
    """Lines with as many whole phrases as fit."""
    lines: list[str] = []
    for phrase in phrases:
        if lines and len(lines[-1]) + len(phrase) < _WIDTH:
            lines[-1] += f"; {phrase}"
        else:
            lines.append(_INDENT + phrase)
    return lines


def _is_option(kind: Kind[Any], name: str) -> bool:
    return name not in kind.field or kind.field[name].option


def _counts(shown: Sequence[tuple[Outcome, Action]], plan: Plan, goal: Goal) -> str:
    done = Counter(
        outcome.change.verb if action is Action.DELETE else action.value
        for outcome, action in shown
        if outcome.state is State.DONE
    )
    verbs = [*_DONE, *sorted(done.keys() - _DONE.keys())]
    if goal.check_mode:
        start = "Plan, which a real run refuses" if plan.blockers else "Plan"
        return f"{start}: {', '.join(f'{done[verb]} to {verb}' for verb in verbs)}."
    counts = [f"{done[verb]} {_DONE.get(verb) or verb.replace('detach', 'detached')}" for verb in verbs]
    others = Counter(outcome.state for outcome, action in shown if outcome.state is not State.DONE)
    counts += (f"{count} {state.name.lower()}" for state, count in others.items())
    return f"Failed: {', '.join(counts)}. A rerun goes on from here." if others else f"Done: {', '.join(counts)}."


def markdown(lines: Iterable[str], name: str, target: Mapping[str, str]) -> str:
    """All text from the file and the cloud is inside one code block, which none of it can end."""
    *changes, counts = lines
    body = "\n".join(" ".join(line.splitlines()) for line in (f"# topology {name}: {target_words(target)}", *changes))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{MARKDOWN_START}\n**{counts}**\n\n{fence}diff\n{body}\n{fence}\n"
