# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Glance."""

from __future__ import annotations

from ..api.marks import InTags
from ..api.paging import NextLink
from ..api.service import Service, by_project_id

GLANCE = Service(
    "Glance", "image", "v2", NextLink(lambda page: page.get("next")), InTags(), project_query=by_project_id
)
