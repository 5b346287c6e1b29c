# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Nova servers."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...._engine.errors import InvalidInput
from ...._engine.kind import Health, Order, Proposal
from ...._engine.marks import Marks, belonging
from ...._engine.plan import Action, Blocker, Loss, SideEffect
from ...._engine.schema.fields import Field, Role
from ...._engine.schema.pending import PENDING, is_pending
from ...._engine.schema.references import OnDelete, Ref, Target
from ...._engine.schema.values import Resource, Text, Values, without
from ...._engine.store import Filters
from ...._engine.traits import (
    Beside,
    Borrowing,
    Coexisting,
    Deriving,
    Enclosing,
    Implying,
    Influences,
    Lingering,
    Loan,
    PartlyExported,
    Reachable,
    StackView,
    Unwatched,
)
from ...._engine.waiting import ACTIVITY
from ...api.cloud import OpenStack
from ...api.rest import DESCRIPTION, NAME, Listing
from ...network.floating.addresses import ROUTING_KINDS, addresses_of
from ...network.port_holders import ports_of
from ...network.port_security import group_loans
from ...network.port_values import crowded_addresses
from ...volume.server_images import source_mark
from .. import soft_deletion
from ..base import NovaKind
from . import (
    access,
    addresses,
    boot,
    cells,
    config_drive,
    disks,
    feasibility,
    labels,
    nics,
    placement,
    port_settings,
    ports,
    security,
    size,
    states,
    subnets,
    userdata,
)
from .marks import ROOT_UNMARKED, ServerMarks
from .usage import ServerUsage


def _is_undeleted(server: Resource) -> bool:
    return server["status"] not in ("DELETED", soft_deletion.SOFT_DELETED)


