# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Runs a module inside the controller's worker, which saves starting Python and importing the SDK."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from ansible.plugins.action.normal import ActionModule as NormalAction

from ..module_utils._ansible.arguments import alias_warnings
from ..module_utils._ansible.module import REFERENCE_KEY_VARIABLE, RUN_DIRECTORY_VARIABLE, Context, Module
from ..module_utils._ansible.plan_text import target_words
from ..module_utils._ansible.references import FILTERED, words_in
from ..module_utils._engine.run_cache import RunCache
from ..module_utils._engine.schema.values import Boolean
from . import _core
from ._core import display
from ._lasting import collect_seldom
from ._reference_key import existing_key, issued
from ._report.text import one_line

SWITCH = "PLUMBLINE_IN_PROCESS"
_READ_AT_START_UP = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "LD_", "OPENSSL_")


class ModuleAction(NormalAction):
    module: ClassVar[Module]

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> Any:
        collect_seldom()
        module, task = self.module, _core.task_facts(self, task_vars or {})
        environment = _core.task_environment(self)
        reason = _reason_for_own_process(module, task, environment)
        with _surroundings(environment, task.directory):
            # Checking here gives both ways of running the same result, which AnsibleModule would mask further.
            if refusal := module.refusal(task.arguments) or _lost_reference(module, task):
                return _core.handed_over({"failed": True, "changed": False, "msg": refusal}, [])
            if not reason:
                display.vvv(f"plumbline.cloud.{module.name} runs in the controller's process")
                _core.drop_argument(self, module.takes_references)
                return _on_console(task, _run_here(module, task))
        display.vvv(f"plumbline.cloud.{module.name} runs as an ordinary module: {reason}")
        shares_our_files = task.is_local and not task.becomes
        shared = {
            RUN_DIRECTORY_VARIABLE: shares_our_files and _core.run_directory(),
            REFERENCE_KEY_VARIABLE: existing_key(),
        }
        with _core.added_environment(self, {name: value for name, value in shared.items() if value}):
            result = super().run(tmp, task_vars)
        if "target" in result:
            _announce(task, result["target"])
        return _on_console(task, result)


def _lost_reference(module: Module, task: _core.TaskFacts) -> str:
    """A filter such as `hash` leaves no trace of a reference. In a loop, one may be meant for another item."""
    if not (issued and module.takes_references) or task.loops:
        return ""
    return "" if issued <= words_in(task.arguments) else f"{module.takes_references}: {FILTERED}"


def _on_console(task: _core.TaskFacts, result: Any) -> Any:
    """Print a topology's plan as lines. Ansible would print a failure as one line that holds the whole result."""
    if task.no_log or not Boolean().load(task.arguments.get("console")):
        return result
    lines = result.get("plan") or str(result.get("msg", "")).splitlines()
    display.display("\n".join(map(one_line, lines)))
    if not result.get("failed"):
        return result
    first, *others = str(result["msg"]).splitlines() or [""]
    brief = {key: result[key] for key in ("failed", "changed", "exception", "warnings") if key in result}
    return _core.never_templated(brief | {"msg": first + (" More is said above." if others else "")})


def _announce(task: _core.TaskFacts, target: Mapping[str, str]) -> None:
    if not task.no_log:
        display.display(f"  {one_line(target_words(target))}")


def _reason_for_own_process(module: Module, task: _core.TaskFacts, environment: Mapping[str, str]) -> str | None:
    switch = environment.get(SWITCH, os.environ.get(SWITCH, "1"))
    changed = (name for name, value in environment.items() if os.environ.get(name) != value)
    start_up_variable = next((name for name in changed if name.startswith(_READ_AT_START_UP)), None)
    reasons = {
        f"{SWITCH} is off": switch.strip().lower() in ("0", "false", "no", "off"),
        "the connection is not local": not task.is_local,
        "the task uses become": task.becomes,
        "the task is async": task.is_async,
        # Two virtual environments link to one binary, so the paths are compared without following links.
        "another Python interpreter is set": task.interpreter is not None and not _is_our_python(task.interpreter),
        "the controller lacks the cloud's SDK": not module.provider.is_installed,
        f"the task sets {start_up_variable}, which only a new process reads": start_up_variable is not None,
        "forked processes cannot use the network safely on macOS": sys.platform == "darwin",
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _is_our_python(interpreter: str) -> bool:
    given, ours = Path(interpreter), Path(sys.executable)
    return given == ours or (given.parent == ours.parent and given.resolve() == ours.resolve())


def _run_here(module: Module, task: _core.TaskFacts) -> Any:
    def show(line: str) -> None:
        if not task.no_log:
            display.display(f"  {one_line(line)}")

    warned = alias_warnings(task.arguments, [*module.options, *module.connection_options])
    context = Context(
        task.check_mode, RunCache(_core.run_directory()), warned.append, show, partial(_announce, task), existing_key()
    )
    # Core drops what libraries print in a module's process, but complains of it in a worker.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        result = module.run(task.arguments, context)
    return _core.handed_over(result, [] if task.no_log else warned)


@contextmanager
def _surroundings(environment: Mapping[str, str], directory: str) -> Iterator[None]:
    """Core gives these only to subprocesses. Ignoring `environment:` would mean acting on the wrong cloud."""
    former_environment, former_directory = {name: os.environ.get(name) for name in environment}, Path.cwd()
    os.environ.update(environment)
    os.chdir(directory)
    try:
        yield
    finally:
        os.chdir(former_directory)
        for name, value in former_environment.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
