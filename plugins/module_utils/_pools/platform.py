# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""All that pools and clusters need to know about a cloud."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .._engine.cloud import Cloud
from .._engine.kind import Kind
from .._engine.planning.composite import Planning
from .._engine.planning.item import Item
from .._engine.schema.values import Resource, Values
from .traffic import Traffic

POWER = "power_state"
RUNNING, STOPPED = "running", "stopped"


def _names(cloud: Cloud, kind: Kind[Any]) -> set[str]:
    return {machine["name"] for machine in kind.everything(cloud)}


@dataclass(frozen=True)
class Platform:
    machine: Kind[Any]  # it carries marks, and has the fields `name` and `power_state`
    record: str  # the name of a kind with the fields in `ledger.RECORD_FIELDS`
    spread_by: str  # the pool's option that lists zones
    labelled_by: str  # the machine's field that holds the pool's labels
    disruptive: tuple[str, ...] = ()  # fields that a machine can change in place, but not while it serves
    balanced_by: tuple[str, ...] = ()  # the pool's options that `traffic` follows, and that `ignore_changes` may name

    def machine_kind(self, cloud: Cloud) -> Kind[Any]:
        return cloud.kinds[self.machine.name]

    def template(self, pool: Values) -> Values:
        """The options that all machines of a pool share, its labels included. Refuses what cannot be shared."""
        return dict(pool["template"])

    def disposal(self, template: Values) -> Values:
        """The values with which a machine is deleted. The template may be empty."""
        return template

    def taken_names(self, cloud: Cloud, prefix: str) -> set[str]:
        """At least the machines' names that start with this, whoever has made them."""
        return cloud.derived(_names, self.machine_kind(cloud))

    def has_run(self, failed_machine: Resource) -> bool:
        """Whether it came up before it failed, so that its disks may hold something."""
        return False

    def traffic(self, cloud: Cloud, pool: Item, planning: Planning, machines: Sequence[Resource]) -> Traffic:
        return Traffic()

    def unmarked_deletions(self, cloud: Cloud, cluster: str, teardown: Sequence[Item]) -> list[Item]:
        """What a cluster's teardown must delete besides the resources that carry its mark."""
        return []

    def places(self, cloud: Cloud, pool: Values, machines: Sequence[Resource]) -> list[Values]:
        """For each zone to spread over, in order, the canonical values that put a machine there.

        Where the pool lists none, they may be those that its machines are in.
        """
        raise NotImplementedError
