# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What can be known of a task's module and options without running it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any

import yaml
from ansible.errors import AnsibleError
from ansible.parsing.splitter import parse_kv
from ansible.playbook.handler import Handler

from .nodes import Node

TEMPLATE = re.compile(r"\{[{%].*[%}]\}", re.DOTALL)

_KEYWORDS = {*Handler.fattributes, "async", "local_action"}  # `port` is one, so it never names the module
_TYPED = tuple(f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float"))


class Unknown(Enum):
    VALUE = auto()  # a template or a vaulted text
    OR_OMITTED = auto()


@dataclass(frozen=True)
class Options:
    values: dict[str, Any] = field(default_factory=dict)
    is_partial: bool = False  # a template may add any other

    def __or__(self, other: Options) -> Options:
        return Options(self.values | other.values, self.is_partial or other.is_partial)


@dataclass(frozen=True)
class Action:
    name: str  # as it is written
    spellings: tuple[Node, ...]  # each scalar that holds the name: a merged key and one that overrides it
    arguments: Node
    task: Node

    @cached_property
    def options(self) -> Options:
        """Worked out on first use, as most tasks of a tree are of no concern."""
        extra = options_in(self.task["args"])
        if not (statement := _statement(self.task)):
            return extra | options_in(self.arguments)
        given = options_in(statement).values if statement.is_mapping else {}
        given = {option: value for option, value in given.items() if option not in ("module", "args")}
        return extra | Options(given) | _key_values(_first_word(self.spellings[0])[1]) | options_in(statement["args"])


def actions(task: Node) -> list[Action]:
    """A valid task has exactly one."""
    if statement := _statement(task):
        scalar = statement["module"] or statement
        name = _first_word(scalar)[0]
        return [Action(scalar.text or "" if "{" in name else name, (scalar,), statement, task)]
    keys: dict[str, list[Node]] = {}
    for entry in task.entries():
        if entry.name not in _KEYWORDS and not entry.name.startswith("with_"):
            keys.setdefault(entry.name, []).append(entry.key)
    return [Action(name, tuple(nodes), task[name], task) for name, nodes in keys.items()]


def _statement(task: Node) -> Node:
    return task["action"] or task["local_action"]


def _first_word(scalar: Node) -> list[str]:
    """And the rest of the text."""
    return [*(scalar.text or "").split(None, 1), "", ""][:2]


def options_in(node: Node) -> Options:
    value = _plain(node)
    if isinstance(value, dict):
        named = {name: item for name, item in value.items() if not TEMPLATE.search(name)}
        return Options(named, is_partial=len(named) < len(value))
    return _key_values(node.text or "") if node and value is not None else Options()


def is_known(value: Any) -> bool:
    if isinstance(value, (dict, list)):
        return all(map(is_known, [*value.values(), *map(_text, value)] if isinstance(value, dict) else value))
    return not isinstance(value, Unknown)


def _key_values(text: str) -> Options:
    try:
        pairs = parse_kv(text)
    except AnsibleError:
        return Options(is_partial=True)
    rest = pairs.pop("_raw_params", "")
    named = {name: _text(value) for name, value in pairs.items() if "{" not in name}
    return Options(named, is_partial=bool(rest) or len(named) < len(pairs))


def _plain(node: Node) -> Any:
    if node.is_mapping:
        return {entry.name: _plain(entry.value) for entry in node.entries()}
    if node.text is None:
        return [_plain(item) for item in node.items]
    if node.tag:
        return node.text if node.tag == "!unsafe" else Unknown.VALUE
    tag = yaml.resolver.Resolver().resolve(yaml.ScalarNode, node.text, (not node.style, False))  # type: ignore[no-untyped-call]
    try:
        return yaml.safe_load(node.text) if tag in _TYPED else _text(node.text)
    except ValueError:  # such as 0x_, which only looks like a number
        return Unknown.VALUE


def _text(text: str) -> str | Unknown:
    if not TEMPLATE.search(text):
        return text
    return Unknown.OR_OMITTED if re.search(r"\bomit\b", text) else Unknown.VALUE
