# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Port forwardings, each of which leads one TCP or UDP port of a floating IP, or a range, to a fixed address."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..._engine.errors import InvalidInput, Unresolved, joined, quoted
from ..._engine.kind import Order, Proposal
from ..._engine.marks import Marks
from ..._engine.plan import Action, Blocker
from ..._engine.planning.resolver import Resolver
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field, Role, Unset
from ..._engine.schema.pending import PENDING, has_pending, is_pending
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Address, Integer, Resource, Text, Value, Values, without
from ..._engine.store import Filters
from ..._engine.traits import Resettable, StackView
from ..api.cloud import OpenStack, path
from ..api.info import ALL_PROJECTS, KindQuery
from ..api.paging import list_all
from ..api.rest import DESCRIPTION, PROJECT, Listing, rest_kind
from .base import ExtensionKind
from .extensions import lacks, needs
from .floating import forwardings
from .floating.addresses import ROUTING_KINDS, floating_ips, floating_kind
from .floating.targets import Target, targets
from .port_holders import holder_of, ports_of
from .service import NEUTRON

_ID, _OUTER, _INNER = "port_forwarding_id", "external_protocol_port", "internal_protocol_port"
# The options that say where it leads, with their names for a floating IP.
_TARGET = {"server": "server", "network_port": "port", "internal_ip": "fixed_address"}
_PROTOCOL = Text(("tcp", "udp", "sctp", "dccp", "icmp", "ipv6-icmp"))


class _Ports(Value):
    """A number for one port, and text such as "8000:8010" for a range."""

    def parse(self, given: Any) -> int | str:
        ends = [Integer(1, 65535).parse(end) for end in str(given).split(":", 1)]
        if ends[0] > ends[-1]:
            raise InvalidInput(f"{quoted(given)} ends before it starts.")
        return ends[0] if ends[0] == ends[-1] else f"{ends[0]}:{ends[-1]}"

    def load(self, observed: Any) -> int | str:
        return self.parse(observed)


def _span(ports: int | str) -> range:
    ends = [int(end) for end in str(ports).split(":")]
    return range(ends[0], ends[-1] + 1)


def _ports_field(name: str, attribute: str, doc: str) -> Field:
    return Field(
        name,
        _Ports(),
        doc,
        aliases=(attribute,),
        required_to_create=True,
        wire=attribute,
        read=lambda row: row.get(attribute) or row[f"{attribute}_range"],
        unset=Unset.REFUSED,
    )


class _FloatingIp(Ref):
    """A floating IP has no name, so it is shown by the one that it is reserved under, or by its address."""

    def load(self, observed: Any) -> str:
        return self.link(observed)

    def link(self, resource: Resource) -> Link:
        name = resource.get("description") or resource.get("floating_ip_address")
        return super().link(resource | {"name": name} if name else resource)


def _fitting(cloud: OpenStack, values: Values) -> list[Target]:
    return targets(cloud, {theirs: values[ours] for ours, theirs in _TARGET.items() if ours in values})


def _target(cloud: OpenStack, values: Values) -> Target:
    found = _fitting(cloud, values)
    if len(found) > 1:
        choices = joined(sorted(target.described(cloud) for target in found), " or ")
        raise InvalidInput(f"it could lead to {choices}. Choose one with `internal_ip` or `network_port`.")
    if not found:
        raise InvalidInput(f"no fixed IPv4 address fits the given {joined([one for one in _TARGET if one in values])}.")
    return found[0]


def _target_body(cloud: OpenStack, values: Values) -> dict[str, str]:
    target = _target(cloud, values)
    return {"internal_port_id": target.port["id"], "internal_ip_address": target.fixed_address}


