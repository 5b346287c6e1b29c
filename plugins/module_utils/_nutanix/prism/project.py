# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Projects, which only the v3 API lists."""

from __future__ import annotations

from ..._engine.schema.values import Resource
from ..._engine.store import Filters
from ..base import PrismKind, dig
from ..client import Request
from ..cloud import PAGE, Nutanix


class Project(PrismKind):
    name = "project"
    path = "/api/nutanix/v3/projects/list"

    def fetch(self, cloud: Nutanix, path: str, filters: Filters) -> list[Resource]:
        found: list[Resource] = []
        while True:
            query = {"kind": "project", "offset": len(found), "length": PAGE}
            body = cloud.send(Request("POST", path, query, expects="metadata")).body
            found += (entities := body.get("entities") or [])
            if not entities or len(found) >= body["metadata"].get("total_matches", 0):
                return found

    def reshape(self, cloud: Nutanix, answer: Resource) -> Resource:
        return {"id": answer["metadata"]["uuid"], "name": dig(answer, "spec", "name") or dig(answer, "status", "name")}
