# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Heat's previews: whether a new stack is valid, and what an update would do to each part of one."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..._engine.errors import ServiceError, quoted
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from .definition import Definition
from .documents import PARAMETERS, calls, section
from .losses import NOVA_SERVER, real_type
from .parts import Part, parts_of
from .pins import Pins, preview_name
from .removal_policies import RESOURCE_GROUP, removed_by_id
from .service import HEAT, stack_url

# The preview makes up new members for these, and so says nothing of the real ones.
_SCALING_GROUPS = ("OS::Heat::AutoScalingGroup", "OS::Heat::InstanceGroup", "AWS::AutoScaling::AutoScalingGroup")
_NAMES_WHAT_IS_MISSING = re.compile(r"Error validating value|Unable to find")


@dataclass
class Forecast:
    added: set[str] = field(default_factory=set)  # each with its path and type
    updated: set[Part] = field(default_factory=set)
    replaced: set[Part] = field(default_factory=set)
    rebuilt: set[Part] = field(default_factory=set)  # those of the updated servers whose root disks are erased
    deleted: set[Part] = field(default_factory=set)
    at_risk: set[Part] = field(default_factory=set)  # scaling groups that change, and may so replace any member
    growing: set[Part] = field(default_factory=set)  # nested stacks that gain a part

    def add_deleted(self, parts: set[Part]) -> None:
        self.deleted |= parts
        self.updated -= parts
        self.replaced -= parts

    @property
    def doomed(self) -> set[Part]:
        members = (child for group in self.at_risk for child in group.children)
        return {one for part in (*self.replaced, *self.deleted, *members) for one in part.with_descendants()}


def preview_creation(cloud: OpenStack, request: dict[str, Any]) -> None:
    try:
        cloud.request(HEAT, "POST", "/stacks/preview", request, is_dry_run=True)
    except ServiceError as error:
        _excuse(cloud, request["stack_name"], error)


def forecast_if_possible(
    cloud: OpenStack, stack: Resource, current: Definition, wanted: Definition, new_secrets: Collection[str]
) -> Forecast | None:
    try:
        return cloud.store.once(
            ("stack forecast", stack["id"]), lambda: forecast(cloud, stack, current, wanted, new_secrets)
        )
    except ServiceError as error:
        _excuse(cloud, stack["name"], error)
        return None


def _excuse(cloud: OpenStack, name: str, error: ServiceError) -> None:
    """A plan goes on without a preview that this user may not ask for, or that names what is not built yet."""
    is_early = error.status == 400 and _NAMES_WHAT_IS_MISSING.search(error.words)
    if cloud.writable or not (is_early or error.status == 403):
        raise error
    if cloud.check_mode:
        assumption = " The plan assumes that an earlier task or entry creates what is missing." if is_early else ""
        cloud.warn(f"Stack {quoted(name)} could not be previewed. {error}{assumption}")


def forecast(
    cloud: OpenStack, stack: Resource, current: Definition, wanted: Definition, new_secrets: Collection[str]
) -> Forecast:
    """Each round previews without the values that the last one found to change, until no more of them do."""
    preview = _Preview(cloud, stack, current, wanted, new_secrets)
    pins = Pins(cloud, stack, preview.parts, wanted)
    members = (
        one for part in preview.parts if real_type(cloud, stack, part) == RESOURCE_GROUP for one in part.children
    )
    removed = removed_by_id(wanted, members, pins.reference_id)
    gone: set[Part] = set()
    changing: set[Part] = set()
    values, asked = pins.values(gone, changing), None
    while values != asked:
        outcome, asked = preview.ask(pins.pinned(values)), values
        outcome.add_deleted(removed)
        gone |= outcome.doomed
        changing |= preview.changing(outcome)
        values = pins.values(gone, changing)
    if servers := {part for part in outcome.updated if real_type(cloud, stack, part) == NOVA_SERVER}:
        replacing = _replacing_instead_of_rebuilding(pins.pinned(values), {part.type for part in servers})
        outcome.rebuilt = servers & preview.ask(replacing).replaced
    return outcome


