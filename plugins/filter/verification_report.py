# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Writes the outcome of a verification. The documentation is in verification_report.yml."""

from __future__ import annotations

import json
import platform
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from ansible.release import __version__ as core_version

from ..module_utils._engine.findings import FAILED, OFFERED, REFUSED, Finding, finding

_PHASES = ("read", "plan", "build", "change", "audit", "remove")
_COLLECTION = Path(__file__).parents[2]
# Errors name the cloud's hosts, in a URL or in the words of a library.
_HOST = re.compile(r"""(?<=://)[^/\s'"]+|(?<=host=')[^']+""")
_PARTICULARS = re.compile(r" at [A-Z]+ \S+://\S+| \(request \S+\)")


def verification_report(
    findings: Iterable[Mapping[str, str]],
    last_phase: str,
    failures: Sequence[Mapping[str, Any]] = (),
    trials: Iterable[Mapping[str, Any]] = (),
) -> dict[str, Any]:
    found = [*_software(), *map(dict, findings), *map(_of_trial, trials)]
    errors = [_of_failure(one) for one in failures]
    errors += [
        {"phase": "read", "task": one["name"], "message": one["detail"]} for one in found if one["state"] == FAILED
    ]
    phases = _phases(last_phase, {_of_failure(one)["phase"] for one in failures})
    phases |= {error["phase"]: "failed" for error in errors}
    report = _without_hosts({"status": "failed" if errors else "passed", "phases": phases, "errors": errors})
    report["findings"] = _without_hosts(found)
    return {"format": 1, "summary": _summary(report), **report}


def _phases(last_phase: str, stopped: set[str]) -> dict[str, str]:
    """A failure ends the phases, but whatever may have been built is removed."""
    last = min(map(_PHASES.index, (last_phase, *stopped)))
    ran = {*_PHASES[: last + 1], *(["remove"] if last >= _PHASES.index("build") else [])}
    return {phase: "passed" if phase in ran else "not run" for phase in _PHASES}


def _software() -> list[Finding]:
    manifest = _COLLECTION / "MANIFEST.json"  # a checkout has galaxy.yml in its place
    if manifest.exists():
        about = json.loads(manifest.read_bytes())["collection_info"]
    else:
        about = yaml.safe_load((_COLLECTION / "galaxy.yml").read_bytes())
    versions = {"plumbline.cloud": about["version"], "ansible-core": core_version, "Python": platform.python_version()}
    return [finding("software", name, detail=version) for name, version in versions.items()]


def _of_trial(result: Mapping[str, Any]) -> Finding:
    name = result["item"]["key"]
    return finding("option", name, REFUSED, result["msg"]) if result.get("failed") else finding("option", name)


def _of_failure(failure: Mapping[str, Any]) -> dict[str, str]:
    """Takes only the message and the names of what differs, as the rest of a result may hold the user's values."""
    result, (phase, _bar, task) = failure["result"], failure["task"].partition(" | ")
    changes = [
        f"{one['action']} {one['kind']} {one['name']} ({', '.join(one['fields'])})" for one in result.get("changes", ())
    ]
    unexpected = f"That is not so. The task's changes: {'; '.join(changes) or 'none'}."
    # Where the module worked and only the playbook's condition was not met, Ansible's own message names no cause.
    has_worked = "changes" in result and not result.get("failures")
    message = " ".join(result.get("blockers", ())) if has_worked else result.get("msg")
    return {"phase": phase.lower(), "task": task, "message": str(message or unexpected)}


def _without_hosts(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_hosts(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_without_hosts, value))
    return _HOST.sub("HOST", value)


def _summary(report: Mapping[str, Any]) -> list[str]:
    """What is refused for one reason shares a line."""
    refused: dict[str, list[str]] = {}
    for one in (one for one in report["findings"] if one["state"] == REFUSED):
        refused.setdefault(_PARTICULARS.sub("", one["detail"]), []).append(one["name"])
    offered = [one for one in report["findings"] if one["state"] == OFFERED]
    kinds = [one["name"] for one in offered if one["type"] == "kind"]
    return [
        *(
            f"Offered: {one['name']}: {one['detail']}".rstrip(": ")
            for one in offered
            if one["type"] in ("service", "option")
        ),
        *([f"Can be listed: {', '.join(kinds)}"] if kinds else []),
        *(f"Refused: {', '.join(names)}: {reason}" for reason, names in refused.items()),
        *(f"Failed in the phase {one['phase']}: {one['task']}: {one['message']}" for one in report["errors"]),
        "Phases: " + ", ".join(f"{phase} {state}" for phase, state in report["phases"].items()),
    ]


class FilterModule:
    def filters(self) -> dict[str, Callable[..., dict[str, Any]]]:
        return {"verification_report": verification_report}
