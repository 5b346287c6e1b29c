# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The resources that Heat has built for a stack, through all nested stacks. They are called its parts here."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from ..._engine.errors import NotFound, ServiceError, joined
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from .service import HEAT, stack_url

_ANY_DEPTH = 100  # Heat lowers it to its own limit
_MOST_WORDS = 600


@dataclass(eq=False)
class Part:
    name: str
    type: str
    id: str  # of the real resource, or empty while there is none
    status: str
    reason: str
    stack: Resource  # the name and id of the stack that holds it
    nested: Resource | None  # and of the one that it stands for
    parent: Part | None = None
    children: list[Part] = field(default_factory=list)

    @property
    def lineage(self) -> list[Part]:
        """From the part of the root stack down to this one."""
        return [*self.parent.lineage, self] if self.parent else [self]

    @property
    def path(self) -> str:
        return ".".join(part.name for part in self.lineage)

    @property
    def exists(self) -> bool:
        return bool(self.id) and self.status != "DELETE_COMPLETE"

    @property
    def has_failed(self) -> bool:
        return self.status.endswith("_FAILED")

    @property
    def resource_id(self) -> str:
        """Heat knows Barbican's resources by their URLs."""
        return self.id.rpartition("/")[2] if "://" in self.id else self.id

    def with_descendants(self) -> Iterator[Part]:
        yield self
        for child in self.children:
            yield from child.with_descendants()

    def as_result(self) -> dict[str, str]:
        return {"name": self.path, "type": self.type, "id": self.id, "status": self.status, "reason": self.reason}

    def __str__(self) -> str:
        return f"{self.path} ({self.type})"


def parts_of(cloud: OpenStack, stack: Resource) -> list[Part]:
    def read() -> list[Part]:
        try:
            rows = cloud.get(HEAT, stack_url(stack, "resources"), {"nested_depth": _ANY_DEPTH})["resources"]
        except NotFound:
            return []  # it has gone since it was listed
        parts = list(map(_part, rows))
        holders = {part.nested["id"]: part for part in parts if part.nested}
        for part in parts:
            if parent := holders.get(part.stack["id"]):
                part.parent = parent
                parent.children.append(part)
        return sorted(parts, key=lambda part: part.path)

    return cloud.store.once(("stack parts", stack["id"]), read)


def _part(row: Resource) -> Part:
    stacks = {
        link["rel"]: dict(zip(("name", "id"), map(unquote, urlsplit(link["href"]).path.split("/")[-2:]), strict=True))
        for link in row["links"]
    }
    return Part(
        row["resource_name"],
        row["resource_type"],
        row.get("physical_resource_id") or "",
        row["resource_status"],
        row.get("resource_status_reason") or "",
        stacks["stack"],
        stacks.get("nested"),
    )


def failures(parts: list[Part]) -> list[Part]:
    """The innermost failed parts. Those that Heat only gave up for another's failure come last."""
    causes = (part for part in parts if part.has_failed and not any(child.has_failed for child in part.children))
    return sorted(causes, key=lambda part: "aborted" in part.reason or "cancelled" in part.reason)


def failure_reason(cloud: OpenStack, stack: Resource) -> str:
    try:
        if failed := failures(parts_of(cloud, stack)):
            return joined([f"resource {one} is in {one.status}: {one.reason[:_MOST_WORDS]}" for one in failed], "; ")
        if stack["status"].startswith("ROLLBACK"):  # which has removed what failed
            query = {"resource_status": "FAILED", "sort_dir": "desc", "limit": 1}
            for event in cloud.get(HEAT, stack_url(stack, "events"), query)["events"]:
                return f"Heat took the change back, after: {event['resource_status_reason'][:_MOST_WORDS]}"
    except ServiceError as error:
        cloud.warn(f"The failed resources of stack {stack['name']} could not be read. {error}")
    return str(stack.get("stack_status_reason") or "")
