# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. The steps of a restore on one host. Each can be repeated, and none destroys what it has not kept."""

from __future__ import annotations

import json
import platform
import pwd
import re
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from uuid import UUID

from .._backup import database, layout, places, snapshot
from . import deployed, facts, files, ovn_databases, schema, sql, systemd
from .host import Host, HostError
from .restore_images import Store

Manifest = Mapping[str, Any]

_RECEIVED = Path("/var/lib/plumbline/restore")
_HOST_AUTHORITY, _COMPUTE_CONFIG = Path("/etc/plumbline/tls/ca.pem"), Path("/etc/nova/nova-compute.conf")
_OVN = Path("/var/lib/ovn")
_BASE_IMAGES = Path("/var/lib/nova/instances/_base")
# What reads or caches the databases, or remembers OVN's clusters. Guests and their flows need none of it.
_CLIENTS = re.compile(r"(?!nova-migration-ssh)(keystone-api|memcached|(placement|glance|neutron|nova|ovn)-.+)")
_MARK_OVN_STALE = f"CREATE TABLE IF NOT EXISTS neutron.{ovn_databases.STALE_TABLE} (id INT PRIMARY KEY)"
# Nova's states of a guest that has a memory to lose, each with virsh's filter for it and Nova's power state.
_STATES = {"active": ("--state-running", 1), "paused": ("--state-paused", 3), "suspended": ("--with-managed-save", 4)}
# Nova would shut down a guest whose state is not the recorded one. It would also repeat a stop, a reboot or a deletion
# and revert a resize that was under way. It clears a live migration away without harm.
_SET_STATE = (
    "UPDATE nova.instances SET vm_state = '{state}', power_state = {power}, task_state = NULL WHERE deleted = 0 "
    "AND vm_state IN ('active', 'stopped', 'paused', 'suspended') AND COALESCE(task_state, '') != 'migrating' "
    "AND uuid IN ({uuids})"
)
_OPEN_EVACUATIONS = (
    "SELECT id, instance_uuid, source_compute FROM nova.migrations "
    "WHERE migration_type = 'evacuation' AND status IN ('accepted', 'pre-migrating', 'done')"
)
_NEXT_INSTANCE_ID = (
    "SELECT auto_increment FROM information_schema.tables WHERE table_schema = 'nova' AND table_name = 'instances'"
)


def inspect(host: Host, image_directory: str) -> dict[str, Any]:
    authorities = [_HOST_AUTHORITY.read_bytes()] if _HOST_AUTHORITY.exists() else []
    if facts.AUTHORITY_FILE.exists():
        authorities = [json.loads(facts.AUTHORITY_FILE.read_bytes())["certificate"].encode()]
    settings = _COMPUTE_CONFIG.read_text() if _COMPUTE_CONFIG.exists() else ""
    named = re.search(r"(?m)^host = (.+)$", settings)
    is_hypervisor = "libvirtd" in deployed.units()
    return {
        "found": {
            "cloud": layout.fingerprint(authorities[0]) if authorities else None,
            "release": snapshot.release(),
            "images": Store(Path(image_directory)).names(),
            "name": named[1] if named else platform.node(),
            "loaded": places.LOADED.read_text() if places.LOADED.exists() else None,
            "guests": _guests(host) if is_hypervisor else None,
            "last_instance_id": _last_instance_id(host) if is_hypervisor else 0,
        }
    }


def converge(
    host: Host,
    state: str,
    backup: Manifest,
    states: Mapping[str, str],
    guest_hosts: Mapping[str, Sequence[str]],
    last_instance_id: int,
    authority: bool,
    keeps: bool,
) -> dict[str, Any]:
    steps: dict[str, Callable[[], dict[str, Any] | None]] = {
        "prepared": lambda: {"wanted": _prepare(host, backup, keeps)},
        "received": lambda: _check_received(host, backup, authority),
        "stopped": lambda: _stop(host),
        "kept": lambda: _keep(host, backup),
        "held": lambda: _hold(host, backup),
        "cleared": lambda: _clear(host, backup),
        "loaded": lambda: _load(host, backup, states, guest_hosts, last_instance_id),
        "released": lambda: _release(host),
        "finished": lambda: files.converge(host, files.File(str(places.LOADED), state="absent")),
    }
    return steps[state]() or {}


