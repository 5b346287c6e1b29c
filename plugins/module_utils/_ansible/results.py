# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the engine did, or would do, as the keys that every changing module returns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._engine.applying.execution import Outcome
from .._engine.errors import explain, joined
from .._engine.plan import Action
from .._engine.reconcile import Report
from .._engine.scheduler import State
from .._engine.schema.containers import ListOf, MapOf
from .._engine.schema.fields import Field
from .._engine.schema.pending import is_pending
from .._engine.schema.values import Text
from .module import Result

ENTRIES = ListOf(MapOf())
COMMON_RETURNS = (
    Field(
        "changes",
        ENTRIES,
        "One entry for each resource that differs, with its C(kind), C(name), C(id), C(action) (C(create), C(update), "
        "C(replace) or C(delete)) and C(fields), which gives C(before) and C(after) for each field. Where it has any, "
        "it also lists its C(side_effects), its C(blockers), and as C(losses) the resources that go for good with it, "
        "each with C(kind), C(name), C(id) and C(holds_data).",
    ),
    Field("blockers", ListOf(Text()), "In check mode, the reasons for which a real run would be refused."),
    Field(
        "marked",
        ENTRIES,
        "The resources whose marks change, each with C(kind), C(name), C(id) and the names of those C(marks). "
        "That alone is no drift: a stack of an earlier release gains newer marks this way.",
    ),
    Field("unchecked", ENTRIES, "What could not be compared, each with C(kind), C(name), C(field) and C(reason)."),
    Field(
        "graph",
        ENTRIES,
        "The declared resources, each with C(kind), C(name), C(id), C(refers_to) and C(depends_on), "
        "which holds positions in this list.",
    ),
    Field("failures", ENTRIES, "The changes that failed, in the form of RV(changes), each with a C(msg)."),
    Field("skipped_changes", ENTRIES, "The changes that were not tried because one that they need failed."),
)


def common_result(report: Report) -> Result:
    by_state: dict[State, list[Result]] = {state: [] for state in State}
    for outcome, action in _shown(report):
        by_state[outcome.state].append(_change(outcome, action))
    marked = [
        _naming(outcome) | {"marks": sorted(outcome.change.new_marks)}
        for outcome in report.outcomes
        if outcome.change.new_marks and outcome.state is State.DONE
    ]
    result = {
        "changed": bool(by_state[State.DONE] or marked) or report.cloud.written.is_set(),
        "changes": by_state[State.DONE],
        "diff": [_diff(change) for change in by_state[State.DONE]],
        "blockers": [blocker for change in report.plan.changes for blocker in change.blockers],
        "marked": marked,
        "unchecked": [
            {"kind": change.kind, "name": change.name, "field": name, "reason": reason}
            for change in report.plan.changes
            for name, reason in change.unchecked.items()
        ],
        "graph": _graph(report),
        "failures": by_state[State.FAILED],
        "skipped_changes": by_state[State.SKIPPED],
    }
    if by_state[State.FAILED]:
        lines = [joined([failure["msg"] for failure in by_state[State.FAILED]], "\n")]
        if len(report.outcomes) > 1:
            counts = (len(by_state[state]) for state in (State.DONE, State.FAILED, State.SKIPPED))
            lines.append("{} changed, {} failed and {} skipped. A rerun goes on from here.".format(*counts))
        result |= {"failed": True, "msg": "\n".join(lines)}
    return result


def _shown(report: Report) -> Iterator[tuple[Outcome, Action]]:
    """The changes worth telling of. An old machine and its successor are one replacement, unless their fates differ."""
    pairs = {
        outcome: report.outcomes[position]
        for outcome in report.outcomes
        if (position := outcome.change.successor) is not None
        and outcome.state is report.outcomes[position].state is not State.FAILED
    }
    successors = set(pairs.values())
    for outcome in (outcome for outcome in (*report.outcomes, *report.earlier) if outcome not in successors):
        if outcome.change.action is not Action.NONE:
            yield outcome, Action.REPLACE if outcome in pairs else outcome.change.action
        elif outcome.error or outcome.change.blockers:
            yield outcome, Action.UPDATE


def _naming(outcome: Outcome) -> Result:
    change, resource = outcome.change, outcome.resource
    known = change.id if not resource or is_pending(resource["id"]) else resource["id"]
    return {"kind": change.kind, "name": change.name, "id": known}


def _change(outcome: Outcome, action: Action) -> Result:
    change = outcome.change
    further = {
        "side_effects": list(change.side_effects),
        "losses": [{key: getattr(loss, key) for key in ("kind", "name", "id", "holds_data")} for loss in change.losses],
        "blockers": list(change.blockers),
        "msg": outcome.error and f"Could not {action.value} {change}: {explain(outcome.error)}",
    }
    return (
        _naming(outcome)
        | {"action": action.value, "fields": {name: sides._asdict() for name, sides in change.fields.items()}}
        | {key: value for key, value in further.items() if value}
    )


def _diff(change: Result) -> Result:
    title = f"{change['kind']} {change['name']}"
    losses = [f"{one['kind']} {one['name'] or one['id']}" for one in change.get("losses", ())]
    remarks = [
        *(["Refused."] if "blockers" in change else []),
        *([f"Lost: {', '.join(losses)}."] if losses else []),
        *change.get("side_effects", ()),
    ]

    def side(name: str, exists: bool) -> dict[str, Any]:
        return {field: sides[name] for field, sides in change["fields"].items()} if exists else {}

    return {
        "before_header": title,
        "after_header": " ".join([f"{title} ({change['action']})", *remarks]),
        "before": side("before", change["action"] != Action.CREATE.value),
        "after": side("after", change["action"] != Action.DELETE.value),
    }


def _graph(report: Report) -> list[Result]:
    declared = [position for position, change in enumerate(report.plan.changes) if change.declared]
    places = {position: place for place, position in enumerate(declared)}
    return [
        _naming(outcome)
        | {
            "depends_on": sorted(places[p] for p in {*outcome.change.depends_on, *outcome.change.parts} if p in places),
            "refers_to": [{"kind": kind, "name": name} for kind, name in outcome.change.refers_to],
        }
        for outcome in map(report.outcomes.__getitem__, declared)
    ]
