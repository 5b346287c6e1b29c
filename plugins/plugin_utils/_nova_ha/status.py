# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Judges what the hosts say of themselves. The question is always how many more failures the cloud can take."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...module_utils._hosts.health import LEAST_FREE_BYTES, stopped_units

Reading = Mapping[str, Any]

LEVELS = HEALTHY, DEGRADED, AT_RISK, OUTAGE = ("healthy", "degraded", "at_risk", "outage")
_MEANINGS = {
    HEALTHY: "The cloud is healthy.",
    DEGRADED: "The cloud is degraded, and can take another failure.",
    AT_RISK: "The cloud is at risk: the next failure would be an outage.",
    OUTAGE: "The cloud has an outage.",
}
# The cloud stops without these, and no other check counts them.
_ESSENTIAL_UNITS = ("nova-conductor", "nova-scheduler", "ovn-northd", "database-router", "galera-agent")
_CLOCK_SECONDS = 5
_CERTIFICATE_DAYS = {DEGRADED: 21, AT_RISK: 7, OUTAGE: 0}
_LEAST_FREE_SHARE = 0.1
_DAY = 86400


@dataclass(frozen=True)
class Cloud:
    """A host that could not be read has None."""

    controllers: Mapping[str, Reading | None]
    hypervisors: Mapping[str, Reading | None]
    unread: Mapping[str, str]
    virtual_ips: Sequence[str]
    clocks: Mapping[str, float]
    clock_window: float
    backup_days: int

    @property
    def hosts(self) -> dict[str, Reading]:
        return {name: health for name, health in {**self.hypervisors, **self.controllers}.items() if health}

    def part(self, name: str) -> dict[str, Any]:
        """Of each host that could read it."""
        return {host: health[name] for host, health in sorted(self.hosts.items()) if health[name] is not None}

    def running(self, unit: str) -> list[str]:
        return [host for host, health in self.hosts.items() if health["units"].get(unit) in ("active", "reloading")]

    def has(self, unit: str) -> bool:
        return any(unit in health["units"] for health in self.hosts.values())


@dataclass
class Check:
    summary: str = ""
    status: str = HEALTHY
    problems: list[str] = field(default_factory=list)

    def add(self, level: str, problem: str) -> None:
        self.status = worst([self.status, level])
        self.problems += [] if problem in self.problems else [problem]

    def count(self, what: str, working: int, total: int, needed: int = 1) -> None:
        if (level := spare_level(working, total, needed)) != HEALTHY:
            margin = {DEGRADED: "", AT_RISK: ", with none to spare", OUTAGE: f", and the cloud needs {needed}"}[level]
            self.add(level, f"{what}: {working} of {total}{margin}")

    def add_errors(self, cloud: Cloud, part: str) -> None:
        for host, health in sorted(cloud.hosts.items()):
            if part in health["errors"]:
                self.add(DEGRADED, f"{host}: {health['errors'][part]}")


def spare_level(working: int, total: int, needed: int) -> str:
    if working <= needed:
        return OUTAGE if working < needed else AT_RISK
    return DEGRADED if working < total else HEALTHY


def worst(levels: Iterable[str]) -> str:
    return max(levels, key=LEVELS.index)


def judge(cloud: Cloud) -> dict[str, Any]:
    checks = {area: check for area, examine in _AREAS.items() if (check := examine(cloud))}
    status = worst(check.status for check in checks.values())
    return {
        "status": status,
        "verdict": _MEANINGS[status],
        "checks": {area: vars(check) for area, check in checks.items()},
        "problems": [f"{area}: {problem}" for area, check in checks.items() for problem in check.problems],
    }


def screen(report: Reading, most_problems: int = 4) -> Iterator[str]:
    for area, check in report["checks"].items():
        yield f"{area:<13} {check['status'].replace('_', ' '):<9} {check['summary']}"
        yield from (f"{'':<24}- {problem}" for problem in check["problems"][:most_problems])
        if (more := len(check["problems"]) - most_problems) > 0:
            yield f"{'':<24}- and {more} more"
    yield report["verdict"]


