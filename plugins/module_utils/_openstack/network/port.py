# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Neutron ports."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from ..._engine.errors import Failure, InvalidInput, ServiceError
from ..._engine.kind import Order, Proposal
from ..._engine.marks import OWNER
from ..._engine.plan import Action, Blocker, SideEffect
from ..._engine.schema.containers import ListOf, MapOf
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.pending import PENDING
from ..._engine.schema.references import Link, Ref
from ..._engine.schema.values import Address, Boolean, Resource, Text, Value, Values, without
from ..._engine.traits import Borrowing, Loan, Occupiable, PartlyExported, StackView, Unwatched
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN, KindQuery
from ..api.rest import DESCRIPTION, NAME, PROJECT, rest_kind
from . import ranges
from .base import QOS_POLICY, NeutronKind, tags_field, used_by
from .floating.addresses import detaching, floating_ips
from .port_dependants import binding_blockers, move_floating_ips, stranded_addresses
from .port_holders import SUBPORT, balancer_on, holder_of, interface_id, is_by_product, ports_of, subnet_ids, trunks_on
from .port_security import default_groups, filters_by_default, group_loans
from .port_values import (
    ADDRESS_PAIRS,
    DHCP_OPTIONS,
    FIXED_IPS,
    DnsDomain,
    LowerCase,
    MacAddress,
    crowded_addresses,
    is_autoconfigured,
)
from .usage import PORTS

_ANY_ADDRESS = "The cloud chooses them, so only further addresses count as a difference."
_SECURITY = "is_port_security_enabled"
_USERS_OWN = ("device_id", "device_owner", "dns_name", "dns_domain", "binding_profile")
_FILTERING = ("security_groups", "allowed_address_pairs")
_GIVEN_ANY_ADDRESS = ("port", "server", "server_interface", "router", "floating_ip", "loadbalancer", "share", "stack")
# What Nova, Ironic and trunks add to the binding profile of a port in use. The device stops working without them.
_PROFILE_OF_DEVICE = (
    "allocation", "arq_uuid", "card_serial_number", "device_mac_address", "local_link_information", "migrating_to",
    "os_vif_delegation", "parent_name", "pci_slot", "pci_vendor_info", "pf_mac_address", "physical_network", "tag",
    "vf_num",
)  # fmt: skip


def _addresses(port: Resource) -> list[str]:
    return [one["ip_address"] for one in port["fixed_ips"]]


def _is_held(port: Resource) -> bool:
    return holder_of(port).kind != "port" or port["device_owner"] == SUBPORT


def _group_names(cloud: OpenStack) -> dict[str, str]:
    return {one["id"]: one["name"] for one in cloud.where(rest_kind(cloud, "security_group").listing(cloud))}


def _octavias_groups(cloud: OpenStack, port: Resource) -> list[Link]:
    """Octavia puts a group in place of those of a `vip_port`. It is usually in Octavia's own project."""
    own = cloud.derived(_group_names)
    groups = [one for one in port.get("security_groups", ()) if own.get(one, "lb-").startswith("lb-")]
    balancer = balancer_on(cloud, port) if groups else None
    names = (None, f"lb-{balancer.id}") if balancer else ()
    return [Ref("security_group").link({"id": one}) for one in groups if own.get(one) in names]


def _follows_its_server(cloud: OpenStack, port: Resource, stack: StackView) -> bool:
    """A server's `security_groups` are set on its named ports if it has no others."""
    holder = holder_of(port)
    server = holder.resource(cloud) if holder.kind == "server" else None
    if not server or any(not one["name"] and one.get("port_security_enabled", True) for one in ports_of(cloud, server)):
        return False
    is_given = "security_groups" in stack.wanted(holder) or stack.ignores_option(holder, "security_groups")
    return is_given or stack.is_anothers("server", server)


