# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The query for servers."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...._engine.schema.fields import Field, Role
from ...._engine.schema.references import Ref
from ...._engine.schema.values import Boolean, Resource, Values
from ...api.cloud import OpenStack
from ...api.info import FILTERS, NAME_PATTERN, KindQuery
from ...api.rest import Listing, RestKind


class ServerInfo(KindQuery):
    name = "server_info"
    summary = "List servers"
    kind, returned_as = "server", "servers"
    fields = (
        replace(NAME_PATTERN, aliases=("server",)),
        FILTERS,
        Field("all_projects", Boolean(), "List the servers of every project, for admins.", Role.SETTING, default=False),
        Field("detailed", Boolean(), "Has no effect, as servers always come in full.", Role.SETTING, default=False),
    )

    def listings(self, cloud: OpenStack, kind: RestKind, values: Values) -> list[Listing]:
        return [kind.visible() if values.get("all_projects") else kind.listing(cloud)]

    def reader(self, cloud: OpenStack, listed: list[Resource]) -> OpenStack:
        return super().reader(cloud, listed).reading_projects(len({server["tenant_id"] for server in listed}))

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return super().present(cloud.within(Ref("project").link({"id": resource["tenant_id"]})), resource, values)
