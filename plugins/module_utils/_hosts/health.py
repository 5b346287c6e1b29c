# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Reads the state of everything that the roles run on this host. A part that fails hides no other."""

from __future__ import annotations

import json
import shutil
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .._backup import places
from . import deployed, facts, galera, haproxy, ovn_databases, rabbitmq, reporters, sql, systemd
from .host import Host, HostError

Reading = Mapping[str, Any]

# Glance refuses uploads below 2 GiB, and RabbitMQ stops all publishers below 500 MB.
LEAST_FREE_BYTES = 2**30
_UNFIT = Path("/run/virtual-ip/unfit")
_IMAGE_SETTINGS, _IMAGE_STATUS = Path("/etc/glance/replicas.json"), Path("/run/glance-replicas/status.json")
_BACKUP_TIMER = Path("/etc/systemd/system/nova-backup.timer")
_CERTIFICATES = {"virtual IPs": Path("/etc/haproxy/virtual-ip.pem"), "host": Path("/etc/plumbline/tls/host.pem")}
_DATA = ("/", "/var/lib/mysql", "/var/lib/rabbitmq", "/var/lib/ovn", "/var/lib/nova/instances", "/var/backups")
_QUORUM_CRITICAL = 69  # the exit code of RabbitMQ's check
# The server of the copies compares them every ten seconds, unless it is fetching one.
_IMAGE_STATUS_SECONDS = 120


def inspect(host: Host, members: int = 0, images: bool = True, leaving: str | None = None) -> dict[str, Any]:
    names = deployed.units()
    states = host.attempt("systemctl", "is-active", "--", *names).output.split() if names else []
    if len(states) != len(names):
        raise HostError("systemd does not tell the state of its units.")
    units = dict(zip(names, states, strict=True))
    health: dict[str, Any] = {
        "units": units,
        "addresses": [address.partition("/")[0] for address in facts.addresses(host)],
        "restoring": places.RESTORING.exists(),
        "errors": {},
    }
    for part, (unit, read) in _PARTS.items():
        health[part] = None
        try:
            if unit is None or unit in units:
                health[part] = read(host)
        except (HostError, OSError, ValueError) as error:
            health["errors"][part] = " ".join(str(error).split())[:300]
    errors = {part: error for part, error in health["errors"].items() if part != "images"}
    found = [
        *faults(health if images else health | {"images": None, "errors": errors}),
        *(risks(health, members) if members else ()),
        *(obstacles(health, leaving) if leaving else ()),
    ]
    return {"health": health, "faults": found}


def faults(health: Reading) -> Iterator[str]:
    """What keeps this host from doing its share."""
    yield from () if health["units"] else ("Nothing is deployed.",)
    yield from ("A restore is unfinished.",) if health["restoring"] else ()
    yield from (f"{unit} is {health['units'][unit]}." for unit in stopped_units(health))
    yield from (f"Cannot read {part}: {error}" for part, error in health["errors"].items())
    duties = {
        "The database is not in step with its cluster.": health["database"] and not health["database"]["synced"],
        "The queue has an alarm or a partition.": health["queue"] and health["queue"]["troubles"],
        "OVN has no leader.": health["ovn"] and not all(own["connected"] for own in health["ovn"].values()),
        "It is unfit to hold the virtual IPs.": health["fit"] is False,
        "It lacks copies of images.": health["images"] and health["images"]["missing"],
    }
    yield from (fault for fault, applies in duties.items() if applies)
    for backend in health["backends"] or ():
        if backend["is_own"] and backend["check"].removeprefix("* ") not in haproxy.PASSED:
            yield f"{backend['service']} fails HAProxy's check."


def risks(health: Reading, members: int) -> Iterator[str]:
    """What would make the loss of a controller an outage, though this host does its share."""
    clusters = {"The database": health["database"], "The queue": health["queue"]}
    clusters |= {f"OVN's {short} database": member for short, member in (health["ovn"] or {}).items()}
    for name, cluster in clusters.items():
        if cluster and cluster["members"] != members:
            yield f"{name} has {cluster['members']} members instead of {members}."
    if health["queue"] and health["queue"]["critical"]:
        yield "A queue would lose its majority without this host."


def obstacles(health: Reading, leaving: str) -> Iterator[str]:
    """What would keep the other controllers from taking over from the one that is leaving."""
    backends = health["backends"] or ()
    drained = {one["host"] for one in backends if one["status"].startswith(("DRAIN", "MAINT"))}
    yield from (
        f"Its HAProxy has {host} drained, which nova_controller_ha undoes." for host in sorted(drained - {leaving})
    )
    for disk in health["disks"] or ():
        if disk["free"] < LEAST_FREE_BYTES:
            yield f"{disk['path']} has only {disk['free'] // 2**20} MiB free."