class PortForwarding(ExtensionKind, Resettable[OpenStack]):
    name = forwardings.KIND
    summary = "Forward a port of a floating IP"
    details = (
        f"A forwarding is known by O({_ID}), or else by its floating IP, protocol and external port.",
        "With O(state=absent), one that leads elsewhere than the task says is left as it is.",
    )
    collection, singular, plural = "/port_forwardings", "port_forwarding", "port_forwardings"
    extension = forwardings.EXTENSION
    sdk_class = "network.v2.port_forwarding.PortForwarding"
    mark_store = None
    is_link = True
    filterable = False
    fields = (
        PROJECT,
        Field(
            "floating_ip",
            _FloatingIp("floating_ip"),
            "The address, id or reserved name of a floating IP that leads to no port as a whole.",
            Role.KEY,
            aliases=("floating_ip_address",),
            required=True,
        ),
        Field(_ID, Text(), "The id of an existing forwarding.", Role.KEY, wire="id", described=False),
        Field("protocol", _PROTOCOL, "Without it, V(tcp).", required_to_create=True, unset=Unset.REFUSED),
        _ports_field(_OUTER, "external_port", "The port of the floating IP, or a range such as V(8000:8010)."),
        _ports_field(_INNER, "internal_port", "The port to lead to, or a range of the same size."),
        Field("server", Ref("server", on_delete=OnDelete.CASCADE), "The server to lead to.", unset=Unset.REFUSED),
        Field(
            "network_port",
            Ref("port", on_delete=OnDelete.CASCADE),
            "The port of Neutron to lead to.",
            wire="internal_port_id",
            unset=Unset.REFUSED,
        ),
        Field(
            "internal_ip",
            Address(),
            "The fixed IPv4 address to lead to, where the server or port has several.",
            aliases=("internal_ip_address",),
            wire="internal_ip_address",
            unset=Unset.REFUSED,
        ),
        DESCRIPTION,
    )

    def prepare(self, values: Values) -> Values:
        if ":" in values.get("internal_ip", ""):
            raise InvalidInput("internal_ip: floating IPs are for IPv4 only.")
        if _OUTER in values and len(_span(values.get(_INNER, 1))) not in (1, len(_span(values[_OUTER]))):
            raise InvalidInput(f"{_INNER} must be one port, or as many as {_OUTER}.")
        if _ID in values:
            return values
        if _OUTER not in values:
            raise InvalidInput(f"give {_OUTER} or {_ID}.")
        return {"protocol": "tcp"} | values

    def identity(self, values: Values) -> Values:
        return {name: values[name] for name in ("floating_ip", *((_ID,) if _ID in values else ("protocol", _OUTER)))}

    def label(self, values: Values) -> str:
        which = values.get(_ID) or f"{values['protocol']}/{values[_OUTER]}"
        return f"{values['floating_ip']} {which}"

    def order(self, values: Values) -> Order:
        unnamed_holders = () if values.get("server") or values.get("network_port") else ("server", "port")
        return Order(follows=(*ROUTING_KINDS, "server_interface", *unnamed_holders))

    def collection_path(self, values: Mapping[str, Any]) -> str:
        return path("floatingips", values.get("floatingip_id") or values["floating_ip"]) + self.collection

    def source(self, cloud: OpenStack, values: Values) -> Listing | None:
        return super().source(cloud, values) if "floating_ip" in values else None

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        """The rows name neither their project nor their floating IP."""
        rows = [] if self.is_lacking(cloud) else list_all(cloud, NEUTRON, listing.url_path, self.plural)
        return [row | {"floatingip_id": listing.url_path.split("/")[2]} for row in rows]

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        rows = cloud.where(self.listing(cloud, identity))
        found = (row | {"floating_ip": identity["floating_ip"].resource} for row in rows)
        return [one for one in found if self.read(cloud, one, identity) == identity]

    def everything(self, cloud: OpenStack) -> list[Resource]:
        return cloud.derived(forwardings.of_project)

    def candidates(self, cloud: OpenStack) -> list[Resource]:
        return self.everything(cloud)

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        """A server takes along only the ports that Nova made, which have no name."""
        if field.name != "server":
            return forwardings.into(cloud, [target.resource])
        held = self.everything(cloud)
        ports = {port["id"] for port in ports_of(cloud, target.resource) if not port["name"]} if held else set()
        return [one for one in held if one["internal_port_id"] in ports]

    def refresh(self, cloud: OpenStack, resource: Resource) -> Resource | None:
        latest = super().refresh(cloud, resource)
        return latest and resource | latest

    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        observed = super().observe(cloud, resource, fields)
        if any(field.name == "server" for field in fields):
            ports = cloud.where(rest_kind(cloud, "port").listing(cloud), id=resource["internal_port_id"])
            observed["server"] = next((one.id for one in map(holder_of, ports) if one.kind == "server"), "")
        return observed

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if not resource and _ID in values:
            raise InvalidInput(
                f"the floating IP has no forwarding {quoted(values[_ID])}. To create one, leave out {_ID}."
            )
        given = {name: values[name] for name in _TARGET if name in values}
        if not resource and not given:
            raise InvalidInput(f"creating it requires {joined(list(_TARGET), ' or ')}.")
        is_moving = not resource or self.differing(given, self.read(cloud, resource, given))
        # With nothing that fits a server, an interface may be added first. If none is, writing fails.
        if is_moving and not has_pending(given) and ("network_port" in given or _fitting(cloud, given)):
            _target(cloud, given)
        return values

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        return without(super().implied(cloud, resource, values, usual, stack), *_TARGET)

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        """The fewest options that single out the target, and that mean the same in another project."""
        values = super().export(cloud, resource)
        ports = cloud.where(rest_kind(cloud, "port").listing(cloud), id=resource["internal_port_id"])
        is_novas = "server" in values and not any(port["name"] for port in ports)
        values = without(values, "network_port" if is_novas else "server")
        brief = without(values, "internal_ip")
        return brief if len(_fitting(cloud, brief)) == 1 else values

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept, declared = self.export(cloud, replacement.resource), replacement.values
        return (without(kept, *_TARGET) if declared.keys() & _TARGET else kept) | without(declared, _ID)

    def reset_values(self, cloud: OpenStack, resource: Resource, values: Values) -> Values | None:
        try:
            given = Resolver().resolve(cloud, self, {one: values[one] for one in _TARGET if one in values}, _TARGET)
            if not self.differing(given, self.read(cloud, resource, given)):
                return None
        except Unresolved:
            pass  # it cannot lead to what does not exist
        cloud.warn(f"Port forwarding {resource['id']} stays, as it leads to {resource['internal_ip_address']} now.")
        return {}

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        if not proposal.builds or self.is_lacking(cloud):
            return
        values, found = proposal.values, cloud.as_found()
        has_range = any(isinstance(values.get(name), str) for name in (_OUTER, _INNER))
        if has_range and lacks(cloud, f"{self.extension}-port-ranges"):
            yield Blocker(needs("a range of ports", f"{self.extension}-port-ranges"))
        address, given = values["floating_ip"].resource, {name: values[name] for name in _TARGET if name in values}
        if address.get("port_id"):
            yield _leading_somewhere(address, "floating_ip: it leads to a port as a whole.")
        is_moving = proposal.action is Action.CREATE or not given.keys().isdisjoint(proposal.changing)
        for target in _fitting(found, given) if is_moving and given and not has_pending(given) else ():
            for other in floating_ips(found, port_id=target.port["id"]):
                yield _leading_somewhere(other, f"its port has the floating IP {other['floating_ip_address']}.")
        if _ID not in values and not is_pending(address["id"]):
            yield from self._overlaps(found, proposal)

    def _overlaps(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        values, itself = proposal.values, proposal.replaced or proposal.resource
        wanted = _span(values[_OUTER])
        for other in forwardings.of_address(cloud, values["floating_ip"].resource):
            taken = _span(self.read(cloud, other, [_OUTER])[_OUTER])
            is_rival = other["id"] != itself.get("id") and other["protocol"] == values["protocol"]
            if is_rival and wanted.start < taken.stop and taken.start < wanted.stop:
                yield forwardings.in_the_way(other, f"{_OUTER}: the floating IP already")

    def body(self, values: Values) -> dict[str, Any]:
        body = super().body(without(values, "floating_ip", _ID, *_TARGET))
        is_range = {name: isinstance(body.get(name), str) for name in ("external_port", "internal_port")}
        return {f"{name}_range" if is_range.get(name) else name: value for name, value in body.items()}

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        """Older releases know no description."""
        return {name: value for name, value in self.body(values).items() if value} | _target_body(cloud, values)

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        return self.draft(cloud, values) | super().create(cloud, values, marks)

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        target = _target_body(cloud, delta.wanted) if delta.changed.keys() & _TARGET else {}
        ports = self.read(cloud, resource, (_OUTER, _INNER))
        # Neutron checks the two ranges against each other as the request gives them, and not as they are stored.
        resent = ports if isinstance(ports[_OUTER], str) and (target or delta.changed.keys() & ports) else {}
        self.send_update(cloud, resource, self.body(resent | delta.changed) | target)

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        return self.body(values) | {
            "floatingip_id": values["floating_ip"].id,
            "floating_ip": values["floating_ip"].resource,
            "internal_port_id": values.get("network_port", PENDING),
            "internal_ip_address": values.get("internal_ip", PENDING),
        }

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        unknown_to_sdk = ("floatingip_id", "external_port_range", "internal_port_range")
        shown = super().present(cloud, without(resource, "floating_ip"), values)
        return shown | {name: resource.get(name) for name in unknown_to_sdk}


def _leading_somewhere(address: Resource, cause: str) -> Blocker:
    lifted_by = frozenset({("floating_ip", address["id"])})
    return Blocker(f"{cause} Detach that first.", lifted_by, or_clearing=("port", "server"))


class PortForwardingInfo(KindQuery):
    name = "port_forwarding_info"
    summary = "List port forwardings"
    kind, returned_as = forwardings.KIND, "port_forwardings"
    fields = (
        PROJECT,
        ALL_PROJECTS,
        Field("floating_ip", Ref("floating_ip"), "Only this floating IP's.", Role.SETTING),
        Field(_ID, Text(), "The id of one forwarding.", Role.KEY, wire="id"),
        Field("external_port", Integer(1, 65535), "Only those of this port of the floating IP.", Role.KEY),
        Field("internal_port_id", Text(), "Only those that lead to the port of Neutron with this id.", Role.KEY),
        Field("protocol", _PROTOCOL, "Only those of this protocol.", Role.KEY),
    )

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        (listing,) = self.listings(cloud, floating_kind(cloud), values)
        addresses = [values["floating_ip"].resource] if "floating_ip" in values else cloud.where(listing)
        wanted = {f.api_name: values[f.name] for f in self.fields if f.role is Role.KEY and f.name in values}
        rows = (one for address in addresses for one in forwardings.of_address(cloud, address))
        return [one for one in rows if wanted.items() <= one.items()]
