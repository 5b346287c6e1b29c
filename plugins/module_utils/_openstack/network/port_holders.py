# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Who uses a port: a server, a load balancer, a router, or nothing but the port itself."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..._engine.errors import NotOffered, ServiceError, quoted, unless_refused
from ..._engine.plan import Blocker
from ..._engine.schema.pending import is_pending
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from ..api.rest import rest_kind
from ..compute import soft_deletion

# Octavia's providers agree on nothing but the load balancer's id at the end of the VIP port's name or device id.
_VIP_PREFIXES = (("device_id", "lb-"), ("name", "octavia-lb-"), ("name", "ovn-lb-vip-"))
_ID_LENGTH = 36
RECORD_OWNER = "plumbline:record"
ROUTER_INTERFACE = "network:router_interface"
SUBPORT = "trunk:subport"
_SERVICE_OWNERS = ("network:", "manila:", RECORD_OWNER)
_SERVICE_NAMES = ("octavia-lb-", "ovn-lb-")


class Holder(NamedTuple):
    kind: str
    id: str

    def resource(self, cloud: OpenStack) -> Resource | None:
        """None for a holder that is in another project, or that the plan replaces.

        One whose service is closed to this user counts as there, though nothing is known of it but its id.
        """
        kind = cloud.kinds[self.kind]
        try:
            return next(iter(kind.lookup(cloud, self.id, {})), None)
        except ServiceError as error:
            if not kind.optional_service or not (error.status == 403 or isinstance(error, NotOffered)):
                raise
            return {"id": self.id, "name": "", "status": ""}

    def described(self, cloud: OpenStack) -> str:
        name, title = (self.resource(cloud) or {}).get("name"), self.kind.replace("loadbalancer", "load balancer")
        if self.kind == "server" and name is None and soft_deletion.is_kept(cloud, self.id):
            return soft_deletion.described(self.id)
        return f"{title} {quoted(name)} ({self.id})" if name else f"{title} {self.id}"


def holder_of(port: Resource) -> Holder:
    owner = port.get("device_owner") or ""
    if owner.startswith("compute:") and port.get("device_id"):
        return Holder("server", port["device_id"])
    if owner.startswith(("network:router", "network:ha_router")) and port.get("device_id"):
        return Holder("router", port["device_id"])
    for attribute, prefix in _VIP_PREFIXES:
        text = port.get(attribute) or ""
        if text.startswith(prefix) and len(text) == len(prefix) + _ID_LENGTH:
            return Holder("loadbalancer", text.removeprefix(prefix))
    return Holder("port", port["id"])


def balancer_on(cloud: OpenStack, port: Resource) -> Holder | None:
    """The load balancer that was given this port as its `vip_port`. Octavia leaves no sign of that on the port."""
    kind = rest_kind(cloud, "loadbalancer")
    if holder_of(port).kind == "port" and cloud.offers(kind.optional_service):
        with unless_refused():
            balancers = cloud.having(kind.listing(cloud), _vip_ports, [port["id"]])
            return next((Holder(kind.name, one["id"]) for one in balancers), None)
    return None


def _vip_ports(balancer: Resource) -> list[str | None]:
    return [balancer.get("vip_port_id")]


def share_network_blockers(cloud: OpenStack, attribute: str, resource_id: str) -> Iterator[Blocker]:
    """For a network or subnet. Neutron knows of a share network only while that has a share server."""
    if not cloud.offers(cloud.kinds.registrations["share_network"].optional_service):
        return
    with unless_refused():
        for one in cloud.kinds["share_network"].everything(cloud.as_found()):
            if any(subnet.get(attribute) == resource_id for subnet in one["share_network_subnets"]):
                message = f"it is used by share network {quoted(one['name'])} ({one['id']}). Delete that first."
                yield Blocker(message, frozenset({("share_network", one["id"])}))


def subnet_ids(port: Resource) -> list[str]:
    return [one["subnet_id"] for one in port["fixed_ips"]]


def port_at(cloud: OpenStack, subnet: Resource, address: str | None) -> Resource | None:
    if not address or is_pending(subnet["id"]):
        return None
    ports = rest_kind(cloud, "port").visible()
    return next(iter(cloud.having(ports, _places, [(subnet["id"], address)], network_id=subnet["network_id"])), None)


def _places(port: Resource) -> list[tuple[str, str]]:
    return [(one["subnet_id"], one["ip_address"]) for one in port["fixed_ips"]]


def trunks_on(cloud: OpenStack, port_id: str) -> list[Resource]:
    """The trunk whose parent or subport it is. Not every back end leaves a sign of that on a subport."""
    with unless_refused():
        return cloud.having(rest_kind(cloud, "trunk").listing(cloud), _trunked_ports, [port_id])
    return []


def _trunked_ports(trunk: Resource) -> list[str]:
    return [one["port_id"] for one in (trunk, *trunk.get("sub_ports", ()))]


def interface_id(router_id: str, subnet_id: str) -> str:
    """Its port will not do, as one port serves all IPv6 subnets of a network, and another address takes a new one."""
    return f"{router_id}/{subnet_id}"


def is_by_product(port: Resource) -> bool:
    """Whether a service made the port. Nova names none of its own, and leaves a user's port its name."""
    owner, name = port["device_owner"], port["name"]
    if owner == ROUTER_INTERFACE and not port.get("device_id"):  # an interrupted run made it for a router
        return False
    return bool(owner.startswith(_SERVICE_OWNERS) or name.startswith(_SERVICE_NAMES) or (owner and not name))


def in_use_by(cloud: OpenStack, port: Resource, advice: str) -> Blocker:
    """That a port keeps a network, a subnet or a security group from being deleted."""
    holder = holder_of(port)
    users = frozenset({holder, ("port", port["id"]), ("server_interface", port["id"])})
    if holder.kind == "router":
        users |= {("router_interface", interface_id(holder.id, one["subnet_id"])) for one in port["fixed_ips"]}
    fields = ("nics", "interfaces", "network", "external_fixed_ips", "fixed_ips", "security_groups")
    return Blocker(f"it is used by {holder.described(cloud)}. {advice}", users, or_updating=fields)


def is_users_port(port: Resource) -> bool:
    """Whether someone has to remove the port. Neutron removes DHCP's and its other own ports by itself."""
    return holder_of(port).kind != "port" or not is_by_product({"device_owner": "", "name": ""} | port)


def ports_of(cloud: OpenStack, device: Resource) -> list[Resource]:
    """The ports of a server or a router."""
    return cloud.where(rest_kind(cloud, "port").listing(cloud), device_id=device["id"])
