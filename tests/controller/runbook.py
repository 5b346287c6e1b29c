"""The runbook's commands. A check can run only what the runbook prints."""

import json
import re
import shlex
from pathlib import Path
from typing import Any

from ..hosts.commands import HostsError
from ..hosts.layout import Host
from .deployment import ROOT, Deployment

# The scenario's inventories hold what these two files would.
_OWN_FILES = r" -i hosts\.yml( -e @secrets\.yml)?"
_LINES = [line.partition("  #")[0].strip() for line in (ROOT / "docs/nova-ha-runbook.md").read_text().splitlines()]


def arguments(command: str, **values: str | Path) -> list[str]:
    """For ansible-playbook. `command` starts with the playbook's short name, and `values` replace its capital words."""
    if f"ansible-playbook plumbline.cloud.{command}" not in (re.sub(_OWN_FILES, "", line) for line in _LINES):
        raise HostsError(f"the runbook lacks {command}")
    words = shlex.split(f"plumbline.cloud.{command}")
    return [re.sub(r"\b[A-Z]+\b", lambda word: str(values[word[0]]), word) for word in words]


def shell(cloud: Deployment, host: Host | str, command: str) -> str:
    if command not in _LINES:
        raise HostsError(f"the runbook lacks {command}")
    return cloud.shell(host, command)


def status(cloud: Deployment, directory: Path, refused: bool = False) -> tuple[str, Any]:
    """The screen and the JSON."""
    file = directory / "status.json"
    said = cloud.playbook(*arguments("nova_controller_status -e nova_status_file=FILE", FILE=file), refused=refused)
    return said, json.loads(file.read_text())


def back_up(cloud: Deployment, directory: Path, *options: str) -> Path:
    cloud.playbook(*arguments("nova_controller_backup -e nova_backup_dir=DIRECTORY", DIRECTORY=directory), *options)
    return max(directory.glob("2*"))
