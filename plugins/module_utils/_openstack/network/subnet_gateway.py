# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Changes a subnet's gateway address, which Neutron refuses for as long as a router has that address."""

from __future__ import annotations

import ipaddress
from collections.abc import Callable, Iterator

from ..._engine.errors import ServiceError
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.schema.pending import is_pending
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from . import ranges
from .port_holders import Holder, holder_of, port_at
from .router_dependants import keeping_interface
from .router_links import INTERFACE_OWNERS, awaited_router, move, moves_in_place


def _moving_router(cloud: OpenStack, subnet: Resource, new: str | None) -> Holder | None:
    """The router that has the gateway address, or that an interrupted run has taken off it."""
    port = port_at(cloud, subnet, subnet["gateway_ip"])
    if port and port["device_id"] and port["device_owner"] in INTERFACE_OWNERS:
        return holder_of(port)
    waiting = port_at(cloud, subnet, new)
    return Holder("router", awaited_router(waiting)) if waiting and awaited_router(waiting) else None


def _changes(proposal: Proposal) -> bool:
    return proposal.action is Action.UPDATE and "gateway_ip" in proposal.changing


def blockers(cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
    """All that Neutron would refuse must be known before the router moves."""
    subnet, new = proposal.resource, proposal.values.get("gateway_ip")
    if not _changes(proposal) or is_pending(new):
        return
    for pool in (subnet | proposal.values)["allocation_pools"] if new else ():
        if not any(map(is_pending, pool.values())) and _is_between(pool["start"], str(new), pool["end"]):
            yield Blocker(
                f"gateway_ip: {new} is in the allocation pool {pool['start']} to {pool['end']}. "
                "Give `allocation_pools` that leave it out."
            )
    if router := _moving_router(cloud, subnet, new):
        yield from _obstacles(cloud, subnet, router, new)


def _obstacles(cloud: OpenStack, subnet: Resource, router: Holder, new: str | None) -> Iterator[Blocker]:
    subject, found = f"gateway_ip: {router.described(cloud)}", router.resource(cloud)
    advice = "Take the subnet out of its `interfaces` first."
    if not found:
        yield Blocker(f"{subject}, of another project, has {subnet['gateway_ip']}. {advice}", frozenset({router}))
    elif not new or not ranges.holds(subnet, new):
        message = f"{subject} has {subnet['gateway_ip']}, and needs an address in the subnet. {advice}"
        yield Blocker(message, frozenset({router}))
    elif (rival := port_at(cloud, subnet, new)) and awaited_router(rival) != router.id:
        holder = holder_of(rival)
        message = f"{subject} cannot move to {new}, which {holder.described(cloud)} has."
        yield Blocker(message, frozenset({router, holder, ("port", rival["id"])}))
    elif not moves_in_place(new):
        yield from keeping_interface(cloud, found, subnet, f"{subject} has to come off to move, but")


def _is_between(*addresses: str) -> bool:
    first, middle, last = (int(ipaddress.ip_address(address)) for address in addresses)
    return first <= middle <= last


def effects(cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
    new = proposal.values.get("gateway_ip")
    if _changes(proposal) and new and (router := _moving_router(cloud, proposal.resource, new)):
        yield SideEffect(
            f"Router {router.id} moves to the new gateway address. "
            "Hosts that still use the old one are cut off until they renew their leases."
        )


def change(cloud: OpenStack, subnet: Resource, new: str, update_subnet: Callable[[], None]) -> None:
    """The subnet is updated last, so that a rerun after a kill still sees a difference and finishes the move."""
    holder = _moving_router(cloud, subnet, new)
    router = holder.resource(cloud) if holder else None
    if router:
        move(cloud, router, subnet["id"], new)
    try:
        update_subnet()
    except ServiceError as error:
        if router and not error.uncertain_for:
            move(cloud, router, subnet["id"], subnet["gateway_ip"])
        raise
