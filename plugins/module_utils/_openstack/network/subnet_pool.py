# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Subnet pools, from which subnets get their ranges."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..._engine.errors import InvalidInput, quoted
from ..._engine.kind import Proposal
from ..._engine.plan import Action, Blocker
from ..._engine.schema.facets import Delta
from ..._engine.schema.fields import Field
from ..._engine.schema.pending import has_pending
from ..._engine.schema.references import Ref
from ..._engine.schema.values import Boolean, Cidr, Integer, Resource, Values, without
from ..._engine.traits import PartlyExported, StackView
from ..api.cloud import OpenStack
from ..api.info import ALL_PROJECTS, FILTERS, NAME_PATTERN
from ..api.quotas import Counted
from ..api.rest import DESCRIPTION, NAME, PROJECT, rest_kind
from .base import EXTRA_SPECS, ExtensionKind, tags_field, used_by
from .extensions import lacks, needs
from .prefixes import Prefixes, is_ipv6, merged, minus
from .service import NEUTRON
from .sharing import IS_SHARED, ShareableQuery, SharedByPolicy

_PREFIXES = Prefixes(Cidr())
_LENGTHS = _LEAST, _DEFAULT, _MOST = "minimum_prefix_length", "default_prefix_length", "maximum_prefix_length"
_SHRINKING = "subnetpool-prefix-ops"


class _Count(Integer):
    """Neutron answers with text, and with null for no quota."""

    def load(self, observed: Any) -> int:
        return int(observed or 0)


def _usual_lengths(values: Values, prefixes: list[str]) -> Values:
    """What Neutron gives a new pool for the lengths that these values omit."""
    least, most = (64, 128) if is_ipv6(prefixes) else (8, 32)
    return {_LEAST: least, _DEFAULT: values.get(_LEAST, least), _MOST: most}


def _subnets(cloud: OpenStack, pool: Resource) -> list[Resource]:
    return cloud.where(rest_kind(cloud, "subnet").visible(), subnetpool_id=pool["id"])


class SubnetPool(SharedByPolicy, ExtensionKind, PartlyExported[OpenStack]):
    name = "subnet_pool"
    summary = "Manage a subnet pool"
    collection, singular, plural = "/subnetpools", "subnetpool", "subnetpools"
    usage = Counted(NEUTRON, "subnetpool")
    extension, sharing_extension = "subnet_allocation", "rbac-subnetpool"
    sdk_class = "network.v2.subnet_pool.SubnetPool"
    is_seldom_used = True
    fields = (
        NAME,
        PROJECT,
        DESCRIPTION,
        Field(
            "prefixes",
            _PREFIXES,
            "The exact ranges that it hands out. Adjacent ones count as one. A range that no subnet uses can be taken "
            "out, and only another IP version needs a new pool.",
            required_to_create=True,
            fixed_when=lambda wanted, current: not has_pending(wanted) and is_ipv6(wanted) != is_ipv6(current),
        ),
        Field("address_scope", Ref("address_scope"), "Its address scope.", wire="address_scope_id", clearable=True),
        Field(_LEAST, _Count(0, 128), "The prefix length of the largest subnet.", wire="min_prefixlen"),
        Field(_DEFAULT, _Count(0, 128), "That of a subnet which asks for none.", wire="default_prefixlen"),
        Field(_MOST, _Count(0, 128), "That of the smallest subnet.", wire="max_prefixlen"),
        Field(
            "default_quota",
            _Count(),
            "How many IPv4 addresses, or IPv6 networks of /64, one project may take. V(0) means no limit.",
            cloud_default=0,
        ),
        Field("is_default", Boolean(), "Whether it is the cloud's default for its IP version.", described=False),
        IS_SHARED,
        EXTRA_SPECS,
        tags_field(collection),
    )

    def complete(self, cloud: OpenStack, values: Values, resource: Resource | None) -> Values:
        prefixes = values.get("prefixes") or (resource or {})["prefixes"]
        if has_pending(prefixes) or (resource and is_ipv6(prefixes) != is_ipv6(resource["prefixes"])):
            return values
        usual = _usual_lengths(values, prefixes)
        lengths = (self.read(cloud, resource, _LENGTHS) if resource else usual) | values
        if not lengths[_LEAST] <= lengths[_DEFAULT] <= lengths[_MOST] <= usual[_MOST]:
            said = ", ".join(f"{name} {lengths[name]}" for name in _LENGTHS)
            raise InvalidInput(f"it would have {said}. None may be above the next, or above {usual[_MOST]}.")
        return values

    def implied(self, cloud: OpenStack, resource: Resource, values: Values, usual: Values, stack: StackView) -> Values:
        usual = super().implied(cloud, resource, values, usual, stack)
        return usual | {
            name: one for name, one in _usual_lengths(values, resource["prefixes"]).items() if name in usual
        }

    def export(self, cloud: OpenStack, resource: Resource) -> Values:
        values = super().export(cloud, resource)
        usual = _usual_lengths(values, values["prefixes"])
        return without(values, *(name for name in _LENGTHS if values[name] == usual[name]))

    def left_out(self, cloud: OpenStack, resource: Resource, names: list[str]) -> list[str]:
        """A cloud has one default."""
        return [*names, *(["is_default"] if resource.get("is_default") else [])]

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept = self.export(cloud, replacement.resource)
        if "prefixes" in replacement.changing:  # these are for the other IP version
            kept = without(kept, *_LENGTHS, "address_scope", "default_quota")
        return kept | replacement.values

    def users(self, cloud: OpenStack, resource: Resource) -> Iterator[tuple[Resource, Blocker]]:
        return ((subnet, used_by("subnet", subnet)) for subnet in _subnets(cloud, resource))

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        pool = proposal.resource
        if proposal.action is Action.UPDATE and "prefixes" in proposal.changing:
            going = _PREFIXES.removed(proposal.values["prefixes"], pool["prefixes"])
            if going and lacks(cloud, _SHRINKING):
                yield Blocker(needs("taking a range out of prefixes", _SHRINKING))
            for subnet in _subnets(cloud.as_found(), pool) if going else ():
                if minus([subnet["cidr"]], going) != [subnet["cidr"]]:
                    message = f"prefixes: subnet {quoted(subnet['name'])} has {subnet['cidr']}. Keep that range."
                    yield Blocker(message, frozenset({("subnet", subnet["id"])}))

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        """An update can only add to the prefixes."""
        wanted, current = delta.changed.get("prefixes"), resource["prefixes"]
        grown = {"prefixes": merged([*wanted, *current])} if wanted else {}
        super().update(cloud, resource, replace(delta, changed=delta.changed | grown))
        if going := wanted and minus(current, wanted):
            cloud.put(NEUTRON, self.url(resource, "remove_prefixes"), {"prefixes": going})


class SubnetPoolInfo(ShareableQuery):
    name = "subnet_pool_info"
    summary = "List subnet pools"
    details = ("Lists the project's own and those that are shared with it.",)
    kind, returned_as = "subnet_pool", "subnet_pools"
    fields = (NAME_PATTERN, FILTERS, ALL_PROJECTS)
