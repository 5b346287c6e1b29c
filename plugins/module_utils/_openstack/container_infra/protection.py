# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""`protect` on a cluster. Magnum has no place for a mark, so it is a notice on the project's board.

The notice, `protected.coe_cluster=DIGEST` with a digest of the cluster's id, is a stored format.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, cast

from ..._engine.board import Board, Reading
from ..._engine.kind import Proposal
from ..._engine.marks import fingerprint
from ..._engine.plan import Blocker
from ..._engine.planning.protection import protected
from ..._engine.schema.facets import Delta, Facet
from ..._engine.schema.fields import Field
from ..._engine.schema.values import Boolean, Resource
from ..api.cloud import OpenStack


def _notice(cluster: Resource) -> str:
    return f"protected.coe_cluster={fingerprint(cluster['id'])}"


def _read_board(cloud: OpenStack) -> Reading | None:
    return cloud.derived(OpenStack.read_board)


def is_protected(cloud: OpenStack, cluster: Resource) -> bool:
    reading = _read_board(cloud)
    return bool(reading and _notice(cluster) in reading.notices)


def blockers(cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
    if proposal.deletes and is_protected(cloud, proposal.resource):
        yield protected("it")
    elif proposal.builds and proposal.values.get(FIELD.name) and not _read_board(cloud):
        yield Blocker("protect: that is kept as a tag of the project's default security group, which cannot be read.")


class _Protection(Facet[OpenStack]):
    def observe(self, cloud: OpenStack, resource: Resource, fields: Sequence[Field]) -> dict[str, Any]:
        return {FIELD.name: is_protected(cloud, resource)}

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        board = cast(Board, cloud.board)
        write = board.post if delta.changed[FIELD.name] else board.withdraw
        write(cloud, _notice(resource))


FIELD = Field("is_protected", Boolean(), "What `protect` asks for.", facet=_Protection(), option=False, described=False)
