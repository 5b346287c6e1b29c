# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The query for volumes."""

from __future__ import annotations

from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Boolean, Values
from ..api.cloud import OpenStack
from ..api.info import NAME_PATTERN, KindQuery
from ..api.rest import Listing, RestKind
from .base import DETAILS, STATUS_FILTER


class VolumeInfo(KindQuery):
    name = "volume_info"
    summary = "List volumes"
    kind, returned_as = "volume", "volumes"
    fields = (
        NAME_PATTERN,
        STATUS_FILTER,
        Field("all_projects", Boolean(), "List the volumes of every project, for admins.", Role.SETTING, default=False),
        DETAILS,
    )

    def listings(self, cloud: OpenStack, kind: RestKind, values: Values) -> list[Listing]:
        return [kind.visible() if values.get("all_projects") else kind.listing(cloud)]
