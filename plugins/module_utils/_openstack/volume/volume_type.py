# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Cinder volume types, as targets of references."""

from __future__ import annotations

from typing import Any

from ..._engine.kind import Tenancy
from ..._engine.store import Filters
from ..api.rest import NAME, Listing, RestKind
from .service import CINDER


class VolumeType(RestKind):
    name = "volume_type"
    service, collection, singular, plural = CINDER, "/types", "volume_type", "volume_types"
    tenancy = Tenancy.CLOUD
    mark_store = None
    filterable = False
    fields = (NAME,)

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        return {"is_public": "None"}  # private types too
