# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whether our module takes a task's options, and what it will do differently with them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...module_utils._ansible.arguments import given
from ...module_utils._ansible.module import Module
from ...module_utils._ansible.resource import ResourceModule
from ...module_utils._ansible.specs import suboptions
from ...module_utils._engine.errors import InvalidInput, concerning
from ...module_utils._engine.schema.containers import parse_option
from ...module_utils._engine.schema.declaration import declare
from ...module_utils._engine.schema.fields import Field
from ...module_utils._engine.schema.values import Path, Values
from .arguments import Options, Unknown, is_known
from .differences import OURS, differences, shared_modules


def advise(name: str, options: Options, *, is_registered: bool) -> tuple[list[str], list[str]]:
    """Why the task must stay with openstack.cloud, and how it differs if it moves."""
    module = shared_modules().get(name)
    if module is None:
        return [f"{OURS} has no module `{name}`."], []
    try:
        values = checked_options(module, options)
    except InvalidInput as error:
        return [f"{OURS}.{name} would refuse it: {error}"], []
    found = [
        one
        for one in differences()
        if name in one.modules and one.may_concern(values, is_partial=options.is_partial, is_registered=is_registered)
    ]
    return [one.sentence for one in found if one.stays], [one.sentence for one in found if not one.stays]


def checked_options(module: Module, options: Options) -> Values:
    """The options under their main names, put through the module's own checks as far as they are known."""
    fields = _by_spelling([*module.options, *module.connection_options], options.values)
    values = {fields[name].name: value for name, value in options.values.items()}
    own = {field: values[field.name] for field in module.options if field.name in values}
    for field, value in own.items():
        # A file may not exist yet, and a refusal would quote a secret.
        if (field.secret or isinstance(field.type, Path)) and value not in (None, ""):
            values[field.name] = value if isinstance(value, Unknown) else Unknown.VALUE
        elif is_known(value):
            values[field.name] = given(values, [field])[field.name]
            with concerning(field.name):
                parsed = parse_option(field, values[field.name])
            if parsed is None or field.type.shape in (
                "bool",
                "int",
            ):  # `differences.yml` compares with `true`, not "yes"
                values[field.name] = parsed
        else:
            _check_keys(field, value)
    declared = {field.name: values[field.name] for field in own if values[field.name] is not None}
    is_whole = not options.is_partial and all(field in own for field in module.options if field.required)
    if isinstance(module, ResourceModule) and is_whole and is_known(declared):
        declare(module.kind, declared)
    return {name: value for name, value in values.items() if value is not None}


def _by_spelling(fields: Sequence[Field], given: Values) -> dict[str, Field]:
    known = {name: field for field in fields if field.option for name in (field.name, *field.aliases)}
    if unknown := [f"`{name}`" for name in given if name not in known]:
        raise InvalidInput(f"there is no option {' or '.join(unknown)}.")
    return known


def _check_keys(field: Field, value: Any) -> None:
    if inner := suboptions(field.type):
        with concerning(field.name):
            for record in value if isinstance(value, list) else [value]:
                _by_spelling(inner, record if isinstance(record, dict) else {})
