# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Reads Nova's quotas."""

from __future__ import annotations

from collections.abc import Mapping

from ..._engine.errors import Failure
from ..._engine.quotas import Room
from ..api.cloud import OpenStack
from ..api.quotas import ask, room
from ..api.service import Service
from ..identity.service import KEYSTONE

_QUOTAS = {
    "instances": ("servers", "totalInstancesUsed", "maxTotalInstances"),
    "cores": ("cores", "totalCoresUsed", "maxTotalCores"),
    "ram": ("MiB of memory", "totalRAMUsed", "maxTotalRAMSize"),
    "server_groups": ("server groups", "totalServerGroupsUsed", "maxServerGroups"),
}
_UNIFIED = ("servers", "class:VCPU", "class:PCPU", "class:MEMORY_MB", "server_groups", "server_metadata_items")


def read_quotas(cloud: OpenStack, service: Service, project: str, wanted: Mapping[str, int]) -> dict[str, Room]:
    other = {} if project == cloud.token_project else {"tenant_id": project}
    limits = ask(cloud, service, "/limits", **other)["limits"]["absolute"]
    rooms = {
        name: room(service, what, limits.get(used, 0), limits.get(most, -1))
        for name, (what, used, most) in _QUOTAS.items()
    }
    # Under unified limits, one that nobody has registered shows as 0 though it may not be enforced, and a flavor's
    # cores and memory may count as other classes of resources.
    tight = (name for name, one in rooms.items() if name in wanted and 0 <= one.limit < one.used + wanted[name])
    doubtful = [name for name in tight if name in ("cores", "ram") or not rooms[name].limit]
    if doubtful and (limits.get("maxServerMeta") == 0 or _may_be_unified(cloud)):
        rooms |= {name: rooms[name]._replace(is_certain=False) for name in doubtful}
    return rooms


def _may_be_unified(cloud: OpenStack) -> bool:
    try:
        registered = ask(cloud, KEYSTONE, "/registered_limits")["registered_limits"]
    except Failure:
        return True
    return any(one["resource_name"] in _UNIFIED for one in registered)
