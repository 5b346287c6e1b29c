# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds the hidden parameters that differ, though Heat shows no such value.

Heat is asked to preview an update that keeps the stack's values, with a template that has one resource for each value,
on the condition that it is not the wanted one. So no digest of a secret is stored, and a change by hand is seen too.
"""

from __future__ import annotations

from typing import Any

from ..._engine.schema.pending import has_pending
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from .definition import Definition, Place
from .documents import DEFAULTS, PARAMETERS, Document
from .service import HEAT, stack_url

_FIRST_WITH_CONDITIONS = "2016-10-14"


def differing_secrets(cloud: OpenStack, stack: Resource, current: Definition, wanted: Definition) -> dict[Place, Any]:
    """The wanted definition's hidden values that the stack does not have."""
    given = wanted.hidden_values()
    comparable = {
        (part, name): value
        for (part, name), value in given.items()
        if name in current.values(part) and current.type_of(name) == wanted.type_of(name) and not has_pending(value)
    }
    equal = set()
    for part in (PARAMETERS, DEFAULTS):
        if values := {name: value for (other, name), value in comparable.items() if other == part}:
            equal |= {(part, name) for name in values.keys() - _differing(cloud, stack, current, part, values)}
    return {place: value for place, value in given.items() if place not in equal}


def _differing(cloud: OpenStack, stack: Resource, current: Definition, part: str, values: Document) -> set[str]:
    questions = {f"plumbline differs {name}": name for name in values}
    template: Document = {"heat_template_version": _FIRST_WITH_CONDITIONS, PARAMETERS: {}, "resources": {}}
    for question, name in questions.items():
        compared = (name, f"plumbline wanted {name}")
        template[PARAMETERS] |= {one: {"type": current.type_of(name), "hidden": True} for one in compared}
        is_equal = {"equals": [{"get_param": one} for one in compared]}
        template["resources"][question] = {"type": "OS::Heat::None", "condition": {"not": is_equal}}
    body = {
        "template": template,
        PARAMETERS: {f"plumbline wanted {name}": value for name, value in values.items()},
        "clear_parameters": list(values) if part == DEFAULTS else [],  # they would stand in front of the defaults
    }
    answer = cloud.request(HEAT, "PATCH", stack_url(stack, "preview"), body, is_dry_run=True)
    return {questions[row["resource_name"]] for row in answer["resource_changes"]["added"]}
