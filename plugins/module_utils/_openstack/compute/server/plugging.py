# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Attaches and detaches single interfaces. Nova makes and deletes their ports, so a kill can leak none."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ...._engine.applying.operations import took_effect
from ...._engine.errors import Uncertain, quoted
from ...._engine.plan import Blocker
from ...._engine.schema.values import Resource, Values
from ...api.cloud import OpenStack, path
from ...api.rest import rest_kind
from ...network.port_holders import holder_of, ports_of
from ..service import NOVA
from .ports import NIC, as_nic, fixed_addresses
from .security import set_groups


def blockers(cloud: OpenStack, nic: Values) -> Iterator[Blocker]:
    """What has the port or the fixed address that a new interface needs."""
    if "port" in nic:
        port = nic["port"].resource
        holder = holder_of(port)
        if holder.kind != "port" or port.get("device_id"):
            user = holder.described(cloud) if holder.kind != "port" else f"device {port['device_id']}"
            message = f"port {quoted(port['name'] or port['id'])} is in use by {user}. Detach it there first."
            yield Blocker(message, frozenset({holder, ("server_interface", port["id"])}))
    elif "fixed_ip" in nic:
        for port in cloud.where(rest_kind(cloud, "port").listing(cloud), network_id=nic["network"]):
            if any(address.get("ip_address") == nic["fixed_ip"] for address in port.get("fixed_ips", ())):
                holder = holder_of(port)
                owners = {("port", port["id"])} if port["name"] else {holder, ("server_interface", port["id"])}
                yield Blocker(f"address {nic['fixed_ip']} is in use by {holder.described(cloud)}.", frozenset(owners))


def fits(nic: Values, port: Resource) -> bool:
    return NIC.matches(nic, NIC.load(as_nic(port)))


def attach(cloud: OpenStack, server: Resource, nic: Values, groups: Collection[str] | None) -> Resource:
    """Returns the port. Nova gives a new one the default security group, which `groups` then replace."""
    before = {port["id"] for port in ports_of(cloud, server)}

    def new_port() -> Resource | None:
        cloud.store.forget()
        return next((port for port in ports_of(cloud, server) if port["id"] not in before and fits(nic, port)), None)

    body = {key: nic[name] for name, key in (("network", "net_id"), ("port", "port_id"), ("tag", "tag")) if name in nic}
    if "fixed_ip" in nic:
        body["fixed_ips"] = [{"ip_address": nic["fixed_ip"]}]
    try:
        cloud.post(NOVA, path("servers", server["id"], "os-interface"), {"interfaceAttachment": body})
    except Uncertain as error:
        if not took_effect(cloud, error, new_port):
            raise
    port = cloud.wait(f"the new port of server {server['id']}", new_port)
    if groups is not None and "port" not in nic:
        set_groups(cloud, port, groups)
    return port


def start_detaching(cloud: OpenStack, port: Resource) -> None:
    cloud.remove(NOVA, path("servers", port["device_id"], "os-interface", port["id"]))


def detach(cloud: OpenStack, server: Resource, port: Resource) -> None:
    start_detaching(cloud, port)
    cloud.wait(
        f"the guest of server {server['id']} to let go of {', '.join(fixed_addresses(port))} (port {port['id']})",
        lambda: all(other["id"] != port["id"] for other in ports_of(cloud, server)),
    )
