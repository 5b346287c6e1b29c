# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What shares and share networks have in common, and Manila's reasons for a failure."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ..._engine.errors import ServiceError
from ..._engine.schema.values import Resource
from ..._engine.store import Filters
from ..api.cloud import OpenStack
from ..api.rest import Listing, RestKind
from .service import MANILA

_PAGE = 1000


def latest_message(cloud: OpenStack, resource_id: str) -> str:
    latest = {"resource_id": resource_id, "sort_key": "created_at", "sort_dir": "desc", "limit": 1}
    with suppress(ServiceError):  # the failure itself matters more than its reason
        return "".join(message["user_message"] for message in cloud.get(MANILA, "/messages", latest)["messages"])
    return ""


class ManilaKind(RestKind):
    service, list_suffix = MANILA, "/detail"

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        """Without a limit, Manila ignores the offset."""
        scope = {"limit": _PAGE} | ({} if listing.project_id else {"all_tenants": True})
        return scope | {key: filters[key] for key in ("name", "status", "share_network_id") if filters.get(key)}

    def reshape(self, row: Resource) -> Resource:
        return row | {"name": row.get("name") or ""}
