# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Placement."""

from __future__ import annotations

from ..api.paging import LINKS_LIST
from ..api.service import Service

PLACEMENT = Service("Placement", "placement", "", LINKS_LIST, optional=True, microversion_name="placement")
