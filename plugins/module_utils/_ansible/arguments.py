# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A task's arguments as they were written.

Ansible's validation fills each omitted option with None, and turns `false` and `1.10` into text. Modules therefore
parse the original arguments, with the same code that parses a topology's entries.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from ansible.module_utils.common import validation
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from .._engine.errors import InvalidInput
from .._engine.schema.fields import Field, Role
from .._engine.schema.values import Values, is_empty

# What Ansible makes of text for options of these types: it expands `~` and `$HOME`, and reads "a=1 b=2".
_FROM_TEXT: dict[str, Any] = {"path": validation.check_type_path, "dict": validation.check_type_dict}


def spellings(fields: Iterable[Field]) -> list[str]:
    return [name for field in fields if field.option for name in (field.name, *field.aliases)]


def given(arguments: Mapping[str, Any], fields: Iterable[Field]) -> Values:
    """The options that the task gives, nulls included, under their main names. As in Ansible, an alias wins."""
    options = {}
    for field in fields:
        if names := [name for name in spellings([field]) if name in arguments]:
            options[field.name] = _converted(field, arguments[names[-1]])
        elif field.role is Role.SETTING and field.default is not None:
            options[field.name] = field.default
    return options


def _converted(field: Field, value: Any) -> Any:
    if isinstance(value, str) and not is_empty(value) and field.type.shape in _FROM_TEXT:
        with suppress(TypeError):  # parsing the option says what is wrong with it
            return _FROM_TEXT[field.type.shape](value)
    return value


def check_with_ansible(arguments: Mapping[str, Any], argument_spec: dict[str, Any]) -> None:
    """Refuse what AnsibleModule would, so that both ways of running accept the same tasks."""
    checked: Any = ArgumentSpecValidator(argument_spec).validate(dict(arguments))
    if checked.error_messages:
        raise InvalidInput("; ".join(message[:500] for message in checked.error_messages[:10]))


def alias_warnings(arguments: Mapping[str, Any], fields: Iterable[Field]) -> list[str]:
    """In the words of AnsibleModule."""
    return [
        f"Both option {field.name} and its alias {alias} are set."
        for field in fields
        for alias in [name for name in spellings([field]) if name in arguments][1:]
    ]
