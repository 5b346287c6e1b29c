# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Address groups, which rules of security groups name in place of many prefixes."""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.errors import quoted
from ..._engine.kind import Proposal
from ..._engine.plan import Blocker
from ..._engine.schema.containers import ListOf
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Cidr, Resource
from ..api.cloud import OpenStack, path
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN
from ..api.rest import DESCRIPTION, NAME, PROJECT, rest_kind
from .base import ExtensionKind
from .service import NEUTRON
from .sharing import ShareableQuery, SharedById

_ADDRESSES = ListOf(Cidr(strict=True))


class _Addresses(Facet[OpenStack]):
    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        """Adding before removing drops no traffic from an address that moves into a wider prefix."""
        pairing = _ADDRESSES.pair(delta.changed["addresses"], delta.current["addresses"])
        for action, addresses in (("add_addresses", pairing.missing), ("remove_addresses", pairing.extra)):
            if addresses:
                url = path("address-groups", resource["id"], action)
                cloud.request(NEUTRON, "PUT", url, {"addresses": addresses}, repeatable=False)


class AddressGroup(SharedById, ExtensionKind):
    name = "address_group"
    summary = "Manage a group of addresses for the rules of security groups"
    collection, singular, plural = "/address-groups", "address_group", "address_groups"
    extension = "address-group"
    sdk_class = "network.v2.address_group.AddressGroup"
    is_seldom_used = True
    fields = (
        NAME,
        PROJECT,
        DESCRIPTION,
        Field(
            "addresses",
            _ADDRESSES,
            "The exact addresses and networks, of either IP version. A network must have no host bits.",
            facet=_Addresses(),
        ),
    )

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        for group in cloud.where(rest_kind(cloud, "security_group").listing(cloud)) if proposal.deletes else ():
            for rule in group.get("security_group_rules", ()):
                if rule.get("remote_address_group_id") == proposal.resource["id"]:
                    yield Blocker(
                        f"it is used by rule {rule['id']} of security group {quoted(group['name'])}. "
                        "Remove that first.",
                        frozenset({("security_group_rule", rule["id"]), ("security_group", group["id"])}),
                        or_updating=("security_group_rules",),
                    )


class AddressGroupInfo(ShareableQuery):
    name = "address_group_info"
    summary = "List address groups"
    details = ("Lists the project's own and those that are shared with it.",)
    kind, returned_as = "address_group", "address_groups"
    fields = (NAME_PATTERN, FILTERS, ALL_PROJECTS)
