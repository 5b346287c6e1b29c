# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Refuses hosts that cannot form the control plane, or on which a run would destroy something."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Collection, Mapping
from typing import Any

from .problems import Problems
from .secrets import fernet_key

Facts = Mapping[str, Mapping[str, Any]]

_OLDEST_DEBIAN = 13
_WITHOUT = " Leave a hypervisor out with --limit, or take it out of the inventory if it is gone for good."


def check_hosts(controllers: Facts, computes: Facts, ours: Collection[str], problems: Problems) -> None:
    if not controllers:
        problems.add("There is no controller. Put the hosts in the group nova_controllers.")
    elif len(controllers) % 2 == 0 and {"database", "queue"} & set(ours):
        problems.add(
            f"{len(controllers)} controllers make an even database or queue cluster, which stops when half of it is "
            "lost. Use an odd number, or name an existing database and queue in nova_ha_existing."
        )
    seen: dict[str, str] = {}
    oldest = min((_version(facts) for facts in controllers.values() if facts), default=math.inf)
    for host, facts in {**controllers, **computes}.items():
        if not facts:
            problems.add(
                f"{host} could not be reached, so its addresses are unknown.{_WITHOUT if host in computes else ''}"
            )
            continue
        if facts["distribution"] != "Debian" or _version(facts) < _OLDEST_DEBIAN:
            problems.add(f"{host} runs {facts['distribution']} {facts['version']}. The roles need Debian 13 or newer.")
        elif host not in controllers and _version(facts) > oldest:
            problems.add(f"{host} runs a newer Debian than a controller. Nova's conductors must be at least as new.")
        if (other := seen.setdefault(facts["nodename"], host)) != host:
            problems.add(f"{other} and {host} are both called {facts['nodename']}. Nova tells hosts apart by name.")


def check_majority(absent: Collection[str], count: int, problems: Problems) -> None:
    if absent and 2 * len(absent) >= count:
        problems.add(
            f"{', '.join(absent)} could not be reached, and a run needs most of the {count} controllers. If they are "
            "lost for good, put empty hosts in their place and run plumbline.cloud.nova_controller_replace."
        )


def check_credential_key(controllers: Facts, secret: str, problems: Problems) -> None:
    wanted = hashlib.sha256(fernet_key(secret).encode()).hexdigest()
    if others := [host for host, facts in controllers.items() if facts["credential_key"] not in (None, wanted)]:
        problems.add(
            f"nova_ha_secrets.keystone_credentials is not the secret of {', '.join(others)}. Are these this cloud's "
            "secrets? With another, Keystone cannot read its stored TOTP and EC2 credentials. Put the former secret "
            "back. If only this secret is lost, give those credentials up by moving /etc/keystone/credential-keys/0 "
            "away on every controller."
        )


def check_no_agents(hosts: Facts, problems: Problems) -> None:
    for host, facts in hosts.items():
        if agents := facts["neutron_agents"]:
            problems.add(
                f"{host} has {agents[0]}, whose guests OVN would cut off. Set nova_ha_network_backend to agents to "
                "keep your own agents, or remove them first."
            )


def check_no_ovn(controllers: Facts, problems: Problems) -> None:
    if holders := [host for host, facts in controllers.items() if facts["has_ovn_database"]]:
        problems.add(
            f"{', '.join(holders)} has OVN's databases, and agents cannot take over its Geneve networks. Leave "
            "nova_ha_network_backend at ovn. To start anew instead, delete all networks, stop and disable the ovn-* "
            "units, and move /var/lib/ovn away."
        )


def check_first_run(controllers: Facts, left_out: Collection[str], problems: Problems) -> None:
    """The first run turns on TLS to the database and the queue, which cuts off any host that it does not reach."""
    if left_out and not any(facts["authority"] for facts in controllers.values()):
        problems.add(
            f"The first run of this version must include every controller, but lacks {', '.join(left_out)}. "
            "Run it without --limit."
        )


def authority_host(controllers: Facts, problems: Problems) -> str:
    """A controller that has the internal authority, or else the one that is to create it."""
    holders = {host: facts["authority"] for host, facts in sorted(controllers.items()) if facts["authority"]}
    if len(set(holders.values())) > 1:
        problems.add(
            f"{', '.join(holders)} do not all have the same /etc/plumbline/authority.json. Move it away on a host that "
            "belonged to another cloud."
        )
    return min(holders or controllers)


def _version(facts: Mapping[str, Any]) -> float:
    """Debian's testing and unstable have none."""
    major = str(facts["version"]).partition(".")[0]
    return int(major) if major.isdigit() else math.inf
