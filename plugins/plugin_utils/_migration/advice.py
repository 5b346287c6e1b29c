# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whether our module takes a task's options, and what it will do differently with them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from ...module_utils._ansible.arguments import given
from ...module_utils._ansible.module import Module
from ...module_utils._ansible.resource import ResourceModule
from ...module_utils._ansible.specs import suboptions
from ...module_utils._engine.errors import InvalidInput, concerning
from ...module_utils._engine.schema.containers import parse_option
from ...module_utils._engine.schema.declaration import declare
from ...module_utils._engine.schema.fields import Field
from ...module_utils._engine.schema.values import Path, Text, Values
from .arguments import Options, Unknown, is_known
from .differences import OURS, THEIRS, differences, peer, shared_modules
from .findings import Rank, Remark

_ONLY_IF_OMITTED = "The task works only while its template gives `omit` for that."


def advise(name: str, options: Options, *, is_registered: bool) -> tuple[list[str], list[Remark]]:
    """Why the task must stay with openstack.cloud, and how it differs if it moves."""
    module = shared_modules().get(name)
    if module is None:
        return [_why_missing(name)], []
    kept, strangers = _without_omissible([*module.options, *module.connection_options], options.values)
    try:
        values = checked_options(module, Options(kept, options.is_partial))
    except InvalidInput as error:
        return [f"{OURS}.{name} would refuse it: {error}"], []
    remarks = [Remark(Rank.BREAKING, f"There is no option `{one}`. {_ONLY_IF_OMITTED}") for one in strangers]
    certain = {option: value for option, value in values.items() if value is not Unknown.OR_OMITTED}
    obstacles = []
    for one in differences():
        concerns = partial(one.may_concern, is_partial=options.is_partial, is_registered=is_registered)
        if name not in one.modules or not concerns(values):
            continue
        if not one.stays:
            remarks.append(Remark(one.rank, one.sentence))
        elif concerns(certain):
            obstacles.append(one.sentence)
        else:
            remarks.append(Remark(Rank.BREAKING, f"{one.sentence} {_ONLY_IF_OMITTED}"))
    return obstacles, remarks


def _why_missing(name: str) -> str:
    """Core sends a `_facts` name to the old name of the `_info` module, and that to the present one."""
    if not (successor := peer().old_names.get(name)):
        return f"{OURS} has no module `{name}`."
    ours = shared_modules().get(successor)
    return (
        f"`{name.removesuffix('_info')}_facts` set facts, which no module does any more. Call "
        f"`{OURS if ours else THEIRS}.{successor}`, `register` its result, and read "
        f"{f'`{ours.returns[0].name}` of that' if ours else 'that'} in place of the fact."
    )


def _without_omissible(fields: Sequence[Field], given: Any, prefix: str = "") -> tuple[Any, list[str]]:
    """The options without those that we lack and that a template may omit, and the names of these."""
    if isinstance(given, list):
        items = [_without_omissible(fields, item, prefix) for item in given]
        return [item for item, names in items], [name for item, names in items for name in names]
    if not fields or not isinstance(given, dict):
        return given, []
    known, kept, strangers = _spellings(fields), {}, []
    for name, value in given.items():
        if name not in known and value is Unknown.OR_OMITTED:
            strangers.append(prefix + name)
        else:
            inner = suboptions(known[name].type) if name in known else ()
            kept[name], names = _without_omissible(inner, value, f"{prefix}{name}.")
            strangers += names
    return kept, strangers


def checked_options(module: Module, options: Options) -> Values:
    """The options under their main names, put through the module's own checks as far as they are known."""
    fields = _by_spelling([*module.options, *module.connection_options], options.values)
    values = {fields[name].name: value for name, value in options.values.items()}
    own = {field: values[field.name] for field in module.options if field.name in values}
    for field, value in own.items():
        # A file may not exist yet, and a refusal would quote a secret.
        if (field.secret or isinstance(field.type, Path)) and value not in (None, ""):
            if isinstance(value, (dict, list)) and isinstance(field.type, (Text, Path)):
                raise InvalidInput(f"{field.name}: must be text, not a mapping or a list.")
            values[field.name] = value if isinstance(value, Unknown) else Unknown.VALUE
        elif is_known(value):
            values[field.name] = given(values, [field])[field.name]
            with concerning(field.name):
                parsed = parse_option(field, values[field.name])
            if parsed is None or field.type.shape in (
                "bool",
                "int",
            ):  # a Difference compares with `true`, not "yes"
                values[field.name] = parsed
        else:
            _check_keys(field, value)
    declared = {field.name: values[field.name] for field in own if values[field.name] is not None}
    is_whole = not options.is_partial and all(field in own for field in module.options if field.required)
    if isinstance(module, ResourceModule) and is_whole and is_known(declared):
        declare(module.kind, declared)
    return {name: value for name, value in values.items() if value is not None}


def _spellings(fields: Sequence[Field]) -> dict[str, Field]:
    return {name: field for field in fields if field.option for name in (field.name, *field.aliases)}


def _by_spelling(fields: Sequence[Field], given: Values) -> dict[str, Field]:
    known = _spellings(fields)
    if unknown := [f"`{name}`" for name in given if name not in known]:
        raise InvalidInput(f"there is no option {' or '.join(unknown)}.")
    return known


def _check_keys(field: Field, value: Any) -> None:
    if inner := suboptions(field.type):
        with concerning(field.name):
            for record in value if isinstance(value, list) else [value]:
                _by_spelling(inner, record if isinstance(record, dict) else {})