class Port(NeutronKind, Borrowing[OpenStack], Occupiable[OpenStack], PartlyExported[OpenStack]):
    name = "port"
    summary = "Manage a port"
    collection, singular, plural = "/ports", "port", "ports"
    usage = PORTS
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
        Field(
            "fixed_ips",
            FIXED_IPS,
            "The exact addresses, apart from those that IPv6 autoconfiguration adds. "
            "A floating IP follows the port's only IPv4 address.",
            unwatched=_ANY_ADDRESS,
        ),
        Field("mac_address", MacAddress(), "The MAC address.", cloud_chooses=True, described=False),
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
        Field(
            "binding_profile",
            MapOf(Value()),
            "The exact settings for the back end, apart from those that Nova adds while a server uses the port.",
            wire="binding:profile",
            described=False,
        ),
        Field("device_id", Text(), "The id of the device that uses it.", described=False, clearable=True),
        Field("device_owner", Text(), "The type of the device that uses it.", described=False, clearable=True),
        tags_field(collection),
        QOS_POLICY,
        Field(
            "further_addresses",
            ListOf(Address()),
            "Its addresses, where it has more than Neutron gives a port unasked.",
            Role.FIXED,
            read=crowded_addresses,
            described=False,
            option=False,
        ),
    )

    def prepare(self, values: Values) -> Values:
        if values.pop("no_security_groups", False) and values.setdefault("security_groups", []):
            raise InvalidInput("give security_groups or no_security_groups, not both.")
        return values

    def order(self, values: Values) -> Order:
        """Neutron picks addresses at random, so it could give another resource the one that this port asks for."""
        names_an_address = any("ip_address" in one for one in values.get("fixed_ips") or ())
        return Order(precedes=_GIVEN_ANY_ADDRESS if names_an_address else ())

    def everything(self, cloud: OpenStack) -> list[Resource]:
        return [port for port in super().everything(cloud) if not is_by_product(port)]

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        inherited = resource or values["network"].resource
        if not values.get(_SECURITY, inherited.get("port_security_enabled", True)):
            if given := [name for name in _FILTERING if values.get(name)]:
                raise InvalidInput(f"{' and '.join(given)} cannot be used without port security. Set {_SECURITY}.")
            values = values | {name: [] for name in _FILTERING if resource and resource.get(name)}
        if resource and "binding_profile" in values and (resource["device_id"] or resource.get("binding:host_id")):
            profile = resource.get("binding:profile") or {}
            added = {key: item for key, item in profile.items() if key in _PROFILE_OF_DEVICE}
            values = values | {"binding_profile": added | values["binding_profile"]}
        return values

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        usual = super().implied(cloud, resource, values, usual, stack)
        # Filtering is never the difference, or a change to the network would have `exact` turn it off.
        filters = values.get(_SECURITY, resource.get("port_security_enabled") or filters_by_default(cloud, resource))
        derived: Values = {_SECURITY: filters, "security_groups": []}
        if filters and "security_groups" in usual:
            derived["security_groups"] = _octavias_groups(cloud, resource) or default_groups(cloud)
            if _follows_its_server(cloud, resource, stack):
                usual = usual | {"security_groups": Unwatched("The entry of its server decides them.")}
                del derived["security_groups"]
        if "fixed_ips" not in values and not stack.ignores_option((self.name, resource["id"]), "fixed_ips"):
            usual = usual | {"further_addresses": []}
        if _is_held(resource):  # its user sets these, and may give it the MAC address of a device
            is_virtual = resource.get("binding:vnic_type", "normal") == "normal"
            usual = without(usual, *_USERS_OWN, *([] if is_virtual else ["mac_address"]))
        if holder_of(resource).kind == "loadbalancer":  # Octavia disables the port, and gives it a group of its own
            return without(usual, "security_groups", "is_admin_state_up", "allowed_address_pairs", _SECURITY)
        return usual | {name: value for name, value in derived.items() if name in usual}

    def loans(self, cloud: OpenStack, resource: Resource) -> Iterable[Loan]:
        return group_loans(cloud, [resource])

    def occupant(self, cloud: OpenStack, resource: Resource, stack: StackView) -> str:
        holder = holder_of(resource)
        if trunks := trunks_on(cloud, resource["id"]):
            return f"trunk {trunks[0]['id']}"
        if holder.kind == "port":
            return " ".join(filter(None, (resource["device_owner"], resource["device_id"])))
        if holder.kind == "server" and "nics" in stack.wanted(holder):
            servers = cloud.kinds["server"]
            current = servers.read(cloud, holder.resource(cloud) or {}, ["nics"]).get("nics", [])
            dropped = cast(ListOf, servers.field["nics"].type).pair(stack.wanted(holder)["nics"], current).extra
            if any(nic["port_id"] == resource["id"] for nic in dropped):
                return ""
        return holder.described(cloud)

    def left_out(self, cloud: OpenStack, resource: Resource, names: list[str]) -> list[str]:
        """A server or a load balancer sets its own device, and part of the profile, on the copy too."""
        profile = without(resource.get("binding:profile") or {}, *_PROFILE_OF_DEVICE)
        device = ("device_id", "device_owner") if not _is_held(resource) else ()
        return [*names, *(["binding_profile"] if profile else []), *(name for name in device if resource[name])]

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept = self.export(cloud, replacement.resource) | self.read(cloud, replacement.resource, ["mac_address"])
        return (without(kept, *_FILTERING) if replacement.values.get(_SECURITY) is False else kept) | replacement.values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        port = proposal.resource
        if proposal.deletes:
            yield from self._in_use(cloud, port)
            for trunk in trunks_on(cloud, port["id"]):
                yield used_by("trunk", trunk, *(() if trunk["port_id"] == port["id"] else ["sub_ports"]))
        if proposal.action is Action.CREATE or (proposal.builds and "fixed_ips" in proposal.changing):
            yield from self._taken_addresses(cloud, proposal.values)
            network = proposal.values.get("network") or Ref("network").link({"id": port.get("network_id", "")})
            for one in proposal.values.get("fixed_ips", ()):
                yield from ranges.outside(cloud, "fixed_ips:", one.get("ip_address"), network, one.get("subnet_id"))
        if proposal.action is Action.UPDATE:
            yield from binding_blockers(cloud, proposal)
            yield from (one for one in stranded_addresses(cloud, proposal) if isinstance(one, Blocker))
        if proposal.action is Action.UPDATE and "device_id" in proposal.changing:
            holder = holder_of(port)
            if holder.kind != "port" and holder.resource(cloud):
                message = f"device_id: the port is in use by {holder.described(cloud)}. Detach it first."
                yield Blocker(message, frozenset({holder}))

    def _taken_addresses(self, cloud: OpenStack, values: Values) -> Iterator[Blocker]:
        wanted = {address["ip_address"] for address in values.get("fixed_ips", ()) if "ip_address" in address}
        itself = self.find(cloud, self.identity(values)) if wanted else []
        if not itself:
            return
        known = sorted(wanted - {PENDING})
        for port in cloud.having(self.listing(cloud), _addresses, known, network_id=itself[0]["network_id"]):
            if port not in itself:
                holder, taken = holder_of(port), set(known).intersection(_addresses(port))
                message = f"fixed_ips: {min(taken)} is in use by {holder.described(cloud)}."
                yield Blocker(message, frozenset({holder, ("port", port["id"])}))

    def _in_use(self, cloud: OpenStack, port: Resource) -> Iterator[Blocker]:
        """Neutron would pull it out of a running server. Only a topology may do that, to a server of its own."""
        holder, owner = balancer_on(cloud, port) or holder_of(port), self.marks(port).get(OWNER)
        if holder.kind == "router" and holder.resource(cloud):
            interfaces = frozenset(("router_interface", interface_id(holder.id, one)) for one in subnet_ids(port))
            message = (
                f"it is an interface of {holder.described(cloud)}. Remove that router_interface, which deletes it."
            )
            yield Blocker(message, interfaces)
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
        if proposal.action is Action.UPDATE:
            yield from (one for one in stranded_addresses(cloud, proposal) if isinstance(one, SideEffect))

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        draft = {"mac_address": PENDING, "device_id": "", "device_owner": ""} | super().draft(cloud, values)
        unknown = {"ip_address": PENDING, "subnet_id": PENDING}
        return draft | {"fixed_ips": [unknown | address for address in values.get("fixed_ips", [{}])]}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        changed = dict(delta.changed)
        if "fixed_ips" in changed:  # given only a subnet, Neutron would pick a new address there
            pairing = FIXED_IPS.pair(changed["fixed_ips"], move_floating_ips(cloud, resource, changed["fixed_ips"]))
            changed["fixed_ips"] = [current for wanted, current in pairing.kept] + pairing.missing
        if "extra_dhcp_opts" in changed:  # Neutron merges these, and removes only those whose value is null
            dropped = DHCP_OPTIONS.pair(changed["extra_dhcp_opts"], delta.current["extra_dhcp_opts"]).extra
            changed["extra_dhcp_opts"] = changed["extra_dhcp_opts"] + [one | {"opt_value": None} for one in dropped]
        super().update(cloud, resource, replace(delta, changed=changed))

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        """`blockers` lets a port go whose holder is being deleted or is out of sight, but Neutron may not."""
        try:
            super().delete(cloud, resource, values)
        except ServiceError as error:
            if error.status != 403 or (holder := holder_of(resource)).kind == "port":
                raise
            raise Failure(
                f"it is still held by {holder.described(cloud)}, and Neutron refuses (403: {error.words}). "
                "Try again once that lets go of it. If its deletion is stuck, ask an admin to reset its state."
            ) from error

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        values = super().export(cloud, resource)
        values["fixed_ips"] = [
            {"subnet_id": address["subnet_id"]} if is_autoconfigured(address) else address
            for address in values.get("fixed_ips", ())
        ]
        for pair in values.get("allowed_address_pairs", ()):
            if pair.get("mac_address") == resource["mac_address"]:
                del pair["mac_address"]
        if holder_of(resource).kind == "server":  # Nova sets it, and refuses a port whose name is not the server's
            values.pop("dns_name", None)
        if values.get(_SECURITY, True) and "security_groups" in resource:
            values.setdefault("security_groups", [])  # left out, it would mean the default group
        networks = cloud.kinds["network"].lookup(cloud, resource["network_id"], {})
        if any(network.get("port_security_enabled") == values.get(_SECURITY) for network in networks):
            values.pop(_SECURITY, None)
        return values


class PortInfo(KindQuery):
    name = "port_info"
    summary = "List ports"
    details = ("Ports that Nova, routers, DHCP and Octavia made are listed too.",)
    kind, returned_as = "port", "ports"
    fields = (replace(NAME_PATTERN, aliases=("port",)), FILTERS, ALL_PROJECTS)