def _replacing_instead_of_rebuilding(definition: Definition, server_types: Collection[str]) -> Definition:
    """The preview calls a rebuild an update like any other. With these policies, it calls it a replacement."""

    def rewritten(node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        if not (isinstance(node.get("type"), str) and node["type"] in server_types):
            return {key: rewritten(item) for key, item in node.items()}
        properties = (node.get("properties") or {}) | {"image_update_policy": "REPLACE"}
        if properties.get("user_data_update_policy", "IGNORE") != "IGNORE":
            properties["user_data_update_policy"] = "REPLACE"
        return node | {"properties": properties}

    files = {name: json.dumps(new) for name, old in definition.nested.items() if (new := rewritten(old)) != old}
    return replace(definition, template=rewritten(definition.template), files=definition.files | files)


class _Preview:
    def __init__(
        self, cloud: OpenStack, stack: Resource, current: Definition, wanted: Definition, new_secrets: Collection[str]
    ) -> None:
        self._cloud, self._stack, self._current, self._wanted = cloud, stack, current, wanted
        self._new_secrets = new_secrets
        self.parts = parts_of(cloud, stack)
        # Rows name a nested stack as it is called now or as the preview calls it, and two may share the latter.
        self._named: dict[tuple[str, str], set[Part]] = defaultdict(set)
        for part in self.parts:
            for name in (part.stack["name"], preview_name(stack, part.parent)):
                self._named[name, part.name].add(part)
        self._holders = {preview_name(stack, part): part for part in self.parts if part.nested}

    def ask(self, definition: Definition) -> Forecast:
        method, body = definition.request(self._current)
        url, query = stack_url(self._stack, "preview"), {"show_nested": True}
        rows = self._cloud.request(HEAT, method, url, body, params=query, is_dry_run=True)["resource_changes"]

        def parts(verdict: str) -> set[Part]:
            found = (part for row in rows[verdict] for part in self._named[row["stack_name"], row["resource_name"]])
            return {part for part in found if not _is_scaled(part.parent)}

        # Heat counts every nested stack as updated, and a part that it never came to build as unchanged.
        outcome = Forecast(updated={part for part in parts("updated") if not part.nested}, deleted=parts("deleted"))
        outcome.replaced = parts("replaced") - outcome.deleted
        unbuilt = {part for part in self.parts if not part.id and part.status.startswith(("INIT", "CREATE_FAILED"))}
        outcome.added = {str(part) for part in unbuilt - outcome.deleted}
        outcome.updated -= unbuilt
        for row in rows["added"]:
            holder = self._holders.get(row["stack_name"])
            if (holder or row["stack_name"] == self._stack["name"]) and not _is_scaled(holder):
                outcome.added.add(
                    f"{f'{holder.path}.' if holder else ''}{row['resource_name']} ({row['resource_type']})"
                )
                outcome.growing.update([holder] if holder else [])
        groups = (part for part in self.parts if part.type in _SCALING_GROUPS and part not in outcome.doomed)
        outcome.at_risk = {group for group in groups if self._has_new_input(group, outcome)}
        return outcome

    def changing(self, outcome: Forecast) -> set[Part]:
        """The parts whose attributes may be others after the update."""
        changed = {one for part in (*outcome.updated, *outcome.doomed, *outcome.growing) for one in part.lineage}
        nested = (part for part in self.parts if part.nested and self._outputs_follow_input)
        return changed | {part for part in nested if self._has_new_input(part, outcome)}

    @cached_property
    def _outputs_follow_input(self) -> bool:
        """Whether a nested stack's outputs can change though none of its parts does."""
        old, new = ([section(one, "outputs") for one in side.nested.values()] for side in (self._current, self._wanted))
        return any(one not in old or any(calls(one, "get_param")) for one in new)

    def _has_new_input(self, part: Part, outcome: Forecast) -> bool:
        """Whether anything differs that the root stack passes down towards this part."""
        top, template = part.lineage[0], self._wanted.template
        text = [section(template, "resources").get(top.name), template.get("conditions")]
        if "heat_template_version" not in template:  # the functions of CloudFormation are not followed
            return bool(self._differences)
        used = {f"resources.{top.name}", "environment", "conditions"}
        used |= {f"{PARAMETERS}.{arguments[0]}" for arguments in calls(text, "get_param")}
        referred = {str(one[0]) for function in ("get_resource", "get_attr") for one in calls(text, function)}
        moved = {one.lineage[0].name for one in (*outcome.updated, *outcome.doomed, *outcome.growing)}
        return bool(used & self._differences or referred & moved)

    @cached_property
    def _differences(self) -> set[str]:
        def outline(side: Definition) -> dict[str, object]:
            parts = side.template_outline("")
            values = {f"{PARAMETERS}.{name}": value for name, value in side.shown_parameters().items()}
            whole = {"environment": side.environment_outline(""), "conditions": side.template.get("conditions")}
            return {name: (parts.get(name), values.get(name)) for name in (*parts, *values)} | whole

        old, new = outline(self._current), outline(self._wanted)
        secrets = {f"{PARAMETERS}.{name}" for name in self._new_secrets}
        secrets |= {"environment"} if set(self._new_secrets) - self._wanted.parameters.keys() else set()
        return {name for name in (*old, *new) if old.get(name) != new.get(name)} | secrets


def _is_scaled(holder: Part | None) -> bool:
    return any(part.type in _SCALING_GROUPS for part in (holder.lineage if holder else ()))
