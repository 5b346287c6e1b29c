# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Gives Heat's preview the values that a stack's references have now.

The preview knows no ids or attributes. It takes `get_resource: net` for a new value, and so says that every subnet,
port and attachment is replaced. For the preview alone, each reference therefore becomes a lookup in one further
parameter. That holds the values by the name of the stack, as one template may serve many nested stacks.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Set
from dataclasses import replace
from typing import Any, NamedTuple

from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from .definition import Definition
from .documents import DEFAULTS, PARAMETERS, Document, arguments_of, calls
from .parts import Part
from .service import HEAT, stack_url

_PINS = "plumbline_pins"
_OF_THE_STACK = {"OS::stack_name": "name", "OS::stack_id": "id"}  # the preview makes these up for a nested stack
_ID_OUTPUT = "OS::stack_id"  # an output of this name is what `get_resource` gives for a nested template
_FUNCTIONS = ("get_resource", "get_attr", "get_param")


class _Reference(NamedTuple):
    function: str
    name: str
    path: tuple[str | int, ...]


def preview_name(stack: Resource, holder: Part | None) -> str:
    """What the preview calls the stack that a part stands for, or the root."""
    return "-".join([stack["name"], *(part.name for part in (holder.lineage if holder else ()))])


def _reference(function: str, arguments: list[Any]) -> _Reference | None:
    """None for what is not pinned, such as a path that is computed."""
    name, *path = arguments
    if not isinstance(name, str) or not all(isinstance(step, (str, int)) for step in path):
        return None
    fits = {"get_resource": not path, "get_attr": bool(path), "get_param": name in _OF_THE_STACK}
    return _Reference(function, name, tuple(path)) if fits[function] else None


class Pins:
    def __init__(self, cloud: OpenStack, stack: Resource, parts: list[Part], wanted: Definition) -> None:
        self._cloud, self._stack, self._parts, self._wanted = cloud, stack, parts, wanted
        resources = [template.get("resources") for template in (wanted.template, *wanted.nested.values())]
        found = (_reference(function, one) for function in _FUNCTIONS for one in calls(resources, function))
        self._keys = {one: f"r{number}" for number, one in enumerate(dict.fromkeys(filter(None, found)))}
        self._attributes: dict[Part, Document] = {}

    def values(self, gone: Set[Part], changing: Set[Part]) -> Document:
        """The id of a part that is `gone`, and the attributes of one that is `changing`, stay unknown."""
        values = {}
        for holder in (None, *(part for part in self._parts if part.nested)):
            siblings = {part.name: part for part in self._parts if part.parent is holder}
            stack = holder.nested if holder and holder.nested else self._stack
            values[preview_name(self._stack, holder)] = dict(self._values_in(stack, siblings, gone, changing))
        return values

    def _values_in(
        self, stack: Resource, parts: dict[str, Part], gone: Set[Part], changing: Set[Part]
    ) -> Iterator[tuple[str, Any]]:
        for (function, name, path), key in self._keys.items():
            part = parts.get(name)
            if function == "get_param":
                yield key, stack[_OF_THE_STACK[name]]
            elif not part or part in gone or part.status.startswith("INIT"):
                yield key, name if function == "get_resource" else None  # as the preview has it by itself
            elif function == "get_resource":
                yield key, self.reference_id(part, changing)
            else:
                yield key, None if part in changing else _follow(self._read(part), path)

    def reference_id(self, part: Part, changing: Set[Part] = frozenset()) -> Any:
        """What `get_resource` gives for the part."""
        if part.type == "OS::Heat::RandomString":
            return self._read(part).get("value")
        if not part.nested or part.type.startswith(("OS::Heat::", "AWS::AutoScaling::")):
            return part.id or part.name
        if output := self._read(part).get(_ID_OUTPUT):
            return part.name if part in changing else output
        return f"arn:openstack:heat::{self._cloud.project_id}:stacks/{part.nested['name']}/{part.nested['id']}"

    def _read(self, part: Part) -> Document:
        if part not in self._attributes:
            names = {str(one.path[0]) for one in self._keys if one.name == part.name and one.path}
            url = stack_url(part.stack, "resources", part.name)
            shown = self._cloud.get(HEAT, url, {"with_attr": sorted(names)})["resource"]
            self._attributes[part] = shown.get("attributes") or {}
        return self._attributes[part]

    def pinned(self, values: Document) -> Definition:
        wanted = self._wanted
        files = {name: json.dumps(self._rewritten(template)) for name, template in wanted.nested.items()}
        used_as_text = {
            one[0] for one in calls([wanted.template, *wanted.nested.values()], "get_file") if _is_text(one)
        }
        return replace(
            wanted,
            template=self._rewritten(wanted.template),
            files=wanted.files | {name: text for name, text in files.items() if name not in used_as_text},
            environment=wanted.environment | {DEFAULTS: wanted.values(DEFAULTS) | {_PINS: values}},
        )

    def _rewritten(self, template: Document) -> Document:
        if "heat_template_version" not in template:
            return template
        parameters = (template.get(PARAMETERS) or {}) | {_PINS: {"type": "json", "default": {}, "hidden": True}}
        return template | {PARAMETERS: parameters, "resources": _mapped(template.get("resources"), self._lookup)}

    def _lookup(self, node: Document) -> Document | None:
        ((function, given),) = node.items()
        if function not in _FUNCTIONS or not (reference := _reference(function, arguments_of(given))):
            return None
        # The reference stays in it without effect, as Heat checks less of what depends on a resource that is not built.
        key = {"str_replace": {"template": self._keys[reference], "params": {"unused": node}}}
        return {"get_param": [_PINS, {"get_param": "OS::stack_name"}, key]}


def _is_text(arguments: list[Any]) -> bool:
    return isinstance(arguments[0], str)


def _mapped(node: Any, change: Callable[[Document], Document | None]) -> Any:
    if isinstance(node, list):
        return [_mapped(item, change) for item in node]
    if not isinstance(node, dict):
        return node
    return (len(node) == 1 and change(node)) or {key: _mapped(item, change) for key, item in node.items()}


def _follow(value: Any, path: tuple[str | int, ...]) -> Any:
    for step in path:
        if isinstance(value, list) and str(step).isdecimal():
            value = value[int(step)] if int(step) < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value