def _domains(host: Host, *options: str) -> list[str]:
    return host.run("virsh", "--connect=qemu:///system", "list", "--all", *options).split()


def _guests(host: Host) -> dict[str, str]:
    """The state of each, in Nova's words."""
    guests = dict.fromkeys(_domains(host, "--uuid"), "stopped")
    for state, (choice, _power) in _STATES.items():
        guests |= dict.fromkeys(_domains(host, "--uuid", choice), state)
    return guests


def _last_instance_id(host: Host) -> int:
    """Nova names a guest after the id of its row, as in instance-0000002a."""
    matches = (re.fullmatch(r"instance-([0-9a-f]{8})", name) for name in _domains(host, "--name"))
    return max((int(match[1], 16) for match in matches if match), default=0)


def _targets(backup: Manifest) -> dict[str, Path]:
    """Where each file of the backup that a restore uses waits on this host."""
    incoming = Store(Path(backup["image_directory"])).incoming
    return {
        name: (incoming if name.startswith(layout.IMAGES) else _RECEIVED) / Path(name).name
        for name in backup["files"]
        if name in (layout.DUMP, layout.AUTHORITY) or name.startswith(layout.IMAGES)
    }


def _prepare(host: Host, backup: Manifest, keeps: bool) -> dict[str, str]:
    store = Store(Path(backup["image_directory"]))
    found = {name: file for name, image in backup["images"].items() if (file := store.find(name, image))}
    wanted = {name: target for name, target in _targets(backup).items() if target.name not in found}
    sizes = {target: backup["files"][name] for name, target in wanted.items()}
    if keeps and systemd.status(host, "mariadb").is_active and database.is_in_step():
        sizes[places.COPIES] = database.size()
    _check_room(sizes)
    if host.change(f"take in {len(wanted)} files of the backup"):
        files.converge(host, files.File(str(_RECEIVED), state="directory", mode="700"))
        if "glance" in backup["databases"]:
            if not store.directory.exists():
                files.converge(
                    host,
                    files.File(str(store.directory), state="directory", owner="glance", group="glance", mode="750"),
                )
            store.gather(found, *pwd.getpwnam("glance")[2:4])
    return {name: str(target) for name, target in wanted.items()}


def _check_room(sizes: Mapping[Path, int]) -> None:
    """Now, as a full disk would later leave the services stopped."""
    needed: dict[int, int] = {}
    for target, size in sizes.items():
        place = next(path for path in (target, *target.parents) if path.is_dir())
        total = needed[place.stat().st_dev] = needed.get(place.stat().st_dev, database.RESERVED_BYTES) + size
        if total > shutil.disk_usage(place).free:
            raise HostError(f"The restore needs at least {total / 2**30:.1f} GiB free in {place}.")


def _check_received(host: Host, backup: Manifest, authority: bool) -> None:
    if host.check_mode:
        return
    for name, target in _targets(backup).items():
        if not layout.has_content(target, backup["files"][name], backup["checksums"][name]):
            raise HostError(f"{name} did not arrive whole. Run this again.")
        layout.flush(target)
    if authority and layout.AUTHORITY in backup["files"] and not facts.AUTHORITY_FILE.exists():
        text = _targets(backup)[layout.AUTHORITY].read_text()
        files.converge(host, files.File(str(facts.AUTHORITY_FILE), text, secret=True))


def _stop(host: Host) -> None:
    """Disabled too, so that a boot starts no client on half a database. The deployment enables them again."""
    if (units := list(filter(_CLIENTS.fullmatch, deployed.units()))) and host.change(f"stop {', '.join(units)}"):
        host.run("systemctl", "disable", "--", *units)
        host.run("systemctl", "stop", "--", *units)
    _keep_base_images(host)


def _keep_base_images(host: Host) -> None:
    """Nova will delete those that only guests unknown to the backup use, and their disks are nothing without them."""
    kept = _BASE_IMAGES.with_suffix(".kept")
    images = [file for file in sorted(_BASE_IMAGES.glob("*")) if file.is_file() and not (kept / file.name).exists()]
    if images and host.change(f"keep a link to {len(images)} base images in {kept}"):
        kept.mkdir(mode=0o700, exist_ok=True)
        for image in images:
            (kept / image.name).hardlink_to(image)