def _hosts(cloud: Cloud) -> Check:
    groups = {"controllers": cloud.controllers, "hypervisors": cloud.hypervisors}
    check = Check(", ".join(f"{sum(map(bool, own.values()))} of {len(own)} {name}" for name, own in groups.items()))
    for host, reason in sorted(cloud.unread.items()):
        check.add(DEGRADED, f"{host} was not read: {reason}")
    for host, health in sorted(cloud.hosts.items()):
        if not health["units"]:
            check.add(DEGRADED, f"{host} has nothing deployed")
        if health["restoring"]:
            check.add(OUTAGE, f"{host} has an unfinished restore")
    return check


def _units(cloud: Cloud) -> Check:
    stopped = {host: stopped_units(health) for host, health in sorted(cloud.hosts.items())}
    check = Check(f"{sum(map(len, stopped.values())) or 'none'} stopped")
    for unit in filter(cloud.has, _ESSENTIAL_UNITS):
        if spare_level(len(cloud.running(unit)), len(cloud.controllers), 1) in (AT_RISK, OUTAGE):
            check.count(unit, len(cloud.running(unit)), len(cloud.controllers))
    for host, names in stopped.items():
        if names:
            check.add(DEGRADED, f"{host} does not run {', '.join(names)}")
        for unit, state in cloud.hosts[host]["units"].items():
            if state == "failed" and unit not in names:
                check.add(DEGRADED, f"the last run of {unit} on {host} failed")
    return check


