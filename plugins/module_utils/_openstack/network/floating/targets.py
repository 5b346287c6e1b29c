# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The fixed address that a floating IP leads to, as users name it: by server, port, network or the address itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...._engine.errors import InvalidInput, joined, quoted
from ...._engine.planning.resolver import name_of
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Field, Unset
from ...._engine.schema.references import OnDelete, Ref
from ...._engine.schema.values import Address, Resource, Values
from ...api.cloud import OpenStack
from ...api.rest import rest_kind
from ..port_holders import Holder, holder_of
from .addresses import holder_of_address
from .assignment import Assignment, detach

NOWHERE: Values = {"server": "", "port": ""}


class Target(NamedTuple):
    port: Resource
    fixed_address: str

    def described(self, cloud: OpenStack) -> str:
        network = name_of(cloud, Ref("network").link({"id": self.port["network_id"]}))
        return f"{self.fixed_address} on network {quoted(network)} (port {self.port['id']})"


def has_target(values: Values) -> bool:
    return any(values.get(field.name) for field in TARGET_FIELDS)


def targets(cloud: OpenStack, values: Values) -> list[Target]:
    """Every IPv4 address that fits all of the given values."""
    attributes = {"port": "id", "server": "device_id", "nat_destination": "network_id"}
    filters = {attribute: values[name] for name, attribute in attributes.items() if values.get(name)}
    return [
        Target(port, address)
        for port in cloud.where(rest_kind(cloud, "port").listing(cloud), **filters)
        for address in (fixed["ip_address"] for fixed in port["fixed_ips"])
        if ":" not in address and values.get("fixed_address", address) == address
    ]


def only_target(cloud: OpenStack, values: Values) -> Target | None:
    found = targets(cloud, values)
    if len(found) > 1:
        raise InvalidInput(
            f"the floating IP could lead to {joined(sorted(target.described(cloud) for target in found), ' or ')}. "
            "Choose one with `nat_destination`, `fixed_address` or `port`."
        )
    return next(iter(found), None)


def no_target(cloud: OpenStack, values: Values) -> str:
    given = [field.name for field in TARGET_FIELDS if values.get(field.name)]
    device = {name: values[name] for name in NOWHERE if name in given}
    others = [target.described(cloud) for target in targets(cloud, device)] if device else []
    return f"no fixed IPv4 address fits the given {' and '.join(given)}." + (
        f" There is {joined(others)}." if others else ""
    )


def required_target(cloud: OpenStack, values: Values) -> Target:
    if target := only_target(cloud, values):
        return target
    raise InvalidInput(no_target(cloud, values))


class _Association(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        port_id = resource["port_id"]
        found = cloud.where(rest_kind(cloud, "port").listing(cloud), id=port_id) if port_id else []
        port = found[0] if found else {"id": port_id}
        holder = holder_of(port)
        return {
            "server": holder.id if holder.kind == "server" else "",
            "port": port_id,
            "nat_destination": port.get("network_id"),
            "fixed_address": resource["fixed_ip_address"],
        }

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        if not has_target(delta.wanted) or delta.wanted.get("port") == "":
            detach(cloud, resource)
            return
        target = required_target(cloud, delta.wanted)
        allow_move = may_take(delta.wanted, holder_of_address(cloud, resource))
        assignment = Assignment(resource["floating_ip_address"], allow_move, fixed_address=target.fixed_address)
        assignment.obtain(cloud, target.port["id"], {}, {})


def may_take(values: Values, holder: Holder | None) -> bool:
    """Moving an address within one server or port takes it from nobody."""
    return bool(values.get("allow_move")) or holder in [(kind, values.get(kind)) for kind in NOWHERE]


_ASSOCIATION = _Association()
TARGET_FIELDS = (
    Field(
        "server",
        Ref("server", asked_by=("auto_ip", "floating_ips", "floating_ip_pools")),
        "The server to lead to.",
        facet=_ASSOCIATION,
        clearable=True,
        unset=Unset.REFUSED,
    ),
    Field("port", Ref("port"), "The port to lead to.", facet=_ASSOCIATION, clearable=True, unset=Unset.REFUSED),
    Field(
        "nat_destination",
        Ref("network", on_delete=OnDelete.KEEP),
        "The network of the fixed address, for a server on several.",
        aliases=("fixed_network", "internal_network"),
        facet=_ASSOCIATION,
        unset=Unset.REFUSED,
    ),
    Field(
        "fixed_address",
        Address(),
        "The fixed IPv4 address to lead to. It is enough by itself if only one port of the project has it.",
        aliases=("fixed_ip_address",),
        facet=_ASSOCIATION,
        unset=Unset.REFUSED,
    ),
)


def _users_port_ids(cloud: OpenStack) -> set[str]:
    return {port["id"] for port in cloud.kinds["port"].everything(cloud)}


def fewest_options(cloud: OpenStack, target: Values) -> Values:
    """The fewest options that single out a target, and that mean the same in another project."""
    server = ("server",) if "server" in target else ()
    device = ("port",) if target["port"] in cloud.derived(_users_port_ids) else server
    for names in (
        device,
        (*server, "nat_destination") if server else (),
        (*device, "nat_destination", "fixed_address"),
    ):
        chosen = {name: target[name] for name in names if name in target}
        if chosen and len(targets(cloud, chosen)) == 1:
            return chosen
    return target
