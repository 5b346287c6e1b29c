# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The members that a resource group's `removal_policies` name by id.

An update deletes such a member. Heat's preview knows no ids, so it keeps that member, and names the last one or none.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .definition import Definition
from .documents import calls
from .parts import Part

RESOURCE_GROUP = "OS::Heat::ResourceGroup"


def removed_by_id(wanted: Definition, members: Iterable[Part], reference_id: Callable[[Part], Any]) -> set[Part]:
    """Each of these members, with all that it holds. The preview itself sees those that are named by their index."""
    if not (inputs := _policy_inputs(wanted)):
        return set()
    text = json.dumps(inputs, default=str, ensure_ascii=False)

    def is_named(member: Part) -> bool:
        """A parameter may hold its list as text, with commas or as JSON."""
        word = str(reference_id(member) or member.name)
        return word != member.name and re.search(rf"(?<![\w.-]){re.escape(word)}(?![\w.-])", text) is not None

    return {part for member in filter(is_named, members) for part in member.with_descendants()}


def _policy_inputs(definition: Definition) -> list[Any]:
    """The policies and all that they may be computed from. A name is followed into every template that has it."""
    documents = [definition.template, *definition.nested.values(), definition.environment, definition.parameters]
    inputs: list[Any] = []
    names, followed = {"removal_policies"}, set[str]()
    while names := names - followed:
        followed |= names
        inputs += _values_under(documents, names)
        names = {str(one[0]) for function in ("get_param", "get_attr") for one in calls(inputs, function)}
    return inputs


def _values_under(node: Any, keys: set[str]) -> Iterator[Any]:
    if isinstance(node, dict):
        yield from (item for key, item in node.items() if key in keys)
    for item in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _values_under(item, keys)
