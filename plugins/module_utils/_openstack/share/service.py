# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Manila."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ..._engine.quotas import Room
from ..api.cloud import OpenStack, path
from ..api.marks import InMetadata
from ..api.paging import LINKS_LIST, UntilEmpty
from ..api.quotas import ask, room
from ..api.service import Service, among_all_tenants

_QUOTAS = {"shares": "shares", "gigabytes": "GiB", "share_networks": "share networks"}


def _read_quotas(cloud: OpenStack, service: Service, project: str, wanted: Mapping[str, int]) -> dict[str, Room]:
    quotas = ask(cloud, service, path("quota-sets", project, "detail"))["quota_set"]
    return {name: room(service, _QUOTAS[name], quotas[name]["in_use"], quotas[name]["limit"]) for name in wanted}


# Manila cuts a long listing short without a sign, and ignores the marker in its own links.
MANILA = Service(
    "Manila",
    "shared-file-system",
    "v2",
    UntilEmpty(parameter="offset"),
    InMetadata(),
    optional=True,
    microversion_header="X-OpenStack-Manila-API-Version",
    oldest="2.51",
    newest="2.88",
    project_query=among_all_tenants,
    read_quotas=_read_quotas,
)
UNPAGED = replace(MANILA, paging=LINKS_LIST, marks=None)  # for the collections that ignore an offset
