# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a server boots from, and the volumes that its own options attach."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any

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
from ...._engine.traits import Unwatched
from ...._engine.waiting import ready, watch
from ...api.cloud import OpenStack, path
from ...api.rest import rest_kind
from ...features import Feature
from ...volume.attachments import attached_elsewhere, holder_ids
from ...volume.base import in_whole_units, never_shrinks
from ..service import NOVA
from .boot import (
    ROOT_OPTIONS,
    USUAL_SIZE,
    attachments,
    booted_image,
    own_disks,
    root_size,
    root_volume,
    wants_root_volume,
)
from .states import is_built

FIXED = Role.FIXED
_NEW_ROOT = ("image", "boot_from_volume", "volume_size", "volume_type")  # the options that describe one to be made


def mark_root_volume(cloud: OpenStack, server: Resource) -> None:
    """Lets the teardown of a topology find a root volume that Nova made and that outlives the server.

    That of a pool's machine outlives it only where `terminate_volume: false` is given, so no topology gets to own it.
    """
    whose, root = belonging(cloud.kinds["server"].marks(server)), root_volume(cloud, server)
    whose = {CLUSTER: whose[CLUSTER]} if CLUSTER in whose else whose
    if whose and root and not root["name"]:
        operations.write_marks(cloud, cloud.kinds["volume"], root, whose)


def _set_termination(cloud: OpenStack, server: Resource, root: Resource, *, terminate: bool) -> None:
    if not terminate:
        mark_root_volume(cloud, server)
    body = {"volumeAttachment": {"volumeId": root["id"], "delete_on_termination": terminate}}
    cloud.put(NOVA, path("servers", server["id"], "os-volume_attachments", root["id"]), body)


def _as_volume_options(values: Values, names: Collection[str]) -> Values:
    options = {"volume_size": "size", "volume_type": "volume_type"}
    return {option: values[name] for name, option in options.items() if name in names}


