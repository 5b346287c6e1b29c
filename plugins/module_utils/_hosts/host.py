# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. What the modules for the controller's hosts share: running commands, waiting, and reporting changes."""

from __future__ import annotations

import shlex
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ansible.module_utils.basic import AnsibleModule


class HostError(Exception):
    """A failure that is reported as a message, without a traceback."""


class UnloggedModule(AnsibleModule):
    """For a module with secrets inside a list.

    Ansible writes such a list to the host's journal as Python text. It does not recognize a secret there that has been
    escaped, as one with a line break or a backslash is.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]

    def log(self, msg: Any, log_args: Any = None) -> None:
        pass


class Finished(NamedTuple):
    code: int
    output: str
    errors: str


class Host:
    """The host that a module runs on."""

    def __init__(self, module: AnsibleModule) -> None:
        self.module = module
        self.check_mode = bool(module.check_mode)
        self.changes: list[str] = []
        self.diffs: list[str] = []

    def change(self, summary: str, diff: str | None = None) -> bool:
        """Record a change, and return whether to make it, which in check mode is not the case."""
        self.changes.append(summary)
        self.diffs.append(diff or f"{summary}\n")
        return not self.check_mode

    def has(self, program: str) -> bool:
        return self.module.get_bin_path(program) is not None

    def attempt(self, *argv: str, stdin: str | None = None, variables: Mapping[str, str] | None = None) -> Finished:
        environment = {"LC_ALL": "C.UTF-8", **(variables or {})}
        return Finished(
            *self.module.run_command(
                list(argv), data=stdin, environ_update=environment, cwd="/", expand_user_and_vars=False
            )
        )

    def run(self, *argv: str, stdin: str | None = None, variables: Mapping[str, str] | None = None) -> str:
        done = self.attempt(*argv, stdin=stdin, variables=variables)
        if done.code:
            said = (done.output + done.errors).strip()[-3000:]
            raise HostError(f"`{shlex.join(argv)}` ended with {done.code}: {said}")
        return done.output


def wait_until(check: Callable[[], object], seconds: float, pause: float = 0.5) -> bool:
    """Whether the check passed in time. It is tried at least once."""
    deadline = time.monotonic() + seconds
    while not check():
        if time.monotonic() >= deadline:
            return False
        time.sleep(pause)
    return True


def run_on_host(module: AnsibleModule, action: Callable[..., Mapping[str, Any] | None]) -> None:
    """Call `action` with the host and the module's options, and end the module with the values that it returns."""
    host = Host(module)
    try:
        values = action(host, **module.params) or {}
    except (HostError, OSError) as error:
        module.fail_json(msg=str(error), changed=bool(host.changes), changes=host.changes)
    diff = {"diff": {"prepared": "".join(host.diffs)}} if host.changes else {}
    module.exit_json(changed=bool(host.changes), changes=host.changes, **diff, **values)
