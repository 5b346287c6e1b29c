# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A server's metadata and tags."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from ...._engine.errors import InvalidInput, quoted
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field
from ...._engine.schema.values import Resource, Text, Values
from ...._engine.traits import StackView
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


def implied(server: Resource, values: Values, stack: StackView) -> Values:
    """Without `metadata`, a server has only the keys that any topology's `server_metadata` entries set."""
    if "metadata" in values:
        return {}
    current = ServerMetadataMap().load(server["metadata"])
    listed = {key for entry in stack.entries("server_metadata", ("server", server["id"])) for key in entry["metadata"]}
    others = sorted(current.keys() - listed)
    # Another topology's record tells only the whole set of its entry's keys.
    for keys in (others, *([key] for key in others)):
        listed.update(keys if keys and stack.accounts_for("server_metadata", metadata_part(server, keys)) else ())
    return {"metadata": {key: item for key, item in current.items() if key in listed}}


def metadata_part(server: Resource, keys: Iterable[str]) -> Resource:
    """The resource of the kind `server_metadata`."""
    metadata = {key: item for key, item in server.get("metadata", {}).items() if key in keys}
    return {"id": f"{server['id']}/{','.join(keys)}", "server": server, "keys": keys, "metadata": metadata}
