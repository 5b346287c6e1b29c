# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Finds the slips in a playbook's variables that Ansible lets pass."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from ..module_utils._engine.schema.values import IS_EMPTY, is_empty, suggestion
from ..module_utils._engine.yaml_files import duplicate_keys, mappings
from . import _core
from ._migration.nodes import LOADER

_COLLECTION = Path(__file__).parents[2]
_FILES_THAT_NAME_VARIABLES = ("playbooks/**/*.yml*", "roles/*/meta/argument_specs.yml")
_CLOUD = "cloud"  # the one variable of a topology that has no prefix
# The variables that name something, which a playbook would turn into text whatever they hold.
_NAMING = re.compile(r"cloud|\w+_(name|project|region|file|dir|path|image|flavor|network|user)")


class Variables:
    """The variables with some prefixes. A name is known if a playbook or a role's argument spec mentions it."""

    def __init__(self, prefixes: Sequence[str]) -> None:
        self._prefixes = tuple(prefixes)
        files = (file for pattern in _FILES_THAT_NAME_VARIABLES for file in _COLLECTION.glob(pattern))
        text = "\n".join(file.read_text(encoding="utf-8") for file in files)
        self._known = set(filter(self._is_ours, re.findall(r"(?<![\w.])\w+", text)))
        self._known |= {_CLOUD} if "topology_" in prefixes else set()
        self.naming = sorted(filter(_NAMING.fullmatch, self._known))

    def _is_ours(self, name: str) -> bool:
        return name.startswith(self._prefixes) and name not in self._prefixes

    def unknown(self, names: Iterable[str]) -> Iterator[str]:
        # A playbook completes these to publish a result, which AWX hands to later jobs as a variable.
        stems = tuple(name for name in self._known if name.endswith("_"))
        for name in sorted(filter(self._is_ours, names)):
            if name not in self._known and not name.startswith(stems):
                hint = suggestion(name.rpartition("_")[2], self._known & {_CLOUD}) or suggestion(
                    name, sorted(self._known)
                )
                yield f"{name} is not a variable of this playbook.{hint}"

    def source_files(self, variables: Mapping[str, Any]) -> set[str]:
        """The files that define these variables, or others that their templates use."""
        seen = self._known & variables.keys()
        waiting, files = [variables[name] for name in seen], set()
        while waiting:
            value = waiting.pop()
            files.add(_core.source_file(value))
            if isinstance(value, (dict, list)):
                waiting += value.values() if isinstance(value, dict) else value
            elif isinstance(value, str) and ("{{" in value or "{%" in value):
                used = {word for word in re.findall(r"\w+", value) if word in variables} - seen - {"vars", "hostvars"}
                seen |= used
                waiting += (variables[name] for name in used)
        return {file for file in files if file}

    def problems_in_text(self, source: str, text: bytes) -> Iterator[str]:
        try:
            document = yaml.compose(text, LOADER)
        except yaml.YAMLError:  # Ansible reports bad YAML itself, and an inventory may be in another format
            return
        for key, first, again in duplicate_keys(document):
            yield (
                f"{source}:{again}: `{key}` is already given at line {first}, and YAML keeps only the last. "
                "Remove one, or put a dash before it if it starts a new entry."
            )
        for mapping in mappings(document):
            for name, value in mapping.value:
                # Only the text shows that the number 8 was written 010.
                is_number = value.tag == "tag:yaml.org,2002:int"
                if is_number and name.value in self.naming and not re.fullmatch(r"0|-?[1-9]\d*", value.value):
                    yield f"{source}:{value.start_mark.line + 1}: {_not_text(name.value, 'a number')}"


def problems_in_name(variable: str, value: Any) -> Iterator[str]:
    if is_empty(value):
        yield f"{variable} {IS_EMPTY}"
    elif isinstance(value, (bool, float)):
        yield _not_text(variable, f"the {'boolean' if isinstance(value, bool) else 'number'} {value}")
    elif isinstance(value, list) or (isinstance(value, Mapping) and variable != _CLOUD):
        yield _not_text(variable, "a list or a mapping")


def _not_text(variable: str, reading: str) -> str:
    return f"{variable} must be text, but YAML reads it as {reading}: quote it."
