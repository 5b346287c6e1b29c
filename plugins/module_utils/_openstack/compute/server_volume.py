# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The attachment of a volume to a server, which is done only when Nova and Cinder agree."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

from ..._engine.errors import Failure, ServiceError, Transient
from ..._engine.kind import Health, Kind, Order, Proposal
from ..._engine.marks import Marks, MarkStore
from ..._engine.plan import Blocker
from ..._engine.planning.resolver import Resolver
from ..._engine.provider import Query
from ..._engine.retry import retrying
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.pending import PENDING
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Resource, Text, Values
from ..._engine.waiting import ready, refreshed, settled
from ..api.cloud import OpenStack, path
from ..api.marks import as_metadata, in_metadata
from ..api.rest import rest_kind
from ..volume.attachments import attached_elsewhere, attachment_id, refuse_if_taken
from ..volume.service import CINDER
from .server.boot import own_disks
from .service import NOVA

_ATTACHED, _REQUESTED = "attached", "requested"
_TURNS = 8  # attempts while other servers attach or detach a multiattach volume


def _volume_ids(server: Resource) -> list[str]:
    return [one["id"] for one in server.get("os-extended-volumes:volumes_attached", ())]


def _record(server: Resource, volume: Resource, status: str, device: str | None = None) -> Resource:
    ids = {"id": attachment_id(server["id"], volume["id"]), "server_id": server["id"], "volume_id": volume["id"]}
    return ids | {"status": status, "device": device, "server": server, "volume": volume}


def _attachment(server: Resource, volume: Resource) -> Resource | None:
    """What the two services say about one pair."""
    in_nova = volume["id"] in _volume_ids(server)
    in_cinder = next((one for one in volume.get("attachments", ()) if one["server_id"] == server["id"]), None)
    if not in_cinder:
        if not in_nova:
            return None
        # Cinder only reserves the volumes of a server that is on no host.
        is_offloaded = server["status"] == "SHELVED_OFFLOADED"
        return _record(
            server, volume, _ATTACHED if is_offloaded else f"known to Nova, but {volume['status']} in Cinder"
        )
    status = "detaching" if volume["status"] == "detaching" else _ATTACHED if in_nova else "known only to Cinder"
    return _record(server, volume, status, in_cinder["device"])


def _attachments(cloud: OpenStack, servers: Iterable[Resource]) -> list[Resource]:
    volumes = rest_kind(cloud, "volume").listing(cloud)
    pairs = ((server, volume_id) for server in servers for volume_id in _volume_ids(server))
    found = (
        _attachment(server, volume) for server, volume_id in pairs for volume in cloud.where(volumes, id=volume_id)
    )
    return list(filter(None, found))


def _data_attachments(cloud: OpenStack, servers: Iterable[Resource]) -> list[Resource]:
    """Without the disks that are part of their servers."""
    found = _attachments(cloud, servers)
    return [one for one in found if all(disk["id"] != one["volume_id"] for disk in own_disks(cloud, one["server"]))]


def _latest(cloud: OpenStack, link: Link) -> Resource:
    """A target that the plan replaces is no longer listed, but its link still holds it."""
    return next(iter(cloud.where(rest_kind(cloud, link.kind).listing(cloud), id=link.id)), link.resource)


class _OnTheVolume(MarkStore):
    """An attachment has no metadata, so its marks are the volume's, with the server's id after their names."""

    def read(self, resource: Resource) -> Marks:
        suffix, stored = f".{resource['server_id']}", in_metadata(resource["volume"].get("metadata"))
        return {name.removesuffix(suffix): value for name, value in stored.items() if name.endswith(suffix)}

    def write(self, cloud: OpenStack, kind: Kind[OpenStack], resource: Resource, marks: Marks) -> None:
        volume, server_id = resource["volume"], resource["server_id"]
        metadata = as_metadata({f"{name}.{server_id}": value for name, value in marks.items()})
        for name, value in in_metadata(volume["metadata"]).items():
            holder = name.partition(".")[2]
            if holder == server_id or (holder and not volume["multiattach"]):  # or left by a server that was deleted
                for key in as_metadata({name: value}).keys() - metadata.keys():
                    cloud.remove(CINDER, path("volumes", volume["id"], "metadata", key))
        if metadata:
            url_path = path("volumes", volume["id"], "metadata")
            cloud.request(CINDER, "POST", url_path, {"metadata": metadata}, repeatable=True)


def _ask_nova(cloud: OpenStack, volume: Resource, method: str, url_path: str, body: Any = None) -> None:
    def attempt() -> None:
        try:
            cloud.request(NOVA, method, url_path, body, repeatable=False)
        except ServiceError as error:
            if error.status == 400 and volume["multiattach"] and "status" in error.words:
                busy = Transient(str(error), status=error.status, words=error.words)
                busy.most_attempts = _TURNS
                raise busy from None
            raise

    retrying(attempt, Transient, cloud.deadline)


