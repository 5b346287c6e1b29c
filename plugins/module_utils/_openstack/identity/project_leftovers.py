# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a region keeps for a project by itself, and would keep for ever once the project is deleted."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, cast

from ..._engine.plan import Loss, SideEffect
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack, path
from ..api.paging import list_all
from ..api.reads import once
from ..network.extensions import lacks
from ..network.service import NEUTRON
from .project_quotas import QuotaRecord, quota_records
from .quota import has_own_limits, remove_limits


class Leftovers(NamedTuple):
    project_id: str
    default_groups: list[Resource]
    has_limits: bool  # of those that the `quota` module sets
    other_quotas: list[QuotaRecord]

    def effects(self) -> Iterator[SideEffect | Loss]:
        yield from (Loss("security_group", group["id"], group["name"]) for group in self.default_groups)
        if self.has_limits or self.other_quotas:
            yield SideEffect("Its quotas are removed.")

    def remove(self, cloud: OpenStack) -> None:
        for group in self.default_groups:
            cloud.remove(NEUTRON, path("security-groups", group["id"]))
        if self.has_limits:
            remove_limits(cloud, self.project_id)
        for record in self.other_quotas:
            record.remove(cloud)


def _read_groups(cloud: OpenStack, project_id: str) -> Resource:
    rows = []
    if cloud.offers(NEUTRON.type) and not lacks(cloud, "security-group"):
        # Neutron creates a default group for the first project in the filter, so the task's own comes first.
        query = {"project_id": [cloud.token_project, project_id]}
        rows = list_all(cloud, NEUTRON, "/security-groups", "security_groups", query)
    return {"id": project_id, "groups": [row for row in rows if row["project_id"] == project_id]}


def security_groups(cloud: OpenStack, project_id: str) -> list[Resource]:
    return list(cast(Resource, once(cloud, _read_groups, project_id))["groups"])


def _read_leftovers(cloud: OpenStack, project_id: str) -> Resource:
    found = Leftovers(
        project_id,
        [group for group in security_groups(cloud, project_id) if group["name"] == "default"],
        has_own_limits(cloud, project_id),
        quota_records(cloud, project_id),
    )
    return {"id": project_id, "leftovers": found}


def leftovers(cloud: OpenStack, project_id: str) -> Leftovers:
    return cast(Leftovers, cast(Resource, once(cloud, _read_leftovers, project_id))["leftovers"])
