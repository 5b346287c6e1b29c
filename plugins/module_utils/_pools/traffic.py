# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""How a pool's machines get their work, on a cloud that has load balancers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .._engine.planning.item import Item, Stage
from .._engine.schema.values import Resource


class Traffic:
    """For one pool in one plan. This class itself is for machines that get none, and serve as soon as they run."""

    def is_serving(self, machine: Resource) -> bool:
        return True

    def join(self, staying: Sequence[Item]) -> list[Item]:
        """The parts that bring traffic to the kept and the new machines. Called before the two methods below."""
        return []

    def readiness(self, machines: Iterable[Item]) -> Stage:
        """What to wait for before these machines take over from another."""
        return Stage(machines)

    def leave(self, deletions: Sequence[Item]) -> list[Item]:
        """The parts that take traffic away. They get the `needs` of a machine's deletion, which then waits for them."""
        return []
