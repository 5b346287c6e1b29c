# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Magnum."""

from __future__ import annotations

from ..api.paging import NextLink
from ..api.service import Service

# An admin's listing holds every project's resources by itself.
MAGNUM = Service(
    "Magnum",
    "container-infrastructure-management",
    "v1",
    NextLink(lambda page: page.get("next")),
    update_method="PATCH",
    id_attribute="uuid",
    optional=True,
    project_query=lambda project_id: {},
    microversion_name="container-infra",
)
