# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Finds the slips in a playbook's variables that Ansible lets pass."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from ..module_utils._engine.errors import InvalidInput
from ..module_utils._engine.schema.values import IS_EMPTY, Boolean, is_empty, suggestion
from ..module_utils._engine.yaml_files import duplicate_keys, mappings
from . import _core
from ._migration.nodes import LOADER

_COLLECTION = Path(__file__).parents[2]
_FILES_THAT_NAME_VARIABLES = ("playbooks/**/*.yml*", "roles/*/meta/argument_specs.yml")
_CLOUD = "cloud"  # the one variable of a topology that has no prefix
# These prefixes are such common words that only a near miss of one of our variables counts as a slip.
_PLAN, _TENANT = "plan_", "tenant_"
_SERVICES = ("nova_compute_", "nova_controller_", "keystone_", "placement_", "glance_", "neutron_")
# The variables that name something, which a playbook would turn into text whatever they hold.
_NAMING = re.compile(r"cloud|\w+_(name|project|region|file|dir|path|image|flavor|network|user)")
_FOR_PLAN_FILE = {
    name: f"{name} is not a variable of this playbook."
    for name in ("planfile", "plan-file", "planFile", "topology_plan", "topology_plan_file")
} | {"plumbline_plan": "A saved plan was passed as a file of variables."}
_IGNORE = "audit_ignore"  # the one variable of an audit that other playbooks read
_FOR_REGION = ("region", "region_name")
# A playbook would read any other word as false.
_SWITCHES = ("plan_destroy", "plan_from_audit", "export_overwrite", "tenant_network")


class Variables:
    """The variables with some prefixes. A name is known if a playbook or a role's argument spec mentions it."""

    def __init__(self, prefixes: Sequence[str]) -> None:
        self._prefixes = tuple(prefixes)
        files = (file for pattern in _FILES_THAT_NAME_VARIABLES for file in _COLLECTION.glob(pattern))
        text = "\n".join(file.read_text(encoding="utf-8") for file in files)
        self._known = set(filter(self._is_ours, re.findall(r"(?<![\w.])\w+", text)))
        self._known |= {_CLOUD} if "topology_" in prefixes else set()
        self.naming = sorted(filter(_NAMING.fullmatch, self._known))
        self.switches = self._known.intersection(_SWITCHES)

    def _is_ours(self, name: str) -> bool:
        return name.startswith(self._prefixes) and name not in self._prefixes

    def unknown(self, names: Iterable[str]) -> Iterator[str]:
        # A playbook completes these to publish a result, which AWX hands to later jobs as a variable.
        stems = tuple(name for name in self._known if name.endswith("_"))
        names = list(names)
        yield from self._mistaken_for_plan_file(names) if _PLAN in self._prefixes else ()
        if _CLOUD in self._known and "audit_" not in self._prefixes:  # `exact` would take off what it was to spare
            near = (name for name in names if name != _IGNORE and get_close_matches(name, [_IGNORE], cutoff=0.9))
            yield from (f"{name} is not a variable of this playbook. Did you mean '{_IGNORE}'?" for name in near)
        for name in sorted(filter(self._is_ours, set(names) - _FOR_PLAN_FILE.keys())):
            if name not in self._known and not name.startswith(stems) and not self._may_be_the_users(name):
                hint = suggestion(name.rpartition("_")[2], self._known & {_CLOUD}) or suggestion(
                    name, sorted(self._known)
                )
                yield f"{name} is not a variable of this {'role' if name.startswith(_TENANT) else 'playbook'}.{hint}"

    def _may_be_the_users(self, name: str) -> bool:
        if name.startswith(_TENANT):  # the prefix is so long that it would make any short name a near miss
            endings = [one.removeprefix(_TENANT) for one in self._known]
            return not get_close_matches(name.removeprefix(_TENANT), endings, cutoff=0.7)
        if name.startswith(_SERVICES):  # an inventory may also serve other roles for these services
            return not get_close_matches(name, self._known, cutoff=0.95)
        return name.startswith(_PLAN) and not get_close_matches(name, self._known, cutoff=0.8)

    def ignored(self, names: Iterable[str]) -> list[str]:
        """Those that may be the user's own, but may as well be meant for the role."""
        unknown = (name for name in filter(self._is_ours, names) if name not in self._known)
        return sorted(name for name in unknown if name.startswith(_TENANT) and self._may_be_the_users(name))

    @staticmethod
    def _mistaken_for_plan_file(names: Sequence[str]) -> Iterator[str]:
        """Passing these over would let a run go beyond the plan that the user meant to hold it to."""
        yield from (f"{_FOR_PLAN_FILE[name]} Use -e plan_file=FILE." for name in names if name in _FOR_PLAN_FILE)

    def mistaken_for_region(self, variables: Mapping[str, Any], arguments: Sequence[str]) -> Iterator[str]:
        """Passing these over would send the run to another region. In an inventory or a file they are the user's."""
        if _CLOUD not in self._known or "topology_region" in variables:
            return
        for name in (name for name in _FOR_REGION if name in variables):
            is_typed = any(re.search(rf"""(^|[\s{{,"']){name}["']?\s*[=:]""", argument) for argument in arguments)
            if is_typed and name not in self._reach(variables)[0]:
                yield f"{name} is not a variable of this playbook. Use -e topology_region=NAME."

    def source_files(self, variables: Mapping[str, Any]) -> set[str]:
        return self._reach(variables)[1]

    def _reach(self, variables: Mapping[str, Any]) -> tuple[set[str], set[str]]:
        """The names of these variables and of others that their templates use, and the files that define them."""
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
        return seen, {file for file in files if file}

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


def problems_in_switch(variable: str, value: Any) -> Iterator[str]:
    try:
        Boolean().parse(value)
    except InvalidInput as error:
        yield f"{variable}: {error}"


def _not_text(variable: str, reading: str) -> str:
    return f"{variable} must be text, but YAML reads it as {reading}: quote it."
