# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a server takes of the quotas, with its ports, boot volume and floating IPs."""

from __future__ import annotations

from collections.abc import Iterator

from ...._engine.kind import Proposal
from ...._engine.plan import Action
from ...._engine.quotas import Share, Usage
from ...api.cloud import OpenStack
from ...api.quotas import Counted
from ...api.rest import rest_kind
from ...network.floating.usage import freed_by_holder, taken_by_holder
from ...network.usage import PORTS
from ...volume.usage import VolumeUsage, held_by, new_volume
from ..service import NOVA
from . import boot, disks
from .addresses import FLOATING
from .ports import NICS, as_nic, ordered_ports

_SERVERS = Counted(NOVA, "instances")
_SIZES = {"vcpus": Counted(NOVA, "cores"), "ram": Counted(NOVA, "ram")}


def _resizing(cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
    """Negative amounts for what shrinks."""
    if proposal.action is Action.UPDATE and "flavor" not in proposal.changing:
        return
    new, old = {} if proposal.deletes else proposal.values["flavor"].resource, proposal.resource.get("flavor", {})
    yield from (quota.share(cloud, new.get(size, 0) - old.get(size, 0)) for size, quota in _SIZES.items())


def _plugging(cloud: OpenStack, proposal: Proposal) -> tuple[int, list[str]]:
    """How many ports Nova makes, and the ids of those that the server drops."""
    server = proposal.resource
    if proposal.action is Action.UPDATE and "nics" not in proposal.changing:
        return 0, []
    current = NICS.load(map(as_nic, ordered_ports(cloud, server))) if server else []
    pairing = NICS.pair([] if proposal.deletes else proposal.values.get("nics", []), current)
    return sum("port" not in nic for nic in pairing.missing), [nic["port_id"] for nic in pairing.extra]


class ServerUsage(Usage):
    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        server, values = proposal.resource, proposal.values
        yield from _SERVERS.takes(cloud, proposal)
        yield from _resizing(cloud, proposal)
        yield PORTS.share(cloud, _plugging(cloud, proposal)[0])
        yield from taken_by_holder(cloud, FLOATING, proposal)
        if not server and boot.wants_root_volume(values) and "boot_volume" not in values:
            # Nova asks for the volume only once it has accepted the server.
            shares = new_volume(cloud, boot.root_size(values), values.get("volume_type"))
            yield from (share._replace(is_late=True) for share in shares)
        elif change := disks.root_update(cloud, proposal):
            yield from VolumeUsage().takes(cloud, change)

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        yield from _SERVERS.frees(cloud, proposal)
        yield from (share._replace(amount=-share.amount) for share in _resizing(cloud, proposal) if share.amount < 0)
        yield from (PORTS.share(cloud, of=port_id) for port_id in _plugging(cloud, proposal)[1])
        yield from freed_by_holder(cloud, FLOATING, proposal)
        if change := disks.root_update(cloud, proposal):
            yield from VolumeUsage().frees(cloud, change)
        for volume_id in disks.doomed_ids(cloud, proposal.resource, proposal.values) if proposal.deletes else ():
            for volume in cloud.where(rest_kind(cloud, "volume").listing(cloud), id=volume_id):
                yield from held_by(cloud, volume)


class InterfaceUsage(Usage):
    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        if "port" not in proposal.values:
            yield from PORTS.takes(cloud, proposal)

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        return PORTS.frees(cloud, proposal)
