# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How a kind says what its changes take of a project's quotas, and how a cloud says what room there is."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from .schema.values import Values

if TYPE_CHECKING:
    from .kind import Proposal


class Room(NamedTuple):
    what: str  # such as "Nova's quota of cores"
    used: int
    limit: int  # negative for none
    is_certain: bool = True  # false where the cloud may count otherwise. It then orders replacements, but refuses none.


class Keeper(Protocol):
    """A service that keeps quotas."""

    def rooms(self, cloud: Any, project: str, wanted: Mapping[str, int]) -> Mapping[str, Room]:
        """By name, given the most that the plan may take of each. A quota that is left out is not checked."""


class Quota(NamedTuple):
    keeper: Keeper
    project: str
    name: str  # in the service's own words


class Share(NamedTuple):
    """An amount of one quota."""

    quota: Quota
    amount: int = 1
    of: Hashable = None  # what holds it, where two changes may name the same thing. It then counts once.
    # The change takes or frees it only after its first write, as with a server's floating IP or a group's old rules.
    is_late: bool = False


class Usage:
    """A kind's part in the quotas. Where it is unsure, it takes less and frees more."""

    def takes(self, cloud: Any, proposal: Proposal) -> Iterable[Share]:
        """Asked of every creation and update, so it should need no read that the plan has not made."""
        return ()

    def frees(self, cloud: Any, proposal: Proposal) -> Iterable[Share]:
        """What a change gives back, or uses again. Asked only if a quota is tight, so it may read.

        Of a resource that the cloud deletes along with another, the proposal holds only the id.
        """
        return ()

    def limits(self, values: Values) -> Mapping[Quota, int]:
        """The limits that writing these values sets."""
        return {}
