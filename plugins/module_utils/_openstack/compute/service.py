# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Nova."""

from __future__ import annotations

from ..api.paging import LINKS_LIST
from ..api.service import Service, among_all_tenants
from .quotas import read_quotas

# Later microversions add nothing that is used here, and make listing servers slower.
NOVA = Service(
    "Nova",
    "compute",
    "v2.1",
    LINKS_LIST,
    microversion_name="compute",
    oldest="2.55",
    newest="2.95",
    project_query=among_all_tenants,
    read_quotas=read_quotas,
)
