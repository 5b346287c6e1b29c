# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Volume groups, by which storage drivers give a machine its persistent volumes. They outlive the machine."""

from __future__ import annotations

from ..._engine.errors import ServiceError
from ..._engine.schema.values import Resource
from ..base import dig
from ..client import Request
from ..cloud import Nutanix, member
from .machine_creation import VMS

VOLUME_GROUPS = "/api/volumes/v4.0/config/volume-groups"


def attached(cloud: Nutanix, machine_id: str) -> list[str]:
    """As of now. A group has one entry among the machine's disks for each of its own."""
    vm: Resource = cloud.get(member(VMS, machine_id)) or {}
    groups = (dig(disk, "backingInfo", "volumeGroupExtId") for disk in vm.get("disks", ()))
    return list(dict.fromkeys(filter(None, groups)))


def detach(cloud: Nutanix, machine_id: str, group_id: str) -> None:
    """A task that failed because the storage driver was quicker has the same outcome."""
    path = f"{member(VOLUME_GROUPS, group_id)}/$actions/detach-vm"
    try:
        cloud.perform(
            f"detach volume group {group_id} from machine {machine_id}",
            lambda: Request("POST", path, {"extId": machine_id}, writes=True),
        )
    except ServiceError:
        if group_id in attached(cloud, machine_id):
            raise
