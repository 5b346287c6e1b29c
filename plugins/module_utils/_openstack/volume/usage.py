# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What volumes, snapshots and backups take of Cinder's quotas, in all and for their type."""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.kind import Proposal
from ..._engine.plan import Action
from ..._engine.quotas import Share, Usage
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.quotas import Counted
from .service import CINDER
from .sources import copied_source


def _shares(
    cloud: OpenStack, amounts: dict[str, int], volume_type: str | None, of: str | None = None
) -> Iterator[Share]:
    """Where Cinder chooses the type, only the totals are known."""
    for suffix in ("", f"_{volume_type}") if volume_type else ("",):
        yield from (Counted(CINDER, name + suffix).share(cloud, amount, of=of) for name, amount in amounts.items())


def new_volume(cloud: OpenStack, size: int, volume_type: str | None = None) -> Iterator[Share]:
    return _shares(cloud, {"volumes": 1, "gigabytes": size}, volume_type)


def held_by(cloud: OpenStack, volume: Resource) -> Iterator[Share]:
    return _shares(cloud, {"volumes": 1, "gigabytes": volume["size"]}, volume["volume_type"], volume["id"])


def growth(cloud: OpenStack, volume: Resource, size: int) -> Iterator[Share]:
    return _shares(cloud, {"gigabytes": size - volume["size"]}, volume["volume_type"])


class VolumeUsage(Usage):
    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        volume, values = proposal.resource, proposal.values
        if proposal.action is Action.CREATE:
            source = copied_source(values)
            copied = source.resource if source else {}
            size = values.get("size") or copied.get("size") or 0
            yield from new_volume(cloud, size, values.get("volume_type") or copied.get("volume_type"))
        elif "volume_type" in proposal.changing:
            size = values["size"] if "size" in proposal.changing else volume["size"]
            yield from _shares(cloud, {"gigabytes": size - volume["size"]}, None)
            yield Counted(CINDER, f"volumes_{values['volume_type']}").share(cloud)
            yield Counted(CINDER, f"gigabytes_{values['volume_type']}").share(cloud, size)
        elif "size" in proposal.changing:
            yield from growth(cloud, volume, values["size"])

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        if proposal.deletes:
            yield from held_by(cloud, proposal.resource)
        elif proposal.resource and "volume_type" in proposal.changing:
            yield from (
                one for one in held_by(cloud, proposal.resource) if one.quota.name not in ("volumes", "gigabytes")
            )


class SnapshotUsage(Usage):
    """A cloud may leave snapshots out of its GiB without saying so. They therefore free GiB, but take none."""

    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        if proposal.action is Action.CREATE:
            yield from _shares(cloud, {"snapshots": 1}, proposal.values["volume"].resource.get("volume_type"))

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        if proposal.deletes:
            snapshot = proposal.resource
            volumes = cloud.kinds["volume"].lookup(cloud, snapshot["volume_id"], {})
            volume_type = volumes[0]["volume_type"] if volumes else None
            yield from _shares(cloud, {"snapshots": 1, "gigabytes": snapshot["size"]}, volume_type, snapshot["id"])


class BackupUsage(Usage):
    """An incremental backup counts with the whole size of its volume too."""

    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        if proposal.action is Action.CREATE:
            size = proposal.values["volume"].resource.get("size") or 0
            yield from _shares(cloud, {"backups": 1, "backup_gigabytes": size}, None)

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        if proposal.deletes:
            backup = proposal.resource
            yield from _shares(cloud, {"backups": 1, "backup_gigabytes": backup["size"] or 0}, None, backup["id"])
