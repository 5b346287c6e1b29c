# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one way in which a port gets or loses a floating IP, so that no address is taken from another or leaked."""

from __future__ import annotations

import random
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...._engine.applying.lease import Lease
from ...._engine.applying.locks import locked
from ...._engine.applying.operations import change_marks, finish_marking
from ...._engine.errors import Blocked, Conflict, Failure, InvalidInput, NotFound, joined, quoted
from ...._engine.marks import Marks, belonging
from ...._engine.plan import Blocker
from ...._engine.schema.pending import is_pending
from ...._engine.schema.references import Link
from ...._engine.schema.values import Resource, Values
from ...api.cloud import OpenStack
from ...api.marks import as_tags
from .. import ranges
from ..service import NEUTRON
from .addresses import (
    ALLOCATED_FOR,
    MEANT_FOR,
    REUSED_FOR,
    floating_ips,
    floating_kind,
    holder_of_address,
    in_use,
    is_address,
    require_floating_ips,
    was_assigned,
)

_STALE = 412
_THREAD_LOCKS: dict[str, threading.Lock] = {}  # `locked` keeps out only other processes


@dataclass(frozen=True)
class Assignment:
    """Gets a floating IP for a port."""

    wanted: str  # a resolved value of NETWORK_OR_ADDRESS
    allow_move: bool = False
    reuse: bool = False  # prefer a free address of the project to a new one
    marks: Marks = field(default_factory=dict)  # those of the resource that asks for the address
    fixed_address: str = ""  # needed for a port with several IPv4 addresses
    handed_over: Sequence[Resource] = ()  # addresses as they were on the holder's former ports
    subnet: Resource | None = None  # the one subnet of the external network that will do

    def check(self, cloud: OpenStack) -> None:
        """Fail if the declaration asks for what does not exist."""
        if isinstance(self.wanted, Link):
            require_floating_ips(cloud)
            if self.wanted.resource.get("router:external") is False:
                raise InvalidInput(f"network {quoted(self.wanted.resource['name'])} is not an external network.")
        elif self.wanted and not is_pending(self.wanted):
            self._named(cloud)

    def blockers(self, cloud: OpenStack, port_id: str | None) -> list[Blocker]:
        """A port that does not exist yet has no id."""
        if self.allow_move or not is_address(self.wanted):
            return []
        address = self._named(cloud)
        own_ports = [port_id, *(one["port_id"] for one in self.handed_over if one["id"] == address["id"])]
        holder = None if address.get("port_id") in filter(None, own_ports) else holder_of_address(cloud, address)
        return [in_use(cloud, address, holder)] if holder else []

    def add(self, cloud: OpenStack, port_id: str) -> None:
        """Put the wanted address on the port, beside any from other external networks."""
        self._renew_marks(cloud, port_id)
        address = self.obtain(cloud, port_id, {}, belonging(self.marks) | {ALLOCATED_FOR: port_id})
        address = finish_marking(cloud, floating_kind(cloud), address)
        if not is_address(self.wanted) and not was_assigned(cloud, address) and "tags" in address:
            (tag,) = as_tags({REUSED_FOR: port_id})
            cloud.put(NEUTRON, floating_kind(cloud).url(address, "tags", tag), None)

    def _renew_marks(self, cloud: OpenStack, port_id: str) -> None:
        """An address that was allocated for a former port is from now on released with this one.

        This comes before the move, as a rerun that finds the address in place has nothing left to do.
        """
        for former in (one for one in self.handed_over if one["floating_ip_address"] == self.wanted):
            kind, address = floating_kind(cloud), self._named(cloud)
            if kind.marks(address).get(ALLOCATED_FOR) == former["port_id"] != port_id:
                change_marks(cloud, kind, address, {ALLOCATED_FOR: port_id})

    def obtain(self, cloud: OpenStack, port_id: str | None, values: Values, marks: Marks) -> Resource:
        """One successful write gets an address, on the port if there is one. `values` are of the floating_ip kind."""
        wanted = {"port_id": port_id, "fixed_ip_address": self.fixed_address, "description": values.get("name")}
        target = {attribute: value for attribute, value in wanted.items() if value}
        try:
            if is_address(self.wanted):
                return cloud.wait(f"floating IP {self.wanted} to stop changing", lambda: self._take(cloud, target))
            return self._take_a_free_one(cloud, target, marks) or self._allocate(cloud, target, values, marks)
        except NotFound as error:
            if error.code != "ExternalGatewayForFloatingIPNotFound":
                raise
            raise Failure(f"{error} Join the port's subnet to a router whose gateway is on that network.") from None

    def _named(self, cloud: OpenStack) -> Resource:
        found = floating_ips(cloud, floating_ip_address=self.wanted)
        if not found:
            require_floating_ips(cloud)
            raise InvalidInput(f"this project has no floating IP {self.wanted}. Name an external network to get one.")
        if len(found) > 1:
            raise Failure(f"{len(found)} floating IPs are {self.wanted}: {joined([one['id'] for one in found])}.")
        return found[0]

    def _take(self, cloud: OpenStack, target: Values) -> Resource | None:
        if blockers := self.blockers(cloud, target["port_id"]):
            raise Blocked(blockers[0].message)
        return _point(cloud, self._named(cloud), target)

    def _take_a_free_one(self, cloud: OpenStack, target: Values, marks: Marks) -> Resource | None:
        """An address that was allocated for this very purpose and has come off goes back, even without `reuse`."""
        has_purpose = not marks.keys().isdisjoint((ALLOCATED_FOR, MEANT_FOR))
        if not self.reuse and not has_purpose:
            return None
        free = [one for one in floating_ips(cloud, floating_network_id=self.wanted) if self._is_free(cloud, one)]
        former = [one for one in free if has_purpose and _purpose(floating_kind(cloud).marks(one)) == _purpose(marks)]
        free = former or (free if self.reuse else [])
        if free and not _honours_if_match(cloud):
            cloud.warn(
                "This cloud lacks the revision-if-match extension, so free floating IPs cannot safely be reused."
            )
            return None
        random.shuffle(free)  # so that rivals seldom reach for the same one
        return next(filter(None, (_point(cloud, address, target) for address in free)), None)

    def _is_free(self, cloud: OpenStack, address: Resource) -> bool:
        whose = belonging(floating_kind(cloud).marks(address))
        taken = any(address.get(attribute) for attribute in ("port_id", "router_id", "description"))
        fits = not self.subnet or ranges.holds(self.subnet, address["floating_ip_address"])
        return fits and not taken and whose in ({}, belonging(self.marks))

    def _allocate(self, cloud: OpenStack, target: Values, values: Values, marks: Marks) -> Resource:
        kind = floating_kind(cloud)
        # The target's description would overwrite the one that carries the marks.
        body = target | kind.marked_body(cloud, values, marks) | {"floating_network_id": self.wanted}
        body |= {"subnet_id": self.subnet["id"]} if self.subnet else {}
        try:
            return kind.unwrap(cloud.post(NEUTRON, kind.collection, kind.wrap(body)))
        except Conflict:  # an earlier attempt, whose answer was lost, may have got there after all
            if made := floating_ips(cloud, floating_network_id=self.wanted, **target):
                return made[0]
            raise


