# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Heat."""

from __future__ import annotations

from ..._engine.schema.values import Resource
from ..api.cloud import path
from ..api.paging import NextLink
from ..api.service import Service

_PAGING = NextLink(lambda page: next((one["href"] for one in page.get("links", ()) if one["rel"] == "next"), None))

# An admin's listing holds every project's stacks by itself.
HEAT = Service(
    "Heat",
    "orchestration",
    "v1",
    _PAGING,
    status_attribute="stack_status",
    optional=True,
    project_query=lambda project_id: {},
)


def stack_url(stack: Resource, *more: object) -> str:
    """Heat answers a shorter form with a redirect, which may name a host that only the cloud can reach."""
    return "/stacks" + path(stack["name"], stack["id"], *more)
