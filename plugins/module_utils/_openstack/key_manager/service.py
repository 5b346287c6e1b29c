# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Barbican."""

from __future__ import annotations

from collections.abc import Mapping

from ..._engine.quotas import Room
from ..api.cloud import OpenStack
from ..api.paging import NextLink
from ..api.quotas import ask, room
from ..api.service import Service


def _read_quotas(cloud: OpenStack, service: Service, project: str, wanted: Mapping[str, int]) -> dict[str, Room]:
    """Each quota has the name of its collection."""
    limits = ask(cloud, service, "/quotas")["quotas"]
    return {
        name: room(service, name, ask(cloud, service, f"/{name}", limit=1)["total"], limits[name])
        for name in wanted
        if limits[name] >= 0
    }


BARBICAN = Service(
    "Barbican",
    "key-manager",
    "v1",
    NextLink(lambda page: page.get("next"), parameter="offset"),
    optional=True,
    microversion_name="key-manager",
    read_quotas=_read_quotas,
)
