# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One further interface of a server."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..._engine.errors import Failure, joined
from ..._engine.kind import Kind, Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.planning.resolver import Resolver
from ..._engine.provider import Query
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.pending import is_pending
from ..._engine.schema.references import OnDelete, Ref
from ..._engine.schema.values import Resource, Values
from ..._engine.store import MANY
from ..._engine.traits import WithCandidates
from ..api.cloud import OpenStack
from ..api.rest import rest_kind
from ..network.floating import forwardings
from ..network.floating.addresses import detaching, floating_ips
from ..network.port_holders import holder_of, ports_of
from .server import plugging, states, subnets
from .server.ports import FIXED_IP, NETWORK, PORT, TAG, as_nic, checked_nic, future_interface, interface, ordered_ports
from .server.security import common_groups
from .server.states import at_rest, fit_to_change
from .server.usage import InterfaceUsage

_NIC_KEYS = ("network", "port", "fixed_ip")


class ServerInterface(Kind[OpenStack], WithCandidates[OpenStack]):
    """Its resource is the port. `everything` is empty, as an export lists interfaces in their servers' `nics`."""

    name = "server_interface"
    summary = "Attach a server to a further network or port"
    details = (
        "Declare the server with C(network), since C(nics) is an exact list.",
        "A new port gets the security groups of the server's others, and is deleted when it is detached. "
        "A port that was given keeps its own groups, and stays.",
    )
    returned_as = "interface"
    is_link = True
    usage = InterfaceUsage()
    fields = (
        Field(
            "server",
            Ref("server", on_delete=OnDelete.PARENT, exact_list="nics"),
            "The server.",
            Role.KEY,
            required=True,
        ),
        replace(NETWORK, role=Role.KEY, aliases=(), doc="The network, unless O(port) is given."),
        replace(PORT, role=Role.KEY, aliases=()),
        replace(FIXED_IP, role=Role.KEY, aliases=(), doc="The address, which tells interfaces on one network apart."),
        TAG,
    )

    def prepare(self, values: Values) -> Values:
        return checked_nic(values)

    def label(self, values: Values) -> str:
        return "/".join(str(values[name]) for name in ("server", *_NIC_KEYS) if values.get(name))

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        found = [port for port in ports_of(cloud, {"id": identity["server"]}) if plugging.fits(identity, port)]
        if len(found) > 1:
            ids = joined([port["id"] for port in found])
            raise Failure(f"the server has {len(found)} ports on that network: {ids}. Give `port` or `fixed_ip`.")
        return found

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        return [
            port for port in cloud.where(rest_kind(cloud, "port").listing(cloud)) if holder_of(port).kind == "server"
        ]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        port = cloud.kinds["port"].refresh(cloud, resource)
        return port if port and port["device_id"] == resource["device_id"] else None

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        nic = {name: value for name, value in as_nic(resource).items() if value}
        return nic | {"server": resource["device_id"]}

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.action in (Action.CREATE, Action.DELETE):
            yield from states.blockers(_server(cloud, proposal), {}, ["nics"])
        if proposal.action is Action.CREATE:
            yield from plugging.blockers(cloud, proposal.values)
            yield from subnets.unusable_address(cloud, proposal.values)

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        yield from states.effects(_server(cloud, proposal), {}, ["nics"])
        if proposal.deletes:
            yield from map(detaching, floating_ips(cloud, port_id=proposal.resource["id"]))
            yield from forwardings.lost_with(cloud, [proposal.resource])

    def lock(self, values: Values, resource: Resource) -> Hashable:
        return "server", str(values.get("server") or resource["device_id"])

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return {"device_id": values["server"]}

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        server = self._pluggable(cloud, values["server"])
        groups = common_groups(ports_of(cloud, server))
        return plugging.attach(cloud, server, values, groups)

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        self._pluggable(cloud, resource["device_id"])
        plugging.start_detaching(cloud, resource)

    @staticmethod
    def _pluggable(cloud: OpenStack, server_id: str) -> Resource:
        return fit_to_change(cloud, at_rest(cloud, {"id": server_id}), {}, "nics")

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        shown = future_interface(cloud, values) if is_pending(resource["id"]) else interface(cloud, resource, values)
        return {"id": resource["id"], "server_id": resource["device_id"]} | shown


def _server(cloud: OpenStack, proposal: Proposal) -> Resource:
    server_id = proposal.resource.get("device_id") or proposal.values["server"].id
    return next(iter(cloud.kinds["server"].lookup(cloud, server_id, {})), {})


class ServerInterfaceInfo(Query[OpenStack]):
    name = "server_interface_info"
    summary = "List a server's interfaces"
    returned_as = "interfaces"
    returns = (
        "In the server's order, each with C(id), C(server_id), C(network), C(network_id), C(port_id), "
        "C(mac_address), C(addresses) and C(floating_ip)."
    )
    fields = (
        Field("server", Ref("server"), "The server.", Role.KEY, required=True),
        replace(NETWORK, role=Role.KEY, aliases=(), doc="Only those on this network."),
    )

    def answer(self, cloud: OpenStack, values: Values) -> list[dict[str, Any]]:
        values = Resolver(missing="Nothing can match.").resolve(cloud, self, values, values)
        ports = [port for port in ordered_ports(cloud, values["server"].resource) if plugging.fits(values, port)]
        reader = cloud.reading_many() if len(ports) >= MANY else cloud
        return [cloud.kinds["server_interface"].present(reader, port, values) for port in ports]
