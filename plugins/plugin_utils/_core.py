# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Everything that reaches into ansible-core's underscore names, which change between its releases."""

from __future__ import annotations

import importlib
import json
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Any

from ansible import constants, context
from ansible.errors import AnsibleActionFail
from ansible.utils import unsafe_proxy
from ansible.utils import vars as variables
from ansible.utils.display import Display

# From 2.19 on, text is trusted as a template only if it is tagged so. Before, it was unless it was marked unsafe.
_TAGS_DATA = hasattr(variables, "transform_to_native_types")

display: Any = Display()


@dataclass(frozen=True)
class TaskFacts:
    """What an action needs to know about its task."""

    arguments: dict[str, Any]  # plain values, with vaulted ones decrypted
    check_mode: bool
    is_async: bool
    loops: bool
    is_local: bool
    becomes: bool
    no_log: bool
    interpreter: str | None
    directory: str  # where a local module would start


def task_facts(action: Any, task_vars: dict[str, Any]) -> TaskFacts:
    task, connection = action._task, action._connection
    host_vars = task_vars.get("ansible_delegated_vars", {}).get(task.delegate_to, {}) if task.delegate_to else task_vars
    interpreter = constants.config.get_config_value("INTERPRETER_PYTHON", variables=host_vars)
    interpreter = str(action._templar.template(interpreter))
    # Running a module leaves core's own arguments among the task's, where a retry finds them.
    given = {name: value for name, value in task.args.items() if not str(name).startswith("_ansible_")}
    return TaskFacts(
        arguments=_native(given),
        check_mode=bool(task.check_mode),
        is_async=bool(task.async_val),
        loops=task.loop is not None,
        is_local=connection.transport == "local",
        becomes=connection.become is not None,
        no_log=bool(task.no_log),
        interpreter=None if interpreter.startswith("auto") else interpreter,
        directory=action._loader.get_basedir(),
    )


def task_environment(action: Any) -> dict[str, str]:
    environment: dict[str, Any] = {}
    action._compute_environment_string(environment)
    return {str(name): str(value) for name, value in _native(environment).items()}


@contextmanager
def added_environment(action: Any, added: dict[str, str]) -> Iterator[None]:
    """Pass variables to the module's process."""
    task = action._task
    before = task.environment
    task.environment = [*(before if isinstance(before, list) else [before]), added]
    try:
        yield
    finally:
        task.environment = before


def drop_argument(action: Any, name: str) -> None:
    """Core sends a task's arguments back with its result, which for thousands of entries takes seconds and much memory.

    A task that may be retried needs them again.
    """
    task = action._task
    if not (task.until or task.retries):
        task.args = {key: value for key, value in task.args.items() if key != name}


@contextmanager
def host_directory(action: Any) -> Iterator[str]:
    """A private directory of the login user on the task's host."""
    directory = action._connection._shell.tmpdir or action._make_tmp_path()
    try:
        yield directory
    finally:
        action._remove_tmp_path(directory)


@contextmanager
def unlogged_connection(action: Any) -> Iterator[Any]:
    """At -vvv, a transfer through a pipe would print the file."""
    play = action._connection._play_context
    before, play.no_log = play.no_log, True
    try:
        yield action._connection
    finally:
        play.no_log = before


def run_module(action: Any, name: str, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
    return dict(action._execute_module(module_name=name, module_args=arguments, task_vars=task_vars))


def run_directory() -> str:
    """The controller's private directory for this run, which core removes at the end."""
    return str(constants.DEFAULT_LOCAL_TMP)  # type: ignore[attr-defined]


def extra_vars_arguments() -> tuple[str, ...]:
    """What followed each -e on the command line."""
    arguments: Any = context.CLIARGS
    return tuple(arguments.get("extra_vars") or ())


def source_file(value: Any) -> str | None:
    """The file that a variable's untemplated value was read from, where core remembers it."""
    if _TAGS_DATA:
        origin = importlib.import_module("ansible._internal._datatag._tags").Origin.get_tag(value)
        return origin.path if origin else None
    file: str | None = getattr(value, "ansible_pos", (None,))[0]
    return file


def decrypted_contents(action: Any, path: str) -> bytes:
    return bytes(action._loader._get_file_contents(path)[0])


def never_templated(value: Any) -> Any:
    return value if _TAGS_DATA else unsafe_proxy.wrap_var(value)


def handed_over(result: dict[str, Any], warnings: list[str]) -> Any:
    """The result as core makes it of a module's output: it carries its warnings, and its text is never templated."""
    if not _TAGS_DATA:
        return never_templated(result | ({"warnings": warnings} if warnings else {}))
    for warning in warnings:
        display.warning(warning)  # core adds it to the running task's result
    return result


def _native(value: Any) -> Any:
    """What a module's process would receive: JSON's types only, with vaulted values decrypted."""
    if _TAGS_DATA:
        value = variables.transform_to_native_types(value, redact=False)
    return json.loads(json.dumps(value, default=_as_json))


def _as_json(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return list(value)
    if getattr(value, "__ENCRYPTED__", False):
        return value.data
    raise AnsibleActionFail(f"A value of type {type(value).__name__} cannot be passed to a module.")
