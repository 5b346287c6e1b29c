# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whether an address fits the subnets as the plan leaves them."""

from __future__ import annotations

import ipaddress
from collections.abc import Hashable, Iterator
from functools import lru_cache

from ..._engine.errors import joined, quoted
from ..._engine.plan import Blocker
from ..._engine.schema.pending import is_pending
from ..._engine.schema.references import Link
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.rest import Listing, rest_kind

_UNDELEGATED = "::/64"
_network = lru_cache(maxsize=4096)(ipaddress.ip_network)  # a router compares each pair of its subnets


def subnet_of(cloud: OpenStack, link: Link) -> Resource:
    """A link that was read off another resource holds only an id."""
    if link.pending or "cidr" in link.resource:
        return link.resource
    return next(iter(cloud.kinds["subnet"].lookup(cloud, link.id, {})), link.resource)


def subnets_on(cloud: OpenStack, network: Link, address: str | None = None) -> Iterator[Resource]:
    """All, or those that may hold the address.

    The project's own come first, so a caller that stops there saves a read. They may then come again.
    """
    kind = rest_kind(cloud, "subnet")
    for listing in [kind.listing(cloud), *([] if network.pending else [kind.visible()])]:
        yield from (
            overlapping(cloud, listing, network, address) if address else cloud.where(listing, network_id=network)
        )


def overlapping(cloud: OpenStack, listing: Listing, network: Link, cidr: str) -> list[Resource]:
    """The network's subnets that may share an address with this range. Of two that do, one starts with the other."""
    starts = _starts(cidr)
    wanted = [None, ("within", starts[-1]), *(("is", start) for start in starts)]
    return cloud.having(listing, _range_keys, wanted, network_id=network)


def _range_keys(subnet: Resource) -> list[Hashable]:
    if not has_range(subnet):
        return [None]
    starts = _starts(subnet["cidr"])
    return [("is", starts[-1]), *(("within", start) for start in starts)]


def _starts(cidr: str) -> list[str]:
    """The family and the bits of each range that holds this one, from the widest to itself."""
    block = ipaddress.ip_network(cidr)
    bits = f"{block.version}{int(block.network_address):0{block.max_prefixlen}b}"
    return [bits[: length + 1] for length in range(block.prefixlen + 1)]


def has_range(subnet: Resource) -> bool:
    """It is not known for a subnet that is out of sight, or that a pool is yet to give one."""
    return bool(subnet.get("cidr")) and not is_pending(subnet["cidr"])


def holds(subnet: Resource, address: str) -> bool:
    """Whether the address is known to be in the subnet."""
    return has_range(subnet) and ipaddress.ip_address(address) in ipaddress.ip_network(subnet["cidr"])


def overlap(subnet: Resource, other: Resource) -> bool:
    """Whether they are known to. Subnets that wait for a delegated prefix all have the same placeholder."""
    if not all(has_range(one) and one["cidr"] != _UNDELEGATED for one in (subnet, other)):
        return False
    return _network(subnet["cidr"]).overlaps(_network(other["cidr"]))


def may_hold(subnet: Resource, address: str) -> bool:
    return not has_range(subnet) or holds(subnet, address)


def outside(
    cloud: OpenStack, option: str, address: str | None, network: Link | None, subnet: Link | None = None
) -> Iterator[Blocker]:
    """A blocker if the address is not in the subnet, or without one in any subnet of the network."""
    if not address or is_pending(address):
        return
    if subnet:
        if not may_hold(found := subnet_of(cloud, subnet), address):
            yield Blocker(f"{option} {address} is outside subnet {quoted(found['name'])}, which has {found['cidr']}.")
    elif network and not any(subnets_on(cloud, network, address)):
        cidrs = {one["cidr"] for one in subnets_on(cloud, network)}
        if cidrs:
            yield Blocker(f"{option} {address} is in no subnet of its network, which has {joined(sorted(cidrs))}.")
