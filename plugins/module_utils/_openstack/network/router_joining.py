# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What keeps a router from joining a subnet. Neutron would refuse only once a run has made other changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from ..._engine.errors import quoted
from ..._engine.plan import Blocker
from ..._engine.schema.pending import PENDING, is_pending
from ..._engine.schema.values import Resource, Values
from ..api.cloud import OpenStack
from ..api.rest import rest_kind
from . import ranges
from .port_holders import holder_of, interface_id, port_at
from .router_links import awaited_router, interface_rows


def address_blockers(cloud: OpenStack, router: Resource, interface: Values) -> Iterator[Blocker]:
    """Why the router cannot take the interface's `portip`, or else the gateway address of its `subnet`."""
    subnet, portip = ranges.subnet_of(cloud, interface["subnet"]), interface.get("portip")
    where = f"subnet {quoted(subnet.get('name') or subnet['id'])}"
    address = portip or subnet.get("gateway_ip", PENDING)
    if address is None:
        message = f"{where} has no gateway address for the router to take. Give `portip`."
        yield Blocker(message, frozenset({("subnet", subnet["id"])}), or_updating=("gateway_ip",))
    elif (portip and is_pending(portip)) or "network_id" not in subnet:  # check mode may assume the subnet
        return
    elif (first := _first_to_ask(cloud, router, subnet, address)) != router.get("name"):
        yield Blocker(f"router {quoted(first)} is to have the same address in {where}. Give one of them a `portip`.")
    elif (port := port_at(cloud, subnet, address)) and not _is_own(cloud, router, port):
        holder = holder_of(port)
        ties = {holder, ("port", port["id"]), ("server_interface", port["id"])}
        if holder.kind == "router":
            ties.add(("router_interface", interface_id(holder.id, subnet["id"])))
        elif not portip:  # only a router would follow the subnet to another gateway address
            ties.add(("subnet", subnet["id"]))
        remedy = "Take the subnet off that router" if holder.kind == "router" else "Free the address"
        yield Blocker(
            f"{address} in {where} is in use by {holder.described(cloud)}. {remedy} first, or give another `portip`.",
            frozenset(ties),
            or_becoming=partial(_frees, subnet["id"], address),
        )


def _first_to_ask(cloud: OpenStack, router: Resource, subnet: Resource, address: str) -> str | None:
    """The name of the first router to which this plan gives the address. The store lasts as long as the plan."""
    return cloud.store.once((_first_to_ask, subnet["id"], address), lambda: router.get("name"))


def _is_own(cloud: OpenStack, router: Resource, port: Resource) -> bool:
    """A router that is yet to be created may just have been, by another run of the same task."""
    holder = holder_of(port)
    router_id = holder.id if holder.kind == "router" else awaited_router(port)
    if not router_id or not is_pending(router["id"]):
        return bool(router_id == router["id"])
    other = cloud.kinds["router"].refresh(cloud, {"id": router_id})
    return other is not None and (other["name"], other["project_id"]) == (router["name"], cloud.project_id)


def _frees(subnet_id: str, address: str, values: Values) -> bool:
    """Given the new values of a router, a router_interface, a port or the subnet."""
    if "interfaces" in values:
        return all(one.get("portip", address) != address for one in values["interfaces"] if one["subnet"] == subnet_id)
    if "fixed_ips" in values:
        return all(one.get("ip_address", address) != address for one in values["fixed_ips"])
    return values.get("portip", values.get("gateway_ip")) not in (None, address)


def joined_subnets(cloud: OpenStack, router_id: str) -> list[Resource]:
    """Those in the task's project."""
    ids = {one["subnet_id"] for one in interface_rows(cloud, {"id": router_id})}
    return [one for one in cloud.where(rest_kind(cloud, "subnet").listing(cloud)) if one["id"] in ids] if ids else []


def overlap_blockers(router: Resource, subnet: Resource, others: Iterable[Resource]) -> Iterator[Blocker]:
    for other in others:
        if other["id"] != subnet["id"] and ranges.overlap(subnet, other):
            yield Blocker(
                f"subnet {quoted(subnet['name'])} ({subnet['cidr']}) overlaps subnet {quoted(other['name'])} "
                f"({other['cidr']}), and a router can join only one of them.",
                frozenset({("router_interface", interface_id(router["id"], other["id"])), ("subnet", other["id"])}),
            )