def _purpose(marks: Marks) -> tuple[object, ...]:
    return belonging(marks), marks.get(ALLOCATED_FOR), marks.get(MEANT_FOR)


def _honours_if_match(cloud: OpenStack) -> bool:
    try:
        return bool(cloud.get(NEUTRON, "/extensions/revision-if-match"))
    except NotFound:
        return False


def _if_unchanged(address: Resource) -> dict[str, str]:
    return {"If-Match": f"revision_number={address['revision_number']}"} if "revision_number" in address else {}


def _point(cloud: OpenStack, address: Resource, target: Values) -> Resource | None:
    """Set an address's port, or return None if someone else has changed the address since it was read."""
    kind, key = floating_kind(cloud), f"floating IP {address['id']}"
    try:
        # Neutron forgets If-Match when it retries a transaction, so requests that overlap there can all succeed.
        # The locks keep this machine's threads and forks from queueing for the lease, which keeps out other machines.
        with (
            _THREAD_LOCKS.setdefault(key, threading.Lock()),
            locked([key], cloud.deadline),
            Lease(cloud, key, cloud.read_board() if target.get("port_id", True) else None),
        ):
            answer = cloud.request(NEUTRON, "PUT", kind.url(address), kind.wrap(target), headers=_if_unchanged(address))
    except Conflict as error:
        if error.status != _STALE:
            raise
        # The rival may be this very request, sent again after its answer was lost.
        latest = kind.refresh(cloud, address)
        return latest if latest and target.items() <= latest.items() else None
    except NotFound as error:
        if error.code != "FloatingIPNotFound":
            raise
        return None
    return kind.unwrap(answer)


def detach(cloud: OpenStack, address: Resource) -> None:
    """Take an address off the port that it was seen on, and off no other."""

    def is_off() -> bool:
        latest = floating_kind(cloud).refresh(cloud, address)
        return not latest or latest["port_id"] != address["port_id"] or bool(_point(cloud, latest, {"port_id": None}))

    if address["port_id"]:
        cloud.wait(f"floating IP {address['floating_ip_address']} to stop changing", is_off)


def release(cloud: OpenStack, address: Resource) -> None:
    """Give an address back to the cloud, for good."""
    cloud.remove(NEUTRON, floating_kind(cloud).url(address))
