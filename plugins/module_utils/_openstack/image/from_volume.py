# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""An image that Cinder makes from a volume.

The copy is made under an interim name, by which a rerun finds it, and gets its real name and its tags in one write.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.errors import Blocked, Failure, InvalidInput, ServiceError, Timeout, joined, quoted
from ..._engine.kind import Health, Proposal
from ..._engine.marks import Marks, fingerprint
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.schema.values import Resource, Values
from ..._engine.waiting import existing, refreshed, settled, watch
from ..api.cloud import OpenStack
from ..api.marks import as_tags
from ..api.rest import rest_kind
from ..volume.attachments import attached_to, holders, ties
from ..volume.base import act
from .content import has_data, is_being_imported
from .interim import copy_digest, interim_name
from .properties import patch
from .source import FORMATS, SOURCE_HASH, VOLUME, source_marks

_DISK_FORMATS = ("raw", "qcow2", "vmdk", "vdi", "vhd", "vhdx", "ploop")
_ENCRYPTED_FORMATS = ("raw", "bare")


def check_options(values: Values) -> None:
    if VOLUME in values and values.get("state") != "absent" and ("checksum" in values or values.get("rotate")):
        raise InvalidInput("volume: rules out `checksum` and `rotate`, as a volume has no hash to compare.")


def _digest(cloud: OpenStack, values: Values) -> str:
    """A stored format."""
    return fingerprint(cloud.project_id, *(values[name] for name in ("name", VOLUME, *FORMATS)))


def _copies(cloud: OpenStack, values: Values) -> list[Resource]:
    """Cinder puts a copy in the project of the credentials."""
    images = cloud.as_found().where(rest_kind(cloud, "image").visible(), owner=cloud.token_project)
    digest = _digest(cloud, values)
    return [image for image in images if copy_digest(image) == digest]


def earlier_copies(cloud: OpenStack, values: Values) -> list[Resource]:
    """Those that the creation of an image with these values takes up."""
    return _copies(cloud, values) if VOLUME in values and not values[VOLUME].pending else []


def blockers(cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
    values = proposal.values
    if proposal.action is not Action.CREATE or VOLUME not in values:
        return
    volume, formats = values[VOLUME].resource, tuple(values[name] for name in FORMATS)
    if "id" in values:
        yield Blocker("Cinder chooses the id of the image that it makes from a volume. Leave `id` out.")
    if values["disk_format"] not in _DISK_FORMATS:
        yield Blocker(f"disk_format: Cinder can copy a volume only to {joined(_DISK_FORMATS)}.")
    elif volume.get("encrypted") and formats != _ENCRYPTED_FORMATS:
        yield Blocker(
            "Cinder cannot convert an encrypted volume. Give `disk_format: raw` and `container_format: bare`."
        )
    if volume.get("status") == "uploading" and proposal.replaced and not has_data(proposal.replaced):
        yield Blocker("Cinder is copying the volume, perhaps to this very image. Run again once that has ended.")
    if not values[VOLUME].pending and not _copies(cloud, values):
        yield from _unavailable(cloud, volume)


def _unavailable(cloud: OpenStack, volume: Resource) -> Iterator[Blocker]:
    if servers := holders(cloud.as_found(), volume):
        advice = "Cinder copies only a volume that is available, so detach it, or copy a clone of it."
        for server in servers:
            yield Blocker(f"{attached_to(volume, [server])} {advice}", ties(server, volume), or_updating=("volumes",))
    elif volume["status"] != "available" and cloud.kinds["volume"].health(volume) in (Health.READY, Health.FAILED):
        name = quoted(volume["name"] or volume["id"])
        yield Blocker(f"volume {name} is {volume['status']}, and Cinder copies only one that is available.")


def effects(cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
    if proposal.action is Action.CREATE:
        for copy in filter(has_data, earlier_copies(cloud, proposal.values)):
            yield SideEffect(f"It is image {copy['id']}, the copy that an earlier run began at {copy['created_at']}.")


def create(cloud: OpenStack, values: Values, marks: Marks) -> Resource:
    """The engine sets the other options afterwards."""
    copy = _finished_copy(cloud, values, marks)
    changes = {"name": values["name"], "tags": as_tags(marks | source_marks({VOLUME: values[VOLUME].id}))}
    changes |= {"owner": cloud.project_id} if copy["owner"] != cloud.project_id else {}
    # Cinder passes on the properties of the image that the volume was filled from, though this hash is of other data.
    patch(cloud, copy, changes | ({SOURCE_HASH: None} if SOURCE_HASH in copy else {}))
    return refreshed(cloud, cloud.kinds["image"], copy)


def _finished_copy(cloud: OpenStack, values: Values, marks: Marks) -> Resource:
    images, is_begun = cloud.kinds["image"], False
    while True:
        cloud.store.forget()
        earlier = {one["id"] for one in _copies(cloud, values)}
        volume = _at_rest(cloud, values[VOLUME].resource)
        cloud.store.forget()
        copies = list(filter(None, (_registered(cloud, one) for one in _copies(cloud, values))))
        if finished := next(filter(has_data, copies), None):
            return finished
        for failed in (one for one in copies if one["id"] in earlier):  # a later one is another run's, and under way
            images.delete(cloud, failed, {})
        if is_begun:
            reason = cloud.kinds["volume"].fault(cloud, volume) or "Only its log has the reason."
            raise Failure(f"Cinder could not copy volume {volume['id']} to an image. {reason}")
        is_begun = _begin(cloud, volume, values, marks)


def _at_rest(cloud: OpenStack, volume: Resource) -> Resource:
    """Cinder frees the volume only once its copy has ended."""
    kind = cloud.kinds["volume"]
    try:
        return existing(kind, volume, settled(cloud, kind, refreshed(cloud, kind, volume)))
    except Timeout as error:
        raise Timeout(f"{error} A copy that has begun goes on, and the next run takes it up.") from None


def _registered(cloud: OpenStack, copy: Resource) -> Resource | None:
    """Where Glance stores images in Cinder, it is told where the data is, and reads that once the volume is free."""
    if not is_being_imported(copy):
        return copy
    return watch(cloud, cloud.kinds["image"], copy, "to be registered", lambda latest: not is_being_imported(latest))


def _begin(cloud: OpenStack, volume: Resource, values: Values, marks: Marks) -> bool:
    """False if other work on the volume came first."""
    kind = cloud.kinds["volume"]
    if blocker := next(_unavailable(cloud, volume), None):
        raise Blocked(blocker.message)
    request = {"image_name": interim_name(values["name"], _digest(cloud, values), marks)} | {
        name: values[name] for name in FORMATS
    }
    try:
        act(cloud, volume, {"os-volume_upload_image": request})
    except ServiceError as error:
        if error.status != 400 or refreshed(cloud, kind, volume)["status"] == "available":
            raise
        return False
    return True
