# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What Octavia's kinds share: states, tags and marks."""

from __future__ import annotations

from typing import Any, ClassVar

from ..._engine.schema.fields import Field
from ..._engine.schema.values import Boolean, Integer, Resource, Text, Values
from ..._engine.store import Filters
from ..api import marks
from ..api.cloud import OpenStack
from ..api.rest import Listing, RestKind
from .service import OCTAVIA

OVN = "ovn"  # the provider
PORT = Integer(1, 65535)
TAGS = Field("tags", marks.Tags(Text()), "The exact tags.")
ENABLED = Field(
    "is_admin_state_up",
    Boolean(),
    "Whether it is enabled.",
    aliases=("admin_state_up",),
    wire="admin_state_up",
    cloud_default=True,
)


class OctaviaKind(RestKind):
    service = OCTAVIA
    busy_states = ("PENDING_CREATE", "PENDING_UPDATE", "PENDING_DELETE")
    failed_states = ("ERROR",)
    deletion_clears_failure = True
    nullable: ClassVar[tuple[str, ...]] = ()  # attributes for which the API wants null in place of an empty value

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        # Octavia refuses a filter that it does not know, and `reshape` adds some.
        return super().query(listing, {"name": filters.get("name")})

    def body(self, values: Values) -> dict[str, Any]:
        return {key: (value or None) if key in self.nullable else value for key, value in super().body(values).items()}

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return {key: value for key, value in self.body(values).items() if value is not None}

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        """The SDK lacks some attributes, such as a policy's redirect_http_code."""
        own = {field.name: resource[field.name] for field in self.fields if field.name in resource}
        return own | super().present(cloud, resource, values)


def ids(entries: list[Resource] | None) -> list[str]:
    """Octavia gives related resources as a list of objects that hold only an id."""
    return [entry["id"] for entry in entries or ()]
