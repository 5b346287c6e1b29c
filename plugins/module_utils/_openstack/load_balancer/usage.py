# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What load balancers and pools take of the quotas, with what they bring along."""

from __future__ import annotations

from collections.abc import Iterator

from ..._engine.kind import Proposal
from ..._engine.plan import Action
from ..._engine.quotas import Share
from ..api.cloud import OpenStack
from ..api.quotas import Counted
from ..network.floating.usage import freed_by_holder, taken_by_holder
from ..network.usage import PORTS
from .floating import FLOATING
from .service import OCTAVIA


class BalancerUsage(Counted):
    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        yield from super().takes(cloud, proposal)
        yield from taken_by_holder(cloud, FLOATING, proposal)
        if "vip_port" not in proposal.values:
            yield from PORTS.takes(cloud, proposal)

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        yield from super().frees(cloud, proposal)
        yield from freed_by_holder(cloud, FLOATING, proposal)
        if proposal.deletes:
            yield PORTS.share(cloud, of=proposal.resource["vip_port_id"])


class WithExactList(Counted):
    """A pool with its members, or a policy with its rules. Only by how much the list grows or shrinks counts."""

    def __init__(self, name: str, option: str, entry_quota: str) -> None:
        super().__init__(OCTAVIA, name)
        self._option, self._entries = option, Counted(OCTAVIA, entry_quota)

    def _growth(self, proposal: Proposal) -> int:
        is_written = proposal.action is Action.CREATE or (proposal.builds and self._option in proposal.changing)
        if not is_written or self._option not in proposal.values:
            return 0
        return len(proposal.values[self._option]) - len(proposal.resource.get(self._option) or ())

    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        yield from super().takes(cloud, proposal)
        yield self._entries.share(cloud, self._growth(proposal), is_late=True)

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        yield from super().frees(cloud, proposal)
        yield self._entries.share(cloud, max(-self._growth(proposal), 0))
