# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Rotating an image: the new one is uploaded beside the old, which then makes way by getting a dated name.

The name leads to an image with data at every moment, and nothing is deleted.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Proposal
from ..._engine.marks import HEIR, KEY, OWNER, TWIN, mark_value
from ..._engine.plan import Blocker, SideEffect
from ..._engine.planning.resolver import created_at
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Resource, Values, without
from ..api.cloud import OpenStack
from ..api.marks import in_tags, with_marks
from ..api.rest import rest_kind
from .content import has_data, has_source
from .members import share, visible_members
from .properties import patch

PREDECESSORS = "predecessors"
_LONGEST_NAME = 255


def prepared(values: Values) -> Values:
    if values.get("state") == "absent":
        return without(values, "rotate")
    if values.get("rotate") and ("id" in values or not values.keys() & {"filename", "checksum"}):
        raise InvalidInput("rotate: needs `filename` or `checksum` to tell the images apart, and no `id`.")
    return values


def takes_over(values: Values, image: Resource) -> bool:
    """Older images make way only for one that will have data, and that listings will show."""
    gets_data = has_source(values) or bool(image and has_data(image))
    return bool(values.get("rotate") and gets_data and not values.get("is_hidden", image.get("os_hidden")))


def predecessors(cloud: OpenStack, name: str, successor_id: str | None = None) -> list[Resource]:
    """The project's other images that the name may mean, the oldest first."""
    found = cloud.as_found().where(rest_kind(cloud, "image").visible(), name=name, owner=cloud.project_id)
    return sorted((one for one in found if one["id"] != successor_id and has_data(one)), key=created_at)


def dated_name(image: Resource) -> str:
    """The id tells apart the images of one day."""
    suffix = f"-{created_at(image)[:10].replace('-', '')}-{image['id'][:8]}"
    return str(image["name"][: _LONGEST_NAME - len(suffix)] + suffix)


def _making_way(cloud: OpenStack, proposal: Proposal) -> list[Resource]:
    if not proposal.builds or PREDECESSORS not in proposal.values:
        return []
    own = proposal.resource or proposal.replaced or {}
    return predecessors(cloud, own.get("name") or proposal.values["name"], own.get("id"))


def blockers(cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
    for image in _making_way(cloud, proposal):
        owner = in_tags(image["tags"]).get(OWNER)
        if owner not in (None, proposal.owner and mark_value(proposal.owner)):
            yield Blocker(
                f"image {image['id']} has this name, and belongs to topology {quoted(owner)}. Rotate it there."
            )


def effects(cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
    for image in _making_way(cloud, proposal):
        yield SideEffect(f"Once it has its data, image {image['id']} is renamed to {quoted(dated_name(image))}.")
        for member in visible_members(cloud, image) or ():
            yield SideEffect(f"It is shared with project {member['member_id']} too, which has to accept it.")


class Predecessors(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {PREDECESSORS: [one["id"] for one in predecessors(cloud, resource["name"], resource["id"])]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        for old in predecessors(cloud, resource["name"], resource["id"]):
            if resource["visibility"] == "shared":
                for project_id in _member_ids(cloud, old) - _member_ids(cloud, resource):
                    share(cloud, resource["id"], project_id)
            # With these marks its topology would take it for the entry's image, and give it the name back.
            marks = without(in_tags(old["tags"]), OWNER, KEY, TWIN, HEIR)
            tags = {"tags": with_marks(old["tags"], marks)} if marks != in_tags(old["tags"]) else {}
            patch(cloud, old, {"name": dated_name(old)} | tags)


def _member_ids(cloud: OpenStack, image: Resource) -> set[str]:
    return {member["member_id"] for member in visible_members(cloud, image) or ()}
