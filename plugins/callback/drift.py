# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: drift
type: aggregate
short_description: Write drift reports for a playbook that runs in check mode
version_added: 0.1.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Joins what the tasks of this collection would change into C(drift.json), C(drift.xml) (JUnit) and C(drift.html).
  - A task that fails or cannot reach its host is an error in the reports, even when the playbook ignores or rescues it.
  - A task that hides its result with C(no_log), or that has no check mode, is listed as unchecked.
  - While the run lasts the reports say that it has not finished, so a run that is killed leaves no clean report.
  - Without C(--check) the reports list what the run found and then changed.
requirements:
  - Enable it with C(callbacks_enabled = plumbline.cloud.drift) or E(ANSIBLE_CALLBACKS_ENABLED).
options:
  report_dir:
    description:
      - The directory on the controller to write to. It is created if need be.
      - The extra variable C(audit_report_dir) sets it too, and outranks the other settings.
      - Without a directory the plugin warns and writes nothing.
    type: path
    env:
      - name: PLUMBLINE_DRIFT_REPORT_DIR
    ini:
      - section: callback_plumbline_drift
        key: report_dir
  undeclared_is_drift:
    description:
      - Whether what M(plumbline.cloud.topology) returns as C(undeclared) makes the status C(drifted).
      - Only V(false), V(no), V(off) and V(0) turn it off.
      - The extra variable C(audit_undeclared_is_drift) sets it too, and outranks the other settings.
    type: str
    default: "true"
    env:
      - name: PLUMBLINE_DRIFT_UNDECLARED_IS_DRIFT
    ini:
      - section: callback_plumbline_drift
        key: undeclared_is_drift
seealso:
  - module: plumbline.cloud.drift_report
"""

EXAMPLES = r"""
# ANSIBLE_CALLBACKS_ENABLED=plumbline.cloud.drift ansible-playbook site.yml --check -e audit_report_dir=reports
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ansible.plugins.callback import CallbackBase

from ..plugin_utils._report.events import options_from_extra_vars, outcome_of, playbook_count, playbook_name
from ..plugin_utils._report.files import report_paths, write_report
from ..plugin_utils._report.findings import Findings
from ..plugin_utils._report.model import Error, Report, Unchecked
from ..plugin_utils._report.settings import stays_on
from ..plugin_utils._report.tasks import Recorder, record_failure, record_skip, record_success


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "plumbline.cloud.drift"
    CALLBACK_NEEDS_ENABLED = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._findings = Findings()
        self._playbooks: list[str] = []
        self._play = ""
        self._directory: Path | None = None
        self._written_by_task = False
        # For each host whose current task has a loop: whether an item has failed.
        self._loops: dict[str | None, bool] = {}

    def v2_playbook_on_start(self, playbook: Any) -> None:
        self.set_options(direct=options_from_extra_vars(playbook))
        if not (directory := self.get_option("report_dir")):
            self._display.warning(
                f"{self.CALLBACK_NAME} writes no report: set the extra variable audit_report_dir, "
                "PLUMBLINE_DRIFT_REPORT_DIR, or report_dir under [callback_plumbline_drift] in ansible.cfg."
            )
            return
        self._directory = Path(directory)
        self._playbooks.append(playbook_name(playbook))
        self._written_by_task = False
        self._write(Report.unfinished(", ".join(self._playbooks)))

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._play = play.get_name()

    def v2_playbook_on_no_hosts_matched(self) -> None:
        self._findings.add_unchecked(Unchecked("play", self._play, None, "no hosts matched"))

    def v2_runner_on_start(self, host: Any, task: Any) -> None:
        self._loops.pop(host.get_name(), None)

    def v2_runner_item_on_ok(self, result: Any) -> None:
        self._record_item(result, record_success)

    def v2_runner_item_on_skipped(self, result: Any) -> None:
        self._record_item(result, record_skip)

    def v2_runner_item_on_failed(self, result: Any) -> None:
        self._record_item(result, record_failure)

    def v2_runner_on_ok(self, result: Any) -> None:
        self._record_task(result, record_success)

    def v2_runner_on_skipped(self, result: Any) -> None:
        self._record_task(result, record_skip)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self._record_task(result, record_failure)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self._record_task(result, record_failure)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        if self._written_by_task:
            return
        if not self._findings.has_errors:
            for host in sorted({*stats.failures, *stats.dark}):
                self._findings.add_error(Error(self._play, host, "The host failed outside any task."))
        undeclared_is_drift = stays_on(self.get_option("undeclared_is_drift"))
        report = self._findings.report(", ".join(self._playbooks), undeclared_is_drift=undeclared_is_drift)
        if len(self._playbooks) < playbook_count():
            # No event follows if the next playbook cannot be parsed, so this report may be the last.
            self._write(replace(report, errors=[*report.errors, *Report.unfinished(report.name).errors]))
        elif page := self._write(report):
            self._display.display(f"Drift report ({report.status}): {page}")

    def _record_item(self, result: Any, record: Recorder) -> None:
        outcome = outcome_of(result)
        self._loops[outcome.host] = self._loops.get(outcome.host, False) or record is record_failure
        record(self._findings, outcome)

    def _record_task(self, result: Any, record: Recorder) -> None:
        outcome = outcome_of(result)
        item_failed = self._loops.get(outcome.host)
        # The end of a loop repeats its items, unless the loop itself broke.
        if item_failed is None or (record is record_failure and not item_failed):
            record(self._findings, outcome)
        if outcome.module == "plumbline.cloud.drift_report" and self._directory:
            # A playbook that writes its own report here may go on to fail because of drift, which is no error.
            written = outcome.result.get("paths", {}).get("json")
            self._written_by_task |= written == str(report_paths(self._directory)["json"])

    def _write(self, report: Report) -> Path | None:
        if self._directory is None:
            return None
        try:
            return write_report(report, self._directory)["html"]
        except OSError as error:
            self._display.warning(f"Cannot write the drift report to {self._directory}: {error}")
            return None
