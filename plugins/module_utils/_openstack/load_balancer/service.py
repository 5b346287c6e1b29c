# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Octavia."""

from __future__ import annotations

from ..api.marks import InTags
from ..api.paging import LINKS_LIST
from ..api.service import Service, by_project_id
from .quotas import read_quotas

OCTAVIA = Service(
    "Octavia",
    "load-balancer",
    "v2",
    LINKS_LIST,
    InTags(),
    status_attribute="provisioning_status",
    optional=True,
    project_query=by_project_id,
    read_quotas=read_quotas,
)
