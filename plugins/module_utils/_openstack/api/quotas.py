# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the services' quotas share."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from ..._engine.kind import Proposal
from ..._engine.plan import Action
from ..._engine.quotas import Quota, Room, Share, Usage
from .cloud import OpenStack
from .service import Service


def ask(cloud: OpenStack, service: Service, url_path: str, **params: Any) -> Any:
    return cloud.request(service, "GET", url_path, params=params, is_dispensable=True)


def room(service: Service, what: str, used: int, limit: int, *, is_certain: bool = True) -> Room:
    return Room(f"{service.title}'s quota of {what}", int(used), int(limit), is_certain)


@dataclass(frozen=True)
class Counted(Usage):
    """One of a service's quotas. As a kind's usage, it counts each resource once."""

    service: Service
    name: str

    def share(self, cloud: OpenStack, amount: int = 1, *, of: Hashable = None, is_late: bool = False) -> Share:
        return Share(Quota(self.service, cloud.project_id, self.name), amount, of, is_late)

    def takes(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        if proposal.action is Action.CREATE:
            yield self.share(cloud)

    def frees(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Share]:
        if proposal.deletes:
            yield self.share(cloud, of=proposal.resource["id"])
