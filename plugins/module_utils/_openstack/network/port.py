# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron ports."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator
from dataclasses import replace

from ..._engine.errors import InvalidInput
from ..._engine.kind import Proposal
from ..._engine.marks import OWNER
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.schema.containers import ListOf, MapOf
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.pending import PENDING
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Resource, Text, Value, Values, without
from ..api.cloud import OpenStack
from ..api.info import FILTERS, NAME_PATTERN, KindQuery
from ..api.rest import DESCRIPTION, NAME, PROJECT, rest_kind
from .base import NeutronKind, tags_field
from .floating.addresses import detaching, floating_ips
from .port_holders import holder_of, is_by_product
from .port_values import ADDRESS_PAIRS, DHCP_OPTIONS, FIXED_IPS, DnsDomain, LowerCase, MacAddress

_SECURITY = "is_port_security_enabled"
_FILTERING = ("security_groups", "allowed_address_pairs")


class Port(NeutronKind):
    name = "port"
    summary = "Manage a port"
    collection, singular, plural = "/ports", "port", "ports"
    sdk_class = "network.v2.port.Port"
    fields = (
        replace(NAME, type=Text(), read=lambda port: port["name"] or port["id"]),
        PROJECT,
        Field(
            "network",
            Ref("network"),
            "The network. The port is looked for only there.",
            Role.KEY,
            required_to_create=True,
            wire="network_id",
        ),
        DESCRIPTION,
        Field("fixed_ips", FIXED_IPS, "The exact addresses, apart from those that IPv6 autoconfiguration adds."),
        Field("mac_address", MacAddress(), "The MAC address.", described=False),
        Field("security_groups", ListOf(Ref("security_group")), "The exact security groups.", unset=Unset.REFUSED),
        Field("no_security_groups", Boolean(), "The same as an empty O(security_groups).", Role.SETTING, default=False),
        Field("allowed_address_pairs", ADDRESS_PAIRS, "The exact further addresses that it may send from."),
        Field(
            _SECURITY,
            Boolean(),
            "Whether it filters traffic. Turning this off also removes its security groups and address pairs.",
            aliases=("port_security_enabled",),
            wire="port_security_enabled",
        ),
        Field(
            "is_admin_state_up",
            Boolean(),
            "Whether it carries traffic.",
            aliases=("admin_state_up",),
            cloud_default=True,
            wire="admin_state_up",
        ),
        Field("extra_dhcp_opts", DHCP_OPTIONS, "The exact extra DHCP options."),
        Field(
            "dns_name",
            LowerCase(),
            "Its name in DNS. Nova sets that of a server's port to the server's host name.",
            clearable=True,
        ),
        Field("dns_domain", DnsDomain(), "Its DNS domain, with or without the final dot.", clearable=True),
        Field(
            "binding_vnic_type",
            LowerCase(),
            "How it is plugged, such as V(normal), V(direct), V(macvtap) or V(baremetal).",
            aliases=("vnic_type",),
            cloud_default="normal",
            wire="binding:vnic_type",
        ),
        Field("binding_profile", MapOf(Value()), "Settings for the back end.", wire="binding:profile", described=False),
        Field("device_id", Text(), "The id of the device that uses it.", described=False, clearable=True),
        Field("device_owner", Text(), "The type of the device that uses it.", described=False, clearable=True),
        tags_field(collection),
    )

    def prepare(self, values: Values) -> Values:
        if values.pop("no_security_groups", False) and values.setdefault("security_groups", []):
            raise InvalidInput("give security_groups or no_security_groups, not both.")
        return values

    def everything(self, cloud: OpenStack) -> list[Resource]:
        return [port for port in super().everything(cloud) if not is_by_product(port)]

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        inherited = resource or values["network"].resource
        if not values.get(_SECURITY, inherited.get("port_security_enabled", True)):
            if given := [name for name in _FILTERING if values.get(name)]:
                raise InvalidInput(f"{' and '.join(given)} cannot be used without port security. Set {_SECURITY}.")
            values = values | {name: [] for name in _FILTERING if resource and resource.get(name)}
        if resource and "fixed_ips" in values:
            others = FIXED_IPS.pair(values["fixed_ips"], FIXED_IPS.load(resource["fixed_ips"])).extra
            values = values | {"fixed_ips": [*values["fixed_ips"], *filter(_is_autoconfigured, others)]}
        return values

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept = self.export(cloud, replacement.resource) | self.read(cloud, replacement.resource, ["mac_address"])
        return (without(kept, *_FILTERING) if replacement.values.get(_SECURITY) is False else kept) | replacement.values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        port = proposal.resource
        if proposal.deletes:
            yield from self._in_use(cloud, port)
        if proposal.action is Action.CREATE or (proposal.builds and "fixed_ips" in proposal.changing):
            yield from self._taken_addresses(cloud, proposal.values)
        if proposal.action is Action.UPDATE and "device_id" in proposal.changing:
            holder = holder_of(port)
            if holder.kind != "port" and holder.resource(cloud):
                message = f"device_id: the port is in use by {holder.described(cloud)}. Detach it first."
                yield Blocker(message, frozenset({holder}))

    def _taken_addresses(self, cloud: OpenStack, values: Values) -> Iterator[Blocker]:
        wanted = {address["ip_address"] for address in values.get("fixed_ips", ()) if "ip_address" in address}
        itself = self.find(cloud, self.identity(values)) if wanted else []
        for port in cloud.where(self.listing(cloud), network_id=itself[0]["network_id"]) if itself else ():
            taken = wanted.intersection(address["ip_address"] for address in port["fixed_ips"]) - {PENDING}
            if taken and port not in itself:
                holder = holder_of(port)
                message = f"fixed_ips: {min(taken)} is in use by {holder.described(cloud)}."
                yield Blocker(message, frozenset({holder, ("port", port["id"])}))

    def _in_use(self, cloud: OpenStack, port: Resource) -> Iterator[Blocker]:
        """Neutron would pull it out of a running server. Only a topology may do that, to a server of its own."""
        holder, owner = holder_of(port), self.marks(port).get(OWNER)
        if holder.kind in ("server", "loadbalancer") and (user := holder.resource(cloud)):
            is_leaving = user.get("OS-EXT-STS:task_state") == "deleting" or user["status"] == "PENDING_DELETE"
            if not is_leaving and not (owner and owner == cloud.kinds[holder.kind].marks(user).get(OWNER)):
                message = f"it is in use by {holder.described(cloud)}. Detach it first."
                yield Blocker(message, frozenset({holder, ("server_interface", port["id"])}), or_updating=("nics",))

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect]:
        if proposal.deletes:
            if (holder := holder_of(proposal.resource)).kind == "server":
                yield SideEffect(f"Server {holder.id} loses this interface.")
            yield from map(detaching, floating_ips(cloud, port_id=proposal.resource["id"]))

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        draft = {"mac_address": PENDING, "device_id": "", "device_owner": ""} | super().draft(cloud, values)
        unknown = {"ip_address": PENDING, "subnet_id": PENDING}
        return draft | {"fixed_ips": [unknown | address for address in values.get("fixed_ips", [{}])]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        changed = dict(delta.changed)
        if "fixed_ips" in changed:  # given only a subnet, Neutron would pick a new address there
            pairing = FIXED_IPS.pair(changed["fixed_ips"], delta.current["fixed_ips"])
            changed["fixed_ips"] = [current for wanted, current in pairing.kept] + pairing.missing
        if "extra_dhcp_opts" in changed:  # Neutron merges these, and removes only those whose value is null
            dropped = DHCP_OPTIONS.pair(changed["extra_dhcp_opts"], delta.current["extra_dhcp_opts"]).extra
            changed["extra_dhcp_opts"] = changed["extra_dhcp_opts"] + [one | {"opt_value": None} for one in dropped]
        super().update(cloud, resource, replace(delta, changed=changed))

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        values = super().export(cloud, resource)
        values["fixed_ips"] = [
            {"subnet_id": address["subnet_id"]} if _is_autoconfigured(address) else address
            for address in values.get("fixed_ips", ())
        ]
        for pair in values.get("allowed_address_pairs", ()):
            if pair.get("mac_address") == resource["mac_address"]:
                del pair["mac_address"]
        if holder_of(resource).kind == "server":  # Nova sets it, and refuses a port whose name is not the server's
            values.pop("dns_name", None)
        if values.get(_SECURITY):
            values.setdefault("security_groups", [])  # left out, it would mean the default group
        networks = cloud.kinds["network"].lookup(cloud, resource["network_id"], {})
        if any(network.get("port_security_enabled") == values.get(_SECURITY) for network in networks):
            values.pop(_SECURITY, None)
        return values


def _is_autoconfigured(address: Values) -> bool:
    """Whether Neutron derived the address from the MAC (EUI-64). It then neither takes nor drops it on request."""
    return ipaddress.ip_address(address["ip_address"]).packed[11:13] == b"\xff\xfe"


def ports_of(cloud: OpenStack, device: Resource) -> list[Resource]:
    """The ports of a server or a router."""
    return cloud.where(rest_kind(cloud, "port").listing(cloud), device_id=device["id"])


class PortInfo(KindQuery):
    name = "port_info"
    summary = "List ports"
    details = ("Ports that Nova, routers, DHCP and Octavia made are listed too.",)
    kind, returned_as = "port", "ports"
    fields = (replace(NAME_PATTERN, aliases=("port",)), FILTERS)
