# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the kinds of Prism Central share."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from .._engine.kind import Kind
from .._engine.schema.values import Resource, Values
from .._engine.store import Filters
from .cloud import Nutanix, equal, member

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def dig(resource: Mapping[str, Any], *keys: str) -> Any:
    """A nested value, or None: the API leaves out whatever is empty."""
    value: Any = resource
    for key in keys:
        value = (value or {}).get(key)
    return value


@dataclass(frozen=True)
class Listing:
    kind: str
    path: str
    reader: PrismKind = field(compare=False)

    def reads_whole(self, many_wanted: bool) -> bool:
        return many_wanted

    def read(self, cloud: Nutanix, filters: Filters) -> list[Resource]:
        rows = (self.reader.reshape(cloud, row) for row in self.reader.fetch(cloud, self.path, filters))
        return list({row["id"]: row for row in rows}.values())


class PrismKind(Kind[Nutanix]):
    """A collection whose members have a name, which may repeat, and an id."""

    path: ClassVar[str]
    id_pattern = _UUID

    def fetch(self, cloud: Nutanix, path: str, filters: Filters) -> list[Resource]:
        """At least the members that match, in the API's words."""
        return cloud.pages(path, self.condition(filters))

    def condition(self, filters: Filters) -> str:
        return equal(name=filters["name"]) if "name" in filters else ""

    def reshape(self, cloud: Nutanix, answer: Resource) -> Resource:
        """The API's object, with what the engine needs beside it."""
        return answer | {"id": answer["extId"], "created_at": answer.get("createTime", "")}

    def source(self, cloud: Nutanix, values: Values) -> Listing:
        return Listing(self.name, self.path, self)

    def find(self, cloud: Nutanix, identity: Values) -> list[Resource]:
        source, text = self.source(cloud, identity), identity["name"]
        return (cloud.where(source, id=text) if _UUID.fullmatch(text) else []) or cloud.where(source, name=text)

    def everything(self, cloud: Nutanix) -> list[Resource]:
        return cloud.where(self.source(cloud, {}))

    def refresh(self, cloud: Nutanix, resource: Resource) -> Resource | None:
        answer = cloud.get(self.path_of(resource))
        return answer and self.reshape(cloud, answer)

    def delete(self, cloud: Nutanix, resource: Resource, values: Values) -> None:
        cloud.remove(self.path_of(resource), f"delete {self.name} {resource['id']}")

    def path_of(self, resource: Resource) -> str:
        return member(self.path, resource["id"])
