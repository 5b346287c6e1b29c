# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a server boots from, and the volumes that its own options attach."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, cast

from ...._engine.applying import operations
from ...._engine.errors import InvalidInput, concerning, quoted
from ...._engine.kind import Proposal
from ...._engine.marks import CLUSTER, belonging
from ...._engine.plan import Action, Blocker, Loss, SideEffect
from ...._engine.planning.survey import Found
from ...._engine.schema.containers import ListOf
from ...._engine.schema.declaration import FOLLOW_IMAGE
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field, Role, Unset
from ...._engine.schema.references import Link, OnDelete, Ref
from ...._engine.schema.values import Boolean, Integer, Resource, Text, Values, without
from ...._engine.waiting import ready, watch
from ...api.cloud import OpenStack, path
from ...api.marks import BodyStore
from ...api.rest import rest_kind
from ...volume.attachments import attached_elsewhere, holder_ids
from ..service import NOVA
from .states import is_built

FIXED = Role.FIXED
_USUAL_SIZE = 50
_TERMINATION_CHANGES_SINCE = "2.85"


def _attachments(server: Resource) -> dict[str, bool]:
    """The id of each attached volume, and whether it is deleted with the server."""
    return {one["id"]: one["delete_on_termination"] for one in server.get("os-extended-volumes:volumes_attached", ())}


def root_volume(cloud: OpenStack, server: Resource) -> Resource | None:
    """Nova names the root device only to admins, but it is the bootable one with the lowest name."""
    if server["image"]:
        return None

    def rank(volume: Resource) -> tuple[bool, bool, int, str]:
        device = "".join(one["device"] or "" for one in volume["attachments"] if one["server_id"] == server["id"])
        return not Boolean().load(volume["bootable"]), not device, len(device), device

    listing = rest_kind(cloud, "volume").listing(cloud)
    return min((one for key in _attachments(server) for one in cloud.where(listing, id=key)), key=rank, default=None)


def booted_image(cloud: OpenStack, server: Resource) -> str | None:
    root = root_volume(cloud, server) or {}
    image_id: str | None = (server["image"] or {}).get("id") or root.get("volume_image_metadata", {}).get("image_id")
    return image_id


def mark_root_volume(cloud: OpenStack, server: Resource) -> None:
    """Lets the teardown of a topology find a root volume that Nova made and that outlives the server.

    That of a pool's machine outlives it only where `terminate_volume: false` is given, so no topology gets to own it.
    """
    whose, root = belonging(cloud.kinds["server"].marks(server)), root_volume(cloud, server)
    whose = {CLUSTER: whose[CLUSTER]} if CLUSTER in whose else whose
    if whose and root and not root["name"]:
        volumes = rest_kind(cloud, "volume")
        cast(BodyStore, volumes.mark_store).write(cloud, volumes, root, volumes.marks(root) | whose)


def _set_termination(cloud: OpenStack, server: Resource, root: Resource, *, terminate: bool) -> None:
    if not terminate:
        mark_root_volume(cloud, server)
    body = {"volumeAttachment": {"volumeId": root["id"], "delete_on_termination": terminate}}
    cloud.put(NOVA, path("servers", server["id"], "os-volume_attachments", root["id"]), body)


