# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Shared file systems."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._engine.errors import Failure, InvalidInput, quoted
from ..._engine.kind import Health, Proposal
from ..._engine.plan import Action, Blocker
from ..._engine.quotas import Share as QuotaShare
from ..._engine.quotas import Usage
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.pending import is_pending
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Integer, Resource, Text, Values
from ..._engine.traits import Beside, Coexisting
from ..._engine.waiting import existing, watch
from ..api.cloud import OpenStack, path
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN, KindQuery
from ..api.marks import Metadata
from ..api.paging import list_all
from ..api.quotas import Counted
from ..api.rest import DESCRIPTION, NAME, rest_kind
from .base import ManilaKind, latest_message
from .service import MANILA
from .share_type import handles_servers

FIXED = Role.FIXED
_PROTOCOLS = ("NFS", "CIFS", "CEPHFS", "GLUSTERFS", "HDFS", "MAPRFS", "LUSTRE", "WEKAFS")
_OWN_KEYS = ("__affinity_same_host", "__affinity_different_host", "__managed_at")
_FAILED_BUT_INTACT = (
    *("extending_error", "shrinking_error", "shrinking_possible_data_loss_error"),
    *("reverting_error", "manage_error", "unmanage_error"),
)
_IN_THE_BACKGROUND = ("migrating", "server_migrating", "backup_creating", "replication_change", "ensuring")
_RECYCLE_BIN_SINCE = "2.69"
_SHARES, _GIGABYTES = Counted(MANILA, "shares"), Counted(MANILA, "gigabytes")


class _MetadataMap(Metadata):
    def parse(self, given: Any) -> dict[str, Any]:
        metadata = super().parse(given)
        for key in (key for key, item in metadata.items() if key in _OWN_KEYS or not item):
            reason = "Manila sets it by itself" if key in _OWN_KEYS else "Manila takes no empty value"
            raise InvalidInput(f"key {quoted(key)}: {reason}, so leave it out.")
        return metadata

    def load(self, observed: Any) -> dict[str, Any]:
        return {key: item for key, item in super().load(observed).items() if key not in _OWN_KEYS}