class ServerVolume(Kind[OpenStack]):
    name = "server_volume"
    summary = "Attach a volume to a server"
    details = (
        "A volume that another server has is an error that names that server, unless its type is multiattach.",
        "The result is the volume. Its C(attachments) give the device that Nova chose.",
    )
    returned_as = "volume"
    mark_store = _OnTheVolume()
    optional_service = CINDER.type
    is_link = True
    fields = (
        Field(
            "server",
            Ref("server", on_delete=OnDelete.PARENT, exact_list="volumes"),
            "The server.",
            Role.KEY,
            required=True,
            wire="server_id",
        ),
        Field("volume", Ref("volume"), "The volume.", Role.KEY, required=True, wire="volume_id"),
        Field(
            "device",
            Text(),
            "A device to ask for, such as V(/dev/vdb). Most hypervisors choose their own, so it is not compared.",
            Role.CREATE_ONLY,
        ),
    )

    def order(self, values: Values) -> Order:
        return Order(follows=("volume", "volume_snapshot"))  # Cinder copies no volume that is half attached

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        found = _attachment(_latest(cloud, identity["server"]), _latest(cloud, identity["volume"]))
        return [found] if found else []

    def everything(self, cloud: OpenStack) -> list[Resource]:
        return _data_attachments(cloud, cloud.kinds["server"].everything(cloud))

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        return _data_attachments(cloud, [target.resource])

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        server, volume = (cloud.kinds[name].refresh(cloud, resource[name]) for name in ("server", "volume"))
        latest = _attachment(server, volume) if server and volume else None
        if latest is None and resource["status"] == _REQUESTED:
            raise Failure(
                "Nova accepted the attachment and then gave it up. "
                f"`openstack server event list {resource['server_id']}` leads to its reason."
            )
        return latest

    def health(self, resource: Resource) -> Health:
        return Health.READY if resource["status"] == _ATTACHED else Health.BUSY

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterable[Blocker]:
        values = proposal.values
        return attached_elsewhere(cloud, values["volume"].resource, values["server"].id) if proposal.builds else ()

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        server, volume, device = values["server"].resource, values["volume"].resource, values.get("device")
        entry = {"id": volume["id"], "volume_id": volume["id"], "server_id": server["id"], "device": device or PENDING}
        forecast = volume | {"status": "in-use", "attachments": [*volume.get("attachments", ()), entry]}
        return _record(server, forecast, _ATTACHED, device)

    def lock(self, values: Values, resource: Resource) -> Hashable:
        return "server", resource["server_id"]

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        server, volume = (
            ready(cloud, cloud.kinds[name], refreshed(cloud, cloud.kinds[name], values[name].resource))
            for name in ("server", "volume")
        )
        refuse_if_taken(cloud, volume, server["id"])
        self.mark_store.write(cloud, self, _record(server, volume, _REQUESTED), marks)
        body = {"volumeId": volume["id"]} | ({"device": values["device"]} if "device" in values else {})
        try:
            url_path = path("servers", server["id"], "os-volume_attachments")
            _ask_nova(cloud, volume, "POST", url_path, {"volumeAttachment": body})
        except ServiceError as error:
            if error.status == 400:
                self._name_the_winner(cloud, volume, server["id"])
            raise
        return _record(server, volume, _REQUESTED)

    @staticmethod
    def _name_the_winner(cloud: OpenStack, volume: Resource, server_id: str) -> None:
        """Another server may have asked for the volume a moment earlier."""
        for other in cloud.kinds["server"].everything(cloud):
            if volume["id"] in _volume_ids(other):
                refuse_if_taken(cloud, volume | {"attachments": [{"server_id": other["id"]}]}, server_id)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        server, volume = resource["server"], resource["volume"]
        if settled(cloud, cloud.kinds["server"], server):
            _ask_nova(cloud, volume, "DELETE", path("servers", server["id"], "os-volume_attachments", volume["id"]))
        self.mark_store.write(cloud, self, resource, {})

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        return cloud.kinds["volume"].present(cloud, resource["volume"], {})


class ServerVolumeInfo(Query[OpenStack]):
    name = "server_volume_info"
    summary = "List which volumes are attached to which servers"
    returned_as = "attachments"
    returns = "Each has C(id), C(server_id), C(server_name), C(volume_id), C(volume_name), C(device) and C(status)."
    fields = (
        Field("server", Ref("server"), "Only this server's attachments.", Role.KEY),
        Field("volume", Ref("volume"), "Only this volume's attachments.", Role.KEY),
    )

    def answer(self, cloud: OpenStack, values: Values) -> list[dict[str, Any]]:
        values = Resolver(missing="Nothing can match.").resolve(cloud, self, values, values)
        servers = [values["server"].resource] if "server" in values else cloud.kinds["server"].everything(cloud)
        return [
            {key: one[key] for key in ("id", "server_id", "volume_id", "device", "status")}
            | {"server_name": one["server"]["name"], "volume_name": one["volume"]["name"]}
            for one in _attachments(cloud.reading_many(), servers)
            if values.get("volume", one["volume_id"]) == one["volume_id"]
        ]