class Server(
    NovaKind,
    Coexisting[OpenStack],
    Enclosing[OpenStack],
    Implying[OpenStack],
    Lingering[OpenStack],
    Deriving,
    Reachable[OpenStack],
    Borrowing[OpenStack],
    PartlyExported[OpenStack],
):
    name = "server"
    summary = "Manage a server"
    details = (
        "Creating one requires O(flavor) or O(flavor_ram), and O(image) or O(boot_volume).",
        "It gets a floating IP only if one is asked for.",
        "The result's C(interfaces) lists each interface in the declared order, with C(network), C(network_id), "
        "C(port_id), C(mac_address), C(addresses) and C(floating_ip). Its C(access_ipv4) is the address to reach it "
        "by: a floating one, one on an external network, or else the first. C(private_v4) is the one from inside.",
    )
    collection, singular, plural, list_suffix = "/servers", "server", "servers", "/detail"
    usage = ServerUsage()
    reads = frozenset({"floating_ip"})
    sdk_class = "compute.v2.server.Server"
    project_attribute = "tenant_id"
    mark_store = ServerMarks()
    deletable_while_busy = True
    # Changes are made in this order. What Nova refuses a shelved server comes first, and its power state last.
    fields = (
        replace(NAME, type=Text()),
        states.LOCKED,
        states.BUILT,
        *size.FIELDS,
        *labels.FIELDS,
        *nics.FIELDS,
        security.FIELD,
        port_settings.FIELD,
        nics.FURTHER_ADDRESSES,
        *addresses.FIELDS,
        *disks.FIELDS,
        *placement.FIELDS,
        DESCRIPTION,
        Field(
            "key_name",
            Ref("keypair", by="name", on_delete=OnDelete.KEEP),
            "The keypair to install.",
            Role.FIXED,
        ),
        userdata.FIELD,
        config_drive.FIELD,
        states.POWER_STATE,
    )

    def prepare(self, values: Values) -> Values:
        if values["name"] != values["name"].strip():
            raise InvalidInput("name: Nova allows no space at either end.")
        userdata.check(values)
        size.check(values)
        nics.check(values)
        return placement.prepare(disks.prepare(addresses.prepare(values)))

    def order(self, values: Values) -> Order:
        follows = {
            ("network", "subnet"): not values.keys() & {"network", "nics"},
            ROUTING_KINDS: addresses.asks_for_any(values),
            ("volume",): values.get("boot_from_volume") or values.get("volumes"),
        }
        return Order(tuple(kind for kinds, applies in follows.items() if applies for kind in kinds))

    def influences(self, attribute: str, values: Values) -> Influences:
        if attribute not in ("access_ipv4", "access_ipv6", "private_v4", "interfaces", "addresses"):
            return Influences(("power_state",) if attribute == "status" else ())
        own_ports = [("port", nic["port"]) for nic in values.get("nics", ()) if "port" in nic]
        fields = [field.name for field in (*nics.FIELDS, *addresses.FIELDS)]
        return Influences(fields, ("floating_ip", "server_interface"), own_ports)

    # Reading.

    def query(self, listing: Listing, filters: Filters) -> dict[str, Any]:
        scope = {} if listing.project_id else {"all_tenants": True}
        # The filter is a regular expression in the database's own dialect, so it gets nothing but wildcards.
        pattern = re.sub(r"[^A-Za-z0-9_-]+", ".+", filters.get("name", ""))
        return scope | ({"name": f"^{pattern}$"} if pattern else {})

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        query, is_own_project = self.query(listing, filters), listing.project_id == cloud.token_project
        if query.keys() <= {"all_tenants"} and (is_own_project or not listing.project_id):
            servers = cells.list_unfiltered(cloud, listing.url_path + self.list_suffix, query)
            return list(filter(_is_undeleted, servers))
        rows = super().list_rows(cloud, listing, filters)
        cells.refuse_stubs(rows)
        rows = list(filter(_is_undeleted, rows))
        if all(row["name"] != filters.get("name") for row in rows):
            cells.confirm_absence(cloud, in_own_project=is_own_project)
        return rows

    def fetch(self, cloud: OpenStack, url_path: str) -> Resource | None:
        """One that is DELETED is still being cleared away, and soon answers 404."""
        server = super().fetch(cloud, url_path)
        cells.refuse_stubs([server] if server else [])
        return None if server and server["status"] == soft_deletion.SOFT_DELETED and not server[ACTIVITY] else server

    def reshape(self, row: Resource) -> Resource:
        return row | {ACTIVITY: row.get("OS-EXT-STS:task_state")}

    def health(self, resource: Resource) -> Health:
        return states.health(resource)

    def fault(self, cloud: OpenStack, resource: Resource) -> str:
        return str(resource.get("fault", {}).get("message", ""))

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        options = port_settings.as_options(cloud, resource, self._options(cloud, resource))
        return disks.with_lasting_root(cloud, resource, options)

    def _options(self, cloud: OpenStack, resource: Resource) -> Values:
        """An empty `nics` must be said, as leaving it out picks a network. Paused and suspended cannot be declared."""
        options = disks.as_options(cloud, resource, super().export(cloud, resource))
        if options.get("power_state") not in ("stopped", "shelved"):
            options.pop("power_state", None)
        # Left out, an empty list of groups would mean the default group.
        return (
            ({"nics": []} if states.is_built(resource) else {})
            | options
            | self.read(cloud, resource, ["security_groups"])
        )

    def left_out(self, cloud: OpenStack, resource: Resource, names: list[str]) -> list[str]:
        """A port with a name is exported by itself, with all of its addresses."""
        if not any(crowded_addresses(port) for port in ports_of(cloud, resource) if not port["name"]):
            names = [name for name in names if name != "further_addresses"]
        return names + ["power_state"] * (states.power_state(resource) in ("paused", "suspended", "rescued"))

    def loans(self, cloud: OpenStack, resource: Resource) -> Iterable[Loan]:
        return group_loans(cloud, ports_of(cloud, resource))

    def encloses(
        self, cloud: OpenStack, resource: Resource, values: Values, kind: str | None = None
    ) -> Iterable[Target]:
        if kind in (None, "volume"):
            yield from (("volume", disk["id"]) for disk in boot.own_disks(cloud, resource) if not disk["name"])
        if kind in (None, "floating_ip"):
            yield from (("floating_ip", one["id"]) for one in addresses.asked_for(cloud, resource, values))

    # Planning.

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        needs = () if resource else (("flavor", "flavor_ram"), ("image", "boot_volume"))
        if missing := [" or ".join(either) for either in needs if not values.keys() & set(either)]:
            raise InvalidInput(f"creating it requires: {', '.join(missing)}.")
        for part in (size, nics, security, port_settings, addresses, disks):
            values = part.complete(cloud, values, resource)
        if resource:
            return config_drive.without_forced(values, self.marks(resource))
        has_late_groups = values.get("nics") and "security_groups" in values and not security.for_boot(cloud, values)
        has_more_to_set = has_late_groups or values.get(port_settings.FIELD.name) or boot.is_typed_late(cloud, values)
        return values | {"built": True} if has_more_to_set else values

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        """Floating IPs and volumes are resources, and are looked at one by one. `flavor_ram` leaves the flavor open."""
        if not states.is_built(resource):
            return dict.fromkeys(usual, Unwatched("The server is still being built."))
        usual = without(usual, "flavor", "security_groups", *(field.name for field in addresses.FIELDS))
        return (
            disks.implied(resource, values, usual)
            | ({} if "key_name" in values else {"key_name": ""})  # a rebuild can change it
            | userdata.implied(cloud, resource, values, stack)
            | labels.implied(resource, values, stack)
            | nics.implied(cloud, resource, values, stack)
            | port_settings.implied(cloud, resource, values, stack)
        )

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if proposal.action is Action.UPDATE:
            yield from states.blockers(proposal.resource, proposal.values, proposal.changing)
        if proposal.action is Action.REPLACE:
            yield from disks.irreplaceable(cloud, proposal)
        if proposal.action is Action.CREATE:
            yield from security.blockers(cloud, proposal)
        if proposal.action is Action.CREATE and "availability_zone" in proposal.changing:
            yield from placement.blockers(cloud, proposal.values)
        if proposal.builds or proposal.action is Action.NONE:
            yield from nics.lacking_extensions(cloud, proposal.values)
        if proposal.builds:
            yield from nics.blockers(cloud, proposal)
            yield from subnets.blockers(cloud, proposal)
            yield from addresses.FLOATING.blockers(cloud, proposal)
        if proposal.builds and proposal.replaced:
            yield from feasibility.blockers(cloud, proposal)
        if proposal.builds or proposal.deletes:
            yield from disks.blockers(cloud, proposal)

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        if proposal.action is Action.UPDATE:
            yield from states.effects(proposal.resource, proposal.values, proposal.changing)
        if proposal.action is Action.CREATE:
            yield from security.effects(cloud, proposal.values)
        yield from addresses.effects(cloud, proposal)
        yield from disks.effects(cloud, proposal)

    def beside(self, cloud: OpenStack, creation: Proposal) -> Beside | None:
        """A server boots with its addresses and volumes, which the old one has, so only a trial can come first."""
        values, old = creation.values, creation.replaced or {}
        if "image" not in values or not states.is_built(old):
            return None
        trial = {
            name: values[name] for name in ("name", "flavor", "availability_zone", "config_drive") if name in values
        }
        return Beside(trial | disks.for_trial(values) | {"nics": []}, is_trial=True)

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        old, declared = replacement.resource, replacement.values
        kept = without(self._options(cloud, old), "nics", *(["flavor"] if "flavor_ram" in declared else []))
        kept = disks.inherit(kept, declared)
        kept |= port_settings.inherit(cloud, old, declared) | config_drive.inherit(declared, self.marks(old))
        former = addresses.handing_over(cloud, ports.ordered_ports(cloud, old), declared)
        return kept | declared | nics.inherit(cloud, old, declared) | former

    def lock(self, values: Values, resource: Resource) -> Hashable:
        return "server", resource.get("id")

    def draft(self, cloud: OpenStack, values: Values) -> Resource:
        known = {
            name: values[name] for name in ("name", "description", "key_name", "metadata", "tags") if name in values
        }
        return known | {"tenant_id": cloud.project_id, "status": "BUILD", "addresses": {}}

    # Writing.

    def create(self, cloud: OpenStack, values: Values, marks: Marks) -> Resource:
        disks.await_release(cloud, values)
        hints = placement.hints(values)
        server = self.marked_body(cloud, values, marks | source_mark(values) | config_drive.marks(values))
        if belonging(marks) and boot.makes_lasting_root(values):
            server["tags"].append(ROOT_UNMARKED)
        body = {"server": server} | ({"os:scheduler_hints": hints} if hints else {})
        return {"id": cloud.post(self.service, self.collection, body)["server"]["id"]}

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        body = boot.request(cloud, values) | {
            "flavorRef": values["flavor"].id,
            "networks": nics.for_boot(values),
            "security_groups": [{"name": group} for group in security.for_boot(cloud, values)],
            "user_data": userdata.for_boot(values),
        }
        plain = ("name", "description", "key_name", "metadata", "tags", "config_drive", "availability_zone")
        return {key: value for key, value in (body | {name: values.get(name) for name in plain}).items() if value}

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        if self.mark_store.is_provisional(resource):  # nothing leads to the boot volume once the server is gone
            disks.mark_root_volume(cloud, resource)
        disks.before_deletion(cloud, resource, values)
        addresses.FLOATING.before_deletion(cloud, resource, values, detaches=False)
        super().delete(cloud, resource, values)

    def purge(self, cloud: OpenStack, resource: Resource) -> bool:
        return soft_deletion.force(cloud, resource["id"])

    # Reporting.

    def present(self, cloud: OpenStack, resource: Resource, values: Values) -> dict[str, Any]:
        # Admins get the user data back, and it holds secrets.
        shown = super().present(cloud, resource, values) | {"user_data": None}
        declared = ports.declared_nics(values)
        if is_pending(resource["id"]):
            interfaces = [ports.future_interface(cloud, nic) for nic in declared]
            return (
                shown
                | dict.fromkeys(("access_ipv4", "access_ipv6", "private_v4"), PENDING)
                | {"interfaces": interfaces}
            )
        pairs = ports.paired_ports(cloud, resource, declared)
        interfaces = [ports.interface(cloud, port, nic) for nic, port in pairs]
        floating = {port["id"]: ports.floating_addresses(cloud, port) for nic, port in pairs}
        shown |= access.access_addresses(cloud, resource, [port for nic, port in pairs])
        return shown | {"interfaces": interfaces, "addresses": access.current_addresses(resource, interfaces, floating)}

    def reached_at(self, cloud: OpenStack, resource: Resource, values: Values) -> tuple[Sequence[str], Sequence[str]]:
        return addresses_of(cloud, ports.ordered_ports(cloud, resource))
