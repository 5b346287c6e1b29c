# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Segments, of which a routed provider network has one for each part of the data centre."""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.kind import Proposal, Tenancy
from ..._engine.plan import Blocker
from ..._engine.schema.fields import Field, Role
from ..._engine.schema.references import Link, OnDelete, Ref
from ..._engine.schema.values import Integer, Resource, Text, Values, without
from ..api.cloud import OpenStack
from ..api.info import FILTERS, NAME_PATTERN, KindQuery
from ..api.rest import DESCRIPTION, NAME, PROJECT, rest_kind
from .base import ExtensionKind, used_by


class NetworkSegment(ExtensionKind):
    name = "network_segment"
    summary = "Manage a segment of a network"
    details = ("It is for admins. The segment that a network is created with has no name, so give its id.",)
    collection, singular, plural = "/segments", "segment", "segments"
    extension = "segment"
    sdk_class = "network.v2.segment.Segment"
    is_seldom_used = True
    tenancy = Tenancy.CLOUD
    mark_store = None
    fields = (
        NAME,
        PROJECT,
        Field(
            "network",
            Ref("network", completes=True, on_delete=OnDelete.PARENT),
            "The network. The segment is looked for only there.",
            Role.KEY,
            required_to_create=True,
            wire="network_id",
        ),
        DESCRIPTION,
        Field("network_type", Text(), "Such as V(flat) or V(vlan).", Role.FIXED, required_to_create=True),
        Field("physical_network", Text(), "The physical network beneath it.", Role.FIXED),
        Field("segmentation_id", Integer(), "The VLAN id or tunnel id.", Role.FIXED),
    )

    def find(self, cloud: OpenStack, identity: Values) -> list[Resource]:
        return super().find(cloud, identity) or self.none_if_admin(cloud)

    def lookup(self, cloud: OpenStack, text: str, within: Values) -> list[Resource]:
        """Anyone may read a subnet that is on a segment."""
        return super().find(cloud, {**within, "name": text})

    def referrers(self, cloud: OpenStack, field: Field, target: Link) -> list[Resource]:
        """A network lists its segments if it has several. An only one is told by the network's own options."""
        segments = super().referrers(cloud, field, target) if target.resource.get("segments") else []
        return [segment for segment in segments if segment["name"]]

    def inherit(self, cloud: OpenStack, replacement: Proposal) -> Values:
        kept = self.export(cloud, replacement.resource)
        if "network_type" in replacement.changing:  # these describe the old kind of segment
            kept = without(kept, "physical_network", "segmentation_id")
        return kept | replacement.values

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        yield from super().blockers(cloud, proposal)
        if proposal.deletes:
            segment = proposal.resource
            subnets = cloud.where(rest_kind(cloud, "subnet").visible(), network_id=segment["network_id"])
            yield from (used_by("subnet", one) for one in subnets if one.get("segment_id") == segment["id"])


class NetworkSegmentInfo(KindQuery):
    name = "network_segment_info"
    summary = "List segments of networks"
    details = ("It is for admins.",)
    kind, returned_as = "network_segment", "network_segments"
    fields = (
        NAME_PATTERN,
        FILTERS,
        PROJECT,
        Field("network", Ref("network"), "Only this network's.", Role.KEY, wire="network_id"),
    )

    def resources(self, cloud: OpenStack, values: Values) -> list[Resource]:
        return super().resources(cloud, values) or NetworkSegment().none_if_admin(cloud)
