# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron networks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from ..._engine.kind import Order, Proposal
from ..._engine.plan import Action, Blocker
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.values import Boolean, Integer, Resource, Text, Values, without
from ..._engine.traits import Beside, Coexisting, PartlyExported
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN
from ..api.rest import DESCRIPTION, NAME, PROJECT, rest_kind
from .base import QOS_POLICY, tags_field
from .extensions import lacks, needs
from .port_holders import in_use_by, is_users_port, share_network_blockers
from .port_values import DnsDomain
from .service import NEUTRON
from .sharing import EXTERNAL, SHARED, Shareable, ShareableQuery
from .usage import WithOwnPorts

# The description of a network that only holds the records of a cluster pool.
LEDGER = "Records which clusters of a plumbline.cloud pool are ready or claimed."

_PROVIDER = ("provider_network_type", "provider_physical_network", "provider_segmentation_id")


class Network(Shareable, Coexisting[OpenStack], PartlyExported[OpenStack]):
    name = "network"
    summary = "Manage a network"
    collection, singular, plural = "/networks", "network", "networks"
    usage = WithOwnPorts(NEUTRON, "network")
    sdk_class = "network.v2.network.Network"
    warns_of_namesakes = True
    granting_options: ClassVar = {"shared": SHARED, "external": EXTERNAL}
    fields = (
        NAME,
        PROJECT,
        DESCRIPTION,
        Field("admin_state_up", Boolean(), "Whether the network carries traffic.", cloud_default=True),
        Field("shared", Boolean(), "Whether every project may use it.", cloud_default=False),
        Field(
            "external",
            Boolean(),
            "Whether routers may use it as their gateway.",
            cloud_default=False,
            wire="router:external",
        ),
        Field("is_default", Boolean(), "Whether it is the default external network.", described=False),
        Field(
            "port_security_enabled",
            Boolean(),
            "Whether new ports filter traffic.",
            cloud_default=True,
            cloud_chooses=True,
        ),
        Field("mtu", Integer(least=68), "The largest packet, in bytes.", aliases=("mtu_size",), cloud_chooses=True),
        Field("dns_domain", DnsDomain(), "The DNS domain of its ports, with or without the final dot.", clearable=True),
        Field(
            "is_vlan_transparent",
            Boolean(),
            "Whether VLAN tags pass.",
            Role.FIXED,
            cloud_default=False,
            wire="vlan_transparent",
        ),
        Field("provider_network_type", Text(), "Such as V(flat) or V(vlan).", Role.FIXED, wire="provider:network_type"),
        Field(
            "provider_physical_network",
            Text(),
            "The physical network beneath it.",
            Role.FIXED,
            wire="provider:physical_network",
        ),
        Field(
            "provider_segmentation_id",
            Integer(),
            "The VLAN id or tunnel id.",
            Role.FIXED,
            wire="provider:segmentation_id",
            described=False,
        ),
        tags_field(collection),
        replace(QOS_POLICY, doc="The QoS policy of its ports that have none of their own.", cloud_chooses=True),
    )

    def order(self, values: Values) -> Order:
        return Order(follows=("qos_policy",), follows_on_update=False)  # a new network gets the project's default one

    def everything(self, cloud: OpenStack) -> list[Resource]:
        return [network for network in super().everything(cloud) if network.get("description") != LEDGER]

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        values = super().export(cloud, resource)
        # Admins see the provider attributes of every network, but Neutron chose those of a tunnel by itself.
        if "provider_physical_network" not in values:
            values.pop("provider_network_type", None)
        return values

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept = self.export(cloud, replacement.resource)
        if "provider_network_type" in replacement.changing:
            return without(kept, *_PROVIDER, "mtu") | replacement.values  # they describe the old kind of network
        if not set(_PROVIDER).isdisjoint(replacement.changing):  # Neutron takes a segment only with its type
            kept |= self.read(cloud, replacement.resource, ["provider_network_type"])
        if "provider_physical_network" in kept and replacement.resource.get("provider:segmentation_id"):
            kept |= self.read(cloud, replacement.resource, ["provider_segmentation_id"])
        return kept | replacement.values

    def left_out(self, cloud: OpenStack, resource: Resource, names: list[str]) -> list[str]:
        """Two networks cannot share a segment, which matters only on a physical network."""
        has_segment = resource.get("provider:physical_network") and resource.get("provider:segmentation_id")
        unique = {"is_default": resource.get("is_default"), "provider_segmentation_id": has_segment}
        unique["segments"] = resource.get("segments")  # shown only where it has several
        return [*names, *(name for name, value in unique.items() if value)]

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        if proposal.deletes:
            ports = cloud.where(rest_kind(cloud, "port").visible(), network_id=proposal.resource["id"])
            yield from (in_use_by(cloud, port, "Remove or move that first.") for port in ports if is_users_port(port))
            yield from share_network_blockers(cloud, "neutron_net_id", proposal.resource["id"])
        changing = proposal.changing if proposal.action is Action.UPDATE else ()
        if "mtu" in changing and lacks(cloud, "net-mtu-writable"):  # without which it is still shown
            yield Blocker(needs("changing mtu", "net-mtu-writable"))
        if "external" in changing and not proposal.values["external"]:
            gateways = {"network_id": proposal.resource["id"], "device_owner": "network:router_gateway"}
            for port in cloud.where(rest_kind(cloud, "port").visible(), **gateways):
                blocker = in_use_by(cloud, port, "To set `external: false`, remove that gateway first.")
                yield blocker._replace(or_updating=())  # nothing orders such an update before this one

    def beside(self, cloud: OpenStack, creation: Proposal) -> Beside | None:
        """A physical network carries one flat network, and one of each VLAN."""
        values, old = creation.values, self.read(cloud, creation.replaced or {}, _PROVIDER)
        is_pinned = values.get("provider_segmentation_id") or values.get("provider_network_type") == "flat"
        is_same_segment = is_pinned and all(values.get(name, old.get(name)) == old.get(name) for name in _PROVIDER)
        return None if is_same_segment else Beside(without(values, "is_default"))

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        many = cloud.reading_many()  # which lists the policies once
        offered = (one for one in cloud.where(self.visible()) if self.is_offered(many, one, cloud.project_id))
        return [*self.everything(cloud), *offered]


class NetworksInfo(ShareableQuery):
    name = "networks_info"
    summary = "List networks"
    details = ("Lists the project's own networks and those that are shared or external.",)
    kind, returned_as = "network", "networks"
    fields = (NAME_PATTERN, FILTERS, ALL_PROJECTS)