def _addresses(cloud: Cloud) -> Check:
    holders = {vip: [host for host, own in cloud.part("addresses").items() if vip in own] for vip in cloud.virtual_ips}
    check = Check(", ".join(f"{vip} on {' and '.join(hosts) or 'no host'}" for vip, hosts in holders.items()))
    for vip, hosts in holders.items():
        if len(hosts) != 1:
            check.add(OUTAGE, f"{vip} has {len(hosts)} holders among the hosts that were read")
    managed = {*cloud.running("keepalived"), *cloud.running("pacemaker")}
    size, able = len(cloud.controllers), sum(is_fit and host in managed for host, is_fit in cloud.part("fit").items())
    check.count("controllers that can hold them", able, size)
    if size > 2:
        # A host gives the addresses up once it reaches fewer than half, and Pacemaker needs a majority.
        present = cloud.running("corosync") if cloud.has("corosync") else [h for h, r in cloud.controllers.items() if r]
        if spare_level(len(present), size, (size + 1) // 2) in (AT_RISK, OUTAGE):
            check.count("controllers in the quorum that they depend on", len(present), size, (size + 1) // 2)
    return check


def _database(cloud: Cloud) -> Check | None:
    if not cloud.has("mariadb"):
        return None
    members, size = cloud.part("database"), len(cloud.controllers)
    synced, writers = (
        [host for host, member in members.items() if member[quality]] for quality in ("synced", "writer")
    )
    check = Check(f"{len(synced)} of {size} members, writer {' and '.join(writers) or 'none'}")
    check.count("members in step", len(synced), size, size // 2 + 1)
    check.add_errors(cloud, "database")
    if len(writers) != 1:
        check.add(OUTAGE, f"there are {len(writers)} writers among the hosts that were read")
    return check


def _queue(cloud: Cloud) -> Check | None:
    if not cloud.has("rabbitmq-server"):
        return None
    members = cloud.part("queue")
    # A member that was never forgotten still counts towards the majority.
    size = max([len(cloud.controllers), *(member["members"] for member in members.values())])
    joined = sum(member["running"] > size // 2 for member in members.values())
    check = Check(f"{joined} of {size} members")
    check.count("members in the cluster", joined, size, size // 2 + 1)
    check.add_errors(cloud, "queue")
    for trouble in (trouble for member in members.values() for trouble in member["troubles"]):
        check.add(OUTAGE, f"RabbitMQ has {trouble}")
    if critical := [host for host, member in members.items() if member["critical"]]:
        check.add(AT_RISK, f"a queue would lose its majority without {' or '.join(critical)}")
    return check


def _ovn(cloud: Cloud) -> Check | None:
    if not cloud.has("ovn-northd"):
        return None
    check, summaries = Check(), []
    for short, name in (("nb", "northbound"), ("sb", "southbound")):
        members = {host: own[short] for host, own in cloud.part("ovn").items()}
        size = max([len(cloud.controllers), *(member["members"] for member in members.values())])
        connected = sum(member["connected"] for member in members.values())
        leader = " and ".join(host for host, member in members.items() if member["leader"])
        summaries.append(f"{name} {connected} of {size}, leader {leader or 'none'}")
        check.count(f"{name} members", connected, size, size // 2 + 1)
    check.summary = "; ".join(summaries)
    check.add_errors(cloud, "ovn")
    return check


def _backends(cloud: Cloud) -> Check:
    """A backend counts if every HAProxy that could hold the addresses sends it requests."""
    views = [view for host, view in cloud.part("backends").items() if cloud.hosts[host]["fit"]]
    known = {(one["service"], one["host"]) for view in views for one in view}
    out = {
        (one["service"], one["host"]): one["status"].partition(" ")[0].lower()
        for view in views
        for one in view
        if not one["status"].startswith("UP")
    }
    check = Check(f"{len(known) - len(out)} of {len(known)} up")
    if not known:
        check.add(OUTAGE, "no HAProxy serves")
    totals, lost = (Counter(service for service, _host in backends) for backends in (known, out))
    for service, total in sorted(totals.items()):
        if (level := spare_level(total - lost[service], total, 1)) != HEALTHY:
            where = "".join(f", {state} on {host}" for (own, host), state in sorted(out.items()) if own == service)
            check.add(level, f"{service}: {total - lost[service]} of {total} up{where}")
    check.add_errors(cloud, "backends")
    return check


def _services(cloud: Cloud) -> Check:
    if (reporters := next(iter(cloud.part("reporters").values()), None)) is None:
        check = Check("unknown")
        check.add(OUTAGE, "no controller could list Nova's services and Neutron's agents")
        check.add_errors(cloud, "reporters")
        return check
    enabled = [one for one in reporters if one["enabled"]]
    disabled = f", {len(reporters) - len(enabled)} disabled" if len(enabled) < len(reporters) else ""
    check = Check(f"{sum(one['up'] for one in enabled)} of {len(enabled)} services and agents report{disabled}")
    for one in (one for one in enabled if not one["up"]):
        check.add(DEGRADED, f"{one['name']} on {one['host']} does not report")
    for host in (one["host"] for one in reporters if one["in_maintenance"]):
        check.add(DEGRADED, f"{host} is disabled by nova_controller_maintain. If that has ended, run it again")
    for name in ("nova-conductor", "nova-scheduler", "nova-compute"):
        total = sum(one["name"] == name for one in reporters)
        working = sum(one["name"] == name and one["up"] for one in enabled)
        # A cloud may be meant to have one hypervisor, or none yet.
        if working <= 1 and (working < total or name != "nova-compute"):
            check.count(name, working, total)
    check.add_errors(cloud, "reporters")
    return check


def _images(cloud: Cloud) -> Check | None:
    if not cloud.has("glance-replicas"):
        return None
    stores, size = cloud.part("images"), len(cloud.controllers)
    lacking = Counter(name for store in stores.values() for name in store["missing"])
    whole = sum(not store["missing"] for store in stores.values())
    check = Check(f"{whole} of {size} controllers have every image")
    check.count("controllers that take uploads", len(cloud.running("glance-replicas")), size, size // 2 + 1)
    for name, times in lacking.most_common():
        check.count(f"copies of {name.partition('.')[0]}", len(stores) - times, size)
    check.add_errors(cloud, "images")
    return check


def _clocks(cloud: Cloud) -> Check:
    order = sorted(cloud.clocks, key=cloud.clocks.__getitem__)
    spread = cloud.clocks[order[-1]] - cloud.clocks[order[0]] if order else 0
    check = Check(f"read {spread:.1f} s apart, in {cloud.clock_window:.1f} s")
    if spread > cloud.clock_window + _CLOCK_SECONDS:
        check.add(DEGRADED, f"{order[-1]} is about {spread:.0f} s ahead of {order[0]}")
    if adrift := [host for host, clock in cloud.part("clock").items() if clock["synchronized"] is False]:
        check.add(DEGRADED, f"no time server keeps {', '.join(adrift)} in time")
    check.add_errors(cloud, "clock")
    return check


def _disks(cloud: Cloud) -> Check:
    disks = sorted(
        (disk["free"], disk["free"] / max(disk["size"], 1), host, disk["path"])
        for host, own in cloud.part("disks").items()
        for disk in own
    )
    check = Check("unknown")
    for position, (free, share, host, path) in enumerate(disks):
        text = f"{path} on {host} has {free / 2**30:.1f} GiB free ({share:.0%})"
        check.summary = check.summary if position else f"the fullest: {text}"
        if free < LEAST_FREE_BYTES or share < _LEAST_FREE_SHARE:
            check.add(AT_RISK if free < LEAST_FREE_BYTES and host in cloud.controllers else DEGRADED, text)
    check.add_errors(cloud, "disks")
    return check


def _certificates(cloud: Cloud) -> Check:
    check, least = Check(), dict[str, int]()
    for host, own in cloud.part("certificates").items():
        for name, days in own.items():
            least[name] = min(days, least.get(name, days))
            if levels := [level for level, limit in _CERTIFICATE_DAYS.items() if days < limit]:
                state = "has expired" if days < 0 else f"has {days} days left"
                check.add(worst(levels), f"the certificate of {host if name == 'host' else f'the {name}'} {state}")
    check.summary = (
        ", ".join(f"{name} {days} days left" for name, days in sorted(least.items(), reverse=True)) or "none"
    )
    check.add_errors(cloud, "certificates")
    return check


def _backups(cloud: Cloud) -> Check | None:
    if not cloud.has("mariadb"):
        return None
    hosts = cloud.part("backups")

    def ages(kind: str) -> list[tuple[float, str]]:
        return sorted((own[kind], host) for host, own in hosts.items() if own[kind] is not None)

    copies, fetched, timers = ages("copy"), ages("fetched"), ages("timer")
    newest = f"{hosts[copies[0][1]]['name']} on {copies[0][1]}, {_ago(copies[0][0])}" if copies else "none"
    check = Check(f"newest copy: {newest}; last fetched: {_ago(fetched[0][0]) if fetched else 'never'}")

    # A cloud whose timers are new has not had its turn yet.
    def is_overdue(made: list[tuple[float, str]]) -> bool:
        return cloud.backup_days > 0 and all(age > cloud.backup_days * _DAY for age, _host in [*made, *timers[-1:]])

    if timers and is_overdue(copies):
        check.add(DEGRADED, f"the databases have not been copied for {cloud.backup_days} days")
    if is_overdue(fetched):
        check.add(DEGRADED, f"no backup has been fetched off the hosts for {cloud.backup_days} days")
    elif not fetched and cloud.backup_days:
        check.summary += f", which is allowed in a cloud's first {cloud.backup_days} days"
    check.add_errors(cloud, "backups")
    return check


def _ago(seconds: float) -> str:
    if seconds < 7200:
        return f"{max(seconds, 0) / 60:.0f} min ago"
    return f"{seconds / 3600:.0f} h ago" if seconds < 2 * _DAY else f"{seconds / _DAY:.0f} days ago"


_AREAS: dict[str, Callable[[Cloud], Check | None]] = {
    "hosts": _hosts,
    "units": _units,
    "addresses": _addresses,
    "database": _database,
    "queue": _queue,
    "ovn": _ovn,
    "backends": _backends,
    "services": _services,
    "images": _images,
    "clocks": _clocks,
    "disks": _disks,
    "certificates": _certificates,
    "backups": _backups,
}
