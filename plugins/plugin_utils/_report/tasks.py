# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the outcome of an Ansible task means for a drift report."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from .findings import Findings, MalformedPlanError
from .model import Error, Unchecked

COLLECTION = "plumbline.cloud."
_SKIPPED_ON_PURPOSE = ("Conditional result was False", "No items in the list")


@dataclass(frozen=True)
class Outcome:
    """The result of one task, or of one item of its loop, on one host."""

    task: str
    host: str | None
    module: str
    result: Mapping[str, Any]

    @property
    def hidden(self) -> bool:
        return "censored" in self.result

    @property
    def ours(self) -> bool:
        return self.module.startswith(COLLECTION)


Recorder = Callable[[Findings, Outcome], None]


def record_success(findings: Findings, outcome: Outcome) -> None:
    result = outcome.result
    if outcome.hidden:
        _unchecked(findings, outcome, "no_log hides the task's result")
        if outcome.ours and result.get("changed"):
            # That something differs is known, and is no secret: Ansible prints "changed".
            findings.add_plan({"changes": [{"kind": "task", "name": outcome.task, "action": "update"}]})
    elif outcome.ours and _failure_was_overruled(result):
        record_failure(findings, outcome)
    elif not _record_plan(findings, outcome) and result.get("changed"):
        _unchecked(findings, outcome, f"{outcome.module} reports a change but does not describe it")


def record_failure(findings: Findings, outcome: Outcome) -> None:
    if outcome.hidden:
        message = "The task failed, and no_log hides why."
    else:
        message = str(outcome.result.get("msg") or outcome.result.get("reason") or "The task failed.")
        # Without its graph: what a failed task does not list as changed is unknown, not in sync.
        _record_plan(findings, replace(outcome, result={**outcome.result, "graph": None}))
    findings.add_error(Error(outcome.task, outcome.host, message))


def record_skip(findings: Findings, outcome: Outcome) -> None:
    result = outcome.result
    if outcome.hidden:
        _unchecked(findings, outcome, "the task was skipped, and no_log hides why")
    elif not any(result.get(key) in _SKIPPED_ON_PURPOSE for key in ("skip_reason", "skipped_reason")):
        _unchecked(findings, outcome, f"the task was skipped: {result.get('msg') or 'it has no check mode'}")


def record_registered(findings: Findings, task: str, result: Mapping[str, Any]) -> None:
    """Record a variable that `register` filled. Anything but a plan is an error, since nothing else was audited."""
    items = result.get("results")
    if isinstance(items, list) and items and all(isinstance(item, Mapping) for item in items):
        ran = [item for item in items if not item.get("skipped")]
        for item in ran or items[:1]:
            record_registered(findings, task, item)
        return
    outcome = Outcome(task, None, COLLECTION, result)
    if result.get("failed") or result.get("unreachable") or _failure_was_overruled(result):
        record_failure(findings, outcome)
    elif result.get("skipped"):
        findings.add_error(Error(task, None, "The task was skipped, so nothing was compared."))
    elif "changes" not in result:
        raise MalformedPlanError("it has no 'changes'")
    else:
        findings.add_plan(result)


def _record_plan(findings: Findings, outcome: Outcome) -> bool:
    # Other collections use the key `changes` too, in other shapes.
    if "changes" not in outcome.result or not (outcome.ours or isinstance(outcome.result.get("graph"), list)):
        return False
    try:
        findings.add_plan(outcome.result)
    except MalformedPlanError as error:
        findings.add_error(Error(outcome.task, outcome.host, f"The task's result cannot be read: {error}."))
    return True


def _failure_was_overruled(result: Mapping[str, Any]) -> bool:
    """Whether `failed_when` turned a failure into "ok". Only ansible-core 2.19 and later say so outright."""
    if "failed_when_suppressed_exception" in result:
        return True
    return "failed_when_result" in result and "msg" in result  # only a failure of ours has a message


def _unchecked(findings: Findings, outcome: Outcome, reason: str) -> None:
    findings.add_unchecked(Unchecked("task", outcome.task, None, reason))
