# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Refuses a backup that does not belong on the hosts, and tells what a restore cannot bring back."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...module_utils._backup.layout import IMAGES

Data = Mapping[str, Any]


@dataclass(frozen=True)
class Target:
    """The cloud to restore onto. Each host has what nova_restore_info has found."""

    hosts: Mapping[str, Data]
    controllers: Sequence[str]
    hypervisors: Sequence[str]
    databases: Sequence[str]
    image_directory: str
    credential_key: str | None


def refusals(backup: Data, target: Target, despite: Collection[str]) -> Iterator[str]:
    if absent := [host for host in target.controllers if host not in target.hosts]:
        yield f"A restore needs every controller, and {', '.join(absent)} is unreachable or left out."
    if (unasked := _absent_hypervisors(backup, target)) and "absent_hypervisors" not in despite:
        yield (
            f"The guests on {', '.join(unasked)} cannot be compared with the backup, so Nova would shut down those "
            "that were stopped then, and all would be off their networks. If that host is down or gone, add "
            "absent_hypervisors to nova_restore_despite."
        )
    foreign = [host for host, found in target.hosts.items() if found["cloud"] not in (None, backup["cloud"])]
    if backup["cloud"] and foreign and "another_cloud" not in despite:
        yield (
            f"The backup is another cloud's: {', '.join(foreign)} has a different internal authority. If these hosts "
            "were deployed anew to take this backup, add another_cloud to nova_restore_despite."
        )
    keys = {backup["credential_key"], target.credential_key} - {None}
    if len(keys) > 1 and "another_credential_key" not in despite:
        yield (
            "The backup is another cloud's, or nova_ha_secrets.keystone_credentials is not the secret that it was made "
            "with. Put that secret back. To give up the stored TOTP and EC2 credentials instead, add "
            "another_credential_key to nova_restore_despite."
        )
    if {*backup["databases"], *backup["missing_databases"]} != set(target.databases):
        yield (
            f"The backup holds the databases {', '.join(sorted(backup['databases']))}, but the inventory deploys "
            f"{', '.join(sorted(target.databases))}."
        )
    for host in (host for host in target.controllers if host in target.hosts):
        own = target.hosts[host]["release"]
        part = "nova" if own["nova"] else "debian"
        if own[part] != backup["release"][part]:
            yield f"The backup is of {part.title()} {backup['release'][part]}, and {host} has {own[part]}."


def losses(backup: Data, target: Target) -> Iterator[str]:
    """Besides all that was changed after the backup."""
    yield from (f"The backup lacks the database {name}, which stays as it is." for name in backup["missing_databases"])
    for found in target.hosts.values():
        if found["guests"] and found["name"] not in backup["hypervisors"]:
            yield (
                f"{found['name']} is newer than the backup, and Nova takes on no hypervisor that has guests. The "
                "deployment fails there until they are removed."
            )
    if unasked := _absent_hypervisors(backup, target):
        yield (
            f"The restore leaves out {', '.join(unasked)}. If such a host is in fact running, restart any "
            "ovn-controller and neutron-ovn-metadata-agent there, which otherwise ignore OVN's new clusters."
        )
    at_hand = {name for found in target.hosts.values() for name in found["images"]}
    for name in sorted(backup["images"]):
        if name not in at_hand and IMAGES + name not in backup["files"]:
            yield f"Image {name.partition('.')[0]} will have no data, as neither the backup nor a controller has it."
    yield from _lost_guests(backup, target)


def _lost_guests(backup: Data, target: Target) -> Iterator[str]:
    servers, places = backup["servers"], guest_hosts(target)
    for uuid, hosts in sorted(places.items()):
        if uuid not in servers:
            yield (
                f"Guest {uuid} on {hosts[0]} is not in the backup. It keeps running, unknown to Nova and off its "
                "networks."
            )
        elif servers[uuid]["host"] not in hosts:
            yield (
                f"Server {servers[uuid]['name']} ({uuid}) has moved to {hosts[0]} since the backup. It keeps running "
                "there, off its networks."
            )
    asked = {found["name"] for found in target.hosts.values() if found["guests"] is not None}
    for uuid, server in sorted(servers.items()):
        if server["host"] in asked and uuid not in places:
            yield f"Server {server['name']} ({uuid}) will be listed again, but its guest is gone from {server['host']}."


def states(backup: Data, target: Target) -> dict[str, str]:
    """Of the backup's servers whose guests are not stopped now."""
    guests = (guest for found in target.hosts.values() for guest in (found["guests"] or {}).items())
    # A migrating guest is on two hosts, and counts as active if it is on either.
    active_last = sorted(guests, key=lambda guest: guest[1] == "active")
    return {uuid: state for uuid, state in active_last if state != "stopped" and uuid in backup["servers"]}


def guest_hosts(target: Target) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for found in target.hosts.values():
        for uuid in found["guests"] or ():
            places.setdefault(uuid, []).append(found["name"])
    return places


def is_loaded(manifest_checksum: str, target: Target) -> bool:
    """The first controller loads it. Users may be at work by now, and loading it again would undo that."""
    return bool(target.hosts[min(target.controllers)]["loaded"] == manifest_checksum)


def _absent_hypervisors(backup: Data, target: Target) -> list[str]:
    with_servers = {server["host"] for server in backup["servers"].values()} - {None}
    unknown = with_servers - {found["name"] for found in target.hosts.values()}
    return sorted(unknown | (set(target.hypervisors) - target.hosts.keys()))