def _keep(host: Host, backup: Manifest) -> None:
    if places.RESTORING.exists():  # an interrupted run has kept the databases, and may have overwritten them since
        return
    if host.check_mode and not systemd.status(host, "mariadb").is_active:
        host.change("keep a copy of any databases that the cluster has once it runs")
        return
    present = sorted(database.with_tables().intersection(backup["deployed_databases"]))
    if not present or not host.change(f"keep a copy of {', '.join(present)} in {places.COPIES}"):
        return
    try:
        with snapshot.exclusively():
            snapshot.take(snapshot.OVERWRITTEN, backup["deployed_databases"], Path(backup["image_directory"]))
    except layout.BackupError as error:
        raise HostError(
            f"Cannot keep the present databases: {error} They are untouched, and nova_controller_ha starts the "
            "services again. To overwrite them without a copy, add no_copy to nova_restore_despite."
        ) from None


def _hold(host: Host, backup: Manifest) -> None:
    files.converge(host, files.File(str(places.LOADED), state="absent"))
    files.converge(host, files.File(str(places.RESTORING), f"{backup['time']}\n"))


def _clear(host: Host, backup: Manifest) -> None:
    # Rebuilt and not repaired: Neutron ignores a change to a row that has a later revision in OVN than in its database.
    aside = _OVN / f"{snapshot.OVERWRITTEN}{time.strftime(places.TIME_FORMAT, time.gmtime())}"
    for file in sorted(_OVN.glob("ovn[ns]b_db.db")) if "neutron" in backup["databases"] else ():
        if host.change(f"move {file} to {aside}"):
            aside.mkdir(mode=0o700, exist_ok=True)
            file.rename(aside / file.name)
    # So that the schemas are brought up to date, and the administrator gets today's password.
    for record in sorted(schema.RECORDS.glob("*")):
        files.converge(host, files.File(str(record), state="absent"))
    store = Store(Path(backup["image_directory"]))
    later = len(store.strangers(backup["images"]))
    if "glance" in backup["databases"] and host.change(f"put the images in place, and {later} others in {store.aside}"):
        store.swap(backup["images"])


def _load(
    host: Host,
    backup: Manifest,
    states: Mapping[str, str],
    guest_hosts: Mapping[str, Sequence[str]],
    last_instance_id: int,
) -> None:
    afterwards = [_MARK_OVN_STALE] if "neutron" in backup["databases"] else []
    afterwards += _state_statements(states)
    if host.change(f"replace the databases {', '.join(backup['databases'])} with those of {backup['time']}"):
        with snapshot.exclusively():
            database.load(_targets(backup)[layout.DUMP], afterwards)
            # A new server would get the name of a guest that is newer than the backup, and libvirt would refuse it.
            if any(following <= last_instance_id for (following,) in sql.local(_NEXT_INSTANCE_ID)):
                sql.local(f"ALTER TABLE nova.instances AUTO_INCREMENT = {last_instance_id + 1}")
            if "nova" in backup["databases"]:
                _close_evacuations(guest_hosts)
        files.converge(host, files.File(str(places.LOADED), backup["checksums"][layout.MANIFEST], secret=True))


def _close_evacuations(guest_hosts: Mapping[str, Sequence[str]]) -> None:
    """At its start, nova-compute destroys each guest with an open evacuation from its host, and the guest's disks.

    The guest may have moved back since the backup, so an evacuation stays open only if another host has the guest.
    """
    for number, uuid, source in sql.local(_OPEN_EVACUATIONS):
        if all(name == source for name in guest_hosts.get(uuid, ())):
            sql.local("UPDATE nova.migrations SET status = 'completed' WHERE id = %s", str(number))


def _state_statements(states: Mapping[str, str]) -> Iterator[str]:
    for state, (_choice, power) in _STATES.items():
        if uuids := ", ".join(f"'{UUID(uuid)}'" for uuid in states if states[uuid] == state):
            yield _SET_STATE.format(state=state, power=power, uuids=uuids)


def _release(host: Host) -> None:
    if _RECEIVED.exists() and host.change(f"remove {_RECEIVED}"):
        shutil.rmtree(_RECEIVED)
    files.converge(host, files.File(str(places.RESTORING), state="absent"))