class _Metadata(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        """Replacing the whole takes the marks away for a moment, so it is only for a key that no URL can name."""
        url, wanted = path("shares", resource["id"], "metadata"), delta.changed["metadata"]
        going = delta.current["metadata"].keys() - wanted.keys()
        if any("/" in key or key in (".", "..") for key in going):
            kept = {key: item for key, item in resource["metadata"].items() if key not in (*going, *_OWN_KEYS)}
            cloud.put(MANILA, url, {"metadata": kept | wanted})
            return
        for key in going:
            cloud.remove(MANILA, url + path(key))
        if wanted:
            cloud.request(MANILA, "POST", url, {"metadata": wanted}, repeatable=True)


class _Size(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        kind, size = cloud.kinds["share"], delta.changed["size"]
        shrinks = size < resource["size"]
        if shrinks and not delta.wanted.get("allow_shrink"):
            raise Failure(f"since the plan was made, it has grown to {resource['size']} GiB. Run again to plan anew.")
        action = {"shrink" if shrinks else "extend": {"new_size": size}}
        cloud.post(MANILA, path("shares", resource["id"], "action"), action)
        if not delta.wait:
            return
        # A back end that refuses, as it does to shrink below the data, leaves the share available.
        done = watch(cloud, kind, resource, "to get its size", lambda now: kind.health(now) is not Health.BUSY)
        if (latest := existing(kind, resource, done))["size"] != size:
            reason = latest_message(cloud, resource["id"]) or "Manila gives no reason."
            raise Failure(f"it still has {latest['size']} GiB, and is {latest['status']}. {reason}")


class _Usage(Usage):
    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[QuotaShare]:
        yield from _SHARES.takes(cloud, proposal)
        if (growth := proposal.values.get("size", 0) - proposal.resource.get("size", 0)) > 0 and proposal.builds:
            yield _GIGABYTES.share(cloud, growth)

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[QuotaShare]:
        yield from _SHARES.frees(cloud, proposal)
        if proposal.deletes:
            yield _GIGABYTES.share(cloud, proposal.resource["size"], of=proposal.resource["id"])


def _deletion_blockers(cloud: OpenStack, share: Resource) -> Iterator[Blocker]:
    if share.get("has_replicas"):
        yield Blocker("it has replicas. Delete those first.")
    if share.get("share_group_id"):
        yield Blocker(f"it is in the share group {share['share_group_id']}. Delete it through that.")
    snapshots = cloud.get(MANILA, "/snapshots", {"share_id": share["id"]}) if share.get("snapshot_support") else {}
    for snapshot in snapshots.get("snapshots", ()):
        yield Blocker(f"it has the snapshot {quoted(snapshot['name'] or '')} ({snapshot['id']}). Delete that first.")


def _recycle_bin(cloud: OpenStack) -> list[Resource]:
    if not cloud.speaks(MANILA, _RECYCLE_BIN_SINCE):
        return []
    kind = rest_kind(cloud, "share")
    query = kind.query(kind.listing(cloud), {}) | {"is_soft_deleted": True}
    return list_all(cloud, MANILA, kind.collection + kind.list_suffix, kind.plural, query)


def _creation_blockers(cloud: OpenStack, name: str) -> Iterator[Blocker]:
    """An empty share in its place would hide that the data is about to go."""
    for share in (one for one in cloud.derived(_recycle_bin) if name in (one["name"], one["id"])):
        yield Blocker(
            f"it is in the recycle bin ({share['id']}) until {share.get('scheduled_to_be_deleted_at')}. Bring it back "
            "with `openstack share restore`, or delete it for good with `openstack share delete` and its id."
        )


class Share(ManilaKind, Coexisting[OpenStack]):
    name = "share"
    summary = "Manage a shared file system"
    details = (
        "Nobody can mount a share until M(plumbline.cloud.share_access) lets them.",
        "The result has C(export_location), the preferred path to mount, and all paths in C(export_locations).",
    )
    collection, singular, plural = "/shares", "share", "shares"
    sdk_class = "shared_file_system.v2.share.Share"
    usage = _Usage()
    deletion_is_repeatable = False  # Manila refuses to delete what it is already deleting
    holds_data = deletion_clears_failure = True
    busy_states = (
        *("creating", "creating_from_snapshot", "deleting", "deferred_deleting", "extending", "shrinking"),
        *("reverting", "backup_restoring", "manage_starting", "unmanage_starting"),
    )
    failed_states = (
        "error",
        "error_deleting",
        "error_deferred_deleting",
        "backup_restoring_error",
        *_FAILED_BUT_INTACT,
    )
    fields = (
        NAME,
        DESCRIPTION,
        Field("share_protocol", Text(_PROTOCOLS), "How it is mounted.", FIXED, default="NFS", wire="share_proto"),
        Field("share_type", Ref("share_type"), "The type. Without it, the cloud's default.", FIXED),
        Field(
            "share_network",
            Ref("share_network"),
            "The network that its server is on, for a type whose driver handles share servers.",
            FIXED,
            wire="share_network_id",
        ),
        Field("availability_zone", Text(), "The zone to keep it in.", FIXED),
        Field("is_public", Boolean(), "Whether every project sees it.", cloud_default=False, unset=Unset.REFUSED),
        Field(
            "size",
            Integer(least=1),
            "The size in GiB. A share grows in place, and shrinks in place with O(allow_shrink).",
            required_to_create=True,
            facet=_Size(),
        ),
        Field(
            "allow_shrink",
            Boolean(),
            "Let a smaller O(size) shrink the share. The task fails if the back end finds that the data does not fit.",
            Role.SETTING,
            default=False,
        ),
        Field("metadata", _MetadataMap(Text(longest=1023, free=True)), "The exact metadata.", facet=_Metadata()),
    )

    def fetch(self, cloud: OpenStack, url_path: str) -> Resource | None:
        """A share in the recycle bin is in no listing, but still answers to its id."""
        share = super().fetch(cloud, url_path)
        return None if share and share.get("is_soft_deleted") else share

    def health(self, resource: Resource) -> Health:
        return Health.OCCUPIED if resource.get("status") in _IN_THE_BACKGROUND else super().health(resource)

    def fault(self, cloud: OpenStack, resource: Resource) -> str:
        return latest_message(cloud, resource["id"])

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        share_type = values.get("share_type") if resource is None else None
        needs_network = handles_servers(share_type.resource) if share_type else None
        if needs_network is not None and needs_network != bool(values.get("share_network")):
            raise InvalidInput(f"a share of this type {'needs a' if needs_network else 'takes no'} share_network.")
        return values

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        values, share_type = super().inherit(cloud, replacement), replacement.values.get("share_type")
        if share_type and handles_servers(share_type.resource) is False and "share_network" not in replacement.values:
            values.pop("share_network", None)
        return values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        share, values = proposal.resource, proposal.values
        if proposal.action is Action.REPLACE and share["status"] in _FAILED_BUT_INTACT:
            yield Blocker("Its data is intact, so `allow_replace` does not apply. Ask an admin to reset its state.")
        shrinks = proposal.action is Action.UPDATE and "size" in proposal.changing and values["size"] < share["size"]
        if shrinks and not values.get("allow_shrink"):
            yield Blocker(
                f"size: it has {share['size']} GiB, and {values['size']} would shrink it. Set `allow_shrink: true`, "
                "give its present size, or name `size` in `ignore_changes`."
            )
        if proposal.action is Action.CREATE and not proposal.replaced:
            yield from _creation_blockers(cloud, values["name"])
        if proposal.deletes:
            yield from _deletion_blockers(cloud, share)

    def beside(self, cloud: OpenStack, creation: Proposal) -> Beside | None:
        return Beside(creation.values)

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return super().draft(cloud, values) | self.create_body(cloud, values) | {"status": "available"}

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        return self.body(values) | {"size": values.get("size"), "metadata": values.get("metadata", {})}

    def update_body(self, resource: Resource, delta: Delta) -> dict[str, Any]:
        """Manila ignores `name` and `description` here."""
        return {key if key == "is_public" else f"display_{key}": item for key, item in self.body(delta.changed).items()}

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        url = self.url(resource, "export_locations")
        found = [] if is_pending(resource["id"]) else cloud.get(MANILA, url)["export_locations"]
        for_users = [one for one in found if not one.get("is_admin_only")]
        paths = [one["path"] for one in sorted(for_users, key=lambda one: (not one.get("preferred"), one["path"]))]
        shown = super().present(cloud, resource, values)
        return shown | {"export_location": next(iter(paths), None), "export_locations": paths}


class ShareInfo(KindQuery):
    name = "share_info"
    summary = "List shared file systems"
    kind, returned_as = "share", "shares"
    fields = (
        NAME_PATTERN,
        Field("status", Text(), "Only those with this status, such as V(available).", Role.KEY),
        ALL_PROJECTS,
        FILTERS,
    )
