# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What networks, subnets, routers and security groups take of Neutron's quotas."""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.kind import Proposal
from ..._engine.quotas import Share
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.quotas import Counted
from ..api.rest import rest_kind
from .service import NEUTRON

PORTS = Counted(NEUTRON, "port")


class WithOwnPorts(Counted):
    """Neutron makes ports for routers and DHCP. No quota stops those, but they count as used until they go."""

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        yield from super().frees(cloud, proposal)
        if proposal.deletes or "interfaces" in proposal.changing:
            for port in cloud.having(rest_kind(cloud, "port").listing(cloud), _made_for, [proposal.resource.get("id")]):
                yield PORTS.share(cloud, of=port["id"])


def _made_for(port: Resource) -> list[str]:
    ties = [port["network_id"], port["device_id"], *(one["subnet_id"] for one in port["fixed_ips"])]
    return ties if port["device_owner"].startswith("network:") else []
