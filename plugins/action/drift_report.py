# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..plugin_utils._core import display
from ..plugin_utils._lasting import collect_seldom
from ..plugin_utils._report import fleet, slices
from ..plugin_utils._report.console import render_console, verdict_line
from ..plugin_utils._report.files import write_report
from ..plugin_utils._report.findings import Findings, MalformedPlanError
from ..plugin_utils._report.model import STATUSES, Error, Report
from ..plugin_utils._report.settings import stays_on
from ..plugin_utils._report.tasks import record_registered

_AUDIT = {
    "host": {"type": "str", "required": True},
    "result": {"type": "dict", "required": True},
    "name": {"type": "str", "default": ""},
    "unmanaged_is_drift": {"type": "bool"},
    "undeclared_is_drift": {"type": "raw"},
}
_FLEET = {
    "hosts": {"type": "list", "elements": "str"},
    "audits": {"type": "list", "elements": "dict", "options": _AUDIT},
    "artifacts": {"type": "dict"},
    "files": {"type": "list", "elements": "path"},
    "max_age": {"type": "int", "default": 6 * 3600},
}
ARGUMENT_SPEC = {
    "result": {"type": "dict"},
    "registered": {"type": "str"},
    "directory": {"type": "path", "required": True},
    "name": {"type": "str"},
    "unmanaged_is_drift": {"type": "bool", "default": False},
    "undeclared_is_drift": {"type": "raw", "default": True},
    "console": {"type": "str", "choices": ["short", "full", "none"], "default": "short"},
    "publish": {"type": "dict", "default": {}},
    **_FLEET,
}


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        collect_seldom()
        options = self.validate_argument_spec(
            ARGUMENT_SPEC,
            mutually_exclusive=[("result", "registered", "hosts")],
            required_by=dict.fromkeys(("audits", "artifacts", "files"), "hosts"),
        )[1]
        if not options["directory"]:
            raise AnsibleActionFail("'directory' is empty. Name the directory to write the drift report to.")
        directory, name = Path(options["directory"]), options["name"] or "audit"
        # Before anything is written, as a slice's drift.json may be the one that this task replaces.
        arrived, errors = _read_slices(options)
        try:
            # First, so that a result that is refused below leaves no earlier report standing.
            report = Report.unfinished(name)
            paths = write_report(report, directory)
            if options["registered"] is not None:
                options["result"] = _registered(options["registered"], task_vars or {})
            if options["result"] is None and options["hosts"] is None:
                return _result(report, paths, options["publish"], is_fleet=False)
            if options["hosts"] is None:
                report = _report(name, options)
            else:
                report = fleet.join([*_audited(options), *arrived], options["hosts"], options["name"], errors)
            paths = write_report(report, directory)
        except OSError as error:
            raise AnsibleActionFail(f"Cannot write the drift report to {directory}: {error}") from None
        if options["console"] != "none" and not self._task.no_log:
            lines = render_console(report, full=options["console"] == "full")
            display.display("\n".join([*lines, verdict_line(report, paths["html"])]))
        return _result(report, paths, options["publish"], is_fleet=options["hosts"] is not None)


def _registered(name: str, variables: dict[str, Any]) -> Mapping[str, Any]:
    if not isinstance(result := variables.get(name), Mapping):
        raise AnsibleActionFail("'registered' must be the name that an earlier task gave `register`, without braces.")
    return result


def _report(name: str, options: dict[str, Any]) -> Report:
    findings = Findings()
    try:
        record_registered(findings, "audit", options["result"])
    except MalformedPlanError as error:
        raise AnsibleActionFail(
            f"'result' is not the registered result of a plumbline.cloud task that changes things: {error}."
        ) from None
    return findings.report(
        name,
        unmanaged_is_drift=options["unmanaged_is_drift"],
        undeclared_is_drift=stays_on(options["undeclared_is_drift"]),
    )


def _audited(options: dict[str, Any]) -> list[tuple[str, Report]]:
    reports = []
    for audit in options["audits"] or ():
        own = {key: value for key, value in audit.items() if value is not None}
        reports.append((audit["host"], _report(audit["name"], options | own)))
    return reports


def _read_slices(options: dict[str, Any]) -> tuple[list[tuple[str, Report]], list[Error]]:
    """A slice that cannot be read becomes an error in the report, so that it hides no other."""
    readers: dict[str, Callable[[], dict[str, Report]]] = {
        **{name: partial(slices.unpack, str(packed)) for name, packed in (options["artifacts"] or {}).items()},
        **{path: partial(slices.read, Path(path)) for path in options["files"] or ()},
    }
    reports: list[tuple[str, Report]] = []
    errors = []
    for source, read in readers.items():
        try:
            reports += [(host, slices.flag_if_stale(own, options["max_age"])) for host, own in read().items()]
        except slices.UnreadableSliceError as error:
            errors.append(Error("merge", None, f"Cannot read the slice {source}: {error}."))
    return reports, errors


def _result(report: Report, paths: dict[str, Path], publish: dict[str, Any], *, is_fleet: bool) -> dict[str, Any]:
    returned = {
        "paths": {suffix: str(path) for suffix, path in paths.items()},
        "summary": report.summary(),
        **(_fleet_result(report) if is_fleet else {}),
    }
    for variable, key in publish.items():
        if not str(variable).isidentifier() or str(key) not in returned:
            raise AnsibleActionFail(
                f"'publish' must map a variable's name to one of {', '.join(returned)}, but has {variable}: {key}."
            )
    # What set_stats returns. Returning it here saves a task.
    stats = {"data": {name: returned[key] for name, key in publish.items()}, "per_host": False, "aggregate": False}
    return {"changed": False, **returned, **({"ansible_stats": stats} if publish else {})}


def _fleet_result(report: Report) -> dict[str, Any]:
    hosts = report.hosts.items()
    return {
        "hosts": {host: own.summary() for host, own in hosts},
        "hosts_by_status": {status: [host for host, own in hosts if own.status == status] for status in STATUSES},
        "artifact": slices.pack(report),
    }
