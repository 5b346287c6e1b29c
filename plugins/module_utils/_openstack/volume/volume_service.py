# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The processes of Cinder."""

from __future__ import annotations

from typing import Any

from ..._engine.provider import Query
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Text, Values
from ..api.cloud import OpenStack
from ..api.paging import list_all
from ..api.sdk_words import in_sdk_words
from .service import CINDER


class VolumeServiceInfo(Query[OpenStack]):
    name = "volume_service_info"
    summary = "List Cinder's services"
    returned_as = "volume_services"
    returns = "The services, with the attribute names of openstacksdk."
    fields = (
        Field("binary", Text(), "Only those of this program, such as V(cinder-volume).", Role.KEY),
        Field("host", Text(), "Only those of this host, or of one back end as V(HOST@BACKEND).", Role.KEY),
    )

    def answer(self, cloud: OpenStack, values: Values) -> list[dict[str, Any]]:
        return [
            in_sdk_words("block_storage.v3.service.Service", service)
            for service in list_all(cloud, CINDER, "/os-services", "services")
            if values.get("binary") in (None, service["binary"])
            and values.get("host") in (None, service["host"], service["host"].partition("@")[0])
        ]