class _Root(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        if resource["image"]:
            return {"image": resource["image"]["id"], "boot_from_volume": False, "boot_volume": ""}
        root = root_volume(cloud, resource) if is_built(resource) else None
        if not root:
            return {"boot_from_volume": True}
        return {
            "image": booted_image(cloud, resource),
            "boot_from_volume": True,
            "boot_volume": root["id"],
            "volume_size": root["size"],
            "terminate_volume": _attachments(resource)[root["id"]],
        }

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        root = root_volume(cloud, resource) or {}
        if size := delta.changed.get("volume_size"):
            operations.converge(cloud, cloud.kinds["volume"], root, {"size": size}, ["size"])
        if (terminate := delta.changed.get("terminate_volume")) is not None:
            _set_termination(cloud, resource, root, terminate=terminate)


class _DataVolumes(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        if not is_built(resource):
            return {}
        root = root_volume(cloud, resource) or {}
        return {"volumes": [key for key in _attachments(resource) if key != root.get("id")]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        kind, server = cloud.kinds["server_volume"], Ref("server").link(resource)
        wanted, current = delta.changed["volumes"], delta.current["volumes"]
        for volume in (volume for volume in wanted if volume not in current):
            ready(cloud, kind, kind.create(cloud, {"server": server, "volume": volume}, {}))
        for volume in (volume for volume in current if volume not in wanted):
            for attachment in kind.find(cloud, {"server": server, "volume": volume}):
                operations.delete(cloud, kind, attachment, {}, wait=True)


_ROOT = _Root()

FIELDS = (
    Field(
        "image",
        Ref("image", on_delete=OnDelete.KEEP),
        "The image to boot, or to fill a new boot volume from.",
        FIXED,
        facet=_ROOT,
        remembered=True,
    ),
    FOLLOW_IMAGE,
    Field("image_exclude", Text(), "Text that the image's name must not contain.", Role.SETTING),
    Field(
        "boot_from_volume",
        Boolean(),
        "Boot from a new volume made from O(image).",
        FIXED,
        cloud_default=False,
        facet=_ROOT,
    ),
    Field("boot_volume", Ref("volume"), "An existing volume to boot.", FIXED, aliases=("root_volume",), facet=_ROOT),
    Field(
        "volume_size",
        Integer(least=1),
        f"With O(boot_from_volume), the volume's size in GiB, at first {_USUAL_SIZE} unless given. It can only grow.",
        facet=_ROOT,
    ),
    Field(
        "terminate_volume",
        Boolean(),
        "Whether the boot volume is deleted with the server. A new server keeps it unless this is set. "
        f"Changing it needs Nova microversion {_TERMINATION_CHANGES_SINCE}.",
        cloud_default=False,
        facet=_ROOT,
        unset=Unset.REFUSED,
    ),
    Field(
        "volumes",
        ListOf(Ref("volume")),
        "The exact volumes beside the boot volume. Leave it out to use M(plumbline.cloud.server_volume).",
        facet=_DataVolumes(),
        described=False,
    ),
)


def prepare(values: Values) -> Values:
    if "boot_volume" in values:
        if "image" in values or values.get("boot_from_volume"):
            raise InvalidInput("boot_volume is booted as it is, so leave out image and boot_from_volume.")
        if values["boot_volume"] in values.get("volumes", ()):
            raise InvalidInput("volumes: leave out the boot volume.")
        return without(values, "boot_from_volume", "volume_size")
    if values.get("image_exclude") and values["image_exclude"] in values.get("image", ""):
        raise InvalidInput(f"image: {quoted(values['image'])} contains the text of image_exclude.")
    return values


def as_options(cloud: OpenStack, server: Resource, described: Values) -> Values:
    """A root volume with a name is a resource of its own. Nova makes nameless ones."""
    if (root_volume(cloud, server) or {}).get("name"):
        return without(described, "image", "boot_from_volume", "volume_size")
    return without(described, "boot_volume")


def inherit(kept: Values, declared: Values) -> Values:
    """The old server's options, without those that describe another way to boot than the declared one."""
    if "boot_volume" in declared:
        return without(kept, "image", "boot_from_volume", "volume_size")
    if declared.get("boot_from_volume") is False:
        return without(kept, "boot_volume", "volume_size", "terminate_volume")
    if "boot_volume" in kept and ("image" in declared or declared.get("boot_from_volume")):
        return without(kept, "boot_volume") | {"boot_from_volume": True}
    return kept


def complete(cloud: OpenStack, values: Values, server: Resource | None) -> Values:
    if server["image"] if server else not (values.get("boot_from_volume") or "boot_volume" in values):
        return without(values, "volume_size", "terminate_volume")
    if server:
        return values
    if values.get("boot_from_volume"):
        with concerning("the boot volume"):
            volume_values = {"size": values.get("volume_size", _USUAL_SIZE), "image": values["image"]}
            cloud.kinds["volume"].complete(cloud, volume_values, None)
    elif not Boolean().load(values["boot_volume"].resource.get("bootable", True)):
        raise InvalidInput("boot_volume: it is not bootable. Make it from an image, or set its `is_bootable`.")
    return values


def _root_to_spare(cloud: OpenStack, server: Resource, values: Values) -> Resource | None:
    """The boot volume, if Nova would delete it with the server though `terminate_volume: false` is given."""
    root = root_volume(cloud, server) if values.get("terminate_volume") is False else None
    return root if root and _attachments(server)[root["id"]] else None


def _doomed_ids(cloud: OpenStack, server: Resource, values: Values) -> list[str]:
    spared = _root_to_spare(cloud, server, values) or {}
    return [key for key, is_doomed in _attachments(server).items() if is_doomed and key != spared.get("id")]


def blockers(cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
    server, values = proposal.resource, proposal.values
    if proposal.deletes:
        if _root_to_spare(cloud, server, values):
            yield from cloud.needing(
                NOVA, _TERMINATION_CHANGES_SINCE, "Keeping a boot volume that is set to go with its server"
            )
        return
    doomed = _doomed_ids(cloud, proposal.replaced, values) if proposal.replaced else []
    for volume in (volume for volume in _given_volumes(values) if volume not in _attachments(server)):
        yield from attached_elsewhere(cloud, volume.resource)
        if volume in doomed:
            name = quoted(volume.resource.get("name") or volume)
            yield Blocker(f"volume {name} would be deleted with the old server. Set `terminate_volume: false`.")
    if server and "terminate_volume" in proposal.changing:
        yield from cloud.needing(NOVA, _TERMINATION_CHANGES_SINCE, "Changing terminate_volume")
    if server and "volume_size" in proposal.changing and (root := root_volume(cloud, server)):
        if values["volume_size"] < root["size"]:
            yield Blocker(
                f"volume_size is {root['size']} but should be {values['volume_size']}. A volume never shrinks."
            )
        yield from cloud.kinds["volume"].blockers(cloud, Proposal(Action.UPDATE, {}, root, ["size"]))


def effects(cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
    server, volumes = proposal.resource, rest_kind(cloud, "volume")
    if proposal.action is Action.UPDATE and "volumes" in proposal.changing:
        attachments = cloud.kinds["server_volume"]
        for one in attachments.referrers(cloud, attachments.field["server"], Ref("server").link(server)):
            if one["volume_id"] not in proposal.values["volumes"]:
                yield Found(attachments, one).loss(f"{server['name']}/{one['volume']['name']}")
    if not proposal.deletes:
        return
    doomed, root = _doomed_ids(cloud, server, proposal.values), root_volume(cloud, server)
    for volume in (volume for key in doomed for volume in cloud.where(volumes.listing(cloud), id=key)):
        # No option of a server has Nova delete any other volume than the one that it boots.
        yield Found(volumes, volume).loss(volume["name"], is_intended=volume == root)
    if root and root["id"] not in doomed:
        yield SideEffect(f"Its boot volume {root['id']} is kept.")


def for_trial(values: Values) -> Values:
    """How a trial copy boots. It takes its boot volume with it, and the old server keeps the others."""
    names = ("image", "boot_from_volume", "volume_size")
    return {name: values[name] for name in names if name in values} | {"terminate_volume": True}


def before_deletion(cloud: OpenStack, server: Resource, values: Values) -> None:
    if root := _root_to_spare(cloud, server, values):
        _set_termination(cloud, server, root, terminate=False)


def _given_volumes(values: Values) -> list[Link]:
    return list(filter(None, (values.get("boot_volume"), *values.get("volumes", ()))))


def await_release(cloud: OpenStack, values: Values) -> None:
    """Cinder can lag behind the deletion of the server that had the volumes."""
    for volume in _given_volumes(values):
        if holder_ids(volume.resource) and not volume.resource.get("multiattach"):
            watch(cloud, cloud.kinds["volume"], volume.resource, "to be free", lambda now: now["status"] == "available")


def for_boot(values: Values) -> dict[str, Any]:
    def device(source: str, uuid: str, index: int, doomed: bool = False, destination: str = "volume") -> Values:
        kinds = {"source_type": source, "destination_type": destination}
        return kinds | {"uuid": uuid, "boot_index": index, "delete_on_termination": doomed}

    data = [device("volume", volume, -1) for volume in values.get("volumes", ())]
    terminate = values.get("terminate_volume", False)
    if "boot_volume" in values:
        return {"block_device_mapping_v2": [device("volume", values["boot_volume"], 0, terminate), *data]}
    if values.get("boot_from_volume"):
        root = device("image", values["image"], 0, terminate) | {"volume_size": values.get("volume_size", _USUAL_SIZE)}
        return {"block_device_mapping_v2": [root, *data]}
    root = device("image", values["image"], 0, True, "local")
    return {"imageRef": values["image"], "block_device_mapping_v2": data and [root, *data]}
