# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Share networks: where Manila puts the servers of a project's shares."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Proposal
from ..._engine.plan import Blocker
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Resource, Text, Values, without
from ..._engine.traits import Beside, Coexisting
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN, KindQuery
from ..api.marks import InDescription
from ..api.quotas import Counted
from ..api.rest import DESCRIPTION, NAME, rest_kind
from .base import ManilaKind
from .service import MANILA

_PLACE = ("neutron_net_id", "neutron_subnet_id", "availability_zone")


class ShareNetwork(ManilaKind, Coexisting[OpenStack]):
    name = "share_network"
    summary = "Manage the network of shared file systems"
    details = ("Only a share type whose driver handles share servers takes one.",)
    collection, singular, plural = "/share-networks", "share_network", "share_networks"
    sdk_class = "shared_file_system.v2.share_network.ShareNetwork"
    mark_store = InDescription(longest=255)
    usage = Counted(MANILA, "share_networks")
    fields = (
        NAME,
        DESCRIPTION,
        Field("network", Ref("network"), "The network. Without it, O(subnet)'s.", Role.FIXED, wire="neutron_net_id"),
        Field(
            "subnet",
            Ref("subnet", within=(("network", "network"),)),
            "The subnet in which share servers get their addresses.",
            Role.FIXED,
            wire="neutron_subnet_id",
        ),
        Field("availability_zone", Text(), "The one zone that it serves. Without it, all.", Role.FIXED),
    )

    def reshape(self, row: Resource) -> Resource:
        """It has a subnet for each zone, and the fields are those of the one for all zones, or else of the oldest."""
        subnets = row.get("share_network_subnets") or [{}]
        first = min(subnets, key=lambda one: (bool(one.get("availability_zone")), one.get("created_at") or ""))
        return super().reshape(row) | {key: first.get(key) for key in _PLACE}

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        if resource is None and values.get("network") and not values.get("subnet"):
            raise InvalidInput("with network, creating it requires: subnet.")
        if resource is None and (subnet := values.get("subnet")) and "network_id" in subnet.resource:
            return {"network": Ref("network").load(subnet.resource["network_id"])} | values
        return values

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept, declared = self.export(cloud, replacement.resource), replacement.values
        return (without(kept, "network", "subnet") if declared.keys() & {"network", "subnet"} else kept) | declared

    def beside(self, cloud: OpenStack, creation: Proposal) -> Beside | None:
        return Beside(creation.values)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        if not proposal.deletes:
            return
        network = proposal.resource
        for share in cloud.where(rest_kind(cloud, "share").listing(cloud), share_network_id=network["id"]):
            message = f"it has the share {quoted(share['name'])} ({share['id']}). Delete that first."
            yield Blocker(message, frozenset({("share", share["id"])}))
        if len(network["share_network_subnets"]) > 1:
            yield Blocker("it has several subnets. Remove all but one with `openstack share network subnet delete`.")

    def create_body(self, cloud: OpenStack, values: Values) -> dict[str, Any]:
        body = self.body(values)
        return body | ({"neutron_net_id": values["subnet"].resource["network_id"]} if values.get("subnet") else {})

    def delete(self, cloud: OpenStack, resource: Resource, values: Values) -> None:
        """Manila forgets it at once, and removes its servers later. Their ports keep the subnet from being deleted."""
        super().delete(cloud, resource, values)
        subnet = resource["neutron_subnet_id"]
        others = (one for one in self.everything(cloud) if one["id"] != resource["id"])
        if not subnet or any(one["neutron_subnet_id"] == subnet for one in others):
            return
        listing = rest_kind(cloud, "port").listing(cloud)

        def are_gone() -> bool:
            ports = cloud.where(listing, network_id=resource["neutron_net_id"], device_owner="manila:share")
            return all(address["subnet_id"] != subnet for port in ports for address in port["fixed_ips"])

        cloud.wait(f"the ports of its share servers to leave subnet {subnet}", are_gone)


class ShareNetworkInfo(KindQuery):
    name = "share_network_info"
    summary = "List the networks of shared file systems"
    kind, returned_as = "share_network", "share_networks"
    fields = (NAME_PATTERN, ALL_PROJECTS, FILTERS)
