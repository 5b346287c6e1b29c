# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..module_utils._backup.layout import Backup
from ..plugin_utils._nova_ha.transfer import Transfer

ARGUMENT_SPEC = {"src": {"type": "path", "required": True}, "files": {"type": "dict", "required": True}}


class ActionModule(ActionBase):
    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> Any:
        super().run(tmp, task_vars)
        options = self.validate_argument_spec(ARGUMENT_SPEC)[1]
        try:
            backup = Backup.open(Path(options["src"]))
            # A host has chosen these names, and must get no other file of this machine.
            if unknown := sorted(options["files"].keys() - backup.sizes.keys()):
                raise AnsibleActionFail(f"{backup.directory} has no {unknown[0]}.")
            if not self._task.check_mode:
                with Transfer.open(self, task_vars or {}) as transfer:
                    for name, target in options["files"].items():
                        transfer.send(backup.directory / name, target)
        except OSError as error:
            raise AnsibleActionFail(str(error)) from None
        return {"changed": bool(options["files"])}
