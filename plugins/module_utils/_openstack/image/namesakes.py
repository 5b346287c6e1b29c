# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Tells apart the images of one name by their data."""

from __future__ import annotations

from ..._engine.kind import Proposal
from ..._engine.marks import OWNER, mark_value
from ..._engine.plan import Action
from ..._engine.schema.values import Resource, Values
from ..api.cloud import OpenStack
from ..api.rest import rest_kind
from .content import file_of, has_data
from .hashes import file_hash, has_checksum, known_digests, known_hashes


def _is_by_id(values: Values, image: Resource) -> bool:
    return image["id"] in (values.get("id"), values.get("name"))


def _holding_file(cloud: OpenStack, images: list[Resource], values: Values) -> list[Resource]:
    """Those that hold the declared file, or else those that may: as their upload was cut, or as they have no hash."""
    if not (file := file_of(cloud, values)):
        return images
    filled = [one for one in images if has_data(one)]
    return (
        [one for one in filled if known_hashes(one) and file_hash(file, one, values) in known_hashes(one)]
        or [one for one in images if not has_data(one)]
        or [one for one in filled if not known_hashes(one)]
    )


def select_among(cloud: OpenStack, namesakes: list[Resource], values: Values) -> list[Resource]:
    if _is_by_id(values, namesakes[0]):
        return namesakes
    if "checksum" not in values:
        return _holding_file(cloud, namesakes, values) if values.get("rotate") else namesakes
    visible = rest_kind(cloud, "image").visible()
    hidden = cloud.where(visible, name=values["name"], os_hidden=True, owner=cloud.project_id)
    for images in (namesakes, hidden):
        if certain := [one for one in images if has_data(one) and values["checksum"] in known_digests(one)]:
            return certain
    file, filled = file_of(cloud, values), {one["id"]: one for one in (*namesakes, *hidden) if has_data(one)}
    verdicts = [(one, has_checksum(cloud, one, values, file)) for one in filled.values()]
    return (
        [one for one, verdict in verdicts if verdict]
        or [one for one in (*namesakes, *hidden) if not has_data(one)]  # its upload was interrupted
        or [one for one, verdict in verdicts if verdict is None]
    )


def may_be_another(cloud: OpenStack, deletion: Proposal) -> bool:
    """Whether the image to delete was chosen by a checksum that it may not have."""
    kind, image, values = rest_kind(cloud, "image"), deletion.resource, deletion.values
    is_owned = deletion.owner and kind.marks(image).get(OWNER) == mark_value(deletion.owner)
    if "checksum" not in values or is_owned or _is_by_id(values, image):
        return False
    if not has_data(image):  # the next release may be on its way in
        return image["status"] in kind.busy_states
    is_known = values["checksum"] in known_digests(image)
    return not is_known and has_checksum(cloud, image, values, file_of(cloud, values)) is None


def joins_namesakes(cloud: OpenStack, proposal: Proposal) -> bool:
    """Whether a new image comes to stand beside one of its name that has another checksum."""
    values = proposal.values
    if proposal.action is not Action.CREATE or proposal.replaced or "checksum" not in values:
        return False
    visible = rest_kind(cloud, "image").visible()
    return any(map(has_data, cloud.as_found().where(visible, name=values["name"], owner=cloud.project_id)))
