# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

import json
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..module_utils._engine.files import atomic_write
from ..plugin_utils import _core
from ..plugin_utils._nova_ha import status
from ..plugin_utils._nova_ha.networks import parse_vips
from ..plugin_utils._nova_ha.problems import Problems, plain

FORMAT = 1
ARGUMENT_SPEC = {
    "controllers": {"type": "list", "elements": "str", "required": True},
    "hypervisors": {"type": "list", "elements": "str", "default": []},
    "results": {"type": "dict", "required": True},
    "virtual_ips": {"type": "raw", "required": True},
    "clocks": {"type": "dict", "default": {}},
    "clock_window": {"type": "float", "default": 0},
    "backup_days": {"type": "int", "default": 8},
    "show": {"type": "bool", "default": False},
    "file": {"type": "path"},
}


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> Any:
        super().run(tmp, task_vars)
        options = plain(self.validate_argument_spec(ARGUMENT_SPEC)[1])
        cloud = _cloud(options)
        report = status.judge(cloud)
        if options["show"]:
            _core.display.display("\n".join(status.screen(report)))
        if options["file"]:
            made = datetime.now(timezone.utc).isoformat(timespec="seconds")
            _write(Path(options["file"]), {"format": FORMAT, "time": made, **report, "hosts": cloud.hosts})
        return _core.never_templated({"changed": False, **report})


def _cloud(options: dict[str, Any]) -> status.Cloud:
    problems = Problems()
    vips = parse_vips(options["virtual_ips"], problems)
    problems.refuse()
    results = {host: options["results"].get(host) or {} for host in options["controllers"] + options["hypervisors"]}
    return status.Cloud(
        controllers={host: results[host].get("health") for host in options["controllers"]},
        hypervisors={host: results[host].get("health") for host in options["hypervisors"]},
        unread={host: _reason(result) for host, result in results.items() if "health" not in result},
        virtual_ips=list(map(str, vips)),
        clocks={host: float(time) for host, time in options["clocks"].items() if time},
        clock_window=options["clock_window"],
        backup_days=options["backup_days"],
    )


def _reason(result: dict[str, Any]) -> str:
    if result.get("unreachable"):
        return "it is unreachable"
    return " ".join(str(result.get("msg") or "it is not in this play").split())[:200]


def _write(file: Path, report: dict[str, Any]) -> None:
    try:
        with atomic_write(file) as draft:
            draft.write(f"{json.dumps(report, indent=2)}\n".encode())
    except OSError as error:
        raise AnsibleActionFail(f"Cannot write the status to {file}: {error.strerror}.") from None
