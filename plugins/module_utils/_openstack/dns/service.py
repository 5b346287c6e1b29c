# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Designate."""

from __future__ import annotations

from ..api.paging import NextLink
from ..api.service import Service
from .marks import BesideDescription

_PAGING = NextLink(lambda page: page.get("links", {}).get("next"))

DESIGNATE = Service(
    "Designate",
    "dns",
    "v2",
    _PAGING,
    BesideDescription(),
    optional=True,
    project_query=lambda project_id: {"all_projects": True},
)
