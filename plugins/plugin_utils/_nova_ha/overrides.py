# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks free-form overrides against the options that the installed service has."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ansible.errors import AnsibleFilterError

from ...module_utils._engine.schema.values import suggestion
from .config_file import as_text, to_oslo_config
from .problems import Problems

Option = Mapping[str, Any]
Sections = dict[str, dict[str, Any]]

# Nova makes these sections up from the values of other options.
_DYNAMIC_SECTIONS = ("mdev_", "vgpu_")
_BOOLEANS = ("true", "false", "yes", "no", "on", "off", "1", "0")


def oslo_overrides(given: object, options: Sequence[Option] | None = None) -> Sections:
    """Overrides by section. Without the service's options only their form is checked."""
    problems = Problems()
    if given and not isinstance(given, (str, Mapping)):
        raise AnsibleFilterError("Overrides are options by section, or text of the form key=value,key=value.")
    sections = _by_section(given if isinstance(given, Mapping) else _flags(str(given or ""), problems), problems)
    known = {(option["section"].lower(), option["name"]): option for option in options or ()}
    for section, values in sections.items():
        for name, value in values.items():
            if option := known.get((section.lower(), name)):
                values[name] = _checked(option, value, problems)
            elif options and not section.startswith(_DYNAMIC_SECTIONS):
                problems.add(
                    f"[{section}] {name} is no option of the installed service. {_hint(section, name, options)}"
                )
            else:
                values[name] = _joined(value)
    problems.refuse()
    to_oslo_config(sections)
    return sections


def _flags(text: str, problems: Problems) -> dict[str, str]:
    """The charm's form: key=value,key=value, where a value may hold commas."""
    flags = {}
    for flag in filter(str.strip, re.split(r",(?=\s*[\w.-]+\s*=)", text)):
        name, equals, value = flag.partition("=")
        if not equals:
            problems.add("Overrides given as text have the form key=value,key=value.")
        flags[name.strip()] = value.strip()
    return flags


def _by_section(given: Mapping[str, Any], problems: Problems) -> Sections:
    sections: Sections = {}
    for key, value in given.items():
        section, values = (key, value) if isinstance(value, Mapping) else ("DEFAULT", {key: value})
        # As oslo.config does, which ignores the case of sections.
        target = sections.setdefault("DEFAULT" if section.upper() == "DEFAULT" else section.lower(), {})
        for name in target.keys() & values.keys():
            problems.add(f"[{section}] {name} is given twice.")
        target.update(values)
    return sections


def _joined(value: Any) -> Any:
    if isinstance(value, Mapping):
        return ",".join(f"{key}:{as_text(item)}" for key, item in value.items())
    return ",".join(map(as_text, value)) if isinstance(value, list) else value


def _checked(option: Option, value: Any, problems: Problems) -> Any:
    if value is None:
        return None
    if option["repeats"]:
        items = value if isinstance(value, list) else [value]
        return [json.dumps(item) if isinstance(item, Mapping) else item for item in items]
    value = _joined(value)
    if wanted := _unmet(option, as_text(value)):
        problems.add(f"[{option['section']}] {option['name']} takes {wanted}.")
    return value


def _unmet(option: Option, text: str) -> str | None:
    if option["type"] == "Boolean":
        return None if text.lower() in _BOOLEANS else "true or false"
    if option["type"] in ("Integer", "Port", "Float"):
        try:
            number = float(text) if option["type"] == "Float" else int(text)
        except ValueError:
            return "a number" if option["type"] == "Float" else "a whole number"
        if option["min"] is not None and number < option["min"]:
            return f"at least {option['min']}"
        return f"at most {option['max']}" if option["max"] is not None and number > option["max"] else None
    if option["choices"] and (option.get("refuses") or text.lower() not in map(str.lower, option["choices"])):
        return f"one of {', '.join(option['choices'])}"
    return f"a valid {option['type']}" if option.get("refuses") else None


def _hint(section: str, name: str, options: Sequence[Option]) -> str:
    def label(option: Option) -> str:
        return f"[{option['section']}] {option['name']}"

    word = name.lower().replace("-", "_")
    for matches in (
        [option for option in options if [section.lower(), word] in option["formerly"]],
        [option for option in options if (option["section"].lower(), option["name"]) == (section.lower(), word)],
        [option for option in options if word == f"{option['section']}_{option['name']}"],
        [option for option in options if word == option["name"] or word in (old[1] for old in option["formerly"])],
    ):
        if matches:
            return f"Use {' or '.join(dict.fromkeys(map(label, matches[:4])))}."
    return "It would be ignored." + suggestion(f"[{section}] {word}", map(label, options))
