# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..module_utils._engine.errors import Failure
from ..plugin_utils import _core
from ..plugin_utils._migration.migration import migrate

ARGUMENT_SPEC = {"path": {"type": "path", "required": True}, "report_file": {"type": "path"}}


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> Any:
        super().run(tmp, task_vars)
        options = self.validate_argument_spec(ARGUMENT_SPEC)[1]
        path, report_file = options["path"], options.get("report_file")
        if not path:
            raise AnsibleActionFail("'path' is empty. Name the directory that holds your playbooks and roles.")
        try:
            result = migrate(
                Path(path),
                check_mode=bool(self._task.check_mode),
                with_diff=bool(self._task.diff),
                report_file=Path(report_file) if report_file else None,
            )
        except Failure as error:
            raise AnsibleActionFail(str(error)) from None
        return _core.never_templated(result)
