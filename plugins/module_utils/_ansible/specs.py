# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Field tables as Ansible argument specs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from .._engine.schema.containers import ListOf, Struct
from .._engine.schema.fields import Field, Role
from .._engine.schema.values import Value

_SOUNDS_SECRET = re.compile("pass|secret|token|key")


def argument_spec(fields: Iterable[Field], *, nested: bool = False) -> dict[str, Any]:
    """Ansible gets no choices, as it would refuse `TCP` for `tcp`, and no default that is only for creation."""
    return {field.name: _option(field, nested) for field in fields if field.option}


def suboptions(value_type: Value) -> tuple[Field, ...]:
    item = value_type.item if isinstance(value_type, ListOf) else value_type
    return item.fields if isinstance(item, Struct) else ()


def _shape(value_type: Value) -> str:
    return "raw" if isinstance(value_type, Struct) and value_type.shorthand else value_type.shape


def _option(field: Field, nested: bool) -> dict[str, Any]:
    option: dict[str, Any] = {"type": "raw" if field.clearable else _shape(field.type)}
    if isinstance(field.type, ListOf) and option["type"] == "list":
        option["elements"] = _shape(field.type.item)
    if suboptions(field.type) and option.get("elements", option["type"]) == "dict":
        option["options"] = argument_spec(suboptions(field.type), nested=True)
    if field.aliases:
        option["aliases"] = list(field.aliases)
    if field.required:
        option["required"] = True
    if field.role is Role.SETTING and field.default is not None and not nested:
        option["default"] = field.default
    if field.secret or _SOUNDS_SECRET.search(field.name):
        # Ansible would mask every value in a container, and a project "demo" would turn "demo-net" into stars.
        option["no_log"] = field.secret and option["type"] == "str"
    return option
