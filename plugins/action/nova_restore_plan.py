# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..module_utils._backup.layout import IMAGES, MANIFEST, Backup
from ..plugin_utils import _core
from ..plugin_utils._nova_ha import restore_plan
from ..plugin_utils._nova_ha.problems import plain

ARGUMENT_SPEC = {
    "src": {"type": "path", "required": True},
    "hosts": {"type": "dict", "required": True},
    "controllers": {"type": "list", "elements": "str", "required": True},
    "hypervisors": {"type": "list", "elements": "str", "default": []},
    "databases": {"type": "list", "elements": "str", "required": True},
    "image_directory": {"type": "str", "default": "/var/lib/glance/images"},
    "credential_fingerprint": {"type": "str"},
    "despite": {"type": "list", "elements": "str", "default": []},
    "verify": {"type": "bool", "default": True},
}


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> Any:
        super().run(tmp, task_vars)
        options = plain(self.validate_argument_spec(ARGUMENT_SPEC)[1])
        target = restore_plan.Target(
            options["hosts"],
            options["controllers"],
            options["hypervisors"],
            options["databases"],
            str(Path(options["image_directory"])),
            options["credential_fingerprint"],
        )
        if not options["src"]:
            raise AnsibleActionFail("The backup's directory is not named.")
        try:
            backup = Backup.open(Path(options["src"]).absolute())
            # First, as reading all images takes long.
            if refusals := list(restore_plan.refusals(backup.manifest, target, options["despite"])):
                raise AnsibleActionFail(" ".join(refusals))
            if options["verify"]:
                backup.verify()
        except OSError as error:
            raise AnsibleActionFail(str(error)) from None
        return _core.never_templated(
            {
                "changed": False,
                "path": str(backup.directory),
                "backup": _for_hosts(backup, target),
                "is_loaded": restore_plan.is_loaded(backup.checksums[MANIFEST], target),
                "losses": list(restore_plan.losses(backup.manifest, target)),
                "states": restore_plan.states(backup.manifest, target),
                "guest_hosts": restore_plan.guest_hosts(target),
                "last_instance_id": max(found["last_instance_id"] for found in target.hosts.values()),
            }
        )


def _for_hosts(backup: Backup, target: restore_plan.Target) -> dict[str, Any]:
    images = {
        name: {"size": image["size"], "sha512": backup.checksums.get(IMAGES + name, image["sha512"])}
        for name, image in backup.manifest["images"].items()
    }
    kept = {key: backup.manifest[key] for key in ("time", "databases", "files")}
    return kept | {
        "deployed_databases": target.databases,
        "images": images,
        "image_directory": target.image_directory,
        "checksums": dict(backup.checksums),
    }
