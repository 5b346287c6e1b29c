# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The controllers' record of each other. It stands in for one that is down, and shows which were lost or replaced.

Every controller keeps a copy. The format is stored: `serial` counts its changes, `controllers` describes each host, and
`retired` lists the addresses of lost controllers, which the others ignore in case one comes back with its old data.
`former` has the names that controllers had, so that the rerun of a replacement does not take one for misspelt.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network
from typing import Any

from ...module_utils._hosts.addresses import check_not_virtual
from .networks import CONTROLLER_PURPOSES
from .problems import Problems

Facts = Mapping[str, Mapping[str, Any]]
Addresses = Mapping[str, Mapping[str, str]]

_VERSION = 1
_RECORDED_FACTS = ("nodename", "distribution", "version", "processors", "resolvers")
# What only the host itself can tell, as it would be if there were nothing to refuse.
_UNKNOWN_FACTS: dict[str, Any] = {
    "neutron_agents": [],
    "has_ovn_database": False,
    "authority": None,
    "credential_key": None,
}
# The networks in which the clusters talk, and in which a host decides whether it may hold the virtual IPs.
_CLUSTER_PURPOSES = ("internal", "database")
_REPLACE = "plumbline.cloud.nova_controller_replace"


@dataclass(frozen=True)
class Roster:
    serial: int
    controllers: Facts
    retired: frozenset[str]
    former: frozenset[str]

    @classmethod
    def newest(cls, controllers: Facts, problems: Problems) -> Roster:
        """A host that was down has an older copy."""
        copies = [facts["roster"] for _host, facts in sorted(controllers.items()) if facts.get("roster")]
        if any(copy["version"] > _VERSION for copy in copies):
            problems.add("A newer release of this collection has deployed these controllers. Use that one.")
            copies = []
        if not copies:
            return cls(0, {}, frozenset(), frozenset())
        found = max(copies, key=lambda copy: copy["serial"])
        return cls(
            found["serial"], found["controllers"], frozenset(found["retired"]), frozenset(found.get("former", ()))
        )

    @property
    def members(self) -> list[str]:
        """The controllers that the clusters know. A retired one is recorded for as long as the inventory lists it."""
        return [host for host, entry in self.controllers.items() if entry["addresses"]["internal"] not in self.retired]

    def facts_of(self, host: str) -> dict[str, Any]:
        """In place of those of a host that cannot be reached. Empty if it is not recorded."""
        if not (entry := self.controllers.get(host)):
            return {}
        held = {f"{address}/32": None for address in entry["addresses"].values()}
        return {**entry, **_UNKNOWN_FACTS, "addresses": held}

    def lost(
        self, reached: Facts, absent: Collection[str], network: IPv4Network, named: Collection[str], problems: Problems
    ) -> list[str]:
        """The members to forget, which the user must have named. A cluster that counts one in is a failure short."""
        lost = []
        for host in self.members:
            change = None if host in absent else self._change(host, reached.get(host), network)
            if host in named and (change or host in absent):
                lost.append(host)
            elif change:
                problems.add(
                    f"{host} {change}, but the clusters still count the former {host} as a member. Undo that, or run "
                    f"{_REPLACE} with -e nova_replace_hosts={host}."
                )
        return lost

    def check_no_former_member(self, reached: Facts, lost: Collection[str], problems: Problems) -> None:
        former = self.retired | self._cluster_addresses(lost)
        for host, facts in reached.items():
            if facts.get("roster") and (host in lost or former & _held(facts)):
                problems.add(
                    f"{host} has the data of a controller that is replaced or removed, and the clusters cannot take "
                    "that back. Reinstall the host, or shut it down."
                )

    def check_vips_are_free(self, reached: Facts, vips: Collection[IPv4Address], problems: Problems) -> None:
        """A host's addresses alone do not tell, as a former virtual IP that it holds would pass for its own."""
        for host in sorted(reached.keys() & self.controllers.keys()):
            own = _held(reached[host]) & set(self.controllers[host]["addresses"].values())
            with problems.collecting():
                check_not_virtual(host, own, vips)

    def after(self, controllers: Facts, addresses: Addresses, lost: Collection[str], reached: Facts) -> Roster:
        """An address is no longer retired once another host has it."""
        entries = {
            host: {name: facts[name] for name in _RECORDED_FACTS}
            | {"addresses": {purpose: addresses[host][purpose] for purpose in CONTROLLER_PURPOSES}}
            for host, facts in controllers.items()
        }
        retired = (self.retired | self._cluster_addresses(lost)).difference(*map(_held, reached.values()))
        if (entries, retired) == (self.controllers, self.retired):
            return self
        return Roster(self.serial + 1, entries, retired, self.former.union(self.controllers).difference(entries))

    def as_stored(self) -> dict[str, Any]:
        return {
            "version": _VERSION,
            "serial": self.serial,
            "controllers": self.controllers,
            "retired": sorted(self.retired),
            "former": sorted(self.former),
        }

    def _change(self, host: str, facts: Mapping[str, Any] | None, network: IPv4Network) -> str | None:
        address = self.controllers[host]["addresses"]["internal"]
        if not facts:
            return "is not in nova_controllers any more"
        # A host gets the authority before it is recorded, so an interrupted first run does not look like this.
        if not (facts.get("roster") or facts["authority"]):
            return "has been reinstalled"
        # The clusters' roles judge a move of all controllers to another network.
        if address not in _held(facts) and IPv4Address(address) in network:
            return f"no longer has the address {address}"
        return None

    def _cluster_addresses(self, hosts: Collection[str]) -> frozenset[str]:
        entries = (self.controllers[host] for host in hosts)
        return frozenset(entry["addresses"][purpose] for entry in entries for purpose in _CLUSTER_PURPOSES)


def _held(facts: Mapping[str, Any]) -> set[str]:
    return {address.partition("/")[0] for address in facts["addresses"]}
