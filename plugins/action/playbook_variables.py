# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.action import ActionBase

from ..module_utils._engine.errors import InvalidInput, joined
from ..module_utils._engine.schema.entries import check_size
from ..plugin_utils import _core
from ..plugin_utils._lasting import collect_seldom
from ..plugin_utils._variables import Variables, problems_in_name, problems_in_switch

ARGUMENT_SPEC = {
    "prefixes": {"type": "list", "elements": "str", "required": True},
    "files": {"type": "list", "elements": "path", "default": []},
}


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> Any:
        super().run(tmp, task_vars)
        collect_seldom()
        options, given = self.validate_argument_spec(ARGUMENT_SPEC)[1], task_vars or {}
        try:  # before Ansible, which would write out every alias to template the entries
            check_size(entries if isinstance(entries := given.get("topology_resources"), list) else ())
        except InvalidInput as error:
            return _core.never_templated({"changed": False, "failed": True, "msg": str(error)})
        ours = Variables(options["prefixes"])
        problems = [*ours.unknown(given), *ours.mistaken_for_region(given, _core.extra_vars_arguments())]
        checks = dict.fromkeys(ours.naming, problems_in_name) | dict.fromkeys(ours.switches, problems_in_switch)
        for name in (name for name in checks if name in given):
            try:
                problems += checks[name](name, self._templar.template(given[name]))
            except AnsibleError as error:
                problems.append(f"{name}: {error}")
        for source, text in self._texts({*options["files"], *ours.source_files(given)}):
            problems += ours.problems_in_text(source, text)
        if ignored := ours.ignored(given):
            _core.display.warning(f"The role has no such variables, and ignores them: {joined(ignored)}.")
        failure = {"failed": True, "msg": joined(problems, "\n")} if problems else {}
        return _core.never_templated({"changed": False, **failure})

    def _texts(self, files: set[str]) -> Iterator[tuple[str, bytes]]:
        """Those of the files and of the extra variables, each with its source."""
        arguments = _core.extra_vars_arguments()
        yield from (("--extra-vars", argument.encode()) for argument in arguments if argument.startswith("{"))
        files = files | {argument[1:] for argument in arguments if argument.startswith("@")}
        for file in sorted({Path(file).expanduser().resolve() for file in files}):
            if file.is_file():  # a pipe cannot be read again
                yield str(file), _core.decrypted_contents(self, str(file))
