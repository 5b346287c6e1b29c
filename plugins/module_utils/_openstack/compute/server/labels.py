# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A server's metadata and tags."""

from __future__ import annotations

import re
from typing import Any

from ...._engine.errors import InvalidInput, quoted
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field
from ...._engine.schema.values import Resource, Text
from ...api import marks
from ...api.cloud import OpenStack, path
from ..service import NOVA
from .states import fit_to_change

_KEY = re.compile(r"[a-zA-Z0-9_:. -]+")


class ServerMetadataMap(marks.Metadata):
    def parse(self, given: Any) -> dict[str, Any]:
        metadata = super().parse(given)
        for key in metadata:
            if not _KEY.fullmatch(key):
                raise InvalidInput(
                    f"key {quoted(key)}: Nova allows only ASCII letters, digits, spaces and -_:. in keys."
                )
        return metadata


class _Metadata(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        fit_to_change(cloud, resource, delta.wanted, "metadata")
        metadata = delta.changed["metadata"] | marks.as_metadata(marks.in_metadata(resource["metadata"]))
        cloud.put(NOVA, path("servers", resource["id"], "metadata"), {"metadata": metadata})


class _Tags(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        fit_to_change(cloud, resource, delta.wanted, "tags")
        tags = marks.keeping_marks(delta.changed["tags"], resource["tags"])
        cloud.put(NOVA, path("servers", resource["id"], "tags"), {"tags": tags})


FIELDS = (
    Field("metadata", ServerMetadataMap(), "The exact metadata.", aliases=("meta",), facet=_Metadata()),
    Field(
        "tags",
        marks.Tags(Text(longest=60, forbidden=",/"), most=47),
        "The exact tags.",
        facet=_Tags(),
    ),
)
