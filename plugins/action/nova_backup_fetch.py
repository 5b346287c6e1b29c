# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from pathlib import Path, PurePosixPath
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..module_utils._backup.layout import IMAGES, Backup
from ..module_utils._backup.snapshot import STAGED
from ..plugin_utils import _core
from ..plugin_utils._nova_ha.fetching import assemble
from ..plugin_utils._nova_ha.transfer import Transfer

ARGUMENT_SPEC = {"src": {"type": "str"}, "dest": {"type": "path", "required": True}}


class ActionModule(ActionBase):
    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> Any:
        super().run(tmp, task_vars)
        options = self.validate_argument_spec(ARGUMENT_SPEC)[1]
        if not options["dest"]:
            raise AnsibleActionFail("'dest' is empty. Name the directory to keep backups in.")
        source, parent = PurePosixPath(options["src"] or "new"), Path(options["dest"]).absolute()
        target = parent / source.name.removeprefix(STAGED)
        is_new = source.name.startswith(STAGED) or not target.exists()
        if is_new and self._task.check_mode:
            return _core.never_templated({"changed": True, "path": str(target)})
        try:
            if is_new:
                with Transfer.open(self, task_vars or {}) as transfer:
                    backup = assemble(parent, target.name, lambda name, file: transfer.fetch(str(source / name), file))
            else:
                backup = Backup.open(target)
                backup.verify()
        except OSError as error:
            raise AnsibleActionFail(str(error)) from None
        return _core.never_templated(
            {
                "changed": is_new,
                "path": str(target),
                "size": sum(backup.sizes.values()),
                "images": sum(name.startswith(IMAGES) for name in backup.sizes),
                **{key: backup.manifest[key] for key in ("missing_images", "images_elsewhere")},
            }
        )
