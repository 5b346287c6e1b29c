# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What floating IPs, and the options that ask for them, take of Neutron's quota."""

from __future__ import annotations

from collections.abc import Iterator

from ...._engine.kind import Proposal
from ...._engine.plan import Action
from ...._engine.quotas import Share, Usage
from ...._engine.schema.references import Link
from ...api.cloud import OpenStack
from ...api.quotas import Counted
from ..service import NEUTRON
from .addresses import ALLOCATED_FOR, MEANT_FOR, floating_ips, floating_kind
from .holder import HANDED_OVER, HolderFacet

_ADDRESSES = Counted(NEUTRON, "floatingip")


def _reusable(cloud: OpenStack, network: str, *, reuse: bool) -> Iterator[Share]:
    """One that has come off what it was allocated for goes back there even without `reuse`."""
    for address in floating_ips(cloud, floating_network_id=network):
        has_purpose = not floating_kind(cloud).marks(address).keys().isdisjoint((ALLOCATED_FOR, MEANT_FOR))
        if not (address["port_id"] or address["description"]) and (reuse or has_purpose):
            yield _ADDRESSES.share(cloud, of=address["id"])


class AddressUsage(Usage):
    """An address that is only detached counts as freed too, here and for holders, as another change may reuse it."""

    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        return _ADDRESSES.takes(cloud, proposal)

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        values = proposal.values
        if proposal.action is Action.CREATE:
            yield from _reusable(cloud, values["network"], reuse=values.get("reuse", False))
        elif proposal.deletes or "" in (values.get("server"), values.get("port")):
            yield _ADDRESSES.share(cloud, of=proposal.resource["id"])


def _networks(cloud: OpenStack, facet: HolderFacet, proposal: Proposal) -> list[Link]:
    """The external networks from which the holder lacks an address, and has none handed over."""
    former = {address["floating_network_id"] for address in HANDED_OVER.of(proposal.values)}
    missing = facet.missing(cloud, proposal.resource, proposal.values) if proposal.builds else []
    return [one.wanted for one in missing if isinstance(one.wanted, Link) and one.wanted not in former]


def taken_by_holder(cloud: OpenStack, facet: HolderFacet, proposal: Proposal) -> Iterator[Share]:
    yield _ADDRESSES.share(cloud, len(_networks(cloud, facet, proposal)), is_late=True)


def freed_by_holder(cloud: OpenStack, facet: HolderFacet, proposal: Proposal) -> Iterator[Share]:
    holder, values = proposal.resource, proposal.values
    for network in _networks(cloud, facet, proposal):
        yield from _reusable(cloud, network, reuse=facet.reuses(values))
    if holder:
        dropped = facet.held(cloud, holder) if proposal.deletes else facet.surplus(cloud, holder, values)
        yield from (_ADDRESSES.share(cloud, of=address["id"]) for address in dropped)
