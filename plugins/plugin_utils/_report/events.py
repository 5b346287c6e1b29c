# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads the objects that ansible-core hands to a callback. Their private names are used only here."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ansible import context
from ansible.template import Templar
from ansible.utils.vars import load_extra_vars

from .tasks import Outcome

_VARIABLES = {"report_dir": "audit_report_dir", "undeclared_is_drift": "audit_undeclared_is_drift"}


def outcome_of(event: Any) -> Outcome:
    if hasattr(event, "result"):
        task, host, result = event.task, event.host, event.result
    else:  # before ansible-core 2.19
        task, host, result = event._task, event._host, event._result
    return Outcome(str(task.get_name()), str(host.get_name()), str(task.resolved_action or task.action), result)


def playbook_name(playbook: Any) -> str:
    return Path(playbook._file_name).name


def playbook_count() -> int:
    """How many playbooks the command line names. Ansible parses each only once the one before it has ended."""
    arguments: Any = context.CLIARGS
    return len(arguments.get("args") or ())


def options_from_extra_vars(playbook: Any) -> dict[str, str]:
    """Older cores pass no variables to a callback's options, and newer ones template them without `playbook_dir`."""
    loader = playbook.get_loader()
    extra = load_extra_vars(loader)
    given = {option: extra[name] for option, name in _VARIABLES.items() if extra.get(name) not in (None, "")}
    templar = Templar(loader=loader, variables={"playbook_dir": str(Path(playbook._basedir).resolve()), **extra})
    return {option: str(templar.template(value)) for option, value in given.items()}
