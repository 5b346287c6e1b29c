# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Turns Prism Central's refusals and failed tasks into the engine's errors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .._engine.errors import Conflict, NotFound, Retryable, ServiceError
from .._http.failures import Attempt, Policy, plain, policy_for, retry_after, retryable, short

MACHINE_EXISTS = "VMM-30101"
# The gateway could not check the caller's rights to a resource: with 404 because it is gone, with 403 for either cause.
NO_ACCESS_DATA = "PLAT-10007"

_EXISTS = (MACHINE_EXISTS, "CTGRS-50002", "CTGRS-50023", "CTGRS-50044")
# The codes that Nutanix classes as retryable, among those that our requests can meet.
_PASSING = frozenset(
    [f"VMM-{code}" for code in (10002, 10003, 10005, 10011, 10012, 30117, 30617, 30620, 31700, 36001)]
    + [f"CTGRS-{code}" for code in (50004, 50010, 50011, 50012, 50020, 50022, 50024, 50035, 50037, 50051)]
)
_PUT_OFF = Policy(6, uncertain_for=0)
_ADVICE = {
    401: " Check the user and password, or the API key.",
    403: " Check that this user has a role that allows it.",
    404: " Is this a Prism Central of pc.2024.3 or newer? A machine's `project` needs pc.7.3.",
}


class Resubmit(Retryable):
    """The write needs a fresh ETag, or its task met a fault that passes. Its request id is spent."""

    most_attempts = 8


def refusal(response: Any, body: Any, attempt: Attempt, request_id: str, *, of_member: bool) -> ServiceError:
    """The error for an HTTP error status. `of_member` says that the URL names one resource."""
    status, faults = response.status, _faults(body)
    code, words = _explanation(faults)
    words = words or plain(response.data.decode(errors="replace")).rstrip(".") or "no reason given"
    message = f"{attempt.title} answered {status}: {words} (request {request_id})."
    details: dict[str, Any] = {"status": status, "code": code, "words": words}
    if status == 412 or _is_stale(faults):
        return Resubmit(message, **details)
    if code in _PASSING:
        return retryable(message, attempt, policy_for(status) or _PUT_OFF, retry_after(response.headers), **details)
    if status == 409 or code in _EXISTS:
        return Conflict(message, **details)
    is_about_url = not code or (code.startswith("PLAT-") and not (of_member and code == NO_ACCESS_DATA))
    if status == 404 and not is_about_url:
        return NotFound(message, **details)
    if policy := policy_for(status):
        return retryable(message, attempt, policy, retry_after(response.headers), **details)
    return ServiceError(message + _ADVICE.get(status, ""), **details)


def task_failure(task: Mapping[str, Any], failed_subtasks: Sequence[Mapping[str, Any]], what: str) -> ServiceError:
    """A task may say no more than that a subtask has failed."""
    tasks = (task, *failed_subtasks)
    faults = [fault for one in tasks for fault in one.get("errorMessages") or ()]
    code = _explanation(faults)[0]
    words = "; ".join(dict.fromkeys(filter(None, map(_task_words, tasks)))) or "no reason given"
    message = f"Prism Central's task to {what} ended as {task['status']}: {words} (task {task['extId']})."
    return (Resubmit if _is_stale(faults) or code in _PASSING else ServiceError)(message, code=code, words=words)


def _task_words(task: Mapping[str, Any]) -> str:
    return _explanation(task.get("errorMessages") or [])[1] or short(task.get("legacyErrorMessage") or "").rstrip(".")


def _faults(body: Any) -> list[Mapping[str, Any]]:
    """A service lists its messages, and the gateway lists what does not fit the schema."""
    data = body.get("data") if isinstance(body, dict) else None
    error = data.get("error") if isinstance(data, dict) else None
    faults = error.get("validationErrorMessages") if isinstance(error, dict) else error
    return [fault for fault in faults if isinstance(fault, dict)] if isinstance(faults, list) else []


def _explanation(faults: list[Mapping[str, Any]]) -> tuple[str, str]:
    parts = (" ".join(str(one[key]) for key in ("code", "attributePath", "message") if one.get(key)) for one in faults)
    return str(faults[0].get("code", "")) if faults else "", short("; ".join(part.rstrip(".") for part in parts))


def _is_stale(faults: list[Mapping[str, Any]]) -> bool:
    return any("ETAG_MISMATCH" in str(one.get("errorGroup")) or one.get("code") == "VMM-30303" for one in faults)