def stopped_units(health: Reading) -> list[str]:
    """Without the services that a timer starts, which are meant to end."""
    units = health["units"]
    return [
        unit for unit, state in units.items() if state not in ("active", "reloading") and f"{unit}.timer" not in units
    ]


def _require(host: Host, unit: str) -> None:
    if not systemd.status(host, unit).is_active:
        raise HostError(f"{unit} does not run.")


def _database(host: Host) -> dict[str, Any]:
    member = galera.inspect(host)["member"]
    is_synced = member["primary"] and member["state"] in ("Synced", "Donor/Desynced")
    is_writer = is_synced and sql.local("SELECT 1 FROM plumbline.writer WHERE address = @@wsrep_node_address")
    return {"synced": is_synced, "writer": bool(is_writer), "members": len(member["view"] or ())}


def _queue(host: Host) -> dict[str, Any]:
    _require(host, "rabbitmq-server")
    cluster = rabbitmq.inspect(host)["cluster"]
    check = host.attempt("rabbitmq-queues", "--timeout=30", "check_if_node_is_quorum_critical")
    if check.code not in (0, _QUORUM_CRITICAL):
        raise HostError(f"RabbitMQ cannot tell whether its queues can spare it: {check.output} {check.errors}")
    troubles = [
        f"a {alarm.get('resource', alarm.get('type'))} alarm on {alarm.get('node')}" for alarm in cluster["alarms"]
    ]
    return {
        "members": len(cluster["nodes"]),
        "running": len(cluster["running"]),
        "troubles": troubles + (["a partition"] if cluster["partitions"] else []),
        "critical": check.code == _QUORUM_CRITICAL,
    }


def _ovn(host: Host) -> dict[str, Any]:
    return {
        short: {
            "connected": member["role"] in ("leader", "follower") and member["leader"] != "unknown",
            "leader": member["role"] == "leader",
            "members": member["servers"],
        }
        for short, member in ovn_databases.inspect(host)["databases"].items()
    }


def _backends(host: Host) -> list[dict[str, Any]]:
    own = {address.partition("/")[0] for address in facts.addresses(host)}
    return [one | {"is_own": one["address"] in own} for one in haproxy.inspect(host)["backends"]]


def _images(host: Host) -> dict[str, Any]:
    _require(host, "glance-replicas")
    status = json.loads(_IMAGE_STATUS.read_text())
    if (age := time.time() - status["checked"]) > _IMAGE_STATUS_SECONDS and not status["missing"]:
        raise HostError(f"the copies were last compared {age:.0f} s ago. See `journalctl -u glance-replicas`.")
    return {"missing": status["missing"]}


def _disks(host: Host) -> list[dict[str, Any]]:
    images = [json.loads(_IMAGE_SETTINGS.read_text())["directory"]] if _IMAGE_SETTINGS.exists() else []
    by_device: dict[int, Path] = {}
    for path in (path for path in map(Path, (*_DATA, *images)) if path.exists()):
        by_device.setdefault(path.stat().st_dev, path)
    usage = {str(path): shutil.disk_usage(path) for path in by_device.values()}
    return [{"path": path, "free": own.free, "size": own.used + own.free} for path, own in usage.items()]


def _certificates(host: Host) -> dict[str, int]:
    """The days that each has left."""
    ends = {
        name: host.run("openssl", "x509", "-noout", "-enddate", "-in", str(file)).strip().partition("=")[2]
        for name, file in _CERTIFICATES.items()
        if file.exists()
    }
    return {name: int((ssl.cert_time_to_seconds(end) - time.time()) // 86400) for name, end in ends.items()}


def _clock(host: Host) -> dict[str, Any]:
    if not host.attempt("systemd-detect-virt", "--container").code:  # a container has its machine's clock
        return {"synchronized": None}
    return {"synchronized": host.run("timedatectl", "show", "--value", "--property=NTPSynchronized").strip() == "yes"}


def _backups(host: Host) -> dict[str, Any]:
    """Ages in seconds."""
    newest = max(places.timed_copies(), default=None)
    files = {"copy": newest, "fetched": places.FETCHED, "timer": _BACKUP_TIMER}
    ages = {name: time.time() - file.stat().st_mtime for name, file in files.items() if file and file.exists()}
    return {name: ages.get(name) for name in files} | {"name": newest.name if newest else None}


# Each part with the unit that shows that the host has it.
_PARTS: dict[str, tuple[str | None, Callable[[Host], Any]]] = {
    "fit": ("virtual-ip-witness", lambda host: _UNFIT.read_text().strip() == "0"),
    "database": ("mariadb", _database),
    "queue": ("rabbitmq-server", _queue),
    "ovn": ("ovn-northd", _ovn),
    "backends": ("haproxy", _backends),
    "reporters": ("nova-api", reporters.read),
    "images": ("glance-replicas", _images),
    "disks": (None, _disks),
    "certificates": (None, _certificates),
    "clock": (None, _clock),
    "backups": (None, _backups),
}
