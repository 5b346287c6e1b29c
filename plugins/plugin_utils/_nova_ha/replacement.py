# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Decides how the clusters go on without their lost controllers, or refuses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ...module_utils._engine.errors import joined
from .problems import Problems

Data = Mapping[str, Any]

# HAProxy's results for a check that the host has answered, if only with an error.
_ANSWERED = ("L6OK", "L6RSP", "L7")


@dataclass(frozen=True)
class Plan:
    """nova_ha_replacement.yml describes each field."""

    serves: bool
    starts_database: bool = False
    queue_host: str | None = None
    empties_queue: bool = False
    ovn_host: str | None = None
    ovn_founder: str | None = None
    losses: tuple[str, ...] = ()

    @property
    def starts_anew(self) -> bool:
        return self.starts_database or self.empties_queue or bool(self.ovn_founder)


def nova_ha_replacement(layout: Data, healths: Mapping[str, Data], force: bool) -> dict[str, Any]:
    """`healths` has that of each survivor."""
    plan = _without_the_lost(layout, healths, force) if layout["lost"] else Plan(_serves(healths))
    return asdict(plan) | {"losses": list(plan.losses)}


def nova_ha_lost_images(lacking: Sequence[Sequence[str]]) -> list[str]:
    """The ids of the images whose file every controller lacks."""
    nowhere = set.intersection(*map(set, lacking)) if lacking else set()
    return sorted(name.partition(".")[0] for name in nowhere)


def _without_the_lost(layout: Data, healths: Mapping[str, Data], force: bool) -> Plan:
    problems, names = Problems(), ", ".join(layout["lost"])
    if not healths:
        problems.add("No controller is left with the cloud's data. Restore a backup.")
    for sign in _signs_of_life(layout, healths):
        problems.add(f"{sign}, so it is not dead. Shut it down first, or mend the way to it if it is to stay.")
    for host, health in healths.items():
        for error in _doubts(health):
            problems.add(f"{host} cannot tell whether its cluster works: {error}")
    problems.refuse()

    ours, members = layout["ours"], _staying(layout) + len(layout["lost"])
    has_ovn = layout["network_backend"] == "ovn"
    has_database = any((health["database"] or {}).get("synced") for health in healths.values())
    queue_hosts = [host for host, health in healths.items() if _has_majority(health["queue"], len(healths))]
    ovn_hosts = [host for host, health in healths.items() if _is_connected(health["ovn"])]
    plan = Plan(
        serves=_serves(healths),
        starts_database="database" in ours and not has_database,
        queue_host=min(queue_hosts, default=None),
        empties_queue="queue" in ours and not queue_hosts,
        ovn_host=min(ovn_hosts, default=None),
        # By their number, not by their state: after an interrupted run, one may be a working cluster by itself.
        ovn_founder=min(healths) if has_ovn and 2 * _staying(layout) <= members else None,
    )
    if plan.starts_anew and _staying(layout) > len(healths):
        problems.add("A cluster has to start anew, so every controller that cannot be reached must be named as lost.")
    if has_ovn and not plan.ovn_founder and not ovn_hosts:
        problems.add(f"OVN has no leader. Start ovn-ovsdb-server-nb and ovn-ovsdb-server-sb on {', '.join(healths)}.")
    losses = tuple(_losses(plan, names, healths, has_images="glance" in ours))
    if losses and not force:
        problems.add(
            f"Going on without {names} may lose {'; '.join(losses)}. Bring it back if you can, and start any "
            "member that is only stopped. If it will never return, add -e nova_replace_force=true."
        )
    problems.refuse()
    return replace(plan, serves=plan.serves and not plan.starts_anew, losses=losses)


def _serves(healths: Mapping[str, Data]) -> bool:
    """Whether every API has a backend that works."""
    backends = [backend for health in healths.values() for backend in health["backends"] or ()]
    working = {backend["service"] for backend in backends if backend["status"].startswith("UP")}
    return bool(backends) and all(backend["service"] in working for backend in backends)


def _staying(layout: Data) -> int:
    """The survivors, and the members that are unreachable but not given up."""
    return len(layout["survivors"]) + len(set(layout["absent"]) - {*layout["lost"], *layout["forgotten"]})


def _signs_of_life(layout: Data, healths: Mapping[str, Data]) -> Iterator[str]:
    lost, most = layout["lost"], _staying(layout)
    for health in healths.values():
        for backend in health["backends"] or ():
            if backend["host"] in lost and backend["check"].removeprefix("* ").startswith(_ANSWERED):
                yield f"{backend['host']} answers HAProxy's checks"
        if (health["database"] or {}).get("members", 0) > most or (health["queue"] or {}).get("running", 0) > most:
            yield f"{' or '.join(lost)} is running in the database's or the queue's cluster"


def _doubts(health: Data) -> Iterator[str]:
    """A member that runs but cannot be read may have a majority. RabbitMQ without one fails to give its status."""
    errors = health["errors"]
    if "database" in errors:
        yield errors["database"]
    if "queue" in errors and health["units"]["rabbitmq-server"] == "active" and "cluster_status" not in errors["queue"]:
        yield errors["queue"]


def _losses(plan: Plan, names: str, healths: Mapping[str, Data], *, has_images: bool) -> Iterator[str]:
    if plan.starts_database:
        yield f"whatever {names} wrote to the database after the others had stopped, as that has to start anew"
    if plan.empties_queue:
        yield "the queue's messages, so that builds under way fail, and accounts that were added to it by hand"
    if plan.ovn_founder:
        yield "whatever was put into OVN past Neutron, as OVN is rebuilt from Neutron's database"
    lacking = [health["images"]["missing"] for health in healths.values() if health["images"]]
    if has_images and not lacking:
        yield "images of which no survivor has a copy, which none can list just now"
    elif has_images and (images := nova_ha_lost_images(lacking)):
        yield f"the images {joined(images)}, of which no survivor has a copy"


def _has_majority(queue: Data | None, survivors: int) -> bool:
    """A member that an interrupted run has emptied may be running all by itself."""
    return bool(queue and 2 * queue["running"] > max(queue["members"], survivors))


def _is_connected(ovn: Data | None) -> bool:
    return bool(ovn and all(member["connected"] for member in ovn.values()))
