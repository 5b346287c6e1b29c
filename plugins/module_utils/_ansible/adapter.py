# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs a module the ordinary way: in a process of its own, under AnsibleModule."""

from __future__ import annotations

import copy
import gc
import os
from collections.abc import Callable
from typing import Any, NoReturn

from ansible.module_utils.basic import AnsibleModule

from .._engine.run_cache import RunCache
from .module import REFERENCE_KEY_VARIABLE, RUN_DIRECTORY_VARIABLE, Context, Module


class _DiscreetModule(AnsibleModule):
    """Repeats no arguments, in the system's log or in the result: options such as `auth` have secrets inside them."""

    refusal: str | None = None

    def __init__(self, module: Module) -> None:
        self._module = module
        super().__init__(argument_spec=module.argument_spec, supports_check_mode=True)

    def _load_params(self) -> None:
        """Keeps the arguments as the task wrote them, before AnsibleModule converts them in place."""
        super()._load_params()
        self.arguments = {name: copy.deepcopy(v) for name, v in self.params.items() if not name.startswith("_ansible_")}
        self.refusal = self._module.refusal(self.arguments)

    def _log_invocation(self) -> None:
        pass

    def exit_json(self, **result: Any) -> NoReturn:
        super().exit_json(**result, invocation={"module_args": {}})

    def fail_json(self, msg: str, **result: Any) -> NoReturn:
        """AnsibleModule's own refusals repeat unknown options, so ours takes their place."""
        super().fail_json(self.refusal or msg, **result, invocation={"module_args": {}})


def run_module(module: Module) -> None:
    gc.freeze()  # spares the collector the SDK's many classes, now and at exit
    host: Any = _DiscreetModule(module)
    host.no_log_values.clear()  # the module masks secrets itself, alike in both ways of running
    if host.refusal:
        host.fail_json(host.refusal, changed=False)

    def unless_hidden(tell: Callable[[str], None]) -> Callable[[str], None]:
        return lambda text: None if host.no_log else tell(text)

    cache = RunCache(os.environ.get(RUN_DIRECTORY_VARIABLE))
    context = Context(
        host.check_mode,
        cache,
        warn=unless_hidden(host.warn),
        progress=unless_hidden(host.log),
        reference_key=os.environ.get(REFERENCE_KEY_VARIABLE, ""),
    )
    result = module.run(host.arguments, context)
    finish = host.fail_json if result.pop("failed", False) else host.exit_json
    finish(**result)
