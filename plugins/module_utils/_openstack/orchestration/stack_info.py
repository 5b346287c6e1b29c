# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Lists stacks, with what each has built and what has failed."""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import Any

from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Resource, Text, Values
from ..api.cloud import OpenStack
from ..api.info import NAME_PATTERN, KindQuery
from ..api.rest import rest_kind
from .parts import failures, parts_of


class StackInfo(KindQuery):
    name = "stack_info"
    summary = "List Heat stacks"
    details = (
        "Each stack has its C(outputs), and as C(output_values) a mapping of their names to their values.",
        "C(resources) lists what it has built through all nested stacks, each with its C(name), such as C(web.0.disk), "
        "C(type), C(id), C(status) and C(reason). C(failures) lists the innermost of those that have failed.",
    )
    kind, returned_as = "stack", "stacks"
    fields = (
        NAME_PATTERN,
        Field(
            "owner",
            Text(),
            "List the nested stacks directly in the stack of this name or id.",
            Role.SETTING,
            aliases=("owner_id",),
        ),
        Field(
            "project", Ref("project"), "The name or id of a project, for admins.", Role.SCOPE, aliases=("project_id",)
        ),
        Field(
            "status", Text(), "Only stacks in this status, such as V(UPDATE_FAILED), or just V(FAILED).", Role.SETTING
        ),
    )

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        if "owner" not in values:
            return super().resources(cloud, values)
        kind, name = rest_kind(cloud, self.kind), values.get("name", "*")
        listing = kind.listing(cloud)
        # The owner may be a nested stack itself, which no plain listing has.
        owners = [one["id"] for one in kind.named(cloud, listing, values["owner"])] or [values["owner"]]
        nested = (one for owner in owners for one in cloud.where(listing, parent=owner))
        return [one for one in nested if name == one["id"] or fnmatchcase(one["name"], name)]

    def admits(self, cloud: OpenStack, resource: Resource, values: Values) -> bool:
        status = resource["status"]
        return str(values.get("status", status)).upper() in (status, status.partition("_")[2])

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        parts = parts_of(cloud, resource)
        listed = {"resources": parts, "failures": failures(parts)}
        return super().present(cloud, resource, values) | {
            key: [part.as_result() for part in some] for key, some in listed.items()
        }
