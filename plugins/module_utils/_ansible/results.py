# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the engine did, or would do, as the keys that every changing module returns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._engine.applying.outcome import Outcome
from .._engine.cloud import Cloud
from .._engine.errors import explain, joined
from .._engine.plan import Action, Change, UndeclaredDrift
from .._engine.reconcile import Report
from .._engine.scheduler import State
from .._engine.schema.containers import ListOf, MapOf
from .._engine.schema.fields import Field
from .._engine.schema.pending import is_pending
from .._engine.schema.values import Text
from .module import Result
from .sentences import risk, summary

ENTRIES = ListOf(MapOf())
TARGET = Field("target", MapOf(), "Where the task acted: C(cloud), C(region), C(project) and C(project_id).")
COMMON_RETURNS = (
    Field(
        "changes",
        ENTRIES,
        "One entry for each resource that differs, with its C(kind), C(name), C(id), C(action) (C(create), C(update), "
        "C(replace) or C(delete)) and C(fields), which gives C(before) and C(after) for each field. Where it has any, "
        "it also lists the fields that a replacement is C(forced_by), its C(side_effects), "
        "its C(blockers), and as C(losses) the resources that go for good with it, "
        "each with C(kind), C(name), C(id) and C(holds_data). Its C(summary) says what was found and what is declared "
        "in sentences, and its C(risk) is C(exposes) or C(endangers) if what was found may do that to the stack.",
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
    for outcome, action in shown_changes(report):
        by_state[outcome.state].append(_change(report.cloud, outcome, action))
    marked = [
        _naming(outcome) | {"marks": sorted(outcome.change.new_marks)}
        for outcome in report.outcomes
        if outcome.change.new_marks and outcome.state is State.DONE
    ]
    result = {
        "changed": bool(by_state[State.DONE] or marked) or report.cloud.written.is_set(),
        "changes": by_state[State.DONE],
        "diff": [_diff(change) for change in by_state[State.DONE]],
        "blockers": [*report.plan.unapproved, *(one for change in report.plan.changes for one in change.blockers)],
        "marked": marked,
        "unchecked": [
            {"kind": change.kind, "name": change.name, "field": name, "reason": reason}
            for change in report.plan.changes
            for name, reason in change.unchecked.items()
        ]
        + [
            {"kind": kind, "name": "*", "field": None, "reason": why}
            for kind, why in sorted(report.cloud.refused_kinds.items())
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
    elif report.plan.errors:
        result |= {"failed": True, "msg": joined(report.plan.errors, "\n")}
    elif by_state[State.SKIPPED] and any(change.is_postponed for change in report.plan.changes):
        result |= {"failed": True, "msg": "Some entries refer to attributes that keep changing, and so were skipped."}
    return result


def shown_changes(report: Report) -> Iterator[tuple[Outcome, Action]]:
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


def _change(cloud: Cloud, outcome: Outcome, action: Action) -> Result:
    change = outcome.change
    verb = change.verb if action is Action.DELETE else action.value
    further = {
        "forced_by": sorted(change.forcing) if action is Action.REPLACE else [],
        "side_effects": list(change.side_effects),
        "losses": [{key: getattr(loss, key) for key in ("kind", "name", "id", "holds_data")} for loss in change.losses],
        "blockers": list(change.blockers),
        "msg": outcome.error and f"Could not {verb} {change}: {explain(outcome.error)}",
    }
    differences = _differences(cloud, change, action, change.problem and f"It cannot be compared: {change.problem}")
    return _naming(outcome) | differences | {key: value for key, value in further.items() if value}


def finding_result(cloud: Cloud, finding: UndeclaredDrift) -> Result:
    naming = {"kind": finding.kind, "name": finding.name, "id": finding.id}
    advice = {"advice": finding.advice} if finding.advice else {}
    return naming | _differences(cloud, finding, finding.action, finding.attachment) | advice


def _differences(cloud: Cloud, subject: Change | UndeclaredDrift, action: Action, remark: str) -> Result:
    sentences = summary(cloud.kinds[subject.kind], subject.name, action, subject.fields)
    danger = risk(cloud, subject.kind, action, subject.fields)
    return {
        "action": action.value,
        "fields": {name: sides._asdict() for name, sides in subject.fields.items()},
        "summary": [*sentences, *filter(None, [remark])],
    } | ({"risk": danger} if danger else {})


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
