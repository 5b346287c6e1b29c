# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The filtering and the security groups that a port has when nobody chooses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Resource
from ..._engine.traits import Loan
from ..api.cloud import OpenStack


def filters_by_default(cloud: OpenStack, port: Resource) -> bool:
    """Whether a new port on the same network has port security."""
    networks = cloud.kinds["network"].lookup(cloud, port["network_id"], {})
    return all(network.get("port_security_enabled", True) for network in networks)


def default_groups(cloud: OpenStack) -> list[Link]:
    groups = cloud.kinds["security_group"].find(cloud, {"name": "default"})
    return list(map(Ref("security_group").link, groups))


def group_loans(cloud: OpenStack, ports: Iterable[Resource]) -> Iterator[Loan]:
    for group_id in dict.fromkeys(one for port in ports for one in port.get("security_groups", ())):
        default = next((one for one in default_groups(cloud) if one == group_id), None)
        yield Loan("security_groups", default or Ref("security_group").link({"id": group_id}), default is not None)
