# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one facet for the floating IPs that a server's or a load balancer's own options ask for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

from ...._engine.errors import Blocked
from ...._engine.kind import Proposal
from ...._engine.plan import Blocker, Loss, SideEffect
from ...._engine.planning.survey import Found
from ...._engine.schema.facets import Delta, Facet
from ...._engine.schema.fields import Note
from ...._engine.schema.values import Resource, Values
from ...api.cloud import OpenStack
from .addresses import ALLOCATED_FOR, detaching, floating_ips, floating_kind, is_address
from .assignment import Assignment, detach, release

# Addresses that the holder is to keep though their ports go, each with the `network_id` of that port.
HANDED_OVER = Note[Sequence[Resource]]("handed over", ())


class Placement(NamedTuple):
    """A floating IP that the holder lacks."""

    port_id: str | None  # None while the port does not exist
    wanted: str  # an address, or a link to an external network


class HolderFacet(Facet[OpenStack]):
    """A subclass says what its holder's options mean. Planning and writing that is the same for all holders."""

    holder_kind: ClassVar[str]

    def port_ids(self, cloud: OpenStack, holder: Resource) -> list[str]:
        raise NotImplementedError

    def missing(self, cloud: OpenStack, holder: Resource, values: Values) -> list[Placement]:
        """The holder is empty if it is yet to be created."""
        raise NotImplementedError

    def surplus(self, cloud: OpenStack, holder: Resource, values: Values) -> list[Resource]:
        """The addresses that it has, and that its options rule out where they are."""
        raise NotImplementedError

    def releases(self, values: Values, *, deleting: bool) -> bool | None:
        """Whether an address that it gives up is released. None means only one that was allocated for its port."""
        raise NotImplementedError

    def reuses(self, values: Values) -> bool:
        return False

    def held(self, cloud: OpenStack, holder: Resource) -> list[Resource]:
        port_ids = self.port_ids(cloud, holder) if holder else []
        return [address for port_id in port_ids for address in floating_ips(cloud, port_id=port_id)]

    def check(self, cloud: OpenStack, holder: Resource, values: Values) -> None:
        for placement in self.missing(cloud, holder, values):
            Assignment(placement.wanted).check(cloud)

    def blockers(self, cloud: OpenStack, proposal: Proposal) -> Iterator[Blocker]:
        holder, values = proposal.resource, proposal.values
        for port_id, wanted in self.missing(cloud, holder, values) if proposal.builds else ():
            yield from self._assignment(cloud, holder, values, wanted).blockers(cloud, port_id)

    def effects(self, cloud: OpenStack, proposal: Proposal) -> Iterator[SideEffect | Loss]:
        fates = self._fates(cloud, proposal.resource, proposal.values, deleting=proposal.deletes)
        for address, is_released in fates:
            text = address["floating_ip_address"]
            if is_released:
                yield Found(floating_kind(cloud), address).loss(text)
            elif proposal.deletes and proposal.replaced and _is_handed_over(address, proposal.values):
                yield SideEffect(f"Floating IP {text} is detached until the replacement can take it.")
            else:
                yield detaching(address)

    def update(self, cloud: OpenStack, resource: Resource, delta: Delta) -> None:
        """A port takes one address from each network, so it gives up its old one just before it gets the new one."""
        values = delta.wanted
        fates = self._fates(cloud, resource, values, deleting=False)
        for port_id, wanted in self.missing(cloud, resource, values):
            assignment = self._assignment(cloud, resource, values, wanted)
            if blockers := assignment.blockers(cloud, port_id):
                raise Blocked(blockers[0].message)
            _give_up(cloud, [fate for fate in fates if fate[0]["port_id"] == port_id])
            fates = [fate for fate in fates if fate[0]["port_id"] != port_id]
            assignment.add(cloud, str(port_id))
        _give_up(cloud, fates)

    def before_deletion(self, cloud: OpenStack, holder: Resource, values: Values, *, detaches: bool) -> None:
        """Nothing leads to the holder's addresses once it is gone, so they are released first.

        One that is handed over stays on, so that a rerun which still finds the holder inherits it again.
        """
        fates = self._fates(cloud, holder, values, deleting=True)
        _give_up(cloud, [fate for fate in fates if (detaches or fate[1]) and not _is_handed_over(fate[0], values)])

    def _fates(
        self, cloud: OpenStack, holder: Resource, values: Values, *, deleting: bool
    ) -> list[tuple[Resource, bool]]:
        """Each address that the holder gives up, and whether it is released."""
        addresses = self.held(cloud, holder) if deleting else self.surplus(cloud, holder, values) if holder else []
        needed = set() if deleting or not addresses else {one.wanted for one in self.missing(cloud, holder, values)}
        option = self.releases(values, deleting=deleting)

        def is_released(address: Resource) -> bool:
            marks = floating_kind(cloud).marks(address)
            if address["floating_ip_address"] in needed or _is_handed_over(address, values):
                return False
            is_its_own = marks.get(ALLOCATED_FOR) == address["port_id"] and not address.get("description")
            return is_its_own if option is None else option

        return [(address, is_released(address)) for address in addresses]

    def _assignment(self, cloud: OpenStack, holder: Resource, values: Values, wanted: str) -> Assignment:
        """A holder may move an address among its own ports."""
        is_own = is_address(wanted) and any(one["floating_ip_address"] == wanted for one in self.held(cloud, holder))
        marks = cloud.kinds[self.holder_kind].marks(holder)
        allow_move = values.get("allow_move", False) or is_own
        return Assignment(wanted, allow_move, self.reuses(values), marks, handed_over=HANDED_OVER.of(values))


def _is_handed_over(address: Resource, values: Values) -> bool:
    return any(one["id"] == address["id"] for one in HANDED_OVER.of(values))


def _give_up(cloud: OpenStack, fates: Iterable[tuple[Resource, bool]]) -> None:
    for address, is_released in fates:
        (release if is_released else detach)(cloud, address)