class _Root(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        is_from_volume = not resource["image"]
        observed: Values = {"boot_from_volume": is_from_volume}
        observed |= {} if is_from_volume else {"image": resource["image"]["id"]}
        names = {field.name for field in fields} - observed.keys()
        root = root_volume(cloud, resource) if names and is_built(resource) else None
        if not root:
            return observed if is_from_volume else observed | {"boot_volume": ""}
        return {
            "image": booted_image(cloud, resource) if "image" in names else None,
            "boot_volume": root["id"],
            "volume_size": root["size"],
            "volume_type": root["volume_type"],
            "terminate_volume": attachments(resource)[root["id"]],
        } | observed

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        root = root_volume(cloud, resource) or {}
        if changed := _as_volume_options(delta.changed, delta.changed):
            operations.converge(cloud, cloud.kinds["volume"], root, changed, changed)
        if (terminate := delta.changed.get("terminate_volume")) is not None:
            _set_termination(cloud, resource, root, terminate=terminate)


class _DataVolumes(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        if not is_built(resource):
            return {}
        own = {disk["id"] for disk in own_disks(cloud, resource)}
        return {"volumes": [key for key in attachments(resource) if key not in own]}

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
        f"With O(boot_from_volume), the volume's size in GiB, at first {USUAL_SIZE} or that of the image's snapshot. "
        "It can only grow.",
        facet=_ROOT,
        fixed_when=lambda wanted, current: wanted < current,
        rounded=in_whole_units,
    ),
    Field(
        "volume_type",
        Ref("volume_type", by="name"),
        "With O(boot_from_volume), the volume's type. Another one may make Cinder move the data. "
        f"A new server needs Nova microversion {Feature.BOOT_VOLUME_TYPE.since} for it.",
        facet=_ROOT,
        unwatched="The cloud's configuration or the image chooses it.",
    ),
    Field(
        "terminate_volume",
        Boolean(),
        "Whether the boot volume is deleted with the server. A new server keeps it unless this is set. "
        f"Changing it needs Nova microversion {Feature.CHANGING_TERMINATION.since}.",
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
        return without(values, *_NEW_ROOT)
    if values.get("image_exclude") and values["image_exclude"] in values.get("image", ""):
        raise InvalidInput(f"image: {quoted(values['image'])} contains the text of image_exclude.")
    return values


def as_options(cloud: OpenStack, server: Resource, described: Values) -> Values:
    """A root volume with a name is a resource of its own. Nova makes nameless ones."""
    if (root_volume(cloud, server) or {}).get("name"):
        return without(described, *_NEW_ROOT)
    return without(described, "boot_volume")


def with_lasting_root(cloud: OpenStack, server: Resource, options: Values) -> Values:
    """For an export. A root volume that outlives its server is named, so that a new server boots the same one."""
    root = root_volume(cloud, server)
    if options.get("volume_type") == "__DEFAULT__" or not cloud.speaks(NOVA, Feature.BOOT_VOLUME_TYPE.since):
        options = without(options, "volume_type")
    if not root or options.get("terminate_volume"):
        return options
    return without(options, *_NEW_ROOT) | {"boot_volume": Ref("volume").load(root["id"])}


def implied(server: Resource, values: Values, usual: Values) -> Values:
    if server["image"]:
        return without(usual, *ROOT_OPTIONS)
    if "volume_size" in usual and values.get("boot_from_volume"):
        return usual | {"volume_size": Unwatched("A volume never shrinks, and a replacement keeps a larger size.")}
    return without(usual, "volume_size", *(["volume_type"] if "boot_volume" in values else []))


def inherit(kept: Values, declared: Values) -> Values:
    """The old server's options, without those that describe another way to boot than the declared one."""
    if "volume_size" in kept:  # left out, an image might decide it
        kept = {"terminate_volume": False} | kept
    if "boot_volume" in declared:
        return without(kept, *_NEW_ROOT)
    if declared.get("boot_from_volume") is False:
        return without(kept, "boot_volume", *ROOT_OPTIONS)
    if "boot_volume" in kept and ("image" in declared or declared.get("boot_from_volume")):
        return without(kept, "boot_volume") | {"boot_from_volume": True}
    return kept


def has_root_volume(cloud: OpenStack, values: Values, server: Resource | None) -> bool:
    return bool(not server["image"] or root_volume(cloud, server)) if server else wants_root_volume(values)


def complete(cloud: OpenStack, values: Values, server: Resource | None) -> Values:
    if server and server["image"] and values.get("boot_from_volume") and root_volume(cloud, server):
        values = without(values, "boot_from_volume")  # its image saw to that
    if values.keys().isdisjoint(ROOT_OPTIONS) and server:
        return values
    if not has_root_volume(cloud, values, server):
        return without(values, *ROOT_OPTIONS)
    if server:
        return values
    if "boot_volume" not in values:
        with concerning("the boot volume"):
            volume_values = {"size": root_size(values), "image": values["image"]}
            cloud.kinds["volume"].complete(cloud, volume_values, None)
    elif not Boolean().load(values["boot_volume"].resource.get("bootable", True)):
        raise InvalidInput("boot_volume: it is not bootable. Make it from an image, or set its `is_bootable`.")
    return values


def _root_to_spare(cloud: OpenStack, server: Resource, values: Values) -> Resource | None:
    """The boot volume, if Nova would delete it with the server though `terminate_volume: false` is given."""
    root = root_volume(cloud, server) if values.get("terminate_volume") is False else None
    return root if root and attachments(server)[root["id"]] else None


def doomed_ids(cloud: OpenStack, server: Resource, values: Values) -> list[str]:
    spared = _root_to_spare(cloud, server, values) or {}
    return [key for key, is_doomed in attachments(server).items() if is_doomed and key != spared.get("id")]


def root_update(cloud: OpenStack, proposal: Proposal) -> Proposal | None:
    """What a server's update asks of its boot volume."""
    changing = _as_volume_options(proposal.values, proposal.values.keys() & set(proposal.changing))
    root = root_volume(cloud, proposal.resource) if changing and proposal.action is Action.UPDATE else None
    return Proposal(Action.UPDATE, changing, root, changing) if root else None


def blockers(cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
    server, values = proposal.resource, proposal.values
    if proposal.deletes:
        if _root_to_spare(cloud, server, values):
            yield from Feature.SPARING_BOOT_VOLUME.blockers(cloud)
        return
    doomed = doomed_ids(cloud, proposal.replaced, values) if proposal.replaced else []
    for volume in (volume for volume in _given_volumes(values) if volume not in attachments(server)):
        yield from attached_elsewhere(cloud, volume.resource)
        if volume in doomed:
            name = quoted(volume.resource.get("name") or volume)
            yield Blocker(f"volume {name} would be deleted with the old server. Set `terminate_volume: false`.")
    if server and "terminate_volume" in proposal.changing:
        yield from Feature.CHANGING_TERMINATION.blockers(cloud)
    if not server and "volume_type" in values and "volume_type" in proposal.changing:
        yield from Feature.BOOT_VOLUME_TYPE.blockers(cloud)
    if change := root_update(cloud, proposal):
        yield from cloud.kinds["volume"].blockers(cloud, change)


def irreplaceable(cloud: OpenStack, replacement: Proposal) -> Iterator[Blocker]:
    """A boot volume that somebody has grown must never be the reason for which a server is wiped."""
    server, values = replacement.resource, replacement.values
    root = root_volume(cloud, server) if "volume_size" in replacement.changing else None
    differing = (f for f in cloud.kinds["server"].fields if f.name in replacement.changing and f.name in values)
    has_other_reason = any(field.role in (FIXED, Role.CREATE_ONLY) for field in differing)
    if root and values.get("volume_size", root["size"]) < root["size"] and not has_other_reason:
        yield Blocker(never_shrinks(root, "volume_size"))


def effects(cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
    server, volumes = proposal.resource, rest_kind(cloud, "volume")
    if proposal.action is Action.UPDATE and "volumes" in proposal.changing:
        attachments = cloud.kinds["server_volume"]
        # As found, since a volume that the plan replaces or deletes is out of sight with its attachment.
        for one in attachments.referrers(cloud.as_found(), attachments.field["server"], Ref("server").link(server)):
            if one["volume_id"] not in proposal.values["volumes"]:
                yield Found(attachments, one).loss(f"{server['name']}/{one['volume']['name'] or one['volume_id']}")
    if not proposal.deletes:
        return
    doomed, root = doomed_ids(cloud, server, proposal.values), root_volume(cloud, server)
    for volume in (volume for key in doomed for volume in cloud.where(volumes.listing(cloud), id=key)):
        # No option of a server has Nova delete any other volume than the one that it boots.
        yield Found(volumes, volume).loss(volume["name"], is_intended=volume == root)
    if root and root["id"] not in doomed:
        yield SideEffect(f"Its boot volume {root['id']} is kept.")


def for_trial(values: Values) -> Values:
    """How a trial copy boots. It takes its boot volume with it, and the old server keeps the others."""
    return {name: values[name] for name in _NEW_ROOT if name in values} | {"terminate_volume": True}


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
