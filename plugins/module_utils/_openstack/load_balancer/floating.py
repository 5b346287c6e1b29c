# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The floating IP that a load balancer's own options ask for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..._engine.errors import InvalidInput
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.pending import PENDING
from ..._engine.schema.values import Address, Boolean, Resource, Text, Values
from ..api.cloud import OpenStack
from ..network.floating.addresses import default_network, is_address, is_wanted
from ..network.floating.holder import HANDED_OVER, HolderFacet, Placement
from ..network.floating.options import ALLOW_MOVE, NETWORK_OR_ADDRESS

_SPELLINGS = ("floating_ip_address", "floating_ip_network")  # the more precise comes first


class _Floating(HolderFacet):
    holder_kind = "loadbalancer"

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {"floating_ip": next(iter(self.held(cloud, resource)), None)}

    def port_ids(self, cloud: OpenStack, holder: Resource) -> list[str]:
        return list(filter(None, [holder.get("vip_port_id")]))

    def missing(self, cloud: OpenStack, holder: Resource, values: Values) -> list[Placement]:
        wanted = values.get("floating_ip")
        if not wanted or any(is_wanted(address, wanted) for address in self.held(cloud, holder)):
            return []
        return [Placement(holder.get("vip_port_id") or values.get("vip_port"), wanted)]

    def surplus(self, cloud: OpenStack, holder: Resource, values: Values) -> list[Resource]:
        addresses = self.held(cloud, holder) if "floating_ip" in values else []
        return [] if any(is_wanted(address, values["floating_ip"]) for address in addresses) else addresses

    def releases(self, values: Values, *, deleting: bool) -> bool | None:
        return values.get("delete_floating_ip")


FLOATING = _Floating()


FIELDS = (
    Field(
        "floating_ip",
        NETWORK_OR_ADDRESS,
        "An external network, for a floating IP from it, or an address that the project has.",
        facet=FLOATING,
        clearable=True,
    ),
    Field(
        "floating_ip_address",
        Address(),
        "The same as O(floating_ip) with an address.",
        Role.SETTING,
        aliases=("public_ip_address",),
    ),
    Field(
        "floating_ip_network",
        Text(),
        "The same as O(floating_ip) with a network.",
        Role.SETTING,
        aliases=("public_network",),
    ),
    Field(
        "assign_floating_ip",
        Boolean(),
        "Whether it has a floating IP, where no other option names one.",
        Role.SETTING,
        aliases=("auto_public_ip",),
    ),
    Field(
        "delete_floating_ip",
        Boolean(),
        "Whether an address that it gives up is released. If omitted, only one that was allocated for it is.",
        Role.SETTING,
        aliases=("delete_public_ip",),
    ),
    ALLOW_MOVE,
)


def asks_for_one(values: Values) -> bool:
    return bool(values.get("floating_ip") or values.get("assign_floating_ip"))


def prepare(values: Values) -> Values:
    named = [values[name] for name in _SPELLINGS if name in values]
    if named and "floating_ip" in values:
        raise InvalidInput(f"give floating_ip, or else {' or '.join(_SPELLINGS)}.")
    rest = {name: value for name, value in values.items() if name not in _SPELLINGS}
    if named:
        return rest | {"floating_ip": named[0]}
    return ({"floating_ip": ""} if values.get("assign_floating_ip") is False else {}) | rest


def inherit(cloud: OpenStack, old: Resource, declared: Values) -> Values:
    """The old one's very address, unless the declaration asks for another or for none."""
    for address in FLOATING.held(cloud, old):
        if "floating_ip" not in declared or is_wanted(address, declared["floating_ip"]):
            return {"floating_ip": address["floating_ip_address"]} | HANDED_OVER.set([address])
    return {}


def complete(cloud: OpenStack, values: Values, balancer: Resource) -> Values:
    if "floating_ip" not in values and values.get("assign_floating_ip") and not FLOATING.held(cloud, balancer):
        parts = (values[name].resource for name in ("vip_subnet", "vip_port") if values.get(name))
        inner = [balancer.get("vip_network_id"), values.get("vip_network"), *(one.get("network_id") for one in parts)]
        values = values | {"floating_ip": default_network(cloud, inner)}
    FLOATING.check(cloud, balancer, values)
    return values


def present(cloud: OpenStack, balancer: Resource, values: Values) -> dict[str, Any] | None:
    """In check mode, an address that it does not have yet is a forecast."""
    wanted, address = values.get("floating_ip"), next(iter(FLOATING.held(cloud, balancer)), None)
    if wanted is not None and not NETWORK_OR_ADDRESS.matches(wanted, NETWORK_OR_ADDRESS.load(address)):
        forecast = {"id": PENDING, "floating_ip_address": wanted if is_address(wanted) else PENDING}
        address = forecast if wanted else None
    return address and cloud.kinds["floating_ip"].present(cloud, address, {})
