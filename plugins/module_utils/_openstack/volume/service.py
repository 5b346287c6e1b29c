# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Cinder."""

from __future__ import annotations

from ..api.marks import InMetadata
from ..api.paging import LINKS_LIST
from ..api.service import Service, among_all_tenants
from .quotas import read_quotas

CINDER = Service(
    "Cinder",
    "block-storage",
    "v3",
    LINKS_LIST,
    InMetadata(),
    optional=True,
    microversion_name="volume",
    project_query=among_all_tenants,
    read_quotas=read_quotas,
)
